package games

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"oriel/engine/internal/text"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

// The limits of playbooks.
const (
	maxEntries   = 100     // the most cues in a playbook, and the most macros
	maxBookBytes = 2 << 20 // the largest playbook, as JSON with its patches' pixels
	maxPlaybooks = 1000
)

// A Book is one game's cues and macros. Nobody changes one: applyChange makes another.
type Book = pad.Playbook

// A bookChange sets cues and macros by name, with their pixels. A nil entry is removed.
type bookChange struct {
	Cues   map[string]*cue.Cue   `json:"cues,omitempty"`
	Macros map[string]*pad.Macro `json:"macros,omitempty"`
}

func newChange() bookChange { return bookChange{map[string]*cue.Cue{}, map[string]*pad.Macro{}} }

// Names lists a book's entries.
type Names struct {
	Cues   []string `json:"cues"`
	Macros []string `json:"macros"`
}

// NamesOf lists a book's entries in sorted order.
func NamesOf(book Book) Names { return Names{sorted(book.Cues), sorted(book.Macros)} }

func sorted[T any](entries map[string]T) []string {
	return append([]string{}, slices.Sorted(maps.Keys(entries))...)
}

// pack encodes steps as a macro. They came from JSON or from the hands, so that cannot fail.
func pack(steps []pad.Step) pad.Macro {
	macro, _ := json.Marshal(steps)
	return macro
}

// unpack decodes a macro that pack made, which cannot fail.
func unpack(macro pad.Macro) (steps []pad.Step) {
	_ = json.Unmarshal(macro, &steps)
	return steps
}

// cuesIn lists the cues that steps hold.
func cuesIn(steps []pad.Step) (cues []cue.Cue) {
	for _, step := range steps {
		if step.Until != nil {
			cues = append(cues, *step.Until)
		}
		if step.Steer != nil && step.Steer.Toward != nil {
			cues = append(cues, *step.Steer.Toward)
		}
		cues = append(cues, cuesIn(step.Repeat)...)
	}
	return cues
}

func only[T any](entries map[string]T, names []string) map[string]T {
	kept, spelled := map[string]T{}, spellings(entries)
	for _, name := range names {
		if saved, found := spelled[cue.Fold(name)]; found {
			kept[saved] = entries[saved]
		}
	}
	return kept
}

// spellings gives the entries' names by their folded forms.
func spellings[T any](entries map[string]T) map[string]string {
	spelled := map[string]string{}
	for name := range entries {
		spelled[cue.Fold(name)] = name
	}
	return spelled
}

// applyChange returns the changed book. It fails unless every entry in that can be played.
func applyChange(book Book, change bookChange) (Book, error) {
	changed, unplayable, err := restoreEntries(book, change)
	if unplayable != nil && tryOut(book.Checker(), NamesOf(book)) != nil {
		// What an earlier release let through must not stand in the way of every other change.
		unplayable = tryOut(changed.Checker(),
			Names{sorted(only(changed.Cues, sorted(change.Cues))), sorted(only(changed.Macros, sorted(change.Macros)))})
	}
	return changed, cmp.Or(err, unplayable)
}

// restoreEntries is applyChange for entries that were saved before. Earlier releases took entries
// that are valid but cannot be played, so it keeps those, and names the first as unplayable.
func restoreEntries(book Book, change bookChange) (changed Book, unplayable, err error) {
	changed.Cues, err = merge(Cue, book.Cues, change.Cues)
	if err == nil {
		changed.Macros, err = merge(Macro, book.Macros, change.Macros)
	}
	checker := changed.Checker()
	if err == nil {
		err = check(changed, checker)
	}
	if err != nil {
		return Book{}, nil, err
	}
	return changed, tryOut(checker, NamesOf(changed)), nil
}

func merge[T any](kind string, saved map[string]T, change map[string]*T) (map[string]T, error) {
	if len(change) > 2*maxEntries {
		return nil, tooMany(kind, len(change))
	}
	merged, given, spelled := map[string]T{}, map[string]bool{}, spellings(saved)
	maps.Copy(merged, saved)
	for _, typed := range sorted(change) {
		name := text.Line(typed)
		switch folded := cue.Fold(name); {
		case folded == "" || utf8.RuneCountInString(name) > cue.MaxName:
			return nil, fmt.Errorf(`%s: a name takes 1 to %d characters. Example: "low_health"`, place(kind, name), cue.MaxName)
		case given[folded]:
			return nil, fmt.Errorf("%s is given twice: letter case, spaces, dashes and underscores make no other name",
				place(kind, name))
		default:
			given[folded] = true
		}
		delete(merged, spelled[cue.Fold(name)])
		if change[typed] != nil {
			merged[name] = *change[typed]
		}
	}
	if len(merged) > maxEntries {
		return nil, tooMany(kind, len(merged))
	}
	return merged, nil
}

func tooMany(kind string, n int) error {
	return fmt.Errorf(`%ss: %d are too many; a game's playbook keeps %d. Remove one with null. Example: "%[1]ss": {"old": null}`,
		kind, n, maxEntries)
}

func place(kind, name string) string { return fmt.Sprintf("%s %q", kind, text.Clip(name, 24)) }

var errTooLarge = fmt.Errorf("the playbook would take over %d MB; remove some patches or long macros with null", maxBookBytes>>20)

func check(book Book, checker pad.Checker) error {
	if encoded, err := json.Marshal(book); err != nil || len(encoded) > maxBookBytes {
		return errTooLarge
	}
	for _, name := range sorted(book.Cues) {
		if err := checker.Cue(name); err != nil {
			return err
		}
	}
	for _, name := range sorted(book.Macros) {
		if err := checker.Macro(name); err != nil {
			return err
		}
	}
	return nil
}

// tryOut compiles the smallest sequence that uses each entry.
func tryOut(checker pad.Checker, names Names) error {
	const unplayable = "%s could not be played, even as the only step: %w"
	for _, name := range names.Cues {
		if err := checker.Step(pad.Step{MS: new(1), Until: &cue.Cue{Name: name}}); err != nil {
			return fmt.Errorf(unplayable, place(Cue, name), err)
		}
	}
	for _, name := range names.Macros {
		if folded := cue.Fold(name); folded == pad.PauseMacro || folded == pad.ResumeMacro {
			continue
		}
		if err := checker.Step(pad.Step{Macro: name}); err != nil {
			return fmt.Errorf(unplayable, place(Macro, name), err)
		}
	}
	return nil
}
