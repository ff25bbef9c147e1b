package cue

import (
	"image"
	"math"
	"slices"
)

// A window is a place in the frame, moved by a fraction of a pixel so that it lies exactly under a patch.
type window struct {
	levels [maxLevel + 1]level // The first is at the level that the window was taken from.
	scaled level               // This is the place at the patch's own size, if that is smaller.
	sums   []float32           // This is reused for scaling each row.
	misses []float32           // This is reused for the misses of a detail's tiles.
	spare  level               // This is reused for a level that is blurred, or freed of a tint.
}

// take makes l a part of src whose corner may lie between pixels. Beyond src's edge, the edge goes on.
//
//go:norace
func (l *level) take(src *level, left, top float64, size image.Point) {
	l.resize(size.X, size.Y)
	for plane, to := range [...][]byte{l.y, l.cb, l.cr} {
		from, stride, shift := src.plane(plane)
		x0, y0 := int(math.Floor(left)), int(math.Floor(top))
		right, down := int(256*(left-float64(x0))), int(256*(top-float64(y0)))
		var room [256]int32 // Most windows fit in this, so nothing is allocated.
		columns := room[:0]
		for x := range size.X + 1 {
			columns = append(columns, int32(min(max(x0+x, 0), src.w-1)>>shift))
		}
		for y := range size.Y {
			upper, lower := from[min(max(y0+y, 0), src.h-1)>>shift*stride:], from[min(max(y0+y+1, 0), src.h-1)>>shift*stride:]
			before, row := int(upper[columns[0]])*(256-down)+int(lower[columns[0]])*down, to[y*size.X:][:size.X]
			for x, i := range columns[1:] {
				next := int(upper[i])*(256-down) + int(lower[i])*down
				row[x], before = byte((before*(256-right)+next*right+1<<15)>>16), next
			}
		}
	}
}

// scale shrinks a part of src to a size. Cut uses it too, so thin strokes blur as they did in the patch.
//
//go:norace
func (w *window) scale(src *level, left, top, width, height float64, size image.Point) {
	w.scaled.resize(size.X, size.Y)
	first := int(math.Floor(left))
	n := int(width) + 3
	w.sums = slices.Grow(w.sums[:0], n)[:n]
	xStep, yStep := width/float64(size.X), height/float64(size.Y)
	for plane, to := range [...][]byte{w.scaled.y, w.scaled.cb, w.scaled.cr} {
		from, stride, shift := src.plane(plane)
		for y := range size.Y {
			clear(w.sums)
			upper := top + float64(y)*yStep
			for j := math.Floor(upper); j < upper+yStep; j++ {
				row := from[min(max(int(j), 0), src.h-1)>>shift*stride:]
				cover := float32((min(j+1, upper+yStep) - max(j, upper)) / (xStep * yStep))
				for i := range w.sums {
					w.sums[i] += cover * float32(row[min(max(first+i, 0), src.w-1)>>shift])
				}
			}
			start := left - float64(first)
			for x := range size.X {
				end := start + xStep
				sum := w.sums[int(end)]*float32(end-math.Floor(end)) - w.sums[int(start)]*float32(start-math.Floor(start))
				for _, v := range w.sums[int(start):int(end)] {
					sum += v
				}
				to[y*size.X+x], start = toByte(float64(sum)), end
			}
		}
	}
}

// halved is what was taken, halved n times.
func (w *window) halved(n int) *level {
	for i := range n {
		w.levels[i+1].halve(&w.levels[i])
	}
	return &w.levels[n]
}
