package lantern

import (
	"math"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/paint"
)

// The R2 gauge on the hall's wall.
const gaugeLeft, gaugeTop, gaugeWidth, gaugeHeight = 240, 76, 160, 16

// drawFittings is the part of a room that changes only with progress.
func (s still) drawFittings(c *paint.Canvas) {
	switch roomID(s.place) {
	case garden:
		drawSideDoor(c, s.doorOpen)
	case hall:
		drawSideDoor(c, s.doorOpen)
		for _, b := range braziers[:s.lit] {
			c.Light(b.x, b.y-46, 140, 0.7)
		}
		c.Fill(brass, paint.Box(223, 47, 194, 72, 9))
		c.Fill(ink, paint.Box(224, 48, 192, 70, 8))
		c.Fill(cream, paint.Centred(320, 68, 15, "R2"))
		for i, label := range []string{"0", "0.5", "1"} {
			c.Fill(haze, paint.Centred(gaugeLeft+gaugeWidth*float64(i)/2, 111, 14, label))
		}
	case pier:
		x := pierGate.x - 7
		if s.doorOpen {
			c.Fill(brass, paint.Arch(x, 146, 48, 66))
			c.Light(x, 130, 80, 0.5)
			return
		}
		for bar := -16.0; bar <= 16; bar += 8 {
			c.Fill(brass, paint.Line(x+bar, 82+bar*bar/40, x+bar, 144, 2.5))
		}
		c.Fill(brass, append(paint.Line(x-23, 106, x+23, 106, 2.5), paint.Line(x-23, 130, x+23, 130, 2.5)...))
	}
}

func drawSideDoor(c *paint.Canvas, open bool) {
	const top, bottom = doorY - doorHalfSpan, doorY + doorHalfSpan
	if open {
		c.Fill(brass.Faded(0.5), paint.Box(612, top, 28, bottom-top, 0))
		c.Light(640, doorY, 90, 0.9)
	} else {
		for y := top + 2.0; y < bottom; y += 11 {
			c.Fill(timber, paint.Box(612, y, 24, 9, 2))
		}
		c.Fill(bark, paint.Line(624, top, 624, bottom, 4))
		c.Fill(brass, paint.Disc(624, doorY-4, 5))
	}
	for _, y := range []float64{top, bottom + 14} {
		c.Fill(slate, paint.Box(610, y-22, 28, 26, 3))
		c.Fill(stone, paint.Box(607, y-26, 34, 9, 3))
	}
}

// drawLive is the part of a room that can change from one frame to the next.
func (w *world) drawLive(c *paint.Canvas, state pad.State) {
	c.Clip(stageTop, stageBottom)
	squeeze := float64(state.R2) / math.MaxUint8
	hero := pose{spot: w.hero, size: 1, facing: w.facing, stride: w.stride}
	flare := squeeze
	if state.Buttons&^(pad.Up|pad.Down|pad.Left|pad.Right) != 0 {
		hero.lift, flare = 7, max(flare, 0.6) // every button gets an answer, even where it does nothing
	}
	c.Light(hero.lantern().x, hero.lantern().y+6, 92+4*float64(w.catches())+20*flare, 1+0.7*flare)

	if ring, ok := w.ring(); ok && !w.doorOpen() {
		c.Fill(mint.Faded(0.14), paint.Oval(ring.x, ring.y, 31, 16))
		c.Fill(mint, paint.Ring(ring.x, ring.y, 32, 17, 4.5))
	}
	switch w.room {
	case garden:
		for i, firefly := range fireflies {
			if !w.caught[i] {
				drawFirefly(c, firefly, w.draught(i))
				drawSparks(c, mint, spot{firefly.x, firefly.y - 22}, w.ticks)
			}
		}
	case hall:
		w.drawFires(c)
	}
	if w.doorOpen() {
		w.drawWayOut(c)
	}
	hero.draw(c)
}

// draught is how far the hero's walking stirs the nth light thing, from -1 to 1.
func (w *world) draught(n int) float64 { return math.Sin(w.stride/24 + 2*float64(n)) }

func (w *world) drawFires(c *paint.Canvas) {
	for i, b := range braziers[:w.lit] {
		style.Flame(c, b.x, b.y-40, 1.3, 3*w.draught(i))
		drawSparks(c, cream, spot{b.x, b.y - 68}, w.ticks)
	}
	c.Fill(slate, paint.Box(gaugeLeft, gaugeTop, gaugeWidth, gaugeHeight, 3))
	if w.doorOpen() {
		return
	}
	b := braziers[w.lit]
	if w.kindled > 0 {
		style.Flame(c, b.x, b.y-40, 0.3+float64(w.kindled)/kindleTicks, 0)
	}
	c.Fill(mint, paint.Box(gaugeLeft+gaugeWidth*(b.travel-flameLeeway), gaugeTop, gaugeWidth*2*flameLeeway, gaugeHeight, 0))
	needle := gaugeLeft + gaugeWidth*w.squeeze
	c.Fill(ink, paint.Line(needle, gaugeTop-1, needle, gaugeTop+gaugeHeight+1, 6))
	c.Fill(amber, paint.Line(needle, gaugeTop-1, needle, gaugeTop+gaugeHeight+1, 3))
}

func (w *world) drawWayOut(c *paint.Canvas) {
	if w.room != pier {
		c.Fill(mint, paint.Polygon(-15, -6, 0, -6, 0, -15, 17, 0, 0, 15, 0, 6, -15, 6).At(612, doorY-4, 1, 1))
		return
	}
	c.Fill(mint, paint.Polygon(-6, 15, -6, 0, -15, 0, 0, -17, 15, 0, 6, 0, 6, 15).At(pierGate.x-7, 166, 1, 1))
	c.Fill(amber, paint.Box(0, stageTop, paint.Width*float64(w.gateOpen)/gateTicks, 5, 0))
}
