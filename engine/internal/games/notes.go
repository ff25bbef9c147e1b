// Package games owns what is known of each game, its notes and its playbook, and the rule that nobody
// replaces either unread. A change is worked out in a Turn, and only then written, within a
// transaction that it is given.
package games

import (
	"cmp"
	"sync/atomic"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// MaxTitle is the most characters in a game's title.
const MaxTitle = 100

const (
	// MaxNotesLength is the most characters in one game's notes.
	MaxNotesLength = 5000
	maxNotes       = 1000
)

// A Memory reads and changes what is known of the games. It is safe for concurrent use.
type Memory struct {
	Store store.Reader

	readers readers
	cached  atomic.Pointer[cachedBook] // dropped at every change to a playbook
	turn    chan struct{}
}

// New makes the Memory of one store.
func New(r store.Reader) *Memory { return &Memory{Store: r, turn: make(chan struct{}, 1)} }

// Notes reads a game's notes, which are empty when there are none.
func (m *Memory) Notes(typedTitle string) (store.Notes, error) {
	title, err := CleanTitle(typedTitle)
	if err != nil {
		return store.Notes{}, err
	}
	stored, found, err := m.Store.Notes(text.Fold(title))
	if !found {
		stored.Title = title
	}
	return stored, err
}

// NotesThatFit gives the first part of a game's notes if an answer has room for it. next is the
// cursor from which get_notes gives the rest, or nil if there is none.
func (m *Memory) NotesThatFit(who access.Identity, title string, fits func(notes string) bool) (text string, next *int, err error) {
	stored, err := m.Notes(title)
	if err != nil || stored.Text != "" && !fits(partFrom(stored, 0).Text) {
		return "", new(0), err
	}
	part := m.ShowNotes(who, stored, 0)
	if part.Next != 0 {
		next = &part.Next
	}
	return part.Text, next, nil
}

// A NotesEdit replaces a game's notes. Empty ones are removed.
type NotesEdit struct {
	Title, Text string          // as typed
	Seen        string          // the version that an editor started from; "" for an agent
	Call        *record.Serving // nil outside a call
}

// EditNotes makes the edit, if the notes that it replaces were seen.
func (t Turn) EditNotes(edit NotesEdit) (Write, error) {
	r, err := t.begin(edit.Title)
	edited := store.Notes{Text: text.Clean(edit.Text)}
	if err := cmp.Or(err, code.CheckLength("The text", edited.Text, MaxNotesLength)); err != nil {
		return nil, err
	}
	if old := r.oldNotes; edited.Text != old.Text && !t.m.hasSeen(t.who, old, edited, edit) {
		return nil, t.refuseNotes(old, edited.Text)
	}
	r.notes = &edited.Text
	return t.write(r, "Saved the notes on "+text.Quote(r.title)+".")
}

func (t Turn) refuseNotes(old store.Notes, refused string) error {
	unseen, title := UnseenNotes{NotesPart: t.m.ShowNotes(t.who, old, 0), Stored: old, Refused: refused}, text.Quote(old.Title)
	if jsonSize(unseen.Text)+jsonSize(refused) <= partBytes {
		unseen.Yours = refused
	}
	if old.Text == "" {
		return code.Refusef(code.NotesChanged, "Nothing was saved: the notes on %s have been emptied, which you had not seen.",
			title).
			ToAgent("Write only what should still be there, and call again with a new request_id.").
			ToOwner("Save again to keep yours.").With(unseen)
	}
	return code.Refusef(code.NotesChanged, "Nothing was saved: it would replace unread notes on %s.", title).
		ToAgent("They are in text.").ToAgent("%s", unseen.HowToReadOn()).
		ToAgent("Merge them with yours, and call again with a new request_id.").
		ToOwner("Both texts are shown.").With(unseen)
}

func (m *Memory) hasSeen(who access.Identity, old, edited store.Notes, edit NotesEdit) bool {
	switch {
	case old.Folded == "": // there have never been any
		return true
	case edit.Seen != "":
		return edit.Seen == NotesVersion(old.Text)
	case !who.IsAgent() && old.Text == "":
		return true
	case who.IsAgent() && old.ChangedBy == who.Label: // this conversation wrote them, perhaps before a restart
		return true
	case edit.Call != nil:
		return m.readers.MayReplace(who.Conversation, old, edit.Call.RequestID+"\n"+NotesVersion(edited.Text))
	}
	return m.readers.MayReplace(who.Conversation, old, "")
}

// CleanTitle tidies a game's title, and refuses one that is empty or too long.
func CleanTitle(typed string) (string, error) { return code.CheckLine("title", typed, MaxTitle) }
