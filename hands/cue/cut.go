package cue

import (
	"bytes"
	"image"
	"image/png"
	"math"
)

// Cut makes a patch of a crop of an image, which shows that box of the frame.
// It tells the figure from its background by what lies around the crop.
func Cut(img *image.YCbCr, shows, crop Box) (Patch, error) {
	size := img.Rect.Size()
	toPixel := func(v float64, n int) int { return min(int(math.Round(v*float64(n))), n) }
	r := image.Rect(toPixel(crop[0], size.X), toPixel(crop[1], size.Y), toPixel(crop[0]+crop[2], size.X), toPixel(crop[1]+crop[3], size.Y))
	xScale, yScale := shows[2]/float64(size.X), shows[3]/float64(size.Y)
	patch := Patch{Crop: Box{
		round(shows[0] + float64(r.Min.X)*xScale), round(shows[1] + float64(r.Min.Y)*yScale),
		round(float64(r.Dx()) * xScale), round(float64(r.Dy()) * yScale),
	}}
	if err := patch.checkSize(); err != nil {
		return Patch{}, err
	}
	shrink := max(1, math.Sqrt(float64(r.Dx()*r.Dy())/maxPatchPixels), float64(max(r.Dx(), r.Dy()))/maxPatchSide)
	w, h := max(int(float64(r.Dx())/shrink), 1), max(int(float64(r.Dy())/shrink), 1)

	around := surroundings(img, r, w, h)
	figure := around.figure()
	pixels := image.NewNRGBA(image.Rect(0, 0, w, h))
	for y := range h {
		for x := range w {
			i := around.index(x, y)
			rgb := around.shades[i].rgb()
			if !figure[i] {
				rgb.A = backgroundAlpha
			}
			pixels.SetNRGBA(x, y, rgb)
		}
	}
	var encoded bytes.Buffer
	err := png.Encode(&encoded, pixels)
	patch.PNG = encoded.Bytes()
	return patch, err
}

// backgroundAlpha leaves the background faintly visible where a patch is drawn.
const backgroundAlpha = 64

// A cutting is a patch's pixels with a margin of what lay around it.
type cutting struct {
	inner  image.Rectangle
	w, h   int
	shades []shade
	known  []bool // This is false beyond the picture's edge.
}

func (c *cutting) index(x, y int) int { return (y+c.inner.Min.Y)*c.w + x + c.inner.Min.X }

func (c *cutting) inside(i int) bool { return image.Pt(i%c.w, i/c.w).In(c.inner) }

// surroundings scales r of the image to w×h, and its margin alike.
func surroundings(img *image.YCbCr, r image.Rectangle, w, h int) *cutting {
	margin := max(min(w, h)/5, 3)
	c := &cutting{inner: image.Rect(margin, margin, margin+w, margin+h), w: w + 2*margin, h: h + 2*margin}
	whole := levelOf(img, image.Rectangle{Max: img.Rect.Size()})
	xStep, yStep := float64(r.Dx())/float64(w), float64(r.Dy())/float64(h)
	left, top := float64(r.Min.X)-float64(margin)*xStep, float64(r.Min.Y)-float64(margin)*yStep
	var view window
	view.scale(&whole, left, top, float64(c.w)*xStep, float64(c.h)*yStep, image.Pt(c.w, c.h))
	for y := range c.h {
		for x := range c.w {
			middleX, middleY := left+(float64(x)+0.5)*xStep, top+(float64(y)+0.5)*yStep
			c.shades = append(c.shades, view.scaled.shade(x, y))
			c.known = append(c.known, middleX > 0 && middleY > 0 && middleX < float64(whole.w) && middleY < float64(whole.h))
		}
	}
	return c
}
