package pad

import (
	"cmp"
	"math"

	"oriel/hands/cue"
)

const (
	usualGain = 2
	maxGain   = 100
)

// Steer points a stick at what a cue sees, as a player writes it.
type Steer struct {
	Toward *cue.Cue  `json:"toward" jsonschema:"A color or like cue."`
	Stick  string    `json:"stick,omitempty" jsonschema:"left (default) or right."`
	Axes   string    `json:"axes,omitempty" jsonschema:"x, y or xy (default)."`
	Aim    []float64 `json:"aim,omitempty" jsonschema:"Where on screen it should be ([0.5, 0.5])."`
	Gain   float64   `json:"gain,omitempty" jsonschema:"Default 2; negative steers away."`
}

// Steering is a resolved Steer.
type Steering struct {
	Toward CueNumber
	Right  bool // It steers the right stick, and not the left.
	X, Y   bool
	Aim    [2]float64
	Gain   float64
}

const exampleSteer = `{"ms": 3000, "steer": {"toward": {"color": "#d02020"}, "stick": "left", "axes": "x"}}`

// steering resolves all but the cue.
func (s Steer) steering() (Steering, error) {
	steering := Steering{Aim: [2]float64{0.5, 0.5}, Gain: cmp.Or(s.Gain, usualGain)}
	if s.Toward == nil {
		return Steering{}, mistake("steer", exampleSteer, "toward is missing")
	}
	switch fold(s.Stick) {
	case "", "left", "leftstick":
	case "right", "rightstick":
		steering.Right = true
	default:
		return Steering{}, mistake("steer, stick", exampleSteer, "%s is not left or right", cue.Quote(s.Stick))
	}
	switch axes := fold(s.Axes); axes {
	case "", "x", "y", "xy":
		steering.X, steering.Y = axes != "y", axes != "x"
	default:
		return Steering{}, mistake("steer, axes", exampleSteer, "%s is not x, y or xy", cue.Quote(s.Axes))
	}
	if len(s.Aim) > 0 {
		if err := point("steer, aim", exampleSteer, s.Aim, 0); err != nil {
			return Steering{}, err
		}
		steering.Aim = [2]float64(s.Aim)
	}
	if !within(steering.Gain/maxGain, -1) {
		return Steering{}, mistake("steer, gain", exampleSteer, "%v is outside -%d to %[2]d", s.Gain, maxGain)
	}
	return steering, nil
}

func (s Steering) stick() Controls {
	switch {
	case s.Toward == 0:
		return 0
	case s.Right:
		return rightStick
	}
	return leftStick
}

// toward turns the stick by how far a place on the screen is from the aim.
func (s Steering) toward(at [2]float64, state State) State {
	axis := func(i int) int16 { return int16(math.Round(min(max(s.Gain*(at[i]-s.Aim[i]), -1), 1) * stickMax)) }
	stick := &state.Left
	if s.Right {
		stick = &state.Right
	}
	if s.X {
		stick.X = axis(0)
	}
	if s.Y {
		stick.Y = axis(1)
	}
	return state
}

// Steered is what steering by one cue has seen and done. Each span is the lowest and the highest, on x and on y.
type Steered struct {
	Ever      bool
	Last      [2]float64 // The cue was last found there.
	At, Stick [2][2]float64
}

func (s *Steered) note(by Steering, at [2]float64, state State) {
	stick := state.Left
	if by.Right {
		stick = state.Right
	}
	widen := func(span *[2]float64, v float64) {
		if !s.Ever {
			*span = [2]float64{v, v}
		}
		*span = [2]float64{min(span[0], v), max(span[1], v)}
	}
	for i, pushed := range [2]int16{stick.X, stick.Y} {
		widen(&s.At[i], at[i])
		widen(&s.Stick[i], float64(pushed)/stickMax)
	}
	s.Ever, s.Last = true, at
}
