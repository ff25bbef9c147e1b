package cue

import (
	"cmp"
	"image"
	"math"
	"slices"
)

const exampleLike = `{"box": [0.4, 0.5, 0.4, 0.3], "like": {"picture": "57", "crop": [0.62, 0.7, 0.05, 0.08]}}`

func init() { register(Like{}, exampleLike) }

// Like asks how well the best of some patches matches, at its best place in the box.
type Like struct {
	Patches []Patch `json:"like,omitempty" jsonschema:"Patches: how well one matches in the box."`
	// Facing may be left out. A sign must then face the same way, and anything else may face either.
	Facing string `json:"facing,omitempty" stray:"ignored" jsonschema:"Of like: same, or either way (default, but for signs)."`
}

// MaxLike is the most patches in one Like.
const MaxLike = 8

const likeAbove = 0.7

func (Like) String() string { return "like" }

func (q Like) check() error {
	if facing := Fold(q.Facing); q.Facing != "" && facing != "same" && facing != "either" {
		return mistake("facing", "%s is not same or either", Quote(q.Facing))
	} else if len(q.Patches) > MaxLike {
		return mistake("like", "it takes at most %d patches", MaxLike)
	}
	return notEmpty("like", len(q.Patches))
}

func (q Like) describe(box Box) Description {
	d := Description{Patches: q.Patches, above: likeAbove, locates: true, scales: true, variant: q.Facing}
	for _, patch := range q.Patches {
		d.search += box[2] * box[3] / (patch.Crop[2] * patch.Crop[3])
	}
	return d
}

// meter gives one finder to all the cues that make the same search, and has it search until it can answer each.
func (q Like) meter(c Cue, s *scene) meter {
	f, shared := s.meters[c.searchKey()].(*finder)
	if !shared {
		f = &finder{box: c.Area(), patches: q.Patches, facing: Fold(q.Facing)}
		s.meters[c.searchKey()] = f
	}
	f.bar = max(f.bar, *cmp.Or(c.Below, c.Above, new(likeAbove)))
	return f
}

const (
	// A match this good ends the search, unless the cue asks for more.
	goodEnough = 0.93
	// Then only this many of the likeliest other places are judged, since a screen full of twins would take all the frame's time.
	mostRivals = 2
	// A match that is true is left only for one that is this much better, so that steering does not swing between twins.
	loyalty = 0.15
	// A mirrored match must be this much better, so that a thing that is alike both ways is not called mirrored.
	mirrorPrice = 0.995
)

// A finder gives how well the best of some patches matches, at its best place in a box.
type finder struct {
	box     Box
	patches []Patch
	facing  string
	bar     float64 // This is the highest threshold of the cues that it serves.

	size     image.Point // The area and the searches are made for frames of this size.
	area     image.Rectangle
	searches []*search
	last     match
	serial   uint64 // This is the frame on which last was found.
}

func (f *finder) measure(s *scene) measurement {
	if f.size != s.size {
		f.prepare(s.size)
	}
	if f.serial != s.serial {
		f.last, f.serial = f.face(s, f.find(s)), s.serial
	}
	by := f.last.by
	if by == nil {
		return measurement{}
	}
	at, w, h := s.place(float64(f.area.Min.X)+f.last.x, float64(f.area.Min.Y)+f.last.y), by.crop[2], by.crop[3]
	return measurement{f.last.value, at, &Box{round(at[0] - w/2), round(at[1] - h/2), w, h}, by.mirrored}
}

// find looks first where the thing last was, which mostly spares it the search.
func (f *finder) find(s *scene) (best match) {
	last, held := f.last, f.last.value > f.bar
	worth := func(m match) float64 {
		if held && m.value > f.bar && f.isNear(m.x, m.y) {
			return m.value + loyalty
		}
		return m.value
	}
	// settles judges places until one is good enough.
	var rivals int
	settles := func(prospects []prospect) bool {
		for _, p := range prospects {
			if best.value >= goodEnough {
				if rivals++; rivals > mostRivals {
					return true
				}
			}
			if m := f.judge(s, p); worth(m) > worth(best) {
				best = m
			}
			if best.value > f.bar && best.value >= goodEnough {
				return true
			}
		}
		return worth(best) >= 1
	}
	if held && settles(last.by.around(s, f.area, last.x, last.y, mostGain)) {
		return best
	}
	var prospects []prospect
	for _, search := range f.searches {
		// Labels and prompts mostly come back where they were cut.
		if !held && settles(search.home(s, f.area)) {
			return best
		}
	}
	for _, search := range f.searches {
		prospects = append(prospects, search.prospects(s, f.area, best.value)...)
		if held && search != last.by {
			prospects = append(prospects, search.around(s, f.area, last.x, last.y, mostGain)...)
		}
	}
	promise := func(p prospect) float64 {
		if x, y := p.by.centre(float64(p.at.X), float64(p.at.Y)); held && f.isNear(x, y) {
			return p.promise + 1
		}
		if p.by.mirrored {
			return p.promise * mirrorPrice
		}
		return p.promise
	}
	slices.SortStableFunc(prospects, func(a, b prospect) int { return cmp.Compare(promise(b), promise(a)) })
	settles(prospects)
	return best
}

// face turns a match round if it fits better so. Most of a creature is alike both ways, so the search may have settled on either.
func (f *finder) face(s *scene, m match) match {
	if m.value <= f.bar || m.by.opposite == nil {
		return m
	}
	// The crop's middle need not be the figure's.
	for _, p := range m.by.opposite.around(s, f.area, m.x+2*m.by.lean, m.y, mostGain) {
		if turned := f.judge(s, p); turned.value > m.value {
			return turned
		}
	}
	return m
}

func (f *finder) judge(s *scene, p prospect) match {
	m := p.by.judge(s, f.area, p.at)
	if p.by.mirrored {
		m.value *= mirrorPrice
	}
	return m
}

// isNear reports whether the thing that was last found could have moved to a point since.
func (f *finder) isNear(x, y float64) bool {
	return math.Abs(x-f.last.x) < f.last.by.w && math.Abs(y-f.last.y) < f.last.by.h
}

// prepare widens the box a little, and so far that every patch fits, since a box is often the crop itself.
func (f *finder) prepare(size image.Point) {
	const slack = 0.006
	box := f.box
	for axis := range 2 {
		length := box[axis+2]
		for _, patch := range f.patches {
			length = max(length, patch.Crop[axis+2])
		}
		length = min(length+2*slack, 1)
		box[axis], box[axis+2] = max(min(box[axis]+(box[axis+2]-length)/2, 1-length), 0), length
	}
	f.size, f.area, f.searches, f.last = size, box.pixels(size), nil, match{}
	for _, patch := range f.patches {
		f.searches = append(f.searches, searchesFor(patch, f.facing, size, f.area.Size())...)
	}
}

// maxPrepared is the most bytes that are kept of prepared searches, beside those that a Reader is using.
const maxPrepared = 64 << 20

// prepared keeps searches from one turn to the next, since making one takes longer than many frames do.
var prepared = cache[preparedKey, []*search]{limit: maxPrepared}

type preparedKey struct {
	patch       patchKey
	facing      string
	frame, area image.Point
}

// searchesFor gives the search for a patch as it was cut, and for its mirror image if that counts too.
func searchesFor(patch Patch, facing string, frame, area image.Point) []*search {
	return prepared.get(preparedKey{patch.key(), facing, frame, area}, func() (int, []*search) {
		sprite := newSprite(patch)
		nature := natureOf(sprite)
		asCut := newSearch(sprite, nature, patch.Crop, frame, area)
		if facing == "same" || facing == "" && !nature.turns {
			return asCut.bytes(), []*search{asCut}
		}
		turned := newSearch(sprite.mirror(), nature, patch.Crop, frame, area)
		asCut.opposite, turned.opposite = turned, asCut
		return asCut.bytes() + turned.bytes(), []*search{asCut, turned}
	})
}
