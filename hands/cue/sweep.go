package cue

import (
	"cmp"
	"image"
	"math"
	"slices"

	"oriel/hands/internal/vector"
)

// A sweep tries a patch at every place of a coarse level, and gives the likeliest.
type sweep struct {
	size       image.Point
	figure     []probe // with its outline
	background []probe // which finds thin lettering
	pairs      []pair  // which find it under a tint
	leeway     int     // by which a look-alike may miss on each probe, and yet be the thing
	evenMiss   int     // what the pairs miss by on a plain colour
}

// A pair wants the contrast between two pixels, which a tint only weakens. The first comes first in the rows.
type pair struct {
	vector.Range
	first, second image.Point
}

const (
	sweepProbes = 32
	sweepPairs  = 24
	pairCap     = 16

	fewPlaces  = 4
	somePlaces = 24
	manyPlaces = 96 // of look-alikes, such as the keys of a keyboard
)

func newSweep(t *template, n nature) *sweep {
	s := &sweep{
		leeway:     2,
		size:       image.Pt(t.w, t.h),
		figure:     t.sample(),
		background: thin(t.background, sweepProbes/2),
	}
	if n.sign {
		s.leeway = 5
	}
	probes := slices.DeleteFunc(slices.Clone(t.figure), func(p probe) bool { return p.figure < 0.97 })
	if n.bare || len(probes) < 6 {
		probes = slices.Concat(t.figure, t.background)
	}
	s.pair(telling(probes, 2*sweepPairs))
	return s
}

// sample is the few probes of the figure and its outline that a sweep tries.
func (t *template) sample() []probe {
	return slices.Concat(telling(t.figure, sweepProbes), thin(t.outline, sweepProbes/3))
}

// telling picks at most n probes: a third for standing out most, so that no small mark is passed over, and the rest evenly.
func telling(probes []probe, n int) []probe {
	if len(probes) <= n {
		return probes
	}
	var mean shade
	for _, p := range probes {
		mean = mean.plus(p.shade.times(1 / float64(len(probes))))
	}
	sorted := slices.SortedStableFunc(slices.Values(probes), func(a, b probe) int { return cmp.Compare(b.shade.distance(mean), a.shade.distance(mean)) })
	return slices.Concat(sorted[:n/3], thin(sorted[n/3:], n-n/3))
}

// pair gives some probes each the partner that it differs from most surely, and spreads that work over many.
func (s *sweep) pair(probes []probe) {
	uses := make([]float64, len(probes))
	for _, a := range thin(probes, sweepPairs) {
		var best pair
		partner, most := -1, 0.0
		for j := range probes {
			p := pairOf(&a, &probes[j])
			if sure := float64(p.sureness()) / (1 + uses[j]); sure > most {
				best, partner, most = p, j, sure
			}
		}
		if partner >= 0 {
			uses[partner]++
			s.pairs, s.evenMiss = append(s.pairs, best), s.evenMiss+best.Miss(128, 128, 128)
		}
	}
}

func pairOf(a, b *probe) pair {
	if cmp.Or(a.y-b.y, a.x-b.x) > 0 {
		a, b = b, a
	}
	p := pair{Range: vector.Range{Cap: pairCap}, first: image.Pt(a.x, a.y), second: image.Pt(b.x, b.y)}
	for i := range a.shade {
		contrast := a.shade[i] - b.shade[i]
		doubt := 0.2 * (float64(a.High[i]-a.Low[i]) + float64(b.High[i]-b.Low[i]))
		low, high := contrast-doubt, contrast+doubt
		p.Low[i], p.High[i] = toByte(128+min(low, 0.6*low)/2), toByte(128+max(high, 0.6*high)/2)
	}
	return p
}

// sureness is how far the pair's range lies from no contrast at all.
func (p pair) sureness() int {
	p.Cap = 85
	return p.Miss(128, 128, 128)
}

// A lead is a place worth a closer look.
type lead struct {
	at  image.Point
	sum int
}

// begin clears the scene's sums. The rows are taken as one run, with the places that hang over the right edge left unread afterwards.
func (s *sweep) begin(scene *scene, l *level) {
	n := (l.h-s.size.Y)*l.w + l.w - s.size.X + 1
	scene.sums = slices.Grow(scene.sums[:0], n)[:n]
	clear(scene.sums)
}

func addProbes(sums []uint16, l *level, probes []probe) {
	for i := range probes {
		from := probes[i].y*l.w + probes[i].x
		vector.AddMisses(sums, l.y[from:], l.cb[from:], l.cr[from:], &probes[i].Range)
	}
}

// byColour gives the places that best have the colours of some probes.
func (s *sweep) byColour(scene *scene, l *level, probes []probe) []lead {
	s.begin(scene, l)
	addProbes(scene.sums, l, probes)
	return s.lowest(scene.sums, l.w, fewPlaces, len(probes)*missCap/2, math.MaxUint16)
}

// run gives the places that have the figure's colours, and those that may have its pattern.
func (s *sweep) run(scene *scene, l *level) (coloured, patterned []lead) {
	coloured = s.byColour(scene, l, s.figure)
	addProbes(scene.sums, l, s.background)
	probes := len(s.figure) + len(s.background)
	patterned = s.lowest(scene.sums, l.w, manyPlaces, probes*missCap/6, probes*s.leeway)
	if len(s.pairs) == 0 {
		return coloured, patterned
	}
	s.begin(scene, l)
	for i := range s.pairs {
		p := &s.pairs[i]
		from := p.first.Y*l.w + p.first.X
		vector.AddContrastMisses(scene.sums, l.y[from:], l.cb[from:], l.cr[from:], p.second.Y*l.w+p.second.X-from, &p.Range)
	}
	return coloured, append(patterned, s.lowest(scene.sums, l.w, somePlaces, s.evenMiss*7/10, s.evenMiss*3/10)...)
}

// lowest gives at most so many places whose sums are below a bar and within a margin of the
// lowest, lowest first. No two are within half a patch of each other.
//
//go:norace
func (s *sweep) lowest(sums []uint16, stride, most, bar, margin int) (lows []lead) {
	columns, reach := stride-s.size.X+1, s.size.Div(2)
	for y := 0; y*stride < len(sums); y++ {
		for x, sum := range sums[y*stride:][:columns] {
			sum := int(sum)
			if sum >= bar {
				continue
			}
			near := func(c lead) bool { return max(c.at.X-x, x-c.at.X) <= reach.X && y-c.at.Y <= reach.Y }
			if slices.ContainsFunc(lows, func(c lead) bool { return c.sum <= sum && near(c) }) {
				continue
			}
			lows = slices.DeleteFunc(lows, near)
			place := len(lows)
			for place > 0 && lows[place-1].sum > sum {
				place--
			}
			lows, bar = slices.Insert(lows, place, lead{image.Pt(x, y), sum}), min(bar, sum+margin)
			if len(lows) >= most {
				lows, bar = lows[:most], min(bar, lows[most-1].sum)
			}
		}
	}
	return slices.DeleteFunc(lows, func(c lead) bool { return c.sum > bar })
}
