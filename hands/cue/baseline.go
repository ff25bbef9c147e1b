package cue

import "image"

// Video coding alone can change the mean of a cell by this many levels, and by more beside an edge.
const (
	lumaNoise   = 11
	chromaNoise = 9
	edgeNoise   = 7 // A cell may differ by one more level for every 7 by which it differs from a neighbour.

	mostCells = 16_000 // A larger box gets larger cells.
)

// A baseline is how a box looked, in cells of a few pixels.
type baseline struct {
	box   Box
	size  image.Point // This is the frame's size, or zero until a frame has been taken.
	cells level
	focus focus
}

// cellsOf gives the box's cells in the scene, and their level.
func (b *baseline) cellsOf(s *scene) (*level, int) {
	r, n := b.box.pixels(s.size), 2
	for r.Dx()*r.Dy()>>(2*n) > mostCells {
		n++
	}
	return s.level(r, n), n
}

func (b *baseline) take(s *scene) {
	now, _ := b.cellsOf(s)
	old := b.cells
	b.size, b.cells = s.size, *now
	b.cells.y, b.cells.cb, b.cells.cr = append(old.y[:0], now.y...), append(old.cb[:0], now.cb...), append(old.cr[:0], now.cr...)
}

func (b *baseline) restart(afresh bool) {
	if afresh {
		b.size = image.Point{}
	}
}

// measure gives the share of the box that differs, and the centre of one such part. The first scene becomes the baseline.
//
//go:norace
func (b *baseline) measure(s *scene) measurement {
	if b.size != s.size {
		b.take(s)
		return measurement{}
	}
	now, n := b.cellsOf(s)
	old := &b.cells
	s.mask.reset(b.box.pixels(s.size).Min, image.Pt(1<<n, 1<<n))
	for y := range now.h {
		from, to := y*now.w, (y+1)*now.w
		luma, cb, cr := now.y[from:to], now.cb[from:to], now.cr[from:to]
		oldLuma, oldCb, oldCr := old.y[from:to], old.cb[from:to], old.cr[from:to]
		since := 0 // The cells from here on have all changed.
		for x := range luma {
			excess := max(apart(luma[x], oldLuma[x])-lumaNoise, max(apart(cb[x], oldCb[x]), apart(cr[x], oldCr[x]))-chromaNoise)
			if excess > 0 && (excess > 255/edgeNoise || excess*edgeNoise > old.contrast(x, y)) {
				continue
			}
			if since < x {
				s.mask.add(y, since, x)
			}
			since = x + 1
		}
		if since < len(luma) {
			s.mask.add(y, since, len(luma))
		}
	}
	// In a large box, a stray cell or two is the coder's doing.
	if s.mask.cells <= len(now.y)/2000 {
		return measurement{}
	}
	return measurement{value: float64(s.mask.cells) / float64(len(now.y)), at: b.focus.place(s, s.mask.blobs())}
}

// contrast is the most by which a cell differs from one of its four neighbours.
//
//go:norace
func (l *level) contrast(x, y int) (most int) {
	i := y*l.w + x
	for _, j := range [...]int{i - min(x, 1), i + min(l.w-1-x, 1), i - min(y, 1)*l.w, i + min(l.h-1-y, 1)*l.w} {
		most = max(most, apart(l.y[i], l.y[j]), apart(l.cb[i], l.cb[j]), apart(l.cr[i], l.cr[j]))
	}
	return most
}

func apart(a, b byte) int {
	d := int(a) - int(b)
	return max(d, -d)
}
