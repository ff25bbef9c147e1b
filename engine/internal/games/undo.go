package games

import (
	"cmp"
	"encoding/json"

	"oriel/engine/code"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

const recentChanges = 3

// A wayBack undoes one change, as long as what that change left is still there.
type wayBack struct {
	Entries bookChange        `json:"entries"`
	Left    map[string]string `json:"left,omitempty"` // the version that the change left of each entry, by its key

	Notes     *string `json:"notes,omitempty"`
	NotesLeft string  `json:"notes_left,omitempty"`
}

func (r *revision) wayBack() wayBack {
	way := wayBack{Entries: r.back, Left: map[string]string{}}
	for _, d := range r.differences {
		way.Left[d.Now.Key()] = EntriesVersion(d.Now)
	}
	if r.changesNotes() {
		way.Notes, way.NotesLeft = &r.oldNotes.Text, NotesVersion(*r.notes)
	}
	return way
}

// Undo puts back what a change to notes or a playbook replaced, unless a later change came on top.
func (t Turn) Undo(row store.Activity) (Write, error) {
	r, err := t.beginWithBook(row.Subject)
	if err != nil {
		return nil, err
	}
	way, err := t.wayBackFrom(row, r.old)
	if err != nil {
		return nil, err
	}
	if len(way.Left) > 0 {
		book, _, err := restoreEntries(r.old, way.Entries)
		if err != nil {
			return nil, code.Refusef(code.PlaybookChanged,
				"Nothing was undone, since a later change stands in the way; undo that one first. "+
					"The playbook would be left with this fault: %s", err)
		}
		r.setBook(book)
	}
	var later []string
	for _, d := range r.differences {
		if EntriesVersion(d.Was) != way.Left[d.Was.Key()] {
			later = append(later, d.Was.Name)
		}
	}
	r.notes = way.Notes
	switch laterNotes := r.changesNotes() && NotesVersion(r.oldNotes.Text) != way.NotesLeft; {
	case laterNotes && row.Kind == kind.Notes:
		return nil, t.refuseNotes(r.oldNotes, *way.Notes)
	case laterNotes, later != nil:
		return nil, changedSince(edits{Replaced: later, Notes: laterNotes})
	}
	return t.write(r, undid(r.title, r.edits()))
}

// wayBackFrom reads what undoes a row. If that is no longer stored, it uses what the row holds: the
// notes' text or, up to format 8, entries without their pixels.
func (t Turn) wayBackFrom(row store.Activity, book Book) (way wayBack, _ error) {
	kept, found, err := t.m.Store.Undo(row.ID)
	switch {
	case err != nil:
		return way, code.StoreFault(err)
	case found:
		err = json.Unmarshal([]byte(kept), &way)
		return way, err
	case row.Old == row.New:
		return way, undoGone()
	case row.Kind == kind.Notes:
		return wayBack{Notes: &row.Old, NotesLeft: NotesVersion(row.New)}, nil
	}
	was, wasErr := readExcerpt(row.Old, book)
	left, leftErr := readExcerpt(row.New, book)
	if cmp.Or(wasErr, leftErr) != nil {
		return way, undoGone()
	}
	r := revision{old: was}
	r.setBook(left)
	return r.wayBack(), nil
}

// Recent lists the rows of a game's last few changes, newest first.
func (m *Memory) Recent(title string) ([]store.Activity, error) {
	return m.Store.Undoable(text.Fold(title), recentChanges)
}

func undid(title string, edits edits) string {
	if did := edits.String(); did != "" {
		return "Undone in " + text.Quote(title) + ": " + did + "."
	}
	return "That is undone already."
}

func undoGone() *code.Refusal {
	return code.Refusef(code.NotFound, "That change is too old to undo: what it replaced is no longer kept.")
}

// changedSince refuses an undo. later.Replaced names the entries that have changed since.
func changedSince(later edits) *code.Refusal {
	what := text.Join(" and ", []string{text.Clip(text.List(later.Replaced), 300), text.When(later.Notes, "the notes")})
	return code.Refusef(code.PlaybookChanged, "Nothing was undone: it would replace a later change to %s. Undo that one first.",
		what)
}
