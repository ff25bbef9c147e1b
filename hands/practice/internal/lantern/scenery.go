package lantern

import (
	"math"

	"oriel/hands/practice/internal/paint"
)

func drawGarden(c *paint.Canvas) {
	between := paint.Scatter(4)
	c.Wash(0, 110, ink, slate)
	drawStars(c, 80, 50)
	drawMoon(c, 400, 54, 11)
	for x := 0.0; x < paint.Width; x += between(22, 48) {
		c.Fill(night, paint.Pine(x, 108, between(36, 70)))
	}
	c.Wash(104, paint.Height, moss, moss.Toward(pine, 0.55))
	for x := 0.0; x < 660; x += between(20, 30) {
		r := between(14, 20)
		c.Fill(pine, paint.Oval(x, 102, r+4, r))
		c.Fill(moss.Faded(0.6), paint.Oval(x-3, 102-r/2, r*0.6, r*0.3))
	}
	for range 110 {
		c.Fill(leaf.Faded(between(0.4, 0.9)), paint.Tuft(between(0, 600), between(128, 316)))
	}
	for range 40 {
		x, y := between(10, 590), between(130, 306)
		c.Fill(leaf, paint.Line(x, y, x, y+5, 1))
		c.Fill(lilac, paint.Disc(x, y, 2.2))
		c.Fill(cream, paint.Disc(x, y, 0.8))
	}
	for x := 20.0; x < 620; x += 31 {
		y, rx := doorY+11-11*math.Cos(x*math.Pi/320)+between(-3, 3), between(10, 13)
		c.Fill(pine, paint.Oval(x, y+2, rx, 6.5))
		c.Fill(stone.Toward(moss, 0.35), paint.Oval(x, y, rx, 6.5))
	}
	drawPond(c)
	for y := 104.0; y < 340; y += 17 {
		if math.Abs(y-doorY+8) > doorHalfSpan+4 {
			c.Fill(pine, paint.Oval(630+between(-3, 3), y, 24, 17))
			c.Fill(moss.Faded(0.6), paint.Oval(624, y-7, 11, 4))
		}
	}
	for x := 0.0; x < 640; x += between(26, 44) {
		c.Fill(pine.Toward(ink, 0.4), paint.Oval(x, 322, 28, between(11, 19)))
	}
}

func drawPond(c *paint.Canvas) {
	between := paint.Scatter(5)
	x, y, rx, ry := pond.x, pond.y, pond.radius-6, pond.radius-14
	c.Fill(water, paint.Oval(x, y, rx, ry))
	drawRipples(c, haze, area{x - 20, y - 18, x + 20, y + 18}, 8)
	c.Fill(cream.Faded(0.7), paint.Oval(x+12, y-8, 6, 4))
	c.Fill(leaf, paint.Oval(x-13, y+7, 9, 5))
	c.Fill(lilac, paint.Polygon(-3, 0, -6, -5, -2, -3, 0, -7, 2, -3, 6, -5, 3, 0).At(x-13, y+8, 1, 1))
	for turn := 0.0; turn < 1; turn += 1.0 / 20 {
		sin, cos := math.Sincos(2 * math.Pi * turn)
		c.Fill(stone.Toward(slate, between(0, 1)), paint.Oval(x+rx*cos, y+ry*sin, between(5.5, 7.5), between(4, 5)))
	}
}

// drawCourses lays staggered blocks, such as bricks or floorboards, from top to bottom.
func drawCourses(c *paint.Canvas, top, bottom, width, height float64, from, to paint.Color) {
	between := paint.Scatter(6)
	for y, shift := top, 0.0; y < bottom; y, shift = y+height, width/2-shift {
		for x := -shift; x < paint.Width; x += width {
			c.Fill(from.Toward(to, between(0, 1)), paint.Box(x+0.8, y+0.8, width-1.6, height-1.6, 2))
		}
	}
}

func drawHall(c *paint.Canvas) {
	const wallFoot = 142
	c.Wash(0, paint.Height, night.Toward(ink, 0.4), night)
	drawCourses(c, stageTop, wallFoot, 40, 16, night, night.Toward(slate, 0.55))
	drawCourses(c, wallFoot, stageBottom, 64, 29, slate.Toward(night, 0.45), slate)
	c.Fill(ink.Faded(0.5), paint.Box(0, wallFoot-3, paint.Width, 8, 0))
	c.Fill(brass.Toward(bark, 0.5), paint.Box(30, doorY-4, 560, 48, 3))
	c.Fill(paint.RGB(0x43305e), paint.Box(33, doorY-1, 554, 42, 2))
	for x := 58.0; x < 580; x += 36 {
		c.Fill(brass.Faded(0.3), paint.Polygon(0, -9, 9, 0, 0, 9, -9, 0).At(x, doorY+20, 1, 1))
	}
	for _, x := range []float64{70, 570} {
		c.Fill(stone, paint.Arch(x, 122, 48, 78))
		c.Fill(water, paint.Arch(x, 118, 40, 70))
		c.Fill(cream, append(paint.Disc(x-9, 68, 1.2), paint.Disc(x+11, 98, 1)...))
		c.Fill(stone, append(paint.Line(x, 48, x, 118, 2.5), paint.Line(x-20, 82, x+20, 82, 2.5)...))
		c.Fill(haze.Faded(0.07), paint.Polygon(x-20, 148, x+20, 148, x+6, 206, x-46, 206))
	}
	for _, b := range braziers {
		part := c.At(b.x, b.y, 1, 1)
		part(stone.Toward(night, 0.4), paint.Arch(0, -18, 68, 92))
		part(night.Toward(ink, 0.4), paint.Arch(0, -18, 58, 86))
		part(ink.Faded(0.4), paint.Oval(0, 1, 22, 5))
		part(stone, paint.Polygon(-6, -24, 6, -24, 7, -6, 15, 1, -15, 1, -7, -6))
		part(timber, append(paint.Line(-13, -38, 8, -44, 5), paint.Line(-8, -44, 13, -38, 5)...))
		part(brass.Toward(bark, 0.35), paint.Blob(-23, -38, -23, -38, 23, -38, 23, -38, 17, -20, -17, -20))
		part(brass, paint.Line(-23, -38, 23, -38, 3.5))
	}
	c.Fill(night.Toward(ink, 0.5), paint.Polygon(610, 142, 640, 120, 640, 316, 610, 316))
}

func drawPier(c *paint.Canvas) {
	between := paint.Scatter(7)
	c.Wash(0, 96, ink, paint.RGB(0x514a85))
	drawStars(c, 86, 50)
	drawMoon(c, 250, 60, 14)
	c.Wash(96, paint.Height, water, night)
	drawRipples(c, haze, area{0, 100, 640, 316}, 110)
	drawRipples(c, cream, area{236, 98, 264, 180}, 26)

	x := pierGate.x - 7 // the middle of the walkway
	c.Fill(ink.Toward(night, 0.6), paint.Blob(x-120, 156, x-120, 156, x-84, 108, x+70, 100, x+130, 158, x+130, 158, x, 164))
	c.Fill(stone, paint.Polygon(x-52, 20, x+52, 20, x+62, 146, x-62, 146))
	c.Fill(timber, paint.Polygon(x-54, 48, x+52, 24, x+55, 54, x-57, 80))
	c.Fill(ink.Faded(0.2), paint.Polygon(x+32, 20, x+52, 20, x+62, 146, x+38, 146))
	c.Fill(slate, paint.Arch(x, 146, 60, 72))
	c.Fill(ink, paint.Arch(x, 146, 48, 66))

	c.Fill(ink.Faded(0.45), paint.Box(84, 262, x-48, 30, 6))
	for post := 96.0; post < x+40; post += 65 {
		c.Fill(bark, paint.Box(post-4, 260, 8, 30, 2))
		c.Fill(haze.Faded(0.3), paint.Line(post-9, 290, post+9, 290, 1.3))
	}
	c.Fill(bark, append(paint.Box(x-28, 146, 56, 100, 0), paint.Box(88, 232, x-58, 46, 0)...))
	for y := 146.0; y < 230; y += 10.7 {
		c.Fill(timber.Toward(bark, between(0, 0.4)), paint.Box(x-30+between(-1, 1), y, 60, 9.5, 1.5))
	}
	for plank := 86.0; plank < x+22; plank += 14 {
		c.Fill(timber.Toward(bark, between(0, 0.4)), paint.Box(plank, 231+between(-1, 1), 12.8, 43, 1.5))
	}
	for post := 226.0; post < x-40; post += 65 {
		c.Fill(brass.Toward(bark, 0.4), paint.Blob(post, 218, post, 218, post-32, 232, post-65, 218, post-65, 218, post-32, 228))
		c.Fill(timber, append(paint.Box(post-3, 213, 6, 21, 2), paint.Box(post-68, 213, 6, 21, 2)...))
	}
	c.Fill(timber, append(paint.Line(96, 236, 96, 160, 6), paint.Line(90, 166, 132, 166, 5)...))
	c.Fill(brass, paint.Disc(122, 196, 3.5))
	c.Fill(amber.Toward(brass, 0.5), paint.Blob(-14, 25, -14, 25, -8, 17, -8, 0, 8, 0, 8, 17, 14, 25, 14, 25).At(122, 169, 1, 1))
}

func drawLampRoom(c *paint.Canvas) {
	const sill, wallFoot = 176, 204
	c.Wash(0, 140, ink, paint.RGB(0x66558f))
	drawStars(c, 120, 80)
	drawMoon(c, 96, 76, 15)
	c.Wash(140, sill, water, night)
	drawRipples(c, haze, area{0, 143, 640, sill}, 40)
	for _, x := range []float64{170, 462, 556} {
		c.Fill(haze.Faded(0.7), paint.Polygon(0, -14, 0, -2, -7, -2).At(x, 154, 1, 1))
		c.Fill(ink, paint.Polygon(-8, -1, 7, -1, 4, 2, -6, 2).At(x, 154, 1, 1))
	}
	c.Wash(sill, paint.Height, bark, bark.Toward(ink, 0.6))
	for x := 0.0; x <= paint.Width; x += 128 {
		c.Fill(bark, paint.Polygon(-4, sill, -4, 62, -30, 36, -64, 30, 64, 30, 30, 36, 4, 62, 4, sill).At(x, 0, 1, 1))
	}
	c.Fill(timber, paint.Box(0, sill-3, paint.Width, 6, 0))
	drawCourses(c, wallFoot, stageBottom, 128, 14, bark, bark.Toward(timber, 0.55))

	part := c.At(lampRing.x, 214, 1, 1)
	tarnish := brass.Toward(bark, 0.4)
	part(ink.Faded(0.4), paint.Oval(0, 0, 58, 8))
	part(tarnish, paint.Polygon(-22, -40, 22, -40, 18, -16, 44, -6, 44, 0, -44, 0, -44, -6, -18, -16))
	part(haze.Faded(0.4), paint.Oval(0, -88, 46, 54))
	for y := -120.0; y < -50; y += 16 {
		half := 44 * math.Cos(math.Asin((y+88)/54))
		part(haze.Faded(0.45), paint.Line(-half, y, half, y, 1.5))
	}
	part(brass, paint.Ring(0, -88, 47, 55, 3))
	part(slate, paint.Disc(0, -88, 19))
	part(brass, paint.Ring(0, -88, 21, 21, 3))
	part(cream.Faded(0.5), paint.Line(-31, -100, -23, -118, 3))
	part(brass, paint.Box(-32, -44, 64, 9, 4))
	part(tarnish, paint.Blob(-30, -132, -30, -132, -16, -152, 16, -152, 30, -132, 30, -132))
	part(brass, paint.Disc(0, -155, 5))
}
