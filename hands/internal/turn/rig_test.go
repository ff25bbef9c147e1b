package turn_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/internal/grip"
	"oriel/hands/internal/history"
	"oriel/hands/internal/sight"
	"oriel/hands/internal/turn"
	"oriel/hands/pad"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	ms    = time.Millisecond
	frame = 20 * ms // frames fall at 10 ms, 30 ms and so on, so never on a press
)

// A game scrolls stripes until options pauses it, and then shows a menu over them.
type game struct {
	lag     time.Duration // from a press to its picture
	ignores int           // presses of options, before it takes one
	dark    bool          // it sends no frames
	deaf    bool          // it confirms no release
	pending []time.Time   // when each press of options takes effect
	paused  bool
	scroll  int
}

func (g *game) draw(img *image.YCbCr, now time.Time) {
	for ; len(g.pending) > 0 && !now.Before(g.pending[0]); g.pending = g.pending[1:] {
		if g.ignores--; g.ignores < 0 {
			g.paused = !g.paused
		}
	}
	if !g.paused {
		g.scroll += 3
	}
	for y := range 90 {
		for x := range 160 {
			level := 60 + 70*((x+g.scroll)/13%2) + 30*(y/9%2)
			if g.paused && x >= 50 && x < 110 && y >= 20 && y < 70 {
				level = 20 + 210*(x/5%2)*(y/5%2)
			}
			img.Y[y*160+x] = byte(level)
		}
	}
}

// A rig is the engine and the console around the real grip, sight and judge, on fake time.
type rig struct {
	*turn.Runner
	t    *testing.T
	book pad.Playbook
	stop func()
	zero time.Time // when the last turn was sent
	ids  uint64

	mu sync.Mutex
	game
	held   pad.State
	sent   []string // what the console has received, with times from zero
	events []wire.Event
	status wire.Status
	gaps   []string // what the history has been told
}

func (r *rig) locked(do func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	do()
}

func (r *rig) Send(state pad.State) {
	r.locked(func() {
		if state.Buttons&^r.held.Buttons&pad.Options != 0 {
			r.pending = append(r.pending, time.Now().Add(r.lag))
		}
		r.held, r.sent = state, append(r.sent, fmt.Sprint(time.Since(r.zero).Milliseconds(), " ", state))
	})
}

func (r *rig) Confirm() <-chan struct{} {
	confirmed := make(chan struct{})
	r.locked(func() {
		if !r.deaf {
			close(confirmed)
		}
	})
	return confirmed
}

func (r *rig) Pause(lastLive time.Time)   { r.noteGap(true, lastLive) }
func (r *rig) Resume(firstLive time.Time) { r.noteGap(false, firstLive) }

func (r *rig) noteGap(begins bool, at time.Time) {
	r.locked(func() {
		if begins == (len(r.gaps)%2 == 0) {
			r.gaps = append(r.gaps, fmt.Sprint(at.Sub(r.zero).Milliseconds()))
		}
	})
}

func (r *rig) note(event wire.Event) {
	r.locked(func() {
		if r.events = append(r.events, event); event.Status != nil {
			r.status = *event.Status
		}
	})
}

func clock() time.Duration { return time.Duration(time.Now().UnixNano()) }

// test streams a running game for a second, and then runs body.
func test(t *testing.T, body func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		r := &rig{t: t, stop: stop, game: game{lag: 120 * ms}}
		written := make(chan struct{})
		close(written)
		past := history.New()
		defer past.Close()
		monitor := sight.New(sight.Options{History: past, Clock: clock, Trouble: func() string { return "" }, Report: func(e wire.Event) <-chan struct{} {
			r.note(e)
			return written
		}})
		r.Runner = turn.Start(ctx, turn.Options{Options: grip.Options{Clock: clock, Report: r.note, Quit: func(*wire.Failure) {}}, Sight: monitor, Past: r})
		r.Grip.Attach(r, nil)
		var streaming sync.WaitGroup
		defer streaming.Wait()
		defer stop()
		streaming.Go(func() {
			img := image.NewYCbCr(image.Rect(0, 0, 160, 90), image.YCbCrSubsampleRatio420)
			img.Cb = bytes.Repeat([]byte{128}, len(img.Cb))
			img.Cr = img.Cb
			for time.Sleep(frame / 2); ctx.Err() == nil; time.Sleep(frame) {
				var dark bool
				r.locked(func() { r.draw(img, time.Now()); dark = r.dark })
				if r.Grip.Beat(clock()); !dark {
					monitor.Frame(video.Frame{Image: img, Arrived: time.Now()})
				}
			}
		})
		time.Sleep(time.Second)
		body(r)
	})
}

func (r *rig) macro(name, steps string) {
	if r.book.Macros == nil {
		r.book.Macros = map[string]pad.Macro{}
	}
	r.book.Macros[name] = pad.Macro(steps)
}

// play sends a sequence as the engine would, and starts the clock of the console's story again.
func (r *rig) play(text string, changes ...func(*wire.Turn)) {
	r.t.Helper()
	synctest.Wait()
	r.locked(func() { r.zero, r.sent = time.Now(), nil })
	r.send(text, changes...)
}

func (r *rig) send(text string, changes ...func(*wire.Turn)) {
	r.t.Helper()
	must := func(err error) {
		if err != nil {
			r.t.Fatal(err)
		}
	}
	var sequence pad.Sequence
	must(json.Unmarshal([]byte(text), &sequence))
	r.ids++
	request := wire.Turn{ID: r.ids}
	var err error
	r.locked(func() { request.Epoch = r.status.Epoch })
	request.Program, err = r.book.Compile(sequence)
	must(err)
	request.Resume, err = r.book.CompileMacro(pad.ResumeMacro)
	must(err)
	if sequence.Pauses() {
		request.Picture = &wire.Look{Timeout: time.Second}
		request.Pause, err = r.book.CompileMacro(pad.PauseMacro)
		must(err)
	}
	for _, change := range changes {
		change(&request)
	}
	r.Play(request, clock())
}

// pause leaves the game paused, and known to be.
func (r *rig) pause() {
	r.t.Helper()
	r.play(`{"steps":[{"ms":100}],"end":"pause"}`)
	if time.Sleep(2 * time.Second); r.outcome(r.ids).Pause.State != wire.GamePaused {
		r.t.Fatalf("the game was not paused: %+v", r.outcome(r.ids).Pause)
	}
}

func (r *rig) release(gone string) {
	var epoch uint32
	r.locked(func() { epoch = r.status.Epoch.Engine + 1 })
	r.Grip.Release(wire.Release{Epoch: epoch, Gone: gone}, clock())
}

func (r *rig) rumble() {
	r.Sight.Rumble(1)
	r.Sight.Rumble(0)
}

func (r *rig) story() (story string) {
	synctest.Wait()
	r.locked(func() { story = strings.Join(r.sent, "; ") })
	return story
}

// want waits, and then checks all that the console has received since play, and whether the game is paused.
func (r *rig) want(wait time.Duration, story string, paused bool) {
	r.t.Helper()
	time.Sleep(wait)
	got := r.story()
	r.mu.Lock()
	defer r.mu.Unlock()
	if got != story || r.paused != paused {
		r.t.Errorf("the console got %q, and paused=%t\nwant            %q, and paused=%t", got, r.paused, story, paused)
	}
}

// all gives every event of one kind, in order.
func all[T any](r *rig, field func(wire.Event) *T) (found []T) {
	synctest.Wait()
	r.locked(func() {
		for _, event := range r.events {
			if value := field(event); value != nil {
				found = append(found, *value)
			}
		}
	})
	return found
}

// outcome is a turn's one and only outcome.
func (r *rig) outcome(id uint64) wire.Outcome {
	r.t.Helper()
	found := slices.DeleteFunc(all(r, func(e wire.Event) *wire.Outcome { return e.Outcome }), func(o wire.Outcome) bool { return o.ID != id })
	if len(found) != 1 {
		r.t.Fatalf("turn %d has %d outcomes", id, len(found))
	}
	return found[0]
}

// ran is the last word on a turn's program.
func (r *rig) ran(id uint64) (last wire.Ran) {
	for _, ran := range all(r, func(e wire.Event) *wire.Ran { return e.Ran }) {
		if ran.ID == id && ran.Ending != "" {
			last = ran
		}
	}
	return last
}

func (r *rig) wantEnd(ending string, presses wire.Presses, state string) {
	r.t.Helper()
	if o, ran := r.outcome(r.ids), r.ran(r.ids); ran.Ending != ending || o.Presses != presses || o.Pause.State != state {
		r.t.Errorf("it ended %s, with %+v and %+v; want %s, %+v and %q", ran.Ending, o.Presses, o.Pause, ending, presses, state)
	}
}

// shownAt is when the frame of a turn's picture arrived, from zero.
func (r *rig) shownAt(id uint64) time.Duration {
	return r.outcome(id).Seen.Arrived - time.Duration(r.zero.UnixNano())
}
