package child

import (
	"bufio"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"oriel/hands/wire"
)

const (
	// Silence is counted in beats sent, so an engine that was itself frozen does not blame the hands.
	startBeats  = int32(20 * time.Second / wire.BeatEvery)
	silentBeats = int32(3 * time.Second / wire.BeatEvery)

	thawAfter = 200 * time.Millisecond // Hands that may be suspended are woken after this long, so that they can let go.
	killAfter = 2 * time.Second
	maxQueued = 256
)

// Hands are one running child. Nothing here blocks but Run.
type Hands struct {
	process Process
	urgent  chan wire.Request // It carries heartbeats, releases and all else that is small and must not wait.
	queue   chan wire.Request
	closing chan struct{}
	once    sync.Once
	pid     atomic.Int64
	grace   atomic.Int32 // So many beats may still go unanswered.
	silent  atomic.Bool
}

// New takes charge of a started process. Run must follow.
func New(p Process) *Hands {
	h := &Hands{process: p, closing: make(chan struct{})}
	h.urgent, h.queue = make(chan wire.Request, maxQueued), make(chan wire.Request, maxQueued)
	h.grace.Store(startBeats)
	return h
}

// Send queues a request. It reports false when the hands are not reading. No number of turns
// and looks holds up a heartbeat or a release; the epoch voids any input that a release overtakes.
func (h *Hands) Send(r wire.Request) bool {
	queue := h.urgent
	if r.Turn != nil || r.Look != nil || r.Cancel != nil || r.Drive != nil || r.Paused != nil {
		queue = h.queue
	}
	select {
	case queue <- r:
		return true
	default:
		return false
	}
}

// Close ends their input, at which they let go and leave. What is still queued is never sent.
func (h *Hands) Close() {
	h.once.Do(func() {
		close(h.closing)
		_ = h.process.Close() // It fails only when they have already left.
	})
}

// Run passes on each event until the process is gone. With leased it sends the
// heartbeat, and calls lost when that goes unanswered. It returns their last
// word, or else the reason that there was none.
func (h *Hands) Run(leased bool, on func(wire.Event), lost func()) (*wire.Ended, error) {
	gone := make(chan struct{})
	var helpers sync.WaitGroup
	helpers.Go(func() { h.write(on) })
	helpers.Go(func() { h.supervise(leased, lost, gone) })

	ended, readErr := h.read(on)
	h.Close()
	waitErr := h.process.Wait()
	close(gone)
	helpers.Wait()
	switch {
	case ended != nil:
		return ended, nil
	case h.silent.Load():
		return nil, errors.New("they stopped answering")
	case waitErr != nil:
		return nil, waitErr
	}
	return nil, fmt.Errorf("their pipe ended: %w", readErr)
}

func (h *Hands) read(on func(wire.Event)) (*wire.Ended, error) {
	events := bufio.NewReader(h.process)
	if err := wire.AwaitGreeting(events); err != nil {
		return nil, err
	}
	for {
		event, err := wire.ReadEvent(events)
		if err != nil {
			return nil, err
		}
		if event.Beat || event.Opened != nil { // Pictures and reports may flow while the controller's goroutine is stuck.
			h.grace.Store(silentBeats)
		}
		if event.Hello != nil {
			h.pid.Store(int64(event.Hello.PID))
		}
		on(event)
		if event.Ended != nil {
			return event.Ended, nil
		}
	}
}

// write answers a request that does not fit the pipe with its refusal, as the hands would.
func (h *Hands) write(on func(wire.Event)) {
	var sender wire.Sender
	for {
		var r wire.Request
		queue := h.queue
		if len(h.urgent) > 0 {
			queue = nil
		}
		select {
		case r = <-h.urgent:
		case r = <-queue:
		case <-h.closing:
			return
		}
		if err := sender.Write(h.process, r); errors.Is(err, wire.ErrUnfit) {
			on(r.Refusal(err))
		} else if err != nil {
			return // Run learns the cause from their exit.
		}
	}
}

// supervise keeps the lease until Close, and then sees that the hands really leave.
func (h *Hands) supervise(leased bool, lost func(), gone <-chan struct{}) {
	beat := time.NewTicker(wire.BeatEvery)
	defer beat.Stop()
	for open := true; open; {
		select {
		case <-h.closing:
			open = false
		case <-beat.C:
			if leased {
				h.Send(wire.Request{Beat: true})
			}
			if leased && h.grace.Add(-1) < 0 {
				h.silent.Store(true)
				lost()
				h.Close()
			}
		}
	}
	// SIGTERM is for hands behind a stalled relay, whom the end of their input does not reach.
	for _, step := range []struct {
		wait time.Duration
		sig  syscall.Signal
	}{{thawAfter, syscall.SIGCONT}, {0, syscall.SIGTERM}, {killAfter - thawAfter, syscall.SIGKILL}} {
		select {
		case <-gone:
			return
		case <-time.After(step.wait):
			h.process.Signal(step.sig, int(h.pid.Load()))
		}
	}
}
