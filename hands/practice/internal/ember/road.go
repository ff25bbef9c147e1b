package ember

import (
	"math"
	"math/rand/v2"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/sound"
)

// A jump or a slide clears an enemy if it starts while that is about 30 to 180
// units ahead. That leaves 0.7 s, which is room for a slow link.
const (
	runSpeed     = 200.0 / second // units a tick
	moveTicks    = second         // the length of a jump, and of the shortest slide
	jumpHeight   = 84.0
	beetleHeight = 14.0
	enemyReach   = 18.0
	firstEnemy   = 520.0 // just off the screen
	// Enemies are never so close that a move cannot end in time, nor so far apart that 7 s idle is
	// survived.
	minGap, maxGap = 330.0, 420.0
)

type enemy struct {
	at    float64 // along the road
	wasps bool    // slide under them; otherwise it is a beetle, to jump over
	met   bool    // it has hit the fox
}

// road is the chapter in which the fox runs by itself.
type road struct {
	run           float64
	jump, sliding int // ticks left
	enemies       [10]enemy
}

func newRoad(random *rand.Rand) (r road) {
	at := firstEnemy
	for i, pick := range random.Perm(len(r.enemies)) {
		r.enemies[i] = enemy{at: at, wasps: pick%2 == 0}
		at += minGap + (maxGap-minGap)*random.Float64()
	}
	return r
}

func (r *road) length() float64 { return r.enemies[len(r.enemies)-1].at + 300 }

// height is how far the fox's feet are above the ground.
func (r *road) height() float64 {
	t := float64(r.jump) / moveTicks
	return 4 * jumpHeight * t * (1 - t)
}

func (r *road) step(held pad.Buttons) (o outcome) {
	r.run += runSpeed
	r.jump, r.sliding = max(r.jump-1, 0), max(r.sliding-1, 0)
	switch {
	case r.jump > 0:
	case held&pad.Cross != 0:
		r.jump, r.sliding, o.sound = moveTicks, 0, sound.Jump
	case held&pad.Circle != 0:
		if r.sliding == 0 {
			o.sound = sound.Slide
		}
		r.sliding = moveTicks
	}
	for i := range r.enemies {
		e := &r.enemies[i]
		cleared := e.wasps && r.sliding > 0 || !e.wasps && r.height() > beetleHeight
		if !e.met && !cleared && math.Abs(e.at-r.run) < enemyReach {
			e.met, o.hit = true, true
		}
	}
	o.done = r.run >= r.length()
	return o
}
