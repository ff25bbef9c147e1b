package cue

import (
	"image"
	"math"
)

// A window is a place in the frame, moved by a fraction of a pixel so that it lies exactly under a patch.
type window struct {
	levels [maxLevel + 1]level // the first is at the level that it was taken from
	spare  level               // for one of them blurred, or without a tint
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
		for y := range size.Y {
			upper, lower := from[min(max(y0+y, 0), src.h-1)>>shift*stride:], from[min(max(y0+y+1, 0), src.h-1)>>shift*stride:]
			i := min(max(x0, 0), src.w-1) >> shift
			before, row := int(upper[i])*(256-down)+int(lower[i])*down, to[y*size.X:][:size.X]
			for x := range row {
				i = min(max(x0+x+1, 0), src.w-1) >> shift
				next := int(upper[i])*(256-down) + int(lower[i])*down
				row[x], before = byte((before*(256-right)+next*right+1<<15)>>16), next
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
