package trace

import (
	"fmt"
	"slices"
	"strings"

	"oriel/engine/internal/text"
	"oriel/hands/cue"
)

// An answer has room for so many parts in its events, and as many in its ranges.
const shownParts = 20

// With adds what the cue's parts read, and whether its patch last faced the other way.
func (r Range) With(parts []cue.PartRange, mirrored bool) Range {
	r.Parts, r.Mirrored = parts, mirrored
	return r
}

// By names the parts that made the cue true at its latest reading. It is empty if it has none.
func (r Range) By() string {
	var parts []cue.Part
	for _, part := range r.Parts {
		parts = append(parts, part.Part)
	}
	return Event{Parts: parts}.By()
}

// By names the first few parts that fired, as "part 2, low_health". It is empty if the cue has none.
func (e Event) By() string {
	const named = 3
	var names []string
	for i, part := range e.Parts {
		if part.Fired && len(names) < named {
			names = append(names, fmt.Sprintf("part %d, %s", i+1, text.Clip(part.Cue, longestLabel)))
		}
	}
	return strings.Join(names, " and ")
}

func firedBits(parts []cue.Part) (bits uint64) {
	for i, part := range parts {
		if part.Fired {
			bits |= 1 << i
		}
	}
	return bits
}

// fitParts gives the room to the latest events, which end a program. The rest keep only the first part that fired.
func (r *Report) fitParts() {
	room := shownParts
	for i, event := range slices.Backward(r.Events) {
		if room -= len(event.Parts); room < 0 {
			first := slices.IndexFunc(event.Parts, func(part cue.Part) bool { return part.Fired })
			r.Events[i].Parts = event.Parts[max(first, 0) : first+1]
		}
	}
	room = shownParts
	for i, seen := range r.Cues {
		if room -= len(seen.Parts); room < 0 {
			r.Cues[i].Parts = nil
		}
	}
}
