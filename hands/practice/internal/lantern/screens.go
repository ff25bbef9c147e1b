package lantern

import (
	"math"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/paint"
)

const stageTop, stageBottom = game.StageTop, game.StageBottom

func drawTitle(c *paint.Canvas) {
	c.Fill(ink.Faded(0.6), paint.Centred(320, 133, 72, "Lantern"))
	c.Fill(cream, paint.Centred(320, 130, 72, "Lantern"))
	c.Fill(haze, paint.Centred(320, 162, 17, "The lighthouse is dark. Carry the light to it."))
	style.PressCross(c, 315, amber, ink)
}

func drawPanel(c *paint.Canvas, width float64, title, footer string) {
	c.Fill(brass, paint.Box(319-width/2, 33, width+2, 294, 17))
	c.Fill(ink, paint.Box(320-width/2, 34, width, 292, 16))
	c.Fill(cream, paint.Centred(320, 76, 28, title))
	c.Fill(haze, paint.Centred(320, 310, 14, footer))
}

func drawMenu(c *paint.Canvas, cursor int) {
	drawPanel(c, 270, "Lantern", "Up, Down: choose    Cross: select")
	for i, item := range menu {
		top, plate, letters := 98+46*float64(i), night, haze
		if i == cursor {
			plate, letters = amber, ink
		}
		c.Fill(plate, paint.Box(204, top, 232, 40, 10))
		c.Fill(letters, paint.Centred(320, top+27, 19, item.label))
		if i == cursor {
			c.Fill(ink, paint.Polygon(0, -7, 10, 0, 0, 7).At(228, top+20, 1, 1))
		}
	}
}

func drawHelp(c *paint.Canvas) {
	drawPanel(c, 540, "How to play", "Circle: back")
	for i, row := range [][2]string{
		{"Left stick", "Walk. Tilt it less to walk slowly."},
		{"R2", "Feed the flame. How far you squeeze matters."},
		{"Cross", "Ring a bell, light a lamp."},
		{"Green", "Marks where to go next."},
		{"Hints", "Read the foot of the screen."},
	} {
		y := 122 + 36*float64(i)
		c.Fill(amber, paint.Text(90, y, 17, row[0]))
		c.Fill(cream, paint.Text(190, y, 17, row[1]))
	}
}

func drawBars(c *paint.Canvas, room roomID, say words) {
	style.Bars(c, int(room)+1, say.goal, say.how)
	c.Fill(cream, paint.Text(14, 21, 16, rooms[room].name))
	c.Fill(amber, paint.Centred(320, 21, 16, say.status))
}

var padKeys = [...]struct {
	button pad.Buttons
	label  string
}{
	{pad.Cross, "Cross"}, {pad.Square, "Square"}, {pad.Triangle, "Triangle"}, {pad.Options, "Options"}, {pad.Create, "Create"},
	{pad.Up, "Up"}, {pad.Down, "Down"}, {pad.Left, "Left"}, {pad.Right, "Right"}, {pad.Touchpad, "Touchpad"},
	{pad.L1, "L1"}, {pad.R1, "R1"}, {pad.L3, "L3"}, {pad.R3, "R3"}, {pad.PS, "PS"},
}

func padKey(i int) spot { return spot{128 + 96*float64(i%5), 216 + 30*float64(i/5)} }

func drawPadPage(c *paint.Canvas) {
	drawPanel(c, 540, "Controller check", "Circle: back")
	for _, side := range []struct {
		sign           float64
		stick, trigger string
	}{{-1, "Left stick", "L2"}, {1, "Right stick", "R2"}} {
		c.Fill(slate, paint.Disc(320+140*side.sign, 132, 38))
		c.Fill(haze, paint.Centred(320+140*side.sign, 189, 14, side.stick))
		c.Fill(slate, paint.Box(310+220*side.sign, 94, 20, 76, 0))
		c.Fill(haze, paint.Centred(320+220*side.sign, 189, 14, side.trigger))
	}
	c.Fill(slate, paint.Box(252, 94, 136, 76, 8))
	c.Fill(haze, paint.Centred(320, 189, 14, "Touch"))
	for i, key := range padKeys {
		at := padKey(i)
		c.Fill(night, paint.Box(at.x-44, at.y-13, 88, 26, 8))
		c.Fill(cream, paint.Centred(at.x, at.y+5, 14, key.label))
	}
}

func drawPadState(c *paint.Canvas, state pad.State) {
	side := func(sign float64, stick pad.Stick, trigger uint8) {
		c.Fill(amber, paint.Disc(320+140*sign+26*float64(stick.X)/math.MaxInt16, 132+26*float64(stick.Y)/math.MaxInt16, 12))
		travel := 76 * float64(trigger) / math.MaxUint8
		c.Fill(amber, paint.Box(310+220*sign, 170-travel, 20, travel, 0))
	}
	side(-1, state.Left, state.L2)
	side(1, state.Right, state.R2)
	for _, touch := range state.Touch {
		if touch.Down {
			c.Fill(amber, paint.Disc(260+120*float64(touch.X)/math.MaxUint16, 102+60*float64(touch.Y)/math.MaxUint16, 8))
		}
	}
	for i, key := range padKeys {
		if at := padKey(i); state.Buttons&key.button != 0 {
			c.Fill(amber.Faded(0.4), paint.Box(at.x-44, at.y-13, 88, 26, 8))
		}
	}
}
