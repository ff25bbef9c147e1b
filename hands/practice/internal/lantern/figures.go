package lantern

import (
	"math"

	"oriel/hands/practice/internal/paint"
)

// A pose places the hero, who is about 44 units tall at size 1.
type pose struct {
	spot
	size, facing float64
	stride       float64 // distance walked, which swings the legs
	lift         float64 // how far the lantern is raised
}

func (p pose) lantern() spot {
	return spot{p.x + 21*p.facing*p.size, p.y - (20+p.lift)*p.size}
}

func (p pose) draw(c *paint.Canvas) {
	swing := math.Sin(p.stride / 7)
	planted := c.At(p.x, p.y, p.size*p.facing, p.size)
	part := planted.At(0, -1.5*math.Abs(swing), 1, 1)
	shade := red.Toward(bark, 0.35)
	planted(ink.Faded(0.4), paint.Oval(0, 0, 14, 4))
	planted(bark, paint.Line(-4, -8, -4+4*swing, -1.5, 4.5))
	planted(bark, paint.Line(4, -8, 4-4*swing, -1.5, 4.5))
	part(red, paint.Blob(-6, -28, 6, -28, 11, -15, 14, -4, 0, -4, -15, -4, -11, -15))
	part(shade, paint.Blob(-6, -24, 8, -24, 6, -18, -8, -19))
	part(red, paint.Blob(-15, -46, -15, -46, 0, -45, 12, -41, 13, -25, 0, -20, -13, -24, -11, -37))
	part(shade, paint.Oval(2.6, -31, 8.6, 7.8))
	part(cream, paint.Oval(3, -30.4, 7.4, 6.6))
	for _, x := range []float64{1, 7} {
		part(ink, paint.Oval(x, -31, 1.1, 1.6))
		part(red.Faded(0.3), paint.Oval(x*1.4-2, -27.8, 1.6, 1))
	}
	part(brass, paint.Line(8, -13, 21, -32-p.lift, 1.5))
	part(cream, paint.Disc(10.5, -16.5, 2.3))
	lantern := part.At(21, -20-p.lift, 1, 1)
	lantern(brass, paint.Line(0, -12, 0, -6, 1))
	lantern(amber, paint.Box(-5, -6, 10, 12, 4))
	lantern(cream, paint.Oval(0, 0.3, 2.6, 4))
	lantern(bark, paint.Box(-3.5, -7.5, 7, 2.4, 1))
	lantern(bark, paint.Box(-3, 5.2, 6, 2, 1))
}

// drawSparks floats specks up from a spot. They are all that moves by itself, and
// too fine for change detection, so that whatever it does see was caused by input.
func drawSparks(c *paint.Canvas, color paint.Color, from spot, ticks int) {
	const count, life, height = 3, 150, 40
	for i := range count {
		age := float64((ticks+i*life/count)%life) / life
		drift := 9 * math.Sin(5*age+2*float64(i)+from.x)
		c.Fill(color.Faded(0.85*math.Sin(math.Pi*age)), paint.Disc(from.x+drift, from.y-height*age, 0.75))
	}
}

func drawFirefly(c *paint.Canvas, at spot, bob float64) {
	x, y := at.x, at.y-12+1.2*bob
	c.Fill(mint.Faded(0.1), paint.Disc(x, y, 18))
	c.Fill(mint.Faded(0.16), paint.Disc(x, y, 12.5))
	for _, side := range []float64{-1, 1} {
		c.Fill(cream.Faded(0.8), paint.Blob(0, -5, 0, -5, 8, -15, 15, -9, 9, -3).At(x, y, side, 1))
	}
	c.Fill(mint, paint.Oval(x, y, 7, 8))
	c.Fill(ink, paint.Disc(x, y-8, 3.4))
}

func drawStars(c *paint.Canvas, bottom float64, count int) {
	between := paint.Scatter(1)
	for range count {
		c.Fill(cream.Faded(between(0.25, 0.9)), paint.Disc(between(0, paint.Width), between(0, bottom), between(0.5, 1.2)))
	}
}

func drawMoon(c *paint.Canvas, x, y, radius float64) {
	for _, halo := range []float64{2.1, 1.5} {
		c.Fill(haze.Faded(0.07), paint.Disc(x, y, radius*halo))
	}
	c.Fill(cream, paint.Disc(x, y, radius))
	for _, crater := range [][3]float64{{-0.4, -0.25, 0.2}, {0.3, 0.4, 0.25}, {0.35, -0.45, 0.12}} {
		c.Fill(haze.Faded(0.35), paint.Disc(x+crater[0]*radius, y+crater[1]*radius, crater[2]*radius))
	}
}

// drawRipples scatters glints over water, longer as they come nearer.
func drawRipples(c *paint.Canvas, color paint.Color, over area, count int) {
	between := paint.Scatter(2)
	for range count {
		x, y := between(over.left, over.right), between(over.top, over.bottom)
		half := between(3, 7) + (y-over.top)/12
		c.Fill(color.Faded(between(0.1, 0.4)), paint.Line(x-half, y, x+half, y, 1.3))
	}
}
