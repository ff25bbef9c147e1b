package games

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/cue"
)

// A Playbook is one game's book, with its patches' pixels.
type Playbook struct {
	Title string
	Book
	ChangedBy string
	ChangedAt store.Time
}

// Playbook reads a game's playbook, which is empty when there is none.
func (m *Memory) Playbook(typedTitle string) (Playbook, error) {
	title, err := CleanTitle(typedTitle)
	if err != nil {
		return Playbook{}, err
	}
	book, row, err := readBook(m.Store, text.Fold(title))
	return Playbook{Title: cmp.Or(row.Title, title), Book: book, ChangedBy: row.ChangedBy, ChangedAt: row.ChangedAt}, err
}

// A cutter gives a patch the pixels of the picture that it names.
type cutter = func(cue.Patch) (cue.Patch, error)

// SetEntries saves an agent's draft. If it replaces or brings back an entry that the owner last
// changed, she must have seen his change first.
func (t Turn) SetEntries(title string, draft Draft, cut cutter) (Write, error) {
	r, kept, err := t.apply(title, draft, cut)
	if err != nil {
		return nil, err
	}
	owners, err := t.m.Store.OwnersEntries(r.folded)
	if err != nil {
		return nil, code.StoreFault(err)
	}
	var unseen []Entry
	var written []store.Notes
	for _, d := range r.differences {
		if !t.who.IsAgent() || d.Was.Text == d.Now.Text || !slices.Contains(owners, d.Was.Key()) {
			continue
		}
		if !t.m.readers.MayReplace(t.who.Conversation, asNotes(r.folded, d.Was), "") {
			unseen = append(unseen, d.Was)
		}
		written = append(written, asNotes(r.folded, d.Now))
	}
	if len(unseen) > 0 {
		return nil, refuseUnseen(unseen)
	}
	write, err := t.write(r, r.counts()+text.When(kept != nil, " The patches that you sent again for "+
		text.Clip(text.List(kept), 150)+" keep their pixels; to replace one, look and crop that picture."))
	return func(tx *store.Tx) (record.Result, error) {
		for _, now := range written { // so it is news to her if he later puts his own entry back
			tx.OnCommit(func() { t.m.readers.Wrote(t.who.Conversation, now) })
		}
		return write(tx)
	}, err
}

// SaveEntries saves a draft for the owner, who cuts no patches. seen is the version of the entries
// that it may replace.
func (t Turn) SaveEntries(title string, draft Draft, seen string) (Write, error) {
	r, _, err := t.apply(title, draft, func(patch cue.Patch) (cue.Patch, error) {
		return patch, fmt.Errorf("this playbook has no patch %q; only the agent cuts a new one, during play", patch.Picture)
	})
	if err != nil {
		return nil, err
	}
	return t.writeIfSeen(r, r.replaced(), seen, r.counts())
}

func (t Turn) apply(title string, draft Draft, cut cutter) (r *revision, kept []string, err error) {
	r, err = t.beginWithBook(title)
	if err != nil {
		return nil, nil, err
	}
	change, kept, err := draft.Ready(r.old, cut)
	var book Book
	if err == nil {
		book, err = applyChange(r.old, change)
	}
	if refused, ok := errors.AsType[*code.Refusal](err); ok && refused.Code != code.BadArgs { // the session refused to cut a patch
		return nil, nil, refused
	} else if err != nil {
		return nil, nil, code.Refuse(code.BadArgs, err)
	}
	r.setBook(book)
	return r, kept, nil
}

// RemoveEntry removes one for the owner, unless another needs it.
func (t Turn) RemoveEntry(title string, entry Entry, seen string) (Write, error) {
	r, err := t.beginWithBook(title)
	if err != nil {
		return nil, err
	}
	book, _, err := restoreEntries(r.old, entry.Removal())
	if err != nil {
		return nil, code.Refusef(code.BadArgs, "Another cue or macro still uses %s. Change or remove that one first.",
			text.Quote(entry.Name))
	}
	r.setBook(book)
	return t.writeIfSeen(r, r.replaced(), seen, r.counts())
}

func (t Turn) writeIfSeen(r *revision, replaced []Entry, seen, summary string) (Write, error) {
	if len(replaced) > 0 && EntriesVersion(replaced...) != seen {
		return nil, refuseUnseen(replaced)
	}
	r.answerID = r.title
	return t.write(r, summary)
}

func (r *revision) counts() string {
	return fmt.Sprintf("The playbook of %s has %s and %s.",
		text.Quote(r.title), text.Count(len(r.book.Cues), "cue"), text.Count(len(r.book.Macros), "macro"))
}

// ShowedEntries notes that an agent has seen the entries in shown, and has seen which ones the owner
// removed.
func (m *Memory) ShowedEntries(who access.Identity, saved Playbook, shown Book) {
	book := Playbook{Book: Book{Cues: only(saved.Cues, sorted(shown.Cues)), Macros: only(saved.Macros, sorted(shown.Macros))}}
	game, entries := text.Fold(saved.Title), book.Entries()
	owners, _ := m.Store.OwnersEntries(game) // on a failure she only has to read the playbook again
	for _, entry := range append(entries, lacking(saved.Book, owners)...) {
		m.readers.Wrote(who.Conversation, asNotes(game, entry))
	}
}

// asNotes lets readers remember an entry as if it were notes. No title has a line break, so the keys
// never collide.
func asNotes(game string, entry Entry) store.Notes {
	return store.Notes{Folded: game + "\n" + entry.Key(), Text: EntriesVersion(entry)}
}

func refuseUnseen(entries []Entry) error {
	var names []string
	for _, entry := range entries {
		if entry.Kind == notesKind {
			entry.Name = "some of the notes"
		} else if entry.Text == "" {
			entry.Name = "the removal of " + entry.Name
		}
		names = append(names, entry.Name)
	}
	return code.Refusef(code.PlaybookChanged, "Nothing was saved: it would replace %s, unread.", text.Clip(text.List(names), 300)).
		ToAgent("That is the doing of " + text.Owner + ". Read it with get_playbook, and call again if it should still change.").
		ToOwner("What is saved now is shown.").With(UnseenEntries{Entries: entries})
}

// Export gives all that is known of a game.
func (m *Memory) Export(title string) (File, error) {
	book, err := m.Playbook(title)
	notes, notesErr := m.Notes(title)
	return File{fileFormat, book.Title, notes.Text, book.Book}, cmp.Or(err, notesErr)
}

// notesKind lets notes stand among the entries that an import would replace.
const notesKind = "notes"

// Import adds a file to a game, which without a title is the file's own. seen is the version of all
// that it may replace.
func (t Turn) Import(title, content, seen string) (Write, error) {
	file, err := readFile(content)
	if err != nil {
		return nil, code.Refuse(code.BadArgs, err)
	}
	r, err := t.beginWithBook(cmp.Or(text.Line(title), file.Title))
	added := text.Clean(file.Notes)
	if err := cmp.Or(err, code.CheckLength("The file's text of notes", added, MaxNotesLength)); err != nil {
		return nil, err
	}
	book, unplayable, err := restoreEntries(r.old, file.bookChange)
	if err != nil {
		return nil, code.Refuse(code.BadArgs, err)
	}
	merged, displaced := mergeNotes(r.oldNotes.Text, added)
	if utf8.RuneCountInString(merged) > MaxNotesLength {
		merged, displaced = added, r.oldNotes.Text
	}
	r.setBook(book)
	r.notes = &merged
	replaced := r.replaced()
	if displaced != "" {
		replaced = append(replaced, Entry{Kind: notesKind, Name: "on " + r.title, Text: displaced})
	}
	summary := r.counts() + text.When(r.changesNotes(), " The notes were merged.")
	if unplayable != nil {
		summary += " It was imported whole, but " + unplayable.Error()
	}
	return t.writeIfSeen(r, replaced, seen, summary)
}
