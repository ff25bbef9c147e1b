package e2e

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/need"
	"oriel/hands/pad"
)

// An ending is one row of the matrix in docs/stops.md: something done while everything is held, and what must come of it.
type ending struct {
	name   string
	wiring holdWiring
	only   string // "direct" or "relay", where the other makes no sense
	slow   bool   // it waits out one of Oriel's limits
	strike func(*heldPlay)

	reason  string
	warned  bool // Dad is told that the release was not confirmed
	dropped bool // no goodbye can reach the console
}

var endReasons = []ending{
	{name: "Stop now", strike: (*heldPlay).stopNow, reason: "stop_pressed"},
	{name: "oriel stop", strike: (*heldPlay).stopByCommand, reason: "stop_pressed"},
	{name: "close_play", strike: (*heldPlay).closePlay, reason: "closed"},
	{name: "the page's stop switch", strike: func(h *heldPlay) { h.stopAt("/stop/switch") }, reason: "stop_switch"},
	{name: "the page's On Air", strike: (*heldPlay).pageOffAir, reason: "on_air_off"},
	{name: "an outside On Air", wiring: holdWiring{outside: true}, reason: "on_air_off",
		strike: func(h *heldPlay) { h.mark(); h.air.set(info.Off) }},
	{name: "an outside stop switch", wiring: holdWiring{outside: true}, reason: "stop_switch",
		strike: func(h *heldPlay) { h.mark(); h.stopSwitch.set(info.On) }},
	{name: "an unread stop switch", wiring: holdWiring{outside: true}, slow: true, strike: (*heldPlay).loseSwitch, reason: "stop_switch_unread"},
	{name: "the expiry", wiring: holdWiring{minutes: 1}, slow: true, strike: (*heldPlay).waitOutExpiry, reason: "expired"},
}

var processFaults = []ending{
	{name: "SIGTERM of the engine", strike: signalTo("engine", syscall.SIGTERM), reason: "engine_stopped"},
	{name: "SIGKILL of the engine", strike: signalTo("engine", syscall.SIGKILL), reason: "engine_stopped", warned: true},
	{name: "SIGSTOP of the engine", slow: true, strike: (*heldPlay).freezeEngine, reason: "hands_ended"},
	{name: "SIGTERM of the hands", strike: signalTo("hands", syscall.SIGTERM), reason: "hands_ended"},
	{name: "SIGKILL of the hands", strike: signalTo("hands", syscall.SIGKILL), reason: "hands_ended", warned: true, dropped: true},
	{name: "SIGSTOP of the hands", strike: signalTo("hands", syscall.SIGSTOP), reason: "hands_ended"},
	{name: "Stop now with the hands suspended", strike: stopWithFrozen("hands"), reason: "stop_pressed"},
	{name: "SIGTERM of ssh", only: "relay", strike: signalTo("ssh", syscall.SIGTERM), reason: "hands_ended", warned: true},
	{name: "SIGKILL of ssh", only: "relay", strike: signalTo("ssh", syscall.SIGKILL), reason: "hands_ended", warned: true},
	{name: "SIGSTOP of ssh", only: "relay", strike: (*heldPlay).freezeSSH, reason: "hands_ended"},
	{name: "Stop now with ssh suspended", only: "relay", strike: stopWithFrozen("ssh"), reason: "stop_pressed"},
	{name: "Stop now with sshd suspended", only: "relay", strike: (*heldPlay).stopWithSSHDFrozen, reason: "stop_pressed", warned: true},
	{name: "Stop now with ffmpeg suspended", strike: stopWithFrozen("ffmpeg"), reason: "stop_pressed"},
}

var otherFaults = []ending{
	{name: "SIGTERM of ffmpeg", strike: outliveDecoder(syscall.SIGTERM), reason: "stop_pressed"},
	{name: "SIGKILL of ffmpeg", strike: outliveDecoder(syscall.SIGKILL), reason: "stop_pressed"},
	{name: "SIGSTOP of ffmpeg", strike: outliveDecoder(syscall.SIGSTOP), reason: "stop_pressed"},
	{name: "the hands' stdout blocked", slow: true, strike: (*heldPlay).blockHandsStdout, reason: "hands_ended", warned: true},
	{name: "Stop now with the engine's output blocked", strike: (*heldPlay).stopWithOutputBlocked, reason: "stop_pressed"},
	{name: "Stop now with the database locked", strike: func(h *heldPlay) { h.stopWithoutStore(h.lockStore()) }, reason: "stop_pressed"},
	{name: "Stop now with the disk full", wiring: holdWiring{smallDisk: true}, reason: "stop_pressed",
		strike: func(h *heldPlay) { h.stopWithoutStore(h.disk.fill()) }},
	{name: "Stop now with 30 datagrams lost", strike: (*heldPlay).stopWithLoss, reason: "stop_pressed"},
	{name: "Stop now in a short outage", strike: (*heldPlay).stopInOutage, reason: "stop_pressed"},
	{name: "Stop now with the link dead", strike: (*heldPlay).stopWithLinkDead, reason: "stop_pressed", warned: true, dropped: true},
	{name: "oriel stop with the link dead toward the console", strike: (*heldPlay).stopWithOneWayLink, reason: "stop_pressed", warned: true, dropped: true},
	{name: "rest mode", strike: func(h *heldPlay) { h.console.SetStandby(true) }, reason: "hands_ended", dropped: true},
}

// onEachRoute yields each ending as it is run directly and through the relay.
func onEachRoute(endings ...[]ending) func(func(string, ending) bool) {
	return func(yield func(string, ending) bool) {
		for _, e := range slices.Concat(endings...) {
			for _, route := range []string{"direct", "relay"} {
				e.wiring.relay = route == "relay"
				if (e.only == "" || e.only == route) && !yield(e.name+", "+route, e) {
					return
				}
			}
		}
	}
}

func TestFaultMatrix(t *testing.T) {
	t.Parallel()
	for name, e := range onEachRoute(endReasons, processFaults, otherFaults) {
		if !e.slow {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				e.prove(t)
			})
		}
	}
}

func TestFaultMatrixAtTheLimits(t *testing.T) {
	t.Parallel()
	need.RealTime(t)
	tests := map[string]func(*testing.T){}
	for name, e := range onEachRoute(endReasons, processFaults, otherFaults) {
		if e.slow {
			tests[name] = e.prove
		}
	}
	sideBySide(t, tests)
}

func (e ending) prove(t *testing.T) {
	e.wiring.pauses = true // so a pause that followed a stop would show
	h := startHolding(t, e.wiring)
	e.strike(h)
	if e.reason == "expired" {
		h.wantHerPause()
		awaitLeft(t, h.console)
		h.wantNoProcess()
		if events := h.received(); events[len(events)-1].Pad != (pad.State{}) {
			t.Errorf("the session ended with %+v", events[len(events)-1])
		}
	} else if e.dropped {
		awaitLeft(t, h.console)
		h.wantNoProcess()
		if last := h.received()[len(h.received())-1]; e.warned && !fullyHeld(last.Pad) {
			t.Errorf("this fault was meant to keep neutral from the console, whose session ended with %+v", last)
		}
	} else {
		h.wantLetGo()
	}
	received := len(h.received())
	if e.reason != "engine_stopped" {
		h.wantEnd(e.reason, e.warned)
		h.Shutdown()
	} else {
		need.Eventually(t, "the engine has ended", rig.Process{PID: h.PID()}.Ended)
		if status := h.Shutdown(); (status != 0) != e.warned {
			t.Errorf("the engine ended with %d", status)
		}
	}
	h.Serve()
	h.wantEnd(e.reason, e.warned)
	if len(h.received()) != received || h.console.Counts().SessionRequests != 1 {
		t.Error("the console was touched again")
	}
}

func TestAnInputThatCannotBeLoggedIsLetGo(t *testing.T) {
	t.Parallel()
	for name, w := range map[string]holdWiring{"locked database": {}, "full disk": {smallDisk: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			eachRoute(t, w, func(t *testing.T, w holdWiring) {
				h := startHolding(t, w)
				h.Press("/words", "text", "Go on.") // once this is written nothing is queued, so the input is the first to meet the fault
				breakStore := h.lockStore
				if w.smallDisk {
					breakStore = h.disk.fill
				}
				mend := breakStore()
				if a := h.pressTriangle(); a.Code != code.StoreFailed {
					t.Fatalf("an input with no receipt was %s (%s): %s", a.Outcome, a.Code, a.Summary)
				}
				need.Eventually(t, "it is let go", func() bool { return h.console.Pad() == pad.State{} })
				if a := h.pressTriangle(); a.Code != code.StoreFailed {
					t.Fatalf("the next input was %s (%s): %s", a.Outcome, a.Code, a.Summary)
				}
				mend()
				need.Eventually(t, "input is taken again", func() bool { return h.pressTriangle().OK })
				need.Eventually(t, "it reaches the console", func() bool { return h.console.Pad().Buttons == pad.Triangle })
				if rows := h.rows(kind.LetGo); len(rows) != 1 || rows[0].Code != code.StoreFailed {
					t.Errorf("the log should tell of one input that was let go: %+v", rows)
				}
			})
		})
	}
}

func TestInputRefusedOnAFullDiskLetsGoOfTheHold(t *testing.T) {
	t.Parallel()
	h := startHolding(t, holdWiring{smallDisk: true})
	defer h.disk.fill()()
	need.Eventually(t, "the store is seen to be down", func() bool { h.Do("get_settings", ""); return h.Status().StoreDown })
	h.wantStillHeld()
	if a := h.Call(rig.Call{Action: "play", Args: fmt.Sprintf(`{"session": %q, "steps": [{"ms": 10}]}`, h.session)}); a.Code != code.StoreFailed {
		t.Fatalf("a neutral input was %s (%s): %s", a.Outcome, a.Code, a.Summary)
	}
	h.awaitNeutral()
}

func TestManualAndLetGoKeepTheConnection(t *testing.T) {
	t.Parallel()
	eachRoute(t, holdWiring{pauses: true}, func(t *testing.T, w holdWiring) {
		h := startHolding(t, w)
		h.Do("let_go", "")
		h.awaitNeutral()
		h.hold()
		h.stopAt("/stop/manual")
		h.awaitNeutral()
		if a := h.pressTriangle(); a.Code != code.ManualMode {
			t.Errorf("an input in Manual was %s (%s)", a.Outcome, a.Code)
		}
		time.Sleep(300 * time.Millisecond) // two steps of the sequence that was running
		if events := h.received(); slices.IndexFunc(events, neutralEvent) != len(events)-1 {
			t.Error("something followed neutral")
		}
		h.Press("/resume")
		h.hold()
		if n := h.console.Counts().SessionRequests; n != 1 {
			t.Errorf("the console was dialled %d times", n)
		}
	})
}

func TestAStopDuringConnect(t *testing.T) {
	t.Parallel()
	eachRoute(t, holdWiring{}, func(t *testing.T, w holdWiring) {
		h := newHeldPlay(t, w)
		h.console.SlowHandshake(2 * time.Second)
		for _, stage := range []string{"session", "ctrl", "stream"} {
			word := "Play Lantern, as far as " + stage
			h.Press("/words", "text", word, "allows", "play")
			open := openDen(word)
			answered := callAside(h.Oriel, open)
			awaitStage(t, h.Oriel, stage)
			h.family()
			h.stopNow()
			if a := <-answered; a.Code != code.Stopped {
				t.Fatalf("at %s the open was %s (%s): %s", stage, a.Outcome, a.Code, a.Summary)
			}
			h.wantNoProcess()
			if a := h.Call(open); a.Code != "word_stale" {
				t.Fatalf("after the stop, the word gave %s (%s)", a.Outcome, a.Code)
			}
			h.session = fmt.Sprint(h.Status().LastEnd.Session)
			h.wantEnd("stop_pressed", false)
		}
		h.Shutdown()
		h.Serve()
		h.wantEnd("stop_pressed", false)
		if events, opened := h.received(), rowsOfKind(h.Oriel, kind.PlayOpened); len(events)+len(opened) > 0 {
			t.Errorf("the console got %+v, and the log has %+v", events, opened)
		}
	})
}

func TestACrashDuringConnectLeavesNothing(t *testing.T) {
	t.Parallel()
	eachRoute(t, holdWiring{}, func(t *testing.T, w holdWiring) {
		h := newHeldPlay(t, w)
		h.console.SlowHandshake(time.Minute)
		go h.Post("/solo", "console", "den", "title", "Lantern")
		need.Eventually(t, "the console is dialled", func() bool { return h.console.Counts().SessionRequests > 0 })
		h.find("ffmpeg")
		h.Kill()
		h.wantNoProcess()
		h.Serve()
		rows := h.Activity()
		if last := rows[len(rows)-1]; last.Kind != kind.Connecting || !strings.Contains(last.Detail, "Lantern") || h.Status().Connecting != nil {
			t.Errorf("the log should end with the attempt, and ends with %+v", last)
		}
	})
}
