package engine

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const slowPause = `{"macros": {"pause": [{"ms": 900, "buttons": ["options"], "until": {"color": "white"}}]}}`

func TestAPauseThatWasCutShortIsNotClaimed(t *testing.T) {
	for want, stop := range map[string]func(*house){
		"unsure":    func(h *house) { h.Manual(Someone("page")) },
		"Cut short": func(h *house) { h.StopAll(Someone("page")) },
	} {
		inHouse(t, func(h *house) {
			h.want("", h.solo(30))
			h.want("", h.savePlaybook(slowPause))
			answered := h.playAndWait(`{"steps": [{"tap": "up"}], "end": "pause"}`)
			stop(h)
			if a := answered(); !strings.Contains(a.Summary, want) || decoded[info.Played](a.Data).Paused {
				t.Error(a.Summary)
			}
		})
	}
}

func TestAPauseThatIsStillPressedIsToldAsPending(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(slowPause))
		if said := h.playAndWait(`{"steps": [{"tap": "up"}], "end": "pause"}`)().Summary; !strings.Contains(said, "still pausing") {
			t.Error(said)
		}
		h.LetGo(h.pippa)
		h.wantPresses(false, pad.Up, pad.Options)
		if h.console.get().held {
			t.Error("the pause still presses")
		}
	})
}

func TestAnUntilIsNotToldAsAPause(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		in := h.written(tapAndPause)
		in.Wait, in.GameIs, in.Until = true, wire.GameRunning, &cue.Cue{Ask: cue.Color{Color: "red"}}
		answered := meanwhile(func() Answer { return h.input(in) })
		h.pass(time.Second)
		if words := h.State().Play.Pause.Words(); words != "Game running" {
			t.Errorf("the page says %q", words)
		}
		h.say("Jump!", "", 0)
		h.wantSaid(answered().Summary, "NOT paused yet")
	})
}

func TestAPauseThatANewerInputEndedIsNoFailure(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(slowPause))
		answered := h.playAndWait(tapAndPause)
		synctest.Wait()
		hands := h.console.get().hands
		hands.acts <- func() {
			hands.believe(wire.GameRunning, "The resume was pressed.")
			hands.say(wire.Event{Outcome: &wire.Outcome{ID: hands.turn.ID, Pause: wire.Pause{State: wire.GamePaused}}})
		}
		if said := answered().Summary; !strings.Contains(said, "game running;") {
			t.Error(said)
		}
	})
}

func TestAnExtensionEndsTheNoticeThatTimeIsRunningOut(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.input(h.written(runThenPause)))
		h.console.finish(wire.RanExpiring)
		before := h.State().Play.CutOff
		h.did(h.Extend(Dad(), 5))
		if after := h.State().Play.CutOff; before != wire.RanExpiring || after != "" {
			t.Errorf("she was cut off by %q, and then by %q", before, after)
		}
	})
}

// The turn's steps are over and it holds nothing, so only the pause that it owes keeps it in force.
func TestOnlyAnAgentWhoIsGoneGetsHerPause(t *testing.T) {
	for name, c := range map[string]struct {
		cut    func(h *house, hangUp func())
		paused bool
	}{
		"let_go":  {func(h *house, _ func()) { h.LetGo(h.pippa) }, false},
		"Manual":  {func(h *house, _ func()) { h.Manual(Someone("page")) }, false},
		"Stop":    {func(h *house, _ func()) { h.StopAll(Someone("page")) }, false},
		"leaving": {func(h *house, _ func()) { h.Leave(h.pippa) }, true},
		"hang-up": {func(_ *house, hangUp func()) { hangUp() }, true},
		"silence": {func(h *house, _ func()) { h.pass(time.Minute); h.jump(2 * time.Minute) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.want("", h.solo(30))
				in := h.written(`{"steps": [{"tap": "up"}], "end": "pause"}`)
				in.Wait, in.Until = true, &cue.Cue{Ask: cue.Rumble}
				ctx, hangUp := context.WithCancel(context.Background())
				defer hangUp()
				answered := meanwhile(func() Answer { return h.inputAs(ctx, h.pippa, in) })
				c.cut(h, hangUp)
				answered()
				if c.paused {
					h.wantPresses(true, pad.Up, pad.Options)
				} else {
					h.wantPresses(false, pad.Up)
				}
			})
		})
	}
}

func TestALatePauseReachesHerNextWaitOrPlay(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.input(h.written(runThenPause)))
		h.console.finish(wire.RanBlind)
		if a, waited := h.waiting(Wait{})(); waited.Woke != "played" || !waited.Played.Paused || a.Image == nil {
			t.Errorf("%s %s", a.Summary, a.Data)
		}
		h.console.set(func(c *consoleState) { c.running = true })
		h.want("", h.input(h.written(`{"steps": [{"tap": "up"}], "end": "pause"}`)))
		h.jump(2 * time.Minute)
		if next := h.input(h.written(plainHold)); decoded[info.Played](next.Data).Earlier == nil || !h.console.get().resumed {
			t.Errorf("%s %s", next.Summary, next.Data)
		}
	})
}

func TestAStoreFailureCancelsAPauseThatIsOwed(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(slowPause))
		h.want("", h.input(h.written(runThenPause)))
		h.Leave(h.pippa)
		h.wantPresses(false, 0, pad.Options)
		h.letGoOf(h.play.Current(), code.StoreFailed, "", nil)
		if h.pass(0); h.console.get().hands.pausing {
			t.Error("the pause goes on")
		}
	})
}

func TestALookThatDoesNotFitThePipeIsRefused(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		_, err := h.play.Current().Looks.Preview(context.Background(), wire.Look{Until: strings.Repeat("x", 9<<20)})
		if !code.Is(err, code.BadArgs) {
			t.Errorf("got %v", err)
		}
		h.pass(5 * time.Second)
		h.wantHeld()
	})
}

func TestATurnThatTheHandsRefuseLeavesTheLastInForce(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.input(h.written(reflexHold)))
		h.console.set(func(c *consoleState) { c.refuses = true })
		h.want(code.BadArgs, h.playAndWait(plainHold)())
		if h.jump(2 * time.Minute); h.console.get().held || h.State().Play == nil {
			t.Error("silence did not let go of the hold, or the session has ended")
		}
	})
}

func TestThePictureOfAPauseHasNoAge(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		in := h.written(tapAndPause)
		in.Look = true
		h.want("", h.input(in))
		h.pass(20 * time.Second)
		a, waited := h.waiting(Wait{})()
		if waited.Played.Stale || strings.Contains(a.Summary, "ms old") || strings.Contains(a.Summary, "cannot tell") {
			t.Errorf("she is told %q, with %s", a.Summary, a.Data)
		}
	})
}
