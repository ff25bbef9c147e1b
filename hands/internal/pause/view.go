package pause

import (
	"math"
	"slices"
	"time"

	"oriel/hands/video"
)

const (
	columns = video.CellColumns
	cells   = len(video.Cells{})
)

// Levels are out of 255.
const (
	noise  = 9  // Coding alone may alter an edge by this much.
	strong = 16 // An edge of this size is a detail of the picture.
	black  = 32 // A black screen has no more luma than this.
	glare  = 80 // A flash with this much colour hides the scene.
)

// Motion and menus are measured by counting edges.
const (
	specks = 3  // So many may move in a still picture.
	few    = 10 // The smallest menu brings so many.
	small  = 30 // A cursor may move so many.
)

// A view is a frame reduced to its edges: the step from each cell to the one on its right, and then
// to the one below. A tint, a flash or a dimming scales all edges alike, so it is not taken for motion.
type view struct {
	at     time.Time
	edges  [2 * cells]int8
	strong sketch // It is nil until details has been called.
	tone   [3]int // It holds the mean Y, Cb and Cr.
}

//go:norace
func viewOf(frame video.Frame) *view {
	v, c := &view{at: frame.Arrived}, frame.Cells()
	const luma = video.LumaRows * columns
	for i, level := range c[:cells-columns] {
		v.edges[i] = int8(min(max(int(c[i+1])-int(level), -127), 127))
		v.edges[cells+i] = int8(min(max(int(c[i+columns])-int(level), -127), 127))
	}
	// The cells on either side of a plane's border are not neighbours.
	clear(v.edges[cells+luma-columns : cells+luma])
	for i := 0; i < cells; i += columns / 2 {
		if i >= luma || i%columns > 0 {
			v.edges[i+columns/2-1] = 0
		}
	}
	const samples = 220
	for i := range samples {
		at := luma + i/10*columns + i%10*4
		v.tone[0] += int(c[i*luma/samples])
		v.tone[1] += int(c[at])
		v.tone[2] += int(c[at+columns/2])
	}
	v.tone = [3]int{v.tone[0] / samples, v.tone[1] / samples, v.tone[2] / samples}
	// A plain screen is given four lines of its level against grey, to tell it from another.
	// Black, or a glaring colour, stays blank, since it is a cut or a flash.
	if v.tone[0] > black && v.colour() < glare && !slices.ContainsFunc(v.edges[:], uneven) {
		for i := 0; i < luma; i += columns / 4 {
			v.edges[i] = int8(v.tone[0] - 128)
		}
	}
	return v
}

// An edge is one of a view's, and a sketch is some of them in order.
type (
	edge struct {
		At   uint16
		Step int8
	}
	sketch []edge
)

func uneven(step int8) bool { return abs(int(step)) > noise/3 }

func abs(n int) int { return max(n, -n) }

// gain is the median factor, in sixteenths, by which the edges of a have grown in b.
//
//go:norace
func gain(a, b *view) int {
	var counts [65]int
	total := 0
	for _, e := range a.details() {
		if p, q := int(e.Step), int(b.edges[e.At]); p*q > strong*strong/2 {
			counts[min((32*q/p+1)/2, 64)]++
			total++
		}
	}
	for g, below := 0, 0; total >= few; g++ {
		if below += counts[g]; 2*below >= total {
			return max(g, 4)
		}
	}
	return 16
}

// dimmed reports whether b is a darkened a. A coloured flash also weakens edges, but is no dimming.
func dimmed(a, b *view) bool {
	return b.tone[0] < a.tone[0] && b.colour() <= a.colour()+1 && gain(a, b) <= 14
}

// moved lists the edges of b that differ from a's by more than light and coding explain.
// A part of the picture may have kept its light, as gauges do while the scene is dimmed.
//
//go:norace
func moved(a, b *view) (s sketch) {
	if a == b {
		return nil
	}
	g := gain(a, b)
	for i, step := range b.edges {
		p, q := int(a.edges[i]), int(step)
		if abs(q-p) > noise && abs(q-p*g/16) > noise*max(g, 16)/16+abs(q)/8 {
			s = append(s, edge{uint16(i), step})
		}
	}
	return s
}

// arrived lists the details of b that a has nothing like nearby, so that they did not just move there.
//
//go:norace
func arrived(a, b *view) (s sketch) {
	g := gain(a, b)
	for _, e := range b.details() {
		i, q := int(e.At), int(e.Step)
		if abs(q-int(a.edges[i])) <= noise {
			continue
		}
		nearby, sign := 0, q/abs(q)
		for row := i - columns; row <= i+columns; row += columns {
			for at := max(row-2, 0); at <= min(row+2, len(a.edges)-1); at++ {
				nearby = max(nearby, int(a.edges[at])*sign)
			}
		}
		if abs(q) > nearby*g/12+noise {
			s = append(s, e)
		}
	}
	return s
}

// details lists the strong edges.
//
//go:norace
func (v *view) details() sketch {
	if v.strong == nil {
		v.strong = make(sketch, 0, cells/2)
		for i, step := range v.edges {
			if abs(int(step)) >= strong {
				v.strong = append(v.strong, edge{uint16(i), step})
			}
		}
	}
	return v.strong
}

func (v *view) blank() bool { return len(v.details()) < few }

// keptIn lists the edges, of a sketch of from, that v has too.
func (s sketch) keptIn(v, from *view) (kept sketch) {
	g := gain(v, from)
	for _, e := range s {
		if p, q := int(v.edges[e.At]), int(e.Step); min(abs(q-p), abs(q-p*g/16)) <= noise+abs(q)/8 {
			kept = append(kept, e)
		}
	}
	return kept
}

// within lists the edges that are in the same places as some of other's.
func (s sketch) within(other sketch) (both sketch) {
	for _, e := range s {
		if _, found := slices.BinarySearchFunc(other, e, func(a, b edge) int { return int(a.At) - int(b.At) }); found {
			both = append(both, e)
		}
	}
	return both
}

// likeness is near 1 if v shows the sketch, in any light, and near 0 if it does not.
// Steps are capped, so that one bright part, such as a cursor, does not outweigh the rest.
func (s sketch) likeness(v *view) float64 {
	var both, own, other int
	for _, e := range s {
		p, q := min(max(int(e.Step), -2*strong), 2*strong), min(max(int(v.edges[e.At]), -2*strong), 2*strong)
		both, own, other = both+p*q, own+p*p, other+q*q+noise*noise/4
	}
	return float64(both) / max(math.Sqrt(float64(own)*float64(other)), 1)
}

func (s sketch) shownIn(v *view) bool { return len(s) >= few && s.likeness(v) >= 0.6 }

// near counts the edges that lie within a cell or two of one of other's.
func (s sketch) near(other sketch) (count int) {
	var around [cells + 6*columns]bool
	for _, e := range other {
		for i := range 25 {
			around[int(e.At)%cells+i/5*columns+i%5] = true
		}
	}
	for _, e := range s {
		if around[int(e.At)%cells+2*columns+2] {
			count++
		}
	}
	return count
}
