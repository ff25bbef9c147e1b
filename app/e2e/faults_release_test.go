package e2e

import (
	"strings"
	"testing"
	"time"

	"oriel/app/internal/rig"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
)

// lettingsGo keep the session. Each returns what its answer said of the release, if it has an answer.
var lettingsGo = map[string]func(*heldPlay) string{
	"let_go": func(h *heldPlay) string { return rig.Data[info.Stopped](h.t, h.Do("let_go", "")).Release },
	"Manual": func(h *heldPlay) string { return rig.Data[info.Stopped](h.t, h.Do("manual", "")).Release },
	"the end of a keep": func(h *heldPlay) string {
		h.Do("play", `{"session": %q, "steps": [{"ms": 10, "buttons": ["cross"]}], "end": "keep", "keep_ms": 50}`, h.session)
		return ""
	},
}

func (h *heldPlay) awaitRelease(want string) {
	h.t.Helper()
	need.Eventually(h.t, "status says that the release is "+want, func() bool { return h.playing().Release == want })
}

func TestAReleaseIsConfirmedOnlyOnceTheConsoleHasIt(t *testing.T) {
	t.Parallel()
	for name, letGo := range lettingsGo {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := startHolding(t, holdWiring{})
			h.cutLinkToConsole()
			if said := letGo(h); said == info.Confirmed {
				t.Error("the answer says that the console confirmed it")
			}
			h.awaitRelease(info.Unconfirmed)
			status, page := h.Do("status", "").Summary, h.Get("/").Body
			if !fullyHeld(h.console.Pad()) || strings.Contains(status, "holding nothing") || !strings.Contains(page, "not confirmed") {
				t.Errorf("the console has %v, status says %q, or the page does not warn", h.console.Pad(), status)
			}
			before := len(h.console.Events())
			h.console.SetLinkDownToConsole(false)
			h.awaitRelease(info.Confirmed)
			if h.console.Pad() != (pad.State{}) || len(h.rows(kind.Unconfirmed)) != 1 {
				t.Errorf("once the link was back the console got %+v, and the log has %+v", h.console.Events()[before:], h.rows(kind.Unconfirmed))
			}
		})
	}
}

func TestALossyLinkStillConfirms(t *testing.T) {
	t.Parallel()
	h := startHolding(t, holdWiring{})
	h.console.Impair(standin.Impairment{InboundLoss: 0.2})
	h.Do("let_go", "")
	h.awaitRelease(info.Confirmed)
	if held := h.console.Pad(); held != (pad.State{}) {
		t.Errorf("it is confirmed while the console has %v", held)
	}
}

func TestSilenceLetsGo(t *testing.T) {
	t.Parallel()
	need.RealTime(t)
	h := startHolding(t, holdWiring{pauses: true})
	h.Press("/settings/silence_seconds", "value", "10")
	h.mark()
	h.Do("status", "")
	if waited := h.awaitNeutral().Sub(h.struck); waited < 10*time.Second {
		t.Errorf("it let go after only %v", waited)
	}
	h.wantHerPause()
	if a := h.Do("status", ""); !strings.Contains(a.Summary, "silence_seconds") || rig.Data[info.State](t, a).Play.LetGo != "silence" {
		t.Errorf("her next answer is %q, with %s", a.Summary, a.Data)
	}
	if a := h.pressTriangle(); !a.OK {
		t.Errorf("the session did not stay: %s", a.Summary)
	}
}

func TestPSReachesTheConsoleOnlyWithTheWholeController(t *testing.T) {
	t.Parallel()
	o := rig.Start(t, rig.Options{})
	press := rig.Call{Action: "play", Args: `{"session": "` + o.Solo("practice", 5) + `", "steps": [{"buttons": ["ps", "create"]}], "end": "hold"}`}
	if a := o.Call(press); a.Code != code.ButtonBlocked || !strings.Contains(a.Summary, "whole_controller") {
		t.Fatalf("by default it was %s: %s", a.Outcome, a.Summary)
	}
	practiceHolds(t, o, 0)
	o.Do("ask_dad", `{"whole_controller": true}`)
	o.ApproveNext()
	o.Call(press)
	practiceHolds(t, o, pad.PS|pad.Create)
}
