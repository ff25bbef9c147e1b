package child

import (
	"context"
	"errors"
	"os/exec"
	"sync/atomic"
	"time"

	"oriel/engine/code"
	"oriel/hands/wire"
	"oriel/relay"
)

const (
	maxAsking = 4 // So many pairings and searches may run at once.
	askLimit  = 30 * time.Second
)

// A Launcher starts the hands, through the relay where one is installed.
type Launcher struct {
	Start func(verb string) (Process, error)
	Relay atomic.Pointer[relay.Relay]

	alive  context.Context
	asking chan struct{}
}

// NewLauncher returns a launcher whose questions end with alive.
func NewLauncher(alive context.Context, binary string) *Launcher {
	l := &Launcher{alive: alive, asking: make(chan struct{}, maxAsking)}
	l.Start = func(verb string) (Process, error) {
		if through := l.Relay.Load(); through != nil {
			return Exec(through.Command(verb))
		}
		return Exec(exec.Command(binary, "hands", verb))
	}
	return l
}

// Pair returns the console that the hands paired with.
func (l *Launcher) Pair(ctx context.Context, form wire.Pair) (*wire.Console, error) {
	var paired *wire.Console
	err := l.ask(ctx, l.Start, wire.VerbSession, wire.Request{Pair: &form}, func(event wire.Event) {
		if event.Paired != nil {
			paired = event.Paired
		}
	})
	switch {
	case paired != nil:
		return paired, nil
	case err == nil:
		err = code.HandsFault(errors.New("they left without pairing"))
	}
	return nil, err
}

// Discover lists the consoles that answer.
func (l *Launcher) Discover(ctx context.Context, ask wire.Discover) ([]wire.Found, error) {
	return l.discover(ctx, l.Start, ask)
}

// DiscoverThrough runs a discovery through a command, to prove that it starts the hands.
func (l *Launcher) DiscoverThrough(ctx context.Context, cmd *exec.Cmd, ask wire.Discover) error {
	_, err := l.discover(ctx, func(string) (Process, error) { return Exec(cmd) }, ask)
	return err
}

func (l *Launcher) discover(ctx context.Context, start func(string) (Process, error), ask wire.Discover) (found []wire.Found, err error) {
	err = l.ask(ctx, start, wire.VerbDiscover, wire.Request{Discover: &ask}, func(event wire.Event) {
		if event.Found != nil {
			found = *event.Found
		}
	})
	return found, err
}

// ask starts the hands for one request, and waits until they have left.
func (l *Launcher) ask(ctx context.Context, start func(string) (Process, error), verb string, request wire.Request, on func(wire.Event)) error {
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	defer context.AfterFunc(l.alive, cancel)()
	select {
	case l.asking <- struct{}{}:
		defer func() { <-l.asking }()
	default:
		return code.Refusef(code.SlowDown, "Several searches are already under way. Try again in a moment.")
	}
	process, err := start(verb)
	if err != nil {
		return code.HandsFault(err)
	}
	hands := New(process)
	defer context.AfterFunc(ctx, hands.Close)()
	hands.Send(request)
	ended, err := hands.Run(verb == wire.VerbSession, on, func() {})
	switch {
	case err != nil:
		return code.HandsFault(err)
	case ended.Failure != nil:
		return code.Refuse(ended.Failure.Code, ended.Failure)
	case ctx.Err() != nil:
		return code.HandsFault(errors.New("they did not finish in time"))
	}
	return nil
}
