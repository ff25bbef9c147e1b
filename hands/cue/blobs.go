package cue

import (
	"image"
	"math"
)

// A blob is one connected thing, in the frame's pixels.
type blob struct {
	bounds image.Rectangle
	pixels float64
	x, y   float64 // the centre of its mass
}

// A mask is the chosen cells of a grid, kept as runs and joined up as they come. Cells join across a corner
// and across a gap of one in a row, which coding leaves. It keeps its memory from one frame to the next.
type mask struct {
	origin, cell image.Point // in the frame's pixels
	runs         []run
	above, row   int // where in runs the row before may still touch the next run, and where the present row begins
	cells        int
	found        []blob
}

type run struct {
	y, from, to int32
	parent      int32 // an earlier run of the same blob, or itself
}

func (m *mask) reset(origin, cell image.Point) {
	*m = mask{origin: origin, cell: cell, runs: m.runs[:0], found: m.found[:0]}
}

// add takes the cells of row y from one up to another. Rows come from the top, and runs from the left.
//
//go:norace
func (m *mask) add(y, from, to int) {
	i := len(m.runs)
	r := run{int32(y), int32(from), int32(to), int32(i)}
	m.runs, m.cells = append(m.runs, r), m.cells+to-from
	if i > 0 && m.runs[i-1].y != r.y {
		m.above, m.row = m.row, i
	} else if i > 0 && r.from-m.runs[i-1].to <= 1 {
		m.join(i-1, i)
	}
	for m.above < m.row && (m.runs[m.above].y != r.y-1 || m.runs[m.above].to < r.from) {
		m.above++
	}
	for j := m.above; j < m.row && m.runs[j].from <= r.to; j++ {
		m.join(j, i)
	}
}

//go:norace
func (m *mask) join(a, b int) {
	first, second := m.root(int32(a)), m.root(int32(b))
	m.runs[max(first, second)].parent = min(first, second)
}

//go:norace
func (m *mask) root(i int32) int32 {
	for r := &m.runs[i]; r.parent != i; r = &m.runs[i] {
		r.parent = m.runs[r.parent].parent
		i = r.parent
	}
	return i
}

// blobs are the connected things, from the top. It ends the mask, and they last until its next reset.
//
//go:norace
func (m *mask) blobs() []blob {
	for i := range m.runs {
		// A parent comes first, so by now it holds its blob's place in found.
		r := &m.runs[i]
		if int(r.parent) == i {
			r.parent, m.found = int32(len(m.found)), append(m.found, blob{})
		} else {
			r.parent = m.runs[r.parent].parent
		}
		bounds := image.Rect(int(r.from)*m.cell.X, int(r.y)*m.cell.Y, int(r.to)*m.cell.X, int(r.y+1)*m.cell.Y).Add(m.origin)
		b, pixels := &m.found[r.parent], float64(bounds.Dx()*bounds.Dy())
		b.bounds, b.pixels = b.bounds.Union(bounds), b.pixels+pixels
		b.x, b.y = b.x+pixels*float64(bounds.Min.X+bounds.Max.X)/2, b.y+pixels*float64(bounds.Min.Y+bounds.Max.Y)/2
	}
	for i := range m.found {
		b := &m.found[i]
		b.x, b.y = b.x/b.pixels, b.y/b.pixels
	}
	return m.found
}

// A focus keeps to one blob from frame to frame, so that steering does not swing between two.
type focus struct{ last blob }

// place is the centre of the blob that it had before if that is still there, and otherwise of the largest.
func (f *focus) place(s *scene, blobs []blob) *[2]float64 {
	const (
		speck  = 0.0001 // of the frame: too little to keep to beside something much larger
		stride = 0.06   // of the frame's width, that a thing may move from one reading to the next
	)
	var largest, same blob
	nearest := math.Inf(1)
	for _, b := range blobs {
		if b.pixels > largest.pixels {
			largest = b
		}
		if b.pixels < f.last.pixels/4 || f.last.pixels == 0 {
			continue
		}
		// One that touches its old place may have grown. One that has leapt must have kept its size.
		distance := math.Hypot(b.x-f.last.x, b.y-f.last.y)
		leapt := distance < stride*float64(s.size.X) && max(b.pixels/f.last.pixels, f.last.pixels/b.pixels) < 1.6
		if distance < nearest && (leapt || b.bounds.Overlaps(f.last.bounds)) {
			same, nearest = b, distance
		}
	}
	if f.last = same; same.pixels < min(speck*float64(s.size.X*s.size.Y), largest.pixels/4) {
		f.last = largest
	}
	if len(blobs) == 0 {
		return nil
	}
	return s.place(f.last.x, f.last.y)
}
