package hands_test

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"oriel/hands"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	verbVariable = "ORIEL_TEST_HANDS"
	patience     = 30 * time.Second

	holdAll = `{"steps":[{"buttons":["l1"],"right_stick":[1,0],"l2":1}],"end":"hold"}`
)

var (
	neutral = pad.State{}
	allHeld = pad.State{Buttons: pad.L1, Right: pad.Stick{X: 32767}, L2: 255}
)

// TestMain lets the test binary stand in for `oriel hands`.
func TestMain(m *testing.M) {
	if verb := os.Getenv(verbVariable); verb != "" {
		os.Exit(hands.Run(verb))
	}
	os.Exit(m.Run())
}

// A child is the real hands process, seen from the engine's end of its pipes.
type child struct {
	t      testing.TB
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	exited chan struct{}
	mute   atomic.Bool // stops the beats
	deaf   sync.Mutex  // held, it stops the reading
	killed bool        // by the test
	lastID uint64

	writing sync.Mutex
	mu      sync.Mutex
	events  []wire.Event
}

func start(t testing.TB, verb string) *child {
	t.Helper()
	c := &child{t: t, cmd: exec.Command(os.Args[0]), exited: make(chan struct{})}
	c.cmd.Env = append(os.Environ(), verbVariable+"="+verb, "GORACE=atexit_sleep_ms=0")
	stdout, childOut, pipeErr := os.Pipe()
	c.stdout, c.cmd.Stdout, c.cmd.Stderr = stdout, childOut, os.Stderr
	stdin, err := c.cmd.StdinPipe()
	if err := errors.Join(pipeErr, err, c.cmd.Start(), childOut.Close()); err != nil {
		t.Fatal(err)
	}
	c.stdin = stdin
	go func() {
		_ = c.cmd.Wait() // judged by ProcessState
		close(c.exited)
	}()
	go c.listen()
	t.Cleanup(func() {
		c.stdin.Close()
		select {
		case <-c.exited:
		case <-time.After(patience):
			t.Error("the hands outlived their input:", c.cmd.Process.Kill())
			<-c.exited
		}
		c.stdout.Close()
		if status := c.cmd.ProcessState.ExitCode(); status != 0 && status != 1 && !c.killed {
			t.Errorf("the hands ended with %v", c.cmd.ProcessState)
		}
		need.Eventually(t, "an empty process group", func() bool { return syscall.Kill(-c.cmd.Process.Pid, 0) != nil })
	})
	hello := c.await("Hello", func(e wire.Event) bool { return e.Hello != nil }).Hello
	if group, err := syscall.Getpgid(hello.PID); group != c.cmd.Process.Pid {
		t.Errorf("the hands are in group %d (%v), not their own", group, err)
	}
	if verb == wire.VerbSession {
		go c.beat()
	}
	return c
}

func (c *child) listen() {
	events := bufio.NewReader(c.stdout)
	for err := wire.AwaitGreeting(events); err == nil; {
		var event wire.Event
		event, err = wire.ReadEvent(events)
		c.deaf.Lock()
		c.mu.Lock()
		c.events = append(c.events, event)
		c.mu.Unlock()
		c.deaf.Unlock()
	}
}

func (c *child) beat() {
	for {
		if !c.mute.Load() {
			c.send(wire.Request{Beat: true})
		}
		select {
		case <-time.After(wire.BeatEvery):
		case <-c.exited:
			return
		}
	}
}

func (c *child) send(request wire.Request) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_ = wire.WriteRequest(c.stdin, request) // a request that is lost shows as a missing answer
}

func (c *child) signal(signal os.Signal) {
	c.t.Helper()
	if err := c.cmd.Process.Signal(signal); err != nil {
		c.t.Fatal(err)
	}
}

func (c *child) heard(match func(wire.Event) bool) []wire.Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(c.events), func(e wire.Event) bool { return !match(e) })
}

// await returns the first event that matches.
func (c *child) await(what string, match func(wire.Event) bool) wire.Event {
	c.t.Helper()
	var events []wire.Event
	need.Eventually(c.t, what, func() bool {
		events = c.heard(func(e wire.Event) bool { return match(e) || e.Ended != nil })
		return len(events) > 0
	})
	if !match(events[0]) {
		c.t.Fatalf("waiting for %s, the hands ended: %+v", what, events[0].Ended.Failure)
	}
	return events[0]
}

func (c *child) opened() *wire.Opened {
	c.t.Helper()
	return c.await("Opened", func(e wire.Event) bool { return e.Opened != nil }).Opened
}

func (c *child) stage(stage string) {
	c.t.Helper()
	c.await(stage, func(e wire.Event) bool { return e.Progress != nil && e.Progress.Stage == stage })
}

func (c *child) status() wire.Status {
	statuses := c.heard(func(e wire.Event) bool { return e.Status != nil })
	if len(statuses) == 0 {
		return wire.Status{}
	}
	return *statuses[len(statuses)-1].Status
}

// ended checks the last two events and that the process has gone. The code is "" for no failure.
func (c *child) ended(code string) (reason string) {
	c.t.Helper()
	ended := c.await("Ended", func(e wire.Event) bool { return e.Ended != nil }).Ended
	if (ended.Failure == nil) != (code == "") || code != "" && ended.Failure.Code != code {
		c.t.Errorf("ended with %#v, want %q", ended.Failure, code)
	}
	if !ended.Released || c.status().Pad != neutral {
		c.t.Errorf("released %v, and the last status holds %v", ended.Released, c.status().Pad)
	}
	<-c.exited
	if ended.Failure == nil {
		return ""
	}
	return ended.Failure.Reason
}

func (c *child) input(text string) *wire.Turn {
	c.t.Helper()
	var sequence pad.Sequence
	if err := json.Unmarshal([]byte(text), &sequence); err != nil {
		c.t.Fatal(err)
	}
	program, err := sequence.Compile()
	if err != nil {
		c.t.Fatal(err)
	}
	c.lastID++
	return &wire.Turn{ID: c.lastID, Epoch: c.status().Epoch, Program: program}
}

func (c *child) ran(in *wire.Turn) *wire.Ran {
	c.t.Helper()
	return c.await("Ran", func(e wire.Event) bool { return e.Ran != nil && e.Ran.ID == in.ID && e.Ran.Ending != "" }).Ran
}

func (c *child) play(text string) *wire.Ran {
	c.t.Helper()
	in := c.input(text)
	c.send(wire.Request{Turn: in})
	return c.ran(in)
}

func (c *child) look(look wire.Look) *wire.Seen {
	c.t.Helper()
	c.lastID++
	look.ID = c.lastID
	c.send(wire.Request{Look: &look})
	return c.await("Seen", func(e wire.Event) bool { return e.Seen != nil && e.Seen.ID == look.ID }).Seen
}

// sees looks until a look has a picture and one of the sights.
func (c *child) sees(sights ...string) (seen *wire.Seen) {
	c.t.Helper()
	need.Eventually(c.t, "the sight "+sights[0], func() bool {
		time.Sleep(20 * time.Millisecond)
		seen = c.look(wire.Look{})
		return len(seen.JPEG) > 0 && slices.Contains(sights, seen.Sight)
	})
	return seen
}
