package cue

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

// A sprite is a patch's pixels, summed so that any rectangle's mean takes four look-ups.
type sprite struct {
	w, h     int
	sums     [][5]float64    // Y, Cb, Cr, figure and what that encloses, of all above and left of each corner
	bounds   image.Rectangle // of the figure
	breadth  float64         // about how far it is across the figure: a ball's diameter, or two strokes of a letter
	mirrored bool
}

//go:norace
func newSprite(patch Patch) *sprite {
	img, err := png.Decode(bytes.NewReader(patch.PNG))
	if err != nil {
		panic("cue: a patch that CheckSet did not pass: " + err.Error())
	}
	s := &sprite{w: img.Bounds().Dx(), h: img.Bounds().Dy()}
	c := cutting{inner: image.Rect(0, 0, s.w, s.h), w: s.w, h: s.h, shades: make([]shade, s.w*s.h)}
	figure, outside := make([]float64, s.w*s.h), make([]float64, s.w*s.h)
	var border []int
	var area, edge float64
	for i := range figure {
		x, y := i%s.w, i/s.w
		rgb := color.NRGBAModel.Convert(img.At(x, y)).(color.NRGBA)
		c.shades[i], figure[i] = shadeOf(rgb.R, rgb.G, rgb.B), float64(rgb.A/128)
		area, edge = area+figure[i], edge+math.Abs(figure[i]-figure[i-min(x, 1)])+math.Abs(figure[i]-figure[i-min(y, 1)*s.w])
		if figure[i] == 1 {
			s.bounds = s.bounds.Union(image.Rect(x, y, x+1, y+1))
		} else if !image.Pt(x, y).In(c.inner.Inset(1)) {
			border, outside[i] = append(border, i), 1
		}
	}
	s.breadth = min(math.Sqrt(area), 7*area/max(edge, 1))
	c.flood(border, func(_, i int) bool {
		enter := figure[i]+outside[i] == 0
		outside[i] = 1 - figure[i]
		return enter
	})
	s.sums = make([][5]float64, (s.w+1)*(s.h+1))
	for y := range s.h {
		var row [5]float64
		for x := range s.w {
			at := y*s.w + x
			for i, v := range [...]float64{c.shades[at][0], c.shades[at][1], c.shades[at][2], figure[at], 1 - outside[at]} {
				row[i] += v
				s.sums[(y+1)*(s.w+1)+x+1][i] = s.sums[y*(s.w+1)+x+1][i] + row[i]
			}
		}
	}
	return s
}

// sum is that of all above and left of a point between corners.
//
//go:norace
func (s *sprite) sum(x, y float64) (sum [5]float64) {
	left, top := min(int(x), s.w-1), min(int(y), s.h-1)
	u, v := x-float64(left), y-float64(top)
	upper, lower := s.sums[top*(s.w+1)+left:], s.sums[(top+1)*(s.w+1)+left:]
	for i := range sum {
		sum[i] = (upper[0][i]*(1-u)+upper[1][i]*u)*(1-v) + (lower[0][i]*(1-u)+lower[1][i]*u)*v
	}
	return sum
}

// means are those of a rectangle, moved inside the sprite if need be.
//
//go:norace
func (s *sprite) means(x, y, w, h float64) (means [5]float64) {
	w, h = min(w, float64(s.w)), min(h, float64(s.h))
	x, y = max(min(x, float64(s.w)-w), 0), max(min(y, float64(s.h)-h), 0)
	if s.mirrored {
		x = float64(s.w) - w - x
	}
	a, b, c, d := s.sum(x, y), s.sum(x+w, y), s.sum(x, y+h), s.sum(x+w, y+h)
	for i := range means {
		means[i] = (a[i] - b[i] - c[i] + d[i]) / (w * h)
	}
	return means
}

// mean gives the colour of a rectangle, and how much of it is figure.
func (s *sprite) mean(x, y, w, h float64) (mean shade, figure float64) {
	m := s.means(x, y, w, h)
	return shade(m[:3]), m[3]
}

// enclosed is how much of a rectangle is figure or lies within it. What hangs over the sprite's edge is not.
func (s *sprite) enclosed(x, y, w, h float64) float64 { return s.share(4, x, y, w, h) }

// covered is how much of a rectangle is figure, likewise.
func (s *sprite) covered(x, y, w, h float64) float64 { return s.share(3, x, y, w, h) }

func (s *sprite) share(i int, x, y, w, h float64) float64 {
	across, down := min(x+w, float64(s.w))-max(x, 0), min(y+h, float64(s.h))-max(y, 0)
	return s.means(x, y, w, h)[i] * max(across, 0) * max(down, 0) / (w * h)
}

// wholly is a share that leaves only a corner out.
const wholly = 0.93

// rim is how far the background's colour reaches into the figure, in pixels.
func (s *sprite) rim() float64 { return 1 + 0.03*float64(min(s.w, s.h)) }

// around is the part in which other lettering would differ from that within some bounds.
func (s *sprite) around(ink image.Rectangle) image.Rectangle {
	r := ink.Inset(-max(ink.Dy()/6, 1))
	if s.mirrored {
		r.Min.X, r.Max.X = s.w-r.Max.X, s.w-r.Min.X
	}
	if ink.Dy() >= s.h*4/5 { // letters at the ends of a tight crop may have passed for background
		r.Min.X, r.Max.X = 0, s.w
	}
	return r
}

// spans reports whether a column lies between the figure's two ends.
func (s *sprite) spans(x float64) bool {
	if s.mirrored {
		x = float64(s.w) - x
	}
	return x >= float64(s.bounds.Min.X) && x < float64(s.bounds.Max.X)
}

// mirror faces the other way, and shares the pixels.
func (s sprite) mirror() *sprite {
	s.mirrored = !s.mirrored
	return &s
}
