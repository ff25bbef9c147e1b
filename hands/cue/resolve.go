package cue

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Resolve returns a checked copy of the cue with each name replaced by the
// playbook's cue, which keeps the name as its label. Names are compared by Fold.
func (c Cue) Resolve(playbook map[string]Cue) (Cue, error) { return NewResolver(playbook).Resolve(c) }

// A Resolver resolves many cues against one playbook, whose names it folds only once.
type Resolver struct {
	playbook map[string]Cue
	byFolded map[string]string
	parts    int // of the cue that is being resolved
}

// NewResolver takes a playbook that will not change.
func NewResolver(playbook map[string]Cue) *Resolver { return &Resolver{playbook: playbook} }

// Resolve is Cue.Resolve. The pixels are left to CheckSet.
func (r *Resolver) Resolve(c Cue) (Cue, error) {
	if err := c.checkForm(); err != nil {
		return Cue{}, err
	}
	c, r.parts = c.Clone(), 0
	if err := r.resolve(&c, nil); err != nil {
		return Cue{}, err
	}
	return c, c.checkForm()
}

// Sample resolves the playbook's cues in the order of their names, leaving out any that would take the set past its limits.
func Sample(playbook map[string]Cue) (cues []Cue) {
	r := NewResolver(playbook)
	for _, name := range slices.Sorted(maps.Keys(playbook)) {
		if c, err := r.Resolve(Cue{Name: name}); err == nil && CheckTogether(append(cues, c)) == nil {
			cues = append(cues, c)
		}
	}
	return cues
}

// resolve replaces names in place. within are the names that led here.
func (r *Resolver) resolve(c *Cue, within []string) error {
	if c.Kind() == KindName {
		return r.replace(c, within)
	}
	r.parts++
	if err := checkSize(r.parts, len(within)); err != nil {
		return err
	}
	for i, part := range c.parts() {
		if err := r.resolve(part, within); err != nil {
			return Within(err, c.place(i))
		}
	}
	return nil
}

func (r *Resolver) replace(c *Cue, within []string) error {
	name, found := r.find(c.Name)
	switch {
	case !found:
		return unknownName(c.Name, slices.Sorted(maps.Keys(r.playbook)))
	case slices.Contains(within, name):
		return mistake("", "the cue %s uses itself", quote(name))
	case len(within) == MaxDepth:
		return checkSize(0, MaxDepth+1)
	}
	saved := r.playbook[name].Clone()
	if err := r.resolve(&saved, append(within, name)); err != nil {
		return Within(err, "cue "+quote(name))
	}
	saved.Name, saved.Box, saved.ForMS = name, cmp.Or(c.Box, saved.Box), cmp.Or(c.ForMS, saved.ForMS)
	saved.Facing = cmp.Or(c.Facing, saved.Facing)
	if c.Above != nil || c.Below != nil {
		saved.Above, saved.Below = c.Above, c.Below
	}
	*c = saved
	return nil
}

func (r *Resolver) find(name string) (string, bool) {
	if _, ok := r.playbook[name]; ok {
		return name, true
	}
	if r.byFolded == nil {
		r.byFolded = map[string]string{}
		for saved := range r.playbook {
			r.byFolded[Fold(saved)] = saved
		}
	}
	saved, found := r.byFolded[Fold(name)]
	return saved, found
}

func unknownName(name string, names []string) error {
	const listed = 12
	if len(names) > listed {
		names = append(names[:listed], "…")
	}
	return mistake("", "the playbook has no cue %s (it has %s); save it with set_playbook, or write it out",
		quote(name), cmp.Or(strings.Join(names, ", "), "none"))
}

// Uncut lists the different patches that still lack pixels, and for each the places where it is written.
func Uncut(cues []Cue) (wanted []Patch, places [][]*Patch) {
	index := map[patchKey]int{}
	for i := range cues {
		cues[i].walk(func(c *Cue) {
			for j, patch := range c.Like {
				if patch.Cut() {
					continue
				}
				n, known := index[patch.key()]
				if !known {
					n, index[patch.key()] = len(wanted), len(wanted)
					wanted, places = append(wanted, patch), append(places, nil)
				}
				places[n] = append(places[n], &c.Like[j])
			}
		})
	}
	return wanted, places
}

// CutPatches gives their pixels, in place, to the patches that still name a
// picture. It calls cut once, which answers in the same order, or not at all if none does.
func CutPatches(cues []Cue, cut func([]Patch) ([]Patch, error)) error {
	wanted, places := Uncut(cues)
	switch {
	case len(wanted) == 0:
		return nil
	case len(wanted) > MaxPatches:
		return mistake("like", "%d new patches are too many; use at most %d at a time", len(wanted), MaxPatches)
	case slices.ContainsFunc(wanted, func(p Patch) bool { return p.Picture == "" }):
		return Within(errNoPicture, "like")
	}
	patches, err := cut(wanted)
	for i, patch := range patches {
		for _, place := range places[i] {
			*place = patch
		}
	}
	return err
}
