package cue

import (
	"image"
	"math"
	"slices"

	"oriel/hands/internal/vector"
)

// A probe tests one pixel. Its range takes in what the pixel would be if the
// patch lay a little off, by half a pixel at least,
// so a match does not flicker as a sprite glides.
type probe struct {
	vector.Range
	x, y   int
	weight float32 // of each level that it misses by
	shade  shade
	figure float64 // how much of the pixel is
	depth  float64 // and of its neighbourhood
}

// A template is a patch at one level of the pyramid.
type template struct {
	w, h       int
	breadth    float64   // of the figure, in pixels
	figure     []probe   // want the figure's colours
	outline    []probe   // lie just outside it, and want any colour but the figure's there
	background []probe   // want the background as it was
	pieces     [][]probe // the figure and outline again, by neighbourhood
	flatMiss   float64   // what one plain colour would miss by
}

const (
	missCap     = 48 // a pixel this far off is simply wrong
	outlineCap  = 15
	shadeMargin = 3 // for coding noise

	edgeTint      = 22
	hueWeight     = 4 // colour samples differ by few levels where the eye sees another thing
	featureWeight = 4 // how much more a pixel counts for standing out from the figure's main colour

	// How far off a pixel and a piece may lie, as shares of the figure's breadth.
	probeReach, pieceReach = 0.05, 0.09
	piecesASide            = 3
	piecePrice             = 0.2 // of what a piece gains by moving

	mostProbes      = 400
	backgroundShare = 0.08
)

// newTemplate lays probes over a sprite that is w×h pixels at this level.
func newTemplate(s *sprite, w, h float64) *template {
	t := &template{w: max(int(w+0.25), 1), h: max(int(h+0.25), 1)}
	probes, fullest := make([]probe, 0, t.w*t.h), 0.0
	t.breadth = min(s.breadth*w/float64(s.w), w, h)
	for y := range t.h {
		for x := range t.w {
			p := newProbe(s, x, y, float64(s.w)/w, float64(s.h)/h, max(t.breadth*probeReach, 0.5))
			probes, fullest = append(probes, p), max(fullest, p.figure)
		}
	}
	isFigure := func(p probe) bool { return p.figure >= 0.7*fullest }
	for _, p := range probes {
		if isFigure(p) {
			t.figure = append(t.figure, p)
			continue
		}
		t.background = append(t.background, p)
		if edge, ok := t.nearest(probes, p, isFigure); ok && p.figure < 0.1 {
			if outer := outlineProbe(p, edge); outer.Miss(p.bytes()) == 0 {
				t.outline = append(t.outline, outer)
			}
		}
	}
	t.figure, t.outline, t.background = thin(t.figure, mostProbes), thin(t.outline, mostProbes/3), thin(t.background, mostProbes/4)
	t.weigh()
	t.pieces = make([][]probe, piecesASide*piecesASide)
	for _, p := range slices.Concat(t.figure, t.outline) {
		i := p.y*piecesASide/t.h*piecesASide + p.x*piecesASide/t.w
		t.pieces[i] = append(t.pieces[i], p)
	}
	return t
}

//go:norace
func newProbe(s *sprite, x, y int, w, h, reach float64) probe {
	p := probe{x: x, y: y, Range: vector.Range{Cap: missCap}}
	p.shade, p.figure = s.mean(float64(x)*w, float64(y)*h, w, h)
	low, high, aslant := p.shade, p.shade, max(0.7*reach, 0.5)
	for _, shift := range [...][2]float64{{-reach, 0}, {reach, 0}, {0, -reach}, {0, reach}, {-aslant, -aslant}, {aslant, -aslant}, {-aslant, aslant}, {aslant, aslant}} {
		shifted, _ := s.mean((float64(x)+shift[0])*w, (float64(y)+shift[1])*h, w, h)
		for i, v := range shifted {
			low[i], high[i] = min(low[i], v), max(high[i], v)
		}
	}
	// Video shares colour between neighbours, so near the figure's edge the background tints it.
	_, p.depth = s.mean(float64(x-1)*w-1, float64(y-1)*h-1, 3*w+2, 3*h+2)
	tint := edgeTint * min(2*(1-p.depth), 1) * p.figure
	for i, margin := range [...]float64{shadeMargin, shadeMargin + tint, shadeMargin + tint} {
		p.Low[i], p.High[i] = toByte(low[i]-margin), toByte(high[i]+margin)
	}
	return p
}

// miss is the range's Miss, with a wrong hue counting for more.
func (p *probe) miss(y, cb, cr byte) int {
	return min(p.outside(y, 0)+hueWeight*(p.outside(cb, 1)+p.outside(cr, 2)), int(p.Cap)) ^ int(p.Flip)
}

func (p *probe) outside(v byte, i int) int {
	return max(int(p.Low[i])-int(v), int(v)-int(p.High[i]), 0)
}

func (p *probe) bytes() (y, cb, cr byte) {
	return toByte(p.shade[0]), toByte(p.shade[1]), toByte(p.shade[2])
}

// nearest finds a probe that is wanted, within two pixels of p.
func (t *template) nearest(probes []probe, p probe, wanted func(probe) bool) (probe, bool) {
	for _, d := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {2, 0}, {-2, 0}, {0, 2}, {0, -2}} {
		if x, y := p.x+d.X, p.y+d.Y; x >= 0 && y >= 0 && x < t.w && y < t.h && wanted(probes[y*t.w+x]) {
			return probes[y*t.w+x], true
		}
	}
	return probe{}, false
}

func outlineProbe(at, edge probe) probe {
	at.Cap, at.Flip = outlineCap, outlineCap
	for i, v := range edge.shade {
		at.Low[i], at.High[i] = toByte(v-shadeMargin), toByte(v+shadeMargin)
	}
	return at
}

// weigh makes the weights of the figure and its outline add up to 1. What sets the figure apart from a
// plain area counts most: its eyes more than its body, and the outline of a figure that is all one colour.
func (t *template) weigh() {
	var plain [3]byte
	for i := range plain {
		levels := make([]byte, len(t.figure))
		for j, p := range t.figure {
			levels[j] = toByte(p.shade[i])
		}
		slices.Sort(levels)
		plain[i] = levels[len(levels)/2]
	}
	var total, missed float64
	weights := make([]float64, len(t.figure))
	for i, p := range t.figure {
		miss := float64(p.miss(plain[0], plain[1], plain[2])) / missCap
		weights[i] = (0.05 + p.figure*p.depth*p.depth) * (1 + featureWeight*miss)
		total, missed = total+weights[i], missed+weights[i]*miss
	}
	pattern, outlineShare := missed/total, 0.0
	if len(t.outline) >= 4 {
		outlineShare = max(0.5-0.8*pattern, 0.12)
	}
	for i := range t.figure {
		t.figure[i].weight = float32(weights[i] / total * (1 - outlineShare) / missCap)
	}
	for i := range t.outline {
		t.outline[i].weight = float32(outlineShare / float64(len(t.outline)) / outlineCap)
	}
	for i := range t.background {
		t.background[i].weight = 1 / float32(len(t.background)) / missCap
	}
	t.flatMiss = max(pattern*(1-outlineShare)+outlineShare, 0.25)
}

// miss is how far the place is from the template, as a share of flatMiss. It gives up once that passes limit.
func (t *template) miss(l *level, at image.Point, limit float64) float64 {
	most := float32(limit * t.flatMiss)
	return float64(addMisses(addMisses(0, t.figure, l, at, most), t.outline, l, at, most)) / t.flatMiss
}

// stride is how far off a piece may lie.
func (t *template) stride() int { return max(int(math.Round(t.breadth*pieceReach)), 1) }

// looseMiss is miss with each piece free to lie a little off, at a price, as eyes and feet do in another frame of a walk.
func (t *template) looseMiss(l *level, at image.Point) float64 {
	stride := t.stride()
	var sum float32
	for _, piece := range t.pieces {
		rigid := addMisses(0, piece, l, at, 1)
		least := rigid
		for y := max(at.Y-stride, 0); y <= min(at.Y+stride, l.h-t.h); y++ {
			for x := max(at.X-stride, 0); x <= min(at.X+stride, l.w-t.w); x++ {
				least = min(least, addMisses(0, piece, l, image.Pt(x, y), least))
			}
		}
		sum += least + piecePrice*(rigid-least)
	}
	return float64(sum) / t.flatMiss
}

// value turns the miss at a place, times ease, into a cue's value. A slight miss costs little.
func (t *template) value(l *level, at image.Point, ease float64) float64 {
	const hopeless = 0.75 // however its pieces may lie
	miss := t.miss(l, at, 2)
	if miss < hopeless {
		miss = t.looseMiss(l, at)
	}
	miss = min(miss*ease, 1)
	return (1 - miss*miss*(3-2*miss)) * (1 - backgroundShare*float64(addMisses(0, t.background, l, at, 1)))
}

//go:norace
func addMisses(sum float32, probes []probe, l *level, at image.Point, limit float32) float32 {
	ys, cbs, crs, yStride, cStride, shift := l.y, l.cb, l.cr, l.yStride, l.cStride, l.cShift&1
	for i := 0; i < len(probes) && sum <= limit; i++ {
		// This is probe.miss written out, since most of a search is spent here.
		p := &probes[i]
		x, y := at.X+p.x, at.Y+p.y
		c := y>>shift*cStride + x>>shift
		miss := p.outside(ys[y*yStride+x], 0) + hueWeight*(p.outside(cbs[c], 1)+p.outside(crs[c], 2))
		sum += p.weight * float32(min(miss, int(p.Cap))^int(p.Flip))
	}
	return sum
}
