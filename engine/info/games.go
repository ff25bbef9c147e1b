package info

import (
	"oriel/engine/code"
	"oriel/engine/internal/games"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/cue"
)

// The kinds of entry in a playbook.
const (
	EntryCue   = games.Cue
	EntryMacro = games.Macro
)

type (
	// A Game is a title that has notes or a playbook.
	Game = store.Game
	// Notes are what the agent has learned of one game.
	Notes = store.Notes
	// A Playbook is one game's book, with its patches' pixels.
	Playbook = games.Playbook
	// A Book is a game's cues and macros by name.
	Book = games.Book
	// An Entry is one cue or macro as the owner reads and edits it.
	Entry = games.Entry
)

// NotesVersion is a hash of the text that an editor starts from.
func NotesVersion(typed string) string { return games.NotesVersion(text.Clean(typed)) }

// EntriesVersion is a hash of the entries that an editor has seen.
func EntriesVersion(entries ...Entry) string { return games.EntriesVersion(entries...) }

// PatchID is how an entry's text names a patch's pixels.
func PatchID(patch cue.Patch) string { return games.PatchID(patch) }

// UnseenNotes gives the notes that a refused write would have replaced, and the write's own text.
func UnseenNotes(err error) (saved Notes, refused string, ok bool) {
	unseen, ok := code.DataOf[games.UnseenNotes](err)
	return unseen.Stored, unseen.Refused, ok
}

// UnseenEntries gives the entries that a refused write would have replaced unread.
func UnseenEntries(err error) []Entry {
	unseen, _ := code.DataOf[games.UnseenEntries](err)
	return unseen.Entries
}
