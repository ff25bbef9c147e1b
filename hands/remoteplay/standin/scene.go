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
	spare   []*image.YCbCr
}

func newScreen(f format) *screen {
	s := &screen{canvas: image.NewYCbCr(image.Rect(0, 0, f.width, f.height), image.YCbCrSubsampleRatio420)}
	blacken(s.canvas)
	return s
}

// show takes what is on the canvas, and returns the newest drawing that has waited long enough, or else the first.
func (s *screen) show(state pad.State, now time.Time, lag time.Duration) drawing {
	if len(s.spare) == 0 {
		s.spare = append(s.spare, image.NewYCbCr(s.canvas.Rect, image.YCbCrSubsampleRatio420))
	}
	img := s.spare[0]
	copy(img.Y, s.canvas.Y)
	copy(img.Cb, s.canvas.Cb)
	copy(img.Cr, s.canvas.Cr)
	s.spare, s.waiting = slices.Delete(s.spare, 0, 1), append(s.waiting, drawing{img, state, now})
	for len(s.waiting) > 1 && now.Sub(s.waiting[1].drawn) >= lag {
		s.spare = append(s.spare, s.waiting[0].img)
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
