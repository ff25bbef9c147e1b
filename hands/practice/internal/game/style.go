package game

import "oriel/hands/practice/internal/paint"

// A game is seen in the rows between its two bars.
const StageTop, StageBottom = 30, 316

// A Style draws what both games have, in the colours of one of them.
type Style struct{ Ink, Slate, Haze, Cream, Amber paint.Color }

// Bars draws the top bar, with its first dots lit, and the bottom bar with its two hints.
func (s Style) Bars(c *paint.Canvas, lit int, goal, how string) {
	c.Wash(0, StageTop, s.Ink, s.Ink)
	for i := range 4 {
		color := s.Slate
		if i < lit {
			color = s.Amber
		}
		c.Fill(color, paint.Disc(554+22*float64(i), 15, 7))
	}
	c.Wash(StageBottom, paint.Height, s.Ink, s.Ink)
	c.Fill(s.Cream, paint.Centred(320, 334, 16, goal))
	c.Fill(s.Amber, paint.Centred(320, 353, 15, how))
}

// Ending draws "The End" with its middle at x, and a panel of three lines.
func (s Style) Ending(c *paint.Canvas, x float64, story, result, how string) {
	c.Fill(s.Slate.Faded(0.5), paint.Centred(x, 88, 56, "The End"))
	c.Fill(s.Cream, paint.Centred(x, 86, 56, "The End"))
	c.Fill(s.Ink.Faded(0.9), paint.Box(200, 276, 400, 74, 14))
	c.Fill(s.Cream, paint.Centred(400, 299, 17, story))
	c.Fill(s.Amber, paint.Centred(400, 321, 17, result))
	c.Fill(s.Haze, paint.Centred(400, 341, 14, how))
}

// Flame stands a flame on x,y. At size 1 it is 30 units tall.
func (s Style) Flame(c *paint.Canvas, x, y, size, lean float64) {
	for _, color := range []paint.Color{s.Amber, s.Cream} {
		c.Fill(color, paint.Blob(lean, -30, lean, -30, 7, -17, 13, -6, 6, 2, -8, 2, -13, -8, -7, -17).At(x, y, size, size))
		size /= 1.7
	}
}

// Beams shines a lighthouse's light from x,y to both edges, and meets the left one at a height.
func (s Style) Beams(c *paint.Canvas, x, y, left float64) {
	for _, spread := range []float64{16, 29, 42} {
		c.Fill(s.Cream.Faded(0.14), paint.Polygon(x, y, 0, left-spread, 0, left+spread))
		c.Fill(s.Cream.Faded(0.14), paint.Polygon(x, y, paint.Width, y-4-spread/3, paint.Width, y-4+spread/3))
	}
}

// PressCross is the prompt of a title screen, with its middle at a height.
func (s Style) PressCross(c *paint.Canvas, y float64, button, cross paint.Color) {
	part := c.At(320, y, 1, 1)
	part(s.Ink, paint.Box(-94, -19, 188, 38, 19))
	part(button, paint.Disc(-73, 0, 12))
	part(cross, append(paint.Line(-78, -5, -68, 5, 2), paint.Line(-78, 5, -68, -5, 2)...))
	part(s.Cream, paint.Centred(12, 7, 20, "Press Cross"))
}
