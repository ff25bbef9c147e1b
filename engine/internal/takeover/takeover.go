// Package takeover owns what the owner does with the controller: its tally for the log and
// the agent, and the demonstration that can become a macro. It does no I/O and reads no clock.
package takeover

import (
	"maps"
	"slices"
	"time"

	"oriel/hands/pad"
)

// A Tally is what the owner did, in brief.
type Tally struct {
	Length      time.Duration
	Presses     map[string]int // by button
	Left, Right time.Duration  // for how long each stick was pushed
}

// Add counts a span through which one state was held, and the state that followed it.
func (t *Tally) Add(held pad.State, span time.Duration, next pad.State) {
	t.Length += span
	if held.Left != (pad.Stick{}) {
		t.Left += span
	}
	if held.Right != (pad.Stick{}) {
		t.Right += span
	}
	for _, name := range (next.Held() &^ held.Held()).Names() {
		if t.Presses == nil {
			t.Presses = map[string]int{}
		}
		t.Presses[name]++
	}
}

// A Report is all that the owner did and saved since the agent was last told.
type Report struct {
	Tally
	Takeovers int
	Macros    []string
}

// Saved adds a macro's name. Only the last few are kept.
func (r *Report) Saved(macro string) {
	const kept = 10
	others := slices.DeleteFunc(slices.Clone(r.Macros), func(name string) bool { return name == macro })
	r.Macros = append(others[max(len(others)-kept+1, 0):], macro)
}

// Clone makes a copy that later changes to the report do not reach.
func (r Report) Clone() Report {
	r.Presses = maps.Clone(r.Presses)
	return r
}
