package engine

import (
	"cmp"
	"fmt"
	"log/slog"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/games"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

// OpenPlay opens the play session, on the owner's word or press. It takes no
// context: a caller who leaves does not cancel it, and any stop does.
func (e *Engine) OpenPlay(by Actor, o Open) (Result, error) {
	_, result, err := e.openSession(by, o, oneOff{})
	return result, err
}

func (e *Engine) openSession(by Actor, o Open, only oneOff) (s *session.Session, result Result, err error) {
	defer func() {
		err = e.logRefusal(by, kind.OpenRefused,
			"opening "+text.Quote(o.Title)+" on "+text.Quote(o.Console)+onWords(o.Instruction), err)
	}()
	s, grant, err := e.beginSession(by, o, only)
	if err != nil {
		return nil, Result{}, err
	}
	defer e.gate.Return(grant)
	if only.begun != nil {
		only.begun(s)
	}
	err = e.record.WriteRow(by.row(kind.Connecting,
		fmt.Sprintf("Began connecting to %s for “%s”%s.", s.Console, s.Title, grant.Grounds.Clause())))
	if err == nil {
		err = s.Connect()
		e.consoles.Busy.Note(s.Console, code.Is(err, code.ConsoleBusy))
	}
	if err == nil {
		result, err = e.commit(by, func(tx *store.Tx) (Result, error) { return e.recordOpen(tx, by, s, grant) })
	}
	if err != nil {
		s.Fail(err)
		<-s.Gone() // or a retry would find the console busy with this connection
	}
	return s, result, err
}

// beginSession checks the consent, and claims the slot for the one play session.
func (e *Engine) beginSession(by Actor, o Open, only oneOff) (s *session.Session, grant gate.Grant, err error) {
	title, err := games.CleanTitle(o.Title)
	if err != nil {
		return nil, grant, err
	}
	console, unpaired := e.consoles.Find(o.Console)
	ask := consent.Ask{Allows: consent.Play, Title: title, Console: console.Name, Consoles: console.Among}
	ffmpeg := eyes.FFmpegPath()
	grant, err = e.admit(by, o, gate.Opening{Ask: ask}, func(g *gate.Locked, grant gate.Grant) error {
		values := g.Settings()
		switch playing, watch := e.play.Current(), e.eyes.Watch(); {
		case playing != nil:
			return code.Refusef(code.AlreadyOpen, "%s is already open on %s. One session runs at a time.",
				text.Quote(playing.Title), playing.Console)
		case watch != nil:
			return code.Refusef(code.WatchRecording, "A watch is recording %s. Play can open once it has stopped.", watch.Eye)
		case unpaired != nil:
			return unpaired
		}
		if err := session.Blocked(only.presses, values.Guards(), grant.WholeController); err != nil {
			return err
		}
		dial := e.consoles.Dial(console, grant.Title, ffmpeg, values)
		if only.dial != nil {
			only.dial(&dial)
		}
		s = e.play.Begin(session.Plan{
			Console: console.Name, Title: grant.Title, OpenedBy: by.String(), Grounds: grant.Grounds,
			Purpose: only.purpose, Span: grant.Span(),
			Open: dial,
		}, values.Guards(), grant.WholeController)
		if onAir := g.Signal(gate.OnAir); onAir.Source == gate.PageSource && onAir.State == gate.On {
			s.ArmOnAir()
		}
		return nil
	})
	if unpaired != nil && code.Is(err, code.ConsoleNotInWord) {
		err = unpaired
	}
	return s, grant, err
}

func (e *Engine) recordOpen(tx *store.Tx, by Actor, s *session.Session, grant gate.Grant) (Result, error) {
	if err := s.WhyNotOpen(); err != nil {
		return Result{}, err
	}
	notes, _, err := tx.Notes(text.Fold(s.Title))
	if err != nil {
		return Result{}, err
	}
	id, view := s.Row(tx), s.View()
	e.spend(tx, grant, record.ID(id))
	if paired := s.Open.Console; paired != nil && view.Address != "" && view.Address != paired.Address {
		tx.MoveConsole(paired.HostID, view.Address)
		tx.AddActivity(oriel.row(kind.Console, fmt.Sprintf("Found %s at its new address, %s.", s.Console, view.Address)))
	}
	tx.DropOtherBelief(beliefHost(s), s.Title)
	span := "for " + text.Count(grant.Minutes, "minute")
	if s.Purpose != "" {
		span = "only to " + s.Purpose
	}
	tx.AddActivity(by.sessionRow(id, kind.PlayOpened, fmt.Sprintf("Opened “%s” on %s %s%s%s.",
		s.Title, s.Console, span, text.When(grant.WholeController, " with the whole controller"), grant.Grounds.Clause())))
	player := grant.Asker
	if by.who.IsAgent() {
		player = by.who.Conversation
	}
	tx.OnCommit(func() {
		e.tightenAsOriel(func(t *tightening) {
			s.MarkOpen(player)
			if s.Purpose == "" && e.play.Current() == s {
				t.lapseCoaching()
				e.coaching.SessionOpened()
			}
		})
		slog.Info("play opened", "session", id, "console", s.Console, "minutes", grant.Minutes)
	})
	return e.opened(by, id, s, grant, notes), nil
}

// Passcode hands the console's login passcode to a connection that is waiting for it. It is never
// logged.
func (e *Engine) Passcode(by Actor, typed string) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	return Result{Summary: "Sent the passcode. Connecting goes on."}, e.play.Passcode(e.life, typed)
}

// Extend moves the expiry. It counts once the hands have acknowledged it and it is logged.
func (e *Engine) Extend(by Actor, minutes int) (result Result, err error) {
	defer func() { err = e.logRefusal(by, kind.Refused, "extending play", err) }()
	e.enforceNow()
	s, closed := e.play.Open()
	_, tooFew := checkMinutes(&minutes)
	if err := cmp.Or(by.mustBeDad(), closed, tooFew); err != nil {
		return Result{}, err
	}
	extension, err := s.Extend(minutes, e.gate.Settings().PlayMaxMinutes)
	if err != nil {
		return Result{}, err
	}
	defer extension.Close()
	extension.Await()
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		row := by.sessionRow(s.Row(tx), kind.PlayExtended, fmt.Sprintf("Extended “%s” by %s, until %s.",
			s.Title, text.Count(minutes, "minute"), text.ClockTime(extension.Until.Time)))
		tx.ExtendSession(row.Session, extension.Until)
		tx.AddActivity(row)
		tx.OnCommit(extension.Keep)
		return Result{ID: record.ID(row.Session), Summary: row.Detail}, extension.Check()
	})
}
