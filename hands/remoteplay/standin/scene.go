package standin

import (
	"image"
	"slices"
	"time"

	"oriel/hands/pad"
)

// A drawing is a picture on its way from the game to the encoder.
type drawing struct {
	img   *image.YCbCr
	pad   pad.State
	drawn time.Time
}

// A screen shows what was drawn Config.Lag ago.
type screen struct {
	canvas  *image.YCbCr
	waiting []drawing
}

func newScreen(f format) *screen {
	s := &screen{canvas: image.NewYCbCr(image.Rect(0, 0, f.width, f.height), image.YCbCrSubsampleRatio420)}
	blacken(s.canvas)
	return s
}

// show queues a copy of the canvas, and returns the newest drawing that has waited for the lag.
// Until one has, it returns the oldest.
func (s *screen) show(state pad.State, now time.Time, lag time.Duration) drawing {
	img := *s.canvas
	img.Y, img.Cb, img.Cr = slices.Clone(img.Y), slices.Clone(img.Cb), slices.Clone(img.Cr)
	s.waiting = append(s.waiting, drawing{&img, state, now})
	for len(s.waiting) > 1 && now.Sub(s.waiting[1].drawn) >= lag {
		s.waiting = slices.Delete(s.waiting, 0, 1)
	}
	return s.waiting[0]
}

// draw returns the picture that is due at a time. A practice game can be drawn as it was, which
// keeps its lag true however slowly frames go out. A Scene's drawings wait in the screen's queue.
func (c *Console) draw(s *screen, state pad.State, at time.Time, frame time.Duration) drawing {
	// A press waits half a frame to be drawn, and a queued drawing half a frame more to be picked up.
	if c.config.Scene != nil {
		c.config.Scene(s.canvas, state)
		return s.show(state, at, c.config.Lag-frame)
	}
	c.gameMu.Lock()
	defer c.gameMu.Unlock()
	at = at.Add(-max(c.config.Lag-frame/2, 0))
	c.shown.Advance(at).Draw(s.canvas)
	return drawing{s.canvas, state, at}
}

func blacken(img *image.YCbCr) {
	for i := range img.Y {
		img.Y[i] = 16
	}
	for i := range img.Cb {
		img.Cb[i], img.Cr[i] = 128, 128
	}
}
