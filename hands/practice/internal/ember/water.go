package ember

import (
	"image"
	"math"

	"oriel/hands/practice/internal/paint"
)

const horizon, boatY = 150, 296

func drawWaterLayer(c *paint.Canvas) {
	rose, gold := paint.RGB(0xe08a92), paint.RGB(0xffd0a0)
	c.Wash(0, 96, paint.RGB(0x474f94), rose)
	c.Wash(96, horizon, rose, gold)
	c.Wash(horizon, 200, paint.RGB(0xc995a0), paint.RGB(0x56699f))
	c.Wash(200, paint.Height, paint.RGB(0x56699f), paint.RGB(0x1f3768))
	c.Clip(0, horizon)
	c.Fill(cream.Faded(0.18), paint.Disc(220, horizon-8, 52))
	c.Fill(cream, paint.Disc(220, horizon-8, 32))
	for _, cloud := range [][3]float64{{110, 84, 70}, {150, 96, 46}, {400, 66, 80}, {450, 78, 50}, {280, 118, 44}} {
		c.Fill(gold.Faded(0.45), paint.Line(cloud[0]-cloud[2], cloud[1], cloud[0]+cloud[2], cloud[1], 7))
	}
	for _, isle := range [][3]float64{{70, 60, 20}, {120, 40, 11}, {520, 70, 24}, {580, 44, 14}} {
		c.Fill(slate.Toward(rose, 0.4), paint.Blob(-1, 0, -1, 0, -0.3, -1.2, 0.3, -0.8, 1, 0, 1, 0).At(isle[0], horizon, isle[1], isle[2]))
	}
	c.Clip(horizon, paint.Height)
	between := paint.Scatter(2)
	for range 70 {
		x, y := between(10, 630), horizon+3+between(0, 1)*between(0, 200)
		c.Fill(gold.Faded(between(0.1, 0.35)), paint.Line(x-3-(y-horizon)/14, y, x+3+(y-horizon)/14, y, 1.2))
	}
}

func (s *sea) draw(c *paint.Canvas, layer *image.YCbCr) {
	c.Scroll(layer, stageTop, stageBottom, s.boat*0.06)
	between := paint.Scatter(3)
	for range 36 {
		const span = 1900
		across := math.Mod(math.Mod(between(0, span)-s.boat, span)+span, span) - span/2
		neared := math.Mod(between(0, 1.1)+float64(s.swell)/reefTicks, 1.1)
		x, y, size := project(across, neared)
		c.Fill(cream.Faded(0.4*min(4*neared, 1)), paint.Line(x-16*size, y, x+16*size, y, 2.4*size))
	}
	neared := s.neared()
	if neared >= 0 {
		drawReef(c, green, s.arch-s.boat, neared)
	}
	drawBoat(c, paint.Width/2, boatY+1.5*math.Sin(float64(s.swell)/12), s.heel)
	if s.passed > 0 && neared < 0.08 {
		drawReef(c, cream.Faded(0.8-10*neared), s.lastArch-s.boat, 1+neared)
	}
}

// project places on the screen something to the right of the boat that has come from 0 (far) to 1
// (at the bow).
func project(across, neared float64) (x, y, size float64) {
	size = 1 / (2.6 - 1.6*neared)
	return paint.Width/2 + across*size, horizon + (boatY-horizon)*size, size
}

func drawReef(c *paint.Canvas, arch paint.Color, across, neared float64) {
	x, y, size := project(across, neared)
	risen := min(0.2+8*neared, 1)
	for _, side := range []float64{-1, 1} {
		between := paint.Scatter(uint64(5 + side))
		for along := archReach + 44; along < 1200; along += between(44, 62) {
			at, height := x+side*along*size, between(0.7, 1.4)*size*risen
			if at < -40 || at > paint.Width+40 {
				continue
			}
			c.Fill(rock, paint.Polygon(-32, 2, -22, -16, -8, -28, 6, -24, 20, -12, 32, 2).At(at, y, size, height))
			c.Fill(paint.RGB(0x6d5677), paint.Polygon(-32, 2, -22, -16, -8, -28, -10, -12, -18, 2).At(at, y, size, height))
			c.Fill(cream.Faded(0.5), paint.Line(-30, 3, 30, 3, 3).At(at, y, size, size))
		}
	}
	drawArch(c, arch, x, y, size)
}

// drawArch stands an arch on x,y.
func drawArch(c *paint.Canvas, color paint.Color, x, y, size float64) {
	const inner, outer, posts, steps = archReach - 4, archReach + 16, 46, 16
	outline := []float64{outer, 0}
	bend := func(radius, angle float64) {
		outline = append(outline, radius*math.Cos(angle), -posts-radius*math.Sin(angle))
	}
	for i := range steps + 1 {
		bend(outer, math.Pi*float64(i)/steps)
	}
	outline = append(outline, -outer, 0, -inner, 0)
	for i := range steps + 1 {
		bend(inner, math.Pi*float64(steps-i)/steps)
	}
	c.Fill(color, paint.Polygon(append(outline, inner, 0)...).At(x, y, size, size))
}

// drawBeacon stands the tower and its island on x,y.
func drawBeacon(c *paint.Canvas, x, y, size float64, lit bool) {
	part := c.At(x, y, size, size)
	part(rock, paint.Blob(-190, 24, -190, 24, -140, -10, -40, -18, 110, -16, 190, 24, 190, 24, 0, 34))
	part(grass.Toward(rock, 0.5), paint.Oval(0, 0, 132, 14))
	part(paint.RGB(0xd8c0b8), paint.Polygon(-72, 0, -40, -196, 40, -196, 72, 0))
	part(paint.RGB(0xb0606a), paint.Polygon(-54.4, -108, -49, -141, 49, -141, 54.4, -108))
	part(rock.Faded(0.25), paint.Polygon(20, -196, 40, -196, 72, 0, 40, 0))
	part(bark, paint.Box(-52, -204, 104, 10, 4))
	part(bark, paint.Polygon(-30, -218, 30, -218, 18, -203, -18, -203))
	part(ink, paint.Box(-7, -178, 14, 24, 7))
	door := ink
	if lit {
		door = amber
		c.Light(x, y-232*size, 90*size, 0.5)
		style.Flame(c, x, y-217*size, 1.7*size, 2)
	}
	part(door, paint.Arch(0, 0, 96, 96))
}
