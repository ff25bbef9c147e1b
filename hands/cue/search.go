package cue

import (
	"cmp"
	"image"
	"math"
	"slices"
)

const (
	// A patch's colours are judged at the highest level at which its figure still has this many pixels, and this many each way.
	finePixels, fineSide = 170, 9
	// It is searched for at the level where the box has few enough places, unless that would leave it less than this.
	coarsePixels, coarseSide = 36, 4
	coarsePlaces             = 16_000
	// Its strokes are judged at the lowest level at which it has at most this many pixels.
	signPixels, creaturePixels = 10_000, 1500

	plainSpread   = 20   // A figure that spreads over fewer levels has too little pattern to be found by.
	mostGain      = 0.45 // A climb adds at most this much to a place's promise.
	leastLikeness = 0.6  // A place must be this alike to be judged for its pattern alone.
	someLikeness  = 0.4  // Thin strokes may be only this alike even where they line up.
	mostJudged    = 8    // At most this many places are judged for their pattern on one frame.
)

// A search looks for one patch, facing one way: everywhere at a coarse level, then closely around the likeliest places.
type search struct {
	crop     Box
	w, h     float64 // This is the patch's size in the frame's pixels.
	mirrored bool
	opposite *search // This looks for the patch facing the other way, if that counts.
	lean     float64 // The figure's weight lies this many pixels to the right of the middle.
	nature

	sharpLevel, fineLevel, coarseLevel int

	sweep    *sweep
	fine     *template
	drawings [maxLevel + 1]*drawing // These are set from the sharp level to the coarse one.
	detail   *detail                // It is nil if the patch is plain.

	flashed  []flashed   // A patch with a pattern to be found by is tried only under the commonest flash.
	scaled   image.Point // If this is set, a place is shrunk to this size for the detail.
	softened bool        // The detail compares the means of 2×2 pixels.
}

// flashed is a patch under a flash.
type flashed struct {
	fine   *template
	coarse []probe
}

func newSearch(sprite *sprite, nature nature, crop Box, frame, area image.Point) *search {
	s := &search{crop: crop, mirrored: sprite.mirrored, nature: nature}
	s.w, s.h = min(crop[2]*float64(frame.X), float64(area.X)), min(crop[3]*float64(frame.Y), float64(area.Y))
	s.chooseLevels(sprite, area)
	size := func(n int) (w, h float64) { return math.Ldexp(s.w, -n), math.Ldexp(s.h, -n) }
	templateAt := func(n int) *template {
		w, h := size(n)
		return newTemplate(sprite, w, h)
	}
	s.fine = templateAt(s.fineLevel)
	for _, p := range s.fine.figure {
		s.lean += (math.Ldexp(float64(p.x)+0.5, s.fineLevel) - s.w/2) / float64(len(s.fine.figure))
	}
	coarse := s.fine
	if s.coarseLevel != s.fineLevel {
		coarse = templateAt(s.coarseLevel)
	}
	s.sweep = newSweep(coarse, nature)
	for n := s.sharpLevel; n <= s.coarseLevel; n++ {
		w, h := size(n)
		s.drawings[n] = drawingOf(sprite, w, h, 1, nature)
	}
	plain := s.bare || s.drawings[s.coarseLevel].spread < plainSpread
	for i, f := range s.flashes() {
		if plain || i == 0 {
			s.flashed = append(s.flashed, flashed{f.over(*s.fine), f.over(*coarse).sample()})
		}
	}
	sharp := s.drawings[s.sharpLevel]
	w, h := size(s.sharpLevel)
	// A patch that is smaller than the thing has lost its finest strokes in another way than the level has.
	if (s.sign || s.framed || s.grainy) && float64(sprite.w) < s.w-1 {
		s.scaled, w, h = image.Pt(sprite.w, sprite.h), float64(sprite.w), float64(sprite.h)
		sharp = drawingOf(sprite, w, h, 1, nature)
	}
	// A small patch's strokes may lie on a pixel or between two.
	small := !s.bare && s.sharpLevel == 0 && min(sprite.w, sprite.h) < 34
	if s.softened = (s.sign || s.framed) && small; s.softened {
		sharp = drawingOf(sprite, w, h, 2, nature)
	}
	sliver := min(sprite.w, sprite.h) < 6 || sharp.w > 2*sprite.w
	if !sliver && (sharp.spread >= leastSpread || s.sign && sharp.patterned()) {
		s.detail = newDetail(sharp, nature)
	}
	return s
}

// bytes is a little more than the memory that the search takes, which is nearly all in its pixels.
func (s *search) bytes() int {
	const fixed, perProbe, perStroke, perDot = 32 << 10, 600, 96, 32
	size := fixed + perProbe*(len(s.fine.figure)+len(s.fine.outline)+len(s.fine.background))
	for _, d := range s.drawings[s.sharpLevel : s.coarseLevel+1] {
		size += perStroke * cap(d.pixels)
	}
	if s.detail != nil {
		size += perDot * cap(s.detail.dots)
		if s.detail.drawing != s.drawings[s.sharpLevel] {
			size += perStroke * cap(s.detail.drawing.pixels)
		}
	}
	return size
}

func (s *search) chooseLevels(sprite *sprite, area image.Point) {
	_, figure := sprite.mean(0, 0, float64(sprite.w), float64(sprite.h))
	halvable := func(n int, pixels, side float64) bool {
		scale := float64(int(2) << n)
		return n < maxLevel && s.w*s.h/(scale*scale) >= pixels && min(s.w, s.h)/scale >= side
	}
	// It is no use to look much more sharply than the patch was cut.
	cut := 2.6 * float64(sprite.w*sprite.h)
	for halvable(s.fineLevel, finePixels/max(figure, leastFigure), fineSide) || halvable(s.fineLevel, cut/4, coarseSide) {
		s.fineLevel++
	}
	s.coarseLevel = max(s.fineLevel, 1)
	for area.X*area.Y>>(2*s.coarseLevel) > coarsePlaces && halvable(s.coarseLevel, coarsePixels, coarseSide) {
		s.coarseLevel++
	}
	most := float64(creaturePixels)
	if s.sign || s.framed || s.grainy {
		most = signPixels
	}
	for s.sharpLevel < s.fineLevel && math.Ldexp(s.w*s.h, -2*s.sharpLevel) > min(most, cut) {
		s.sharpLevel++
	}
}

// A prospect is a place that has yet to be judged.
type prospect struct {
	by      *search
	at      image.Point // This is the patch's corner at the sharp level.
	promise float64     // It is 1 for a perfect place.
}

// prospects gives the best places by the pattern, and the best by the figure's colours.
// It leaves out a flash if that cannot beat a rival's value.
func (s *search) prospects(scene *scene, area image.Rectangle, rival float64) (found []prospect) {
	coloured, patterned := s.sweep.run(scene, scene.level(area, s.coarseLevel))
	for _, lead := range patterned {
		p := s.byPattern(scene, area, lead.at, s.coarseLevel)
		if p.promise >= leastLikeness && !slices.ContainsFunc(found, func(other prospect) bool { return other.at == p.at }) {
			found = append(found, p)
		}
	}
	slices.SortStableFunc(found, func(a, b prospect) int { return cmp.Compare(b.promise, a.promise) })
	for i, p := range found {
		if i == mostJudged || p.promise < found[0].promise-0.28 {
			found = found[:i]
			break
		}
	}
	found = s.withBest(found, scene, area, s.fine, coloured, 0.25)
	if rival >= flashPrice {
		return found
	}
	for _, f := range s.flashed {
		found = s.withBest(found, scene, area, f.fine, s.sweep.byColour(scene, scene.level(area, s.coarseLevel), f.coarse), 0.55)
	}
	return found
}

// withBest adds the lead that comes nearest to a template's colours, if it has at least some promise.
func (s *search) withBest(found []prospect, scene *scene, area image.Rectangle, t *template, leads []lead, least float64) []prospect {
	best := prospect{promise: least}
	for _, lead := range leads {
		if p := s.byColour(scene, area, t, lead.at.Mul(1<<(s.coarseLevel-s.fineLevel)), best.promise, mostGain); p.promise > best.promise {
			best = p
		}
	}
	if best.by == nil || slices.ContainsFunc(found, func(other prospect) bool { return other.at == best.at }) {
		return found
	}
	return append(found, best)
}

// home gives the very place where the patch was cut, if it has some of its pattern, or else the best one near there.
func (s *search) home(scene *scene, area image.Rectangle) []prospect {
	x, y := s.crop[0]*float64(scene.size.X)-float64(area.Min.X), s.crop[1]*float64(scene.size.Y)-float64(area.Min.Y)
	if s.mirrored || !image.Pt(int(x+s.w/2), int(y+s.h/2)).Add(area.Min).In(area) {
		return nil
	}
	at := image.Pt(int(math.Ldexp(x, -s.sharpLevel)+0.5), int(math.Ldexp(y, -s.sharpLevel)+0.5))
	if at, likeness := s.drawings[s.sharpLevel].climb(scene.level(area, s.sharpLevel), at, 1); likeness >= someLikeness {
		return []prospect{{s, at, likeness}}
	}
	return s.around(scene, area, x+s.w/2, y+s.h/2, 0)
}

// around gives the best place near a point in the area, if there is a likely one.
func (s *search) around(scene *scene, area image.Rectangle, x, y, gain float64) []prospect {
	at := image.Pt(int(math.Ldexp(x-s.w/2, -s.fineLevel)+0.5), int(math.Ldexp(y-s.h/2, -s.fineLevel)+0.5))
	if p := s.byColour(scene, area, s.fine, at, 0.5, gain); p.promise > 0.5 {
		return []prospect{p}
	}
	if p := s.byPattern(scene, area, at, s.fineLevel); p.promise >= leastLikeness {
		return []prospect{p}
	}
	return nil
}

// byColour climbs from a place at the fine level. It leaves a start that is too far off to beat a rival's promise by that gain.
func (s *search) byColour(scene *scene, area image.Rectangle, t *template, at image.Point, rival, gain float64) prospect {
	const longest, furthest = 8, 8
	l := scene.level(area, s.fineLevel)
	places := image.Rect(0, 0, l.w-s.fine.w+1, l.h-s.fine.h+1)
	score := func(at image.Point, best float64) float64 {
		if !at.In(places) {
			return math.Inf(-1)
		}
		return 1 - t.miss(l, at, 1-best)
	}
	at = image.Pt(max(min(at.X, places.Max.X-1), 0), max(min(at.Y, places.Max.Y-1), 0))
	promise := score(at, rival-gain)
	if promise >= rival-gain {
		at, promise = climb(at, promise, longest, score)
	}
	if promise <= rival {
		return prospect{}
	}
	if p := s.byPattern(scene, area, at, s.fineLevel); p.promise >= leastLikeness {
		return prospect{s, p.at, promise}
	}
	// A texture's colours match well before it lines up, and it has no slope to follow.
	scale := 1 << (s.fineLevel - s.sharpLevel)
	at = at.Mul(scale)
	lined, likeness := s.drawings[s.sharpLevel].climb(scene.level(area, s.sharpLevel), at, min((t.stride()+1)*scale, furthest))
	if likeness >= someLikeness {
		at = lined
	}
	return prospect{s, at, promise}
}

// byPattern climbs from a place at some level, and again at each level down to the sharp one.
func (s *search) byPattern(scene *scene, area image.Rectangle, at image.Point, from int) prospect {
	reach := 1
	if s.sign && from == s.coarseLevel { // A sweep hardly sees a sign's strokes, so it may be a whole place off.
		reach = 2
	}
	for n := from; ; n-- {
		var likeness float64
		if n == s.sharpLevel || n < s.coarseLevel && len(s.drawings[n].anchors) >= mostAnchors/6 {
			at, likeness = s.drawings[n].climb(scene.level(area, n), at, reach)
			reach = 1
			if n == s.sharpLevel || likeness < someLikeness && s.drawings[n].patterned() {
				return prospect{s, at, likeness}
			}
		}
		at = at.Mul(2)
	}
}

// centre is that of the patch, in the area's pixels, when its corner is at a point of the sharp level.
func (s *search) centre(left, top float64) (x, y float64) {
	return math.Ldexp(left, s.sharpLevel) + s.w/2, math.Ldexp(top, s.sharpLevel) + s.h/2
}
