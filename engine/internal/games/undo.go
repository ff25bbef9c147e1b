package games

import (
	"cmp"
	"encoding/json"

	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

const recentChanges = 3

// A wayBack undoes one change, as long as what that change left is still there.
type wayBack struct {
	Entries bookChange        `json:"entries"`
	Left    map[string]string `json:"left,omitempty"` // the version of each of those, by its key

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

// Undo puts back what a row of notes or of a playbook replaced, unless that would replace a later change.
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
			return nil, wording.UndoBreaks(err)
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
		return nil, wording.ChangedSince(wording.Edits{Replaced: later, Notes: laterNotes})
	}
	return t.write(r, wording.Undid(r.title, r.edits()))
}

// wayBackFrom falls back on what the row holds itself: notes, and up to format 8 entries without their pixels.
func (t Turn) wayBackFrom(row store.Activity, book Book) (way wayBack, _ error) {
	kept, found, err := t.m.Store.Undo(row.ID)
	switch {
	case err != nil:
		return way, storeFault(err)
	case found:
		err = json.Unmarshal([]byte(kept), &way)
		return way, err
	case row.Old == row.New:
		return way, wording.UndoGone()
	case row.Kind == kind.Notes:
		return wayBack{Notes: &row.Old, NotesLeft: NotesVersion(row.New)}, nil
	}
	was, wasErr := readExcerpt(row.Old, book)
	left, leftErr := readExcerpt(row.New, book)
	if cmp.Or(wasErr, leftErr) != nil {
		return way, wording.UndoGone()
	}
	r := revision{old: was}
	r.setBook(left)
	return r.wayBack(), nil
}

// Recent lists the rows of a game's last few changes, newest first.
func (m *Memory) Recent(title string) ([]store.Activity, error) {
	return m.Store.Undoable(text.Fold(title), recentChanges)
}
