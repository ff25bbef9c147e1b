package pad

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	// dwell is the least that a state lasts when it begins late. That is over a frame at 60 a second.
	dwell = 20 * time.Millisecond
	// lift is how long a held button comes up before it is tapped. That is a frame at 30 a second.
	lift = 34 * time.Millisecond
)

// A track walks through one list of moves: the steps or a reflex.
type track struct {
	senses *senses
	note   func(Event)
	in     part

	levels   []level // These run from the list itself down to the move that is playing.
	over     bool    // Once it is over, the last move that played stays in levels.
	timedOut bool

	from      State // The controller was in this state when the move began.
	moveStart time.Duration
	part      int           // This counts a tap's edges. It is even while the button is down.
	lifting   bool          // The tap waits for its button to have been up.
	partEnd   time.Duration // The part ends then by the schedule.
	due       time.Duration // This is partEnd, or later if the part began late.
	steering  CueNumber
	asking
}

type level struct {
	moves        []Move
	index, round int
	wasFalse     bool // The until of its present move has been read as false.
}

func (l level) move() *Move { return &l.moves[l.index] }

func (t *track) move() *Move { return t.levels[len(t.levels)-1].move() }

// start begins the moves.
func (t *track) start(moves []Move, from State, now time.Duration) {
	t.levels, t.partEnd, t.met = []level{{moves: moves}}, now, map[*Move]time.Duration{}
	t.enter(from, now)
}

// enter goes into the move that the last level points to, and those that it begins with.
func (t *track) enter(from State, now time.Duration) {
	for t.armUntil(); t.move().Repeat != nil; t.armUntil() {
		t.levels = append(t.levels, level{moves: t.move().Repeat})
	}
	t.steer()
	t.from, t.part, t.lifting = from, 0, false
	t.asks, t.due, t.again = t.undecided(), Never, Never
	if !t.waits() {
		t.begin(now)
	}
}

// begin starts the move's time.
func (t *track) begin(now time.Duration) {
	t.moveStart, t.started = t.partEnd, t.started || !t.asks
	t.schedule(t.move().For, now)
}

func (t *track) armUntil() {
	if until := t.move().Until; until != 0 {
		t.levels[len(t.levels)-1].wasFalse = false
		t.senses.arm(until, t.in, t.where(len(t.levels)-1, "until"))
	}
}

// steer keeps the reading from one move to the next, so that the stick does not twitch between them.
func (t *track) steer() {
	by, depth := t.move().Steer, len(t.levels)-1
	for depth > 0 && t.levels[depth-1].move().Steer == by { // This climbs to the step that wrote it.
		depth--
	}
	switch by.Toward {
	case 0:
		t.senses.disarm(t.steering)
	case t.steering:
		t.senses.handOn(by.Toward, t.in, t.where(depth, "steer"))
	default:
		t.senses.disarm(t.steering)
		t.senses.arm(by.Toward, t.in, t.where(depth, "steer"))
	}
	t.steering = by.Toward
}

// where names a field of the move at a depth, as a refusal would.
func (t *track) where(depth int, field string) string {
	at := place{depth: depth}
	if t.in != inSteps {
		at.part = fmt.Sprint("reflex ", t.in)
	}
	for _, l := range t.levels[:depth] {
		at = at.step(l.index)
		if name := l.move().Macro; name != "" {
			at.macros = []string{name}
		}
	}
	return at.step(t.levels[depth].index).String() + ", " + field
}

// round counts, from 1, the rounds of the outermost move that has several, or else a tap's presses.
// Without either it is 0 of 0.
func (t *track) round() (round, rounds int) {
	for depth, l := range t.levels {
		switch times := l.move().Times; {
		case times <= 1:
		case depth+1 < len(t.levels):
			return t.levels[depth+1].round + 1, times
		default:
			return t.part/2 + 1, times
		}
	}
	return 0, 0
}

// rounds names the round of each repeat around the move at a depth, outermost first, as in "3.1".
func (t *track) rounds(depth int) string {
	var rounds []string
	for outer, l := range t.levels[1 : depth+1] {
		if t.levels[outer].move().Times > 1 {
			rounds = append(rounds, strconv.Itoa(l.round+1))
		}
	}
	return strings.Join(rounds, ".")
}

// inLastPress reports that the track has nothing left to press or to wait for.
func (t *track) inLastPress() bool {
	for depth, l := range t.levels {
		if l.index+1 < len(l.moves) || l.move().Until != 0 || depth > 0 && l.round+1 < t.levels[depth-1].move().Times {
			return false
		}
	}
	if move := t.move(); move.Tap != 0 {
		return !t.lifting && t.part >= 2*(move.Times-1)
	}
	return t.move().State != State{} // A rest that was written as a step is part of the macro.
}

// schedule sets the end of the next part. A part that begins late is shortened, to no less than
// half its length or dwell, so that a run of short steps catches up.
func (t *track) schedule(length, now time.Duration) {
	t.partEnd += length
	t.due = max(t.partEnd, now+min(length/2, dwell))
}

// liftFirst lets a tap's button up for a moment if it is already down, so that the game sees a new
// press. That time is taken from the press.
func (t *track) liftFirst(now time.Duration) {
	if move := t.move(); !t.over && !t.asks && move.Tap&t.from.Held() != 0 {
		t.lifting, t.due = true, now+min(lift, move.For/2)
	}
}

// pass crosses the edge that is due, and never more than one.
func (t *track) pass(now time.Duration) {
	if now >= t.again {
		t.see(now)
		return
	}
	if t.over || now < t.due {
		return
	}
	switch move := t.move(); {
	case t.lifting:
		t.lifting = false
		t.schedule(0, now)
		t.due = max(t.due, now+min(move.For/2, dwell))
	case move.Tap != 0 && t.part+1 < 2*move.Times:
		t.part++
		t.schedule([2]time.Duration{move.For, move.Gap}[t.part%2], now)
	default:
		t.leave(len(t.levels)-1, false, now)
	}
}

// leave ends the move at a depth, which met its cue or else ran its length, and goes on to what
// follows.
func (t *track) leave(depth int, met bool, now time.Duration) {
	from, _ := t.state(t.partEnd)
	t.disarm(depth)
	for ; depth >= 0; depth, met = depth-1, false {
		l := &t.levels[depth]
		if !t.finish(depth, met) {
			t.timedOut = true
			break
		}
		switch {
		case l.index+1 < len(l.moves):
			l.index++
		case depth > 0 && l.round+1 < t.levels[depth-1].move().Times:
			l.index, l.round = 0, l.round+1
		default:
			continue
		}
		t.levels = t.levels[:depth+1]
		t.enter(from, now)
		return
	}
	t.disarm(0)
	t.over, t.asks, t.due, t.again = true, false, Never, Never
}

// finish says whether the track goes on after the move at a depth.
func (t *track) finish(depth int, met bool) bool {
	move := t.levels[depth].move()
	t.senses.disarm(move.Until)
	if move.Until != 0 && !met {
		t.note(Event{Kind: CueMissed, Cue: move.Until})
		if !move.GoOn {
			return false
		}
	}
	if move.Snap {
		t.note(Event{Kind: Snapped, Round: t.rounds(depth)})
	}
	return true
}

func (t *track) disarm(depth int) {
	for _, l := range t.levels[depth:] {
		t.senses.disarm(l.move().Until)
	}
}

// stop disarms all of the track's cues.
func (t *track) stop() {
	t.disarm(0)
	t.senses.disarm(t.steering)
}

// state is the controller at a time, and when that next changes without a new frame.
func (t *track) state(now time.Duration) (state State, next time.Duration) {
	move := t.move()
	state, next = move.State, min(t.due, t.again)
	if !t.over && !t.lifting && t.part%2 == 0 {
		state = state.with(move.Tap)
	}
	if t.waits() {
		return t.bridge(t.steered(move, state)), next
	}
	if into := max(now-t.moveStart, 0); !t.over && into < move.Ramp {
		share := float64(into) / float64(move.Ramp)
		state.Left, state.Right = glide(t.from.Left, state.Left, share), glide(t.from.Right, state.Right, share)
		state.Tilt = t.from.Tilt.glide(state.Tilt, share)
		next = min(next, t.moveStart+min(into.Truncate(Tick)+Tick, move.Ramp))
	}
	if at, seen := t.senses.place(move.Steer.Toward); seen {
		state = move.Steer.toward(at, state)
		t.senses.cues[move.Steer.Toward-1].Steered.note(move.Steer, at, state)
	}
	return state, next
}

func glide(from, to Stick, share float64) Stick {
	axis := func(a, b int16) int16 { return int16(math.Round(float64(a) + (float64(b)-float64(a))*share)) }
	return Stick{X: axis(from.X, to.X), Y: axis(from.Y, to.Y)}
}
