package engine

import (
	"oriel/engine/info"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

// The stops ask for no proof and cannot fail: a stop can only make Oriel do
// less, and a sign-in may lapse just when one is needed.

// A stop is one press of a stop, and what it has done so far.
type stop struct {
	*tightening
	did      stopReport
	released *session.Session // the answer waits for this session to confirm the release
}

// runStop runs a stop, voids the words and cards, and waits a moment for the console to confirm.
func (e *Engine) runStop(by Actor, kind stopKind, do func(*stop)) (Result, stopReport) {
	s := &stop{did: stopReport{Kind: kind}}
	result, batch := e.tighten(by, func(t *tightening) Result {
		s.tightening = t
		do(s)
		if kind != stopInput && !by.who.IsAgent() {
			s.cancelOpenings()
			s.did.Voided = t.void()
		}
		return s.result()
	})
	kept := make(chan bool, 1)
	go func() { kept <- batch.Wait() }()
	if s.released != nil {
		s.did.Unconfirmed = !s.released.Link.AwaitRelease()
	} else {
		s.did.Unconfirmed = e.play.LastReleaseUnconfirmed(e.life)
	}
	s.did.NotKept = !<-kept
	if s.did.Unconfirmed || s.did.NotKept {
		result = s.result()
		e.record.Amend(by.call, result.Summary)
	}
	return result, s.did
}

func (e *Engine) stop(by Actor, kind stopKind, do func(*stop)) Result {
	result, _ := e.runStop(by, kind, do)
	return result
}

func (s *stop) result() Result {
	data := info.Stopped{Release: info.Confirmed, Voided: s.did.Voided}
	if s.did.Unconfirmed {
		data.Release = info.Unconfirmed
	}
	result := Result{Summary: s.did.Summary().For(s.by.who.Reader(s.gate.Settings())), Data: data}
	if s.did.LetGo {
		result.ID = record.ID(s.released.View().ID)
	}
	return result
}

// pressed is the reason for what the actor's stop ends. An agent's own stop is an ordinary close.
func (s *stop) pressed() stoprules.End {
	if s.by.who.IsAgent() {
		return stoprules.Because(stoprules.Closed)
	}
	return stoprules.Because(stoprules.StopPressed)
}

func (s *stop) stopPlay(why stoprules.End) {
	s.released = s.play.Current()
	if s.did.EndedPlay = s.endPlay(why); s.did.EndedPlay {
		s.did.Game = info.GameAtEnd(s.released.Console, s.released.View().End.Game)
	}
}

func (s *stop) everything(why stoprules.End) {
	s.stopPlay(why)
	s.did.ClosedEyes = s.closeEyes(why)
}

func (s *stop) nothingWasOpen() {
	if end := s.play.LastEnd(); end != nil {
		s.did.LastEnd = new(end.Why())
	}
}

// cancelOpenings ends what is still opening, whose word or card the stop is about to void.
func (s *stop) cancelOpenings() {
	why := stoprules.End{Reason: stoprules.StopPressed, Detail: "A stop came before it had opened."}
	if opening := s.play.Current(); opening != nil && !opening.View().Open {
		s.released, s.did.GaveUp = opening, opening.Console
		s.endPlay(why)
	}
	if watch := s.eyes.Watch(); watch != nil && watch.ID() == 0 {
		s.did.GaveUp = watch.Eye
		s.endWatch(why)
	}
}

// endPlay is how every session ends. It reports whether there was one.
func (t *tightening) endPlay(why stoprules.End) bool {
	s := t.play.Current()
	if s == nil || !s.End(t.by.String(), store.Now(), why) {
		return false
	}
	row := t.by.who.EndRow(0, kind.PlayEnded, why.Reason, why.Play(s.Title, s.Console))
	t.WaitFor(s.Gone())
	t.Write(func(tx *store.Tx) {
		row.Session = s.Row(tx)
		tx.EndSession(row.Session, s.View().End.At, row.Actor, why.Reason, why.Detail)
		tx.AddActivity(row)
	})
	t.gate.VoidSessionCards()
	t.logNeverHeard(s.View().ID, t.coaching.SessionEnded())
	return true
}

// void ends every unused word and waiting card.
func (t *tightening) void() gate.Voided {
	voided := t.gate.Void()
	if voided != (gate.Voided{}) {
		t.log(kind.WordsVoided, voided.Row())
	}
	return voided
}

// StopAll is Stop now: it lets go, ends play, stops recording and closes the eyes.
func (e *Engine) StopAll(by Actor) Result {
	return e.stop(by, stopAll, func(s *stop) { s.everything(stoprules.Because(stoprules.StopPressed)) })
}

// StopPlay lets go and ends the play session. By an agent it is close_play.
func (e *Engine) StopPlay(by Actor) Result {
	return e.stop(by, stopPlay, func(s *stop) {
		s.stopPlay(s.pressed())
		if !s.did.EndedPlay {
			s.nothingWasOpen()
		}
	})
}

// Halt ends everything for a shutdown, and refuses every later opening.
func (e *Engine) Halt() {
	e.stop(oriel, stopAll, func(s *stop) {
		s.gate.Close()
		e.life.halt()
		s.everything(stoprules.Because(stoprules.EngineStopped))
	})
}

// LetGo returns the controller to neutral, and keeps the session.
func (e *Engine) LetGo(by Actor) Result {
	return e.stop(by, stopInput, func(s *stop) {
		open, err := e.play.Open()
		if err != nil {
			s.nothingWasOpen()
			return
		}
		open.Release(stoprules.ByLetGo)
		view := open.View()
		s.released, s.did.LetGo, s.did.Left = open, true, view.Left
		s.AddRow(by.sessionRow(view.ID, kind.LetGo, "Let go of the controller."))
	})
}

// Park closes the eyes at once, then calls each park_url and reports which cameras were turned away.
func (e *Engine) Park(by Actor) Result {
	var wereOpen []string
	result, did := e.runStop(by, stopPark, func(s *stop) {
		wereOpen = s.eyes.InUse()
		s.closeAllEyes()
	})
	did.Parkings = e.eyes.Park(e.life, wereOpen, func(p info.Parking) {
		row := by.row(kind.Parked, p.Row())
		if p.NoAddress {
			row.Kind = kind.NotParked
		} else if !p.Answered {
			row = by.row(kind.NotParked, p.Trouble)
		}
		e.record.OfferRow(row)
		e.tightenAsOriel(func(t *tightening) { t.setAlert(p.Eye, eyes.NotParked, p.Trouble) })
	})
	result.Summary = did.Summary().For(e.reader(by))
	result.Data = info.Parked{Stopped: result.Data.(info.Stopped), Cameras: did.Parkings}
	e.record.Amend(by.call, result.Summary)
	return result
}
