package games

import (
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"

	"oriel/hands/cue"
)

// A difference is one entry before and after a change.
type difference struct{ Was, Now Entry }

// Replaces reports whether content is lost. It is false for a new entry, or a new spelling of a name.
func (d difference) Replaces() bool { return d.Was.Text != "" && d.Was.Text != d.Now.Text }

// compare lists the entries of one kind that differ, and notes in back what undoes each difference.
func compare[T any](kind string, was, now map[string]T, back map[string]*T, entry func(string, T) Entry) (differences []difference) {
	oldNames, newNames := spellings(was), spellings(now)
	all := maps.Clone(oldNames)
	maps.Copy(all, newNames)
	for _, name := range slices.Sorted(maps.Values(all)) {
		oldName, had := oldNames[cue.Fold(name)]
		value, has := now[name]
		if had && has && oldName == name && reflect.DeepEqual(was[name], value) {
			continue
		}
		d := difference{Entry{Kind: kind, Name: name}, Entry{Kind: kind, Name: name}}
		var old *T
		if had {
			d.Was, old = entry(oldName, was[oldName]), new(was[oldName])
		}
		if has {
			d.Now = entry(name, value)
		}
		if d.Was != d.Now {
			differences, back[d.Was.Name] = append(differences, d), old
		}
	}
	return differences
}

// readExcerpt reads the entries that format 8 kept in a row of the log. They have no pixels, so each
// patch must still be in the book.
func readExcerpt(excerpt string, book Book) (read Book, err error) {
	if err := json.Unmarshal([]byte(excerpt), &read); err != nil {
		return Book{}, err
	}
	saved := patchesOf(book)
	restore := func(patch *cue.Patch) {
		if i := slices.IndexFunc(saved, func(p cue.Patch) bool { return p.Crop == patch.Crop }); i >= 0 {
			*patch = saved[i]
		} else {
			err = errors.New("a patch's pixels are gone")
		}
	}
	eachPatch(slices.Collect(maps.Values(read.Cues)), restore)
	for name, macro := range read.Macros {
		read.Macros[name] = withPatches(macro, restore)
	}
	return read, err
}
