// Package ember owns Ember, the practice game that does not wait for its player.
package ember

import (
	"math/rand/v2"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/sound"
)

const (
	second     = game.TicksPerSecond
	fullHealth = 3
	hurtTicks  = second * 3 / 10 // how long a hit rumbles
	flashTicks = second * 3 / 4  // how long a hit tints the stage red
	fallTicks  = second * 3 / 2  // how long a death takes, during which Options is ignored
)

type screen int

const (
	titleScreen screen = iota
	storyScreen
	playScreen
	readyCard  // teaches the chapter, and waits
	fallenCard // teaches it again after a death
	endingScreen
)

// Each chapter is a checkpoint.
type chapter int

const (
	owlChapter chapter = iota
	roadChapter
	seaChapter
	doorChapter
	chapters
)

var pauseMenu = [...]string{"Resume", "Restart chapter", "Quit to title"}

// A Game is one run of Ember.
type Game struct {
	state
	pad     pad.State
	ticks   int // ticks since the game was switched on
	began   int // the tick at which the title was left
	effects game.Effects
	art     art
}

// state is all that a picture depends on, so an equal one need not be drawn again.
type state struct {
	screen   screen
	chapter  chapter
	furthest chapter
	paused   bool
	cursor   int // the pause menu's lit row
	health   int
	falls    int
	seconds  int // how long the finished game took

	hurt, flash, falling, story int // each counts down the ticks that are left of it

	talk talk
	road road
	sea  sea
	door door
}

// New is a game at its title screen.
func New() *Game { return &Game{} }

// Finished reports whether the ending is on the screen.
func (g *Game) Finished() bool { return g.screen == endingScreen }

// Step runs one tick.
func (g *Game) Step(state pad.State) game.Effects {
	pressed := game.Keys(state) &^ game.Keys(g.pad)
	g.pad, g.effects = state, game.Effects{}
	g.ticks++
	switch {
	case g.screen == titleScreen:
		g.stepTitle(pressed)
	case g.screen == storyScreen:
		if g.story--; g.story == 0 || pressed&pad.Cross != 0 {
			g.enter(owlChapter, playScreen)
		}
	case g.screen == endingScreen:
		// R1 is none of the signs, so that one press too many cannot skip the ending.
		if pressed&pad.R1 != 0 {
			g.quit()
		}
	case pressed&pad.Options != 0 && g.falling == 0:
		g.paused, g.cursor, g.effects.Sound = !g.paused, 0, sound.Click
	case g.paused:
		g.stepPauseMenu(pressed)
	case g.screen == playScreen:
		g.stepChapter(pressed)
	case pressed&pad.Triangle != 0: // Cross would let a late jump dismiss a card
		g.effects.Sound = sound.Click
		g.leaveCard()
	}
	g.animate()
	g.effects.Paused = g.paused
	return g.effects
}

// animate moves what is only for show. A pause freezes the red flash, except among the reefs,
// where the whole background goes on behind the menu.
func (g *Game) animate() {
	if g.hurt > 0 {
		g.hurt--
		g.effects.Rumble = 1
	}
	g.falling = max(g.falling-1, 0)
	if g.chapter == seaChapter && (g.paused || g.screen == playScreen) {
		g.sea.swell++
	}
	if g.chapter == seaChapter || !g.paused {
		g.flash = max(g.flash-1, 0)
	}
}

func (g *Game) stepTitle(pressed pad.Buttons) {
	switch {
	case pressed&pad.Cross != 0:
		g.enter(owlChapter, playScreen)
	case pressed&pad.Square != 0:
		g.enter(owlChapter, storyScreen)
	case pressed&pad.Triangle != 0:
		g.enter(roadChapter, readyCard)
	case pressed&pad.Circle != 0:
		g.enter(seaChapter, readyCard)
	default:
		return
	}
	g.began, g.story, g.effects.Sound = g.ticks, storyTicks, sound.Click
}

func (g *Game) stepChapter(pressed pad.Buttons) {
	var happened outcome
	switch g.chapter {
	case owlChapter:
		happened = g.talk.step(pressed)
	case roadChapter:
		happened = g.road.step(game.Keys(g.pad))
	case seaChapter:
		happened = g.sea.step(g.pad)
	case doorChapter:
		happened = g.door.step(pressed, g.talk.signs)
	}
	g.effects.Sound = happened.sound
	if happened.hit {
		g.health, g.hurt, g.flash, g.effects.Sound = g.health-1, hurtTicks, flashTicks, sound.Hit
	}
	switch {
	case g.health == 0:
		g.screen, g.falls, g.falling = fallenCard, g.falls+1, fallTicks
		g.effects.Died, g.effects.Sound = true, sound.Fall
	case happened.done:
		g.advance()
	}
}

// An outcome is what a tick of a chapter came to.
type outcome struct {
	sound     sound.Effect
	hit, done bool
}

func (g *Game) advance() {
	g.effects.Sound = sound.Chime
	switch {
	case g.chapter == doorChapter:
		g.screen, g.seconds, g.effects.Sound = endingScreen, (g.ticks-g.began)/second, sound.Fanfare
	case g.chapter != owlChapter:
		g.enter(g.chapter+1, playScreen) // there is no card, since this game does not wait
	case g.furthest == doorChapter:
		g.enter(doorChapter, playScreen)
	default:
		g.enter(roadChapter, readyCard)
	}
}

func (g *Game) leaveCard() {
	if g.chapter == doorChapter {
		g.enter(owlChapter, playScreen) // to hear new signs
	} else {
		g.enter(g.chapter, playScreen)
	}
}

// enter lays a chapter out afresh. The tick is the seed, so no script can know a layout beforehand.
func (g *Game) enter(c chapter, s screen) {
	g.chapter, g.furthest, g.screen, g.health, g.falling = c, max(g.furthest, c), s, fullHealth, 0
	random := rand.New(rand.NewPCG(uint64(g.ticks), uint64(c)))
	switch c {
	case owlChapter:
		g.talk = newTalk(random)
	case roadChapter:
		g.road = newRoad(random)
	case seaChapter:
		g.sea = newSea(random)
	case doorChapter:
		g.door = door{}
	}
}

func (g *Game) stepPauseMenu(pressed pad.Buttons) {
	const restart, quit = 1, 2
	switch {
	case pressed&pad.Down != 0:
		g.cursor = (g.cursor + 1) % len(pauseMenu)
	case pressed&pad.Up != 0:
		g.cursor = (g.cursor + len(pauseMenu) - 1) % len(pauseMenu)
	case pressed&pad.Cross == 0:
		return
	case g.cursor == quit:
		g.quit()
	case g.cursor == restart && g.chapter == owlChapter:
		g.paused = false
		g.enter(owlChapter, playScreen)
	case g.cursor == restart:
		g.paused = false
		g.enter(g.chapter, readyCard)
	default:
		g.paused = false
	}
	g.effects.Sound = sound.Click
}

func (g *Game) quit() { g.state = state{} }
