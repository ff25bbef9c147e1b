package takeover

import (
	"math"
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/hands/pad"
)

const showLess = "Press Mark the start, and show a shorter piece."

// These say why a demonstration makes no macro.
var (
	errEmpty   = code.Refusef(code.BadArgs, "There is nothing to save yet. Take over, and play what you want to show.")
	errTooLong = code.Refusef(code.TooLong, "That was over %d s, the most for a macro. %s", int(pad.MaxDuration.Seconds()), showLess)
	errTooBusy = code.Refusef(code.TooLong, "That takes over %d steps, the most for a macro. %s", pad.MaxSteps, showLess)
)

// tolerances are how far a stick or trigger may wander within one step, as a share of its travel.
// The first is a steady thumb's tremor; the others are tried when that leaves too many steps.
var tolerances = []float64{0.04, 0.08, 0.16, 0.32}

// A Demonstration records the controller's changes from a first press on. Its zero value is empty.
type Demonstration struct {
	changes []change
	tooLong bool
	closed  bool
}

type change struct {
	at    time.Duration
	state pad.State
}

// Note records that the controller has a state from this time on.
func (d *Demonstration) Note(at time.Duration, state pad.State) {
	var last pad.State
	if len(d.changes) > 0 {
		last = d.changes[len(d.changes)-1].state
	}
	if state == last {
		return
	}
	if d.closed && last == (pad.State{}) {
		*d = Demonstration{}
	}
	if len(d.changes) > 1 && at-d.changes[0].at > pad.MaxDuration { // only its length matters from here on
		d.changes, d.tooLong = d.changes[:1], true
	}
	d.changes = append(d.changes, change{at, state})
}

// Clone makes a copy that shares no memory.
func (d *Demonstration) Clone() *Demonstration {
	return &Demonstration{slices.Clone(d.changes), d.tooLong, d.closed}
}

// Close finishes the demonstration. It is kept until the next press from rest begins another.
func (d *Demonstration) Close() { d.closed = true }

// Length runs from the first press to the last letting go, or to now while something is held.
func (d *Demonstration) Length(now time.Duration) time.Duration {
	if len(d.changes) == 0 {
		return 0
	}
	if last := d.changes[len(d.changes)-1]; last.state == (pad.State{}) {
		now = last.at
	}
	return now - d.changes[0].at
}

// Steps is the demonstration as a macro. Every button goes down and up when it did, to the millisecond.
func (d *Demonstration) Steps(now time.Duration) ([]pad.Step, error) {
	length := d.Length(now)
	switch {
	case len(d.changes) == 0:
		return nil, errEmpty
	case d.tooLong || length > pad.MaxDuration:
		return nil, errTooLong
	}
	for _, tolerance := range tolerances {
		if steps := d.merge(length, tolerance); len(steps) <= pad.MaxSteps {
			return steps, nil
		}
	}
	return nil, errTooBusy
}

func (d *Demonstration) merge(length time.Duration, tolerance float64) (steps []pad.Step) {
	changes, start := d.changes, d.changes[0].at
	if changes[len(changes)-1].state == (pad.State{}) {
		changes = changes[:len(changes)-1]
	}
	endOf := func(i int) time.Duration {
		if i+1 < len(changes) {
			return changes[i+1].at
		}
		return start + length
	}
	written := 0 // ms; each step's end is rounded from the start, so that errors do not add up
	for i := 0; i < len(changes); {
		first := changes[i].state
		var sum analog
		var weights float64
		for ; i < len(changes) && alike(first, changes[i].state, tolerance); i++ {
			weight := float64(max(endOf(i)-changes[i].at, 1))
			for axis, level := range analogOf(changes[i].state) {
				sum[axis] += level * weight
			}
			weights += weight
		}
		for axis := range sum {
			sum[axis] = math.Round(sum[axis]/weights*100) / 100
		}
		ms := max(int((endOf(i-1)-start).Round(time.Millisecond).Milliseconds())-written, 1)
		written += ms
		steps = append(steps, sum.step(first, ms))
	}
	return steps
}

// analog is both sticks' axes and then both triggers, as shares of their travel.
type analog [6]float64

func analogOf(s pad.State) analog {
	const stick, trigger = math.MaxInt16, math.MaxUint8
	return analog{
		float64(s.Left.X) / stick, float64(s.Left.Y) / stick, float64(s.Right.X) / stick, float64(s.Right.Y) / stick,
		float64(s.L2) / trigger, float64(s.R2) / trigger,
	}
}

// step makes a step of a state's buttons, with these levels on the sticks and triggers in use.
func (a analog) step(state pad.State, ms int) pad.Step {
	step := state.Step()
	step.MS = &ms
	if step.LeftStick != nil {
		step.LeftStick = []float64{a[0], a[1]}
	}
	if step.RightStick != nil {
		step.RightStick = []float64{a[2], a[3]}
	}
	if step.L2 != nil {
		step.L2 = new(max(a[4], 0.01))
	}
	if step.R2 != nil {
		step.R2 = new(max(a[5], 0.01))
	}
	return step
}

// alike reports whether two states use the same controls, and differ only by noise.
func alike(a, b pad.State, tolerance float64) bool {
	var rest pad.Stick
	if a.Held() != b.Held() || (a.Left == rest) != (b.Left == rest) || (a.Right == rest) != (b.Right == rest) ||
		a.Touch != b.Touch || a.Tilt != b.Tilt || a.Shake != b.Shake {
		return false
	}
	other := analogOf(b)
	for axis, level := range analogOf(a) {
		if math.Abs(level-other[axis]) > tolerance {
			return false
		}
	}
	return true
}
