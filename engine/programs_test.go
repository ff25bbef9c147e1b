package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/trace"
	"oriel/engine/kind"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// The fake hands run a first step that has an until for as long as the test likes.
const (
	plainHold    = `{"steps": [{"ms": 10, "buttons": ["cross"]}], "end": "hold"}`
	reflexHold   = `{"steps": [{"ms": 10}], "end": "hold", "reflexes": [{"when": {"rumble": true}, "do": [{"tap": "circle"}]}]}`
	runThenPause = `{"steps": [{"ms": 100000, "left_stick": [1, 0], "until": {"color": "red"}}], "abort_if": {"rumble": true}, "end": "pause"}`
)

func decoded[T any](text []byte) (v T) {
	must(json.Unmarshal(text, &v))
	return v
}

// written is an input for the open session that does not wait.
func (h *house) written(sequence string) PlayRequest {
	return PlayRequest{Session: fmt.Sprint(h.play.OpenID()), Sequence: decoded[pad.Sequence]([]byte(sequence))}
}

func (h *house) playAndWait(sequence string) func() Answer {
	in := h.written(sequence)
	in.Wait = true
	return meanwhile(func() Answer { return h.inputAs(context.Background(), h.pippa, in) })
}

func (h *house) waiting(w Wait) func() (Answer, info.Waited) {
	w.For = MaxWait
	answered := meanwhile(func() Answer {
		return h.Serve(context.Background(), h.pippa, Call{Action: "wait", Polled: true}, func(by Actor) (Result, error) { return h.Wait(context.Background(), by, w) })
	})
	return func() (Answer, info.Waited) {
		a := answered()
		return a, decoded[info.Waited](a.Data)
	}
}

func (h *house) wantPresses(paused bool, want ...pad.Buttons) {
	h.t.Helper()
	h.pass(0)
	var got []pad.Buttons
	for _, program := range h.console.get().programs {
		got = append(got, program.Held())
	}
	h.console.set(func(c *consoleState) { c.programs = nil })
	if st := h.State().Play; fmt.Sprint(got) != fmt.Sprint(want) || st != nil && st.Paused != paused {
		h.t.Fatalf("the console got %v, and play is %+v; want %v and paused=%t", got, st, want, paused)
	}
}

func (h *house) savePlaybook(change string) Answer {
	return h.call(func(by Actor) (Result, error) {
		return h.SetPlaybook(context.Background(), by, "", decoded[PlaybookChange]([]byte(change)))
	})
}

func TestPauseAndResumeFollowTheBelief(t *testing.T) {
	inHouse(t, func(h *house) {
		const tapThenPause = `{"steps": [{"tap": "up"}], "end": "pause"}`
		h.want("", h.solo(30))
		if a := h.playAndWait(tapThenPause)(); a.Image == nil || !decoded[info.Played](a.Data).Paused {
			t.Errorf("the answer is %s %s", a.Summary, a.Data)
		}
		h.wantPresses(true, pad.Up, pad.Options)

		inMenu := h.written(tapThenPause)
		inMenu.StayPaused = true
		h.want("", h.input(inMenu))
		h.wantPresses(true, pad.Up)

		h.want("", h.savePlaybook(`{"macros": {"Resume": [{"tap": "circle"}], "PAUSE": [{"tap": "touchpad"}]}}`))
		h.want("", h.input(h.written(tapThenPause)))
		h.wantPresses(true, pad.Circle, pad.Up, pad.Touchpad)

		corrected := h.written(plainHold)
		corrected.GameIs = " Running"
		h.want("", h.input(corrected))
		h.wantPresses(false, pad.Cross)
	})
}

func TestAnInputThatWaitedForAPauseDoesNotPassALettingGo(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(`{"macros": {"pause": [{"ms": 9000, "buttons": ["options"], "until": {"still_ms": 100}}]}}`))
		h.want("", h.input(h.written(`{"steps": [{"tap": "up"}], "end": "pause"}`)))
		next := h.playAndWait(plainHold)
		h.LetGo(h.pippa)
		h.want(code.InputDropped, next())
		h.wantPresses(false, pad.Up, pad.Options)
	})
}

func TestBlockedButtonsRefuseEveryPartOfAProgram(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(`{"macros": {"home": [{"tap": "ps"}]}}`))
		h.want("", h.input(h.written(`{"steps": [{"tap": "up"}], "end": "pause"}`)))
		h.did(h.SetSetting(Dad(), "blocked_buttons", "ps, circle, options"))
		h.want(code.ButtonBlocked, h.input(h.written(plainHold)))
		for _, sequence := range []string{reflexHold, runThenPause, `{"steps": [{"macro": "home"}]}`} {
			in := h.written(sequence)
			in.GameIs = "running"
			h.want(code.ButtonBlocked, h.input(in))
		}
		h.wantPresses(true, pad.Up, pad.Options)
	})
}

func TestABadProgramLeavesTheRunningOneAlone(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.want(code.BadArgs, h.input(h.written(`{"steps": [{"macro": "none"}]}`)))
		long := h.written(plainHold)
		long.Goal, long.Say = "new", strings.Repeat("가", 201)
		h.want(code.BadArgs, h.input(long))
		h.wantHeld()
		h.wantPresses(false, pad.Cross)
		if goal := h.State().Play.Goal; goal != "" {
			t.Errorf("a refused input set the goal %q", goal)
		}
	})
}

func TestSilenceAndLeavingEndReflexesThatHoldNothing(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.input(h.written(reflexHold)))
		h.jump(2 * time.Minute)
		silenced := !h.console.get().held
		h.want("", h.input(h.written(strings.Replace(reflexHold, "hold", "keep", 1))))
		h.Leave(h.pippa)
		h.pass(0)
		if !silenced || h.console.get().held {
			t.Errorf("let go for silence: %t, and for leaving: %t", silenced, !h.console.get().held)
		}
	})
}

func TestWaitTellsHowALongSequenceEnded(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		if a := h.playAndWait(runThenPause)(); decoded[info.Played](a.Data).Ending != "running" || !strings.Contains(a.Summary, "call wait") {
			t.Fatalf("after 25 s: %s", a.Summary)
		}
		woken := h.waiting(Wait{})
		h.console.finish(wire.RanAborted, pad.Event{At: 31 * time.Second, Step: 1, Kind: pad.AbortFired, Cue: 2, Value: 0.4})
		a, waited := woken()
		want := trace.Event{MS: 31000, Step: 1, What: "abort_if: rumble", Value: 0.4}
		if p := waited.Played; waited.Woke != "played" || a.Image == nil || p.Ending != "aborted" || !p.Paused || !reflect.DeepEqual(p.Events[0], want) || p.Cues[0].Highest != 0.4 {
			t.Errorf("%s %s", a.Summary, a.Data)
		}
		if a, again := h.waiting(Wait{})(); again.Woke != "timeout" || again.Played != nil {
			t.Errorf("she is told twice: %s", a.Data)
		}
		if rows, _, _ := h.Log().InputPage(1, 0, 9); len(rows) != 1 || !reflect.DeepEqual(rows[0].Fired.Events[0], want) {
			t.Errorf("the report has %+v", rows)
		}
	})
}

func TestWhatAHoldDidIsToldWithTheNextInput(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.playAndWait(reflexHold)())
		h.console.finish(wire.RanBlind, pad.Event{Kind: pad.ReflexFired, Reflex: 1, Cue: 1})
		if st := h.State().Play; st.LetGo != "blind" || st.Reflex.Count != 1 || len(h.rows(kind.LetGo)) != 1 {
			t.Errorf("play is %+v", st)
		}
		if earlier := decoded[info.Played](h.hold().Data).Earlier; earlier == nil || earlier.Ending != "blind" || len(earlier.Events) != 1 {
			t.Errorf("earlier is %+v", earlier)
		}
	})
}

func TestAnAnswerSaysThatNoReflexFired(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		if said := h.playAndWait(reflexHold)().Summary; !strings.Contains(said, "1 reflex set") || !strings.Contains(said, "no reflex fired") {
			t.Error(said)
		}
	})
}

func TestAnInputThatFollowsWaitsForTheStepsAndPassesNoLettingGo(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		following := func() func() Answer {
			in := h.written(runThenPause)
			in.Follows = true
			return meanwhile(func() Answer { return h.inputAs(context.Background(), h.pippa, in) })
		}
		h.want("", h.inputAs(context.Background(), h.pippa, h.written(`{"steps": [{"ms": 100000, "buttons": ["square"], "until": {"color": "red"}}]}`)))
		waiting := following()
		h.wantPresses(false, pad.Square)
		h.LetGo(Dad())
		h.want(code.InputDropped, waiting())
		h.want(code.InputDropped, following()())
		h.wantPresses(false)
	})
}

func TestCoachingReturnsAWaitingPlay(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.say("Said before", "", 0)
		answered := h.playAndWait(runThenPause)
		h.pass(3 * time.Second)
		h.console.report(wire.Ran{Step: 1, Elapsed: 3 * time.Second})
		h.say("Jump!", "", 0)
		if played := decoded[info.Played](answered().Data); played.Woke != "dad" || played.Ending != "running" || played.RanMS != 3000 {
			t.Errorf("it gave %+v", played)
		}
		h.wantHeld()
	})
}

func TestWaitWakesForNewsDuringItOrJustBefore(t *testing.T) {
	for _, before := range []bool{false, true} {
		inHouse(t, func(h *house) {
			for _, c := range []struct {
				woke string
				news func()
			}{
				{woke: "timeout", news: func() {}},
				{woke: "dad", news: func() { h.say("Hello", "", 0) }},
				{woke: "timeout", news: func() {}},
				{woke: "opened", news: func() { h.solo(30) }},
				{woke: "timeout", news: func() { h.Manual(Someone("page")) }},
				{woke: "handed_back", news: func() { h.did(h.Resume(Dad())) }},
				{woke: "ended", news: func() { h.StopAll(Someone("page")) }},
			} {
				if before {
					c.news()
				}
				woken := h.waiting(Wait{})
				if !before {
					c.news()
				}
				a, waited := woken()
				if waited.Woke != c.woke || (waited.WaitedMS == 25000) != (c.woke == "timeout") || (a.Image != nil) != (c.woke == "handed_back") {
					t.Errorf("want %s (news first: %t), got %s %s", c.woke, before, a.Summary, a.Data)
				}
			}
			if h.console.get().inputs != 0 {
				t.Error("something was pressed")
			}
		})
	}
}

func TestAPlaybookIsLoggedAndOutlivesARestart(t *testing.T) {
	inHouse(t, func(h *house) {
		const change = `{"cues": {"dark": {"color": "black"}}}`
		h.want(code.BadArgs, h.savePlaybook(change)) // no title, and no game open
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(change))
		h.want("", h.savePlaybook(change))
		h.want(code.BadArgs, h.savePlaybook(`{"cues": {"dark": null}, "macros": {"a": [{"macro": "a"}]}}`))
		h.Manual(Someone("page"))
		h.want(code.ManualMode, h.savePlaybook(`{"cues": {"dark": null}}`))
		h.restart()
		saved, err := h.Playbook("  ＬＡＮＴＥＲＮ ")
		games, _ := h.Games()
		rows := h.rows(kind.Playbook)
		if err != nil || saved.Cues["dark"].Describe().Color != "black" || len(games) != 1 || games[0].Cues != 1 || len(rows) != 1 || !strings.Contains(rows[0].Detail, "added dark") {
			t.Errorf("%+v (%v), listed as %+v, logged as %+v", saved, err, games, rows)
		}
	})
}
