// Package live owns the event streams: who is listening to which topic, and
// getting events to them so that no listener waits for another.
package live

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/r3labs/sse/v2"
)

const (
	// maxListeners is the most streams at once.
	maxListeners = 100
	// MaxTabs is the most streams of one browser, which has six connections for everything, Stop
	// included.
	MaxTabs = 3
)

// A Farewell is why a stream was ended. It is the data of the stream's last event, "bye".
type Farewell string

func (f Farewell) Error() string { return string(f) }

// The farewells.
const (
	SignedOut Farewell = "signed-out"
	Crowded   Farewell = "crowded" // newer tabs of the same browser took its place
)

// errFull says that the hub takes no more listeners.
var errFull = errors.New("too many pages are open")

// A Listener is one stream.
type Listener struct {
	Topic   string
	SignIn  string      // names the sign-in for SignOut
	Tab     bool        // it counts towards MaxTabs
	Allowed func() bool // asked now and then, since a sign-in can lapse under an open stream

	end context.CancelCauseFunc
}

// A Hub fans events out over a fixed set of topics.
type Hub struct {
	server  *sse.Server
	joined  chan struct{}
	serving sync.WaitGroup

	mu        sync.Mutex
	listeners []*Listener // oldest first
	newcomers map[string]bool
	closed    bool
}

// NewHub starts a hub.
func NewHub(topics []string) *Hub {
	h := &Hub{server: sse.New(), joined: make(chan struct{}, 1), newcomers: map[string]bool{}}
	h.server.AutoReplay = false // it would keep every event for good
	h.server.SplitData = true
	h.server.BufferSize = 64
	h.server.OnSubscribe = func(topic string, _ *sse.Subscriber) { h.welcome(topic) }
	for _, topic := range topics {
		h.server.CreateStream(topic)
	}
	return h
}

func (h *Hub) welcome(topic string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.newcomers[topic] = true
	select {
	case h.joined <- struct{}{}:
	default:
	}
}

// Joined receives after a listener has begun to hear its topic.
func (h *Hub) Joined() <-chan struct{} { return h.joined }

// Audience gives the topics that have listeners, each with whether one has joined since the last call.
func (h *Hub) Audience() map[string]bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	audience := map[string]bool{}
	for _, l := range h.listeners {
		audience[l.Topic] = h.newcomers[l.Topic]
	}
	clear(h.newcomers)
	return audience
}

// Publish sends an event without waiting, and reports whether it was taken.
func (h *Hub) Publish(topic, event string, html []byte) bool {
	// A browser ends a line at CR too, and the library hangs up on everyone at an empty event.
	data := bytes.ReplaceAll(html, []byte("\r"), nil)
	if len(data) == 0 {
		data = []byte(" ")
	}
	return h.server.TryPublish(topic, &sse.Event{Event: []byte(event), Data: data})
}

func (h *Hub) join(l *Listener) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed || len(h.listeners) >= maxListeners {
		return errFull
	}
	h.listeners = append(h.listeners, l)
	h.serving.Add(1)
	tabs := 0
	for _, other := range slices.Backward(h.listeners) {
		if other.Tab && other.SignIn == l.SignIn {
			tabs++
			if tabs > MaxTabs {
				other.end(Crowded)
			}
		}
	}
	return nil
}

func (h *Hub) leave(l *Listener) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.listeners = slices.DeleteFunc(h.listeners, func(other *Listener) bool { return other == l })
	h.serving.Done()
}

// SignOut ends the streams of the sign-ins that match.
func (h *Hub) SignOut(matches func(signIn string) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, l := range h.listeners {
		if matches(l.SignIn) {
			l.end(SignedOut)
		}
	}
}

// Close ends every stream. The library is closed last, or it leaks a goroutine for each.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	for _, l := range h.listeners {
		l.end(nil)
	}
	h.mu.Unlock()
	h.serving.Wait()
	h.server.Close()
}
