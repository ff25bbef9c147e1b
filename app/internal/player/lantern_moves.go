package player

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"oriel/hands/pad"
)

const (
	fullSpeed = 160.0 // pixels a second: "a quarter of the screen", as the game's hint has it
	stroll    = 0.75  // how far the stick is tilted for a walk
	ramp      = 150 * time.Millisecond
	inRing    = 22.0 // how many pixels from a ring's middle count as inside it
	sameSpot  = 14.0
	doorway   = 594.0 // the column to reach; any mark beyond it is the arrow to the next room
	admire    = 1500 * time.Millisecond
)

// A move is one turn's sequence, and why.
type move struct {
	says   string
	target point
	steps  []pad.Step
}

func (m move) repeats(earlier move) bool {
	return m.says == earlier.says && m.target.distance(earlier.target) < sameSpot
}

func choose(s scene) move {
	switch s.screen {
	case title:
		// Someone is watching, and has not seen the title yet.
		return move{says: "This is the title screen. Pressing Cross.", steps: []pad.Step{rest(admire), {Tap: "cross"}}}
	case menu:
		if s.cursor > 0 {
			return move{says: "Moving up the menu to Begin.", steps: []pad.Step{{Tap: "up", Times: s.cursor}}}
		}
		return move{says: "Choosing Begin.", steps: []pad.Step{rest(admire / 2), {Tap: "cross"}}}
	case page:
		return move{says: "Going back to the menu.", steps: []pad.Step{{Tap: "circle"}}}
	case garden, hall, pier, lampRoom:
		return chooseInRoom(s)
	}
	return move{says: "Waiting for a picture of Lantern."}
}

func chooseInRoom(s scene) move {
	if len(s.marks) == 0 {
		return walk("Stepping aside to see what is behind me.", s.hero, point{s.hero.x - 50, s.hero.y})
	}
	mark := slices.MinFunc(s.marks, func(a, b point) int { return cmp.Compare(s.hero.distance(a), s.hero.distance(b)) })
	arrived := s.hero.distance(mark) < inRing
	switch {
	case mark.x > doorway:
		return walk("The way is open. On to the next room.", s.hero, point{doorway, mark.y})
	case s.screen == garden:
		const hover = 12 // a firefly is this far above the ground
		return walk(fmt.Sprintf("Catching a firefly, %d to go.", len(s.marks)), s.hero, point{mark.x, mark.y + hover})
	case s.screen == hall && arrived:
		says := fmt.Sprintf("The gauge asks for R2 at %.1f. Squeezing.", s.gauge)
		return move{says, mark, []pad.Step{{MS: ms(time.Second), R2: new(s.gauge)}}}
	case s.screen == hall:
		return walk("Walking to a cold brazier.", s.hero, mark)
	case s.screen == pier && (arrived || mark.x > lookWidth/2): // the bell is on the left, the open gate on the right
		return move{says: "The gate is timed, so in one sequence: ring, run right, run up.", steps: []pad.Step{
			{Tap: "cross"},
			{MS: ms(2400 * time.Millisecond), LeftStick: []float64{1, 0}},
			{MS: ms(time.Second), LeftStick: []float64{0, -1}},
		}}
	case s.screen == pier:
		return walk("Walking to the bell.", s.hero, mark)
	case arrived:
		return move{says: "Lighting the great lamp.", steps: []pad.Step{{Tap: "cross"}}}
	}
	return walk("Walking to the great lamp.", s.hero, mark)
}

func walk(says string, from, to point) move {
	distance := max(from.distance(to), 1)
	tilt := func(along float64) float64 { return math.Round(100*stroll*along/distance) / 100 }
	length := time.Duration(distance/(stroll*fullSpeed)*float64(time.Second)) + ramp/2
	return move{says, to, []pad.Step{{
		MS:        ms(max(length, ramp)),
		LeftStick: []float64{tilt(to.x - from.x), tilt(to.y - from.y)},
		RampMS:    *ms(ramp),
	}}}
}
