package client

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"oriel/engine"
	"oriel/engine/lenient"
)

const (
	stopLimit = 2 * time.Second
	// landing is how long a sequence that was on its way may take to arrive.
	landing = 300 * time.Millisecond
)

// Stop calls a stop. It takes no context, since a stop is wanted most when its caller's is done.
func (c *Client) Stop(action string) error {
	ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
	defer cancel()
	_, err := c.Must(ctx, Call{Action: action}, nil)
	return err
}

// Play is Do for a sequence. If ctx ends before the answer comes, it lets go of its own input.
func (c *Client) Play(ctx context.Context, call Call) (engine.Answer, error) {
	if err := ctx.Err(); err != nil {
		return engine.Answer{}, err
	}
	sending, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	left := make(chan error, 1)
	unhook := context.AfterFunc(ctx, func() {
		time.AfterFunc(landing, abandon)
		left <- c.Leave()
	})
	answer, err := c.Do(sending, call)
	if !unhook() {
		<-left // That Leave may have overtaken the sequence, so a second one follows it.
		return engine.Answer{}, errors.Join(ctx.Err(), c.Leave())
	}
	if brief := c.brief.Swap(nil); brief != nil && err == nil {
		answer.Data = With(answer.Data, "brief", brief)
	}
	return answer, err
}

// OpenSession returns the id of the open play session, or "" when there is none.
func (c *Client) OpenSession(ctx context.Context) (string, error) {
	answer, err := c.Do(ctx, Call{Action: "status"})
	if err != nil {
		return "", err
	}
	if _, brief := lenient.Without(answer.Data, "brief"); brief != nil {
		c.brief.Store(&brief)
	}
	return answer.ID, nil
}

// With adds a field that args lacks, and keeps the rest as it was written.
// Arguments that are no object reach the door unchanged.
func With(args json.RawMessage, name string, value any) json.RawMessage {
	rest, given := lenient.Without(args, name)
	if given != nil || rest[0] != '{' {
		return args
	}
	field, _ := json.Marshal(map[string]any{name: value}) // Callers give a string, a bool or JSON, which all encode.
	if len(rest) == len("{}") {
		return field
	}
	return slices.Concat(field[:len(field)-1], []byte(","), rest[1:])
}
