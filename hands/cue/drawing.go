package cue

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// A drawing is a patch's pattern of light and dark at one level of the pyramid, whatever tint lies over it.
// Its pixels are those that do not depend on the scenery: the inside of a figure, or lettering with its ground.
type drawing struct {
	w, h   int
	pixels []stroke
	axis   shade   // along which the pixels differ most
	spread float64 // their standard deviation along it

	plane        int      // in which they do
	anchors      []anchor // by which it is lined up
	mean, energy float64  // of their levels
}

// A stroke is one pixel of a drawing.
type stroke struct {
	x, y    int
	shade   shade
	soft    shade // the mean of its neighbourhood
	figure  bool
	between bool    // it is background within the bounds of the figure
	edge    float64 // how much it differs from its neighbours
}

type anchor struct {
	x, y  int32
	level int32
}

const (
	mostAnchors = 128
	leastSpread = 4 // levels, below which a drawing shows nothing but coding noise
)

// drawingOf is that of a sprite which is w×h pixels at this level. Each is the mean of span×span from there on.
//
//go:norace
func drawingOf(s *sprite, w, h, span float64, n nature) *drawing {
	d := &drawing{w: max(int(w+0.25), 1), h: max(int(h+0.25), 1)}
	cellW, cellH := float64(s.w)/w, float64(s.h)/h
	// A patch that was cut from a smaller picture is enlarged smoothly, and its neighbourhoods with it.
	wide, tall, step := max(span*cellW, 1), max(span*cellH, 1), int(max(1/cellW+0.6, 1))
	shades, figures, wanted := make([]shade, d.w*d.h), make([]float64, d.w*d.h), make([]bool, d.w*d.h)
	rim, around := s.rim(), s.around(n.ink.bounds)
	if n.sign && n.framed && s.w*s.h > maxPatchPixels/2 { // on a large button, the edge of a border would outweigh a short word
		rim *= 2
	}
	for i := range shades {
		x, y := float64(i%d.w)*cellW, float64(i/d.w)*cellH
		shades[i], figures[i] = s.mean(x-(wide-span*cellW)/2, y-(tall-span*cellH)/2, wide, tall)
		if n.bare {
			wanted[i] = image.Pt(int(x+cellW/2), int(y+cellH/2)).In(around) && float64(i%d.w)+span <= w+0.01 && float64(i/d.w)+span <= h+0.01
		} else {
			wanted[i] = s.enclosed(x-rim, y-rim, span*cellW+2*rim, span*cellH+2*rim) > wholly
		}
	}
	d.pixels = make([]stroke, 0, len(shades))
	sample := make([]shade, 0, len(shades))
	for i, here := range shades {
		if !wanted[i] {
			continue
		}
		p := stroke{x: i % d.w, y: i / d.w, shade: here, soft: here, figure: figures[i] > 0.5}
		p.between = figures[i] < 0.05 && s.spans((float64(p.x)+0.5)*cellW)
		for _, j := range [...]int{i - min(p.x, step), i + min(d.w-1-p.x, step), i - min(p.y, step)*d.w, i + min(d.h-1-p.y, step)*d.w} {
			p.soft, p.edge = p.soft.plus(shades[j]), max(p.edge, here.sharp().distance(shades[j].sharp()))
		}
		p.soft = p.soft.times(0.2)
		d.pixels, sample = append(d.pixels, p), append(sample, here.sharp())
	}
	if len(sample) >= 6 {
		d.axis, d.spread = mainAxis(thin(sample, shadeSamples))
		d.axis = d.axis.sharp()
		d.anchor()
	}
	return d
}

// anchor picks pixels at the edges above all, since those tell when it lies a little off.
func (d *drawing) anchor() {
	for i, v := range d.axis {
		if math.Abs(v) > math.Abs(d.axis[d.plane]) {
			d.plane = i
		}
	}
	edge := slices.MaxFunc(d.pixels, func(a, b stroke) int { return cmp.Compare(a.edge, b.edge) }).edge / 4
	var sharp, smooth []anchor
	for _, p := range d.pixels {
		if a := (anchor{int32(p.x), int32(p.y), int32((p.shade[d.plane] + p.soft[d.plane]) / 2)}); p.edge > edge {
			sharp = append(sharp, a)
		} else {
			smooth = append(smooth, a)
		}
	}
	d.anchors = slices.Concat(thin(sharp, mostAnchors*3/4), thin(smooth, mostAnchors/4))
	var sum, squares float64
	for _, a := range d.anchors {
		sum, squares = sum+float64(a.level), squares+float64(a.level*a.level)
	}
	d.mean = sum / float64(len(d.anchors))
	d.energy = squares - sum*d.mean
}

// patterned reports whether there is anything to line up.
func (d *drawing) patterned() bool { return d.spread >= leastSpread/2 && d.energy > 0 }

// likeness is the correlation of the anchors with a place, less for one that has far too little contrast.
//
//go:norace
func (d *drawing) likeness(l *level, at image.Point) float64 {
	if at.X < 0 || at.Y < 0 || at.X > l.w-d.w || at.Y > l.h-d.h {
		return -1
	}
	samples, stride, shift := l.plane(d.plane)
	var sum, squares, products int
	if shift == 0 {
		samples = samples[at.Y*stride+at.X:]
		for _, a := range d.anchors {
			v := int(samples[int(a.y)*stride+int(a.x)])
			sum, squares, products = sum+v, squares+v*v, products+v*int(a.level)
		}
	} else {
		for _, a := range d.anchors {
			v := int(samples[(at.Y+int(a.y))>>1*stride+(at.X+int(a.x))>>1])
			sum, squares, products = sum+v, squares+v*v, products+v*int(a.level)
		}
	}
	n := float64(len(d.anchors))
	energy := float64(squares) - float64(sum)*float64(sum)/n
	return (float64(products) - float64(sum)*d.mean) / math.Sqrt(d.energy*max(energy, d.energy/8))
}

// climb goes to the most alike place within reach, and on from there a little.
func (d *drawing) climb(l *level, at image.Point, reach int) (image.Point, float64) {
	at = image.Pt(max(min(at.X, l.w-d.w), 0), max(min(at.Y, l.h-d.h), 0))
	if !d.patterned() {
		return at, 0
	}
	const steps = 2
	start, best, side := at, -1.0, 2*reach+1
	for i := range side * side { // thin strokes give no slope to follow
		next := start.Add(image.Pt(i%side-reach, i/side-reach))
		if likeness := d.likeness(l, next); likeness > best {
			at, best = next, likeness
		}
	}
	if at == start {
		return at, best
	}
	return climb(at, best, steps, func(next image.Point, _ float64) float64 { return d.likeness(l, next) })
}

// between gives how far from the most alike place the very best lies, in fractions of a pixel.
func (d *drawing) between(l *level, at image.Point, likeness float64) (x, y float64) {
	peak := func(step image.Point) float64 {
		before, after := d.likeness(l, at.Sub(step)), d.likeness(l, at.Add(step))
		if bend := 2*likeness - before - after; bend > 1e-6 && min(before, after) > -1 {
			return min(max((after-before)/(2*bend), -0.5), 0.5)
		}
		return 0
	}
	if !d.patterned() {
		return 0, 0
	}
	return peak(image.Pt(1, 0)), peak(image.Pt(0, 1))
}

// climb moves to the neighbour with the highest score for as long as that is higher. score is told the one to beat.
func climb(at image.Point, best float64, steps int, score func(image.Point, float64) float64) (image.Point, float64) {
	before := at
	for range steps {
		from := at
		for _, step := range [...]image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if next := from.Add(step); next != before {
				if s := score(next, best); s > best {
					at, best = next, s
				}
			}
		}
		if at == from {
			break
		}
		before = from
	}
	return at, best
}
