package pad

import (
	"math"
	"time"

	"oriel/hands/cue"
)

// Tick is how often a ramp moves the sticks.
const Tick = 8 * time.Millisecond

// Never is the time of a change that does not come.
const Never = time.Duration(math.MaxInt64)

// HandOver is how long the last input may stay on the controller while the next waits to begin,
// so that no neutral comes between the two.
const HandOver = 50 * time.Millisecond

// longestRun bounds the steps in real time, since each wait for a cue's first reading adds to
// their written length.
const longestRun = 150 * time.Second

// A Phase is how far a program has got.
type Phase int

// The phases, in order.
const (
	Running   Phase = iota
	Lingering       // The steps are over, but the last is kept or held, or the program awaits Finish.
	Over
)

// An Ending is how a program ended by itself.
type Ending string

// The endings. All but Done let go, whatever was to be kept or held.
const (
	Done     Ending = "done"
	Aborted  Ending = "aborted"
	TimedOut Ending = "timed_out"
	Blind    Ending = "blind"
)

// An EventKind is what a program can come across.
type EventKind string

// The kinds of event.
const (
	CueMet      EventKind = "until"
	CueMissed   EventKind = "timed_out"
	ReflexFired EventKind = "reflex"
	AbortFired  EventKind = "abort_if"
	Snapped     EventKind = "snap"
)

// An Event is one thing that happened to a running program.
type Event struct {
	At     time.Duration
	Step   int // Steps count from 1. It is 0 once they are over.
	Kind   EventKind
	Cue    CueNumber `json:",omitzero"`
	Value  float64   `json:",omitzero"` // Cue read this.
	Where  string    `json:",omitzero"` // Together with Cue, it names a Sense.
	Reflex int       `json:",omitzero"` // Reflexes count from 1.
	Round  string    `json:",omitzero"` // A snap inside repeats has its round here, such as "3" or "3.1".

	Parts    []cue.Part `json:",omitzero"` // Only a cue that combines others has parts.
	Mirrored bool       `json:",omitzero"` // Its patch was found facing the other way.

	Already bool `json:",omitzero"` // The cue was met before its step had pressed anything.
}

// A Player walks through a program. Its times count from the program's start,
// so that lateness never adds up.
type Player struct {
	program  Program
	senses   senses
	steps    *track
	reflexes reflexes

	now      time.Duration
	state    State
	phase    Phase
	ending   Ending
	keptTill time.Duration
	blindAt  time.Duration // The program ends as blind then, if no more readings come.
	events   []Event
}

// Play starts a valid program on a controller that is in the given state.
func (p Program) Play(from State) *Player {
	player := &Player{program: p, state: from, keptTill: Never, blindAt: Never}
	player.steps = &track{senses: &player.senses, note: player.note}
	player.steps.start(p.Moves, from, 0)
	player.senses.arm(p.AbortIf, inAbortIf, "")
	player.reflexes = reflexes{list: p.Reflexes, senses: &player.senses, note: player.note}
	player.reflexes.arm()
	return player
}

// See takes a frame's readings of Program.Cues. Advance must follow.
func (p *Player) See(now time.Duration, readings cue.Readings) {
	if p.phase == Over || !p.senses.needed() {
		return
	}
	if readings.Blind {
		p.end(Blind)
		return
	}
	p.now, p.blindAt, p.senses.lapseAt = now, now+cue.BlindAfter, now+cue.FreshFor
	p.senses.take(readings)
	if p.senses.holds(p.program.AbortIf) {
		p.note(Event{Kind: AbortFired, Cue: p.program.AbortIf})
		p.end(Aborted)
		return
	}
	p.steps.see(now)
	p.afterSteps()
	if p.phase != Over {
		p.reflexes.see(p.state, now)
	}
}

// Advance returns the state for now and when to ask again. However late it is
// asked, it passes one edge at a time, so no press and no release is skipped.
func (p *Player) Advance(now time.Duration) (state State, next time.Duration, phase Phase) {
	p.now = now
	if now >= p.senses.lapseAt {
		p.senses.lapseAt = Never
	}
	if p.phase != Over {
		p.steps.pass(now)
		p.reflexes.pass(now)
		p.afterSteps()
	}
	p.blindAt = min(p.blindAt, now+cue.BlindAfter)
	if !p.senses.needed() {
		p.blindAt = Never
	}
	switch {
	case p.phase == Over:
	case now >= p.keptTill && !p.program.Awaits:
		p.end(Done)
	case now >= p.blindAt:
		p.end(Blind)
	case p.phase == Running && now >= longestRun:
		p.end(TimedOut)
	}
	if p.phase == Over {
		return State{}, Never, Over
	}
	state, next = p.steps.state(now)
	if now < HandOver && p.steps.waitsAtStart() {
		state, next = p.steps.from, min(next, HandOver)
	}
	if next = min(next, p.keptTill); now >= p.keptTill {
		p.steps.stop()
		state, next = State{}, Never
	}
	p.state, next = p.reflexes.over(state, next, now)
	return p.state, min(next, p.blindAt, p.senses.lapseAt), p.phase
}

// afterSteps moves on once the track is over.
func (p *Player) afterSteps() {
	switch {
	case p.phase != Running || !p.steps.over:
	case p.steps.timedOut:
		p.end(TimedOut)
	case p.program.Hold:
		p.phase, p.ending = Lingering, Done
	case p.program.Keep > 0 || p.program.Awaits:
		p.phase, p.ending, p.keptTill = Lingering, Done, p.steps.partEnd+p.program.Keep
	default:
		p.end(Done)
	}
}

// Finish ends the waiting of a program that Awaits. Advance must follow.
func (p *Player) Finish() { p.program.Awaits = false }

// InLastPress reports that the program has nothing left to do but to let go of what it holds.
func (p *Player) InLastPress() bool { return p.phase == Over || p.steps.inLastPress() }

func (p *Player) end(ending Ending) {
	p.phase, p.ending = Over, ending
	p.senses.disarmAll()
}

// Ending is empty while the steps run. A keep or a hold that is cut short changes it from Done.
func (p *Player) Ending() Ending { return p.ending }

// Step is the step that is running or was cut short, from 1. It is 0 once all have run to their end.
func (p *Player) Step() int {
	if p.steps.over && !p.steps.timedOut {
		return 0
	}
	return p.steps.levels[0].index + 1
}

// Round says which round or press the step is in, and how many it has. Both are 0 for a step with
// only one.
func (p *Player) Round() (round, rounds int) {
	if p.Step() == 0 {
		return 0, 0
	}
	return p.steps.round()
}

// Waits reports that the step is not on the controller yet, because its cue has not been read.
func (p *Player) Waits() bool { return p.phase == Running && p.steps.waits() }

func (p *Player) note(event Event) {
	event.At, event.Step = p.now, p.Step()
	if event.Cue != 0 {
		sense := p.senses.cues[event.Cue-1]
		event.Value, event.Where, event.Parts, event.Mirrored = sense.Value, sense.Where, sense.Parts, sense.Mirrored
	}
	p.events = append(p.events, event)
}

// TakeEvents returns what has happened since it was last called.
func (p *Player) TakeEvents() []Event {
	events := p.events
	p.events = nil
	return events
}

// Arming says which cues are to be read now.
func (p *Player) Arming() cue.Arming { return p.senses.arming }

// Cues is what has been read so far: for the steps in order, then the reflexes and abort_if.
func (p *Player) Cues() []Sense { return p.senses.list() }
