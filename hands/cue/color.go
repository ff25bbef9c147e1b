package cue

import (
	"cmp"
	"fmt"
	"image"
	"slices"
)

// colorWeights count a difference in hue for more than one in brightness, which shading brings.
var colorWeights = shade{0.8, 1.3, 1.3}

// mostSamples is about how many a colour cue reads. A larger box skips rows.
const mostSamples = 120_000

// A colorMeter gives the share of a box that is near one colour.
type colorMeter struct {
	box   Box
	far   [3][256]int32 // for each sample, its squared distance, where nearLimit is the tolerance
	focus focus
}

const nearLimit = 1 << 10

func newColorMeter(box Box, want shade, tolerance float64) *colorMeter {
	const least = 2 // levels, which rounding alone can bring
	m, radius := &colorMeter{box: box}, max(tolerance*255, least)
	for i := range m.far {
		for v := range m.far[i] {
			d := (float64(v) - want[i]) * colorWeights[i] / radius
			m.far[i][v] = int32(d * d * nearLimit)
		}
	}
	return m
}

//go:norace
func (m *colorMeter) measure(s *scene) (float64, *[2]float64) {
	r := m.box.pixels(s.size)
	l := levelOf(s.frame, r)
	w, h := (l.w+1)/2, (l.h+1)/2
	step, rows := 1+w*h/mostSamples, 0
	s.mask.reset(r.Min.Sub(image.Pt(0, step-1)), image.Pt(2, 2*step))
	for y := 0; y < h; y, rows = y+step, rows+1 {
		m.row(&s.mask, rows, l.y[2*y*l.yStride:][:l.w], l.cb[y*l.cStride:][:w], l.cr[y*l.cStride:][:w])
	}
	return float64(s.mask.cells) / float64(rows*w), m.focus.place(s, s.mask.blobs())
}

// row adds the samples that are near the colour to a mask, as its row y.
//
//go:norace
func (m *colorMeter) row(to *mask, y int, luma, cb, cr []byte) {
	cr = cr[:len(cb)]
	from := -1
	for x, blue := range cb {
		if far := m.far[1][blue] + m.far[2][cr[x]]; far <= nearLimit && far+m.far[0][luma[2*x]] <= nearLimit {
			if from < 0 {
				from = x
			}
		} else if from >= 0 {
			to.add(y, from, x)
			from = -1
		}
	}
	if from >= 0 {
		to.add(y, from, len(cb))
	}
}

// A Swatch is one of the main colours of a box, with the value that a color cue for it would have.
type Swatch struct {
	Color string  `json:"color"`
	Share float64 `json:"share"`
}

// MainColors gives up to five colours of a box, the commonest first.
func MainColors(frame *image.YCbCr, box Box) (swatches []Swatch) {
	const most, leastShare = 5, 0.004
	var s scene
	s.show(frame)
	var taken []*colorMeter
	for _, common := range commonShades(levelOf(frame, box.pixels(s.size))) {
		y, cb, cr := toByte(common[0]), toByte(common[1]), toByte(common[2])
		if slices.ContainsFunc(taken, func(m *colorMeter) bool { return m.far[0][y]+m.far[1][cb]+m.far[2][cr] <= 3*nearLimit/2 }) {
			continue
		}
		rgb := common.rgb()
		meter := newColorMeter(box, shadeOf(rgb.R, rgb.G, rgb.B), defaultTolerance)
		if share, _ := meter.measure(&s); share >= leastShare {
			swatches = append(swatches, Swatch{fmt.Sprintf("#%02x%02x%02x", rgb.R, rgb.G, rgb.B), round(share)})
		}
		taken = append(taken, meter)
		if len(swatches) == most || len(taken) == 2*most {
			break
		}
	}
	slices.SortStableFunc(swatches, func(a, b Swatch) int { return cmp.Compare(b.Share, a.Share) })
	return swatches
}

// commonShades sorts a sample of the pixels into bins, and gives each bin's mean, the fullest first.
//
//go:norace
func commonShades(l level) []shade {
	type bin struct {
		sum   shade
		count float64
	}
	var bins []bin
	places := map[[3]byte]int{}
	for y := 0; y < l.h; y += 1 + l.h/128 {
		for x := 0; x < l.w; x += 1 + l.w/128 {
			luma, cb, cr := l.at(x, y)
			key := [3]byte{luma / 16, (cb + 4) / 8, (cr + 4) / 8}
			if _, ok := places[key]; !ok {
				places[key], bins = len(bins), append(bins, bin{})
			}
			b := &bins[places[key]]
			*b = bin{shade{b.sum[0] + float64(luma), b.sum[1] + float64(cb), b.sum[2] + float64(cr)}, b.count + 1}
		}
	}
	slices.SortStableFunc(bins, func(a, b bin) int { return cmp.Compare(b.count, a.count) })
	shades := make([]shade, len(bins))
	for i, b := range bins {
		shades[i] = shade{b.sum[0] / b.count, b.sum[1] / b.count, b.sum[2] / b.count}
	}
	return shades
}
