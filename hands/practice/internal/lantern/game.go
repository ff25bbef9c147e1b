// Package lantern owns Lantern, the practice game that waits for its player.
package lantern

import (
	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/sound"
)

const ticksPerSecond = game.TicksPerSecond

type screen int

const (
	titleScreen screen = iota
	menuScreen
	helpScreen
	padScreen
	roomScreen
	endingScreen
)

var menu = [...]struct {
	label string
	opens screen
}{
	{"Begin", roomScreen},
	{"How to play", helpScreen},
	{"Controller check", padScreen},
	{"Title screen", titleScreen},
}

// A Game is one run of Lantern.
type Game struct {
	pad    pad.State
	screen screen
	cursor int // in the menu
	world  world
	art    art
}

// New is a game at its title screen.
func New() *Game { return &Game{} }

// Finished reports whether the ending is on the screen.
func (g *Game) Finished() bool { return g.screen == endingScreen }

// Step runs one tick, a sixtieth of a second.
func (g *Game) Step(state pad.State) game.Effects {
	screen, cursor, before := g.screen, g.cursor, g.world
	g.step(state)
	heard := sound.None
	switch w := &g.world; {
	case g.screen != screen && g.Finished():
		heard = sound.Fanfare
	case g.screen != screen || g.cursor != cursor:
		heard = sound.Click
	case w.tooSlow && !before.tooSlow:
		heard = sound.Fall
	case w.catches() > before.catches() || w.lit > before.lit || w.gateOpen > before.gateOpen || w.room != before.room:
		heard = sound.Chime
	}
	return game.Effects{Sound: heard}
}

func (g *Game) step(state pad.State) {
	pressed := game.Keys(state) &^ game.Keys(g.pad)
	g.pad = state
	switch g.screen {
	case titleScreen:
		if pressed&(pad.Cross|pad.Options) != 0 {
			g.screen, g.cursor = menuScreen, 0
		}
	case menuScreen:
		g.stepMenu(pressed)
	case helpScreen, padScreen:
		if pressed&pad.Circle != 0 {
			g.screen = menuScreen
		}
	case roomScreen:
		g.world.step(state, pressed)
		if g.world.won {
			g.screen = endingScreen
		}
	case endingScreen:
		// Cross would let one press too many skip the ending.
		if pressed&pad.Triangle != 0 {
			g.screen = titleScreen
		}
	}
}

func (g *Game) stepMenu(pressed pad.Buttons) {
	switch {
	case pressed&pad.Cross != 0:
		g.screen, g.world = menu[g.cursor].opens, newWorld()
	case pressed&pad.Circle != 0:
		g.screen = titleScreen
	case pressed&pad.Down != 0:
		g.cursor = (g.cursor + 1) % len(menu)
	case pressed&pad.Up != 0:
		g.cursor = (g.cursor + len(menu) - 1) % len(menu)
	}
}
