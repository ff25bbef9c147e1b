package pause_test

import (
	"image"
	"testing"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/pause"
	"oriel/hands/pad"
	"oriel/hands/video"
)

const ms = time.Millisecond

var epoch = time.Unix(1e9, 0)

// A game is what the console runs. Its times count from the start.
type game interface {
	tap(at time.Duration, button pad.Buttons)
	draw(at time.Duration) *image.YCbCr
	paused() bool // as of the last frame drawn
}

// A link is how presses reach a game, and its frames come back.
type link struct {
	name   string
	fps    int
	lag    time.Duration
	late   time.Duration // a spike, by which the judged presses are later than the lag that was measured
	silent bool          // no frame is sent while the picture stays the same
}

var links = []link{
	{name: "practice", fps: 60, lag: 17 * ms},
	{name: "console", fps: 30, lag: 130 * ms},
	{name: "spike", fps: 30, lag: 130 * ms, late: 135 * ms, silent: true},
}

// A rig carries out a judge's orders on a game, in simulated time.
type rig struct {
	*testing.T
	link
	game                game
	judge               *pause.Judge
	cue                 func(*image.YCbCr) bool // nil for none
	cutOff              bool                    // a silence is taken for lost video, as sight does in the midst of motion
	damaged             func(at time.Duration) bool
	now                 time.Duration
	frame               video.Frame
	pausedAt, resumedAt time.Duration // the first frames that showed it
}

func newRig(t *testing.T, l link, g game, cue func(*image.YCbCr) bool) *rig {
	r := &rig{T: t, link: l, game: g, cue: cue}
	r.session(nil)
	return r
}

func (r *rig) session(memory []byte) {
	r.judge = pause.New(memory)
	r.judge.SetLag(r.lag, r.lag+time.Second/time.Duration(r.fps))
}

func (r *rig) time() time.Time { return epoch.Add(r.now) }

func (r *rig) step() {
	r.now += time.Second / time.Duration(r.fps)
	was := r.game.paused()
	img := r.game.draw(r.now)
	if is := r.game.paused(); is && !was {
		r.pausedAt = r.now
	} else if was && !is {
		r.resumedAt = r.now
	}
	if !r.silent || r.frame.Image == nil || string(img.Y) != string(r.frame.Image.Y) {
		r.frame = video.Frame{Image: img, Arrived: r.time(), Damaged: r.damaged != nil && r.damaged(r.now)}
	}
	if r.cutOff && r.time().Sub(r.frame.Arrived) >= 150*ms {
		return
	}
	var reading *cue.Reading
	if r.cue != nil {
		reading = &cue.Reading{True: r.cue(img), Value: 0.5}
	}
	r.judge.See(r.frame, reading, r.time())
}

func (r *rig) run(d time.Duration) {
	for end := r.now + d; r.now < end; {
		r.step()
	}
}

// tap is a press by the agent's steps, or by the owner.
func (r *rig) tap(button pad.Buttons) {
	r.game.tap(r.now+r.lag, button)
	r.judge.Touched(r.time(), button == pad.Options)
}

func (r *rig) obey(order pause.Order) (out pause.Outcome, took time.Duration) {
	began := r.now
	for ; order != pause.Done; order = r.judge.Next(r.time()) {
		if order == pause.Press {
			r.game.tap(r.now+r.lag+r.late, pad.Options)
			r.judge.Pressed(r.time())
		}
		if r.step(); r.now-began > 6*time.Second {
			r.Fatalf("no verdict: %+v", r.judge.Belief())
		}
	}
	return r.judge.End(r.time()), r.now - began
}

func (r *rig) pause() pause.Outcome {
	out, _ := r.obey(r.judge.Pause(r.time()))
	return out
}

func (r *rig) resume() pause.Outcome {
	out, _ := r.obey(r.judge.Resume(r.time()))
	return out
}

func (r *rig) want(out pause.Outcome, state pause.State, presses int) {
	r.Helper()
	if out.State != state || out.Presses != presses {
		r.Fatalf("at %v: %s after %d presses (%s), want %s after %d", r.now, out.State, out.Presses, out.Evidence, state, presses)
	}
	if state != pause.Unsure && r.game.paused() != (state == pause.Paused) {
		r.Fatalf("at %v: the game is not %s (%s)", r.now, state, out.Evidence)
	}
}

func (r *rig) believes(state pause.State) {
	r.Helper()
	if got := r.judge.Belief(); got.State != state {
		r.Fatalf("at %v: believes %+v, want %s", r.now, got, state)
	}
}

// turn pauses with one press, thinks, and resumes with one. The frames that it names may be off by
// slack, and the verdict comes soon after the press shows, in simulated time.
func (r *rig) turn(slack, soon time.Duration) {
	r.Helper()
	out, took := r.obey(r.judge.Pause(r.time()))
	r.want(out, pause.Paused, 1)
	off := r.pausedAt - out.At.Sub(epoch) - out.Unseen
	if off < -slack || off > slack || took > r.lag+r.late+soon {
		r.Errorf("the picture is %v before the pause, and the verdict took %v (%s)", off, took, out.Evidence)
	}
	r.run(800 * ms)
	r.believes(pause.Paused)
	out = r.resume()
	r.want(out, pause.Running, 1)
	if off := out.At.Sub(epoch) - r.resumedAt; off < 0 || off > slack {
		r.Errorf("the steps began %v after the game resumed (%s)", off, out.Evidence)
	}
}
