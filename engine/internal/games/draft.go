package games

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"oriel/hands/cue"
	"oriel/hands/pad"
)

const (
	maxCuts  = 100  // the most different patches that one draft may cut
	nearCrop = 0.01 // rounding a crop to pixels moves it by less than this
)

// A Draft is a bookChange as it is written: a patch names a picture, and a cue may only adjust the
// saved one.
type Draft struct {
	Cues   map[string]*cue.Cue
	Macros map[string]*[]pad.Step
}

// Ready makes the draft a change to the book. cut gives a patch the pixels of the picture that it names.
// kept lists the entries in which a saved patch stood in for a picture.
func (d Draft) Ready(book Book, cut func(cue.Patch) (cue.Patch, error)) (change bookChange, kept []string, err error) {
	change = newChange()
	source := newPatchSource(book, cut)
	cues, macros := spellings(book.Cues), spellings(book.Macros)
	for _, name := range sorted(d.Cues) {
		written := d.Cues[name]
		saved, found := book.Cues[cues[cue.Fold(name)]]
		switch {
		case written == nil:
		case written.IsName() && cue.Fold(cmp.Or(written.Name, name)) == cue.Fold(name):
			if !found {
				return bookChange{}, nil, fmt.Errorf(`%s: the playbook has no cue of that name to adjust; write it out. `+
					`Example: {"color": "#d02020", "above": 0.05}`, place(Cue, name))
			}
			if *written, err = adjusted(saved, *written); err != nil {
				return bookChange{}, nil, cue.Within(err, place(Cue, name))
			}
		default:
			if err := source.fill(Cue, name, []cue.Cue{*written}, Book{Cues: map[string]cue.Cue{name: saved}}); err != nil {
				return bookChange{}, nil, err
			}
		}
		change.Cues[name] = written
	}
	for _, name := range sorted(d.Macros) {
		change.Macros[name] = nil
		if steps := d.Macros[name]; steps != nil {
			saved := Book{Macros: map[string]pad.Macro{name: book.Macros[macros[cue.Fold(name)]]}}
			if err := source.fill(Macro, name, cuesIn(*steps), saved); err != nil {
				return bookChange{}, nil, err
			}
			change.Macros[name] = new(pack(*steps))
		}
	}
	return change, slices.Compact(source.kept), nil
}

// adjusted is a saved cue with the fields that are given, alone or beside its name.
// One end of a band leaves the other as it is, unless they would cross.
func adjusted(saved, by cue.Cue) (cue.Cue, error) {
	if band := saved.Above != nil && saved.Below != nil; band {
		if above, below := cmp.Or(by.Above, saved.Above), cmp.Or(by.Below, saved.Below); *above < *below {
			by.Above, by.Below = above, below
		}
	}
	return saved.Adjusted(by)
}

// A patchSource finds the pixels for one draft's patches, in the book or in a picture.
type patchSource struct {
	cut   func(cue.Patch) (cue.Patch, error)
	cuts  map[string]func() (cue.Patch, error) // makes each cut only once, by the patch's From
	saved func() map[string]cue.Patch          // by PatchID, by From and by crop
	kept  []string
	bytes int // the size of all the pixels that it has given
}

func newPatchSource(book Book, cut func(cue.Patch) (cue.Patch, error)) *patchSource {
	return &patchSource{
		cut: cut, cuts: map[string]func() (cue.Patch, error){},
		saved: sync.OnceValue(func() map[string]cue.Patch { return index(patchesOf(book)) }),
	}
}

func index(patches []cue.Patch) map[string]cue.Patch {
	known := map[string]cue.Patch{}
	for _, patch := range patches {
		known[PatchID(patch)], known[patch.From], known[from(cue.Patch{Crop: patch.Crop})] = patch, patch, patch
	}
	return known
}

func from(written cue.Patch) string { return fmt.Sprint(written.Crop, " of ", written.Picture) }

// fill gives pixels to the patches of one entry. was holds the entry as it is saved.
func (s *patchSource) fill(kind, name string, cues []cue.Cue, was Book) error {
	wanted, places := cue.Uncut(cues)
	if len(wanted) == 0 {
		return nil
	} else if len(wanted) > maxCuts {
		return fmt.Errorf("%s has %d different patches; use at most %d", place(kind, name), len(wanted), cue.MaxPatches)
	}
	own := patchesOf(was)
	known := index(own)
	for i, written := range wanted {
		patch, found := known[from(written)] // the picture's id may name another by now, after a restart
		var err error
		if !found {
			patch, found, err = s.find(written, own)
		}
		s.bytes += len(patch.PNG) * len(places[i])
		if err != nil {
			return fmt.Errorf("%s: %w", place(kind, name), err)
		} else if s.bytes > maxBookBytes {
			return errTooLarge
		}
		if found {
			s.kept = append(s.kept, name)
		}
		for _, place := range places[i] {
			*place = patch
		}
	}
	return nil
}

// find cuts a patch from its picture. If that is gone, it falls back on a saved patch from the same
// picture or the same place.
func (s *patchSource) find(written cue.Patch, own []cue.Patch) (_ cue.Patch, kept bool, err error) {
	if strings.HasPrefix(written.Picture, savedPrefix) {
		patch, err := recall(written, s.saved())
		return patch, false, err
	}
	err = errors.New("like: a patch takes a picture, which is the image.id of a recent answer, or that of a saved patch")
	if written.Picture != "" {
		var patch cue.Patch
		if patch, err = s.cutOnce(written); err == nil {
			return patch, false, nil
		}
	}
	if patch, found := s.saved()[from(written)]; found {
		return patch, true, nil
	}
	apart := func(p cue.Patch) (most float64) {
		for i := range p.Crop {
			most = max(most, math.Abs(p.Crop[i]-written.Crop[i]))
		}
		return most
	}
	if len(own) > 0 {
		nearest := slices.MinFunc(own, func(a, b cue.Patch) int { return cmp.Compare(apart(a), apart(b)) })
		if apart(nearest) < nearCrop {
			return nearest, true, nil
		}
	}
	return cue.Patch{}, false, err
}

func (s *patchSource) cutOnce(written cue.Patch) (cue.Patch, error) {
	key := from(written)
	if s.cuts[key] == nil {
		if len(s.cuts) == maxCuts {
			return cue.Patch{}, fmt.Errorf("like: one call cuts at most %d different patches; save the rest with another", maxCuts)
		}
		s.cuts[key] = sync.OnceValues(func() (cue.Patch, error) { return s.cut(written) })
	}
	patch, err := s.cuts[key]()
	patch.From = key
	return patch, err
}
