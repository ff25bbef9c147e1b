package overlay

import (
	"cmp"
	"math"

	"oriel/hands/pad"
)

// A Pad is the controller in whole percent of each control's travel, which is as fine as the drawing.
type Pad struct {
	Held    []string `json:"held,omitempty"`
	Left    [2]int   `json:"left"`
	Right   [2]int   `json:"right"`
	L2      int      `json:"l2"`
	R2      int      `json:"r2"`
	Touches [][2]int `json:"touches,omitempty"`
	Roll    int      `json:"roll"` // degrees
	Pitch   int      `json:"pitch"`
	Shake   bool     `json:"shake,omitempty"`
}

func percent[N int16 | uint8 | uint16](value, full N) int {
	return int(math.Round(100 * float64(value) / float64(full)))
}

func padOf(s pad.State) *Pad {
	stick := func(s pad.Stick) [2]int { return [2]int{percent(s.X, math.MaxInt16), percent(s.Y, math.MaxInt16)} }
	p := &Pad{
		Held: s.Held().Names(), Left: stick(s.Left), Right: stick(s.Right),
		L2: percent(s.L2, math.MaxUint8), R2: percent(s.R2, math.MaxUint8),
		Roll: int(s.Tilt.Roll / pad.Degree), Pitch: int(s.Tilt.Pitch / pad.Degree), Shake: s.Shake,
	}
	for _, t := range s.Touch {
		if t.Down {
			p.Touches = append(p.Touches, [2]int{percent(t.X, math.MaxUint16), percent(t.Y, math.MaxUint16)})
		}
	}
	return p
}

// passed merges states into one that shows every control that was used. It is nil if none was.
func passed(states []pad.State) *Pad {
	var all pad.State
	for _, s := range states {
		all = pad.State{
			Buttons: all.Buttons | s.Buttons, Left: cmp.Or(s.Left, all.Left), Right: cmp.Or(s.Right, all.Right),
			L2: max(s.L2, all.L2), R2: max(s.R2, all.R2), Touch: cmp.Or(s.Touch, all.Touch),
			Tilt: cmp.Or(s.Tilt, all.Tilt), Shake: s.Shake || all.Shake,
		}
	}
	if all == (pad.State{}) {
		return nil
	}
	return padOf(all)
}
