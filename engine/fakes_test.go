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
	programs        []pad.Program // the macros resume and pause too
	paused, resumed bool          // the game; and whether the last turn had to resume it
	remembered      wire.Belief

	// How it behaves.
	connectTime time.Duration
	refusal     *wire.Failure
	asks        bool // for a passcode
	deaf        bool // to a new expiry
	frozen      bool
	redialing   bool
	unreachable bool // what the hands send never arrives
	refuses     bool // every turn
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
	turn    wire.Turn // the last
	presses wire.Presses
	running bool       // its steps are not over
	open    bool       // it has no outcome yet
	pausing bool       // its pause macro goes on
	waiting *wire.Turn // for that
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
	h.cutShort(wire.RanReleased, "")
	h.say(wire.Event{Ended: &wire.Ended{Released: !h.console.get().unreachable, Failure: why}})
}

func (h *fakeHands) fire(events []pad.Event) {
	for _, event := range events {
		h.say(wire.Event{Fired: &wire.Fired{ID: h.turn.ID, Event: event}})
	}
}

func (h *fakeHands) believe(state, evidence string) {
	h.console.set(func(s *consoleState) { s.paused = state == wire.GamePaused })
	h.say(wire.Event{Belief: &wire.Belief{Pause: wire.Pause{State: state, Evidence: evidence}, Memory: []byte(state)}})
}

func (h *fakeHands) press(program pad.Program, held bool) {
	h.console.set(func(s *consoleState) { s.programs, s.held = append(s.programs, program), held })
	h.status.Pad, h.status.Release, h.status.Driven = pad.State{Buttons: program.Held()}, "", false
}

// play runs a turn. A first step or a pause macro that has an until goes on for as long as the
// test likes, and so does a turn's own until cue.
func (h *fakeHands) play(turn wire.Turn) {
	switch {
	case turn.Epoch != h.status.Epoch:
		h.drop(turn)
		return
	case h.pausing:
		h.waiting = &turn
		return
	}
	h.cutShort(wire.RanTakenOver, "")
	h.turn, h.presses, h.running, h.open = turn, wire.Presses{}, true, true
	if turn.GameIs != "" {
		h.believe(turn.GameIs, "the agent said so")
	}
	if turn.Resume != nil && h.console.get().paused {
		h.press(*turn.Resume, false)
		h.presses.Resume++
		h.believe(wire.GameRunning, "the menu went")
	}
	h.press(turn.Program, true)
	h.console.set(func(s *consoleState) { s.inputs, s.resumed = s.inputs+1, h.presses.Resume > 0 })
	if h.console.get().running || turn.Program.Moves[0].Until != 0 {
		h.say(wire.Event{Status: new(h.status)})
		h.say(wire.Event{Ran: &wire.Ran{ID: turn.ID, Step: 1, Presses: h.presses}})
	} else {
		h.end(wire.Ran{Ending: wire.RanDone})
	}
}

func (h *fakeHands) drop(turn wire.Turn) {
	h.say(wire.Event{Ran: &wire.Ran{ID: turn.ID, Ending: wire.RanDropped}})
	h.say(wire.Event{Outcome: &wire.Outcome{ID: turn.ID}})
}

// end ends the last turn's steps, or else its hold or until. Reflexes can press while the controller shows nothing.
func (h *fakeHands) end(ran wire.Ran) {
	program := h.turn.Program
	held := ran.Ending == wire.RanDone && (program.Hold || program.Keep > 0)
	if h.console.set(func(s *consoleState) { s.held = held }); !held || program.Reflexes != nil {
		h.status.Pad = pad.State{}
	}
	h.say(wire.Event{Status: new(h.status)})
	if ran.Ending == wire.RanBlind && h.turn.Pause != nil {
		h.presses.Late = wire.RanBlind
	}
	ran.ID, ran.Presses = h.turn.ID, h.presses
	awaits := h.running && ran.Ending == wire.RanDone && h.turn.Picture != nil && h.turn.Picture.UntilCue != nil
	h.say(wire.Event{Ran: &ran})
	if h.running = false; !awaits {
		h.pause()
	}
}

// pause presses the pause that the turn still owes, and concludes it.
func (h *fakeHands) pause() {
	if macro := h.turn.Pause; h.open && macro != nil && !h.console.get().paused {
		h.pausing = macro.Moves[0].Until != 0
		h.press(*macro, h.pausing)
		h.console.set(func(s *consoleState) { s.inputs++ })
		if h.presses.Pause++; h.pausing {
			h.believe(wire.GameUnsure, "the screen has yet to answer")
			return
		}
		h.status.Pad, h.status.Release = pad.State{}, wire.ReleaseConfirmed
		h.believe(wire.GamePaused, "the screen stopped")
	}
	h.conclude()
}

func (h *fakeHands) conclude() {
	if !h.open {
		return
	}
	outcome := wire.Outcome{ID: h.turn.ID, Presses: h.presses}
	if h.open = false; h.turn.Picture != nil {
		outcome.Seen = h.see(*h.turn.Picture)
		if h.presses.Pause > 0 && h.console.get().paused && outcome.Seen.JPEG != nil {
			outcome.Seen.Paused, outcome.Seen.Sight, outcome.Seen.Screen = true, wire.SightLive, wire.ScreenUnknown
		}
	}
	h.say(wire.Event{Status: new(h.status)})
	h.say(wire.Event{Outcome: &outcome})
}

func (h *fakeHands) see(look wire.Look) *wire.Seen {
	if h.console.get().dark {
		return &wire.Seen{ID: look.ID, Sight: wire.SightStalled}
	}
	return &wire.Seen{ID: look.ID, Sight: wire.SightStill, JPEG: []byte("picture")}
}

// cutShort ends the last turn from outside. If the agent is gone, its pause follows.
func (h *fakeHands) cutShort(ending, gone string) {
	if h.running {
		h.say(wire.Event{Ran: &wire.Ran{ID: h.turn.ID, Ending: ending, Step: 1, Elapsed: 300 * time.Millisecond, Presses: h.presses}})
	}
	if h.running = false; h.waiting != nil {
		h.drop(*h.waiting)
	}
	switch h.waiting = nil; {
	case h.turn.Pause == nil:
	case gone != "" && h.pausing:
		return
	case gone != "":
		h.presses.Late = gone
		h.pause()
		return
	default:
		h.presses.Cancelled = ending
	}
	h.pausing = false
	h.conclude()
}

// finish ends the last program's steps, or else its hold, as its cues would.
func (c *console) finish(ending string, events ...pad.Event) {
	h := c.get().hands
	h.acts <- func() {
		h.fire(events)
		ran := wire.Ran{Ending: ending}
		for i := range h.turn.Program.Cues {
			ran.Cues = append(ran.Cues, pad.Sense{Cue: pad.CueNumber(i + 1), Read: true, Lowest: 0.1, Highest: 0.4})
		}
		h.end(ran)
	}
	synctest.Wait()
}

// report tells of the last program as it goes on.
func (c *console) report(soFar wire.Ran, events ...pad.Event) {
	h := c.get().hands
	h.acts <- func() {
		h.fire(events)
		soFar.ID = h.turn.ID
		h.say(wire.Event{Ran: &soFar})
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
	switch {
	case r.Turn != nil && h.console.get().refuses:
		after = new(r.Refusal(wire.ErrUnfit))
	case r.Turn != nil:
		h.play(*r.Turn)
	case r.Release != nil:
		h.status.Epoch.Engine, h.status.Pad, h.status.Release = r.Release.Epoch, pad.State{}, wire.ReleaseUnconfirmed
		h.cutShort(wire.RanReleased, r.Release.Gone)
	case r.Drive != nil && r.Drive.Pad.Buttons&pad.Options != 0 && h.console.get().paused:
		h.believe(wire.GameRunning, "the menu went")
	case r.Look != nil && r.Look.UntilCue == nil: // a cue never comes
		after = &wire.Event{Seen: h.see(*r.Look)}
	}
	h.console.set(func(s *consoleState) {
		switch {
		case r.Beat:
			after = &wire.Event{Beat: true}
		case r.Open != nil:
			s.guards, s.expires, s.remembered = r.Open.Guards, r.Open.Expires, r.Open.Remembered
			s.paused = s.remembered.State == wire.GamePaused
		case r.Passcode != nil:
			s.passcode = *r.Passcode
		case r.Guards != nil:
			s.guards = *r.Guards
		case r.Expires != nil && !s.deaf:
			s.expires = *r.Expires
		case r.Drive != nil && r.Drive.Epoch == h.status.Epoch:
			s.held, h.status.Pad, h.status.Release = r.Drive.Pad != pad.State{}, r.Drive.Pad, ""
			h.status.Driven = s.held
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
