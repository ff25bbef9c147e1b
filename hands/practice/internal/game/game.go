// Package game owns what the practice games have in common: their tick, and what a tick gives
// besides a picture.
package game

import (
	"image"
	"math"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/sound"
)

// TicksPerSecond is the pace of every game.
const TicksPerSecond = 60

// A Game is one run. The same inputs at the same ticks always give the same
// pictures. It is for one goroutine at a time.
type Game interface {
	// Step runs one tick.
	Step(pad.State) Effects
	// Draw paints over all of img, which is 4:2:0 and 16:9, from 360p to 1080p.
	Draw(img *image.YCbCr)
	// Finished reports whether the ending is on the screen.
	Finished() bool
}

// Effects are what one tick did that a picture does not show.
type Effects struct {
	Sound  sound.Effect // starts at this tick
	Rumble float64      // the motors' level, from 0 to 1
	Died   bool
	Paused bool // the pause menu is open after this tick
}

// Keys is every button held, with the left stick past half way counting as the d-pad.
func Keys(state pad.State) pad.Buttons {
	const half = math.MaxInt16 / 2
	held := state.Held()
	axis := func(v int16, less, more pad.Buttons) {
		if v < -half {
			held |= less
		} else if v > half {
			held |= more
		}
	}
	axis(state.Left.X, pad.Left, pad.Right)
	axis(state.Left.Y, pad.Up, pad.Down)
	return held
}

// Tilt adds the d-pad to the left stick. Each of them goes from -1 to 1 on each axis.
func Tilt(state pad.State) (x, y float64) {
	axis := func(stick int16, less, more pad.Buttons) float64 {
		return float64(stick)/math.MaxInt16 + float64(min(state.Buttons&more, 1)) - float64(min(state.Buttons&less, 1))
	}
	return axis(state.Left.X, pad.Left, pad.Right), axis(state.Left.Y, pad.Up, pad.Down)
}
