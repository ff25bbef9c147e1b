package e2e

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
	"oriel/relay/relaytest"
)

// holdWiring says how a heldPlay is set up.
type holdWiring struct {
	relay     bool
	minutes   int  // 0 is 30
	outside   bool // On Air and the stop switch are read over HTTP
	smallDisk bool
	pauses    bool // the sequence that holds everything is to end with a pause
	toml      string
	console   standin.Config
}

// A heldPlay is an Oriel that is paired with a stand-in, and the means to judge it by what that received.
type heldPlay struct {
	*rig.Oriel
	t               *testing.T
	wiring          holdWiring
	console         *standin.Console
	sshd            *relaytest.Server // nil without the relay
	air, stopSwitch *signalServer
	disk            *smallDisk

	session string
	before  int          // how many events the console had when this session began
	groups  map[int]bool // the process groups that it has been seen to use
	struck  time.Time    // when the signal under test was given
}

// settingUp keeps tests that run side by side from starting all at once, and starving those that are under way.
var settingUp = make(chan struct{}, 2*runtime.NumCPU())

func newHeldPlay(t *testing.T, w holdWiring) *heldPlay {
	t.Helper()
	settingUp <- struct{}{}
	defer func() { <-settingUp }()
	rig.NeedProcesses(t)
	need.Program(t, "ffmpeg")
	h := &heldPlay{t: t, wiring: w, console: standin.ForTest(t, w.console), groups: map[int]bool{}}
	options := rig.Options{TOML: w.toml}
	if w.relay {
		h.sshd = relaytest.Start(t)
	}
	if w.outside {
		h.air, h.stopSwitch = newSignalServer(t, "http", info.On), newSignalServer(t, "http", info.Off)
		options.TOML += h.air.toml("on_air") + h.stopSwitch.toml("stop_switch")
	}
	if w.smallDisk {
		h.disk = newSmallDisk(t)
		options.Dir, options.Under = h.disk.dir, h.disk.enter()
	}
	if h.Oriel = rig.New(t, options); w.smallDisk {
		h.disk.copyIn("oriel.toml")
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the console's last events: %+v", h.received()[max(len(h.received())-16, 0):])
		}
	})
	h.Serve()
	h.Press("/signin", "pin", rig.PIN)
	h.Press("/settings/stream_quality", "value", "360p30")
	h.Pair(h.console, "den")
	if w.relay {
		h.InstallRelay(h.sshd)
	}
	return h
}

// startHolding is a new Oriel, in a session, with the controller held.
func startHolding(t *testing.T, w holdWiring) *heldPlay {
	t.Helper()
	h := newHeldPlay(t, w)
	h.openAndHold()
	return h
}

// eachRoute runs a test with the hands started directly, and again through the relay.
func eachRoute(t *testing.T, w holdWiring, test func(*testing.T, holdWiring)) {
	for _, route := range []string{"direct", "relay"} {
		t.Run(route, func(t *testing.T) {
			t.Parallel()
			w := w
			w.relay = route == "relay"
			test(t, w)
		})
	}
}

const holdAxes = `"left_stick": [0, -1], "right_stick": [1, 0], "l2": 1, "r2": 0.5`

func (h *heldPlay) openAndHold() {
	h.t.Helper()
	h.session = h.Solo("den", cmp.Or(h.wiring.minutes, 30))
	h.hold()
	h.find("ffmpeg")
	if h.wiring.outside {
		h.awaitArmed()
	}
}

// hold holds buttons, sticks and triggers, and goes on changing one button: a sequence that outlived a stop would show.
func (h *heldPlay) hold() {
	h.t.Helper()
	pair := fmt.Sprintf(`{"ms": 120, "buttons": ["cross", "l1", "square"], %[1]s}, {"ms": 120, "buttons": ["cross", "l1", "circle"], %[1]s}`, holdAxes)
	end := "hold"
	if h.wiring.pauses {
		end = "pause"
	}
	var sent time.Time
	need.Eventually(h.t, "the console has everything held", func() bool {
		if time.Since(sent) > 5*time.Second { // a starved machine can miss a heartbeat, and the input is then rightly dropped
			h.before = len(h.console.Events())
			h.Do("play", `{"session": %q, "steps": [%s], "end": %q, "wait": false}`, h.session, strings.Join(slices.Repeat([]string{pair}, 490), ","), end)
			sent = time.Now()
		}
		return fullyHeld(h.console.Pad())
	})
}

func fullyHeld(s pad.State) bool {
	return s.Buttons&(pad.Cross|pad.L1) == pad.Cross|pad.L1 && s.Left.Y < 0 && s.Right.X > 0 && s.L2 > 0 && s.R2 > 0
}

// pressTriangle tries a button that hold leaves alone.
func (h *heldPlay) pressTriangle() engine.Answer {
	h.t.Helper()
	return h.Call(rig.Call{Action: "play", Args: fmt.Sprintf(`{"session": %q, "steps": [{"buttons": ["triangle"]}], "end": "hold", "wait": false}`, h.session)})
}

func (h *heldPlay) awaitArmed() {
	h.t.Helper()
	need.Eventually(h.t, "On Air has read on", func() bool { return h.playing().OnAirArmed })
}

func (h *heldPlay) playing() *info.Playing {
	h.t.Helper()
	st := h.Status()
	if st.Play == nil {
		h.t.Fatalf("the session has ended: %+v", st.LastEnd)
	}
	return st.Play
}

// family is the engine, what it started, and what the private sshd started for it.
func (h *heldPlay) family() []rig.Process {
	family := rig.Family(h.PID())
	if h.sshd != nil {
		for _, p := range rig.Family(os.Getpid()) {
			if slices.Contains(p.List("environ"), "HOME="+h.sshd.Home) {
				family = append(family, p)
			}
		}
	}
	own, _ := rig.ReadProcess(os.Getpid())
	for _, p := range family {
		h.groups[p.Group] = p.Group != own.Group
	}
	return family
}

// find waits for "engine", "hands", "ssh" or "ffmpeg".
func (h *heldPlay) find(role string) (found rig.Process) {
	h.t.Helper()
	need.Eventually(h.t, role+" is running", func() bool {
		return slices.ContainsFunc(h.family(), func(p rig.Process) bool {
			found = p
			switch args := strings.Join(p.List("cmdline"), " "); role {
			case "engine":
				return p.PID == h.PID()
			case "hands":
				return strings.HasSuffix(args, " hands session") && h.sshd == nil || strings.HasSuffix(args, " relay run") && p.Name != "bash"
			}
			return p.Name == role && p.State != "Z"
		})
	})
	return found
}

// received is what the console got since the hold began.
func (h *heldPlay) received() []standin.Event { return h.console.Events()[h.before:] }

func neutralEvent(e standin.Event) bool { return e.Kind == standin.EventPad && e.Pad == pad.State{} }

// awaitNeutral returns when the console was first told that nothing is held.
func (h *heldPlay) awaitNeutral() time.Time {
	h.t.Helper()
	need.Eventually(h.t, "the console is sent neutral", func() bool { return slices.ContainsFunc(h.received(), neutralEvent) })
	return h.received()[slices.IndexFunc(h.received(), neutralEvent)].At
}

// wantStillHeld checks that the session, the connection and the hold were never interrupted, and that the sequence runs on.
func (h *heldPlay) wantStillHeld() {
	h.t.Helper()
	h.playing()
	seen := len(h.received())
	need.Eventually(h.t, "the sequence moves on", func() bool { return len(h.received()) > seen || !fullyHeld(h.console.Pad()) })
	events := h.received()
	for _, e := range events[slices.IndexFunc(events, func(e standin.Event) bool { return fullyHeld(e.Pad) }):] {
		if e.Kind != standin.EventPad || !fullyHeld(e.Pad) {
			h.t.Fatalf("the hold was interrupted by %+v; the log is %+v", e, h.Activity())
		}
	}
}

// wantLetGo checks the promise: neutral, then the disconnect, and nothing else.
func (h *heldPlay) wantLetGo() {
	h.t.Helper()
	awaitLeft(h.t, h.console)
	h.wantNoProcess()
	events := h.received()
	at := slices.IndexFunc(events, neutralEvent)
	if at < 0 || at != len(events)-2 || events[at+1].Kind != standin.EventDisconnect || events[at+1].Pad != (pad.State{}) {
		h.t.Fatal("the console did not get neutral and then only the disconnect")
	}
	if events[at].At.Before(h.struck) {
		h.t.Fatalf("it let go %v before the signal", h.struck.Sub(events[at].At))
	}
}

// wantHerPause checks that neutral was followed by her pause and nothing else. This console shows
// no menu, so the pause may be tried again.
func (h *heldPlay) wantHerPause() {
	h.t.Helper()
	h.awaitNeutral()
	h.before += slices.IndexFunc(h.received(), neutralEvent)
	need.Eventually(h.t, "her pause follows", func() bool { return len(h.padStates()) >= 3 })
	if got := strings.Join(h.padStates(), ", "); !regexp.MustCompile(`^nothing(, options, nothing)+(, options)?$`).MatchString(got) {
		h.t.Fatalf("the console got %s", got)
	}
}

// wantNoProcess waits until only the engine is left. Process groups find those that have lost their parent.
func (h *heldPlay) wantNoProcess() {
	h.t.Helper()
	need.Eventually(h.t, "no process is left behind", func() bool {
		return !slices.ContainsFunc(h.family(), func(p rig.Process) bool { return p.PID != h.PID() && p.State != "Z" }) &&
			!slices.ContainsFunc(rig.Processes(), func(p rig.Process) bool { return h.groups[p.Group] && p.State != "Z" })
	})
}

// wantEnd checks what a running Oriel says of the session's end: in status, in the log and on the page.
func (h *heldPlay) wantEnd(reason string, warned bool) {
	h.t.Helper()
	var st info.State
	need.Eventually(h.t, "the end is on record", func() bool {
		st = h.Status()
		return st.Play == nil && st.LastEnd != nil && st.LastEnd.Release != "" && !st.StoreDown &&
			len(h.rows(kind.PlayEnded)) > 0 && (!st.LastEnd.Unconfirmed() || len(h.rows(kind.Unconfirmed)) > 0)
	})
	if end := st.LastEnd; end.Reason != reason || end.Unconfirmed() != warned || fmt.Sprint(end.Session) != h.session {
		h.t.Fatalf("session %s ended as %+v; want %s, with warning %v", h.session, end, reason, warned)
	}
	if rows := h.rows(kind.PlayEnded); len(rows) != 1 || rows[0].Code != reason {
		h.t.Errorf("the log has the ends %+v; want one, %s", rows, reason)
	}
	logged, shown := len(h.rows(kind.Unconfirmed)) == 1, strings.Contains(h.Get("/").Body, "release was not confirmed")
	if logged != warned || shown != warned {
		h.t.Errorf("the warning is in the log: %v, and on the page: %v; want %v", logged, shown, warned)
	}
	if h.wiring.pauses && !strings.Contains(h.Get("/").Body, leftRunning) {
		h.t.Errorf("the page does not say that the game was left running, and the end is %+v", st.LastEnd)
	}
	if late := h.pressTriangle(); late.Code != code.SessionEnded {
		h.t.Errorf("a late input was %s (%s): %s", late.Outcome, late.Code, late.Summary)
	}
	if left := rig.Family(h.PID()); len(left) > 1 {
		h.t.Errorf("the engine has not reaped %+v", left[1:])
	}
}

// rows lists this session's rows of one kind.
func (h *heldPlay) rows(kind string) []info.Activity {
	h.t.Helper()
	return slices.DeleteFunc(rowsOfKind(h.Oriel, kind), func(row info.Activity) bool { return fmt.Sprint(row.Session) != h.session })
}
