package player

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"oriel/hands/cue"
)

// A chapter is the number of dots that are lit in Ember's top bar.
type chapter int

const (
	nowhere chapter = iota
	owl
	road
	reefs
	door
)

// What the hands watch for. The colours are those of the game's own cards.
var (
	beetleAhead = &cue.Cue{Name: "beetle", Box: &cue.Box{0.3, 0.7, 0.18, 0.1}, Ask: cue.Color{Color: "#9b30f0"}, Above: new(0.05)}
	waspsAhead  = &cue.Cue{Name: "wasps", Box: &cue.Box{0.3, 0.45, 0.18, 0.27}, Ask: cue.Color{Color: "#ffe012"}, Above: new(0.03)}
	arch        = &cue.Cue{Name: "arch", Box: &cue.Box{0, 0.3, 1, 0.55}, Ask: cue.Color{Color: "#2df08c"}, Above: new(0.002)}
	noHealth    = &cue.Cue{Name: "no_health", Box: &cue.Box{0.11, 0.03, 0.045, 0.025}, Ask: cue.Color{Color: "#f23d4f"}, Below: new(0.3)}
	speech      = cue.Box{0.08, 0.13, 0.67, 0.27}
)

func dotX(c chapter) int { return 532 + 22*int(c) }

func reached(c chapter) *cue.Cue {
	box := cue.Box{float64(dotX(c)-4) / lookWidth, 11.0 / lookHeight, 8.0 / lookWidth, 8.0 / lookHeight}
	return &cue.Cue{Name: [...]string{road: "road", reefs: "reefs", door: "door"}[c], Box: &box, Ask: cue.Color{Color: "#ffb45c"}, Above: new(0.5)}
}

// An emberScene is what the player makes of one picture of Ember.
type emberScene struct {
	title, ending        bool
	chapter              chapter
	card, fallen, paused bool
}

func seeEmber(img image.Image) (s emberScene) {
	p := picture{img}
	if !p.is(535, 15, ink) || !p.is(320, 4, ink) {
		s.title = p.is(320, 4, rgb{82, 161, 208}) && p.is(400, 331, ink)
		s.ending = p.is(480, 215, rgb{255, 180, 92}) && p.is(215, 312, ink) // the beacon's door is open
		return s
	}
	for s.chapter < door && p.at(dotX(s.chapter+1), 15).warm() {
		s.chapter++
	}
	// The red flash of a hit may lie over the stage, so a panel is known by how little green it has.
	panel := func(x, y int) bool { return p.at(x, y).g < 55 }
	s.fallen = !p.at(85, 15).red()
	s.card = s.fallen || panel(150, 176) && panel(480, 176)
	s.paused = panel(510, 56) && panel(622, 56)
	return s
}

var signColors = []struct {
	name string
	rgb
}{{"cross", rgb{36, 104, 255}}, {"circle", rgb{240, 32, 32}}, {"square", rgb{240, 48, 192}}, {"triangle", rgb{16, 176, 64}}}

// readSigns finds the row of pixels that crosses three coloured discs, and names them from left to
// right. Other tiles hold some of those colours too, but never three in a row. It is nil if there is
// none.
func readSigns(pages image.Image) (signs []string) {
	const nearEnough = 45 * 45
	widest := 10 // the width of the narrowest disc in the best row so far
	box := pages.Bounds()
	for y := box.Min.Y; y < box.Max.Y; y += 2 {
		columns := map[string][]int{}
		for x := box.Min.X; x < box.Max.X; x++ {
			r, g, b, _ := pages.At(x, y).RGBA()
			for _, sign := range signColors {
				if dr, dg, db := int(r>>8)-sign.r, int(g>>8)-sign.g, int(b>>8)-sign.b; dr*dr+dg*dg+db*db < nearEnough {
					columns[sign.name] = append(columns[sign.name], x)
				}
			}
		}
		maps.DeleteFunc(columns, func(_ string, xs []int) bool { return len(xs) <= widest })
		if len(columns) != 3 {
			continue
		}
		middle := func(name string) int { return columns[name][len(columns[name])/2] }
		signs = slices.SortedFunc(maps.Keys(columns), func(a, b string) int { return cmp.Compare(middle(a), middle(b)) })
		widest = min(len(columns[signs[0]]), len(columns[signs[1]]), len(columns[signs[2]]))
	}
	return signs
}
