package turn

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/panics"
	"oriel/hands/internal/pause"
	"oriel/hands/internal/sight"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	askEvery = 25 * time.Millisecond // The judge is asked this often during a job, which must also end when no frame comes.

	// The cue paused is read on every frame while a press may be showing, and otherwise now and then.
	readCloselyFor = time.Second
	readIdlyEvery  = 200 * time.Millisecond
)

// A job is one pause or one resume, from its first order to its verdict.
type job struct {
	macro  *pad.Program
	pauses bool
	atOnce bool // The first press is made without an order.

	// These belong to the grip's goroutine.
	press     func()
	done      func(pause.Outcome) // It is called exactly once.
	cancelled bool
	moves     int // This counts the states that its macro has put on the controller.

	abandoned    atomic.Bool // No steps will follow this resume.
	beingPressed bool        // Only the judge's side uses this.
}

// An advice is what the judge would say if it were asked now. The zero value means "ask".
type advice struct {
	running      bool // No resume is needed.
	pressToPause bool
	settled      bool // No press is being judged.
}

// judging runs the pause.Judge, which works on pixels. The grip's goroutine never waits for it:
// it posts notes, which are taken in order and before the next frame.
type judging struct {
	r        *Runner
	wake     chan struct{}
	done     chan struct{}
	reported atomic.Pointer[wire.Pause]

	inbox   sync.Mutex // It is never held over other work.
	notes   []func()
	advised advice

	mu        sync.Mutex // It guards the rest.
	judge     *pause.Judge
	memory    []byte // The engine was last sent this.
	job       *job
	cue       *cue.Cue
	reader    *cue.Reader
	last      sight.Sighting // Its frame is held until the next one comes.
	readAt    time.Time
	cueTrue   bool      // The cue was true at its last reading.
	touchedAt time.Time // A button that may have paused or resumed the game went down then.
	showsFrom time.Time // No earlier frame can show what the last pause or resume did.
}

func newJudging(r *Runner) *judging {
	j := &judging{r: r, wake: make(chan struct{}, 1), done: make(chan struct{}), judge: pause.New(nil)}
	j.reported.Store(new(wire.Pause))
	return j
}

// Remember starts from what an earlier session believed.
func (r *Runner) Remember(belief wire.Belief) {
	r.judging.post(func() { r.judging.judge = pause.New(belief.Memory) })
}

// SetPausedCue reads that cue from now on, beginning with the frame on the screen. One that is
// nil or past the limits leaves the pixels to judge alone.
func (r *Runner) SetPausedCue(paused *cue.Cue) {
	j := r.judging
	j.post(func() {
		if paused != nil && cue.CheckSet([]cue.Cue{*paused}) != nil {
			paused = nil
		}
		j.cue, j.reader, j.cueTrue, j.touchedAt = paused, nil, false, time.Now()
		if time.Since(j.last.Time) < readIdlyEvery {
			j.show(j.last)
		}
	})
}

func (j *judging) told(state pause.State) { j.post(func() { j.judge.Told(state) }) }

func (j *judging) touched(at time.Time, toggles bool) {
	j.post(func() {
		if toggles || j.judge.Belief().State != pause.Running {
			j.touchedAt = at
		}
		j.judge.Touched(at, toggles)
	})
}

func (j *judging) begin(job *job, at time.Time) {
	j.post(func() {
		j.job = job
		switch {
		case job.atOnce:
			j.judge.Pause(at)
			job.beingPressed = true
		case job.pauses:
			j.obey(j.judge.Pause(at))
		default:
			j.obey(j.judge.Resume(at))
		}
	})
}

func (j *judging) pressed(job *job, at time.Time, first bool) {
	j.postFor(job, func() {
		if j.judge.Pressed(at); first {
			least, _ := j.r.Sight.Lag()
			j.showsFrom = at.Add(least)
		}
	})
}

func (j *judging) pressedAll(job *job) { j.postFor(job, func() { job.beingPressed = false }) }
func (j *judging) cancel(job *job)     { j.postFor(job, func() { j.obey(pause.Done) }) }

// postFor posts a note that is void once the job has its verdict.
func (j *judging) postFor(job *job, note func()) {
	j.post(func() {
		if j.job == job {
			note()
		}
	})
}

func (j *judging) post(note func()) {
	j.inbox.Lock()
	defer j.inbox.Unlock()
	j.notes, j.advised = append(j.notes, note), advice{}
	select {
	case j.wake <- struct{}{}:
	default:
	}
}

func (j *judging) advice() advice {
	j.inbox.Lock()
	defer j.inbox.Unlock()
	return j.advised
}

// awaitSettled gives the judge time to say what steps that pressed the pause button did.
func (j *judging) awaitSettled() {
	for began := time.Now(); !j.advice().settled && time.Since(began) < timeToJudge && j.r.ctx.Err() == nil; {
		time.Sleep(askEvery)
	}
}

func (j *judging) belief() wire.Pause { return *j.reported.Load() }

// run lasts until the grip is done, so that the last belief accounts for every press.
func (j *judging) run(ctx context.Context) {
	defer close(j.done)
	go j.r.Sight.Watch(ctx, func(s sight.Sighting) bool {
		j.work(func() { j.see(s) })
		return true
	})
	for {
		var again <-chan time.Time
		if j.work(func() {}) {
			again = time.After(askEvery)
		}
		select {
		case <-j.wake:
		case <-again:
		case <-j.r.Grip.Done():
			j.work(func() { j.report(j.belief()) }) // The memory may have grown since the belief last changed.
			return
		}
	}
}

// work takes the notes, does one more thing, and acts on what the judge then says. It reports
// whether a job is under way.
func (j *judging) work(more func()) (busy bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.inbox.Lock()
	notes := j.notes
	j.notes = nil
	j.inbox.Unlock()
	j.judge.SetLag(j.r.Sight.Lag())
	for _, task := range append(notes, more, j.follow) {
		if !panics.Survived(task) {
			j.startAfresh()
		}
	}
	return j.job != nil
}

// startAfresh follows a panic. The new judge starts from the last belief, and the job presses no more.
func (j *judging) startAfresh() {
	j.judge = pause.New(j.memory)
	if job := j.job; job != nil {
		j.job = nil
		j.r.Grip.Call(func() {
			job.done(pause.Outcome{Belief: pause.Belief{State: pause.Unsure, Evidence: "The check failed."}})
		})
	}
}

// see does not take an old frame for a still screen after a press. The video may have stalled, and
// the want of a frame is no evidence that the press did nothing.
func (j *judging) see(s sight.Sighting) {
	if !s.Blind && s.Frame.Arrived.Equal(j.last.Frame.Arrived) && s.Frame.Arrived.Before(j.showsFrom) {
		return
	}
	j.last.Frame.Release()
	j.last = sight.Sighting{}
	if s.Blind {
		j.reader = nil
		return
	}
	j.last, j.last.Frame = s, s.Frame.Hold()
	j.show(s)
}

func (j *judging) show(s sight.Sighting) {
	var reading *cue.Reading
	closely := j.job != nil || s.Time.Sub(j.touchedAt) < readCloselyFor
	if j.cue != nil && (closely || s.Time.Sub(j.readAt) >= readIdlyEvery) {
		if j.readAt = s.Time; !panics.Survived(func() { reading = j.read(s) }) {
			j.cue = nil // The pixels alone will judge.
		}
	}
	if reading != nil {
		j.cueTrue = reading.True
	}
	j.judge.See(s.Frame, reading, s.Time)
}

func (j *judging) read(s sight.Sighting) *cue.Reading {
	if j.reader == nil {
		j.reader = cue.NewReader([]cue.Cue{*j.cue})
		j.reader.Arm(cue.Arming{1})
	}
	return &j.reader.Read(cue.Moment{Frame: s.Frame.Image, Time: s.Time}).Cues[0]
}

// follow asks for the job's next order. Between jobs, it keeps the belief and the advice up to date.
func (j *judging) follow() {
	if j.job != nil && !j.job.beingPressed {
		j.obey(j.judge.Next(time.Now()))
	}
	j.publish(j.last.Frame.Arrived)
	advised := advice{j.judge.Belief().State == pause.Running && !j.cueTrue, j.judge.AtOnce(), j.judge.Settled()}
	j.inbox.Lock()
	defer j.inbox.Unlock()
	if j.job == nil && len(j.notes) == 0 {
		j.advised = advised
	}
}

// obey passes an order on to the turn. The belief goes out first, so that no answer is ahead of it.
func (j *judging) obey(order pause.Order) {
	switch job := j.job; order {
	case pause.Wait:
	case pause.Press:
		job.beingPressed = true
		j.publish(time.Time{})
		j.r.Grip.Call(job.press)
	case pause.Done:
		end := j.judge.End
		if job.abandoned.Load() {
			end = j.judge.Abandon
		}
		verdict := end(time.Now())
		j.job, j.touchedAt = nil, time.Now()
		j.publish(verdict.At)
		j.r.Grip.Call(func() { job.done(verdict) })
	}
}

// publish tells the engine of a new belief, and the history from which frame on it holds.
func (j *judging) publish(since time.Time) {
	belief := j.judge.Belief()
	switch {
	case j.job != nil && !j.job.pauses && belief.State == pause.Unsure:
		belief = pause.Belief{State: pause.Running, Evidence: "The resume was pressed."}
	case j.job != nil:
	case belief.State == pause.Paused:
		j.r.Past.Pause(since)
	default:
		j.r.Past.Resume(since)
	}
	if now := (wire.Pause{State: string(belief.State), Evidence: belief.Evidence}); now != j.belief() && now.Evidence != "" {
		j.reported.Store(&now)
		j.report(now)
	}
}

func (j *judging) report(now wire.Pause) {
	if now.State != "" {
		j.memory = j.judge.Memory()
		j.r.Report(wire.Event{Belief: &wire.Belief{Pause: now, Memory: j.memory}})
	}
}
