package games

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"oriel/engine/lenient"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

// The kinds of entry.
const (
	Cue   = "cue"
	Macro = "macro"
)

// An Entry is one cue or macro as a person reads and edits it.
type Entry struct {
	Kind, Name string
	Text       string // JSON, in which each patch's picture is its PatchID; empty for one that a book lacks
}

// Key names the entry in any spelling of its name.
func (e Entry) Key() string { return e.Kind + " " + cue.Fold(e.Name) }

// EntriesVersion is a hash of the entries' content. It is "" for no entries.
func EntriesVersion(entries ...Entry) string {
	if len(entries) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, e := range entries {
		fmt.Fprintf(sum, "%q %q\n", e.Key(), e.Text)
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

// Entries lists a book's cues, then its macros.
func (book Playbook) Entries() (entries []Entry) {
	for _, name := range sorted(book.Cues) {
		entries = append(entries, cueEntry(name, book.Cues[name]))
	}
	for _, name := range sorted(book.Macros) {
		entries = append(entries, macroEntry(name, book.Macros[name]))
	}
	return entries
}

// lacking gives an empty entry for each Key that the book has none for.
func lacking(book Book, keys []string) (entries []Entry) {
	names := map[string]map[string]string{Cue: spellings(book.Cues), Macro: spellings(book.Macros)}
	for _, key := range keys {
		if kind, name, _ := strings.Cut(key, " "); names[kind][name] == "" {
			entries = append(entries, Entry{Kind: kind, Name: name})
		}
	}
	return entries
}

func cueEntry(name string, c cue.Cue) Entry { return Entry{Cue, name, oneLine(shownCue(c))} }

func macroEntry(name string, macro pad.Macro) Entry {
	var steps []json.RawMessage
	_ = json.Unmarshal(shownMacro(macro), &steps) // pack made it
	lines := make([]string, len(steps))
	for i, step := range steps {
		lines[i] = oneLine(step)
	}
	return Entry{Macro, name, "[" + strings.Join(lines, ",\n ") + "]"}
}

var unbreak = strings.NewReplacer("[\n", "[", "{\n", "{", "\n]", "]", "\n}", "}", "\n", " ")

func oneLine(value any) string {
	spaced, _ := json.MarshalIndent(value, "", "") // a checked cue or step encodes
	return unbreak.Replace(string(spaced))
}

// Removal is the change that removes the entry.
func (e Entry) Removal() bookChange {
	if e.Kind == Macro {
		return bookChange{Macros: map[string]*pad.Macro{e.Name: nil}}
	}
	return bookChange{Cues: map[string]*cue.Cue{e.Name: nil}}
}

// Parse reads the entry as it was typed for a book. If that has a name such as "none", it is no filler.
func (e Entry) Parse(book Book) (draft Draft, err error) {
	exact := slices.ContainsFunc(append(sorted(book.Cues), sorted(book.Macros)...), lenient.PassesForOther)
	raw, err := typedJSON(e.Text, maxEntryValues)
	if err == nil && e.Kind == Macro {
		draft.Macros = map[string]*[]pad.Step{e.Name: {}}
		if !exact || !readExactly(raw, draft.Macros[e.Name]) {
			err = lenient.Read(raw, draft.Macros[e.Name])
		}
	} else if err == nil {
		draft.Cues = map[string]*cue.Cue{e.Name: {}}
		if !exact || !readExactly(raw, draft.Cues[e.Name]) {
			err = lenient.ReadSaved(raw, draft.Cues[e.Name])
		}
	}
	if err != nil {
		return Draft{}, fmt.Errorf("%s: %w", place(e.Kind, e.Name), err)
	}
	return draft, nil
}

// UnseenEntries is the data of a write that was refused, since it would have replaced entries unread.
type UnseenEntries struct {
	Entries []Entry `json:"-"`
}
