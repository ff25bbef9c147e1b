package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"oriel/app/internal/client"
	"oriel/engine"
	"oriel/engine/code"
	"oriel/hands/wire"
)

// chaseEvery is how long a sequence may run that reached the door just after the stop that followed it.
const chaseEvery = 50 * time.Millisecond

var errDropped = errors.New("dropped by a stop")

// play sends a sequence for the session that the model knows of. Only one runs at a time.
func (a *agent) play(ctx context.Context, call client.Call) (answer engine.Answer, err error) {
	turn := a.order.turn()
	session, err := a.knownSession(ctx)
	if err == nil && !a.presence.Held() {
		a.presence, err = a.door.Attend(a.alive)
	}
	if err != nil {
		return answer, err
	}
	if isClosed(turn.overtaken) {
		return answer, errDropped
	}
	a.played.Store(true)
	args, _ := call.Args.(json.RawMessage)
	if turn.follows {
		args = client.With(args, "follows", true)
	}
	call.Args, call.Attended = client.With(args, "session", cmp.Or(session, "none")), true

	var chasing sync.WaitGroup
	answered := make(chan struct{})
	chasing.Go(func() { a.chase(turn.overtaken, answered) })
	answer, err = a.door.Play(ctx, call)
	close(answered)
	chasing.Wait()
	if turn.follows && answer.Code == code.InputDropped {
		return answer, errDropped
	}
	told := readAnswer(answer)
	turn.ran = answer.OK
	turn.runsOn, turn.released = time.Duration(told.RemainingMS)*time.Millisecond, told.Ending == wire.RanReleased
	return answer, err
}

// knownSession is the last session that the model was told of or, before that, the one that is open.
func (a *agent) knownSession(ctx context.Context) (session string, err error) {
	a.locked(func() { session = a.session })
	if session != "" {
		return session, nil
	}
	session, err = a.door.OpenSession(ctx)
	a.locked(func() { a.session = cmp.Or(a.session, session) })
	return session, err
}

// chase lets go of a sequence that a stop may have passed on the way to the door.
func (a *agent) chase(overtaken, answered <-chan struct{}) {
	select {
	case <-overtaken:
	case <-answered:
	}
	for over := !isClosed(overtaken); !over; {
		select {
		case <-answered:
			over = true
		case <-time.After(chaseEvery):
		}
		a.letGo()
	}
}

// letGo releases the controller if this conversation's input is in force.
func (a *agent) letGo() {
	if !a.played.Load() {
		return
	}
	if err := a.door.Leave(); err != nil {
		slog.Warn("could not let go", "err", err)
	}
}
