package ember

import (
	"image"
	"math"

	"oriel/hands/practice/internal/paint"
)

// The rows between the two bars, where the game is seen.
const stageTop, stageBottom = 30, 316

// art keeps finished layers, so that a moving frame is some copied rows and a few small shapes.
type art struct {
	canvas            paint.Canvas
	land, water, bars *image.YCbCr
	frame             *image.YCbCr
	shown             state // in frame
	said              words // in bars
}

// Draw paints the game over all of img.
func (g *Game) Draw(img *image.YCbCr) {
	a, c := &g.art, &g.art.canvas
	size := image.Rectangle{Max: img.Rect.Size()}
	fresh := a.frame == nil || a.frame.Rect != size
	if fresh {
		layer := func() *image.YCbCr { return image.NewYCbCr(size, img.SubsampleRatio) }
		a.land, a.water, a.bars, a.frame = layer(), layer(), layer(), layer()
		c.Use(a.land)
		drawLandLayer(c)
		c.Use(a.water)
		drawWaterLayer(c)
	}
	if say := g.words(); fresh || say != a.said {
		c.Use(a.bars)
		drawBars(c, say)
		a.said = say
	}
	if fresh || g.state != a.shown {
		c.Use(a.frame)
		a.draw(&g.state)
		a.shown = g.state
	}
	c.Use(img)
	c.Copy(a.frame)
}

func (a *art) draw(s *state) {
	c := &a.canvas
	switch s.screen {
	case titleScreen:
		drawLand(c, a.land, 0)
		drawTitle(c)
		return
	case endingScreen:
		c.Copy(a.water)
		drawEnding(c, s.seconds, s.falls)
		return
	}
	c.Clip(stageTop, stageBottom)
	flashing := s.hurt/3%2 == 1
	switch {
	case s.screen == storyScreen:
		c.Copy(a.water)
		drawStory(c, s.story)
	case s.chapter == owlChapter:
		drawLand(c, a.land, 0)
		s.talk.draw(c)
	case s.chapter == roadChapter:
		drawLand(c, a.land, s.road.run)
		s.road.draw(c, flashing)
	case s.chapter == seaChapter:
		s.sea.draw(c, a.water, flashing)
	default:
		c.Copy(a.water)
		s.door.draw(c)
	}
	if s.falling > 0 {
		c.Tint(ink.Faded(0.5 * math.Sin(math.Pi*float64(s.falling)/fallTicks)))
	}
	if s.screen == readyCard || s.screen == fallenCard {
		drawCard(c, s.chapter, s.screen == fallenCard)
	}
	if s.paused {
		if s.chapter == seaChapter {
			drawSparks(c, s.sea.swell)
		}
		drawPauseMenu(c, s.cursor)
	}
	if s.flash > 0 {
		c.Tint(heart.Faded(min(float64(s.flash)/flashTicks, 0.55)))
	}
	c.Use(a.frame)
	c.Scroll(a.bars, 0, stageTop, 0)
	c.Scroll(a.bars, stageBottom, paint.Height, 0)
	drawGauges(c, s)
}
