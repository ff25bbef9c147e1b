package grip

import (
	"strconv"
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// soFarEvery is the least time between two reports of how far an input has got.
const soFarEvery = 50 * time.Millisecond

// playing is the agent's input that is in force: its steps, its keep or hold, and its reflexes.
type playing struct {
	input
	player      *pad.Player
	start, next time.Duration
	follower    Follower // nil for a program without cues
	arming      cue.Arming

	moved, collecting bool
	resumed           bool
	movedIn           int  // the step
	answered          bool // its Ran is out

	heldBack pad.Buttons
	untold   bool          // it has advanced since its last SoFar
	tellAt   time.Duration // zero when the next is not to wait
}

// play starts an input on the controller as it is.
func (g *Grip) play(in input) {
	p := &playing{input: in, player: in.Program.Delayed(in.observer.Lag()).Play(g.status.Pad), start: g.now, next: g.now}
	g.playing = p
	in.observer.Started()
	if in.Program.Cues != nil {
		p.follower = in.observer.Follow(in.Program.Cues, func(readings cue.Readings) { g.see(p, readings) })
	}
	g.advance()
}

// see is the only way from the screen to the controller. A reading for an input that
// is over does nothing, nor does one that may have a release queued behind it.
func (g *Grip) see(p *playing, readings cue.Readings) {
	g.do(func() {
		if g.playing == p && g.readUntil == 0 {
			p.player.See(g.now-p.start, readings)
			p.next = g.now
		}
	})
}

// advance plays whatever is due.
func (g *Grip) advance() {
	p := g.playing
	if p == nil || g.now < p.next {
		return
	}
	state, next, phase := p.player.Advance(g.now - p.start)
	previous, held := g.changed, g.status.Pad.Held()
	changed := g.set(g.guards.Mask(state))
	p.holdBack(state.Held() & g.guards.Blocked)
	p.untold = true
	_, step := p.player.Progress()
	switch {
	case !changed || p.answered:
	case !p.moved:
		p.moved, p.movedIn = true, step
		p.observer.Moved(g.changed, previous)
	case step != p.movedIn && g.status.Pad != pad.State{}:
		p.observer.Stepped(g.changed)
	}
	g.holds.Note(g.status.Pad, g.now)
	if g.status.Pad.Held()&^held != 0 {
		p.observer.Pressed(g.changed)
	}
	p.next = pad.Never
	if next != pad.Never {
		p.next = p.start + next
	}
	g.follow(p)
	if phase == pad.Running {
		return
	}
	g.noteRest()
	if phase == pad.Over {
		g.playing = nil
		g.finish(p, string(p.player.Ending()))
	} else {
		g.answer(p, wire.RanDone)
	}
}

// holdBack notes buttons that the input would have down, and a guard keeps up.
func (p *playing) holdBack(buttons pad.Buttons) {
	if p != nil && buttons&^p.heldBack != 0 {
		p.heldBack, p.untold, p.tellAt = p.heldBack|buttons, true, 0
	}
}

// tellSoFar sends the first report only once the first step is on the controller, since an answer waits for that.
func (g *Grip) tellSoFar() {
	if p := g.playing; p != nil && p.untold && g.now >= p.tellAt && (p.tellAt != 0 || p.heldBack != 0 || !p.player.Waits()) {
		p.untold, p.tellAt = false, g.now+soFarEvery
		g.Report(wire.Event{SoFar: new(g.ranOf(p, ""))})
	}
}

// follow tells the observer what the program now wants of the screen, and the engine what has happened.
func (g *Grip) follow(p *playing) {
	if arming := p.player.Arming(); arming != p.arming {
		p.arming = arming
		p.follower.Set(arming)
	}
	_, step := p.player.Progress()
	if step > 0 && p.Program.Resume != nil && !p.resumed {
		p.resumed = true
		p.observer.Resumed()
	}
	if step > 0 && p.Program.Collect != nil && !p.collecting {
		p.collecting = true
		p.observer.Collect(*p.Program.Collect)
	}
	for _, event := range p.player.TakeEvents() {
		if event.Kind == pad.Snapped {
			p.observer.Snap("step " + strconv.Itoa(event.Step))
		} else {
			g.Report(wire.Event{Fired: &wire.Fired{ID: p.ID, Event: event}})
		}
	}
}

// finish ends an input that is no longer in force.
func (g *Grip) finish(p *playing, ending string) {
	if p == nil {
		return
	}
	lingered := p.answered
	g.answer(p, ending)
	if p.follower == nil {
		return
	}
	p.follower.Close()
	if lingered {
		g.Report(wire.Event{Lingered: new(g.ranOf(p, ending))})
	}
}

// answer says how the steps went, once.
func (g *Grip) answer(p *playing, ending string) {
	if !p.answered {
		p.answered = true
		g.ran(p.input, g.ranOf(p, ending))
	}
}

func (g *Grip) ranOf(p *playing, ending string) wire.Ran {
	ran := wire.Ran{ID: p.ID, Ending: ending, Elapsed: g.now - p.start, HeldBack: p.heldBack, Cues: p.player.Cues()}
	ran.Finished, ran.Step = p.player.Progress()
	ran.Round, ran.Rounds = p.player.Round()
	return ran
}

func (g *Grip) ran(in input, ran wire.Ran) {
	ran.Pad, ran.Screen = g.status.Pad, in.observer.Screen()
	g.report()
	g.Report(wire.Event{Ran: &ran})
	in.observer.Ended()
}
