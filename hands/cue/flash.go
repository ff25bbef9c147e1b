package cue

import (
	"image"
	"slices"
)

// A flash is a wash of one colour. Many a figure has too little pattern by which to measure
// a tint, so it is also looked for under those that games use for a hit, at any usual strength.
type flash struct {
	colour      light
	least, most float64
}

var flashes = [...]flash{{light{255, 0, 0}, 0.15, 0.5}, {light{255, 255, 255}, 0.15, 0.35}, {light{0, 0, 255}, 0.15, 0.35}}

// flashes are those that such a patch is tried under. Under any but red a button could pass for its greyed self, and bare lettering for that in another colour.
func (n nature) flashes() []flash {
	switch {
	case n.turns:
		return flashes[:]
	case n.bare:
		return nil
	}
	return flashes[:1]
}

// over is the template with each of the figure's colours as the flash may leave it.
func (f flash) over(t template) *template {
	wash := f.colour.shade()
	t.figure, t.outline = slices.Clone(t.figure), slices.Clone(t.outline)
	for _, probes := range [][]probe{t.figure, t.outline} {
		for i := range probes {
			p := &probes[i]
			for c, to := range wash {
				low, high := float64(p.Low[c]), float64(p.High[c])
				p.Low[c] = toByte(low + min(f.least*(to-low), f.most*(to-low)))
				p.High[c] = toByte(high + max(f.least*(to-high), f.most*(to-high)))
			}
		}
	}
	return &t
}

// at is the flash at the strength that best turns the figure's colours into those of a place. It is false if that is next to none.
//
//go:norace
func (f flash) at(t *template, l *level, at image.Point) (tint, bool) {
	var moved, whole float64
	for i := range t.figure {
		p := &t.figure[i]
		toward, weight := f.colour.shade().minus(p.shade), float64(p.weight)*p.depth
		moved += weight * l.shade(at.X+p.x, at.Y+p.y).minus(p.shade).dot(toward)
		whole += weight * toward.dot(toward)
	}
	strength := min(moved/(whole+1e-9), f.most)
	gain := 1 - strength
	return tint{gain: light{gain, gain, gain}, lift: light(shade(f.colour).times(strength))}, strength > f.least/2
}
