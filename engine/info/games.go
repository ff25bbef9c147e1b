package info

import (
	"oriel/engine/internal/notes"
	"oriel/engine/internal/playbook"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
	"oriel/hands/cue"
)

// The kinds of entry in a playbook.
const (
	EntryCue   = playbook.Cue
	EntryMacro = playbook.Macro
)

type (
	// A Game is a title that has notes or a playbook.
	Game = store.Game
	// Notes are what the agent has learned of one game.
	Notes = store.Notes
	// A Book is a game's cues and macros by name.
	Book = playbook.Book
	// An Entry is one cue or macro as the owner reads and edits it.
	Entry = playbook.Entry
)

// A Playbook is one game's book, with its patches' pixels.
type Playbook struct {
	Title string
	Book
	ChangedBy string
	ChangedAt store.Time
}

// WithoutPixels is the book as a model is shown it; with names, only those entries.
func (p Playbook) WithoutPixels(names ...string) Book {
	if len(names) > 0 {
		p.Book = playbook.Only(p.Book, names)
	}
	return playbook.WithoutPixels(p.Book)
}

// Entries lists the cues, then the macros.
func (p Playbook) Entries() []Entry { return playbook.Entries(p.Book) }

// Pixels finds the PNG that has a PatchID, or returns nil.
func (p Playbook) Pixels(id string) []byte { return playbook.Pixels(p.Book, id) }

// NotesVersion names the text that an editor starts from.
func NotesVersion(typed string) string { return notes.Version(text.Clean(typed)) }

// EntriesVersion names the entries that an editor has seen.
func EntriesVersion(entries ...Entry) string { return playbook.Version(entries...) }

// PatchID is how an entry's text names a patch's pixels.
func PatchID(patch cue.Patch) string { return playbook.PatchID(patch) }

// UnseenNotes gives the notes that a refused write would have replaced unread, and its own text.
func UnseenNotes(err error) (saved Notes, refused string, ok bool) {
	unseen, ok := wording.DataOf[notes.Unseen](err)
	return unseen.Stored, unseen.Refused, ok
}

// UnseenEntries gives the entries that a refused write would have replaced unread.
func UnseenEntries(err error) []Entry {
	unseen, _ := wording.DataOf[playbook.Unseen](err)
	return unseen.Entries
}
