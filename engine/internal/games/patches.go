package games

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"oriel/hands/cue"
	"oriel/hands/pad"
)

const savedPrefix = "saved-"

// PatchID names a patch's pixels.
func PatchID(patch cue.Patch) string {
	return fmt.Sprintf("%s%.6x", savedPrefix, sha256.Sum256(patch.PNG))
}

// Pixels finds the PNG that has a PatchID, or returns nil.
func (book Playbook) Pixels(id string) []byte {
	for _, part := range []Book{{Cues: book.Cues}, {Macros: book.Macros}} { // the page draws only cues, which are quicker to search
		for _, patch := range patchesOf(part) {
			if PatchID(patch) == id {
				return patch.PNG
			}
		}
	}
	return nil
}

// Recall fills in the pixels of each patch whose picture is a PatchID. It changes the cues in place.
func Recall(book Book, cues []cue.Cue) (err error) {
	saved := sync.OnceValue(func() map[string]cue.Patch { return index(patchesOf(book)) })
	eachPatch(cues, func(patch *cue.Patch) {
		if err == nil && strings.HasPrefix(patch.Picture, savedPrefix) {
			*patch, err = recall(*patch, saved())
		}
	})
	return err
}

func recall(written cue.Patch, saved map[string]cue.Patch) (cue.Patch, error) {
	patch, found := saved[written.Picture]
	if !found {
		return patch, fmt.Errorf("this playbook has no patch %q any more; read it again", written.Picture)
	}
	if written.Crop != cue.Whole { // a crop that was left out reads as the whole
		patch.Crop = written.Crop
	}
	return patch, patch.Check()
}

// WithoutPixels is the book as a model is shown it, with each patch's PatchID for its picture.
// If names are given, it has only those entries.
func (book Playbook) WithoutPixels(names ...string) Book {
	cues, macros := book.Cues, book.Macros
	if len(names) > 0 {
		cues, macros = only(cues, names), only(macros, names)
	}
	shown := Book{Cues: map[string]cue.Cue{}, Macros: map[string]pad.Macro{}}
	for name, saved := range cues {
		shown.Cues[name] = shownCue(saved)
	}
	for name, macro := range macros {
		shown.Macros[name] = shownMacro(macro)
	}
	return shown
}

func toID(patch *cue.Patch) { *patch = cue.Patch{Picture: PatchID(*patch), Crop: patch.Crop} }

func shownCue(c cue.Cue) cue.Cue {
	c = c.Clone()
	eachPatch([]cue.Cue{c}, toID)
	return c
}

func shownMacro(macro pad.Macro) pad.Macro { return withPatches(macro, toID) }

func patchesOf(book Book) (patches []cue.Patch) {
	note := func(patch *cue.Patch) { patches = append(patches, *patch) }
	for _, name := range sorted(book.Cues) {
		eachPatch([]cue.Cue{book.Cues[name]}, note)
	}
	for _, name := range sorted(book.Macros) {
		withPatches(book.Macros[name], note)
	}
	return patches
}

// eachPatch visits patches in place, since the copies of a cue share them.
func eachPatch(cues []cue.Cue, visit func(*cue.Patch)) {
	for _, patch := range cue.Patches(cues...) {
		visit(patch)
	}
}

// withPatches is the macro with each of its patches changed.
func withPatches(macro pad.Macro, change func(*cue.Patch)) pad.Macro {
	if !bytes.Contains(macro, []byte(`"crop"`)) {
		return macro
	}
	steps := unpack(macro)
	eachPatch(cuesIn(steps), change)
	return pack(steps)
}
