package cue

import (
	"image"
)

// A tint is what a flash, a fade or a coloured light does to each of red, green and blue: it scales it, and adds to it.
type tint struct {
	gain, lift light
	drains     bool // it has left a colourful thing grey all over
}

// How much of a thing's contrast a tint may leave. Less, and it is another thing, or a button that is greyed out.
const (
	leastUnderColour = 0.48 // a vivid flash
	leastUnderWhite  = 0.62
	leastUnderGrey   = 0.66 // or black
	leastOfGreySign  = 0.8
)

// brightness is about how much red, green and blue each count.
var brightness = light{0.3, 0.55, 0.15}

// tintAt is the tint that best turns the drawing into a place. Each gain is measured against
// the pixels' soft colours, which blur and a slight shift leave as they are.
//
//go:norace
func (d *drawing) tintAt(l *level, at image.Point, sign bool) (t tint) {
	var own, seen, soft, ownBySoft, seenBySoft light
	var ownHue, seenHue float64
	for i := range d.pixels {
		p := &d.pixels[i]
		there := l.shade(at.X+p.x, at.Y+p.y)
		ownHue, seenHue = ownHue+p.shade.hue(), seenHue+there.hue()
		a, b, s := p.shade.light(), there.light(), p.soft.light()
		for c := range own {
			own[c], seen[c], soft[c] = own[c]+a[c], seen[c]+b[c], soft[c]+s[c]
			ownBySoft[c], seenBySoft[c] = ownBySoft[c]+a[c]*s[c], seenBySoft[c]+b[c]*s[c]
		}
	}
	n := float64(len(d.pixels))
	t.drains = ownHue/n > 12 && seenHue < max(5*n, ownHue/4)
	var allOwn, allSeen float64
	for c, weight := range brightness {
		ownBySoft[c], seenBySoft[c] = max(ownBySoft[c]-own[c]*soft[c]/n, 0), seenBySoft[c]-seen[c]*soft[c]/n
		allOwn, allSeen = allOwn+weight*ownBySoft[c], allSeen+weight*seenBySoft[c]
	}
	// The gains keep together, most of all on a sign, or yellow lettering would be white lettering in a yellow light.
	common, apart, pull := min(max(allSeen/(allOwn+1), 0.1), 10), 0.3, allOwn/8+1
	if sign {
		apart = 0.06
	}
	for c := range own {
		t.gain[c] = min(max((seenBySoft[c]+pull*common)/(ownBySoft[c]+pull), common*(1-apart)), common*(1+apart))
		if darker := (seen[c] + 8*n) / max(own[c], 1); !sign && darker < 1 { // no tint takes black below black
			t.gain[c] = max(min(t.gain[c], darker), common/2)
		}
		t.lift[c] = (seen[c] - t.gain[c]*own[c]) / n
	}
	return t
}

func (t tint) meanGain() float64 { return shade(t.gain).dot(shade(brightness)) }

// likely is 1 for a tint that games lay over a thing that is still the same, and falls to 0 for others.
func (t tint) likely(sign bool) float64 {
	if t.drains {
		return 0
	}
	// The patch itself may have been cut under a tint, so the way back must be as likely.
	var back tint
	var unreal float64 // no tint takes black below black, or lifts one that leaves all the contrast very far
	for c, gain := range t.gain {
		back.gain[c], back.lift[c] = 1/gain, -t.lift[c]/gain
		unreal = max(unreal, -t.lift[c]-max(255*(gain-1), 0), 255*gain+t.lift[c]-255*max(gain, 1)-70)
	}
	return t.keeps(sign) * back.keeps(sign) * fade(unreal-15, 40)
}

// keeps is 1 for a tint that leaves enough contrast for one of its colour.
func (t tint) keeps(sign bool) float64 {
	gain := t.meanGain()
	var white, grey light
	for c := range white {
		white[c], grey[c] = 255*t.gain[c]+t.lift[c], 128*t.gain[c]+t.lift[c]
	}
	brightest, vivid := max(white[0], white[1], white[2]), max(grey[0], grey[1], grey[2])-min(grey[0], grey[1], grey[2])
	least := leastUnderGrey
	switch {
	case vivid > 100*(1-gain) && brightest > 255-130*(1-gain):
		least = leastUnderColour
	case brightest > 255-55*(1-gain):
		least = leastUnderWhite
	case sign:
		least = leastOfGreySign
	}
	return fade(least+0.02-gain, 0.08)
}

// before is what a colour was without the tint.
func (t tint) before(s shade) shade {
	c := s.light()
	for i := range c {
		c[i] = (c[i] - t.lift[i]) / t.gain[i]
	}
	return c.shade()
}

// undo makes l a copy of a window's level without the tint.
//
//go:norace
func (t tint) undo(l, tinted *level) {
	l.resize(tinted.w, tinted.h)
	origin := t.before(shade{})
	byY, byCb, byCr := t.before(shade{1, 0, 0}).minus(origin), t.before(shade{0, 1, 0}).minus(origin), t.before(shade{0, 0, 1}).minus(origin)
	for i := range l.y {
		y, cb, cr := float64(tinted.y[i]), float64(tinted.cb[i]), float64(tinted.cr[i])
		l.y[i] = toByte(origin[0] + y*byY[0] + cb*byCb[0] + cr*byCr[0])
		l.cb[i] = toByte(origin[1] + y*byY[1] + cb*byCb[1] + cr*byCr[1])
		l.cr[i] = toByte(origin[2] + y*byY[2] + cb*byCb[2] + cr*byCr[2])
	}
}
