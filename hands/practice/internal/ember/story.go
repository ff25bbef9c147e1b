package ember

import (
	"math"

	"oriel/hands/practice/internal/paint"
)

// storyTicks is the length of the cutscene, which cannot be paused.
const storyTicks = 30 * second

// drawStory shows the dark beacon. Nothing moves but three small ducks, which drift and turn.
func drawStory(c *paint.Canvas, ticks int) {
	drawBeacon(c, 480, 220, 0.7, false)
	for i := range 3 {
		n := float64(i)
		across, heading := math.Sincos(float64(ticks)/(150+40*n) + 2*n)
		part := c.At(130+70*n+45*across, 236+26*n, math.Copysign(1, heading), 1)
		part(cream, paint.Blob(-12, -9, -12, -9, 0, -7, 11, -8, 9, 2, -9, 2))
		part(amber, paint.Polygon(9, -13, 15, -10, 9, -9))
		part(pine, paint.Disc(7, -11, 4))
	}
}
