package turn

import (
	"time"

	"oriel/hands/internal/pause"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// pressing is a turn's side of a pause or a resume: it runs the macro as often as the judge orders.
type pressing struct {
	job       *job          // It is nil once its verdict has come.
	verdict   pause.Outcome // The last job ended so. It is cleared when the steps begin.
	ordered   bool          // The judge wants the macro run, and it has not begun.
	macro     *macro        // It is nil unless one is running.
	pressedAt time.Time     // A macro last moved a control then.
}

// A macro is one run of the macro pause or resume.
type macro struct {
	*player
	job     *job
	state   pad.State
	noted   pad.State // The judge was last told of this state.
	pressed bool
	judged  bool // The judge has been told that no more presses will come.
}

func firstButtons(p *pad.Program) pad.Buttons { return pad.Program{Moves: p.Moves[:1]}.Held() }

// finished reports that only a rest is left, which nobody need wait for.
func (m *macro) finished() bool { return m.InLastPress() && m.state == pad.State{} }

func (p *pressing) macroFinished() bool { return p.macro == nil || p.macro.finished() }

// macroYields reports that the steps may begin beside what is left of the macro.
func (p *pressing) macroYields() bool {
	m := p.macro
	return m == nil || m.InLastPress() && m.state == pad.State{Buttons: m.state.Buttons}
}

// ask gives the judge a job. Its orders and its verdict come back on the grip's goroutine.
func (t *turn) ask(j *job) {
	j.press = func() { t.ordered = !j.cancelled }
	j.done = func(verdict pause.Outcome) {
		t.measureLag(j, verdict)
		t.verdict.Frame.Release()
		t.job, t.ordered, t.verdict = nil, false, verdict
		if t.stage == over {
			t.conclude()
		}
	}
	t.job, t.ordered = j, j.atOnce
	t.r.judging.begin(j, time.Now())
}

// measureLag times a lone press to its picture, which steps cannot do in a game that is always
// moving. A menu may fade out slowly, so a resume never lengthens the lag.
func (t *turn) measureLag(j *job, verdict pause.Outcome) {
	_, longest := t.r.Sight.Lag()
	lag := verdict.At.Add(verdict.Unseen).Sub(t.pressedAt)
	stopped := j.pauses && verdict.State == pause.Paused && verdict.Unseen > 0
	resumed := !j.pauses && verdict.State == pause.Running && lag < longest
	if j.moves == 1 && !j.cancelled && lag > 0 && (stopped || resumed) {
		t.r.Sight.NoteLag(lag)
	}
}

// cancelPress drops the macro and the job. The job's verdict is still to come.
func (t *turn) cancelPress() {
	t.closeMacro()
	t.ordered = false
	if t.job != nil && !t.job.cancelled {
		t.job.cancelled = true
		t.abandonResume()
		t.r.judging.cancel(t.job)
	}
}

func (t *turn) abandonResume() {
	if t.job != nil && !t.job.pauses {
		t.job.abandoned.Store(true)
	}
}

func (t *turn) closeMacro() {
	if t.macro != nil {
		t.macro.close()
		t.macro = nil
	}
}

// startMacro obeys the judge's order, unless it is to resume a game that she can no longer play.
func (t *turn) startMacro() {
	if !t.ordered {
		return
	}
	if !t.job.pauses && t.nearExpiry {
		t.stop(wire.RanExpiring)
	}
	switch {
	case t.macro != nil || !t.r.rested(firstButtons(t.job.macro)):
		t.wakeAt(t.now + pad.Tick)
	case t.job.pauses && t.r.held != pad.State{}: // The neutral goes first, so that no game sees a chord.
		t.wakeAt(t.now)
	case !t.job.pauses && t.ending != "":
		t.cancelPress()
	default:
		t.ordered, t.macro = false, &macro{player: t.play(*t.job.macro, pad.State{}), job: t.job}
		t.advanceMacro()
	}
}

func (t *turn) advanceMacro() {
	m := t.macro
	if m == nil {
		return
	}
	m.state, _ = t.advance(m.player)
	if ending := m.Ending(); !m.job.pauses && t.ending == "" && ending != "" && ending != pad.Done {
		t.failResume(m)
	}
}

// failResume ends a turn whose resume waited in vain for a cue of its own, and says what that read.
func (t *turn) failResume(m *macro) {
	t.stop(string(m.Ending()))
	if m.Ending() == pad.Blind {
		return
	}
	t.presses.NotResumed, t.ran.Cues = true, m.Cues()
	for i := range t.ran.Cues {
		t.ran.Cues[i].Where = "" // The macro's own Places name it.
	}
	for _, event := range m.TakeEvents() {
		event.Step, event.Where = 0, ""
		t.r.Report(wire.Event{Fired: &wire.Fired{ID: t.ID, Event: event, InResume: true}})
	}
}

// macroSent tells the judge what the macro has pressed, and when it has no more to press.
func (t *turn) macroSent() {
	m := t.macro
	if m == nil {
		return
	}
	if m.state != m.noted && m.state != (pad.State{}) && t.r.held != (pad.State{}) {
		t.notePress(m)
	}
	m.noted = m.state
	switch {
	case m.judged || !m.InLastPress():
	case m.pressed:
		m.judged = true
		t.r.judging.pressedAll(m.job)
	default: // A guard or its own cue kept it from pressing, so there is nothing to judge.
		t.cancelPress()
	}
	if m.finished() {
		t.closeMacro()
	}
}

func (t *turn) notePress(m *macro) {
	t.pressedAt = t.r.changedAt
	m.job.moves++
	t.r.judging.pressed(m.job, t.pressedAt, !m.pressed)
	switch {
	case m.pressed:
	case m.job.pauses:
		t.presses.Pause++
	default:
		t.presses.Resume++
	}
	m.pressed = true
	if t.effect != nil { // What this press does to the screen is not the steps' doing.
		t.effect.Pressed(t.pressedAt)
	}
}
