package cue

import (
	"image"
	"math"
)

const (
	tintPrice  = 0.97 // A thing as it was cut must beat a tinted one.
	flashPrice = 0.92 // A tint that was measured must beat a guessed flash.
)

// A match is a place that has been judged.
type match struct {
	by    *search
	x, y  float64 // This is its centre, in pixels from the corner of the area.
	value float64
}

// judge gives the cue's value at a place: by the figure's colours as they are or under a tint, and by its strokes.
func (s *search) judge(scene *scene, area image.Rectangle, at image.Point) match {
	l, sharp, halvings := scene.level(area, s.sharpLevel), s.drawings[s.sharpLevel], s.fineLevel-s.sharpLevel
	x, y, likeness := float64(at.X), float64(at.Y), 0.0
	if sharp.patterned() {
		likeness = sharp.likeness(l, at)
	}
	if likeness >= someLikeness {
		dx, dy := sharp.between(l, at, likeness)
		x, y = x+dx, y+dy
	}
	room := image.Pt(s.fine.stride(), s.fine.stride())
	margin := room.Mul(1 << halvings)
	size := image.Pt(s.fine.w+1, s.fine.h+1).Add(room.Mul(2)).Mul(1 << halvings)
	scene.window.levels[0].take(l, x-float64(margin.X), y-float64(margin.Y), size)
	if s.scaled != (image.Point{}) {
		n := max(s.sharpLevel-1, 0)
		scene.window.scale(scene.level(area, n), math.Ldexp(x, s.sharpLevel-n), math.Ldexp(y, s.sharpLevel-n),
			math.Ldexp(s.w, -n), math.Ldexp(s.h, -n), s.scaled)
	}
	m := match{by: s, value: s.value(&scene.window, margin, likeness)}
	m.x, m.y = s.centre(x, y)
	return m
}

// value judges the window, in which the patch lies at a point of the sharp level.
func (s *search) value(w *window, at image.Point, likeness float64) float64 {
	halvings, sharp := s.fineLevel-s.sharpLevel, &w.levels[0]
	fine, place := w.halved(halvings), at.Div(1<<halvings)
	if s.scaled != (image.Point{}) {
		sharp, at = &w.scaled, image.Point{}
	}
	diff, strokes := difference{overall: 1}, 1.0
	if s.detail != nil {
		if s.softened {
			w.spare.take(sharp, 0.5, 0.5, image.Pt(sharp.w, sharp.h))
			sharp = &w.spare
		}
		diff = s.detail.compare(sharp, at, &w.misses)
		if strokes = s.strokes(diff); !s.bare { // The colours of a fine pattern match anything near their mean.
			strokes *= fade(0.45-diff.present, 0.25)
		}
	}
	if strokes == 0 {
		return 0
	}
	value := s.colours(s.fine.value(fine, place, 1), diff, likeness)
	under := func(t tint, likely float64) {
		if likely *= tintPrice; likely > value {
			t.undo(&w.spare, fine)
			untinted := diff
			untinted.inking = inking{t.before(diff.ink), t.before(diff.ground)}
			ease := 1.0
			if likeness > 0.82 { // The pattern is there, and undoing the tint has magnified every flaw.
				ease = min(t.meanGain(), 1)
			}
			value = max(value, likely*s.colours(s.fine.value(&w.spare, place, ease), untinted, likeness))
		}
	}
	if value < goodEnough && s.detail != nil && likeness >= someLikeness {
		drawing, l, corner := s.drawings[s.fineLevel], fine, place
		if drawing.spread < 2*leastSpread { // Halving has washed out its strokes.
			drawing, l, corner = s.detail.drawing, sharp, at
		}
		t := drawing.tintAt(l, corner, s.sign)
		likely := t.likely(s.sign) * fade(diff.overall-0.12, 0.5)
		// Ink that is greyed out looks like a flash of its ground's colour.
		if s.sign && diff.ground.distance(s.detail.own.ground) < sameShade {
			likely *= fade(leastUnderGrey-min(t.meanGain(), 1/t.meanGain()), 0.08)
		}
		under(t, likely)
	}
	// Many things give no good measure. A flash is then tried, if an outline or a pattern says that it is the thing.
	known := len(s.fine.outline) > 0 || likeness >= leastLikeness
	for i, tried := 0, s.flashes(); known && value < goodEnough && i < len(tried); i++ {
		if t, ok := tried[i].at(s.fine, fine, place); ok {
			under(t, flashPrice)
		}
	}
	return strokes * value
}

// colours adds to the fine template's value what only the sharp level shows: the colour of thin strokes, and a loss of contrast.
func (s *search) colours(fine float64, d difference, likeness float64) float64 {
	if s.detail == nil {
		return fine
	}
	switch {
	case s.sign && s.bare && likeness > 0.75: // A bare sign has only its strokes and their ink.
		fine = max(fine, 0.92)
	// A place this alike surely has the same pattern.
	case (s.framed || !s.sign && !s.bare) && likeness > 0.85 && d.overall < 0.04 &&
		d.ground.distance(s.detail.own.ground) < 3*sameShade:
		fine = math.Sqrt(fine)
	}
	if s.sign {
		fine *= fade(s.detail.own.off(d.inking)-0.14, 0.3)
	}
	if (likeness > 0.8 || s.framed && likeness > 0.7) && !s.bare {
		least, kept := 0.74, d.contrast()/s.detail.own.contrast()
		if s.sign {
			least = 0.88
		}
		fine *= fade(least-min(kept, 1/kept), 0.24) // The patch itself may be the one that is greyed out.
	}
	return fine
}

// strokes is 1 where a place has the patch's strokes, and 0 where it has others.
func (s *search) strokes(d difference) float64 {
	switch {
	case s.sign && s.bare && !s.written && (s.turns || d.ground.distance(s.detail.own.ground) > 2*sameShade):
		return fade(d.worst-0.3, 1) // Scenery around a plain shape has edges of its own.
	case s.sign && s.bare:
		return fade(d.worst+2.5*d.overall-0.03, 0.44)
	case s.sign:
		return fade(d.worst+2.5*d.overall-0.03, 0.44) * fade(max(s.detail.own.drained(d.inking), d.drained(s.detail.own))-0.3, 0.3)
	case s.framed && s.detail.drawing.spread >= 2*leastSpread: // A fainter grain does not survive scaling.
		return fade(d.worst-0.2, 0.8)
	case s.stark && !s.bare:
		return fade(d.overall-0.6, 1.5)
	}
	return 1
}

// fade falls smoothly from 1, for an excess of 0 or less, to 0 for one of that length.
func fade(excess, length float64) float64 {
	x := min(max(excess/length, 0), 1)
	return 1 - x*x*(3-2*x)
}
