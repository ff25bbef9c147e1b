package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"oriel/handlers/door"
)

// A Presence is a connection held open to the door. When it closes, however its
// program ends, Oriel lets go of what the caller holds. A nil Presence was never held.
type Presence struct{ ended atomic.Bool }

// Held is false once Oriel has gone away.
func (p *Presence) Held() bool { return p != nil && !p.ended.Load() }

// Attend holds a Presence until ctx ends.
func (c *Client) Attend(ctx context.Context) (*Presence, error) {
	ctx, cancel := context.WithCancel(ctx)
	late := time.AfterFunc(attendLimit, cancel)
	response, err := c.post(ctx, door.PresencePath, Call{}) //nolint:bodyclose // the goroutine below closes it
	late.Stop()
	if err != nil {
		cancel()
		return nil, err
	}
	p := &Presence{}
	go func() {
		defer cancel()
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body) // The presence is over however the connection ends.
		p.ended.Store(true)
	}()
	// A refused name is refused again by the call that follows, with the reason.
	if response.StatusCode == http.StatusTooManyRequests {
		return nil, errors.New("its door has too many clients already")
	}
	return p, nil
}

const (
	attendLimit    = 10 * time.Second
	availableLimit = 5 * time.Second // This is generous, since past it a client is given an old list of tools.
)

// Leave lets go if this caller's input is in force. Like Stop, it takes no context.
func (c *Client) Leave() error {
	_, err := c.exchange(context.Background(), stopLimit, door.LeavePath, Call{})
	return err
}

// Available asks what Oriel has to work with. It is no call, and leaves no receipt.
func (c *Client) Available(ctx context.Context) (available door.Available, err error) {
	ctx, cancel := context.WithTimeout(ctx, availableLimit)
	defer cancel()
	response, err := Send(ctx, http.MethodGet, c.url+door.AvailablePath, nil, nil)
	if err != nil {
		return available, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, maxAnswer)).Decode(&available)
	return available, err
}
