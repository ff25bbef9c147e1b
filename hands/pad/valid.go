package pad

import (
	"math"
	"time"

	"oriel/hands/cue"
)

// Valid says whether the program is within the limits that Compile keeps, and its patches are cut.
// The hands ask again, so that the limits do not rest on the engine alone.
func (p Program) Valid() bool {
	v := validation{cues: len(p.Cues)}
	if p.Keep < 0 || p.Keep > MaxKeep || len(p.Moves) > MaxSteps || cue.CheckSet(p.Cues) != nil || len(p.Reflexes) > MaxReflexes {
		return false
	}
	if !v.list(p.Moves, 0) {
		return false
	}
	for _, r := range p.Reflexes {
		if r.When == 0 || !v.cue(r.When) || !v.list(r.Moves, 0) || r.Cooldown < 0 || r.Cooldown > MaxDuration || r.Times < 0 {
			return false
		}
	}
	return v.cue(p.AbortIf) && p.Snaps() <= MaxSnaps && checkCollect(p.Collect, p.Snaps()) == nil
}

type validation struct{ cues, moves int }

func (v *validation) cue(n CueNumber) bool { return n >= 0 && int(n) <= v.cues }

func (v *validation) list(moves []Move, depth int) bool {
	v.moves += len(moves)
	if len(moves) == 0 || v.moves > MaxExpanded || depth > MaxNesting {
		return false
	}
	for _, move := range moves {
		if !v.move(move, depth) {
			return false
		}
	}
	return lengthOf(moves) <= MaxDuration
}

func (v *validation) move(m Move, depth int) bool {
	inRange := func(d time.Duration) bool { return d >= time.Millisecond && d <= MaxDuration }
	counted := m.Times >= 1 && m.Times <= maxTimes
	switch {
	case !v.cue(m.Until) || !v.cue(m.Steer.Toward) || !(math.Abs(m.Steer.Gain) <= maxGain):
		return false
	case m.Repeat != nil:
		return counted && v.list(m.Repeat, depth+1)
	case !inRange(m.For) || m.Tap != 0 && (!inRange(m.Gap) || !counted):
		return false
	}
	return m.Ramp >= 0 && m.Ramp <= m.length()
}
