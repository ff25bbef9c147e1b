package grip

import (
	"time"

	"oriel/hands/pad"
	"oriel/hands/wire"
)

// confirmSpan is how long a release is pending before it is called unconfirmed.
const confirmSpan = 800 * time.Millisecond

// A release follows the last letting go until the console confirms it.
type release struct {
	attached  bool            // A console has been attached at some time.
	confirmed <-chan struct{} // It is nil when no answer is awaited.
	confirmBy time.Duration

	// A press may follow a release before the console has answered. That answer is still awaited,
	// since it says whether the engine's stop arrived.
	earlier      <-chan struct{}
	earlierEpoch uint32
}

// beginRelease follows a neutral that has just been sent, or that could not be.
func (g *Grip) beginRelease() {
	if !g.attached {
		g.status.Release = wire.ReleaseConfirmed
		return
	}
	g.status.Release, g.confirmed, g.confirmBy = wire.ReleasePending, nil, g.now+confirmSpan
	g.askConfirmation()
}

// noteRest counts an input that has come to rest as a letting go.
func (g *Grip) noteRest() {
	if g.status.Pad == (pad.State{}) && g.status.Release == "" {
		g.beginRelease()
	}
}

func (g *Grip) askConfirmation() {
	open := g.status.Release == wire.ReleasePending || g.status.Release == wire.ReleaseUnconfirmed
	if open && g.console != nil {
		g.confirmed = g.console.Confirm()
		g.followRelease()
	}
}

// pressAgain notes that the controller is no longer as the last letting go left it.
func (g *Grip) pressAgain() {
	if g.confirmed != nil {
		g.earlier, g.earlierEpoch = g.confirmed, g.status.Epoch.Engine
	}
	g.status.Release, g.confirmed = "", nil
}

func (g *Grip) followRelease() {
	select {
	case <-g.earlier:
		g.status.Confirmed, g.earlier = max(g.status.Confirmed, g.earlierEpoch), nil
	default:
	}
	select {
	case <-g.confirmed:
		g.status.Release, g.status.Confirmed, g.confirmed = wire.ReleaseConfirmed, g.status.Epoch.Engine, nil
	default:
		if g.now >= g.releaseDeadline() {
			g.status.Release = wire.ReleaseUnconfirmed
		}
	}
}

func (g *Grip) releaseDeadline() time.Duration {
	if g.status.Release != wire.ReleasePending {
		return pad.Never
	}
	return g.confirmBy
}
