package session

import (
	"time"

	"oriel/engine/internal/changes"
	"oriel/engine/internal/trace"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// on takes in a report on a turn, unless that turn has been forgotten.
func (ts *Turns) on(id uint64, hear func(*Turn)) {
	ts.locked(func() {
		if t := ts.sent[id]; t != nil {
			hear(t)
		}
	})
}

// take notes what every report carries, and says whether any of it belongs in the row at once.
func (t *Turn) take(report wire.Ran) (news bool) {
	t.trace.Sensed(report.Cues)
	if news = t.trace.HoldBack(report.HeldBack); report.Presses != (wire.Presses{}) && report.Presses != t.presses {
		t.presses, news = report.Presses, true
	}
	if !changes.Closed(t.started) {
		close(t.started)
	}
	return news
}

func (ts *Turns) hearRan(t *Turn, ran wire.Ran) {
	if ran.Ending != "" {
		ts.hearEnding(t, ran)
	} else if t.soFar = ran; t.take(ran) {
		ts.record(t)
	}
}

// hearEnding takes the end of a turn's steps, and then that of its keep, hold or until. The zero Ran
// is for hands that never told of the steps' end.
func (ts *Turns) hearEnding(t *Turn, ran wire.Ran) {
	t.take(ran)
	if t == ts.last && (ran.Ending == wire.RanBlind || ran.Ending == wire.RanExpiring) {
		ts.cutOff = ran.Ending
	}
	if t.ran == nil {
		t.ran = &ran
		if end := ts.link.read().end; end != nil && t.cause == "" && (ran.Ending == wire.RanReleased || ran.Ending == "") {
			t.cutBy = new(end.Why())
		}
		close(t.Done)
	} else if t.lingered = &ran; (t.turn.Program.Hold || t.turn.Program.Keep > 0) && t.holdCut() && t == ts.current() {
		ts.letGo, ts.cutOff = ran.Ending, ran.Ending
		ts.link.slot.Listener.HandsLetGo(ts.link.read().id, ran.Ending, "")
	}
	ts.record(t)
	ts.link.slot.Changes.Notify()
}

// hearOutcome completes a turn. The zero Outcome is for hands that never gave one.
func (ts *Turns) hearOutcome(t *Turn, outcome wire.Outcome) {
	if t.outcome != nil {
		return
	}
	t.outcome = &outcome
	if outcome.Pause.State == ts.belief.State { // Only an outcome knows the unseen time.
		ts.belief = outcome.Pause
	}
	if outcome.Failure != nil {
		ts.hearEnding(t, wire.Ran{Ending: Refused})
		if t == ts.last && t.before != nil { // The earlier turn goes on, so a release must find it.
			ts.last, ts.player = t.before, t.before.Conversation
		}
	}
	if t.ran == nil {
		ts.hearEnding(t, wire.Ran{})
	}
	t.take(wire.Ran{Presses: outcome.Presses})
	if outcome.Seen != nil && t.Look {
		t.noPicture = ts.link.checkSeen(*outcome.Seen, true)
	}
	if !t.Look || t != ts.last && !t.Wait { // Nobody can ask for it.
		outcome.Seen = nil
	}
	if t.turn.Pause != nil || t.presses != (wire.Presses{}) {
		ts.record(t)
	}
	close(t.Complete)
	ts.link.slot.Changes.Notify()
}

// hearFired returns a reflex that has fired, for the audience, and otherwise nil.
func (t *Turn) hearFired(fired wire.Fired) *Reflex {
	if fired.InResume { // No step will run, so only the macro's cues are told of.
		t.trace = trace.New(*t.turn.Resume)
	}
	worded := t.trace.Fired(fired.Event)
	if fired.Kind != pad.ReflexFired {
		return nil
	}
	return &Reflex{At: time.Now(), What: worded.What, Cue: t.turn.Program.Cues[fired.Cue-1].Name}
}

func (ts *Turns) hearLatency(t *Turn, delay time.Duration) {
	if t.latencyMS == nil {
		t.latencyMS = new(Millis(delay))
		ts.reportLatency(t)
	}
}

// hearLetGo takes a letting go by the hands' own rules. It comes before their new epoch is noted,
// while the turn still counts as in force.
func (ts *Turns) hearLetGo(cause string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	var untold string // The turn's sender must be told, unless its own answer will say what ended it.
	t := ts.inForce()
	if t != nil && (t.ran != nil || !t.Wait) {
		untold = t.Conversation
	}
	switch {
	case cause == wire.RanHoldLimit || cause == wire.RanLease:
		ts.letGo, ts.cutOff = cause, cause
		ts.link.slot.Listener.HandsLetGo(ts.link.read().id, cause, untold)
	case t != nil:
		ts.cutOff = cause
	}
}

// seal answers every turn that the hands left unanswered.
func (ts *Turns) seal() {
	ts.locked(func() {
		for _, t := range ts.sent {
			ts.hearOutcome(t, wire.Outcome{})
		}
		if t := ts.last; t != nil && t.lingers() { // Its reflexes may have fired since the last checkpoint.
			ts.record(t)
		}
	})
}
