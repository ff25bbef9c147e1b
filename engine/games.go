package engine

import (
	"cmp"
	"context"
	"fmt"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/games"
	"oriel/engine/internal/store"
	"oriel/engine/internal/takeover"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

// MaxNotesLength is the most characters in one game's notes.
const MaxNotesLength = games.MaxNotesLength

// A PlaybookChange sets cues and macros by name, and removes those that are nil.
type PlaybookChange = games.Draft

// ReadNotes gives an actor the part of a game's notes that begins at a character.
func (e *Engine) ReadNotes(by Actor, title string, from int) (Result, error) {
	stored, err := e.games.Notes(title)
	if err != nil {
		return Result{}, err
	}
	part := e.games.ShowNotes(by.who, stored, from)
	summary := text.Sentences("The notes on "+text.Quote(stored.Title)+".", part.HowToReadOn())
	if stored.Text == "" {
		summary = "There are no notes on " + text.Quote(stored.Title) + " yet."
	}
	return Result{Summary: summary, Data: part}, nil
}

// NotesThatFit gives the first part of a game's notes if an answer has room for it. next is the
// cursor from which get_notes gives the rest, or nil if there is none.
func (e *Engine) NotesThatFit(by Actor, title string, fits func(notes string) bool) (text string, next *int, err error) {
	return e.games.NotesThatFit(by.who, title, fits)
}

// ShowedEntries notes that an agent has seen the entries of a playbook that are in shown.
func (e *Engine) ShowedEntries(by Actor, saved info.Playbook, shown info.Book) {
	e.games.ShowedEntries(by.who, saved, shown)
}

// SetNotes replaces a game's notes, if the actor's conversation has seen them. Empty ones are removed.
func (e *Engine) SetNotes(by Actor, title, typed string) (Result, error) {
	return e.EditNotes(by, title, typed, "")
}

// EditNotes is SetNotes for an editor, which says what NotesVersion it has seen.
func (e *Engine) EditNotes(by Actor, title, typed, seen string) (Result, error) {
	return e.revise(by, "changing the notes on "+text.Quote(title), func(t games.Turn) (games.Write, error) {
		return t.EditNotes(games.NotesEdit{Title: title, Text: typed, Seen: seen, Call: by.call})
	})
}

// SetPlaybook changes the entries that are named. Without a title it is that of the open session.
func (e *Engine) SetPlaybook(ctx context.Context, by Actor, title string, change PlaybookChange) (Result, error) {
	if s := e.play.Current(); s != nil && text.Line(title) == "" {
		title = s.Title
	}
	return e.revise(by, changingPlaybook(title), func(t games.Turn) (games.Write, error) {
		if _, err := games.CleanTitle(title); err == nil && len(change.Cues)+len(change.Macros) == 0 {
			return nil, code.Refusef(code.BadArgs,
				`Give cues or macros, each an object by name. Example: "macros": {"jump": [{"ms": 300, "buttons": ["cross"]}]}`)
		}
		write, err := t.SetEntries(title, change, func(patch cue.Patch) (cue.Patch, error) {
			return e.play.CutPatch(ctx, patch)
		})
		return func(tx *store.Tx) (Result, error) {
			if err := e.refuseInManual(by); err != nil {
				return Result{}, err
			}
			return write(tx)
		}, err
	})
}

// SaveEntry sets one entry from its text. seen is the EntriesVersion of what it may replace.
func (e *Engine) SaveEntry(by Actor, title string, entry info.Entry, seen string) (Result, error) {
	return e.reviseAsOwner(by, changingPlaybook(title), func(t games.Turn) (games.Write, error) {
		book, _ := e.games.Book(title) // SaveEntries reads it again, and reports any fault.
		draft, err := entry.Parse(book)
		if err != nil {
			return nil, code.Refuse(code.BadArgs, err)
		}
		return t.SaveEntries(title, draft, seen)
	})
}

// RemoveEntry removes a cue or macro, if it is still as it was seen.
func (e *Engine) RemoveEntry(by Actor, title string, entry info.Entry, seen string) (Result, error) {
	return e.reviseAsOwner(by, changingPlaybook(title), func(t games.Turn) (games.Write, error) {
		return t.RemoveEntry(title, entry, seen)
	})
}

// ImportPlaybook adds a file's entries and notes to a game's, which without a title is the file's own.
// It removes nothing, and replaces only what was seen.
func (e *Engine) ImportPlaybook(by Actor, title, content, seen string) (Result, error) {
	return e.reviseAsOwner(by, "importing a playbook", func(t games.Turn) (games.Write, error) {
		return t.Import(title, content, seen)
	})
}

// RecentChanges lists the last few changes to a game's notes and playbook, newest first.
func (e *Engine) RecentChanges(title string) ([]info.Activity, error) {
	return e.games.Recent(title)
}

// SaveDemonstration makes a macro of what the owner just did. seen is the EntriesVersion of what it
// may replace.
func (e *Engine) SaveDemonstration(by Actor, typedName, seen string) (Result, error) {
	s, err := e.play.Open()
	name, badName := code.CheckLine("The macro's name", typedName, cue.MaxName)
	if err := cmp.Or(by.mustBeDad(), err, badName); err != nil {
		return Result{}, err
	}
	steps, err := s.Takeovers.Demonstration()
	if err != nil {
		return Result{}, err
	}
	program, err := pad.Sequence{Steps: steps}.Compile()
	if err != nil {
		return Result{}, code.Refuse(code.BadArgs, err)
	}
	result, err := e.revise(by, changingPlaybook(s.Title), func(t games.Turn) (games.Write, error) {
		return t.SaveEntries(s.Title, PlaybookChange{Macros: map[string]*[]pad.Step{name: &steps}}, seen)
	})
	if err != nil {
		return Result{}, err
	}
	s.Takeovers.Demonstrated(name)
	blocked := program.Held() & s.Link.Guards().Blocked
	result.Summary = text.Sentences(fmt.Sprintf("Saved the macro %s: %s in %s.",
		text.Quote(name), text.Count(len(program.Moves), "step"), takeover.Roughly(program.Duration())),
		text.When(blocked != 0, "It presses "+text.List(blocked.Names())+", which blocked_buttons keeps from the agent."))
	return result, nil
}

// revise works a change out before its transaction, so that no other write waits for that.
func (e *Engine) revise(by Actor, attempt string, plan func(games.Turn) (games.Write, error)) (_ Result, err error) {
	defer func() { err = e.logRefusal(by, kind.Refused, attempt, err) }()
	turn, err := e.games.Turn(by.who)
	if err != nil {
		return Result{}, err
	}
	defer turn.End()
	write, err := plan(turn)
	if err != nil {
		return Result{}, err
	}
	return e.commit(by, write)
}

func (e *Engine) reviseAsOwner(by Actor, attempt string, plan func(games.Turn) (games.Write, error)) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, e.logRefusal(by, kind.Refused, attempt, err)
	}
	return e.revise(by, attempt, plan)
}

func changingPlaybook(title string) string {
	return "changing the playbook of " + text.Quote(title)
}
