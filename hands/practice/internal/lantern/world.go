package lantern

import (
	"math"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
)

const (
	walkSpeed    = 160.0 // units a second at full tilt
	deadZone     = 0.08
	catchReach   = 26.0
	ringReach    = 34.0 // how near a ring's middle counts as standing in it
	kindleTicks  = ticksPerSecond * 7 / 10
	gateTicks    = ticksPerSecond * 4
	flameLeeway  = 0.1 // how far R2 may be from the travel that a brazier asks for
	doorHalfSpan = 44.0
)

// world is the state of play in the rooms.
type world struct {
	room   roomID
	hero   spot
	facing float64 // -1 left, 1 right
	stride float64 // distance walked without a pause
	ticks  int     // since Begin
	won    bool

	caught [len(fireflies)]bool

	lit     int     // braziers burning
	kindled int     // ticks for which R2 has been right
	squeeze float64 // R2's travel when it last did something at this brazier

	gateOpen int  // ticks left
	tooSlow  bool // the gate shut on the last try
}

func newWorld() world { return world{hero: rooms[garden].entrance, facing: 1} }

func (w *world) step(state pad.State, pressed pad.Buttons) {
	w.ticks++
	w.walk(tilt(state))
	switch w.room {
	case garden:
		for i, firefly := range fireflies {
			w.caught[i] = w.caught[i] || w.hero.distance(firefly) < catchReach
		}
	case hall:
		w.kindle(float64(state.R2) / math.MaxUint8)
	case pier:
		w.runGate(pressed)
	case lampRoom:
		w.won = w.inRing() && pressed&pad.Cross != 0
	}
	if w.doorOpen() && rooms[w.room].door.holds(w.hero) {
		w.room++
		w.hero, w.facing = rooms[w.room].entrance, 1
	}
}

// tilt is where the left stick or the d-pad points, no longer than 1.
func tilt(state pad.State) spot {
	x, y := game.Tilt(state)
	length := math.Hypot(x, y)
	if length < deadZone {
		return spot{}
	}
	return spot{x / max(length, 1), y / max(length, 1)}
}

func (w *world) walk(tilt spot) {
	const perTick = walkSpeed / ticksPerSecond
	if tilt.x != 0 {
		w.facing = math.Copysign(1, tilt.x)
	}
	to := rooms[w.room].nearestFloor(spot{w.hero.x + tilt.x*perTick, w.hero.y + tilt.y*perTick})
	w.stride += to.distance(w.hero)
	if tilt == (spot{}) {
		w.stride = 0
	}
	w.hero = to
}

func (w *world) kindle(travel float64) {
	if !w.inRing() || travel == 0 {
		w.kindled = 0
		return
	}
	w.squeeze = travel
	if math.Abs(travel-braziers[w.lit].travel) > flameLeeway {
		w.kindled = 0
		return
	}
	w.kindled++
	if w.kindled == kindleTicks {
		w.lit, w.kindled, w.squeeze = w.lit+1, 0, 0
	}
}

func (w *world) runGate(pressed pad.Buttons) {
	switch {
	case w.inRing() && pressed&pad.Cross != 0:
		w.gateOpen, w.tooSlow = gateTicks, false
	case w.gateOpen == 1:
		// Back to the bell, so that the next try starts as the hint expects.
		w.gateOpen, w.tooSlow, w.hero = 0, true, rooms[pier].entrance
	case w.gateOpen > 0:
		w.gateOpen--
	}
}

// ring is the place to stand next, if the room has one.
func (w *world) ring() (spot, bool) {
	switch {
	case w.room == hall && w.lit < len(braziers):
		return braziers[w.lit].ring(), true
	case w.room == pier:
		return rooms[pier].entrance, true
	case w.room == lampRoom:
		return lampRing, true
	}
	return spot{}, false
}

func (w *world) inRing() bool {
	ring, ok := w.ring()
	return ok && w.hero.distance(ring) < ringReach
}

func (w *world) catches() (n int) {
	for _, caught := range w.caught {
		if caught {
			n++
		}
	}
	return n
}

func (w *world) doorOpen() bool {
	switch w.room {
	case garden:
		return w.catches() == len(fireflies)
	case hall:
		return w.lit == len(braziers)
	case pier:
		return w.gateOpen > 0
	}
	return false
}
