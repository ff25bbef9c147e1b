package grip

import (
	"time"

	"oriel/hands/internal/panics"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A Program is the agent's input. It takes readings through Feed, and gives controller states.
// Its methods run on the grip's goroutine, so none of them may block or touch a pixel.
type Program interface {
	// Advance gives the state for this moment, and says when to ask again.
	Advance(Moment) (state pad.State, next time.Duration, phase pad.Phase)
	// Sent follows each Advance and Part, and each change of the guards, once the console has
	// been sent the result. heldBack is the buttons that the guards kept up.
	Sent(now time.Duration, heldBack pad.Buttons)
	// Busy reports that it is in the midst of something that a newer program must wait for.
	Busy() bool
	// Part tells it that the agent is gone. It may stay in force to pause the game, or else it is
	// ended.
	Part(ending, cause string) (stays bool)
	// End says that it is no longer in force, or never will be. The ending is empty if it ended by
	// itself.
	End(now time.Duration, ending string)
}

// A Moment is what a Program knows of the controller.
type Moment struct {
	Now       time.Duration
	Expires   time.Duration // The session ends then. It may be pad.Never.
	Confirmed bool          // The controller is at rest, and the console is known to have that.
}

// Feed runs read if the program is still in force, and then advances it. It is the only way from
// the screen to the controller. A reading that may have a release queued behind it is dropped.
func (g *Grip) Feed(p Program, read func(now time.Duration)) {
	g.Call(func() {
		if g.program == p && g.readUntil == 0 {
			read(g.now)
		}
	})
}

// Call runs a function on the grip's goroutine, and then advances the program in force.
func (g *Grip) Call(call func()) {
	g.do(func() {
		call()
		g.due = g.now
	})
}

// advance plays whatever is due. A program that stays through a lost link waits for the next.
func (g *Grip) advance() {
	p := g.program
	if p == nil || g.console == nil || g.now < g.due {
		return
	}
	state, next, phase := p.Advance(Moment{Now: g.now, Expires: g.expiry(), Confirmed: g.status.Release == wire.ReleaseConfirmed})
	g.set(g.guards.Mask(state))
	g.holds.Note(g.status.Pad, g.now)
	g.due, g.resting = next, phase != pad.Running
	if g.resting {
		g.noteRest()
	}
	g.sent(state.Held() & g.guards.Blocked)
	if phase == pad.Over {
		g.end("")
	}
}

// sent and end report the status first, since the engine reads a program's reports by its light.
func (g *Grip) sent(heldBack pad.Buttons) {
	if g.program != nil {
		g.reportChange()
		g.program.Sent(g.now, heldBack)
	}
}

func (g *Grip) end(ending string) {
	if p := g.program; p != nil {
		g.program = nil
		g.dismiss(p, ending)
	}
}

func (g *Grip) dismiss(p Program, ending string) {
	g.reportChange()
	panics.Survived(func() { p.End(g.now, ending) })
}

// part lets go for an agent who is gone, and leaves her program the chance to pause the game.
// A busy program holds nothing but a pause or a resume. That goes on while there is a link, since
// half of one leaves the game in a state that nobody knows.
func (g *Grip) part(ending, cause string) {
	if g.program == nil || !g.program.Part(ending, cause) {
		g.letGo(ending)
		return
	}
	if !g.program.Busy() || g.status.Redialing {
		g.sendNeutral()
	}
	g.due = g.now
	g.sent(0)
	g.dropWaiting(wire.RanDropped)
}
