package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"oriel/app/internal/client"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/handlers/upkeep"
)

const redialEvery = time.Second

// A Link is the connection to Oriel: sessions come down it, and the program's state goes up.
type Link struct {
	door    string
	changed chan struct{}

	mu    sync.Mutex
	state info.Runner
}

// NewLink does no I/O.
func NewLink(door string) *Link { return &Link{door: door, changed: make(chan struct{}, 1)} }

// Report passes on the program's state without waiting, and says whether it has changed.
func (l *Link) Report(state info.Runner) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if state == l.state {
		return false
	}
	l.state = state
	select {
	case l.changed <- struct{}{}:
	default:
	}
	return true
}

// Keep sends news until ctx ends or Oriel refuses. It outlives a restart, and calls lost once for each outage.
func (l *Link) Keep(ctx context.Context, news chan<- upkeep.Session, lost func(error)) error {
	tell := func(s upkeep.Session) {
		select {
		case news <- s:
		case <-ctx.Done():
		}
	}
	for first := true; ; first = false {
		heard, err := l.hold(ctx, tell)
		if code.IsRefusal(err) {
			return err
		}
		tell(upkeep.Session{}) // No session outlives its Oriel.
		if ctx.Err() == nil && (heard || first) {
			lost(err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(redialEvery):
		}
	}
}

func (l *Link) hold(ctx context.Context, tell func(upkeep.Session)) (heard bool, _ error) {
	ctx, cancel := context.WithCancel(ctx)
	body, up := io.Pipe()
	var sending sync.WaitGroup
	defer sending.Wait()
	defer cancel()
	context.AfterFunc(ctx, func() { _ = body.Close() })
	sending.Go(func() { l.send(ctx, up) })

	response, err := client.Send(ctx, http.MethodPost, l.door+upkeep.Prefix+upkeep.Runner, nil, body)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	for down := json.NewDecoder(response.Body); ; heard = true {
		var reply upkeep.Reply
		switch err := down.Decode(&reply); {
		case reply.Code != "":
			return heard, &code.Refusal{Code: reply.Code, Reason: reply.Summary}
		case reply.Session != nil:
			tell(*reply.Session)
		case heard:
			return heard, fmt.Errorf("it went away: %w", err)
		default:
			return heard, fmt.Errorf("what listens there is not its door (it answered %s)", response.Status)
		}
	}
}

func (l *Link) send(ctx context.Context, up io.Writer) {
	for {
		l.mu.Lock()
		state := l.state
		l.mu.Unlock()
		if json.NewEncoder(up).Encode(state) != nil {
			return
		}
		select {
		case <-l.changed:
		case <-ctx.Done():
			return
		}
	}
}
