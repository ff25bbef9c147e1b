// Package outbox owns the hands' stdout. Events queue here, so that a reader
// who has stopped holds up nobody.
package outbox

import (
	"errors"
	"io"
	"sync"
	"time"

	"oriel/hands/wire"
)

// maxQueued is some thousands of inputs that the engine sent without reading one answer.
const maxQueued = 16384

// flushWait is how long the last events may take to get out.
const flushWait = 500 * time.Millisecond

var errUnread = errors.New("nobody reads the hands' output")

// An Outbox writes the greeting, then events in the order they were sent.
type Outbox struct {
	broken func(error)
	wake   chan struct{}
	done   chan struct{}

	mu     sync.Mutex
	queue  []letter
	closed bool
}

type letter struct {
	event   wire.Event
	written chan struct{} // It is nil unless the sender wants to know.
}

// New starts writing to w. It calls broken, which must not block, when w fails
// or falls too far behind.
func New(w io.Writer, broken func(error)) *Outbox {
	o := &Outbox{broken: broken, wake: make(chan struct{}, 1), done: make(chan struct{})}
	go func() {
		defer close(o.done)
		if err := o.drain(w); err != nil {
			broken(err)
		}
	}()
	return o
}

// Send queues an event and never waits.
func (o *Outbox) Send(event wire.Event) { o.post(letter{event: event}) }

// Track queues an event. The channel closes once it is written, which may be never.
func (o *Outbox) Track(event wire.Event) <-chan struct{} {
	written := make(chan struct{})
	o.post(letter{event, written})
	return written
}

// Close sends the last event and waits a short while for it to get out.
func (o *Outbox) Close(ended wire.Ended) {
	o.Send(wire.Event{Ended: &ended})
	select {
	case <-o.done:
	case <-time.After(flushWait):
	}
}

func (o *Outbox) post(l letter) {
	o.mu.Lock()
	defer o.mu.Unlock()
	last := len(o.queue) - 1
	switch {
	case o.closed:
		return
	case l.event.Status != nil && last >= 0 && o.queue[last].event.Status != nil:
		o.queue[last] = l
	case len(o.queue) >= maxQueued && l.event.Ended == nil:
		o.broken(errUnread)
	default:
		o.queue = append(o.queue, l)
	}
	o.closed = l.event.Ended != nil
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

func (o *Outbox) drain(w io.Writer) error {
	if err := wire.Greet(w); err != nil {
		return err
	}
	for range o.wake {
		o.mu.Lock()
		batch, last := o.queue, o.closed
		o.queue = nil
		o.mu.Unlock()
		for _, l := range batch {
			if err := wire.WriteEvent(w, l.event); err != nil {
				return err
			}
			if l.written != nil {
				close(l.written)
			}
		}
		if last {
			break
		}
	}
	return nil
}
