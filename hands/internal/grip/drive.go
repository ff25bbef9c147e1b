package grip

import (
	"time"

	"oriel/hands/pad"
	"oriel/hands/wire"
)

// driveSpan is how long one state from the owner's own controller lasts.
const driveSpan = 500 * time.Millisecond

// driving is the owner's hold on the controller.
type driving struct {
	state pad.State
	until time.Duration
}

// Drive puts the owner's own state on the controller, which no guard binds, and ends the
// agent's input. It counts from when it was sent, so one that sat in the pipe does nothing.
func (g *Grip) Drive(drive wire.Drive, sent time.Duration) {
	g.do(func() {
		until := min(sent, g.now) + driveSpan
		if !g.accepts(drive.Epoch) || g.now >= until {
			return
		}
		g.suspect(sent)
		g.driving, g.holds = &driving{drive.Pad, until}, pad.Holds{}
		g.end(wire.RanTakenOver)
		g.dropWaiting(wire.RanDropped)
	})
}

func (g *Grip) drive() {
	if g.driving != nil {
		g.set(g.driving.state)
		g.status.Driven = true
		if g.driving.state == (pad.State{}) { // At rest there is nothing for silence to let go of.
			g.driving, g.status.Driven = nil, false
			g.noteRest()
		}
	}
}

func (g *Grip) driveDeadline() time.Duration {
	if g.driving == nil {
		return pad.Never
	}
	return g.driving.until
}
