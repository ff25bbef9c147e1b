package hands_test

import (
	"image"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
	"oriel/hands/video"
	"oriel/hands/wire"
)

func remote(t testing.TB, console *standin.Console) *wire.Open {
	return &wire.Open{
		Console: new(console.Credentials()), Search: []string{console.Address()}, Height: 360, FPS: 30,
		FFmpeg: need.Program(t, "ffmpeg"), Expires: wire.BootClock() + time.Hour, BusyWait: time.Minute,
	}
}

func dial(t testing.TB, open *wire.Open) *child {
	t.Helper()
	c := start(t, wire.VerbSession)
	c.send(wire.Request{Open: open})
	return c
}

func connect(t testing.TB, config standin.Config) (*child, *standin.Console) {
	t.Helper()
	console := standin.ForTest(t, config)
	c := dial(t, remote(t, console))
	c.opened()
	return c, console
}

func holdOn(c *child, console *standin.Console) {
	c.t.Helper()
	c.play(holdAll)
	need.Eventually(c.t, "the press", func() bool { return console.Pad() == allHeld })
}

// wantStory checks how each connection began and ended, with what was held at its end.
func wantStory(t *testing.T, console *standin.Console, want ...string) {
	t.Helper()
	var story []string
	need.Eventually(t, "the story "+strings.Join(want, ", "), func() bool {
		story = nil
		for _, event := range console.Events() {
			if event.Kind != standin.EventPad {
				story = append(story, event.Kind+" "+event.Pad.String())
			}
		}
		return len(story) >= len(want)
	})
	if !slices.Equal(story, want) {
		t.Errorf("the console saw %q, want %q", story, want)
	}
}

const connected, leftClean = "connect nothing", "disconnect nothing"

// stuck is what a console keeps of allHeld for its next session.
var stuck = pad.State{Buttons: allHeld.Buttons, L2: allHeld.L2}

// lamp lights the picture while cross is down.
func lamp(img *image.YCbCr, state pad.State) {
	level := byte(80)
	if state.Buttons&pad.Cross != 0 {
		level = 200
	}
	for plane, value := range map[*[]byte]byte{&img.Y: level, &img.Cb: 128, &img.Cr: 128} {
		(*plane)[0] = value
		for n := 1; n < len(*plane); n *= 2 {
			copy((*plane)[n:], (*plane)[:n])
		}
	}
}

func TestPairDiscoverPlayAndLeave(t *testing.T) {
	t.Parallel()
	console := standin.ForTest(t, standin.Config{Scene: lamp, FFmpeg: need.Program(t, "ffmpeg")})

	c := start(t, wire.VerbDiscover)
	c.send(wire.Request{Discover: &wire.Discover{Addresses: []string{console.Address()}}})
	found := *c.await("Found", func(e wire.Event) bool { return e.Found != nil }).Found
	if len(found) != 1 || found[0].HostID != console.Credentials().HostID {
		t.Errorf("found %+v", found)
	}
	c.ended("")

	c = start(t, wire.VerbSession)
	c.send(wire.Request{Pair: &wire.Pair{Host: console.Address(), Account: standin.Account, PIN: standin.PIN}})
	open := remote(t, console)
	open.Console = c.await("Paired", func(e wire.Event) bool { return e.Paired != nil }).Paired
	if diff := cmp.Diff(console.Credentials(), *open.Console); diff != "" {
		t.Error(diff)
	}
	c.ended("")

	c = dial(t, open)
	c.opened()
	c.sees(wire.SightStill)
	ran := c.play(`{"steps":[{"buttons":["cross"]}],"end":"hold"}`)
	if seen := c.look(wire.Look{After: ran.ID, Until: wire.UntilChanged, Timeout: patience}); seen.Screen != wire.ScreenChanged {
		t.Errorf("the screen is %s", seen.Screen)
	}
	console.DropController(2)
	c.stdin.Close()
	c.ended("")
	wantStory(t, console, connected, leftClean)
}

func TestOpensThatAreRefused(t *testing.T) {
	t.Parallel()
	for code, spoil := range map[string]func(*standin.Console, *wire.Open){
		"console_asleep":  func(c *standin.Console, _ *wire.Open) { c.SetStandby(true) },
		"console_crashed": func(c *standin.Console, _ *wire.Open) { c.SetCrashed(true) },
		"console_busy":    func(c *standin.Console, o *wire.Open) { c.SetBusy(time.Hour); o.BusyWait = 100 * time.Millisecond },
		"ffmpeg_missing":  func(_ *standin.Console, o *wire.Open) { o.FFmpeg = "" },
		"bad_args":        func(_ *standin.Console, o *wire.Open) { o.Height = 4320 },
		"expired":         func(_ *standin.Console, o *wire.Open) { o.Expires = wire.BootClock() },
	} {
		t.Run(code, func(t *testing.T) {
			console := standin.ForTest(t, standin.Config{})
			open := remote(t, console)
			spoil(console, open)
			dial(t, open).ended(code)
			wantStory(t, console)
		})
	}
}

func TestABusyConsoleIsWaitedForWithBeatsAnswered(t *testing.T) {
	t.Parallel()
	console := standin.ForTest(t, standin.Config{})
	console.SetBusy(time.Hour)
	stopped := dial(t, remote(t, console))
	stopped.stage("busy")
	stopped.stdin.Close()
	stopped.ended("")

	c := dial(t, remote(t, console))
	c.stage("busy")
	isStatus := func(e wire.Event) bool { return e.Status != nil }
	before := len(c.heard(isStatus))
	need.Eventually(t, "answers to beats", func() bool { return len(c.heard(isStatus)) >= before+2 })
	if ran := c.play(holdAll); ran.Ending != wire.RanDropped {
		t.Errorf("an input before the open ended as %s", ran.Ending)
	}
	console.SetBusy(0)
	c.opened()
	c.stdin.Close()
	c.ended("")
	wantStory(t, console, connected, leftClean)
}

func TestAStopInMidHandshake(t *testing.T) {
	t.Parallel()
	console := standin.ForTest(t, standin.Config{})
	console.SlowHandshake(3 * time.Second)
	c := dial(t, remote(t, console))
	need.Eventually(t, "the session request", func() bool { return console.Counts().SessionRequests > 0 })
	c.stdin.Close()
	c.ended("")
	wantStory(t, console)
}

func TestAWrongPasscodeIsSentOnce(t *testing.T) {
	t.Parallel()
	console := standin.ForTest(t, standin.Config{Passcode: "0412"})
	c := dial(t, remote(t, console))
	c.stage(wire.StagePasscode)
	c.send(wire.Request{Passcode: new("9876")})
	if reason := c.ended("passcode_wrong"); console.Counts().Passcodes != 1 || strings.Contains(reason, "9876") {
		t.Errorf("%d passcodes were sent: %v", console.Counts().Passcodes, reason)
	}
}

func TestAWrongPasscodeIsSaidToBeAndAnotherTaken(t *testing.T) {
	t.Parallel()
	console := standin.ForTest(t, standin.Config{Passcode: "0412"})
	open := remote(t, console)
	open.PasscodeTries = 2
	c := dial(t, open)
	c.stage(wire.StagePasscode)
	c.send(wire.Request{Passcode: new("9876")})
	c.await("the question again", func(e wire.Event) bool { return e.Progress != nil && e.Progress.Wrong })
	c.send(wire.Request{Passcode: new("0412")})
	c.opened()
}

func TestAPlainPS4IsDecodedAtItsOwnSize(t *testing.T) {
	t.Parallel()
	open := remote(t, standin.ForTest(t, standin.Config{Model: "PS4"}))
	open.Height = 1080
	c := dial(t, open)
	c.opened()
	c.sees(wire.SightStill)
	if seen := c.look(wire.Look{View: video.View{Crop: &[4]float64{0, 0, 0.25, 0.25}}}); seen.Width != 1280/4 || seen.Height != 720/4 {
		t.Errorf("a crop of a quarter each way is %d by %d", seen.Width, seen.Height)
	}
}

func TestAPictureRepairedWithNoIDRFrameIsSeenAgain(t *testing.T) {
	t.Parallel()
	for name, repair := range map[string]standin.Repair{"intra": standin.RepairWithIntra, "reference": standin.RepairFromReference} {
		t.Run(name, func(t *testing.T) {
			console := standin.ForTest(t, standin.Config{})
			console.SetRepair(repair)
			console.LoseFrames(1) // the only IDR frame
			c := dial(t, remote(t, console))
			c.opened()
			c.sees(wire.SightStill)
			for _, lost := range []int{2, 15} {
				console.LoseFrames(lost)
				after := wire.BootClock() + 700*time.Millisecond
				need.Eventually(t, "a good picture", func() bool { return c.sees(wire.SightLive, wire.SightStill).Arrived > after })
			}
		})
	}
}

func TestALostLinkIsRedialledWithNothingReplayed(t *testing.T) {
	t.Parallel()
	console := standin.ForTest(t, standin.Config{Passcode: "0412"})
	open := remote(t, console)
	c := dial(t, open)
	c.stage(wire.StagePasscode)
	c.send(wire.Request{Passcode: new("0412")})
	c.opened()
	c.play(`{"steps":[{"buttons":["l1"],"right_stick":[1,0],"l2":1,"touch":[[0,0]]}],"end":"hold"}`)
	touching := c.status().Pad
	need.Eventually(t, "the press", func() bool { return console.Pad() == touching })

	console.SetBusy(time.Hour)
	console.DropSession()
	need.Eventually(t, "the redial", func() bool { return c.status().Redialing })
	if ran := c.play(holdAll); ran.Ending != wire.RanDropped || c.status().Pad != neutral {
		t.Errorf("an input with no link: %+v", ran)
	}
	if seen := c.look(wire.Look{Timeout: time.Millisecond}); seen.Sight != wire.SightLinkDown {
		t.Errorf("a look with no link: %s", seen.Sight)
	}
	console.SetBusy(0)
	need.Eventually(t, "the link", func() bool { return !c.status().Redialing })
	back := wire.BootClock()
	need.Eventually(t, "a new picture", func() bool { return c.sees(wire.SightLive, wire.SightStill).Arrived > back })
	need.Eventually(t, "the release is confirmed", func() bool { return c.status().Release == wire.ReleaseConfirmed })
	if console.Pad() != neutral || c.status().Expires != open.Expires {
		t.Errorf("after the redial the console holds %v, with status %+v", console.Pad(), c.status())
	}
	holdOn(c, console)
	c.stdin.Close()
	c.ended("")
	wantStory(t, console, connected, "dropped "+touching.String(), "connect "+stuck.String()+" + touch", leftClean)
}

func TestWhatKilledHandsLeftStuckIsReleasedByTheNext(t *testing.T) {
	t.Parallel()
	c, console := connect(t, standin.Config{})
	holdOn(c, console)
	c.killed = true
	c.signal(syscall.SIGKILL)
	c = dial(t, remote(t, console))
	c.opened()
	wantStory(t, console, connected, "dropped "+allHeld.String(), "connect "+stuck.String())
	need.Eventually(t, "the release", func() bool { return console.Pad() == neutral })
}

func TestAHoldLostWithTheLinkIsNotCalledReleased(t *testing.T) {
	t.Parallel()
	c, console := connect(t, standin.Config{})
	holdOn(c, console)
	console.SetBusy(time.Hour)
	console.DropSession()
	need.Eventually(t, "the redial", func() bool { return c.status().Redialing })
	c.stdin.Close()
	if ended := c.await("Ended", func(e wire.Event) bool { return e.Ended != nil }).Ended; ended.Released || ended.Failure != nil {
		t.Errorf("%+v", ended)
	}
}

func TestAnOutageLetsGoAndKeepsTheConnection(t *testing.T) {
	t.Parallel()
	c, console := connect(t, standin.Config{BusyFor: time.Hour})
	holdOn(c, console)
	console.SetLinkDownToConsole(true)
	need.Eventually(t, "an unconfirmed release", func() bool { return c.status().Release == wire.ReleaseUnconfirmed })
	if status := c.status(); !status.Redialing || status.LetGo != wire.RanLinkLost || console.Pad() != allHeld {
		t.Errorf("the status is %+v, and the console holds %v", status, console.Pad())
	}
	console.SetLinkDownToConsole(false)
	need.Eventually(t, "the confirmation", func() bool { return c.status().Release == wire.ReleaseConfirmed })
	if console.Pad() != neutral || c.status().Redialing {
		t.Errorf("the status is %+v, and the console holds %v", c.status(), console.Pad())
	}
	holdOn(c, console)
	console.SetLinkDownToConsole(true)
	c.stdin.Close()
	if c.await("Ended", func(e wire.Event) bool { return e.Ended != nil }).Ended.Released {
		t.Error("a stop that never arrived is called released")
	}
	wantStory(t, console, connected)
}

func TestAConsoleThatEndsTheSessionIsNotRedialled(t *testing.T) {
	t.Parallel()
	for code, end := range map[string]struct {
		do       func(*standin.Console)
		requests int
	}{
		"console_closed":  {(*standin.Console).Disconnect, 1},
		"console_crashed": {func(c *standin.Console) { c.SetCrashed(true) }, 2}, // the answer to the second reports the crash
	} {
		t.Run(code, func(t *testing.T) {
			c, console := connect(t, standin.Config{})
			holdOn(c, console)
			end.do(console)
			c.ended(code)
			if requests := console.Counts().SessionRequests; requests != end.requests {
				t.Errorf("%d session requests", requests)
			}
		})
	}
}

func TestEachTroubleHasItsOwnSight(t *testing.T) {
	t.Parallel()
	c, console := connect(t, standin.Config{SecondHeight: 540})
	first := c.sees(wire.SightStill)
	for _, trouble := range []struct {
		sight string
		set   func(bool)
	}{
		{wire.SightBlocked, console.SetBlocked},
		{wire.SightStalled, console.StallVideo},
		{wire.SightDamaged, func(on bool) {
			if console.IgnoreKeyFrameRequests(on); on {
				console.LoseFrames(2)
			}
		}},
		{wire.SightLinkDown, console.SetLinkDown},
	} {
		trouble.set(true)
		c.sees(trouble.sight)
		trouble.set(false)
		c.sees(wire.SightLive, wire.SightStill)
	}
	console.SwitchResolution()
	settled := wire.BootClock() + 300*time.Millisecond
	need.Eventually(t, "a picture from the new stream", func() bool {
		seen := c.sees(wire.SightLive, wire.SightStill)
		return seen.Arrived > settled && seen.Width == first.Width
	})
}

func decoderOf(c *child) *os.Process {
	c.t.Helper()
	out, err := exec.Command(need.Program(c.t, "pgrep"), "-g", strconv.Itoa(c.cmd.Process.Pid), "ffmpeg").Output()
	pid, parseErr := strconv.Atoi(strings.TrimSpace(string(out)))
	if err != nil || parseErr != nil {
		c.t.Fatalf("the hands' group has no single decoder: %q, %v", out, err)
	}
	process, _ := os.FindProcess(pid) // never fails on Unix
	return process
}

func TestAFrozenDecoderDelaysNoInputAndADeadOneIsReplaced(t *testing.T) {
	t.Parallel()
	c, console := connect(t, standin.Config{})
	for _, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGSTOP} {
		c.sees(wire.SightLive, wire.SightStill)
		asked := console.Counts().KeyFrameRequests
		console.IgnoreKeyFrameRequests(true)
		if err := decoderOf(c).Signal(signal); err != nil {
			t.Fatal(err)
		}
		holdOn(c, console)
		c.send(wire.Request{Release: &wire.Release{}})
		need.Eventually(t, "the release", func() bool { return console.Pad() == neutral })
		c.sees(wire.SightDecoderDown)
		need.Eventually(t, "a key frame request", func() bool { return console.Counts().KeyFrameRequests > asked })
		console.IgnoreKeyFrameRequests(false)
	}
	c.sees(wire.SightLive, wire.SightStill)
}

func TestAConsoleThatSendsNoKeyFrameIsRedialled(t *testing.T) {
	t.Parallel()
	for name, blind := range map[string]func(*child, *standin.Console){
		"a new decoder": func(c *child, _ *standin.Console) { _ = decoderOf(c).Kill() }, // or no redial comes
		"lost video":    func(_ *child, console *standin.Console) { console.LoseFrames(2) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, console := connect(t, standin.Config{})
			c.sees(wire.SightLive, wire.SightStill)
			holdOn(c, console)
			console.IgnoreKeyFrameRequests(true)
			console.SetBusy(time.Hour) // as it can be for 10 s after a goodbye
			blind(c, console)
			need.Eventually(t, "the redial", func() bool { return console.Counts().SessionRequests > 1 })
			console.SetBusy(0)
			wantStory(t, console, connected, leftClean, connected)
			back := wire.BootClock()
			need.Eventually(t, "a new picture", func() bool { return c.sees(wire.SightLive, wire.SightStill).Arrived > back })
			if status := c.status(); status.LetGo != wire.RanLinkLost || status.Pad != neutral || console.Pad() != neutral {
				t.Errorf("the status is %+v, and the console holds %v", status, console.Pad())
			}
			holdOn(c, console)
		})
	}
}
