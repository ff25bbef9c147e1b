package live

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

const (
	backlog      = 256 // events that one listener may fall behind
	writeLimit   = 2 * time.Second
	recheckEvery = 2 * time.Second
)

// A mailbox is what the library writes a listener's events to. The library
// waits for its slowest writer, so a mailbox never waits: when full, it ends its stream.
type mailbox struct {
	draft  []byte
	events chan []byte
	end    context.CancelCauseFunc
}

func (m *mailbox) Header() http.Header { return http.Header{} }
func (m *mailbox) WriteHeader(int)     {}

func (m *mailbox) Write(b []byte) (int, error) {
	m.draft = append(m.draft, b...)
	return len(b), nil
}

func (m *mailbox) Flush() {
	select {
	case m.events <- m.draft:
	default:
		m.end(nil)
	}
	m.draft = nil
}

// Serve streams a topic until the listener leaves, stops reading or is sent away.
// It returns an error only before it has written anything.
func (h *Hub) Serve(ctx context.Context, w http.ResponseWriter, l Listener) error {
	ctx, l.end = context.WithCancelCause(ctx)
	defer l.end(nil)
	if err := h.join(&l); err != nil {
		return err
	}
	box := &mailbox{events: make(chan []byte, backlog), end: l.end}
	go func() {
		defer h.leave(&l)
		// The library gets a request of our own making, so a caller chooses neither its stream nor an
		// event id.
		request := &http.Request{URL: &url.URL{RawQuery: url.Values{"stream": {l.Topic}}.Encode()}}
		h.server.ServeHTTP(box, request.WithContext(ctx))
	}()

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back
	recheck := time.NewTicker(recheckEvery)
	defer recheck.Stop()
	for {
		select {
		case event := <-box.events:
			if ctx.Err() == nil && send(w, event, len(box.events) == 0) != nil {
				return nil
			}
		case <-recheck.C:
			if !l.Allowed() {
				l.end(SignedOut)
			}
		case <-ctx.Done():
			if why, ok := errors.AsType[Farewell](context.Cause(ctx)); ok {
				_ = send(w, []byte("event: bye\ndata: "+why+"\n\n"), true) // the stream ends either way
			}
			return nil
		}
	}
}

func send(w http.ResponseWriter, event []byte, flush bool) error {
	conn := http.NewResponseController(w)
	if err := conn.SetWriteDeadline(time.Now().Add(writeLimit)); err != nil {
		return err
	}
	if _, err := w.Write(event); err != nil {
		return err
	}
	if flush {
		if err := conn.Flush(); err != nil {
			return err
		}
	}
	return conn.SetWriteDeadline(time.Time{})
}
