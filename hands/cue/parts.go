package cue

import "cmp"

// A Part is how one of the cues within any, all or not reads.
type Part struct {
	Cue      string  `json:"cue"`
	Value    float64 `json:"value"`
	True     bool    `json:"true"`
	Fired    bool    `json:"fired,omitempty"` // it made the whole true, which within not it does by being false
	Mirrored bool    `json:"mirrored,omitempty"`
}

// A PartRange is a part's latest reading, and all that it has read.
type PartRange struct {
	Part
	Lowest  float64 `json:"lowest"`
	Highest float64 `json:"highest"`
}

// Widen returns new ranges, which take in the next reading of the same parts.
func Widen(ranges []PartRange, parts []Part) (wider []PartRange) {
	for i, part := range parts {
		next := PartRange{part, part.Value, part.Value}
		if i < len(ranges) {
			next.Lowest, next.Highest = min(ranges[i].Lowest, part.Value), max(ranges[i].Highest, part.Value)
		}
		wider = append(wider, next)
	}
	return wider
}

// eachLeaf visits the cues within it that combine no others, with the nearest name above each.
// decides is whether the node's truth is what made the whole true.
func (n *node) eachLeaf(name string, decides bool, visit func(leaf *node, label string, fired bool)) {
	name = cmp.Or(n.Name, name)
	if n.parts == nil {
		visit(n, cmp.Or(name, n.label), decides)
	}
	for _, part := range n.parts {
		part.eachLeaf(name, decides && (part.last.True == n.last.True) != (n.kind == KindNot), visit)
	}
}

// partsRead are the last readings of its leaves.
func (n *node) partsRead() (parts []Part) {
	// The name of the whole would tell its parts apart from nothing.
	whole := *n
	whole.Name = ""
	whole.eachLeaf("", n.last.True, func(leaf *node, label string, fired bool) {
		parts = append(parts, Part{label, leaf.last.Value, leaf.last.True, fired, leaf.last.Mirrored})
	})
	return parts
}
