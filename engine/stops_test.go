package engine

import (
	"context"
	"database/sql/driver"
	"strings"
	"sync"
	"testing"
	"time"

	"modernc.org/sqlite"

	"oriel/engine/info"
	"oriel/engine/internal/changes"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

var endings = map[string]struct {
	reason string
	end    func(*house)
}{
	"Stop now":    {"stop_pressed", func(h *house) { h.StopAll(Someone("page")) }},
	"stop play":   {"stop_pressed", func(h *house) { h.StopPlay(Someone("page")) }},
	"close_play":  {"closed", func(h *house) { h.StopPlay(h.pippa) }},
	"page switch": {"stop_switch", func(h *house) { h.SwitchOn(Someone("page")) }},
	"shutdown":    {"engine_stopped", func(h *house) { h.Halt() }},
	"expiry":      {"expired", func(h *house) { h.slept.Add(int64(time.Hour)); h.pass(100 * time.Millisecond) }},
	"outside switch": {"stop_switch", func(h *house) {
		h.outside.set(info.On)
		h.pass(2 * time.Second)
	}},
	"unread switch": {"stop_switch_unread", func(h *house) {
		h.outside.set(info.Unread)
		h.pass(32 * time.Second)
	}},
	"off air": {"on_air_off", func(h *house) {
		h.air.set(info.On)
		h.pass(500 * time.Millisecond)
		h.air.set(info.Off)
		h.pass(500 * time.Millisecond)
	}},
	"the console closes": {"hands_ended", func(h *house) {
		h.console.get().hands.quit <- &wire.Failure{Code: "console_closed", Reason: "The console went into rest mode."}
	}},
	"the hands expire": {"expired", func(h *house) { h.console.get().hands.quit <- &wire.Failure{Code: wire.CodeExpired} }},
}

func TestEveryEndLetsGoAndIsLogged(t *testing.T) {
	for name, c := range endings {
		for _, broken := range []bool{false, true} {
			t.Run(name+map[bool]string{true: " with a broken store"}[broken], func(t *testing.T) {
				inHouse(t, func(h *house) {
					h.playing()
					if broken {
						h.breakTable("INSERT ON activity")
					}
					c.end(h)
					h.wantEnded(c.reason)
					if a := h.input(holdCross("1")); a.Code != "session_ended" || !strings.Contains(a.Summary, c.reason) {
						t.Errorf("a later input is told %q: %s", a.Code, a.Summary)
					}
					h.mend()
					h.restart()
					rows := h.rows(kind.PlayEnded)
					if len(rows) != 1 || rows[0].Code != c.reason || rows[0].Session != 1 {
						t.Errorf("the log says %+v", rows)
					}
					if end := h.State().LastEnd; end.Reason != c.reason || end.Release != "confirmed" {
						t.Errorf("after a restart the last end is %+v", end)
					}
				}, outsideSignals)
			})
		}
	}
}

func TestExpiryIsExact(t *testing.T) {
	inHouse(t, func(h *house) {
		h.console.set(func(c *consoleState) { c.connectTime = 40 * time.Second }) // which is not taken from her time
		h.playing()
		if got := h.console.get().expires - h.now(); got != time.Hour {
			t.Errorf("the hands would let go in %v", got)
		}
		defer h.keepCalling()()
		h.jump(time.Hour - time.Nanosecond)
		h.wantHeld()
		h.slept.Add(1)
		h.want("session_ended", h.input(holdCross("1")))
		h.wantEnded("expired")
	})
}

// Here time.Now stands for the time of day, and moves while the engine's clock does not.
func TestAChangedTimeOfDayEndsNothing(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.want("", answer(h.Say(Dad(), Saying{Text: "Play Lantern again later", Allows: "play"})))
		before, day := h.State(), time.Now()
		h.stoppedAt.Store(new(h.now()))
		h.pass(2 * time.Hour)
		h.wantHeld()
		after := h.State()
		if time.Now().Before(before.Play.ExpiresAt.Time) || after.Play.SecondsLeft != before.Play.SecondsLeft || len(after.Words) != 1 {
			t.Errorf("after the time of day moved by %v: %+v, with the words %+v", time.Since(day), after.Play, after.Words)
		}
	})
}

func TestExtend(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.want("too_long", answer(h.Extend(Dad(), 421)))
		h.console.set(func(c *consoleState) { c.deaf = true })
		h.want("link_down", answer(h.Extend(Dad(), 10)))
		h.console.set(func(c *consoleState) { c.deaf = false })
		before := h.console.get().expires
		h.breakTable("UPDATE ON sessions")
		h.want("store_failed", answer(h.Extend(Dad(), 10)))
		if h.mend(); h.console.get().expires != before {
			t.Error("the hands kept an extension that was not logged")
		}
		h.did(h.Extend(Dad(), 420))
		defer h.keepCalling()()
		h.jump(before + 420*time.Minute - h.now() - time.Nanosecond)
		h.wantHeld()
		h.jump(time.Nanosecond)
		h.wantEnded("expired")
	})
}

func TestSwitchMayGoUnreadForThirtySeconds(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		for range 2 { // a good read starts the count afresh
			h.outside.set(info.Off)
			h.pass(2 * time.Second)
			h.outside.set(info.Unread)
			h.pass(2 * time.Second)
			_, since := h.outside.last()
			h.jump(since + 30*time.Second - h.now() - 2*time.Second - time.Nanosecond)
			h.wantHeld()
		}
		h.pass(2 * time.Second)
		h.wantHeld()
		h.jump(time.Nanosecond)
		h.wantEnded("stop_switch_unread")
	}, outsideSignals)
}

func TestSwitchIsReadAfreshAtEachOpen(t *testing.T) {
	inHouse(t, func(h *house) {
		for reading, code := range map[string]string{info.On: "stop_switch_on", info.Unread: "stop_switch_unread"} {
			h.outside.set(reading)
			h.want(code, h.solo(5))
			h.outside.set(info.Off)
			h.want("", h.solo(5))
			h.StopPlay(h.pippa)
		}
	}, outsideSignals)
}

func TestOnAir(t *testing.T) {
	inHouse(t, func(h *house) {
		h.air.set(info.On)
		h.pass(600 * time.Millisecond)
		h.air.set(info.Off) // it was on, but not during the session
		h.playing()
		h.pass(5 * time.Second)
		h.wantHeld()
		h.air.set(info.On)
		h.pass(time.Second)
		h.air.set(info.Unread)
		h.pass(time.Minute)
		if h.wantHeld(); !h.State().Play.OnAirArmed {
			t.Error("unread forgot that it was on")
		}
		h.air.set(info.Off)
		h.pass(500 * time.Millisecond)
		h.wantEnded("on_air_off")
	}, outsideSignals)
}

func TestAnOnFromBeforeTheSessionArmsNothing(t *testing.T) {
	inHouse(t, func(h *house) {
		h.air.set(info.On)
		h.air.setSlow(1500 * time.Millisecond)
		slow := meanwhile(func() Answer { return answer(h.RetrySignals(Dad())) })
		h.air.set(info.Off)
		h.air.setSlow(0)
		h.pass(100 * time.Millisecond)
		h.playing()
		slow()
		h.pass(2 * time.Second)
		h.wantHeld()
	}, outsideSignals)
}

func TestReadingChangesNothing(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.slept.Add(int64(2 * time.Hour))
		h.State()
		_ = h.SafeToRestart()
		if h.play.Current() == nil {
			t.Error("a read ended the session")
		}
	})
}

func TestExtendStaysWithinTheLongestSession(t *testing.T) {
	inHouse(t, func(h *house) {
		h.did(h.SetSetting(Dad(), "play_max_minutes", "30"))
		h.want("", h.solo(20))
		h.want("too_long", answer(h.Extend(Dad(), 11)))
		h.did(h.Extend(Dad(), 10))
	})
}

func TestPageOnAir(t *testing.T) {
	for _, onBefore := range []bool{true, false} {
		inHouse(t, func(h *house) {
			h.did(h.SetOnAir(Dad(), onBefore))
			h.restart()
			h.playing()
			if !onBefore {
				h.did(h.SetOnAir(Dad(), false))
				h.wantHeld()
				h.did(h.SetOnAir(Dad(), true))
			}
			h.did(h.SetOnAir(Dad(), false))
			h.wantEnded("on_air_off")
		})
	}
}

func TestWordsAndAStalledStoreEndNothing(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.say("stop", "", 0)
		h.say("그만", "", 0)
		h.breakTable("INSERT ON receipts")
		h.call(func(Actor) (Result, error) { return Result{}, nil })
		h.pass(40 * time.Second)
		h.wantHeld()
	}, outsideSignals)
}

func TestStandingStopsOutliveARestart(t *testing.T) {
	inHouse(t, func(h *house) {
		h.SwitchOn(Someone("page"))
		h.Manual(h.pippa)
		h.restart()
		h.want("stop_switch_on", h.solo(5)) // though the outside one is off
		h.did(h.SwitchOff(Dad()))
		h.want("manual_mode", h.solo(5))
		h.did(h.Resume(Dad()))
		h.restart()
		h.want("", h.solo(5))
	}, outsideSignals)
}

func TestManualLetsGoAndKeepsTheSession(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.Manual(Someone("page"))
		if c := h.console.get(); c.held || !c.connected {
			t.Fatalf("held=%t connected=%t", c.held, c.connected)
		}
		h.want("manual_mode", h.hold())
		h.want("manual_mode", h.ask(0))
		h.did(h.SetNotes(h.pippa, "Lantern", "go left"))
		h.want("manual_mode", answer(h.SetSetting(h.pippa, "word_minutes", "5")))
		h.did(h.Resume(Dad()))
		h.want("", h.hold())
		h.wantHeld()
		if h.LetGo(h.pippa); h.console.get().held {
			t.Error("let_go left it held")
		}
	})
}

func TestNothingSentBeforeAReleaseLandsAfterIt(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		in := holdCross("1")
		program, err := in.Sequence.Compile()
		if err != nil {
			t.Fatal(err)
		}
		sendFromFirstEpoch := func() (landed bool) {
			before := h.console.get().inputs
			must(wire.WriteRequest(h.console.get().hands, wire.Request{Turn: &wire.Turn{ID: 99, Program: program}}))
			h.pass(0)
			return h.console.get().inputs > before
		}
		if !sendFromFirstEpoch() {
			t.Fatal("the input did not land even before the release")
		}
		if h.LetGo(h.pippa); sendFromFirstEpoch() {
			t.Error("an input from the first epoch landed after the release")
		}
	})
}

func TestStopWhileConnecting(t *testing.T) {
	inHouse(t, func(h *house) {
		h.console.set(func(c *consoleState) { c.connectTime = 40 * time.Second })
		h.say(goOn, "play", 0)
		opening := meanwhile(func() Answer { return h.open(Open{Instruction: goOn}) })
		h.pass(10 * time.Second)
		h.want("no_session", h.input(holdCross("1")))
		h.StopAll(Someone("page"))
		h.want("stopped", opening())
		h.pass(time.Minute)
		h.wantEnded("stop_pressed")
		if len(h.rows(kind.PlayOpened)) != 0 || len(h.rows(kind.PlayEnded)) != 1 {
			t.Error("the log does not tell of one attempt that was stopped")
		}
	})
}

func TestEveryStopVoidsAnOpeningUnderWay(t *testing.T) {
	for _, stop := range []func(*Engine, Actor) Result{(*Engine).Manual, (*Engine).CloseEyes, (*Engine).StopWatch, (*Engine).Park} {
		inHouse(t, func(h *house) {
			h.console.set(func(c *consoleState) { c.connectTime = 40 * time.Second })
			h.say(goOn, "play", 0)
			opening := meanwhile(func() Answer { return h.open(Open{Instruction: goOn}) })
			h.pass(10 * time.Second)
			stop(h.Engine, Someone("page"))
			h.want("stopped", opening())
			h.wantEnded("stop_pressed")
		})
	}
}

func TestStopsOfTheEyesLeaveOpenPlayAlone(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.StopWatch(Someone("page"))
		h.Park(Someone("page"))
		h.wantHeld()
	})
}

// midWrite is what the SQL function mid_write runs, so that a trigger can act inside a transaction.
var midWrite func()

func init() {
	sqlite.MustRegisterScalarFunction("mid_write", 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) {
		midWrite()
		return true, nil
	})
}

func TestStopDuringTheCommitOfItsLiftingStands(t *testing.T) {
	inHouse(t, func(h *house) {
		h.SwitchOn(Someone("page"))
		midWrite = sync.OnceFunc(func() { h.SwitchOn(Someone("page")) })
		_, err := h.meddler.Exec(`CREATE TRIGGER late AFTER INSERT ON receipts BEGIN SELECT mid_write(); END`)
		must(err)
		h.want("stopped", h.Serve(context.Background(), Dad(), Call{Action: "test"}, h.SwitchOff))
		h.want("stop_switch_on", h.solo(5))
		h.restart()
		h.want("stop_switch_on", h.solo(5))
	})
}

func TestStopOvertakesAPress(t *testing.T) {
	inHouse(t, func(h *house) {
		h.outside.setSlow(time.Second)
		pressed := meanwhile(func() Answer { return h.solo(5) })
		h.StopAll(Someone("page"))
		h.want("stopped", pressed())
	}, outsideSignals)
}

func TestStopOvertakesSlowWrites(t *testing.T) {
	inHouse(t, func(h *house) {
		h.Manual(Dad())
		free := h.stallStore()
		said := meanwhile(func() Answer { return answer(h.Say(Dad(), Saying{Text: goOn, Allows: "play"})) })
		resumed := meanwhile(func() Answer { return answer(h.Resume(Dad())) })
		h.StopAll(Someone("page"))
		free()
		h.want("", said())
		h.want("stopped", resumed())
		if st := h.State(); len(st.Words) != 0 || st.Mode != info.ModeManual {
			t.Errorf("words %v, mode %s", st.Words, st.Mode)
		}
	})
}

func TestStopThatChangesNothingWritesNothing(t *testing.T) {
	inHouse(t, func(h *house) {
		by := Someone("page")
		h.Manual(by)
		h.SwitchOn(by)
		before := h.count("activity")
		for _, stop := range []func(Actor) Result{h.StopAll, h.StopPlay, h.CloseEyes, h.StopWatch, h.Park, h.Manual, h.SwitchOn, h.LetGo} {
			stop(by)
		}
		if after := h.count("activity"); after != before {
			t.Errorf("they wrote %d rows", after-before)
		}
	})
}

func TestSilentHandsAreEndedAndKilled(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.console.set(func(c *consoleState) { c.frozen = true })
		h.pass(3 * time.Second)
		h.wantHeld()
		h.pass(wire.BeatEvery)
		if end := h.State().LastEnd; end == nil || end.Reason != "hands_ended" {
			t.Fatalf("the last end is %+v", end)
		}
		hands := h.console.get().hands
		if h.pass(2*time.Second - time.Nanosecond); changes.Closed(hands.killed) {
			t.Error("they were killed early")
		}
		if h.pass(time.Nanosecond); !changes.Closed(hands.killed) || !h.State().LastEnd.Unconfirmed() || len(h.rows(kind.Unconfirmed)) != 1 {
			t.Errorf("killed: %t; last end %+v", changes.Closed(hands.killed), h.State().LastEnd)
		}
	})
}

func TestDeployGuard(t *testing.T) {
	inHouse(t, func(h *house) {
		release, err := h.HoldForDeploy(Someone("guard"), "")
		must(err)
		h.want("deploying", h.solo(5))
		release()
		h.playing()
		if _, err := h.HoldForDeploy(Someone("guard"), ""); err == nil || !strings.Contains(err.Error(), "Lantern") || h.SafeToRestart() == nil {
			t.Errorf("during play the guard says %v", err)
		}
		h.breakTable("INSERT ON activity")
		_, err = h.HoldForDeploy(Dad(), "a fix")
		h.want("store_failed", answer(Result{}, err))
		h.mend()
		release, err = h.HoldForDeploy(Dad(), "a fix")
		must(err)
		release()
		if rows := h.rows(kind.GuardOverride); len(rows) != 1 || !strings.Contains(rows[0].Detail, "a fix") || h.State().Deploying {
			t.Errorf("the override left %+v", rows)
		}
		h.Halt()
		h.want("engine_stopped", h.solo(5))
	})
}
