package pad

import (
	"slices"
	"time"
)

// oneFrame is the least time between two endings of one step by its cue, and between two firings of one reflex.
// Without it, a loop whose cues are all true would go round as fast as they can be read.
const oneFrame = time.Second / 60

// asking is the time from entering a move until each cue that could end it has been read as false.
// A move presses nothing before that, so one whose cue is already true never does.
type asking struct {
	asks    bool
	started bool                    // some move of the track has got past asking
	again   time.Duration           // when a true cue that came too soon may end its move, or Never
	met     map[*Move]time.Duration // when each move was last ended by its cue
}

func (t *track) undecided() bool {
	return slices.ContainsFunc(t.levels, func(l level) bool { return t.senses.undecided(l.move().Until) })
}

// waits reports that the move has something to press, and may not yet.
func (t *track) waits() bool {
	move := t.move()
	return t.asks && (move.State != State{} || move.Tap != 0 || move.Steer.Toward != 0)
}

func (t *track) waitsAtStart() bool { return t.waits() && !t.started && len(t.met) == 0 }

// see ends the outermost move whose cue is true, or else starts the one that was asking.
func (t *track) see(now time.Duration) {
	t.again = Never
	for i, l := range t.levels {
		until := l.move().Until
		t.levels[i].wasFalse = l.wasFalse || !t.senses.undecided(until) && !t.senses.holds(until)
	}
	switch depth := slices.IndexFunc(t.levels, func(l level) bool { return t.senses.holds(l.move().Until) }); {
	case depth >= 0:
		t.meet(depth, now)
	case !t.asks:
	case t.undecided():
		if depth := slices.IndexFunc(t.levels, func(l level) bool { return t.senses.pending(l.move().Until) }); depth >= 0 && t.waits() {
			t.from = t.inherited(depth) // the wait is long, and the step is likely to be skipped
		}
	case t.waits():
		t.asks, t.partEnd = false, now
		t.begin(now)
		t.liftFirst(now)
	default:
		t.asks, t.started = false, true
	}
}

// meet ends the move at a depth by its cue.
func (t *track) meet(depth int, now time.Duration) {
	move, already := t.levels[depth].move(), t.asks && !t.levels[depth].wasFalse
	if last, met := t.met[move]; met && already {
		// What an earlier step pushed would else stay pushed through round after round of asking.
		t.from = t.inherited(depth)
		if again := last + min(oneFrame, move.length()); now < again {
			t.again = again
			return
		}
	}
	t.met[move], t.partEnd = now, now
	t.note(Event{Kind: CueMet, Cue: move.Until, Already: already})
	t.leave(depth, true, now)
	t.liftFirst(now)
}

// inherited is what the repeat or macro around a depth holds and steers.
func (t *track) inherited(depth int) State {
	if depth == 0 {
		return State{}
	}
	group := t.levels[depth-1].move()
	return t.steered(group, group.State)
}

func (t *track) steered(move *Move, state State) State {
	if at, seen := t.senses.place(move.Steer.Toward); seen {
		return move.Steer.toward(at, state)
	}
	return state
}

// bridge is the controller while a move waits to go to a state. Nothing new is pressed, and what the move would go on
// holding stays as it is, so that it does not come up in between. A stick that is to turn back is centred.
func (t *track) bridge(to State) State {
	kept := to.active()
	if t.from.Left.opposes(to.Left) {
		kept &^= leftStick
	}
	if t.from.Right.opposes(to.Right) {
		kept &^= rightStick
	}
	if t.move().Ramp > 0 {
		kept |= leftStick | rightStick | tilting
	}
	return State{}.under(t.from, kept)
}

func (s Stick) opposes(other Stick) bool { return int(s.X)*int(other.X)+int(s.Y)*int(other.Y) < 0 }
