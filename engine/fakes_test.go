package engine

import (
	"bufio"
	"context"
	"errors"
	"io"
	"sync"
	"syscall"
	"testing/synctest"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/child"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A console stands for the hands and what is behind them, where time is fake.
// The real hands meet the real engine in app/e2e.
type console struct {
	mu sync.Mutex
	consoleState
}

type consoleState struct {
	// What it has received.
	connected, held bool
	starts, inputs  int
	guards          pad.Guards
	expires         time.Duration
	passcode        string
	programs        []pad.Program

	// How it behaves.
	connectTime time.Duration
	refusal     *wire.Failure
	asks        bool // for a passcode
	deaf        bool // to a new expiry
	frozen      bool
	redialing   bool
	unreachable bool // what the hands send never arrives
	dark        bool // there is no frame
	running     bool // steps go on until they are let go
	hands       *fakeHands
}

func (c *console) set(change func(*consoleState)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change(&c.consoleState)
}

func (c *console) get() (s consoleState) {
	c.set(func(now *consoleState) { s = *now })
	return s
}

type fakeHands struct {
	io.Reader
	io.WriteCloser
	console *console
	out     *io.PipeWriter
	quit    chan *wire.Failure
	killed  chan struct{}
	kill    func()
	done    chan struct{}
	status  wire.Status
	acts    chan func()
	running uint64      // the input whose steps are not over
	program pad.Program // the last
	last    uint64
}

func (c *console) launch(string) (child.Process, error) {
	stdin, toHands := io.Pipe()
	fromHands, stdout := io.Pipe()
	h := &fakeHands{Reader: fromHands, WriteCloser: toHands, console: c, out: stdout,
		quit: make(chan *wire.Failure, 1), killed: make(chan struct{}), done: make(chan struct{}), acts: make(chan func())}
	h.kill = sync.OnceFunc(func() { close(h.killed) })
	c.set(func(s *consoleState) { s.starts, s.hands = s.starts+1, h })
	requests := make(chan wire.Request, 64)
	go func() {
		defer close(requests)
		var receiver wire.Receiver
		for in := bufio.NewReader(stdin); ; {
			r, err := receiver.Read(in)
			if err != nil {
				return
			}
			requests <- r
		}
	}()
	go func() {
		defer close(h.done)
		defer stdout.Close()
		defer stdin.Close()
		h.serve(requests)
	}()
	return h, nil
}

func (h *fakeHands) Signal(sig syscall.Signal, _ int) {
	if sig == syscall.SIGKILL {
		h.kill()
	}
}

func (h *fakeHands) Wait() error {
	<-h.done
	if changes.Closed(h.killed) {
		return errors.New("signal: killed")
	}
	return nil
}

func (h *fakeHands) say(e wire.Event) { _ = wire.WriteEvent(h.out, e) }

func (h *fakeHands) leave(why *wire.Failure) {
	h.console.set(func(s *consoleState) { s.held, s.connected = s.held && s.unreachable, false })
	h.cutShort(wire.RanReleased)
	h.say(wire.Event{Ended: &wire.Ended{Released: !h.console.get().unreachable, Failure: why}})
}

func (h *fakeHands) cutShort(ending string) {
	if h.running != 0 {
		h.say(wire.Event{Ran: &wire.Ran{ID: h.running, Ending: ending, Step: 1, Elapsed: 300 * time.Millisecond}})
	}
	h.running = 0
}

// rest leaves the controller as the last program does after its steps. Reflexes can press while it shows nothing.
func (h *fakeHands) rest(s *consoleState, ending string) {
	s.held = ending == wire.RanDone && (h.program.Hold || h.program.Keep > 0)
	if !s.held || h.program.Reflexes != nil {
		h.status.Pad = pad.State{}
	}
}

// finish ends the last program's steps, or else its hold, as its cues would.
func (c *console) finish(ending string, events ...pad.Event) {
	h := c.get().hands
	h.acts <- func() {
		c.set(func(s *consoleState) { h.rest(s, ending) })
		for _, event := range events {
			h.say(wire.Event{Fired: &wire.Fired{ID: h.last, Event: event}})
		}
		h.say(wire.Event{Status: new(h.status)})
		ran := &wire.Ran{ID: h.last, Ending: ending}
		for i := range h.program.Cues {
			ran.Cues = append(ran.Cues, pad.Sense{Cue: pad.CueNumber(i + 1), Read: true, Lowest: 0.1, Highest: 0.4})
		}
		if h.running != 0 {
			h.say(wire.Event{Ran: ran})
		} else {
			h.say(wire.Event{Lingered: ran})
		}
		h.running = 0
	}
	synctest.Wait()
}

// report tells of the last program as it goes on.
func (c *console) report(soFar wire.Ran, events ...pad.Event) {
	h := c.get().hands
	h.acts <- func() {
		for _, event := range events {
			h.say(wire.Event{Fired: &wire.Fired{ID: h.last, Event: event}})
		}
		soFar.ID = h.last
		h.say(wire.Event{SoFar: &soFar})
	}
	synctest.Wait()
}

func (h *fakeHands) serve(requests <-chan wire.Request) {
	_ = wire.Greet(h.out)
	var connecting <-chan time.Time
	for {
		select {
		case <-h.killed:
			return
		case act := <-h.acts:
			act()
		case why := <-h.quit:
			h.leave(why)
			return
		case <-connecting:
			if why := h.console.get().refusal; why != nil {
				h.leave(why)
				return
			}
			h.console.set(func(s *consoleState) { s.connected = true })
			h.say(wire.Event{Opened: &wire.Opened{}})
		case r, open := <-requests:
			switch state := h.console.get(); {
			case state.frozen && !open:
				requests = nil
			case state.frozen:
			case !open:
				h.leave(nil)
				return
			case r.Open != nil && state.asks:
				h.say(wire.Event{Progress: &wire.Progress{Stage: wire.StagePasscode}})
			case r.Open != nil || r.Passcode != nil:
				connecting = time.After(state.connectTime)
				fallthrough
			default:
				h.answer(r)
			}
		}
	}
}

func (h *fakeHands) answer(r wire.Request) {
	var after *wire.Event
	if r.Release != nil {
		h.cutShort(wire.RanReleased)
	} else if r.Input != nil {
		h.cutShort(wire.RanTakenOver)
	}
	h.console.set(func(s *consoleState) {
		switch {
		case r.Beat:
			after = &wire.Event{Beat: true}
		case r.Open != nil:
			s.guards, s.expires = r.Open.Guards, r.Open.Expires
		case r.Passcode != nil:
			s.passcode = *r.Passcode
		case r.Guards != nil:
			s.guards = *r.Guards
		case r.Expires != nil && !s.deaf:
			s.expires = *r.Expires
		case r.Release != nil:
			h.status.Epoch.Engine, h.status.Pad, h.status.Release = r.Release.Epoch, pad.State{}, wire.ReleaseUnconfirmed
		case r.Drive != nil && r.Drive.Epoch == h.status.Epoch:
			s.held, h.status.Pad, h.status.Release = r.Drive.Pad != pad.State{}, r.Drive.Pad, ""
			h.status.Driven = s.held
		case r.Input != nil && r.Input.Epoch != h.status.Epoch:
			after = &wire.Event{Ran: &wire.Ran{ID: r.Input.ID, Ending: wire.RanDropped}}
		case r.Input != nil:
			s.held, s.inputs, h.status.Pad = true, s.inputs+1, pad.State{Buttons: r.Input.Program.Held()}
			h.status.Release, h.status.Driven, h.program, h.last = "", false, r.Input.Program, r.Input.ID
			s.programs = append(s.programs, h.program)
			if s.running || h.program.Moves[0].Until != 0 {
				h.running = r.Input.ID
				after = &wire.Event{SoFar: &wire.Ran{ID: r.Input.ID, Step: 1}}
			} else {
				h.rest(s, wire.RanDone)
				after = &wire.Event{Ran: &wire.Ran{ID: r.Input.ID, Ending: wire.RanDone}}
			}
		case r.Look != nil && r.Look.UntilCue != nil: // it never comes
		case r.Look != nil && s.dark:
			after = &wire.Event{Seen: &wire.Seen{ID: r.Look.ID, Sight: wire.SightStalled}}
		case r.Look != nil:
			after = &wire.Event{Seen: &wire.Seen{ID: r.Look.ID, Sight: wire.SightStill, JPEG: []byte("picture")}}
		}
		if h.status.Release == wire.ReleaseUnconfirmed && !s.unreachable {
			s.held, h.status.Release = false, wire.ReleaseConfirmed
		}
		h.status.Expires, h.status.Redialing = s.expires, s.redialing
	})
	h.say(wire.Event{Status: new(h.status)})
	if after != nil {
		h.say(*after)
	}
}

// A source is an outside signal. It notes what it has answered, and since when.
type source struct {
	mu       sync.Mutex
	clock    wire.Clock
	reading  string
	answered string
	since    time.Duration
	slow     time.Duration
}

func (s *source) set(reading string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reading = reading
}

func (s *source) setSlow(slow time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.slow = slow
}

func (s *source) last() (string, time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.answered, s.since
}

func (s *source) Read(context.Context) (bool, error) {
	s.mu.Lock()
	reading, slow := s.reading, s.slow
	if s.answered != reading {
		s.answered, s.since = reading, s.clock()
	}
	s.mu.Unlock()
	time.Sleep(slow)
	if reading == info.Unread {
		return false, errors.New("it does not answer")
	}
	return reading == info.On, nil
}

func (*source) Retry() {}
func (*source) Close() {}
