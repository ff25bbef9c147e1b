package cue

import (
	"image"
	"math"
	"time"

	"oriel/hands/internal/vector"
)

// pixels is the box in a frame of this size: never empty, and starting where a colour sample does.
func (b Box) pixels(size image.Point) image.Rectangle {
	span := func(start, length float64, n int) (from, to int) {
		from = min(int(math.Round(start*float64(n))), n-1) &^ 1
		return from, min(max(int(math.Round((start+length)*float64(n))), from+1), n)
	}
	left, right := span(b[0], b[2], size.X)
	top, bottom := span(b[1], b[3], size.Y)
	return image.Rect(left, top, right, bottom)
}

// A level is part of a frame, halved some number of times. From level 1 on, every pixel has a colour sample of its own.
type level struct {
	y, cb, cr        []byte
	w, h             int
	yStride, cStride int
	cShift           uint // It is 1 at level 0, where two pixels share a colour sample each way.
}

func levelOf(frame *image.YCbCr, r image.Rectangle) level {
	y, c := r.Min.Y*frame.YStride+r.Min.X, r.Min.Y/2*frame.CStride+r.Min.X/2
	return level{frame.Y[y:], frame.Cb[c:], frame.Cr[c:], r.Dx(), r.Dy(), frame.YStride, frame.CStride, 1}
}

//go:norace
func (l *level) at(x, y int) (luma, cb, cr byte) {
	c := y>>l.cShift*l.cStride + x>>l.cShift
	return l.y[y*l.yStride+x], l.cb[c], l.cr[c]
}

//go:norace
func (l *level) shade(x, y int) shade {
	luma, cb, cr := l.at(x, y)
	return shade{float64(luma), float64(cb), float64(cr)}
}

// plane gives Y, Cb or Cr, its stride, and by how much a place is shifted down to find its sample.
func (l *level) plane(i int) (samples []byte, stride int, shift uint) {
	switch i {
	case 0:
		return l.y, l.yStride, 0
	case 1:
		return l.cb, l.cStride, l.cShift
	}
	return l.cr, l.cStride, l.cShift
}

// resize gives a level of its own memory a size, and keeps the memory if it can.
func (l *level) resize(w, h int) {
	if cap(l.y) < w*h {
		l.y, l.cb, l.cr = make([]byte, w*h), make([]byte, w*h), make([]byte, w*h)
	}
	*l = level{l.y[:w*h], l.cb[:w*h], l.cr[:w*h], w, h, w, w, 0}
}

// halve makes l the next level up from src, in the memory that it has.
//
//go:norace
func (l *level) halve(src *level) {
	w, h := (src.w+1)/2, (src.h+1)/2
	l.resize(w, h)
	for y := range h {
		upper, lower := 2*y, min(2*y+1, src.h-1)
		vector.Halve(l.y[y*w:][:w], src.y[upper*src.yStride:][:src.w], src.y[lower*src.yStride:])
		if src.cShift == 1 {
			copy(l.cb[y*w:][:w], src.cb[y*src.cStride:])
			copy(l.cr[y*w:][:w], src.cr[y*src.cStride:])
			continue
		}
		vector.Halve(l.cb[y*w:][:w], src.cb[upper*src.cStride:][:src.w], src.cb[lower*src.cStride:])
		vector.Halve(l.cr[y*w:][:w], src.cr[upper*src.cStride:][:src.w], src.cr[lower*src.cStride:])
	}
}

const maxLevel = 8

// A pyramid is one rectangle of the frame at every level, each made when it is first asked for.
type pyramid struct {
	levels [maxLevel + 1]level
	made   int
	serial uint64 // The levels are of this frame.
}

// A scene is the frame that is being read. Cues with the same box share its pyramid.
type scene struct {
	frame    *image.YCbCr
	size     image.Point
	serial   uint64 // This counts frames from 1.
	time     time.Time
	rumble   float64
	meters   map[searchKey]meter // Cues that make the same search share these.
	pyramids map[image.Rectangle]*pyramid
	sums     []uint16 // This is reused by each sweep.
	mask     mask     // This is reused for finding blobs.
	window   window   // This is reused for judging each place.
}

func (s *scene) show(frame *image.YCbCr) {
	if size := frame.Rect.Size(); size != s.size {
		s.size, s.pyramids = size, map[image.Rectangle]*pyramid{}
	}
	s.frame = frame
	s.serial++
}

func (s *scene) level(r image.Rectangle, n int) *level {
	p := s.pyramids[r]
	if p == nil {
		p = new(pyramid)
		s.pyramids[r] = p
	}
	if p.serial != s.serial {
		p.levels[0], p.made, p.serial = levelOf(s.frame, r), 0, s.serial
	}
	for ; p.made < n; p.made++ {
		p.levels[p.made+1].halve(&p.levels[p.made])
	}
	return &p.levels[n]
}

// place turns a point in pixels into fractions of the frame.
func (s *scene) place(x, y float64) *[2]float64 {
	return &[2]float64{round(x / float64(s.size.X)), round(y / float64(s.size.Y))}
}

// round keeps four places, so that what a player is shown is what was compared.
func round(v float64) float64 { return math.Round(v*1e4) / 1e4 }
