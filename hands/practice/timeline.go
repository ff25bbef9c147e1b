package practice

import (
	"sync"
	"time"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
)

// maxDeferral bounds how far presses that come faster than ticks can fall behind.
const maxDeferral = 100 * time.Millisecond

// A Timeline makes a game follow the clock. However late frames are, each
// change of the controller applies at the tick in which it arrived.
type Timeline struct {
	game   Game
	onTick func(game.Effects) // may be nil
	start  time.Time
	ticks  int
	state  pad.State
	truth  Truth

	mu      sync.Mutex
	changes []change
}

// Truth is what a game has really done, whatever its pictures suggest.
type Truth struct {
	Paused, Finished bool
	Ran              time.Duration // all the time that it was not paused
	Record           []Received    // each time that it died, finished, paused or resumed
}

type change struct {
	at    time.Time
	state pad.State
}

// NewTimeline starts the game of a title at the given time.
func NewTimeline(title string, start time.Time) *Timeline {
	return &Timeline{game: newGame(title), start: start}
}

// Send notes the controller's state from a time on. Any goroutine may call it.
func (t *Timeline) Send(at time.Time, state pad.State) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := len(t.changes); n > 0 && at.Before(t.changes[n-1].at) {
		at = t.changes[n-1].at // no change overtakes one that is dated later
	}
	t.changes = append(t.changes, change{at, state})
}

// Advance runs every tick that is due by now, and returns the game for drawing.
// One goroutine at a time may call it and use the game.
func (t *Timeline) Advance(now time.Time) Game {
	for due := t.nextTick(); !due.After(now); due = t.nextTick() {
		t.take(due)
		effects := t.game.Step(t.state)
		t.truth.follow(due, effects, t.game.Finished())
		if t.onTick != nil {
			t.onTick(effects)
		}
		t.ticks++
	}
	return t.game
}

// Truth is as of the last Advance, and is for the goroutine that may call that.
func (t *Timeline) Truth() Truth { return t.truth }

func (t *Truth) follow(at time.Time, effects game.Effects, finished bool) {
	noteIf := func(happened bool, kind string) {
		if happened {
			t.Record = append(t.Record, Received{At: at, Kind: kind, RanMS: t.Ran.Milliseconds()})
		}
	}
	noteIf(effects.Paused && !t.Paused, "paused")
	noteIf(!effects.Paused && t.Paused, "resumed")
	noteIf(effects.Died, "died")
	noteIf(finished && !t.Finished, "finished")
	t.Paused, t.Finished = effects.Paused, finished
	if !t.Paused {
		t.Ran += time.Second / game.TicksPerSecond
	}
}

func (t *Timeline) nextTick() time.Time {
	const rate = game.TicksPerSecond
	return t.start.Add(time.Duration(t.ticks/rate)*time.Second + time.Duration(t.ticks%rate)*time.Second/rate)
}

// take applies the changes that arrived by due. One that would undo a press or
// a release before the game has seen it waits for the next tick.
func (t *Timeline) take(due time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var unseen pad.Buttons
	for len(t.changes) > 0 && !t.changes[0].at.After(due) {
		next := t.changes[0]
		flipped := game.Keys(t.state) ^ game.Keys(next.state)
		if flipped&unseen != 0 && due.Sub(next.at) < maxDeferral {
			return
		}
		unseen |= flipped
		t.state, t.changes = next.state, t.changes[1:]
	}
}
