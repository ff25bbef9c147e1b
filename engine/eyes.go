package engine

import (
	"cmp"
	"fmt"
	"slices"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

// OpenEyes opens an eye, on the owner's word or press.
func (e *Engine) OpenEyes(by Actor, o Open) (result Result, err error) {
	defer func() {
		err = e.logRefusal(by, kind.OpenRefused, "opening the eye "+text.Quote(o.Eye)+onWords(o.Instruction), err)
	}()
	eye, ffmpeg, unusable := e.findEye(o.Eye)
	name := eye.Name
	grant, err := e.admit(by, o, askToLook(eye.Camera), func(*gate.Locked, gate.Grant) error {
		if unusable != nil {
			return unusable
		}
		return e.eyes.Reserve(eye)
	})
	if err != nil {
		return Result{}, err
	}
	defer e.gate.Return(grant)
	defer e.eyes.Unreserve(name)
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		if !e.eyes.Reserved(name) { // the agent closed it meanwhile, which the gate's mark does not show
			return Result{}, stoprules.Overtaken()
		}
		hold := e.eyeHold(by, grant)
		e.spend(tx, grant, name)
		tx.SetEyeOpen(name, true)
		tx.AddActivity(by.row(kind.EyesOpened,
			fmt.Sprintf("Opened the eye %s for %s%s.", name, text.Count(grant.Minutes, "minute"), grant.Grounds.Clause())))
		tx.OnCommit(func() {
			e.tightenAsOriel(func(t *tightening) {
				if t.gate.StoppedSince(grant.Mark) || !e.eyes.Reserved(name) { // a stop came during the commit
					t.logEyeClosed(name, stoprules.Because(stoprules.StopPressed))
				} else {
					e.eyes.Open(name, ffmpeg, hold)
				}
			})
		})
		summary := text.Say("%s is open until %s.", name, text.ClockTime(hold.ExpiresAt.Time)).
			ToAgent("Look through it with look and its name as eye.").For(e.reader(by))
		return Result{ID: name, Summary: summary, Data: info.EyeOpened{Eye: name, ExpiresAt: hold.ExpiresAt}},
			e.gate.Overtaken(grant.Mark)
	})
}

// closeEye closes an eye, and reports whether it was open. It leaves a watch on that eye running.
func (t *tightening) closeEye(name string, why stoprules.End) bool {
	done, wasOpen := t.eyes.Close(name)
	t.WaitFor(done)
	if wasOpen {
		t.logEyeClosed(name, why)
	}
	return wasOpen
}

func (t *tightening) logEyeClosed(name string, why stoprules.End) {
	t.Write(func(tx *store.Tx) { tx.SetEyeOpen(name, false) })
	t.AddRow(t.by.who.EndRow(0, kind.EyesClosed, why.Reason, why.Eye(name)))
}

// closeEyes closes every eye, also one that records, and reports whether any was open.
func (t *tightening) closeEyes(why stoprules.End) (closed bool) {
	for _, eye := range t.eyes.Sources() {
		closed = cmp.Or(t.closeEye(eye.Name, why), closed)
	}
	return t.endWatch(why) || closed
}

// CloseEyes closes every eye, and so ends a watch too.
func (e *Engine) CloseEyes(by Actor) Result {
	return e.stop(by, stopEyes, (*stop).closeAllEyes)
}

func (s *stop) closeAllEyes() { s.did.ClosedEyes = s.closeEyes(s.pressed()) }

// CloseEye closes one eye, and ends the watch if it records that one. A stop is never refused, so an
// unknown name closes them all.
func (e *Engine) CloseEye(by Actor, typed string) Result {
	name, err := e.eyes.Find(typed)
	if err != nil || len(e.eyes.Sources()) == 1 {
		return e.CloseEyes(by)
	}
	return e.stop(by, stopOneEye, func(s *stop) {
		s.did.ClosedEyes = s.closeEye(name, s.pressed())
		if watch := s.eyes.Watch(); watch != nil && watch.Eye == name {
			s.did.EndedWatch = s.endWatch(s.pressed())
		}
	})
}

func (t *tightening) setAlert(eye string, alert eyes.Alert, why string) (flipped bool) {
	flipped = t.eyes.SetAlert(eye, alert, why)
	if flipped {
		t.Write(t.eyes.SaveAlerts)
	}
	return flipped
}

// DismissEyeAlert is the owner's press that takes down a warning about an eye.
func (e *Engine) DismissEyeAlert(by Actor, typed, alert string) (Result, error) {
	name, err := e.eyes.Find(typed)
	if err := cmp.Or(by.mustBeDad(), err); err != nil {
		return Result{}, err
	}
	return e.tightenAndWait(by, func(t *tightening) Result {
		if !slices.Contains(eyes.Alerts, eyes.Alert(alert)) || !t.setAlert(name, eyes.Alert(alert), "") {
			return Result{Summary: "That warning was already gone."}
		}
		if eyes.Alert(alert) == eyes.NotParked {
			return t.log(kind.Dismissed, "Dismissed the warning that "+name+" did not park.")
		}
		return t.log(kind.Dismissed, "Dismissed the warning that the recording of "+name+" stopped.")
	}), nil
}

// findEye finds an eye, and the ffmpeg that opens it.
func (e *Engine) findEye(typed string) (eye eyes.Found, ffmpeg string, err error) {
	eye, err = e.eyes.FindCamera(typed)
	ffmpeg = eyes.FFmpegPath()
	if err == nil && ffmpeg == "" {
		err = code.Refusef(code.FFmpegMissing, "Eyes need ffmpeg. %s", wire.InstallFFmpeg)
	}
	return eye, ffmpeg, err
}

// eyeHold turns a grant into the form in which the eyes keep it.
func (e *Engine) eyeHold(by Actor, grant gate.Grant) eyes.Hold {
	at := store.Now()
	return eyes.Hold{
		OpenedBy: by.who.Label, Grounds: grant.Grounds.Kind, Words: grant.Grounds.Words(),
		OpenedAt: at, ExpiresAt: store.At(at.Add(grant.Span())), Expires: e.clock() + grant.Span(),
	}
}
