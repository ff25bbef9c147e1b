package video

import (
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// An Overlay is what is done to a picture to help its reader see and aim. The frame stays as it is.
type Overlay struct {
	Brighten bool
	// Grid draws rulers in fractions of the picture, in yellow along the top and left.
	// A crop also gets them in fractions of the frame, in cyan along the bottom and right.
	Grid     bool
	Outlines []Outline
}

// An Outline is a box of the frame, green if it is lit and else magenta.
type Outline struct {
	Box   [4]float64
	Label string
	Lit   bool
	Cross *[2]float64 // This place is marked, if it is set.
}

// An ink is Y, Cb and Cr.
type ink [3]byte

var (
	plain   = ink{white, noColour, noColour}
	dark    = ink{black, noColour, noColour}
	yellow  = ink{219, 16, 138}
	cyan    = ink{188, 154, 16}
	green   = ink{173, 42, 26}
	magenta = ink{110, 196, 220}
)

const glyphWidth, glyphHeight = 8, 16

// Empty reports whether it draws nothing.
func (o Overlay) Empty() bool { return !o.Brighten && !o.Grid && len(o.Outlines) == 0 }

// draw paints on planes that show that box of the frame.
func (o Overlay) draw(p planes, shows [4]float64) {
	size := sizeOf(p)
	toPixel := func(x, y float64) image.Point {
		return image.Pt(int(math.Round((x-shows[0])/shows[2]*float64(size.X))), int(math.Round((y-shows[1])/shows[3]*float64(size.Y))))
	}
	if o.Brighten {
		brighten(p)
	}
	if o.Grid {
		drawGrid(p, shows)
	}
	for _, outline := range o.Outlines {
		colour, b := magenta, outline.Box
		if outline.Lit {
			colour = green
		}
		r := image.Rectangle{toPixel(b[0], b[1]), toPixel(b[0]+b[2], b[1]+b[3])}
		if !r.Overlaps(image.Rectangle{Max: size}) {
			continue
		}
		paintRect(p, image.Rect(r.Min.X, r.Min.Y, r.Max.X, r.Min.Y+2), colour)
		paintRect(p, image.Rect(r.Min.X, r.Max.Y-2, r.Max.X, r.Max.Y), colour)
		paintRect(p, image.Rect(r.Min.X, r.Min.Y, r.Min.X+2, r.Max.Y), colour)
		paintRect(p, image.Rect(r.Max.X-2, r.Min.Y, r.Max.X, r.Max.Y), colour)
		if outline.Cross != nil {
			at := toPixel(outline.Cross[0], outline.Cross[1])
			paintRect(p, image.Rect(-6, -1, 6, 1).Add(at), colour)
			paintRect(p, image.Rect(-1, -6, 1, 6).Add(at), colour)
		}
		corner := image.Pt(r.Min.X, r.Min.Y-glyphHeight)
		if corner.Y < 0 {
			corner.Y = r.Max.Y
		}
		tag(p, corner, outline.Label, colour)
	}
}

func drawGrid(p planes, shows [4]float64) {
	size := sizeOf(p)
	ticks(0, 1, size.X, 4*glyphWidth, func(x int, label string) {
		dots(p, image.Pt(x, 0), image.Pt(0, 1))
		tag(p, image.Pt(x-len(label)*glyphWidth/2, 0), label, yellow)
	})
	ticks(0, 1, size.Y, glyphHeight+4, func(y int, label string) {
		dots(p, image.Pt(0, y), image.Pt(1, 0))
		tag(p, image.Pt(0, y-glyphHeight/2), label, yellow)
	})
	if shows == whole {
		return
	}
	ticks(shows[0], shows[2], size.X, 6*glyphWidth, func(x int, label string) {
		paintRect(p, image.Rect(x-1, size.Y-glyphHeight-6, x+1, size.Y), cyan)
		tag(p, image.Pt(x-len(label)*glyphWidth/2, size.Y), label, cyan)
	})
	ticks(shows[1], shows[3], size.Y, 2*glyphHeight, func(y int, label string) {
		paintRect(p, image.Rect(size.X-len(label)*glyphWidth-6, y-1, size.X, y+1), cyan)
		tag(p, image.Pt(size.X, y-glyphHeight/2), label, cyan)
	})
}

// ticks visits round fractions within a span that is shown in n pixels, at least room pixels apart and at most ten.
func ticks(start, length float64, n, room int, visit func(pixel int, label string)) {
	for _, step := range [...]int{5, 10, 20, 50, 100, 200, 500} { // These are thousandths.
		if share := float64(step) / 1000 / length; share < 0.099 || share*float64(n) < float64(room) {
			continue
		}
		for at := (int(start*1000)/step + 1) * step; float64(at) < (start+length)*1000-0.5; at += step {
			v := float64(at) / 1000
			visit(int(math.Round((v-start)/length*float64(n))), strings.TrimPrefix(strconv.FormatFloat(v, 'f', -1, 64), "0"))
		}
		return
	}
}

// dots draws a dotted line that shows on light and dark, and hides little.
func dots(p planes, from, step image.Point) {
	for n, at := 0, from; at.In(image.Rectangle{Max: sizeOf(p)}); n, at = n+1, at.Add(step) {
		if sample := &p[0].Row(at.Y)[at.X]; n%6 < 3 && *sample > 128 {
			*sample -= 90
		} else if n%6 < 3 {
			*sample += 90
		}
	}
}

func paintRect(p planes, r image.Rectangle, colour ink) {
	r = r.Intersect(image.Rectangle{Max: sizeOf(p)})
	for y := r.Min.Y; y < r.Max.Y; y++ {
		fill(p[0].Row(y)[r.Min.X:r.Max.X], colour[0])
		fill(p[1].Row(y / 2)[r.Min.X/2:(r.Max.X+1)/2], colour[1])
		fill(p[2].Row(y / 2)[r.Min.X/2:(r.Max.X+1)/2], colour[2])
	}
}

// tag writes dark text on a coloured plate, moved inside the picture if need be.
func tag(p planes, corner image.Point, text string, colour ink) {
	plate := image.Pt(font.MeasureString(inconsolata.Bold8x16, text).Ceil(), glyphHeight)
	room := sizeOf(p).Sub(plate)
	corner = image.Pt(max(min(corner.X, room.X), 0), max(min(corner.Y, room.Y), 0))
	paintRect(p, image.Rectangle{corner, corner.Add(plate)}, colour)
	write(p, corner, text, dark)
}

// write draws as much of a text as fits, in the ink's brightness.
func write(p planes, corner image.Point, text string, colour ink) {
	luma := &image.Gray{Pix: p[0].Pix, Stride: p[0].Stride, Rect: image.Rectangle{Max: sizeOf(p)}}
	pen := font.Drawer{
		Dst: luma, Src: image.NewUniform(color.Gray{Y: colour[0]}), Face: inconsolata.Bold8x16, Dot: fixed.P(corner.X, corner.Y+13),
	}
	pen.DrawString(text)
}
