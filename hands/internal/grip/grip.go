// Package grip owns the controller. One goroutine makes every change to it and
// keeps every rule for letting go, so no press can land after a release. That
// goroutine waits for nothing but its next request and its timer.
//
// Its sources have ranks: a release, then the owner's own controller, then the
// agent's input, within which a reflex lies over the steps.
package grip

import (
	"context"
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A Console takes controller states. Its methods must not block.
type Console interface {
	Send(pad.State)
	// Confirm follows a neutral. Its result closes once the console is known to have it.
	Confirm() <-chan struct{}
}

// An Observer follows one input on the screen. Its methods must not block.
type Observer interface {
	Started()
	Resumed() // its resume is over
	// Moved says when the input's first change to the controller went out, and the change before it.
	Moved(at, previous time.Time)
	Pressed(at time.Time) // each time that a button goes down
	Stepped(at time.Time) // each time that a later step changes the controller, other than to neutral
	Screen() string       // what it has done so far
	Ended()               // its Ran is out; also for an input that never started

	Lag() time.Duration // how long the screen takes to show a press
	Snap(label string)
	Collect(cue.Box)
	Follow(cues []cue.Cue, deliver func(cue.Readings)) Follower
}

// A Follower reads one input's cues on every frame, on a goroutine of its own. Its methods must not block.
type Follower interface {
	Set(cue.Arming)
	Close()
}

// Options are what a Grip works with.
type Options struct {
	Clock  wire.Clock
	Report func(wire.Event)    // must not block
	Quit   func(*wire.Failure) // called when the grip has let go for good by its own rules
}

// A Grip is the controller. Its methods return once they have taken effect,
// and do nothing after it is done.
type Grip struct {
	Options
	calls chan func()
	acks  chan struct{}
	done  chan struct{}

	// The rest belongs to the goroutine.
	now      time.Duration // read once for each turn of the loop
	console  Console       // nil without a link
	status   wire.Status
	reported wire.Status
	guards   pad.Guards
	holds    pad.Holds
	changed  time.Time // when the controller last did
	driving  *driving
	playing  *playing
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
		if g.playing != nil && wake == g.playing.next {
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
		} else {
			g.turn(wake, call)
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

func (g *Grip) turn(planned time.Duration, call func()) {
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
		g.advance()
	}
	if g.status != g.reported {
		g.report()
	}
	g.tellSoFar()
}

func (g *Grip) nextWake() time.Duration {
	wake := min(g.now+checkEvery, g.nextLimit(), g.releaseDeadline())
	switch {
	case g.readUntil != 0:
		return min(wake, g.readUntil)
	case g.playing != nil:
		return min(wake, g.playing.next)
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

// Detach lets go because the link is lost, and drops input until the next
// Attach.
func (g *Grip) Detach() {
	g.do(func() {
		g.status.Redialing = true
		g.letGoItself(wire.RanLinkLost)
		g.console = nil
	})
}

// Release lets go and begins the engine's next epoch.
func (g *Grip) Release(epoch uint32) {
	g.do(func() {
		g.status.Epoch.Engine = max(g.status.Epoch.Engine, epoch)
		g.letGo(wire.RanReleased)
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
		g.playing.holdBack(g.status.Pad.Held() & g.guards.Blocked)
		changed := g.set(g.guards.Mask(g.status.Pad))
		g.holds.Note(g.status.Pad, g.now)
		if changed && (g.playing == nil || g.playing.answered) {
			g.noteRest()
		}
	})
}

// set is the only way to the console, but for letGo.
func (g *Grip) set(state pad.State) (changed bool) {
	if state == g.status.Pad {
		return false
	}
	g.changed = time.Now()
	g.console.Send(state)
	g.status.Pad = state
	g.pressAgain()
	return true
}

// letGo sends neutral, even when nothing should be held, and ends all input.
func (g *Grip) letGo(ending string) {
	if g.console != nil {
		g.console.Send(pad.State{})
	}
	if g.status.Pad != (pad.State{}) {
		g.changed = time.Now()
	}
	g.status.Pad, g.holds = pad.State{}, pad.Holds{}
	g.beginRelease()
	g.driving, g.status.Driven = nil, false
	g.finish(g.playing, ending)
	g.playing = nil
	g.dropWaiting()
}

func (g *Grip) letGoItself(ending string) {
	g.status.Epoch.Hands++
	g.status.LetGo = ending
	g.letGo(ending)
}
