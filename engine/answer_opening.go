package engine

import (
	"context"
	"log/slog"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/games"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
	"oriel/hands/wire"
)

// AwaitDad waits for the answer to a card, or for an Approve that opens nothing. With id 0 it is the caller's latest.
func (e *Engine) AwaitDad(ctx context.Context, by Actor, id int64, wait time.Duration) (Result, error) {
	c, found := e.gate.Card(id, by.who.Label)
	if !found {
		return Result{}, wording.NoSuchRequest()
	}
	e.changes.Until(ctx, min(wait, session.MaxWait), func() bool {
		if now, kept := e.gate.Card(c.ID, ""); kept {
			c = now
		}
		return !c.Waiting() || c.RefusalIsNews
	})
	if c.RefusalIsNews && c.Conversation == by.who.Conversation {
		e.gate.With(func(g *gate.Locked) { g.RefusalTold(c.ID) })
	}
	return e.asked(by, c), nil
}

// asked tells how a card stands.
func (e *Engine) asked(by Actor, c gate.Card) Result {
	data, session := info.Asked{Card: c, Answer: c.State}, e.play.OpenID()
	summary := c.Request().Unanswered(session != 0)
	switch {
	case c.State == gate.CardOpen && c.Refusal != nil:
		summary = wording.ApprovalFailed(*c.Refusal)
	case c.State == gate.CardApproved && c.Title != "" && record.ID(session) != c.Opened:
		summary = wording.ApprovedButEnded()
	case c.State == gate.CardApproved && c.Camera != nil && !e.eyes.Holds(c.Camera, c.Record):
		summary = wording.ApprovedButClosed()
	case c.State == gate.CardApproved:
		summary = c.Request().Approved(c.Minutes)
		if c.Title != "" {
			notes, _ := e.games.Notes(c.Title) // the session is open with or without them
			data.Session, data.Notes = c.Opened, notes.Text
		}
	case c.State == gate.CardDeclined:
		summary = wording.RequestDeclined()
	case c.State == gate.CardExpired:
		summary = wording.RequestExpired()
	case c.State == gate.CardVoid:
		summary = wording.RequestVoid()
	}
	return Result{ID: record.ID(c.ID), Summary: summary.For(e.reader(by)), Data: data}
}

// playOpened is the data of OpenPlay.
type playOpened struct {
	Session         string     `json:"session"`
	Console         string     `json:"console"`
	Title           string     `json:"title"`
	Minutes         int        `json:"minutes"`
	WholeController bool       `json:"whole_controller,omitempty"`
	ExpiresAt       store.Time `json:"expires_at"`
	Notes           string     `json:"notes"`
	NotesNext       int        `json:"notes_next,omitempty,string"` // the cursor from which get_notes gives the rest
}

// opened is the answer to opening a session, with the first part of the game's notes.
func (e *Engine) opened(by Actor, id int64, s *session.Session, opened wording.Opened, notes store.Notes) Result {
	part := e.games.ShowNotes(by.who, notes, 0)
	data := playOpened{record.ID(id), s.Console, s.Title, opened.Minutes, opened.WholeController, s.View().ExpiresAt, part.Text, part.Next}
	return Result{ID: data.Session, Summary: opened.Summary(), Data: data}
}

// Brief is nil but for the first answer with room for it that a conversation gets in a session.
// It gives up the notes, the oldest lines and then names until it fits, and says what has the rest.
func (e *Engine) Brief(by Actor, requestID string, fits func(*info.Brief) bool) *info.Brief {
	s, err := e.play.Open()
	if err != nil || s.Purpose != "" || s.News().Briefed(by.who.Conversation, requestID) {
		return nil
	}
	book, bookErr := e.games.Book(s.Title)
	view, names := s.View(), games.NamesOf(book)
	b := &info.Brief{Title: s.Title, Cues: names.Cues, Macros: names.Macros, Goal: view.Goal, NotesNext: new(games.MaxNotesLength)}
	b.Pause, b.Paused = info.PauseOf(view.Pause), view.Pause.State == wire.GamePaused
	for _, line := range view.Lines {
		b.Said = append(b.Said, line.Text)
	}
	for shortened := true; shortened && !fits(b); {
		shortened = shorten(b)
	}
	if !fits(b) {
		return nil
	}
	s.News().Brief(by.who.Conversation, requestID)
	b.Notes, b.NotesNext, err = e.games.NotesThatFit(by.who, s.Title, func(notes string) bool {
		b.Notes = notes
		return fits(b)
	})
	if err != nil || bookErr != nil {
		slog.Warn("a brief is incomplete", "notes", err, "playbook", bookErr)
	}
	return b
}

func shorten(b *info.Brief) bool {
	switch {
	case len(b.Said) > 1:
		b.Said = b.Said[1:]
	case len(b.Cues) > len(b.Macros):
		b.Cues, b.MoreNames = b.Cues[:len(b.Cues)-1], b.MoreNames+1
	case len(b.Macros) > 0:
		b.Macros, b.MoreNames = b.Macros[:len(b.Macros)-1], b.MoreNames+1
	case len(b.Said) > 0:
		b.Said = nil
	default:
		return false
	}
	return true
}
