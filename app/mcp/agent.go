package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oriel/app/internal/client"
	"oriel/engine/lenient"
	"oriel/handlers/door"
)

// callLimit is longer than any wait at the door, and shorter than the minute that MCP clients allow.
const callLimit = 40 * time.Second

// An agent is what the server remembers for the model.
type agent struct {
	door  *client.Client
	alive context.Context
	order *order

	presence *client.Presence // Only the play whose turn it is uses this.
	played   atomic.Bool

	mu sync.Mutex
	// session is the last one that the model was told of. It outlasts that session's
	// end, so a late play is refused rather than driving the next.
	session string
	heard   []string // The model has been shown this coaching, and the door does not know that yet.
}

func (a *agent) locked(f func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	f()
}

func (a *agent) call(ctx context.Context, action *door.Action, args json.RawMessage, owner string) (*sdk.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	defer context.AfterFunc(a.alive, cancel)()

	call := newCall(action, args)
	a.locked(func() { call.Heard = slices.Clone(a.heard) })
	send := a.door.Do
	if action.Audience == door.Session {
		send = a.play
	}
	answer, err := send(ctx, call)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		if err == nil || action.Audience != door.Session { // A sequence that was under way has let go already.
			a.letGo()
		}
		return nil, ctx.Err()
	case errors.Is(err, errDropped):
		return failure(droppedByStop), nil
	case errors.Is(err, context.DeadlineExceeded):
		return failure("Oriel has not answered yet, and may still be connecting. Call status to see where it stands."), nil
	case err != nil:
		return failure("Oriel is down: " + err.Error() + named(". Tell Dad; these tools work again as soon as it is back.", owner)), nil
	}
	told := readAnswer(answer)
	a.locked(func() {
		a.heard = slices.DeleteFunc(a.heard, func(id string) bool { return slices.Contains(call.Heard, id) })
		for _, message := range told.FromDad {
			a.heard = append(a.heard, message.ID)
		}
		// A look does not say that the session is a new one, so it only ever gives the first.
		if a.session == "" || action.Name != "look" && action.Effect != door.Send {
			a.session = cmp.Or(told.Play.ID, told.Session, a.session)
		}
	})
	return told.result(action, owner), nil
}

// newCall moves Dad's word from a tool's arguments to the envelope.
func newCall(action *door.Action, args json.RawMessage) client.Call {
	args, _ = lenient.Without(args, "session") // The model is not offered it, so the server's own stands.
	call := client.Call{Action: action.Name, Args: args}
	if action.Audience != door.Others {
		return call
	}
	args, instruction := lenient.Without(args, "instruction")
	args, publish := lenient.Without(args, "publish")
	call.Args = args
	if instruction != nil {
		call.Instruction = instruction
	}
	if publish != nil {
		call.Publish = publish
	} else if instruction != nil && !action.Draft {
		call.Publish = true
	}
	return call
}
