package player

import (
	"image"
	"math"
)

type point struct{ x, y float64 }

func (p point) distance(to point) float64 { return math.Hypot(p.x-to.x, p.y-to.y) }

type screen int

const (
	unknown screen = iota
	title
	menu
	page // one that the menu opens
	ending
	garden
	hall
	pier
	lampRoom
)

// A scene is what the player makes of one picture.
type scene struct {
	screen screen
	cursor int     // the menu's lit row
	hero   point   // between the feet
	marks  []point // the green things on the floor
	gauge  float64 // the R2 travel that the hall's gauge asks for
}

func see(img image.Image) scene {
	p := picture{img}
	if reached := p.roomsReached(); reached > 0 {
		return p.room(garden + screen(reached-1))
	}
	cloak, moon := p.at(88, 262).red(), p.is(96, 62, cream)
	switch {
	case cloak && p.is(320, 216, cream) && p.is(430, 12, rgb{96, 90, 156}) && p.is(560, 96, rgb{255, 250, 170}):
		return scene{screen: ending} // the sun, a violet sky and the lit lamp
	case cloak && moon && p.is(200, 200, ink):
		for row := range 4 {
			if p.is(420, 118+46*row, amber) {
				return scene{screen: menu, cursor: row}
			}
		}
	case cloak && moon:
		return scene{screen: title}
	case p.is(96, 62, ink) && p.is(66, 240, ink) && p.is(24, 290, rgb{39, 70, 74}) && !p.is(610, 170, ink):
		return scene{screen: page} // a wide panel over the coast
	}
	return scene{}
}

// roomsReached counts the lit dots in a room's top bar.
func (p picture) roomsReached() (n int) {
	if !p.is(500, 15, ink) {
		return 0
	}
	for n < 4 && p.at(554+22*n, 15).warm() {
		n++
	}
	return n
}

func (p picture) room(which screen) scene {
	const stageTop, floorTop, stageBottom = 36, 104, 316
	const gaugeLeft, gaugeWidth, cloakHeight = 240, 160, 24 // cloakHeight is from the cloak's middle to the ground
	var reds, greens blobs
	for y := stageTop; y < stageBottom; y += 2 {
		for x := 0; x < lookWidth; x += 2 {
			if c := p.at(x, y); c.red() {
				reds.add(x, y)
			} else if c.green() {
				greens.add(x, y)
			}
		}
	}
	var hero blob
	for _, red := range reds {
		if red.samples > hero.samples {
			hero = red
		}
	}
	if hero.samples < smallestBlob {
		return scene{}
	}
	s := scene{screen: which, hero: point{hero.middle().x, hero.middle().y + cloakHeight}}
	for _, green := range greens {
		switch middle := green.middle(); {
		case green.samples < smallestBlob:
		case middle.y < floorTop:
			s.gauge = math.Round(100*(middle.x-gaugeLeft)/gaugeWidth) / 100
		default:
			s.marks = append(s.marks, middle)
		}
	}
	return s
}

// smallestBlob is the number of samples below which a patch is taken for noise.
const smallestBlob = 10

type blob struct {
	box     image.Rectangle
	samples int
}

func (b blob) middle() point {
	return point{float64(b.box.Min.X+b.box.Max.X) / 2, float64(b.box.Min.Y+b.box.Max.Y) / 2}
}

type blobs []blob

func (all *blobs) add(x, y int) {
	const gap = 56 // wide enough to join the halves of a ring that the hero stands in
	sample := image.Rect(x, y, x+1, y+1)
	for i := range *all {
		if b := &(*all)[i]; sample.In(b.box.Inset(-gap)) {
			b.box, b.samples = b.box.Union(sample), b.samples+1
			return
		}
	}
	*all = append(*all, blob{sample, 1})
}
