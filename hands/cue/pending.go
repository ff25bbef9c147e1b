package cue

import "slices"

// pending reports that a cue is false only for want of its for_ms: it comes true if the screen stays as it is.
// A cue on motion never is, since what is pressed meanwhile decides it.
func (n *node) pending() bool { return !n.last.True && n.passing() && !n.onMotion() }

// passing is the cue's truth without any for_ms.
func (n *node) passing() bool {
	switch n.kind {
	case KindNot:
		return !n.parts[0].passing()
	case KindAny:
		return slices.ContainsFunc(n.parts, (*node).passing)
	case KindAll:
		return !slices.ContainsFunc(n.parts, func(part *node) bool { return !part.passing() })
	}
	return !n.held.IsZero()
}

func (n *node) onMotion() bool {
	return n.kind == KindChanged || n.kind == KindStill || slices.ContainsFunc(n.parts, (*node).onMotion)
}
