package lantern

import (
	"image"

	"oriel/hands/practice/internal/paint"
)

// art keeps two finished layers, so that a frame is one copy and a few small shapes.
type art struct {
	canvas  paint.Canvas
	scenery paint.Layer[place]
	still   paint.Layer[still] // the scenery, with the words and all else that seldom changes
}

// still is everything that the two layers depend on.
type still struct {
	place    place
	screen   screen
	cursor   int
	words    words
	lit      int
	doorOpen bool
}

// A place is a piece of scenery: a room's, or one of the two below.
type place int

const (
	coastAtNight = place(len(rooms)) + iota
	coastAtDawn
)

var sceneries = [...]func(*paint.Canvas){
	garden: drawGarden, hall: drawHall, pier: drawPier, lampRoom: drawLampRoom,
	coastAtNight: drawCoastAtNight, coastAtDawn: drawCoastAtDawn,
}

// Draw paints the game over all of img, which is 4:2:0 and 16:9, from 360p to 1080p.
func (g *Game) Draw(img *image.YCbCr) {
	a, c, want := &g.art, &g.art.canvas, g.still()
	a.scenery.Update(c, img, want.place, sceneries[want.place])
	a.still.Update(c, img, want, func(c *paint.Canvas) {
		c.Copy(a.scenery.YCbCr)
		want.draw(c)
	})
	c.Use(img)
	c.Copy(a.still.YCbCr)
	switch g.screen {
	case padScreen:
		drawPadState(c, g.pad)
	case roomScreen:
		g.world.drawLive(c, g.pad)
	}
}

func (g *Game) still() still {
	switch w := &g.world; g.screen {
	case roomScreen:
		return still{place: place(w.room), screen: g.screen, words: w.words(), lit: w.lit, doorOpen: w.doorOpen()}
	case endingScreen:
		return still{place: coastAtDawn, screen: g.screen, words: w.farewell()}
	}
	return still{place: coastAtNight, screen: g.screen, cursor: g.cursor}
}

func (s still) draw(c *paint.Canvas) {
	switch s.screen {
	case titleScreen:
		drawTitle(c)
	case menuScreen:
		drawMenu(c, s.cursor)
	case helpScreen:
		drawHelp(c)
	case padScreen:
		drawPadPage(c)
	case roomScreen:
		s.drawFittings(c)
		drawBars(c, roomID(s.place), s.words)
	case endingScreen:
		style.Ending(c, 290, s.words.goal, s.words.status, s.words.how)
	}
}
