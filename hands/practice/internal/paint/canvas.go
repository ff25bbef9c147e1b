// Package paint owns smooth shapes, text and light, drawn straight into the
// planes of a 4:2:0 BT.709 limited-range picture. Whatever the picture's size,
// its coordinates run from 0,0 to Width,Height.
package paint

import (
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/vector"
)

// The size of every canvas in its own units: one unit is a pixel of a default look.
const Width, Height = 640, 360

// A Color is a video colour with an opacity.
type Color struct{ y, cb, cr, alpha uint8 }

// RGB is the opaque colour 0xRRGGBB.
func RGB(hex uint32) Color {
	r, g, b := float64(hex>>16&255)/255, float64(hex>>8&255)/255, float64(hex&255)/255
	y := 0.2126*r + 0.7152*g + 0.0722*b
	return Color{uint8(16.5 + 219*y), uint8(128.5 + 224*(b-y)/1.8556), uint8(128.5 + 224*(r-y)/1.5748), 255}
}

// Faded is the colour at an opacity from 0 to 1.
func (c Color) Faded(opacity float64) Color {
	c.alpha = uint8(255 * opacity)
	return c
}

// Toward is the colour a fraction t of the way to another.
func (c Color) Toward(to Color, t float64) Color {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*t + 0.5) }
	return Color{mix(c.y, to.y), mix(c.cb, to.cb), mix(c.cr, to.cr), mix(c.alpha, to.alpha)}
}

// A Canvas paints on one picture at a time, and keeps its working memory
// between them. The zero value is ready for Use.
type Canvas struct {
	img    *image.YCbCr
	scale  float64         // pixels per unit
	clip   image.Rectangle // in pixels, with even coordinates
	raster vector.Rasterizer
	mask   []uint8
}

// Use makes img the picture to paint on.
func (c *Canvas) Use(img *image.YCbCr) {
	c.img, c.scale = img, float64(img.Rect.Dx())/Width
	c.clip = image.Rect(0, 0, img.Rect.Dx()&^1, img.Rect.Dy()&^1)
}

// Clip confines painting to the rows from top to bottom, until the next Use or Clip.
func (c *Canvas) Clip(top, bottom float64) {
	c.Use(c.img)
	c.clip = c.pixels(0, top, Width, bottom)
}

// Copy replaces all that Clip allows with a picture of the same size.
func (c *Canvas) Copy(src *image.YCbCr) { c.Scroll(src, 0, Height, 0) }

// Scroll replaces the rows from top to bottom with those of a picture of the
// same size, moved to the left by a distance. What leaves comes back on the right.
func (c *Canvas) Scroll(src *image.YCbCr, top, bottom, distance float64) {
	box := c.pixels(0, top, Width, bottom)
	w := box.Dx()
	shift := int(math.Mod(math.Mod(distance, Width)+Width, Width)*c.scale) % w
	for y := box.Min.Y; y < box.Max.Y; y++ {
		rotate(c.img.Y[y*c.img.YStride:][:w], src.Y[y*src.YStride:][:w], shift)
	}
	for y := box.Min.Y / 2; y < box.Max.Y/2; y++ {
		rotate(c.img.Cb[y*c.img.CStride:][:w/2], src.Cb[y*src.CStride:][:w/2], shift/2)
		rotate(c.img.Cr[y*c.img.CStride:][:w/2], src.Cr[y*src.CStride:][:w/2], shift/2)
	}
}

// Wash covers the rows from top to bottom with an opaque vertical gradient.
func (c *Canvas) Wash(top, bottom float64, from, to Color) {
	box := c.pixels(0, top, Width, bottom)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		color := from.Toward(to, float64(y-box.Min.Y)/float64(box.Dy()))
		fillRow(c.img.Y[y*c.img.YStride:][:box.Max.X], color.y)
		fillRow(c.img.Cb[y/2*c.img.CStride:][:box.Max.X/2], color.cb)
		fillRow(c.img.Cr[y/2*c.img.CStride:][:box.Max.X/2], color.cr)
	}
}

// Fill paints a shape.
func (c *Canvas) Fill(color Color, shape Shape) {
	left, top, right, bottom := shape.bounds()
	box := c.pixels(left, top, right, bottom)
	if box.Empty() {
		return
	}
	c.raster.Reset(box.Dx(), box.Dy())
	c.raster.DrawOp = draw.Src
	for _, outline := range shape {
		for i, p := range outline {
			x, y := float32(p.x*c.scale)-float32(box.Min.X), float32(p.y*c.scale)-float32(box.Min.Y)
			if i == 0 {
				c.raster.MoveTo(x, y)
			} else {
				c.raster.LineTo(x, y)
			}
		}
		c.raster.ClosePath()
	}
	area := box.Dx() * box.Dy()
	if len(c.mask) < area {
		c.mask = make([]uint8, area)
	}
	mask := image.Alpha{Pix: c.mask[:area], Stride: box.Dx(), Rect: c.raster.Bounds()}
	c.raster.Draw(&mask, mask.Rect, image.Opaque, image.Point{})
	blend(c.img, box, mask.Pix, color)
}

// A Pen fills shapes that are given in a figure's own coordinates.
type Pen func(Color, Shape)

// At is a pen for a figure that stands on x,y at a scale.
func (c *Canvas) At(x, y, scaleX, scaleY float64) Pen { return Pen(c.Fill).At(x, y, scaleX, scaleY) }

// At is a pen for a part of the figure.
func (p Pen) At(x, y, scaleX, scaleY float64) Pen {
	return func(color Color, s Shape) { p(color, s.At(x, y, scaleX, scaleY)) }
}

// Light shines warm light around x,y. It multiplies what is there, so it
// brings out texture as a lamp does. A strength of 1 is a bright lantern.
func (c *Canvas) Light(x, y, radius, strength float64) {
	box := c.pixels(x-radius, y-radius, x+radius, y+radius)
	shine(c.img, box, int(x*c.scale), int(y*c.scale), int(radius*c.scale), int(strength*256))
}

// pixels is the clipped box around an area, widened to whole chroma samples.
func (c *Canvas) pixels(left, top, right, bottom float64) image.Rectangle {
	down := func(v float64) int { return 2 * int(math.Floor(v*c.scale/2)) }
	up := func(v float64) int { return 2 * int(math.Ceil(v*c.scale/2)) }
	return image.Rect(down(left), down(top), up(right), up(bottom)).Intersect(c.clip)
}
