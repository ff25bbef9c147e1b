package engine

import (
	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

const (
	switchedToManual = "Switched to Manual."
	notOn            = "It was not on."
)

// Manual is the owner's pause: it lets go and refuses the agent's writes, but keeps an open session
// attached.
func (e *Engine) Manual(by Actor) Result {
	return e.stop(by, stopManual, func(s *stop) {
		if attached := e.play.Current(); attached != nil && attached.View().Connected {
			attached.Release(stoprules.ByManual)
			s.released, s.did.Game = attached, info.GameLeft(attached.View().Game())
		}
		s.did.Already = s.stand(gate.Manual, by.sessionRow(e.play.OpenID(), kind.Mode, switchedToManual))
	})
}

// SwitchOn turns on the page's own stop switch.
func (e *Engine) SwitchOn(by Actor) Result {
	return e.stop(by, stopSwitch, func(s *stop) {
		s.did.Already = s.stand(gate.PageSwitch, by.row(kind.StopSwitch, "Turned the stop switch on."))
		s.everything(stoprules.Because(stoprules.StopSwitch))
	})
}

// stand turns on a standing stop, which outlives a restart.
func (t *tightening) stand(which gate.Standing, row info.Activity) (already bool) {
	already = t.gate.Stands(which)
	t.gate.Press(which)
	if !already {
		t.AddRow(row)
	}
	// A repeated press is stored too, since the stop may be being lifted at this moment. It is left
	// out only while the queue is full, so that repeats cannot make the queue grow.
	if !already || !t.record.QueueFull() {
		t.Keep(string(which), gate.On)
	}
	return already
}

// Resume hands the controls back from Manual.
func (e *Engine) Resume(by Actor) (Result, error) {
	return e.lift(by, gate.Manual, by.sessionRow(e.play.OpenID(), kind.Mode, "Handed the controls back from Manual."), notOn)
}

// SwitchOff turns off the page's own stop switch.
func (e *Engine) SwitchOff(by Actor) (Result, error) {
	return e.lift(by, gate.PageSwitch, by.row(kind.StopSwitch, "Turned the stop switch off."), notOn)
}

// lift ends a standing stop, which only the owner can do and only on the record.
func (e *Engine) lift(by Actor, which gate.Standing, row info.Activity, ifOff string) (Result, error) {
	mark, presses, overtaken := e.gate.Mark(), e.gate.Presses(which), false
	result, err := e.manage(by, func(tx *store.Tx) (Result, error) {
		if !e.gate.Stands(which) {
			return Result{Summary: ifOff}, nil
		}
		tx.PutFact(string(which), gate.Off)
		tx.AddActivity(row)
		tx.OnCommit(func() {
			e.tightenAsOriel(func(t *tightening) {
				// A stop that came during the commit relies on this one still standing.
				overtaken = t.gate.StoppedSince(mark) || t.gate.Presses(which) != presses
				t.gate.Set(which, overtaken)
				switch {
				case overtaken:
					t.Keep(string(which), gate.On)
					t.log(row.Kind, "A stop came at that moment, so it was not lifted.")
				case which == gate.Manual:
					t.play.EndTakeover(stoprules.ByHandBack, "")
				case which == gate.CaptionsHidden:
					t.play.Broadcast().HideCaptions()
				}
			})
		})
		return Result{Summary: row.Detail}, e.gate.Overtaken(mark)
	})
	if overtaken {
		return Result{}, stoprules.Overtaken()
	}
	return result, err
}
