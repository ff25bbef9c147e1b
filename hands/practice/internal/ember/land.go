package ember

import (
	"image"
	"math"

	"oriel/hands/practice/internal/paint"
)

const foxX, groundY = 150, 286

// The land is four bands of one picture, which scroll at their own speeds. Each
// shows only a plain gradient behind its shapes, so no seam appears between them.
const mountainsTop, forestTop, groundTop = 96, 190, 260

func drawLandLayer(c *paint.Canvas) {
	sky, dawn, mist := paint.RGB(0x4f9fd0), paint.RGB(0xffe2c8), paint.RGB(0x9dc3cf)
	c.Wash(0, 110, sky, paint.RGB(0xb5dbe4))
	c.Wash(110, forestTop, paint.RGB(0xb5dbe4), dawn)
	for _, halo := range []float64{31, 25} {
		c.Fill(cream.Faded(0.22), paint.Disc(468, 64, halo))
	}
	c.Fill(cream, paint.Disc(468, 64, 19))
	for _, cloud := range [][3]float64{{84, 70, 1}, {230, 48, 0.6}, {440, 86, 0.7}, {580, 74, 1.1}} {
		puffs := append(paint.Box(-44, -6, 88, 14, 7), append(paint.Disc(-12, -8, 14), paint.Disc(12, -5, 10)...)...)
		c.Fill(paint.RGB(0xf4fafc), puffs.At(cloud[0], cloud[1], cloud[2], cloud[2]))
	}

	c.Clip(mountainsTop, forestTop)
	for _, peak := range [][2]float64{{40, 66}, {300, 60}, {560, 72}, {160, 90}, {430, 84}} {
		repeated(peak[0], func(x float64) { drawMountain(c, x, forestTop, peak[1]) })
	}
	for x := 0.0; x < paint.Width; x += 128 {
		repeated(x, func(x float64) { c.Fill(mist, paint.Oval(x, forestTop+6, 110, 22+5*math.Sin(x*math.Pi/160))) })
	}

	c.Clip(forestTop, groundTop)
	c.Wash(forestTop, groundTop, mist, mist.Toward(pine, 0.45))
	between := paint.Scatter(1)
	for row, color := range []paint.Color{mist.Toward(pine, 0.35), mist.Toward(pine, 0.65), pine} {
		for x := 0.0; x < paint.Width; x += 16 + 8*float64(row) {
			height := between(30, 44)
			repeated(x+between(0, 12), func(x float64) { c.Fill(color, paint.Pine(x, 246+14*float64(row), 1.25*height)) })
		}
	}

	c.Clip(groundTop, paint.Height)
	path := paint.RGB(0xd9b48c)
	c.Wash(groundTop, 274, grass.Toward(pine, 0.5), grass)
	c.Wash(274, 298, path, path.Toward(timber, 0.2))
	c.Wash(298, paint.Height, grass.Toward(pine, 0.4), pine.Toward(ink, 0.4))
	for range 46 {
		x, y, size := between(0, paint.Width), between(279, 295), between(1.5, 4)
		repeated(x, func(x float64) {
			c.Fill(timber.Faded(0.35), paint.Oval(x, y, size, size/2))
			c.Fill(grass, paint.Oval(x, 274, 4*size, 2))
		})
	}
	for i := range 90 {
		x, y := between(0, paint.Width), between(300, 350)
		repeated(x, func(x float64) {
			c.Fill(grass, paint.Tuft(x, y))
			if i%3 == 0 {
				c.Fill(blossom, paint.Disc(x, y-10, 2))
			}
		})
	}
}

// repeated draws a thing on both sides of the seam where the picture wraps.
func repeated(x float64, draw func(x float64)) {
	draw(x - paint.Width)
	draw(x)
	draw(x + paint.Width)
}

func drawMountain(c *paint.Canvas, x, y, height float64) {
	part := c.At(x, y, height/10, height/10)
	part(paint.RGB(0x8fa9cc), paint.Polygon(-16, 0, -6, -6, -4, -6.5, 0, -10, 5, -6, 7, -5.5, 16, 0))
	part(cream, paint.Polygon(-4, -6.5, 0, -10, 5, -6, 2.5, -6.6, 1, -5.2, -1, -6.8, -2.4, -5.8))
	part(slate.Faded(0.16), paint.Polygon(0, -10, 5, -6, 7, -5.5, 16, 0, 3, 0, 0.5, -4, 1.4, -7))
}

func drawLand(c *paint.Canvas, layer *image.YCbCr, run float64) {
	c.Scroll(layer, 0, mountainsTop, 0)
	c.Scroll(layer, mountainsTop, forestTop, run*0.06)
	c.Scroll(layer, forestTop, groundTop, run*0.3)
	c.Scroll(layer, groundTop, paint.Height, run)
	const apart = 530
	for n := math.Floor(run / apart); n*apart < run+paint.Width; n++ {
		drawCherryTree(c, n*apart+60-run, 268, 1+0.15*math.Sin(2*n))
	}
}

func drawCherryTree(c *paint.Canvas, x, y, size float64) {
	part := c.At(x, y, size, size)
	part(bark, paint.Polygon(-8, 0, -4, -12, -3, -42, -20, -68, -16, -70, 0, -52, 14, -74, 18, -72, 4, -42, 5, -12, 9, 0))
	shade := blossom.Toward(heart, 0.22)
	part(shade, paint.Oval(-26, -74, 25, 17))
	part(shade, paint.Oval(26, -78, 26, 18))
	part(blossom, paint.Oval(0, -96, 32, 22))
	part(blossom, paint.Oval(-29, -81, 19, 13))
	part(blossom, paint.Oval(29, -85, 19, 13))
	part(blossom.Toward(cream, 0.55), paint.Oval(6, -105, 18, 9))
}

func (r *road) draw(c *paint.Canvas) {
	for _, e := range r.enemies {
		switch x := foxX + e.at - r.run; {
		case x < -40 || x > paint.Width+40:
		case e.wasps:
			drawWasps(c, x, groundY, r.run)
		default:
			drawBeetle(c, x, groundY, r.run)
		}
	}
	foxPose{x: foxX, y: groundY, size: 1, run: r.run, height: r.height(), sliding: r.sliding > 0}.draw(c)
}
