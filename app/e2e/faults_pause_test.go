package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"oriel/app/internal/client"
	"oriel/app/internal/rig"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/remoteplay/standin"
	"oriel/hands/wire"
)

const (
	leftPaused  = "The game was left paused."
	leftRunning = "left running."

	// fightThenPause holds L1 until something cuts it off. Its cue never comes true.
	fightThenPause = `"steps": [{"ms": 100000, "buttons": ["l1"]}], "abort_if": {"color": "#ff00ff", "above": 0.9}, "end": "pause"`
)

// atEmbersCard is a session on a screen of Ember that can be paused, and on which nobody dies.
func atEmbersCard(t *testing.T) (h *heldPlay, alerts func(texts ...string) int) {
	address, alerts := listenForAlerts(t)
	h = newHeldPlay(t, holdWiring{
		toml:    fmt.Sprintf("[alerts]\nurl = %q\nformat = \"json\"\n", address),
		console: standin.Config{Video: standin.Ember, Lag: 130 * time.Millisecond},
	})
	h.session = h.Solo("den", 30)
	h.awaitPicture()
	h.play(`"steps": [{"tap": "triangle"}], "until": "settled"`)
	return h, alerts
}

// fight plays fightThenPause as a caller who waits, and returns what makes that caller hang up.
func (h *heldPlay) fight() (hangUp func()) {
	h.t.Helper()
	ctx, hangUp := context.WithCancel(h.t.Context())
	body := fmt.Sprintf(`{"actor": "pippa", "request_id": "%d", "args": {"session": %q, %s}}`, time.Now().UnixNano(), h.session, fightThenPause)
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, h.Door+"/actions/play", strings.NewReader(body))
	go func() {
		if response, err := client.Direct.Do(request); err == nil {
			response.Body.Close()
		}
	}()
	h.awaitFight()
	return hangUp
}

func (h *heldPlay) awaitFight() {
	h.t.Helper()
	need.Eventually(h.t, "she fights in a running game", func() bool {
		return h.console.Pad().Buttons == pad.L1 && !h.console.Game().Paused
	})
	h.before = len(h.console.Events())
}

// padStates lists the states that the console has had since h.before, without its connections.
func (h *heldPlay) padStates() (states []string) {
	for _, e := range h.received() {
		if e.Kind == standin.EventPad {
			states = append(states, e.Pad.String())
		}
	}
	return states
}

// wantPausedForHer checks that the console got neutral and then one pause, and returns what everyone
// is told of it. On a starved machine the hands are rightly unsure.
func (h *heldPlay) wantPausedForHer() (told string) {
	h.t.Helper()
	need.Eventually(h.t, "the page and the row say what became of the game", func() bool {
		pause, inputs := h.playing().Pause, h.rows(kind.Input)
		if pause == nil || pause.Pending || pause.Is(wire.GameRunning) {
			return false
		}
		told = info.GameLeft(pause.State)
		return strings.Contains(h.Get("/settings").Body, told) && h.console.Pad() == pad.State{} &&
			strings.Contains(inputs[len(inputs)-1].Detail, "pause once, after letting go.")
	})
	if got := h.padStates(); !slices.Equal(got, []string{"nothing", "options", "nothing"}) || !h.console.Game().Paused {
		h.t.Fatalf("the console got %q, and the game is %+v", got, h.console.Game())
	}
	return told
}

func TestHerPauseFollowsTheNeutralWhenSheIsGone(t *testing.T) {
	t.Parallel()
	h, alerts := atEmbersCard(t)
	for _, gone := range []struct {
		why   string
		leave func()
	}{
		{"program left", func() { h.fight()() }},
		{"program left", func() {
			m := startRawMCP(t, h.Oriel)
			m.send(toolCall(1, "play", `{"wait": false, `+fightThenPause+`}`))
			m.expect("l1")
			h.awaitFight()
			_ = m.server.Process.Kill() // if it fails, no pause follows
		}},
		{"no picture", func() {
			h.fight()
			h.console.SetBlocked(true)
			need.Eventually(t, "the pause is pressed", func() bool { return h.console.Game().Paused })
			h.console.SetBlocked(false)
		}},
		{"link to the console dropped", func() {
			h.fight()
			h.console.DropSession()
		}},
	} {
		before := alerts(gone.why)
		gone.leave()
		told := h.wantPausedForHer()
		need.Eventually(t, "an alert says so too", func() bool { return alerts(gone.why) > before && alerts(gone.why, told) > 0 })
	}
	h.play(`"steps": [{"tap": "l1"}]`)
	if strings.Contains(h.Get("/").Body, "The hands let go:") {
		t.Error("the notice outlived her next input")
	}
}

// The stops that find her in mid-sequence are in TestFaultMatrix. These come between her last step and the press.
func TestAStopCancelsAPauseThatIsUnderWay(t *testing.T) {
	t.Parallel()
	h, alerts := atEmbersCard(t)
	h.Do("set_playbook", `{"macros": {"pause": [{"ms": 700, "buttons": ["r3"]}, {"tap": "options"}]}}`)
	for _, stop := range []string{"let_go", "/stop/manual", "/stop"} {
		h.play(`"steps": [{"ms": 50, "buttons": ["l1"]}], "end": "pause", "game_is": "running", "wait": false`)
		need.Eventually(t, "the pause has begun", func() bool { return slices.Contains(h.padStates(), "r3") })
		if stop == "let_go" {
			h.Do(stop, "")
		} else {
			h.stopAt(stop)
		}
		stopped := time.Now()
		time.Sleep(time.Second) // the macro would have ended by now
		for _, e := range h.received() {
			if e.At.After(stopped) && e.Pad != (pad.State{}) {
				t.Fatalf("after %s the console got %v", stop, e.Pad)
			}
		}
		if stop != "let_go" && !h.console.Game().Paused {
			wantPhrases(t, h.Get("/settings").Body, leftRunning)
			need.Eventually(t, "the alert comes", func() bool { return alerts("game_left_running") > 0 })
		}
		if stop == "/stop/manual" {
			h.Press("/resume")
		}
	}
}

func TestTheBeliefOutlivesTheSessionAndACrash(t *testing.T) {
	t.Parallel()
	h, alerts := atEmbersCard(t)
	const turn = `"steps": [{"ms": 100, "buttons": ["l1"]}], "end": "pause"`
	pauseForSure := func() { // a starved machine leaves the hands unsure
		need.Eventually(t, "the game is known to be paused", func() bool { return h.playing().Paused || h.play(turn).Paused })
	}
	pauseForSure()
	need.Eventually(t, "the pause is on the record", func() bool { return strings.Contains(h.Get("/sessions/1").Body, leftPaused) })
	h.Kill()
	awaitLeft(t, h.console)
	h.Serve()
	wantPhrases(t, h.Get("/sessions/1").Body, "<dd>"+leftPaused)
	h.Press("/consoles/rename", "console", "den", "name", "attic")

	h.Press("/solo", "console", "Attic", "title", " LANTERN ")
	h.session = "2"
	brief := rig.Data[struct{ Brief info.Brief }](t, h.Do("wait", `{"seconds": 0.05}`)).Brief
	if brief.Pause == nil || brief.Pause.Is(wire.GameRunning) {
		t.Errorf("the brief says %+v", brief.Pause)
	}
	h.play(turn)
	if got := slices.DeleteFunc(h.padStates(), func(s string) bool { return s == "nothing" }); !h.console.Game().Paused ||
		!slices.Equal(got, []string{"options", "l1", "options"}) {
		t.Fatalf("the next session's first turn pressed %q, and the game is %+v", got, h.console.Game())
	}
	wantPhrases(t, h.rows(kind.Input)[0].Detail, "Pressed resume once and pause once.")

	pauseForSure()
	h.stopNow()
	awaitLeft(t, h.console)
	if page := h.Get("/").Body; strings.Contains(page, leftRunning) || !strings.Contains(page, leftPaused) || alerts(leftRunning) > 0 {
		t.Errorf("he is not told that a paused game was left paused: %s", page)
	}
}
