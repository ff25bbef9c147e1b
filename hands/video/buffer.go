package video

import (
	"image"
	"slices"
	"sync"
	"sync/atomic"
)

// A buffer is the memory of one picture, laid out as ffmpeg writes it. It is reused once its last
// holder lets go.
type buffer struct {
	pix     []byte
	image   image.YCbCr
	origin  Origin // set by a Decoder
	scaled  []byte // holds the image when that is not simply the top of pix
	holders atomic.Int32
	home    *freeList
}

// A freeList keeps a few free buffers. Unlike a sync.Pool it does not keep a set for each core.
type freeList struct {
	mu   sync.Mutex
	free []*buffer
}

const maxFree = 3

// scratch holds the intermediate pictures of scaling.
var scratch freeList

func frameBytes(size image.Point) int {
	return size.X*size.Y + 2*((size.X+1)/2)*((size.Y+1)/2)
}

// take returns a buffer with one holder and arbitrary pixels.
func (s *freeList) take(size image.Point) *buffer {
	n := frameBytes(size)
	b := s.fitting(n)
	b.pix = b.pix[:n]
	b.image = imageOf(b.pix, size, size.Y)
	b.holders.Store(1)
	return b
}

// imageOf shares the top rows of a picture whose three planes lie end to end.
func imageOf(pix []byte, size image.Point, rows int) image.YCbCr {
	luma, stride := size.X*size.Y, (size.X+1)/2
	chroma, shown := stride*((size.Y+1)/2), stride*((rows+1)/2)
	return image.YCbCr{
		Y: pix[:size.X*rows], Cb: pix[luma:][:shown], Cr: pix[luma+chroma:][:shown], YStride: size.X, CStride: stride,
		SubsampleRatio: image.YCbCrSubsampleRatio420, Rect: image.Rect(0, 0, size.X, rows),
	}
}

func (s *freeList) fitting(n int) *buffer {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, b := range slices.Backward(s.free) {
		if cap(b.pix) >= n {
			s.free = slices.Delete(s.free, i, i+1)
			return b
		}
	}
	return &buffer{pix: make([]byte, n), home: s}
}

func (b *buffer) planes() planes { return planesOf(&b.image) }

func (b *buffer) hold() { b.holders.Add(1) }

func (b *buffer) release() {
	if b.holders.Add(-1) > 0 {
		return
	}
	s := b.home
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.free) == maxFree {
		s.free = slices.Delete(s.free, 0, 1)
	}
	s.free = append(s.free, b)
}
