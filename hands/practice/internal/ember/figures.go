package ember

import (
	"math"

	"oriel/hands/practice/internal/paint"
)

// A foxPose places the fox, which is about 60 units long at size 1, and faces right.
type foxPose struct {
	x, y, size  float64
	run, height float64
	sliding     bool
}

func (p foxPose) draw(c *paint.Canvas) {
	swing, squash := math.Sin(p.run/11), 1.0
	switch {
	case p.height > 0:
		swing = 1.3
	case p.sliding:
		swing, squash = 1.8, 0.55
	}
	c.Fill(ink.Faded(0.25), paint.Oval(0, 0, 24-p.height/8, 3.5).At(p.x, p.y, p.size, p.size))
	y := p.y - p.height - 1.5*math.Abs(swing)*squash
	part := c.At(p.x, y, p.size, p.size*squash)
	for _, leg := range [][2]float64{{-12, -9}, {-8, -4}, {8, 4}, {12, 9}} {
		part(bark, paint.Line(leg[0], -14, leg[0]+leg[1]*swing, -1-2*math.Abs(swing), 4))
	}
	part(fur, paint.Blob(-12, -16, -30, -13, -42, -26, -37, -39, -27, -30, -12, -27))
	style.Flame(c, p.x-36*p.size, y-27*p.size*squash, 0.72*p.size, -8+4*math.Sin(p.run/17))
	part(fur, paint.Oval(0, -19, 19, 10))
	part(cream, paint.Oval(11, -17, 8, 7))
	for _, ear := range []float64{10, 19} {
		part(fur, paint.Polygon(ear-3, -35, ear, -50, ear+8, -37))
		part(bark, paint.Polygon(ear-0.5, -39, ear+0.8, -46, ear+4.5, -39))
	}
	part(fur, paint.Blob(5, -40, 24, -42, 28, -32, 37, -28, 37, -28, 24, -20, 4, -22))
	part(cream, paint.Blob(8, -28, 22, -30, 36, -28, 36, -28, 24, -20, 11, -20))
	part(ink, paint.Disc(36, -28.5, 2))
	part(ink, paint.Oval(22, -33, 1.6, 2.1))
}

func drawBeetle(c *paint.Canvas, x, y, run float64) {
	part := c.At(x, y, 1, 1)
	part(ink.Faded(0.25), paint.Oval(0, 0, 22, 3.5))
	for i, leg := range []float64{-9, 1, 11} {
		part(bark, paint.Line(leg, -7, leg+4*math.Sin(run/6+2*float64(i)), -1, 2.6))
	}
	part(slate, paint.Blob(-21, -12, -29, -17, -28, -28, -28, -28, -24, -19, -17, -17))
	part(slate, paint.Disc(-17, -11, 7.5))
	part(violet, paint.Blob(-17, -5, -17, -5, -16, -30, 20, -32, 22, -5, 22, -5))
	part(cream.Faded(0.45), paint.Line(-6, -22, 3, -25, 3))
	part(cream, paint.Disc(-20, -12, 2.8))
	part(ink, paint.Disc(-21, -12, 1.4))
}

// drawWasps is a column of them, too tall to jump over, with room to slide under.
func drawWasps(c *paint.Canvas, x, y, run float64) {
	c.Fill(ink.Faded(0.15), paint.Oval(x, y, 16, 3))
	for i := range 3 {
		phase := run/14 + 2*float64(i)
		drawWasp(c, x+3*math.Cos(phase), y-44-33*float64(i)+2*math.Sin(phase), run)
	}
}

func drawWasp(c *paint.Canvas, x, y, run float64) {
	part := c.At(x, y, 1, 1)
	part(cream.Faded(0.85), paint.Blob(-2, -6, -2, -6, -2, -20, 14, -20+5*math.Sin(run/2)))
	part(bark, paint.Polygon(14, -3, 24, 2, 14, 4))
	part(yellow, paint.Oval(0, 0, 17, 10.5))
	part(bark, paint.Line(0, -9, 0, 9, 3))
	part(bark, paint.Line(9, -7, 9, 7, 3))
	part(ink, paint.Oval(-10, -2, 1.8, 2.6))
}

func drawOwl(c *paint.Canvas, x, y float64) {
	part := c.At(x, y, 1, 1)
	part(ink.Faded(0.25), paint.Oval(0, 0, 32, 4))
	part(bark, paint.Polygon(-28, 0, -20, -10, -19, -36, 19, -36, 20, -10, 28, 0))
	part(amber.Toward(timber, 0.5), paint.Oval(0, -36, 19, 5))
	part(timber, paint.Polygon(-21, -84, -23, -106, 0, -94, 23, -106, 21, -84))
	part(timber, paint.Oval(0, -67, 25, 32))
	part(cream.Toward(timber, 0.25), paint.Oval(-2, -55, 15, 17))
	part(timber.Toward(bark, 0.5), paint.Oval(19, -58, 7, 18))
	for _, eye := range []float64{-11, 8} {
		part(cream, paint.Disc(eye, -81, 10))
		part(ink, paint.Disc(eye-2, -80, 4.5))
	}
	part(amber, paint.Polygon(-6, -75, 3, -75, -2, -66))
}

// drawBoat is the boat from astern, with the fox in it.
func drawBoat(c *paint.Canvas, x, y, heel float64) {
	part := c.At(x, y, 1, 1)
	aboard := c.At(x+7*heel, y, 1, 1)
	part(cream.Faded(0.3), paint.Polygon(-26, 2, 26, 2, 52-30*heel, 24, -52-30*heel, 24))
	part(timber, paint.Blob(18*heel, -34, 18*heel, -34, 30, -22, 33, -6, 33, -6, -33, -6, -33, -6, -30, -22))
	part(bark, paint.Blob(15*heel, -28, 15*heel, -28, 24, -19, 27, -8, 27, -8, -27, -8, -27, -8, -24, -19))
	aboard(fur, paint.Oval(0, -17, 11, 14))
	aboard(fur, paint.Polygon(-11, -36, -11, -53, -2, -43, 2, -43, 11, -53, 11, -36))
	aboard(fur, paint.Oval(0, -35, 13, 9.5))
	aboard(fur.Toward(bark, 0.2), paint.Line(2, -9, 17, -20, 9))
	style.Flame(c, x+7*heel+18, y-19, 0.65, -10*heel)
	part(timber.Toward(amber, 0.25), paint.Blob(-33, -9, -33, -9, 33, -9, 33, -9, 26, 8, -26, 8))
}
