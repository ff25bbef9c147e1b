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

func (c *Console) draw(img *image.YCbCr, state pad.State, at time.Time) {
	if c.config.Scene != nil {
		c.config.Scene(img, state)
		return
	}
	c.gameMu.Lock()
	defer c.gameMu.Unlock()
	c.game.Advance(at).Draw(img)
}

func blacken(img *image.YCbCr) {
	for i := range img.Y {
		img.Y[i] = 16
	}
	for i := range img.Cb {
		img.Cb[i], img.Cr[i] = 128, 128
	}
}
