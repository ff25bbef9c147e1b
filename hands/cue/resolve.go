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
	parts    int // This counts the parts of the cue that is being resolved.
}

// NewResolver takes a playbook that will not change.
func NewResolver(playbook map[string]Cue) *Resolver { return &Resolver{playbook: playbook} }

// Resolve is Cue.Resolve.
func (r *Resolver) Resolve(c Cue) (Cue, error) {
	if err := c.Check(); err != nil {
		return Cue{}, err
	}
	c, r.parts = c.Clone(), 0
	if err := r.resolve(&c, nil); err != nil {
		return Cue{}, err
	}
	return c, c.Check()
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
	if c.IsName() {
		return r.replace(c, within)
	}
	r.parts++
	if err := checkSize(r.parts, len(within)); err != nil {
		return err
	}
	for i, part := range c.Describe().parts {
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
		return mistake("", "the cue %s uses itself", Quote(name))
	case len(within) == MaxDepth:
		return checkSize(0, MaxDepth+1)
	}
	saved := r.playbook[name].Clone()
	if err := r.resolve(&saved, append(within, name)); err != nil {
		return Within(err, "cue "+Quote(name))
	}
	adjusted, err := saved.Adjusted(*c)
	*c, c.Name = adjusted, name
	return err
}

// Adjusted is a saved cue with the fields that are given beside its name. A threshold replaces both of its own.
func (c Cue) Adjusted(by Cue) (Cue, error) {
	c.Box, c.ForMS = cmp.Or(by.Box, c.Box), cmp.Or(by.ForMS, c.ForMS)
	if by.Above != nil || by.Below != nil {
		c.Above, c.Below = by.Above, by.Below
	}
	if by.Options == nil {
		return c, nil
	}
	return FromForm(formOf(c, c.Ask, c.Options, by.Options))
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
		Quote(name), cmp.Or(strings.Join(names, ", "), "none"))
}
