package engine

import (
	"fmt"
	"log/slog"

	"oriel/engine/info"
	"oriel/engine/internal/games"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// playOpened is the data of OpenPlay.
type playOpened struct {
	Session         string     `json:"session"`
	Console         string     `json:"console"`
	Title           string     `json:"title"`
	Minutes         int        `json:"minutes"`
	WholeController bool       `json:"whole_controller,omitempty"`
	ExpiresAt       store.Time `json:"expires_at"`
	Notes           string     `json:"notes"`
	NotesNext       int        `json:"notes_next,omitempty,string"` // With this cursor, get_notes gives the rest.
}

// opened is the answer to opening a session, with the first part of the game's notes.
func (e *Engine) opened(by Actor, id int64, s *session.Session, grant gate.Grant, notes store.Notes) Result {
	part := e.games.ShowNotes(by.who, notes, 0)
	data := playOpened{
		record.ID(id), s.Console, s.Title, grant.Minutes, grant.WholeController, s.View().ExpiresAt, part.Text, part.Next,
	}
	summary := fmt.Sprintf("Playing %s on %s until %s", s.Title, s.Console, text.ClockTime(data.ExpiresAt.Time)) +
		text.When(grant.WholeController, ", with the whole controller")
	if s.Purpose != "" {
		summary = fmt.Sprintf("Connected to %s to %s", s.Console, s.Purpose)
	}
	return Result{ID: data.Session, Summary: summary, Data: data}
}

// Brief is given once to each conversation in a session, with the first answer that has room for it.
// To fit, it drops the notes, the oldest lines and then names, and says where the rest can be read.
func (e *Engine) Brief(by Actor, requestID string, fits func(*info.Brief) bool) *info.Brief {
	s, err := e.play.Open()
	if err != nil || s.Purpose != "" || s.Briefs.Given(by.who.Conversation, requestID) {
		return nil
	}
	book, bookErr := e.games.Book(s.Title)
	if bookErr == nil {
		s.Turns.SharePausedCue(book)
	}
	view, names := s.View(), games.NamesOf(book)
	b := &info.Brief{Title: s.Title, Cues: names.Cues, Macros: names.Macros, Goal: view.Goal, NotesNext: new(games.MaxNotesLength)}
	b.Pause, b.Paused = info.PauseOf(view), view.Pause.State == wire.GamePaused
	for _, line := range view.Lines {
		b.Said = append(b.Said, line.Text)
	}
	for shortened := true; shortened && !fits(b); {
		shortened = shorten(b)
	}
	if !fits(b) {
		return nil
	}
	s.Briefs.Give(by.who.Conversation, requestID)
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
