// Package video owns pictures: decoding a stream into frames, telling when
// they change, and encoding what a look shows.
//
// A frame has two shapes here: a Frame is pixels, and a Picture is a JPEG of them.
//
// Loops over pixels are marked go:norace. Instrumented, they run tens of times
// slower, and no test that plays video could keep up with the stream.
package video

import (
	"image"
	"math"
	"time"

	"oriel/hands/video/internal/jpeg420"
)

// A Frame is one decoded picture: 4:2:0, BT.709, limited range, as a console sends it.
type Frame struct {
	Image   *image.YCbCr
	Arrived time.Time // This is its stamp: the time at which its last packet came in.
	Damaged bool      // It was decoded after a loss, and before the next key frame.
	Number  uint64    // This counts the frames of a Latest, from 1.

	shared *buffer // A Decoder sets this, so that a Latest can keep the pixels without copying them.
}

// A Picture is an encoded view of a frame.
type Picture struct {
	JPEG          []byte
	Width, Height int
	Parts         []Part // There is one for each tile, or just one.

	// Only Latest.Look fills these in. They describe the frame.
	Arrived time.Time
	Black   bool
}

// A Part says what a rectangle of a picture shows.
type Part struct {
	In    image.Rectangle
	Shows [4]float64 // This box is in fractions of its frame.
}

// Hold returns the frame for one more holder. It must come from a Latest, and be held already.
func (f Frame) Hold() Frame {
	if f.shared != nil {
		f.shared.hold()
	}
	return f
}

// Release lets a held frame's memory be used for another. One that is never released is left to the garbage collector.
func (f Frame) Release() {
	if f.shared != nil {
		f.shared.release()
	}
}

// Clone returns a frame with pixels of its own.
func (f Frame) Clone() Frame {
	clone, _ := f.Detail(whole, math.MaxInt)
	return clone
}

// Detail copies a box of the frame, halved until it has at most so many pixels, and says exactly which box that is.
func (f Frame) Detail(box [4]float64, pixels int) (Frame, [4]float64) {
	src, shows := crop(f.Image, box)
	size := sizeOf(src)
	for size.X*size.Y > pixels {
		size = size.Add(image.Pt(1, 1)).Div(2)
	}
	return Frame{Image: resized(src, size), Arrived: f.Arrived, Damaged: f.Damaged}, shows
}

// Black reports whether the frame shows nothing. A line of text or a loading spinner is something.
//
//go:norace
func (f Frame) Black() bool {
	const (
		darkest = 24 // Black is 16, and coding adds a little.
		specks  = 8  // So many brighter samples are put down to noise.
	)
	luma, lit := planesOf(f.Image)[0], 0
	for y := 0; y < luma.H && lit <= specks; y += 2 {
		row := luma.Row(y)
		for x := 0; x < len(row); x += 2 {
			if row[x] > darkest {
				lit++
			}
		}
	}
	return lit <= specks
}

type (
	plane  = jpeg420.Plane
	planes = jpeg420.Image
)

// planesOf shares the pixels of a 4:2:0 image.
func planesOf(img *image.YCbCr) planes {
	w, h := img.Rect.Dx(), img.Rect.Dy()
	return planes{
		{Pix: img.Y, Stride: img.YStride, W: w, H: h},
		{Pix: img.Cb, Stride: img.CStride, W: (w + 1) / 2, H: (h + 1) / 2},
		{Pix: img.Cr, Stride: img.CStride, W: (w + 1) / 2, H: (h + 1) / 2},
	}
}

// part shares the pixels of a rectangle whose top left corner is even.
func part(p planes, r image.Rectangle) planes {
	for i := range p {
		p[i].Pix = p[i].Pix[r.Min.Y*p[i].Stride+r.Min.X:]
		p[i].W, p[i].H = r.Dx(), r.Dy()
		if i == 0 {
			r = image.Rect(r.Min.X/2, r.Min.Y/2, (r.Max.X+1)/2, (r.Max.Y+1)/2)
		}
	}
	return p
}
