package lantern

import "oriel/hands/practice/internal/paint"

const horizon = 232

func drawCoastAtNight(c *paint.Canvas) {
	c.Wash(0, 130, ink, night.Toward(slate, 0.3))
	c.Wash(130, horizon, night.Toward(slate, 0.3), paint.RGB(0x66558f))
	drawStars(c, 200, 110)
	drawMoon(c, 96, 66, 22)
	c.Wash(horizon, paint.Height, water, ink)
	drawRipples(c, haze, area{120, horizon + 4, 560, 350}, 70)
	drawHeadlands(c, night, stone, ink)
	drawWatcher(c, 0.85)
}

func drawCoastAtDawn(c *paint.Canvas) {
	rose, gold := paint.RGB(0xd9949a), paint.RGB(0xffd596)
	c.Wash(0, 140, paint.RGB(0x55559c), rose)
	c.Wash(140, horizon, rose, gold)
	drawStars(c, 50, 24)
	c.Light(320, horizon, 130, 0.08)
	c.Fill(cream, paint.Disc(320, horizon, 34))
	c.Wash(horizon, paint.Height, paint.RGB(0xb98fa6), slate)
	drawRipples(c, cream, area{120, horizon + 4, 560, 350}, 60)
	drawRipples(c, cream, area{300, horizon + 2, 340, 275}, 30)
	for _, boat := range [][3]float64{{226, 254, 1}, {392, 246, 0.7}, {442, 260, 1.1}} {
		part := c.At(boat[0], boat[1], boat[2], boat[2])
		part(bark, paint.Polygon(-15, -4, 17, -5, 10, 2, -11, 2))
		part(cream, paint.Polygon(0, -34, 0, -6, -14, -6))
		part(amber, paint.Polygon(2, -29, 14, -7, 2, -6))
	}
	style.Beams(c, 560, 96, 150)
	drawHeadlands(c, slate, cream, amber)
	c.Light(560, 96, 52, 0.45)
	drawWatcher(c, 0.12)
}

// drawHeadlands is the lighthouse on its rock, and the near hill.
func drawHeadlands(c *paint.Canvas, rock, tower, glass paint.Color) {
	c.Fill(rock, paint.Blob(458, 262, 458, 262, 492, 244, 504, 206, 570, 202, 680, 214, 680, 270, 560, 268))
	c.Fill(ink.Faded(0.25), paint.Blob(500, 263, 500, 263, 560, 246, 590, 222, 680, 226, 680, 270, 560, 268))
	c.Fill(rock, paint.Pine(606, 212, 40))
	c.Fill(rock, paint.Pine(628, 216, 54))
	c.Fill(tower, paint.Polygon(547, 110, 573, 110, 582, 212, 538, 212))
	for _, y := range []float64{128, 168} {
		half := func(y float64) float64 { return 13 + 9*(y-110)/102 }
		c.Fill(timber, paint.Polygon(560-half(y), y+4, 560+half(y-4), y-4, 560+half(y+16), y+16, 560-half(y+24), y+24))
	}
	c.Fill(ink.Faded(0.2), paint.Polygon(565, 110, 573, 110, 582, 212, 568, 212))
	c.Fill(ink, paint.Arch(558, 212, 10, 16))
	c.Fill(bark, paint.Box(548, 84, 24, 24, 0))
	c.Fill(glass, paint.Box(550, 87, 20, 18, 0))
	c.Fill(timber, paint.Box(541, 106, 38, 5, 2))
	c.Fill(timber, paint.Blob(544, 86, 544, 86, 552, 74, 560, 68, 560, 68, 568, 74, 576, 86, 576, 86))

	c.Fill(moss, paint.Blob(-60, 262, 70, 258, 170, 282, 230, 350, 300, 380, -60, 420))
	c.Fill(pine, paint.Blob(-60, 330, 60, 310, 170, 336, 240, 380, -60, 420))
	c.Fill(pine, paint.Pine(14, 280, 130))
	between := paint.Scatter(3)
	for range 26 {
		x := between(10, 170)
		c.Fill(leaf, paint.Tuft(x, between(274+x/7, 322)))
	}
}

func drawWatcher(c *paint.Canvas, glow float64) {
	hero := pose{spot: spot{92, 288}, size: 2.1, facing: 1}
	c.Light(hero.lantern().x, hero.lantern().y, 120, glow)
	hero.draw(c)
}
