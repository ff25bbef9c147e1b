package video

import (
	"cmp"
	"errors"
	"sync"
)

// ErrNoFrame is the answer to a look before the first frame.
var ErrNoFrame = errors.New("no frame has arrived yet")

// Latest keeps the newest frame and encodes it on demand. The zero value is ready, and safe for concurrent use.
type Latest struct {
	copies freeList

	mu       sync.Mutex
	frame    Frame
	pictures map[viewKey]encoder // These are of the newest frame.
}

// An encoder encodes on its first call, and gives every call the same result.
type encoder = func() (Picture, error)

type viewKey struct {
	width, quality int
	crop           [4]float64
}

const cachedViews = 4

// Put replaces the frame. It never waits for an encode, and the caller may reuse the pixels once it returns.
func (l *Latest) Put(f Frame) {
	if f.shared != nil && f.Image == &f.shared.image {
		f.shared.hold()
	} else {
		f.shared = l.copies.take(f.Image.Rect.Size())
		resize(f.shared.planes(), planesOf(f.Image))
		f.Image = &f.shared.image
	}
	l.mu.Lock()
	old := l.frame
	f.Number = old.Number + 1
	l.frame, l.pictures = f, nil
	l.mu.Unlock()
	old.Release()
}

// Hold returns the newest frame, whose pixels stay as they are until it is released. Before the first, its Image is nil.
func (l *Latest) Hold() Frame {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.frame.Hold()
}

// Look shows the newest frame.
func (l *Latest) Look(v View) (Picture, error) {
	f := l.Hold()
	defer f.Release()
	if f.Image == nil {
		return Picture{}, ErrNoFrame
	}
	picture, err := l.Show(f, v)
	picture.Arrived, picture.Black = f.Arrived, f.Black()
	return picture, err
}

// Show encodes a frame from Hold. While it is the newest, looks with the same view
// share one encode, so the caller must not change the picture.
func (l *Latest) Show(f Frame, v View) (Picture, error) { return l.encoderOf(f, v)() }

func (l *Latest) encoderOf(f Frame, v View) encoder {
	key := viewKey{v.Width, v.Quality, *cmp.Or(v.Crop, new([4]float64))}
	encode := sync.OnceValues(func() (Picture, error) { return Encode(f.Image, v) })
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case f.Number != l.frame.Number:
	case l.pictures[key] != nil:
		return l.pictures[key]
	case l.pictures == nil || len(l.pictures) == cachedViews:
		l.pictures = map[viewKey]encoder{key: encode}
	default:
		l.pictures[key] = encode
	}
	return encode
}
