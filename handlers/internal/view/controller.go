package view

import (
	"math"
	"slices"

	"oriel/hands/pad"
)

// A controller is a pad state in the units of the drawing in controller.html.
type controller struct {
	held        []string
	Left, Right point // Each is measured from its stick's rest.
	L2, R2      int   // Each trigger is filled to this width.
	Touches     []point
	Tilt        *point // A ball rolls the way that the controller leans. It is nil while that lies flat.
}

type point struct{ X, Y int }

// Moved reports whether a stick is off its rest.
func (p point) Moved() bool { return p != point{} }

// Lit is the class of a button.
func (c controller) Lit(button string) string {
	if slices.Contains(c.held, button) {
		return "key held"
	}
	return "key"
}

func drawController(s pad.State) controller {
	const stickTravel, triggerWidth, touchWidth, touchHeight = 14, 52, 88, 40
	scale := func(value, full, size float64) int { return int(math.Round(value / full * size)) }
	stick := func(s pad.Stick) point {
		return point{scale(float64(s.X), math.MaxInt16, stickTravel), scale(float64(s.Y), math.MaxInt16, stickTravel)}
	}
	c := controller{
		held: s.Held().Names(), Left: stick(s.Left), Right: stick(s.Right),
		L2: scale(float64(s.L2), math.MaxUint8, triggerWidth), R2: scale(float64(s.R2), math.MaxUint8, triggerWidth),
	}
	if s.Tilt != (pad.Tilt{}) {
		const travel, steepest = 9, 45 * pad.Degree
		lean := func(angle int16) int { return scale(float64(min(max(angle, -steepest), steepest)), steepest, travel) }
		c.Tilt = &point{lean(s.Tilt.Roll), -lean(s.Tilt.Pitch)}
	}
	for _, t := range s.Touch {
		if t.Down {
			c.Touches = append(c.Touches, point{scale(float64(t.X), math.MaxUint16, touchWidth), scale(float64(t.Y), math.MaxUint16, touchHeight)})
		}
	}
	return c
}
