package pad

import (
	"cmp"

	"oriel/hands/cue"
)

// A Checker says what is wrong with the entries of one playbook. It compiles each macro once,
// and goes by its outline wherever it is called again, so its work grows only as the playbook's text does.
type Checker struct{ shelf *shelf }

// Checker takes a playbook whose patches' pixels have been checked.
func (b Playbook) Checker() Checker {
	s := b.shelf()
	s.outlines = map[string]outline{}
	return Checker{s}
}

// Cue checks a saved cue by itself.
func (k Checker) Cue(name string) error {
	whole, err := k.shelf.resolver.Resolve(k.shelf.book.Cues[name])
	if err == nil {
		err = cue.CheckTogether([]cue.Cue{whole})
	}
	return cue.Within(err, "cue "+cue.Quote(name))
}

// Macro checks a saved macro by itself.
func (k Checker) Macro(name string) error {
	c := newCompiler(k.shelf)
	_, err := c.macroAlone(name)
	return cmp.Or(err, cue.Within(cue.CheckTogether(c.cues), "macro "+cue.Quote(name)))
}

// Step checks a sequence of one step as it is played.
func (k Checker) Step(s Step) error {
	program, err := newCompiler(k.shelf).program(Sequence{Steps: []Step{s}})
	return cmp.Or(err, cue.CheckTogether(program.Cues))
}

// An extent is what some steps need of the place where they stand.
type extent struct {
	deepest int
	taps    Buttons // The steps around them must not hold these.
	asks    []ask
}

// An ask is one use of a cue.
type ask struct {
	key     cueKey
	written *cue.Cue
}

// An outline is what the callers of a valid macro need to know of it, as if it stood at depth 0.
type outline struct {
	extent
	steps, expanded int
	moves           []Move // These stand in for its moves, and take as long and as many pictures.
}

// sketch resolves a macro's steps, and keeps its outline.
func (c *compiler) sketch(name string, steps []Step, at place) ([]Move, error) {
	outer, before := c.extent, c.moves
	c.extent = extent{}
	moves, err := c.list(steps, at, false)
	if err != nil || len(moves) == 0 {
		return nil, err
	}
	o := outline{extent{c.deepest - at.depth, c.taps, nil}, len(steps), c.moves - before,
		[]Move{{For: lengthOf(moves)}, {Times: snapsOf(moves), Repeat: []Move{{Snap: true}}}}}
	listed := map[cueKey]bool{}
	for _, a := range c.asks {
		if !listed[a.key] {
			listed[a.key], o.asks = true, append(o.asks, a.moved("", -at.depth))
		}
	}
	c.outlines[name], c.extent, c.moves = o, outer, before
	return o.moves, c.follow(o, at)
}

func (a ask) moved(part string, deeper int) ask {
	a.key.part = part
	if a.key.field == "until" {
		a.key.depth += deeper
	}
	return a
}

// hasRoom is false where a macro breaks a limit. It is then compiled again, to find the step that does.
func (c *compiler) hasRoom(o outline, at place) bool {
	return c.moves+o.expanded <= MaxExpanded && at.depth+o.deepest <= MaxNesting && o.taps&at.held.Held() == 0
}

// follow counts an outline against the limits, as compiling the macro's steps would.
func (c *compiler) follow(o outline, at place) error {
	c.moves += o.expanded
	c.deepest, c.taps = max(c.deepest, at.depth+o.deepest), c.taps|o.taps
	for _, a := range o.asks {
		if _, err := c.number(a.moved(at.part, at.depth), at.String()); err != nil {
			return err
		}
	}
	return nil
}
