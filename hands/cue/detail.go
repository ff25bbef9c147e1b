package cue

import (
	"image"
	"math"
	"slices"
)

// A detail compares a drawing with a place stroke by stroke, so that what differs inside a shared outline decides.
type detail struct {
	drawing *drawing
	dots    []dot
	axis    shade
	bare    bool
	norm    float64 // This is the sum of each dot's level times its softened level.

	own                   inking
	inkLevel, groundLevel float64

	across int       // A row has this many tiles.
	energy []float32 // This is the pattern's energy in each block of 2×2 tiles, at the place of its first.
	total  float32   // This is the energy of the whole pattern.
}

// A dot is a pixel's place along the drawing's axis, less the mean.
type dot struct {
	x, y, tile  int32
	level, soft float32
	low, high   float32 // Blur and coding may move its level within this range.
}

// An inking is the colours at the two ends of a drawing's axis.
type inking struct{ ink, ground shade }

const (
	edgeSlack    = 0.12 // A pixel may be off by this share of how it differs from its neighbours.
	noiseSlack   = 3
	scenerySlack = 0.15 // Scenery may move a pixel by this share of the contrast.
	tilesDown    = 7    // This many tiles span the drawing's shorter side.
	tilesAlong   = 36   // At most this many span its longer side.
)

//go:norace
func newDetail(d *drawing, nature nature) *detail {
	bounds, n := image.Rectangle{}, float64(len(d.pixels))
	var mean, softMean, step shade
	for _, p := range d.pixels {
		bounds = bounds.Union(image.Rect(p.x, p.y, p.x+1, p.y+1))
		mean, softMean = mean.plus(p.shade.times(1/n)), softMean.plus(p.soft.times(1/n))
	}
	side := max(min(bounds.Dx(), bounds.Dy())/tilesDown, max(bounds.Dx(), bounds.Dy())/tilesAlong, 2)
	t := &detail{drawing: d, across: bounds.Dx()/side + 2, axis: d.axis, bare: nature.bare}
	tiles := t.across * (bounds.Dy()/side + 2)
	counts, sums, squares := make([]float32, tiles), make([]float32, tiles), make([]float32, tiles)
	for _, p := range d.pixels {
		level, soft := float32(p.shade.minus(mean).dot(d.axis)), float32(p.soft.minus(softMean).dot(d.axis))
		slack := float32(noiseSlack + edgeSlack*p.edge)
		sharp := level + 0.6*(level-soft) // A place may be crisper than the patch, as well as softer.
		tile := (p.y-bounds.Min.Y)/side*t.across + (p.x-bounds.Min.X)/side
		t.dots = append(t.dots, dot{int32(p.x), int32(p.y), int32(tile), level, soft, min(sharp, soft) - slack, max(sharp, soft) + slack})
		counts[tile], sums[tile], squares[tile] = counts[tile]+1, sums[tile]+level, squares[tile]+level*level
		step, t.norm, t.total = step.plus(p.shade.times(float64(soft))), t.norm+float64(level*soft), t.total+level*level
	}
	t.norm = max(t.norm, 1)
	t.findEnds(d, nature.ink.shade.minus(mean).dot(d.axis))
	t.own = t.inking(mean, step.times(1/t.norm))
	t.energy = make([]float32, tiles-t.across-1)
	var most float32
	for i := range t.energy {
		sum := t.block(sums, i)
		t.energy[i] = t.block(squares, i) - sum*sum/max(t.block(counts, i), 1)
		most = max(most, t.energy[i])
	}
	// A miss on even ground is weighed against the pattern elsewhere, and against coding noise.
	for i := range t.energy {
		t.energy[i] = t.energy[i]/2 + most/2 + 4*float32(side*side)*leastSpread*leastSpread
	}
	return t
}

// findEnds is told the level of a bare drawing's ink. In another, the ink is the end that lies further from the mean.
func (t *detail) findEnds(d *drawing, ink float64) {
	levels := make([]float32, len(t.dots))
	for i, p := range t.dots {
		levels[i] = p.level
	}
	levels = thin(levels, 4*shadeSamples)
	slices.Sort(levels)
	from, to := endsOf(len(levels), func(i int) float64 { return float64(levels[i]) })
	low, high := levels[from], levels[to]
	t.inkLevel, t.groundLevel = float64(high), float64(low)
	if t.bare && ink < 0 || !t.bare && -low > high {
		t.inkLevel, t.groundLevel = t.groundLevel, t.inkLevel
	}
	for i := 0; t.bare && i < len(t.dots); i++ {
		p := &t.dots[i]
		if !d.pixels[i].figure { // Scenery may show outside the figure.
			p.low, p.high = min(p.low, p.level-scenerySlack*(high-low)), max(p.high, p.level+scenerySlack*(high-low))
		}
		if d.pixels[i].between && t.inkLevel > t.groundLevel { // What looks like ink between the strokes was scenery.
			p.low = low
		} else if d.pixels[i].between {
			p.high = high
		}
		// A ground that is darker still, or lighter still, is no stroke.
		if p.low <= low {
			p.low = -math.MaxFloat32
		}
		if p.high >= high {
			p.high = math.MaxFloat32
		}
	}
}

// inking extends the mean colour to the two ends, by what one level along the axis does to it.
func (t *detail) inking(mean, step shade) inking {
	return inking{mean.plus(step.times(t.inkLevel)), mean.plus(step.times(t.groundLevel))}
}

func (k inking) contrast() float64 { return max(k.ink.minus(k.ground).sharp().length(), 1) }

// off is how far the ink is from another's, as a share of its contrast. Some of a change of ground shows through thin strokes.
func (k inking) off(other inking) float64 {
	ground := other.ground.minus(k.ground)
	change := other.ink.minus(k.ink)
	least := change.length()
	for _, through := range [...]float64{0.2, 0.4} {
		least = min(least, change.minus(shade{ground[0], 2 * ground[1], 2 * ground[2]}.times(through)).length())
	}
	return least / max(k.ink.minus(k.ground).length(), leastInk)
}

// drained is the share of the hue that sets the ink apart from its ground that another has lost. No wash takes any.
// Coding smears the hue of thin strokes over their ground, so it is lost only if the whole is greyer too.
func (k inking) drained(other inking) float64 {
	const noise, inkShare = 10, 0.2
	apart := func(k inking) float64 { return math.Hypot(k.ink[1]-k.ground[1], k.ink[2]-k.ground[2]) }
	whole := func(k inking) float64 { return k.ink.times(inkShare).plus(k.ground.times(1 - inkShare)).hue() }
	return (apart(k) - apart(other)*k.contrast()/other.contrast()) / (apart(k) + noise) * fade(whole(other)/(whole(k)+1)-0.45, 0.3)
}

func (t *detail) block(tiles []float32, i int) float32 {
	return tiles[i] + tiles[i+1] + tiles[i+t.across] + tiles[i+t.across+1]
}

// A difference is how a place differs from a drawing, once its contrast is allowed for.
type difference struct {
	overall float64 // This is the difference as a share of the drawing's pattern.
	worst   float64 // This is the same share in the small part that differs most.
	present float64 // This is their correlation, made lower where the place is nearly plain.
	inking
}

//go:norace
func (t *detail) compare(l *level, at image.Point, room *[]float32) difference {
	var sumY, sumCb, sumCr, stepY, stepCb, stepCr, squares, products float32
	ownY, ownCb, ownCr, origin := float32(t.axis[0]), float32(t.axis[1]), float32(t.axis[2]), l.shade(at.X, at.Y).dot(t.axis)
	ys, cbs, crs := l.y[at.Y*l.w+at.X:], l.cb[at.Y*l.w+at.X:], l.cr[at.Y*l.w+at.X:]
	for i := range t.dots {
		p := &t.dots[i]
		j := int(p.y)*l.w + int(p.x)
		y, cb, cr := float32(ys[j]), float32(cbs[j]), float32(crs[j])
		sumY, sumCb, sumCr = sumY+y, sumCb+cb, sumCr+cr
		level := y*ownY + cb*ownCb + cr*ownCr - float32(origin)
		squares, products = squares+level*level, products+level*p.level
		stepY, stepCb, stepCr = stepY+y*p.soft, stepCb+cb*p.soft, stepCr+cr*p.soft
	}
	mean := shade{float64(sumY), float64(sumCb), float64(sumCr)}.times(1 / float64(len(t.dots)))
	step, axis := shade{float64(stepY), float64(stepCb), float64(stepCr)}.times(1/t.norm), t.axis
	if t.bare { // On another ground, its ink stands out in another way.
		axis = step.sharp().times(1 / max(step.sharp().length(), 0.01)).sharp()
	}
	axis = axis.times(1 / max(step.dot(axis), 0.2))
	byY, byCb, byCr, middle := float32(axis[0]), float32(axis[1]), float32(axis[2]), float32(mean.dot(axis))
	var all, worst float32
	tiles := len(t.energy) + t.across + 1
	misses := slices.Grow((*room)[:0], tiles)[:tiles]
	*room = misses
	clear(misses)
	for i := range t.dots {
		p := &t.dots[i]
		j := int(p.y)*l.w + int(p.x)
		var miss float32
		if level := float32(ys[j])*byY + float32(cbs[j])*byCb + float32(crs[j])*byCr - middle; level < p.low {
			miss = p.low - level
		} else if level > p.high {
			miss = level - p.high
		} else {
			continue
		}
		misses[p.tile], all = misses[p.tile]+miss*miss, all+miss*miss
	}
	for i, energy := range t.energy {
		worst = max(worst, t.block(misses, i)/energy)
	}
	level := mean.dot(t.axis) - origin
	total := float64(max(t.total, 1))
	present := float64(products) / math.Sqrt(total*max(float64(squares)-level*level*float64(len(t.dots)), total/4))
	return difference{float64(all / max(t.total, 1)), float64(worst), present, t.inking(mean, step)}
}
