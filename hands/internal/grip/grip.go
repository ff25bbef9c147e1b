// Package grip owns the controller. One goroutine makes every change to it and
// keeps every rule for letting go, so no press can land after a release. That
// goroutine waits for nothing but its next request and its timer.
//
// Its sources have ranks: a release, then the owner's own controller, then the
// agent's program.
package grip

import (
	"context"
	"time"

	"oriel/hands/internal/panics"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A Console takes controller states. Its methods must not block.
type Console interface {
	Send(pad.State)
	// Confirm follows a neutral. Its result closes once the console is known to have it.
	Confirm() <-chan struct{}
}

// Options are what a Grip works with.
type Options struct {
	Clock  wire.Clock
	Report func(wire.Event)    // It must not block.
	Quit   func(*wire.Failure) // It is called when the grip has let go for good by its own rules.

	// Changed hears of each new state on the controller, and whether it is the owner's. It must not
	// block.
	Changed func(state pad.State, driven bool)
}

// A Grip is the controller. Its methods return once they have taken effect,
// and do nothing after it is done.
type Grip struct {
	Options
	calls chan func()
	acks  chan struct{}
	done  chan struct{}

	// The rest belongs to the goroutine.
	now      time.Duration // The clock is read once for each pass of the loop.
	console  Console       // It is nil without a link.
	status   wire.Status
	reported wire.Status
	guards   pad.Guards
	holds    pad.Holds
	driving  *driving

	program Program       // It is nil unless one is in force.
	due     time.Duration // The program is next to advance then.
	resting bool          // The program is not running steps, so a neutral counts as letting go.
	waiting Program       // The next program waits here while the grip reads on, or the one in force is busy.

	lease
	backlog
	release
}

// Start runs a grip with no console yet. It lets go for good when ctx ends.
func Start(ctx context.Context, options Options) *Grip {
	g := &Grip{Options: options, calls: make(chan func()), acks: make(chan struct{}), done: make(chan struct{})}
	g.now = g.Clock()
	g.lastBeat = g.now
	go g.run(ctx)
	return g
}

// Done closes when the grip has let go for good and sent its last Status.
func (g *Grip) Done() <-chan struct{} { return g.done }

func (g *Grip) run(ctx context.Context) {
	defer close(g.done)
	timer := time.NewTimer(0)
	defer timer.Stop()
	edge := newAlarm(g.Clock)
	defer edge.timer.Stop()
	for {
		wake := g.nextWake()
		timer.Reset(wake - g.Clock())
		if g.program != nil && wake == g.due {
			edge.set(wake)
		}
		var call func()
		select {
		case call = <-g.calls:
		case <-timer.C:
		case <-edge.rings:
		case <-g.confirmed:
		case <-ctx.Done():
		}
		// The rules come before the request: it may have waited through a freeze.
		g.now = g.Clock()
		failure := g.overdue()
		over := failure != nil || ctx.Err() != nil
		if over {
			g.letGoItself(wire.RanReleased)
			g.report()
		} else if !panics.Survived(func() { g.pass(wake, call) }) {
			g.letGoItself(wire.RanBlind)
			g.report()
		}
		if call != nil {
			g.acks <- struct{}{}
		}
		if over {
			if failure != nil {
				g.Quit(failure)
			}
			return
		}
	}
}

// pass is one pass of the loop.
func (g *Grip) pass(planned time.Duration, call func()) {
	if g.now-planned >= suspectDelay {
		g.readOn()
	}
	g.followRelease()
	g.enforce()
	if call != nil {
		call()
	}
	if g.caughtUp() {
		g.drive()
		g.takeOver()
		g.advance()
		g.takeOver() // The program may just have ceased to be busy.
	}
	g.reportChange()
}

func (g *Grip) nextWake() time.Duration {
	wake := min(g.now+checkEvery, g.nextLimit(), g.releaseDeadline())
	switch {
	case g.readUntil != 0:
		return min(wake, g.readUntil)
	case g.program != nil && g.console != nil:
		return min(wake, g.due)
	}
	return wake
}

// do waits for the call, which also hands the caller's thread straight to the grip.
func (g *Grip) do(call func()) {
	select {
	case g.calls <- call:
		<-g.acks
	case <-g.done:
	}
}

func (g *Grip) report() {
	status := g.status
	g.reported = status
	g.Report(wire.Event{Status: &status})
}

func (g *Grip) reportChange() {
	if g.status != g.reported {
		g.report()
	}
}

// Attach gives the grip a console that has just been sent neutral. The event,
// if any, goes out before an input can be taken, and a Status follows it.
func (g *Grip) Attach(console Console, opened *wire.Opened) {
	g.do(func() {
		g.console, g.status.Redialing = console, false
		g.attached = true
		g.askConfirmation()
		if opened != nil {
			g.Report(wire.Event{Opened: opened})
		}
		g.report()
	})
}

// Detach lets go because the link is lost, and drops input until the next Attach.
func (g *Grip) Detach() {
	g.do(func() {
		g.status.Redialing = true
		g.beginOwnEpoch(wire.RanLinkLost)
		g.part(wire.RanLinkLost, wire.RanLinkLost)
		g.console = nil
	})
}

// Release lets go and begins the engine's next epoch. Unless it is for an agent who is gone,
// nothing of hers is pressed afterwards.
func (g *Grip) Release(release wire.Release, sent time.Duration) {
	g.do(func() {
		g.status.Epoch.Engine = max(g.status.Epoch.Engine, release.Epoch)
		if release.Gone == "" {
			g.letGo(wire.RanReleased)
		} else {
			g.suspect(sent)
			g.part(wire.RanReleased, release.Gone)
		}
		g.report()
	})
}

// Guard binds the agent's input at once, also what is running.
func (g *Grip) Guard(guards pad.Guards) {
	g.do(func() {
		g.guards = guards
		g.enforce()
		if g.driving != nil {
			return
		}
		heldBack := g.status.Pad.Held() & g.guards.Blocked
		changed := g.set(g.guards.Mask(g.status.Pad))
		g.holds.Note(g.status.Pad, g.now)
		if changed && (g.program == nil || g.resting) {
			g.noteRest()
		}
		g.sent(heldBack)
	})
}

// set is the only way to the console, except for sendNeutral.
func (g *Grip) set(state pad.State) (changed bool) {
	if state == g.status.Pad {
		return false
	}
	g.console.Send(state)
	g.status.Pad = state
	g.pressAgain()
	g.Changed(state, g.driving != nil)
	return true
}

// sendNeutral sends it even when nothing should be held.
func (g *Grip) sendNeutral() {
	if g.console != nil {
		g.console.Send(pad.State{})
	}
	g.status.Pad, g.holds = pad.State{}, pad.Holds{}
	g.beginRelease()
	g.driving, g.status.Driven = nil, false
	panics.Survived(func() { g.Changed(pad.State{}, false) })
}

// letGo sends neutral and ends all input.
func (g *Grip) letGo(ending string) {
	g.sendNeutral()
	g.end(ending)
	g.dropWaiting(wire.RanDropped)
}

func (g *Grip) letGoItself(ending string) {
	g.beginOwnEpoch(ending)
	g.letGo(ending)
}

func (g *Grip) beginOwnEpoch(ending string) {
	g.status.Epoch.Hands++
	g.status.LetGo = ending
}
