package games

import (
	"cmp"
	"encoding/json"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

const turnWait = 20 * time.Second

// A Turn is the sole right to change notes and playbooks. What it reads stays true until it ends, so
// a change can be checked before its transaction, and only one at a time takes up memory. Play and
// reads need no turn.
type Turn struct {
	m   *Memory
	who access.Identity
}

// A Write stores a change that has been worked out. It must run before its turn ends.
type Write = func(*store.Tx) (record.Result, error)

// Turn waits for the turn to change notes and playbooks, and refuses if that takes too long.
func (m *Memory) Turn(who access.Identity) (Turn, error) {
	select {
	case m.turn <- struct{}{}:
		return Turn{m, who}, nil
	case <-time.After(turnWait):
		return Turn{}, code.Refusef(code.SlowDown,
			"Too many changes to notes and playbooks are under way. Send it again in a moment.")
	}
}

// End lets the next turn begin.
func (t Turn) End() { <-t.m.turn }

// A revision is one game as it is stored, and as it will be.
type revision struct {
	title, folded string

	oldNotes store.Notes
	notes    *string // the new notes, or nil if they stay

	old, book   Book
	hasBook     bool
	differences []difference
	back        bookChange // leads from book to old

	answerID string
}

func (t Turn) begin(typedTitle string) (*revision, error) {
	title, err := CleanTitle(typedTitle)
	if err != nil {
		return nil, err
	}
	r := &revision{title: title, folded: text.Fold(title)}
	r.oldNotes, _, err = t.m.Store.Notes(r.folded)
	r.oldNotes.Title = cmp.Or(r.oldNotes.Title, title)
	return r, code.StoreFault(err)
}

// beginWithBook is begin, and also reads the playbook and the stored spelling of the title.
func (t Turn) beginWithBook(typedTitle string) (*revision, error) {
	r, err := t.begin(typedTitle)
	if err != nil {
		return nil, err
	}
	book, row, err := readBook(t.m.Store, r.folded)
	r.old, r.hasBook, r.title = book, row.Title != "", cmp.Or(row.Title, r.oldNotes.Title)
	return r, code.StoreFault(err)
}

// setBook makes book the new playbook, and works out what differs.
func (r *revision) setBook(book Book) {
	r.book, r.back = book, newChange()
	r.differences = append(compare(Cue, r.old.Cues, book.Cues, r.back.Cues, cueEntry),
		compare(Macro, r.old.Macros, book.Macros, r.back.Macros, macroEntry)...)
}

func (r *revision) changesNotes() bool { return r.notes != nil && *r.notes != r.oldNotes.Text }

// replaced lists the entries that the revision alters or removes.
func (r *revision) replaced() (entries []Entry) {
	for _, d := range r.differences {
		if d.Replaces() {
			entries = append(entries, d.Was)
		}
	}
	return entries
}

// write makes the Write of a revision, which logs one row and stores what Undo needs.
func (t Turn) write(r *revision, summary string) (Write, error) {
	book, bookErr := json.Marshal(r.book)
	back, backErr := json.Marshal(r.wayBack())
	if err := cmp.Or(bookErr, backErr, t.checkRoom(r)); err != nil {
		return nil, err
	}
	row := t.who.Row(kind.Notes, "Changed the notes on “"+r.title+"”.")
	if len(r.differences) > 0 {
		row = t.who.Row(kind.Playbook, "Changed the playbook of “"+r.title+"”: "+r.edits().String()+".")
	} else if r.changesNotes() { // the row holds the old and the new text, as for a setting
		row.Old, row.New = r.oldNotes.Text, *r.notes
	}
	row.Subject = r.title
	stored := store.Playbook{
		Folded: r.folded, Title: r.title, Cues: len(r.book.Cues), Macros: len(r.book.Macros),
		ChangedBy: t.who.Label, ChangedAt: row.At, Book: string(book),
	}
	return func(tx *store.Tx) (record.Result, error) {
		if r.notes != nil {
			notes := store.Notes{Folded: r.folded, Title: r.title, Text: *r.notes, ChangedBy: t.who.Label, ChangedAt: row.At}
			if r.changesNotes() {
				tx.PutNotes(notes)
			}
			tx.OnCommit(func() { t.m.readers.Wrote(t.who.Conversation, notes) })
		}
		if len(r.differences) > 0 {
			tx.PutPlaybook(stored)
			tx.OnCommit(func() { t.m.cached.Store(nil) })
		}
		for _, d := range r.differences {
			if d.Was.Text != d.Now.Text {
				tx.SetOwners(r.folded, d.Now.Key(), !t.who.IsAgent())
			}
		}
		if len(r.differences) > 0 || r.changesNotes() {
			tx.AddUndo(tx.AddActivity(row), r.folded, string(back))
		}
		return record.Result{ID: r.answerID, Summary: summary}, nil
	}, nil
}

func (t Turn) checkRoom(r *revision) error {
	if r.changesNotes() && r.oldNotes.Text == "" {
		if games, err := t.m.Store.CountNotes(); err != nil || games >= maxNotes {
			return cmp.Or[error](code.StoreFault(err),
				code.Refusef(code.TooMany, "There are notes on %d games already. Empty some first.", maxNotes))
		}
	}
	if len(r.differences) > 0 && !r.hasBook {
		if games, err := t.m.Store.CountPlaybooks(); err != nil || games >= maxPlaybooks {
			return cmp.Or[error](code.StoreFault(err),
				code.Refusef(code.TooMany, "There are playbooks for %d games already. Empty some first.", maxPlaybooks))
		}
	}
	return nil
}

func (r *revision) edits() edits {
	edits := edits{Notes: r.changesNotes()}
	for _, d := range r.differences {
		names := &edits.Replaced
		if d.Was.Text == "" {
			names = &edits.Added
		} else if d.Now.Text == "" {
			names = &edits.Removed
		}
		*names = append(*names, d.Now.Name)
	}
	return edits
}

// edits are what one change does to a game: to its entries, by name, and to its notes.
type edits struct {
	Added, Replaced, Removed []string
	Notes                    bool
}

func (e edits) String() string {
	did := func(verb string, names []string) string {
		return text.When(names != nil, verb+" "+text.Clip(text.List(names), 150))
	}
	return text.Join("; ", []string{did("added", e.Added), did("replaced", e.Replaced),
		did("removed", e.Removed), text.When(e.Notes, "changed the notes")})
}
