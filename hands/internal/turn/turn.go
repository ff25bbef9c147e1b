package turn

import (
	"cmp"
	"time"

	"oriel/hands/internal/grip"
	"oriel/hands/internal/pause"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	// The pause is pressed this long before the expiry, or earlier if its macro needs that.
	beforeExpiry = 2 * time.Second
	timeToJudge  = 1500 * time.Millisecond
)

// A turn passes its stages in order. Any but the last may be skipped.
type stage int

const (
	arriving stage = iota
	resuming
	stepping
	parting // Her program was cut off, and the pause waits until the console has the neutral.
	pausing
	over
)

// A turn is a wire.Turn under way. Only the grip's goroutine touches it.
type turn struct {
	wire.Turn
	r       *Runner
	arrived time.Time

	stage      stage
	began      time.Duration
	now, next  time.Duration
	nearExpiry bool
	presses    wire.Presses

	pressing
	steps
	reports
}

// Advance takes the turn through as many stages as it can pass on this tick.
func (t *turn) Advance(m grip.Moment) (state pad.State, next time.Duration, phase pad.Phase) {
	t.now, t.next, phase = m.Now, pad.Never, pad.Lingering
	if t.stage == arriving {
		t.begin()
	}
	t.mindExpiry(m.Expires)
	t.advanceMacro()
	if t.stage == resuming {
		state = t.awaitResume()
	}
	if t.stage == stepping {
		state, phase = t.advanceSteps()
	}
	if t.stage == parting {
		t.awaitNeutral(m.Confirmed)
	}
	t.startMacro()
	if t.paused() {
		t.stage = over
	}
	if t.macro != nil && t.stage == stepping { // The resume's last press goes on beside the first steps.
		state.Buttons |= t.macro.state.Buttons
	} else if t.macro != nil {
		state = t.macro.state
	}
	if t.stage == over && t.macroFinished() {
		phase = pad.Over
	}
	return state, t.next, phase
}

func (t *turn) wakeAt(at time.Duration) { t.next = min(t.next, at) }

// begin asks the judge for a resume, unless the game is known to be running.
func (t *turn) begin() {
	t.stage, t.began = resuming, t.now
	t.sent, t.sentAt = t.r.held, t.r.changedAt
	if t.Pause != nil { // A button that only leads up to Options may be one that she also plays with.
		t.r.toggles = cmp.Or(t.Pause.Held()&pad.Options, firstButtons(t.Pause))
	}
	if t.GameIs != "" {
		t.r.judging.told(pause.State(t.GameIs))
	}
	if t.Resume != nil && !t.r.judging.advice().running {
		t.ask(&job{macro: t.Resume})
	}
}

// awaitResume starts the steps once the game is live, and gives the state until then.
func (t *turn) awaitResume() (state pad.State) {
	switch {
	case t.job != nil && t.presses.Resume == 0 && !t.ordered && t.now < t.began+pad.HandOver:
		t.wakeAt(t.began + pad.HandOver) // The judge may yet say that no resume is needed.
		return t.r.held
	case t.job != nil || !t.macroYields():
	case t.ending != "": // The macro's own cue may have timed out in a game that did resume.
		t.presses.NotResumed = t.presses.NotResumed && t.verdict.State != pause.Running
		t.afterSteps()
	case t.verdict.State == pause.Paused:
		t.presses.NotResumed = true
		t.stop(wire.RanTimedOut)
		t.afterSteps()
	case t.presses.Resume > 0 && !t.r.rested(t.Program.Held()):
		t.wakeAt(t.now + pad.Tick)
	default:
		t.stage, t.verdict = stepping, pause.Outcome{}
		t.startSteps()
	}
	return pad.State{}
}

// afterSteps follows a program that has ended by itself.
func (t *turn) afterSteps() {
	switch {
	case t.Pause == nil:
		t.stage = over
	case t.ending == wire.RanBlind:
		t.Part(wire.RanBlind, wire.RanBlind)
	default:
		t.startPause()
	}
}

// startPause presses on this very tick if the judge has said beforehand that it would.
func (t *turn) startPause() {
	t.stage = pausing
	t.ask(&job{macro: t.Pause, pauses: true, atOnce: t.r.judging.advice().pressToPause})
}

// paused reports that the pause has been pressed whole and judged.
func (t *turn) paused() bool { return t.stage == pausing && t.job == nil && t.macroFinished() }

// mindExpiry cuts off a program that is to end with a pause, while there is time left to press it.
func (t *turn) mindExpiry(expires time.Duration) {
	lastCall := expires - beforeExpiry
	if t.Pause != nil {
		lastCall = min(lastCall, expires-t.Pause.Duration()-timeToJudge)
	}
	switch t.nearExpiry = t.now >= lastCall; {
	case t.Pause == nil || t.stage >= parting:
	case t.nearExpiry:
		t.Part(wire.RanExpiring, wire.RanExpiring)
	default:
		t.wakeAt(lastCall)
	}
}

// Part ends her program, and stays for the pause if she asked for one.
func (t *turn) Part(ending, cause string) (stays bool) {
	if t.Pause == nil || t.paused() {
		return false
	}
	t.now = t.r.Clock()
	if ending == wire.RanLinkLost { // Nobody knows what the console got, so the judge starts over.
		t.cancelPress()
	} else if t.stage == pausing {
		return true
	}
	t.stop(ending)
	t.stage, t.presses.Late = parting, cmp.Or(t.presses.Late, cause)
	return true
}

// awaitNeutral pauses once a resume that was under way is over, and the game has seen the neutral.
func (t *turn) awaitNeutral(confirmed bool) {
	switch left := rest - time.Since(t.r.changedAt); {
	case t.Busy() || !confirmed:
		t.wakeAt(t.now + pad.Tick)
	case left > 0:
		t.wakeAt(t.now + left)
	default:
		t.startPause()
	}
}

// Busy holds a newer turn back while a pause or a resume is being pressed or judged.
func (t *turn) Busy() bool { return t.job != nil || t.macro != nil }

// End cancels whatever is left of the turn. It is answered even after a panic in its program.
func (t *turn) End(now time.Duration, ending string) {
	if t.Pause != nil && t.stage != over && !t.paused() {
		t.presses.Cancelled = ending
	}
	t.now, t.stage = now, over
	t.cancelPress()
	defer t.conclude()
	t.stop(ending)
	t.report()
}
