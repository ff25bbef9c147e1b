package grip

import (
	"time"

	"oriel/hands/wire"
)

const (
	// A request or a wake-up this late means that the hands or the relay stood
	// still. A release, or the end of the pipe, may then be queued right behind,
	// so nothing is pressed until there has been time to read on.
	suspectDelay = 50 * time.Millisecond
	readOnSpan   = 25 * time.Millisecond
)

// The backlog holds presses back while the grip reads on after a delay.
type backlog struct {
	readUntil time.Duration // It is zero when the grip is not reading on.
	noticed   time.Duration
}

// Play lets a program take over the controller, as soon as the one in force is not busy. It is
// dropped if it is from an older epoch, older than the lease, without a link or outranked.
func (g *Grip) Play(p Program, epoch wire.Epoch, sent time.Duration) {
	g.do(func() {
		g.suspect(sent)
		if !g.accepts(epoch) || g.driving != nil || max(g.now, g.readUntil)-sent >= leaseSpan {
			g.dismiss(p, wire.RanDropped)
			return
		}
		g.dropWaiting(wire.RanTakenOver)
		g.waiting = p
	})
}

// suspect reads on after a request that came late. Only what was sent before the delay was
// noticed prolongs the reading, so it comes to an end.
func (g *Grip) suspect(sent time.Duration) {
	if g.now-sent >= suspectDelay && (g.readUntil == 0 || sent < g.noticed) {
		g.readOn()
	}
}

func (g *Grip) readOn() {
	if g.readUntil == 0 {
		g.noticed = g.now
	}
	g.readUntil = g.now + readOnSpan
}

// caughtUp reports that nothing which was held up can still be on its way.
func (g *Grip) caughtUp() bool {
	if g.now < g.readUntil {
		return false
	}
	g.backlog = backlog{}
	return true
}

// takeOver starts the waiting program on the controller as it is, with no neutral between.
func (g *Grip) takeOver() {
	if g.waiting == nil || g.program != nil && g.program.Busy() {
		return
	}
	g.end(wire.RanTakenOver)
	g.program, g.waiting, g.due = g.waiting, nil, g.now
	g.advance()
}

func (g *Grip) dropWaiting(ending string) {
	if p := g.waiting; p != nil {
		g.waiting = nil
		g.dismiss(p, ending)
	}
}

// accepts says whether anyone's input of that epoch may reach the console.
func (g *Grip) accepts(epoch wire.Epoch) bool {
	return g.console != nil && !g.lapsed && epoch == g.status.Epoch
}
