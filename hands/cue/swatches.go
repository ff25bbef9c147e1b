package cue

import (
	"cmp"
	"fmt"
	"image"
	"slices"
)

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
		if share := meter.measure(&s).value; share >= leastShare {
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
			b.sum, b.count = b.sum.plus(l.shade(x, y)), b.count+1
		}
	}
	slices.SortStableFunc(bins, func(a, b bin) int { return cmp.Compare(b.count, a.count) })
	shades := make([]shade, len(bins))
	for i, b := range bins {
		shades[i] = b.sum.times(1 / b.count)
	}
	return shades
}
