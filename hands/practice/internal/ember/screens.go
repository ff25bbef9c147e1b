package ember

import (
	"fmt"
	"math"
	"strings"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/paint"
)

func drawTitle(c *paint.Canvas) {
	c.Fill(cream, paint.Centred(302, 115, 84, "Ember"))
	c.Fill(fur, paint.Centred(300, 112, 84, "Ember"))
	c.Fill(ink.Faded(0.8), paint.Box(130, 130, 340, 30, 15))
	c.Fill(cream, paint.Centred(300, 151, 17, "A game that will not wait for you."))
	foxPose{x: 200, y: groundY + 4, size: 2}.draw(c)
	drawBeetle(c, 400, groundY, 0)
	drawWasps(c, 510, groundY, 0)
	style.PressCross(c, 331, signColors[pad.Cross], cream)
	c.Fill(ink.Faded(0.8), paint.Box(110, 166, 380, 22, 11))
	c.Fill(amber, paint.Centred(300, 182, 14, "Square: the story    Triangle: the Road    Circle: the Reefs"))
}

func drawEnding(c *paint.Canvas, seconds, falls int) {
	style.Beams(c, 480, 66, 70)
	drawBeacon(c, 480, 250, 0.8, true)
	drawBoat(c, 110, 290, 0)
	result := fmt.Sprintf("You finished Ember in %d:%02d. Falls: %d", seconds/60, seconds%60, falls)
	style.Ending(c, 220, "The beacon burns again.", result, "R1: title screen")
}

func (say words) drawBars(c *paint.Canvas) {
	style.Bars(c, int(say.chapter)+1, say.goal, say.how)
	c.Fill(cream, paint.Text(12, 21, 15, "Health"))
	c.Fill(cream, paint.Centred(270, 21, 16, chapterNames[say.chapter]))
}

// drawGauges shows the health, and how much of a moving chapter is done.
func drawGauges(c *paint.Canvas, s *state) {
	for i := range fullHealth {
		color := slate
		if i < s.health {
			color = heart
		}
		c.Fill(color, paint.Box(66+40*float64(i), 8, 38, 14, 4))
	}
	var done float64
	switch s.chapter {
	case roadChapter:
		done = s.road.run / s.road.length()
	case seaChapter:
		done = float64(s.sea.passed) / float64(len(s.sea.swerves))
	default:
		return
	}
	c.Fill(slate, paint.Line(350, 15, 520, 15, 6))
	c.Fill(haze, paint.Line(350, 15, 350+170*done, 15, 6))
}

func drawPanel(c *paint.Canvas, rim paint.Color, x, y, w, h float64) {
	c.Fill(rim, paint.Box(x-2, y-2, w+4, h+4, 14))
	c.Fill(ink, paint.Box(x, y, w, h, 12))
}

// drawCard teaches a chapter. It shows the enemies at their real size, and leaves the ground in sight.
func drawCard(c *paint.Canvas, of chapter, fallen bool) {
	rim, heading, footer := amber, chapterNames[of], "Triangle: start"
	if fallen {
		rim, heading, footer = heart, "You fell", "Triangle: try this chapter again"
	}
	drawPanel(c, rim, 140, 40, 350, 150)
	line := func(x, y float64, text string) { c.Fill(cream, paint.Text(x, y, 15, text)) }
	switch of {
	case roadChapter:
		drawBeetle(c, 176, 134, 0)
		line(208, 116, "Beetle: jump")
		line(208, 136, "with Cross")
		drawWasp(c, 336, 120, 0)
		line(364, 116, "Wasps: slide")
		line(364, 136, "with Circle")
	case seaChapter:
		drawArch(c, green, 200, 150, 0.55)
		line(258, 106, "Steer with the left stick")
		line(258, 126, "through each green arch.")
		line(258, 146, "The rocks hurt.")
	default:
		footer = "Triangle: back to the owl"
		line(176, 112, "The owl will give you three new signs,")
		line(176, 132, "and then send you straight back here.")
	}
	c.Fill(rim, paint.Centred(315, 72, 24, heading))
	c.Fill(amber, paint.Centred(315, 178, 16, footer))
}

// drawPauseMenu stays in a corner, so that a paused game can be studied.
func drawPauseMenu(c *paint.Canvas, cursor int) {
	drawPanel(c, cream, 500, 40, 132, 130)
	c.Fill(cream, paint.Centred(566, 63, 19, "Paused"))
	for i, label := range pauseMenu {
		top, letters := 72+24*float64(i), haze
		if i == cursor {
			letters = ink
			c.Fill(cream, paint.Box(506, top, 120, 23, 7))
		}
		c.Fill(letters, paint.Centred(566, top+17, 14, label))
	}
	c.Fill(amber, paint.Centred(566, 161, 13, "Options: resume"))
}

// drawSparks is the moving background of the pause menu among the reefs.
func drawSparks(c *paint.Canvas, ticks int) {
	between := paint.Scatter(4)
	for range 28 {
		x, size := between(0, paint.Width), between(0.25, 0.7)
		risen := math.Mod(between(0, stageBottom)+2*size*float64(ticks), stageBottom)
		sway := math.Sin(x + risen/24)
		style.Flame(c, x+10*sway, stageBottom+24-risen, size, -8*sway)
	}
}

func (t *talk) draw(c *paint.Canvas) {
	foxPose{x: 230, y: groundY, size: 1.5}.draw(c)
	drawOwl(c, 390, groundY)
	drawPanel(c, cream, 40, 40, 450, 110)
	c.Fill(cream, paint.Polygon(366, 151, 394, 151, 386, 170))
	left := t.typed
	for i, line := range pages[t.page] {
		shown := min(left, len(line))
		c.Fill(cream, paint.Text(58, 72+26*float64(i), 17, line[:shown]))
		left -= shown
	}
	if t.typed < t.letters() {
		return
	}
	c.Fill(haze, paint.Text(436, 140, 13, fmt.Sprintf("%d of %d", t.page+1, len(pages))))
	if t.page == signsPage {
		for i, sign := range t.signs {
			x, name := 78+140*float64(i), sign.Names()[0]
			drawSign(c, sign, x, 104, 19)
			c.Fill(cream, paint.Text(x+26, 110, 17, strings.ToUpper(name[:1])+name[1:]))
		}
	}
}

func (d *door) draw(c *paint.Canvas) {
	drawBeacon(c, 320, 292, 1, false)
	foxPose{x: 236, y: 296, size: 1.1}.draw(c)
	for i, sign := range d.given {
		x := 290 + 30*float64(i)
		c.Fill(slate, paint.Disc(x, 252, 13))
		if i < d.count {
			drawSign(c, sign, x, 252, 13)
		}
	}
}

var signColors = map[pad.Buttons]paint.Color{
	pad.Cross: paint.RGB(0x2468ff), pad.Circle: paint.RGB(0xf02020), pad.Square: paint.RGB(0xf030c0), pad.Triangle: paint.RGB(0x10b040),
}

func drawSign(c *paint.Canvas, button pad.Buttons, x, y, radius float64) {
	c.Fill(signColors[button], paint.Disc(x, y, radius))
	var corners [][2]float64
	switch button {
	case pad.Circle:
		c.Fill(cream, paint.Ring(x, y, radius*0.56, radius*0.56, radius*0.16))
	case pad.Cross:
		c.Fill(cream, append(paint.Line(-4, -4, 4, 4, 1.6), paint.Line(-4, 4, 4, -4, 1.6)...).At(x, y, radius/10, radius/10))
	case pad.Square:
		corners = [][2]float64{{-4, -4}, {4, -4}, {4, 4}, {-4, 4}}
	default:
		corners = [][2]float64{{0, -5.2}, {4.8, 3.2}, {-4.8, 3.2}}
	}
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		c.Fill(cream, paint.Line(from[0], from[1], to[0], to[1], 1.6).At(x, y, radius/10, radius/10))
	}
}
