package cue

import (
	"image"
	"math"
)

// A nature is how a patch is to be judged, as its own pixels suggest.
type nature struct {
	// A sign is ink on an even ground, as a label or a button prompt is. It holds still, and every stroke counts.
	// Anything else is taken for a creature, whose parts move.
	sign bool
	// turns is whether it is the same thing when it faces the other way, as an enemy is and an arrow is not.
	turns bool
	// A bare figure is lettering or a plain shape, with too little pattern inside to know it by.
	bare bool
	// A framed one has a regular outline, as a button has, so that only its inside sets it apart.
	framed bool
	// A stark one is mostly of two tones in the middle.
	stark bool
	// A written one is lettering straight on its background.
	written bool
	// A grainy one has a pattern too fine to survive halving.
	grainy bool
	// ink is the lettering, or else the whole figure.
	ink ink
}

// An ink is where some pixels lie, and their mean colour.
type ink struct {
	bounds image.Rectangle
	shade  shade
	count  float64
}

func (k *ink) add(x, y float64, pixel shade) {
	k.count++
	k.bounds = k.bounds.Union(image.Rect(int(x), int(y), int(x)+1, int(y)+1))
	k.shade = k.shade.plus(pixel.minus(k.shade).times(1 / k.count))
}

// The oval that tells what a patch is takes this share of its width and height, since a frame or scenery lies around it.
const middleShare, wideShare = 0.62, 0.82

// natureOf errs toward a creature, which is judged the more leniently.
func natureOf(s *sprite) nature {
	lopsided, topHeavy := s.unevenness()
	uneven := max(lopsided, topHeavy)
	n := nature{framed: uneven < 0.05 && !s.isPlain(s.enclosed, 0.16)}
	s.eachOfFigure(n.ink.add)
	n.bare = !n.framed && s.isPlain(s.covered, 0)
	t := tonesOf(s.middle(middleShare, n.bare))
	// A large symbol fills the middle, and its ground lies further out.
	if wider := tonesOf(s.middle(wideShare, n.bare)); uneven < 0.12 && wider.beyond < t.beyond/2 {
		t = wider
	}
	shape := shapeOf(s, t)
	n.stark = t.contrast >= leastInk && t.ends > 0.55 && t.beyond < 0.25
	if t.contrast >= leastInk && t.ends > 0.42 && t.beyond < 0.15 && t.stray < 0.08 && shape.thirdColour < 0.07 && !n.framed {
		if ink, ok := s.lettering(t); ok {
			n.written, n.bare, n.ink = true, true, ink
		}
	}
	// A label lies in the middle of its frame or along a bar, and an eye does not.
	wide := s.bounds.Dx() > 2*s.bounds.Dy()
	centred := shape.offCentre < 0.19 || wide
	white := n.ink.shade[0] > 170 && n.ink.shade.hue() < 24 // as lettering over scenery mostly is
	// An arrow is alike above and below, and a creature has a head and feet.
	arrow := shape.thirdColour < 0.05 && shape.upright <= 0.4*shape.sideways || n.bare && shape.upright <= 0.55*shape.sideways
	hasGround := func(share float64) bool {
		return t.contrast >= leastInk && t.even >= share && t.beyond < 0.13 && (t.stray < 0.1 || t.beyond < 0.06 || n.framed)
	}
	n.grainy = !n.bare && s.grain(5) > 0.55
	// A word with an outline or a shadow has three tones, and little is left of it when its letters are blurred.
	outlined := 2*s.bounds.Dx() > 3*s.bounds.Dy() && s.isThin() && s.grain(max(float64(s.bounds.Dy())/3, 5)) > 0.55
	switch {
	case n.written:
		n.sign = true
	case n.bare:
		n.written = (white || hasGround(0.22)) && s.isThin()
		n.sign = n.written || t.contrast >= leastInk && (arrow || min(lopsided, topHeavy) < 0.07 && shape.thirdColour < 0.1)
	case n.framed:
		n.sign = centred && (n.stark && hasGround(0.25) || hasGround(0.35))
	case outlined:
		n.sign = true
	default: // a frame may have run into the scenery
		regular := n.stark && (arrow || uneven < 0.12 && shape.thirdColour < 0.05)
		n.sign = centred && (regular || uneven < 0.12 && hasGround(0.42) || shape.thirdColour < 0.05 && hasGround(0.47))
	}
	// Its mirror image is another thing only if it is surely a sign: a mark in the middle of a plate, a white one, or a word.
	switch {
	case wide && n.sign && (n.written || outlined):
		n.turns = false
	case n.bare:
		n.turns = !n.sign || !white
	default:
		plate := uneven < 0.12 && shape.fringe < 0.1*shape.sideways+1
		n.turns = !n.sign || !plate || shape.offCentre > 0.12 && !wide && !arrow
	}
	return n
}

// isPlain reports whether the part of a sprite that share picks is all edge, or of one colour inside.
// The inside begins at least that share of the figure's size from the edge.
func (s *sprite) isPlain(share func(x, y, w, h float64) float64, depth float64) bool {
	var area float64
	var inside []shade
	rim := max(s.rim()+0.5, depth*float64(min(s.bounds.Dx(), s.bounds.Dy())))
	s.eachPixel(func(x, y float64) {
		pixel, figure := s.mean(x, y, 1, 1)
		area += figure
		if share(x-rim, y-rim, 1+2*rim, 1+2*rim) > wholly {
			inside = append(inside, pixel.sharp())
		}
	})
	_, spread := mainAxis(inside)
	return float64(len(inside)) <= 0.25*area || spread < 2.5*leastSpread && tonesOf(inside).contrast < leastInk
}

// brush is the side of a square that is wider than any stroke of a letter.
func (s *sprite) brush() float64 {
	w, h := float64(s.bounds.Dx()), float64(s.bounds.Dy())
	return min(0.33*math.Sqrt(w*h), 0.45*min(w, h)) + 1
}

// isThick reports whether the figure fills a brush around a pixel.
func (s *sprite) isThick(x, y float64) bool {
	side := s.brush()
	return s.covered(x+0.5-side/2, y+0.5-side/2, side, side) > wholly
}

// isThin reports whether the figure is all strokes.
func (s *sprite) isThin() bool {
	var all, thick float64
	s.eachOfFigure(func(x, y float64, _ shade) {
		if all++; s.isThick(x, y) {
			thick++
		}
	})
	return thick < 0.06*all || s.breadth < 0.75*s.side()
}

// lettering gives the strokes, if one of a figure's two tones is its background's, as within an O, and the other lies only in strokes.
func (s *sprite) lettering(t tones) (ink, bool) {
	side := s.brush()
	var ends [2]ink
	var thick [2]float64
	var background, count float64
	s.eachPixel(func(x, y float64) {
		pixel, figure := s.mean(x, y, 1, 1)
		level := t.level(pixel.sharp())
		if figure < 0.5 {
			background, count = background+level, count+1
			return
		}
		end := min(max(int(2*level), 0), 1)
		ends[end].add(x, y, pixel)
		if around, _ := s.mean(x+0.5-side/2, y+0.5-side/2, side, side); math.Abs(t.level(around.sharp())-0.5) > 0.29 && s.isThick(x, y) {
			thick[end]++
		}
	})
	end := 0
	if background < count/2 {
		end = 1
	}
	return ends[end], count > 0 && math.Abs(background/count-float64(1-end)) < 0.25 && ends[end].count > 0 && thick[end] <= 0.04*ends[end].count
}

// middle gives the pixels that tell what a sprite is: those within any frame, or all that lie around bare lettering.
func (s *sprite) middle(share float64, bare bool) (pixels []shade) {
	s.eachPixel(func(x, y float64) {
		inside := math.Hypot((x+0.5)/float64(s.w)-0.5, (y+0.5)/float64(s.h)-0.5) <= share/2
		if inside || bare && image.Pt(int(x), int(y)).In(s.bounds.Inset(-1)) {
			pixel, _ := s.mean(x, y, 1, 1)
			pixels = append(pixels, pixel.sharp())
		}
	})
	if pixels == nil {
		return []shade{{}}
	}
	return pixels
}
