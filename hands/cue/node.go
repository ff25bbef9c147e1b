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

// marks appends one for each leaf.
func (n *node) marks(marks []Mark) []Mark {
	n.eachLeaf("", n.parts != nil && n.last.True, func(leaf *node, label string, fired bool) {
		mark := Mark{Label: label, Match: leaf.measured.match, Reading: leaf.last, Fired: fired}
		if !leaf.about.Boxless {
			mark.Box = new(leaf.Area())
		}
		marks = append(marks, mark)
	})
	return marks
}

// eachLeaf visits the cues within it that combine no others, with the nearest name above each.
// decides is whether the node's truth is what made the whole true.
func (n *node) eachLeaf(name string, decides bool, visit func(leaf *node, label string, fired bool)) {
	name = cmp.Or(n.Name, name)
	if n.parts == nil {
		visit(n, cmp.Or(name, n.label), decides)
	}
	for _, part := range n.parts {
		part.eachLeaf(name, decides && (part.last.True == n.last.True) != n.about.inverts, visit)
	}
}

// partsRead are the last readings of its leaves.
func (n *node) partsRead() (parts []Part) {
	// Every part would get the name of the whole, so that name is left off.
	whole := *n
	whole.Name = ""
	whole.eachLeaf("", n.last.True, func(leaf *node, label string, fired bool) {
		parts = append(parts, Part{label, leaf.last.Value, leaf.last.True, fired, leaf.last.Mirrored})
	})
	return parts
}
