package cue

import (
	"cmp"
	"math"
	"slices"
)

const (
	leastInk   = 24   // Ink and ground are at least this many levels apart.
	groundBand = 0.12 // A ground is even within this share of that contrast.
)

// tones say how near some pixels come to being ink on a ground.
type tones struct {
	ground    shade   // This is the commonest colour.
	low, axis shade   // The colours lie along a line, which has this end and this direction.
	ends      float64 // This share of the pixels is near either end.
	contrast  float64 // The two ends are this far apart.
	even      float64 // This share of the pixels is ground.
	beyond    float64 // The ground lies this share of the contrast from the nearer end.
	stray     float64 // The colours lie this share of the contrast from the line, on average.
}

func tonesOf(pixels []shade) (t tones) {
	axis, _ := mainAxis(pixels)
	slices.SortFunc(pixels, func(a, b shade) int { return cmp.Compare(a.dot(axis), b.dot(axis)) })
	n := len(pixels)
	from, to := endsOf(n, func(i int) float64 { return pixels[i].dot(axis) })
	low, high := pixels[from], pixels[to]
	t.contrast = max(high.minus(low).dot(axis), 1)
	t.low, t.axis = low, axis
	from = 0
	for to, pixel := range pixels {
		for pixel.minus(pixels[from]).dot(axis) > groundBand*t.contrast {
			from++
		}
		if even := float64(to+1-from) / float64(n); even > t.even {
			t.even, t.ground = even, pixels[(from+to)/2]
		}
		if math.Abs(t.level(pixel)-0.5) > 0.3 {
			t.ends += 1 / float64(n)
		}
		t.stray += t.strays(pixel) / float64(n)
	}
	t.beyond = min(t.ground.minus(low).dot(axis), high.minus(t.ground).dot(axis)) / t.contrast
	return t
}

// endsOf gives the two ends of n sorted levels. It passes over a few strays, unless they are
// all the ink that there is, as with a short word on a large button.
func endsOf(n int, level func(int) float64) (low, high int) {
	usual, rare := n/50, n/400
	if level(n-1-rare)-level(rare) > 2*(level(n-1-usual)-level(usual)) {
		return rare, n - 1 - rare
	}
	return usual, n - 1 - usual
}

// level is how far a colour lies from the one end to the other.
func (t tones) level(pixel shade) float64 { return pixel.minus(t.low).dot(t.axis) / t.contrast }

// strays is how far a colour lies from the line between the ends, as a share of the contrast.
func (t tones) strays(pixel shade) float64 {
	off := pixel.minus(t.low)
	return off.minus(t.axis.times(off.dot(t.axis))).length() / t.contrast
}

// mainAxis is the direction in which some colours differ most, and their standard deviation along it.
//
//go:norace
func mainAxis(pixels []shade) (axis shade, deviation float64) {
	var mean shade
	for _, p := range pixels {
		mean = mean.plus(p.times(1 / float64(len(pixels))))
	}
	var rows [3]shade
	for _, p := range pixels {
		p = p.minus(mean)
		for i := range rows {
			rows[i] = rows[i].plus(p.times(p[i] / float64(len(pixels))))
		}
	}
	axis = slices.MaxFunc(rows[:], func(a, b shade) int { return cmp.Compare(a.dot(a), b.dot(b)) })
	for range 6 {
		length := axis.length()
		if length < 1e-6 {
			return shade{1, 0, 0}, 0
		}
		axis, deviation = shade{rows[0].dot(axis), rows[1].dot(axis), rows[2].dot(axis)}.times(1/length), math.Sqrt(length)
	}
	return axis.times(1 / axis.length()), deviation
}
