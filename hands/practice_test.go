package hands_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/practice"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// A record is the file in which the practice console notes what it receives.
type record string

func openPractice(t testing.TB) (*child, record) {
	t.Helper()
	c, path := start(t, wire.VerbSession), filepath.Join(t.TempDir(), "record")
	c.send(wire.Request{Open: &wire.Open{Expires: wire.BootClock() + time.Hour, Record: path}})
	c.opened()
	return c, record(path)
}

func (r record) lines() (lines []practice.Received) {
	text, _ := os.ReadFile(string(r)) // what is missing fails the caller's check
	for line := range bytes.Lines(text) {
		var received practice.Received
		if json.Unmarshal(line, &received) == nil {
			lines = append(lines, received)
		}
	}
	return lines
}

// states is what the controller went through.
func (r record) states() (states []pad.State) {
	for _, line := range r.lines() {
		if line.Kind == "pad" {
			states = append(states, line.Pad)
		}
	}
	return slices.Compact(states)
}

func (r record) wantHeldThenReleased(t *testing.T) {
	t.Helper()
	if got := r.states(); !slices.Equal(got, []pad.State{neutral, allHeld, neutral}) {
		t.Errorf("the console got %v", got)
	}
	if lines := r.lines(); lines[len(lines)-1].Kind != "disconnect" {
		t.Errorf("the last it got was %+v", lines[len(lines)-1])
	}
}

func TestARequestThatCannotBeTakenLeavesTheSessionAndItsHold(t *testing.T) {
	t.Parallel()
	c, _ := openPractice(t)
	c.play(holdAll)
	invalid, unreadable := c.input(holdAll), c.input(holdAll)
	invalid.Pause = new(pad.Program)
	c.send(wire.Request{Turn: invalid})
	text := fmt.Sprintf(`{"Turn":{"ID":%d,"Program":7}}`, unreadable.ID)
	c.writing.Lock()
	_, _ = c.stdin.Write(append([]byte{0, 0, 0, byte(len(text)), 0, 0, 0, 0}, text...)) // a loss shows as a missing answer
	c.writing.Unlock()
	for _, turn := range []*wire.Turn{invalid, unreadable} {
		c.await("a refusal", func(e wire.Event) bool {
			return e.Outcome != nil && e.Outcome.ID == turn.ID && e.Outcome.Failure != nil
		})
	}
	if c.sees(wire.SightLive, wire.SightStill); c.status().Pad != allHeld {
		t.Errorf("the hands hold %v", c.status().Pad)
	}
}

func TestEveryEndLetsGoBeforeTheDisconnect(t *testing.T) {
	for name, end := range map[string]struct {
		do   func(*child)
		code string
	}{
		"end of input": {func(c *child) { c.stdin.Close() }, ""},
		"SIGTERM":      {func(c *child) { c.signal(syscall.SIGTERM) }, "terminated"},
		"SIGINT":       {func(c *child) { c.signal(syscall.SIGINT) }, "terminated"},
		"SIGHUP":       {func(c *child) { c.signal(syscall.SIGHUP) }, "terminated"},
		"expiry":       {func(c *child) { c.send(wire.Request{Expires: new(wire.BootClock() + 50*time.Millisecond)}) }, wire.CodeExpired},
		"garbled pipe": {func(c *child) { _, _ = io.WriteString(c.stdin, "typed by hand\n") }, "bad_args"},
		"second open":  {func(c *child) { c.send(wire.Request{Open: &wire.Open{}}) }, "bad_args"},
	} {
		t.Run(name, func(t *testing.T) {
			c, record := openPractice(t)
			c.play(holdAll)
			end.do(c)
			c.ended(end.code)
			record.wantHeldThenReleased(t)
		})
	}
}

func TestABrokenStdoutLetsGo(t *testing.T) {
	c, record := openPractice(t)
	c.play(holdAll)
	c.stdout.Close()
	need.Eventually(t, "the exit", func() bool { return syscall.Kill(c.cmd.Process.Pid, 0) != nil })
	record.wantHeldThenReleased(t)
}

func TestABlockedStdoutHoldsUpNothing(t *testing.T) {
	c, record := openPractice(t)
	if seen := c.look(wire.Look{Timeout: patience, View: video.View{Width: 1280, Quality: 100}}); len(seen.JPEG) < 32<<10 {
		t.Fatalf("eight pictures of %d bytes would not fill a pipe", len(seen.JPEG))
	}
	c.deaf.Lock()
	defer c.deaf.Unlock()
	for range 8 {
		c.send(wire.Request{Look: &wire.Look{View: video.View{Width: 1280, Quality: 100}}})
	}
	time.Sleep(500 * time.Millisecond)
	c.send(wire.Request{Turn: c.input(holdAll)})
	need.Eventually(t, "the press", func() bool { return len(record.states()) == 2 })
	c.send(wire.Request{Release: &wire.Release{Epoch: 1}})
	need.Eventually(t, "the release", func() bool { return len(record.states()) == 3 })
	c.stdin.Close()
	need.Eventually(t, "the exit", func() bool { return syscall.Kill(c.cmd.Process.Pid, 0) != nil })
	record.wantHeldThenReleased(t)
}

func TestWhatQueuedWhileFrozenDoesNotLand(t *testing.T) {
	const press = `{"steps":[{"tap":"ps"}]}`
	for name, meanwhile := range map[string]func(*child){
		"past the lease":   func(*child) { time.Sleep(time.Second) },
		"before a release": func(c *child) { c.send(wire.Request{Release: &wire.Release{Epoch: 1}}) },
		"before the end":   func(c *child) { c.stdin.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			c, record := openPractice(t)
			c.play(holdAll)
			c.signal(syscall.SIGSTOP)
			var status syscall.WaitStatus
			if _, err := syscall.Wait4(c.cmd.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil {
				t.Fatal(err)
			}
			queued := c.input(press)
			c.send(wire.Request{Turn: queued})
			meanwhile(c)
			time.Sleep(100 * time.Millisecond)
			c.signal(syscall.SIGCONT)
			if ran := c.ran(queued); ran.Ending != wire.RanDropped {
				t.Errorf("the queued input ended as %s", ran.Ending)
			}
			c.stdin.Close()
			c.ended("")
			record.wantHeldThenReleased(t)
		})
	}
}

func TestSilenceLetsGoAndABeatResumes(t *testing.T) {
	c, record := openPractice(t)
	c.mute.Store(true)
	c.send(wire.Request{Beat: true})
	if ran := c.play(`{"steps":[{"ms":60000,"buttons":["l1"],"right_stick":[1,0],"l2":1}]}`); ran.Ending != wire.RanLease {
		t.Errorf("the input ended as %s", ran.Ending)
	}
	c.mute.Store(false)
	c.send(wire.Request{Beat: true})
	c.play(holdAll)
	need.Eventually(t, "hold, release, hold", func() bool {
		return slices.Equal(record.states(), []pad.State{neutral, allHeld, neutral, allHeld})
	})
}

func TestGuardsGivenAtTheOpenBind(t *testing.T) {
	c := start(t, wire.VerbSession)
	guards := pad.Guards{Blocked: pad.L2, HoldMax: 300 * time.Millisecond}
	c.send(wire.Request{Open: &wire.Open{Expires: wire.BootClock() + time.Hour, Guards: guards}})
	c.opened()
	if ran := c.play(`{"steps":[{"ms":60000,"l2":1,"r2":1}]}`); ran.Ending != wire.RanHoldLimit {
		t.Errorf("the input ended as %s", ran.Ending)
	}
	if held := c.heard(func(e wire.Event) bool { return e.Status != nil && e.Status.Pad.L2 > 0 }); len(held) > 0 {
		t.Error("the blocked trigger was pressed")
	}
}

func TestAPressShowsInTheLookAfterIt(t *testing.T) {
	c, _ := openPractice(t)
	before := c.sees(wire.SightStill)
	in := c.input(`{"steps":[{"tap":"cross"},{"ms":400}]}`)
	in.Moments = 3
	c.send(wire.Request{Turn: in})
	seen := c.look(wire.Look{After: in.ID, Until: wire.UntilChanged, Timeout: patience})
	size, err := jpeg.DecodeConfig(bytes.NewReader(seen.JPEG))
	if err != nil || size.Width != seen.Width || seen.Screen != wire.ScreenChanged || seen.TimedOut || seen.Arrived <= before.Arrived {
		t.Errorf("the screen is %s, timed out %v, %d wide (%v)", seen.Screen, seen.TimedOut, size.Width, err)
	}
	if latency := c.await("Latency", func(e wire.Event) bool { return e.Latency != nil }).Latency; !latency.Measured || latency.ID != in.ID {
		t.Errorf("latency: %+v", latency)
	}
}

func TestAVerbTakesOnlyItsOwnWork(t *testing.T) {
	for verb, request := range map[string]wire.Request{
		wire.VerbDiscover: {Open: &wire.Open{Expires: wire.BootClock() + time.Hour}},
		wire.VerbSession:  {Discover: &wire.Discover{}},
	} {
		c := start(t, verb)
		c.send(request)
		c.ended("bad_args")
	}
}
