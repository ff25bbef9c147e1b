package ember

import (
	"image"
	"math"

	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/paint"
)

const stageTop, stageBottom = game.StageTop, game.StageBottom

// art keeps finished layers, so that a moving frame is some copied rows and a few small shapes.
type art struct {
	canvas      paint.Canvas
	land, water paint.Layer[bool] // these never change
	bars        paint.Layer[words]
	frame       paint.Layer[state]
}

// Draw paints the game over all of img.
func (g *Game) Draw(img *image.YCbCr) {
	a, c, say := &g.art, &g.art.canvas, g.words()
	a.land.Update(c, img, true, drawLandLayer)
	a.water.Update(c, img, true, drawWaterLayer)
	a.bars.Update(c, img, say, say.drawBars)
	a.frame.Update(c, img, g.state, g.drawFrame)
	c.Use(img)
	c.Copy(a.frame.YCbCr)
}

func (g *Game) drawFrame(c *paint.Canvas) {
	s, land, water, bars := &g.state, g.art.land.YCbCr, g.art.water.YCbCr, g.art.bars.YCbCr
	switch s.screen {
	case titleScreen:
		drawLand(c, land, 0)
		drawTitle(c)
		return
	case endingScreen:
		c.Copy(water)
		drawEnding(c, s.seconds, s.falls)
		return
	}
	c.Clip(stageTop, stageBottom)
	switch {
	case s.screen == storyScreen:
		c.Copy(water)
		drawStory(c, s.story)
	case s.chapter == owlChapter:
		drawLand(c, land, 0)
		s.talk.draw(c)
	case s.chapter == roadChapter:
		drawLand(c, land, s.road.run)
		s.road.draw(c)
	case s.chapter == seaChapter:
		s.sea.draw(c, water)
	default:
		c.Copy(water)
		s.door.draw(c)
	}
	if s.falling > 0 {
		tint(c, ink, 0.5*math.Sin(math.Pi*float64(s.falling)/fallTicks))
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
		tint(c, heart, min(float64(s.flash)/flashTicks, 0.55))
	}
	c.Clip(0, paint.Height)
	c.Scroll(bars, 0, stageTop, 0)
	c.Scroll(bars, stageBottom, paint.Height, 0)
	drawGauges(c, s)
}

func tint(c *paint.Canvas, color paint.Color, opacity float64) {
	c.Fill(color.Faded(opacity), paint.Box(0, 0, paint.Width, paint.Height, 0))
}
