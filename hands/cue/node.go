package cue

import (
	"cmp"
	"slices"
	"time"
)

// A node is a cue that is being read, with what it remembers.
type node struct {
	Cue
	about Description
	label string
	parts []*node
	meter meter

	measured measurement
	serial   uint64    // This is the frame that was last measured.
	held     time.Time // The cue's test has passed since this time.
	last     Reading
}

func newNode(c Cue, s *scene) *node {
	n := &node{Cue: c, about: c.Describe(), label: c.String(), meter: c.Ask.meter(c, s)}
	if c.Above == nil && c.Below == nil {
		n.Above = &n.about.above
	}
	for _, part := range n.about.parts {
		n.parts = append(n.parts, newNode(*part, s))
	}
	return n
}

func (n *node) restart(afresh bool) {
	n.held = time.Time{}
	if m, remembers := n.meter.(restarter); remembers {
		m.restart(afresh)
		n.serial = 0
	}
	for _, part := range n.parts {
		part.restart(afresh)
	}
}

func (n *node) read(s *scene) (r Reading) {
	if n.parts != nil {
		r = n.combine(func(part *node) Reading { return part.read(s) })
	} else {
		if n.serial != s.serial || n.about.timed {
			n.measured, n.serial = n.meter.measure(s), s.serial
		}
		r = Reading{Value: round(n.measured.value), At: n.measured.at, Mirrored: n.measured.mirrored}
		// No value is above 1 or below 0, so those two pass their own thresholds.
		r.True = (n.Above == nil || r.Value > *n.Above || r.Value == 1) && (n.Below == nil || r.Value < *n.Below || r.Value == 0)
	}
	if !r.True {
		n.held = time.Time{}
	} else if n.held.IsZero() {
		n.held = s.time
	}
	r.True = r.True && s.time.Sub(n.held) >= n.hold()
	n.last = r
	return r
}

// combine reads every part, even when the first decides, since each has clocks to keep.
func (n *node) combine(read func(*node) Reading) Reading {
	readings := make([]Reading, len(n.parts))
	for i, part := range n.parts {
		readings[i] = read(part)
	}
	return n.about.combine(readings)
}

// pending reports that a cue is false only for want of its for_ms, and will be true if the screen stays as it is.
// A cue on motion is never pending, since what is pressed meanwhile decides it.
func (n *node) pending() bool { return !n.last.True && n.withoutHolds().True && !n.onMotion() }

// withoutHolds says whether the cue would be true without any for_ms.
func (n *node) withoutHolds() Reading {
	if n.parts != nil {
		return n.combine((*node).withoutHolds)
	}
	return Reading{True: !n.held.IsZero()}
}

func (n *node) onMotion() bool {
	return n.about.Motion || slices.ContainsFunc(n.parts, (*node).onMotion)
}

// marks appends one for each cue within it that combines no others, labelled with the nearest name
// above it. decides says whether this node's truth is what made the whole true.
func (n *node) marks(marks []Mark, name string, decides bool) []Mark {
	for _, part := range n.parts {
		marks = part.marks(marks, cmp.Or(part.Name, name), decides && (part.last.True == n.last.True) != n.about.inverts)
	}
	if n.parts != nil {
		return marks
	}
	mark := Mark{Label: cmp.Or(name, n.label), Match: n.measured.match, Reading: n.last, Fired: decides}
	if !n.about.Boxless {
		mark.Box = new(n.Area())
	}
	return append(marks, mark)
}
