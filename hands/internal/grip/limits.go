package grip

import (
	"cmp"
	"time"

	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	leaseSpan   = time.Second      // After this long without a beat, the grip lets go.
	abandonSpan = 10 * time.Second // After this long without a beat, the hands leave.

	// Timers stand still while the machine sleeps and the clock does not, so it is also read on a
	// tick.
	checkEvery = 100 * time.Millisecond
)

// The lease is the engine's proof of life.
type lease struct {
	lastBeat time.Duration
	lapsed   bool
}

// Beat renews the lease from when the beat was sent, so one that sat in the pipe proves nothing.
func (g *Grip) Beat(sent time.Duration) {
	g.do(func() {
		g.lastBeat = max(g.lastBeat, min(sent, g.now))
		g.lapsed = g.now >= g.lastBeat+leaseSpan
		g.report()
		g.Report(wire.Event{Beat: true})
	})
}

// Expire sets when the session ends, as a reading of the clock.
func (g *Grip) Expire(at time.Duration) {
	g.do(func() {
		g.status.Expires = max(at, 1) // Zero stands for a session not yet opened.
		g.due = g.now
		g.report()
	})
}

func (g *Grip) expiry() time.Duration { return cmp.Or(g.status.Expires, pad.Never) }

// overdue is the reason to leave, if there is one.
func (g *Grip) overdue() *wire.Failure {
	switch {
	case g.now >= g.expiry():
		return &wire.Failure{Code: wire.CodeExpired, Reason: "The session reached its expiry."}
	case g.now >= g.lastBeat+abandonSpan:
		return &wire.Failure{Code: "heartbeat_lost",
			Reason: "The hands heard nothing from Oriel for 10 seconds, so they let go and left."}
	}
	return nil
}

// enforce lets go for the reasons that leave the session open.
func (g *Grip) enforce() {
	if !g.lapsed && g.now >= g.lastBeat+leaseSpan {
		g.lapsed = true
		g.letGoItself(wire.RanLease)
	}
	if g.now >= g.holds.Deadline(g.guards) {
		g.letGoItself(wire.RanHoldLimit)
	}
	if g.now >= g.driveDeadline() {
		g.letGoItself(wire.RanReleased)
	}
}

// nextLimit is when overdue or enforce next has work.
func (g *Grip) nextLimit() time.Duration {
	beat := g.lastBeat + abandonSpan
	if !g.lapsed {
		beat = g.lastBeat + leaseSpan
	}
	return min(g.expiry(), beat, g.holds.Deadline(g.guards), g.driveDeadline())
}
