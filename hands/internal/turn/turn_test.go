package turn_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	fight     = `{"steps":[{"ms":5000,"buttons":["x"]}],"abort_if":{"rumble":true},"end":"pause"}`
	brief     = `{"steps":[{"ms":300,"buttons":["x"]}],"end":"pause"}`
	noPause   = `{"steps":[{"ms":100,"buttons":["o"]}]}`
	onRumble  = `"reflexes":[{"when":{"rumble":true},"do":[{"ms":40,"buttons":["square"]}]}]`
	neverTrue = `{"color":"red"}`
)

func TestThePauseIsPressedOnTheTickOfEachEnding(t *testing.T) {
	for ending, c := range map[string]struct{ text, story string }{
		wire.RanDone:     {`{"steps":[{"ms":400,"buttons":["x"]}],"end":"pause"}`, "0 cross; 400 nothing; 400 options; 480 nothing"},
		wire.RanTimedOut: {`{"steps":[{"ms":400,"buttons":["x"],"until":` + neverTrue + `}],"end":"pause"}`, "0 cross; 400 nothing; 400 options; 480 nothing"},
		wire.RanAborted:  {fight, "0 cross; 400 nothing; 400 options; 480 nothing"},
	} {
		test(t, func(r *rig) {
			r.play(c.text)
			time.Sleep(400 * ms)
			r.rumble()
			r.want(2*time.Second, c.story, true)
			r.wantEnd(ending, wire.Presses{Pause: 1}, wire.GamePaused)
			if seen := r.outcome(1).Seen; r.shownAt(1) != 510*ms || seen.Moments != nil || len(seen.JPEG) == 0 || fmt.Sprint(r.gaps) != "[510]" {
				t.Errorf("%s: the picture is of %v with tiles %v, and the history stops at %v; the last live frame is of 510 ms",
					ending, r.shownAt(1), seen.Moments, r.gaps)
			}
		})
	}
}

func TestReflexesAndAbortIfStayArmedThroughAnUntil(t *testing.T) {
	until := func(turn *wire.Turn) {
		turn.Program.Awaits = true
		turn.Picture = &wire.Look{UntilCue: &cue.Cue{Ask: cue.Color{Color: "red"}}, Timeout: time.Second}
	}
	const steps = `{"steps":[{"ms":100,"buttons":["x"]}],`
	for text, want := range map[string]string{
		steps + onRumble + `,"end":"pause"}`:                "0 cross; 100 nothing; 600 square; 640 nothing; 1100 options; 1180 nothing",
		steps + `"abort_if":{"rumble":true},"end":"pause"}`: "0 cross; 100 nothing; 600 options; 680 nothing",
		steps + onRumble + `}`:                              "0 cross; 100 nothing; 600 square; 640 nothing",
	} {
		test(t, func(r *rig) {
			r.play(text, until)
			time.Sleep(600 * ms)
			r.rumble()
			time.Sleep(time.Second)
			r.rumble()
			r.want(time.Second, want, strings.Contains(text, "pause"))
			if aborted := strings.Contains(text, "abort_if"); r.outcome(1).Seen.TimedOut == aborted || (r.ran(1).Ending == wire.RanAborted) != aborted {
				t.Errorf("%s ended %s, with timed out=%t", text, r.ran(1).Ending, r.outcome(1).Seen.TimedOut)
			}
		})
	}
}

func TestAGameThatIgnoresThePauseIsShownAsItIsNow(t *testing.T) {
	test(t, func(r *rig) {
		r.locked(func() { r.ignores = 99 })
		r.play(brief)
		time.Sleep(7 * time.Second)
		if o := r.outcome(1); o.Pause.State != wire.GameRunning || o.Presses.Pause != strings.Count(r.story(), "options") || len(o.Seen.Moments) != 2 {
			t.Errorf("%+v and %+v, with tiles at %v, after %s", o.Pause, o.Presses, o.Seen.Moments, r.story())
		}
	})
}

func TestStepsBeginOnTheFirstLiveFrame(t *testing.T) {
	for _, c := range []struct {
		name, resume, steps string
		lag                 time.Duration
		story               string
		begin               time.Duration
	}{
		{"after the press", `[{"tap":"options"}]`, noPause, 120 * ms, "0 options; 80 nothing; 130 circle; 230 nothing", 130 * ms},
		{"in a spike", `[{"tap":"options"}]`, noPause, 260 * ms, "0 options; 80 nothing; 270 circle; 370 nothing", 270 * ms},
		{"beside the press", `[{"tap":"options"}]`, noPause, 20 * ms, "0 options; 30 circle + options; 80 circle; 130 nothing", 30 * ms},
		{"once every press has begun", `[{"tap":"options"},{"tap":"x"}]`, noPause, 120 * ms,
			"0 options; 80 nothing; 200 cross; 200 cross + circle; 280 circle; 300 nothing", 200 * ms},
		{"once its own button has been up", `[{"tap":"options"},{"tap":"o"}]`, noPause, 120 * ms,
			"0 options; 80 nothing; 200 circle; 280 nothing; 336 circle; 436 nothing", 336 * ms},
		{"after a rest that was written", `[{"tap":"options"},{"ms":300}]`, noPause, 120 * ms, "0 options; 80 nothing; 500 circle; 600 nothing", 500 * ms},
	} {
		t.Run(c.name, func(t *testing.T) {
			test(t, func(r *rig) {
				r.pause()
				r.macro("resume", c.resume)
				r.locked(func() { r.lag = c.lag })
				r.play(c.steps)
				r.want(time.Second, c.story, false)
				r.wantEnd(wire.RanDone, wire.Presses{Resume: 1}, wire.GameRunning)
				if ran := r.ran(2); ran.Elapsed != 100*ms || len(r.gaps) != 2 {
					t.Errorf("the steps took %v, and the history has the gaps %v", ran.Elapsed, r.gaps)
				}
			})
		})
	}
}

func TestNoReflexFiresOnTheMenu(t *testing.T) {
	test(t, func(r *rig) {
		r.pause()
		r.play(`{"steps":[{"ms":300}],` + onRumble + `}`)
		time.Sleep(100 * ms)
		r.rumble()
		time.Sleep(100 * ms)
		r.rumble()
		r.want(time.Second, "0 options; 80 nothing; 200 square; 240 nothing", false)
		if fired := all(r, func(e wire.Event) *wire.Fired { return e.Fired }); len(fired) != 1 || fired[0].At != 70*ms {
			t.Errorf("it reports %+v", fired)
		}
	})
}

func TestAShortTurnLeavesTheButtonUpBetweenResumeAndPause(t *testing.T) {
	test(t, func(r *rig) {
		r.pause()
		r.locked(func() { r.lag = 20 * ms })
		r.play(`{"steps":[{"ms":10}],"end":"pause"}`)
		r.want(2*time.Second, "0 options; 80 nothing; 136 options; 216 nothing", true)
	})
}

func TestNoStepRunsInAGameThatDidNotResume(t *testing.T) {
	test(t, func(r *rig) {
		r.pause()
		r.macro("resume", `[{"ms":200,"buttons":["triangle"],"until":`+neverTrue+`}]`)
		r.play(brief)
		time.Sleep(5 * time.Second)
		if o := r.outcome(2); r.ran(2).Ending != wire.RanTimedOut || !o.Presses.NotResumed || o.Pause.State == wire.GameRunning {
			t.Errorf("it ended %s, with %+v and %+v", r.ran(2).Ending, o.Presses, o.Pause)
		}
		r.want(0, "0 triangle; 200 nothing", true)
		if fired := all(r, func(e wire.Event) *wire.Fired { return e.Fired }); len(fired) != 1 || !fired[0].InResume || len(r.ran(2).Cues) != 1 {
			t.Errorf("it reports %+v and %+v", fired, r.ran(2))
		}
	})
}

func TestStepsInTheMenuPressNeitherMacro(t *testing.T) {
	test(t, func(r *rig) {
		r.pause()
		r.play(brief, func(turn *wire.Turn) { turn.Resume = nil })
		r.want(2*time.Second, "0 cross; 300 nothing", true)
		r.wantEnd(wire.RanDone, wire.Presses{}, wire.GamePaused)
	})
}

func TestTheOutcomeFollowsStepsThatPressThePauseButton(t *testing.T) {
	test(t, func(r *rig) {
		for _, state := range []string{wire.GamePaused, wire.GameRunning} {
			r.play(`{"steps":[{"ms":50,"buttons":["options"]}]}`, func(turn *wire.Turn) { turn.Resume, turn.Picture = nil, &wire.Look{} })
			r.want(2*time.Second, "0 options; 50 nothing", state == wire.GamePaused)
			r.wantEnd(wire.RanDone, wire.Presses{}, state)
		}
	})
}

func TestATurnWaitsForAPauseThatIsUnderWay(t *testing.T) {
	test(t, func(r *rig) {
		r.play(brief)
		time.Sleep(310 * ms)
		r.send(noPause)
		time.Sleep(3 * time.Second)
		if story := r.story(); !strings.HasPrefix(story, "0 cross; 300 nothing; 300 options; 380 nothing; ") || strings.Count(story, "options") != 2 {
			t.Error(story)
		}
		r.wantEnd(wire.RanDone, wire.Presses{Resume: 1}, wire.GameRunning)
		if first := r.outcome(1); first.Pause.State != wire.GamePaused || first.Presses != (wire.Presses{Pause: 1}) {
			t.Errorf("the first has %+v and %+v", first.Pause, first.Presses)
		}
	})
}

func TestATurnTakesOverFromStepsWithNoNeutralAndNoPause(t *testing.T) {
	test(t, func(r *rig) {
		r.play(fight)
		time.Sleep(200 * ms)
		r.send(noPause)
		r.want(2*time.Second, "0 cross; 200 circle; 300 nothing", false)
		if first := r.outcome(1); first.Presses.Cancelled != wire.RanTakenOver || len(first.Seen.JPEG) == 0 {
			t.Errorf("the first has %+v", first.Presses)
		}
	})
}

func TestWhenSheIsGoneTheNeutralComesFirstAndThenHerPause(t *testing.T) {
	for late, c := range map[string]struct {
		cut           func(*rig)
		ending, story string
	}{
		"silence": {func(r *rig) { r.release("silence") }, wire.RanReleased, "0 cross; 200 nothing; 250 options; 330 nothing"},
		"link_lost": {func(r *rig) { r.Grip.Detach(); time.Sleep(time.Second); r.Grip.Attach(r, nil) },
			wire.RanLinkLost, "0 cross; 200 nothing; 1200 options; 1280 nothing"},
		"expired": {func(r *rig) { r.Grip.Expire(clock() + 2400*ms) }, wire.RanExpiring, "0 cross; 600 nothing; 650 options; 730 nothing"},
	} {
		test(t, func(r *rig) {
			r.play(fight)
			time.Sleep(200 * ms)
			c.cut(r)
			r.want(2*time.Second, c.story, true)
			r.wantEnd(c.ending, wire.Presses{Pause: 1, Late: late}, wire.GamePaused)
		})
	}
}

func TestBlindStepsArePausedOnceAndNotClaimed(t *testing.T) {
	test(t, func(r *rig) {
		r.play(fight)
		r.locked(func() { r.dark = true })
		time.Sleep(7 * time.Second)
		var neutral, press int
		if _, err := fmt.Sscanf(r.story(), "0 cross; %d nothing; %d options;", &neutral, &press); err != nil || press-neutral < 50 || !r.paused {
			t.Error(r.story())
		}
		r.wantEnd(wire.RanBlind, wire.Presses{Pause: 1, Late: wire.RanBlind}, wire.GameUnsure)
	})
}

func TestAHangUpCutsNeitherMacroShort(t *testing.T) {
	test(t, func(r *rig) {
		r.play(brief)
		time.Sleep(310 * ms)
		r.release("hung_up")
		r.want(2*time.Second, "0 cross; 300 nothing; 300 options; 380 nothing", true)
		r.play(brief)
		time.Sleep(10 * ms)
		r.release("hung_up")
		r.want(2*time.Second, "0 options; 80 nothing; 130 options; 210 nothing", true)
		r.wantEnd(wire.RanReleased, wire.Presses{Resume: 1, Pause: 1, Late: "hung_up"}, wire.GamePaused)
	})
}

func TestNoLatePauseBeforeTheConsoleHasTheNeutral(t *testing.T) {
	test(t, func(r *rig) {
		r.play(fight)
		r.locked(func() { r.deaf = true })
		r.release("agent_left")
		r.want(2*time.Second, "0 cross; 0 nothing", false)
	})
}

func TestNoPauseThatSheDidNotAskFor(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"ms":5000,"buttons":["x"]}]}`)
		r.release("silence")
		r.want(2*time.Second, "0 cross; 0 nothing", false)
	})
}

func TestNothingIsPressedAfterAStopAtAnyMoment(t *testing.T) {
	stops := []func(*rig){
		func(r *rig) { r.release("") },
		func(r *rig) { r.stop() },
		func(r *rig) { r.Grip.Drive(wire.Drive{Epoch: r.status.Epoch}, clock()) },
	}
	for i, at := range []int{0, 40, 100, 140, 200, 220, 250, 290, 400, 1000} {
		test(t, func(r *rig) {
			r.pause()
			r.play(fight)
			gone := time.AfterFunc(199*ms, func() {
				r.locked(func() { r.ignores = 99 }) // so that the judge will order further presses
				r.release("silence")
			})
			defer gone.Stop()
			time.Sleep(time.Duration(at) * ms)
			r.story()
			stops[i%len(stops)](r)
			before := r.story()
			time.Sleep(2 * time.Second)
			after, _ := strings.CutPrefix(r.story(), before)
			if r.held != (pad.State{}) || strings.Count(after, ";") != strings.Count(after, "nothing") {
				t.Errorf("stopped at %d ms, after %q, it sent %q", at, before, after)
			}
		})
	}
}

func TestATurnJustBeforeTheExpiryResumesNothing(t *testing.T) {
	for _, text := range []string{brief, noPause} {
		test(t, func(r *rig) {
			r.pause()
			r.Grip.Expire(clock() + 2*time.Second)
			r.play(text)
			r.want(1900*ms, "", true)
			if o := r.outcome(2); r.ran(2).Ending != wire.RanExpiring || o.Pause.State != wire.GamePaused {
				t.Errorf("%s ended %s, with %+v", text, r.ran(2).Ending, o.Pause)
			}
		})
	}
}

func TestAGuardBindsThePause(t *testing.T) {
	test(t, func(r *rig) {
		r.play(brief)
		r.Grip.Guard(pad.Guards{Blocked: pad.Options})
		r.want(2*time.Second, "0 cross; 300 nothing", false)
		soFar := all(r, func(e wire.Event) *wire.Ran { return e.Ran })
		if o := r.outcome(1); o.Presses.Pause != 0 || o.Pause.State == wire.GamePaused || soFar[len(soFar)-1].HeldBack != pad.Options {
			t.Errorf("%+v, %+v, %+v", o.Presses, o.Pause, r.ran(1))
		}
	})
}

func TestAPanicInATurnLetsGoAndIsAnswered(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"ms":100,"buttons":["x"]},{"ms":100}],"end":"pause"}`, func(turn *wire.Turn) { turn.Program.Moves[1].Until = 99 })
		r.want(2*time.Second, "0 cross; 100 nothing", false)
		r.wantEnd(wire.RanBlind, wire.Presses{Cancelled: wire.RanBlind}, "")
		r.play(noPause)
		r.want(time.Second, "0 circle; 100 nothing", false)
	})
}

func TestTheBeliefOutlivesTheSessionAndFollowsTheOwner(t *testing.T) {
	var remembered wire.Belief
	last := func(r *rig) wire.Belief {
		beliefs := all(r, func(e wire.Event) *wire.Belief { return e.Belief })
		return beliefs[len(beliefs)-1]
	}
	test(t, func(r *rig) {
		r.pause()
		r.stop()
		<-r.Done()
		remembered = last(r)
	})
	test(t, func(r *rig) {
		r.locked(func() { r.paused = true })
		time.Sleep(time.Second)
		r.Remember(remembered)
		r.play(brief)
		time.Sleep(3 * time.Second)
		r.wantEnd(wire.RanDone, wire.Presses{Resume: 1, Pause: 1}, wire.GamePaused)
		r.Grip.Drive(wire.Drive{Pad: pad.State{Buttons: pad.Options}}, clock())
		if time.Sleep(2 * time.Second); last(r).State != wire.GameRunning || r.paused {
			t.Errorf("after the owner's press it believes %+v", last(r).Pause)
		}
	})
}

func TestProgressIsReportedAtABoundedRate(t *testing.T) {
	test(t, func(r *rig) {
		newest := func() (wire.Ran, int) {
			soFar := all(r, func(e wire.Event) *wire.Ran { return e.Ran })
			return soFar[len(soFar)-1], len(soFar)
		}
		r.play(`{"steps":[{"repeat":[{"ms":1,"r2":1},{"ms":1}],"times":200},{"ms":9000}]}`)
		time.Sleep(301 * ms)
		if soFar, reports := newest(); soFar.Step != 1 || soFar.Round != 151 || soFar.Rounds != 200 || reports != 7 {
			t.Errorf("%d reports, the last %+v", reports, soFar)
		}
		time.Sleep(700 * ms)
		if soFar, _ := newest(); soFar.Step != 2 || soFar.Rounds != 0 || soFar.Elapsed != time.Second {
			t.Errorf("in a long step it reports %+v", soFar)
		}
		r.release("")
		if ran := r.ran(1); ran.Step != 2 || ran.Elapsed != 1001*ms {
			t.Errorf("it ran %+v", ran)
		}
	})
}

func TestBlindLetsGoOfAHoldWithReflexes(t *testing.T) {
	test(t, func(r *rig) {
		r.play(`{"steps":[{"buttons":["o"]}],"end":"hold",` + onRumble + `}`)
		r.locked(func() { r.dark = true })
		time.Sleep(1200 * ms)
		r.rumble()
		if story := r.story(); !strings.HasSuffix(story, " nothing") || r.ran(1).Ending != wire.RanBlind {
			t.Errorf("it ended %s, after %s", r.ran(1).Ending, story)
		}
	})
}

func TestThePastShowsHerControllerAndNeverTheOwners(t *testing.T) {
	test(t, func(r *rig) {
		held := func() pad.State {
			time.Sleep(100 * ms)
			return r.Sight.See(r.t.Context(), wire.Look{Past: &wire.Past{From: -ms, To: -ms}}).Pads[0]
		}
		hers := pad.State{Buttons: pad.Cross}
		r.Play(wire.Turn{ID: 1, Program: pad.Program{Moves: []pad.Move{{State: hers, For: time.Second}}}}, clock())
		if got := held(); got != hers {
			t.Errorf("while she plays, it shows %v", got)
		}
		r.Grip.Drive(wire.Drive{Pad: pad.State{Buttons: pad.Square}}, clock())
		if got := held(); got != (pad.State{}) {
			t.Errorf("while the owner drives, it shows %v", got)
		}
	})
}

func TestAPauseAndAResumeMeasureTheLagOfAGameThatAlwaysMoves(t *testing.T) {
	for macro, want := range map[string]string{
		`[{"tap":"options"}]`:              "230ms 350ms",
		`[{"tap":"up"},{"tap":"options"}]`: "0s 200ms", // Nobody knows which press the screen answered.
	} {
		test(t, func(r *rig) {
			r.macro("pause", macro)
			r.macro("resume", macro)
			r.locked(func() { r.lag = 320 * ms })
			r.pause()
			r.locked(func() { r.lag = 260 * ms })
			r.play(`{"steps":[{"ms":100}]}`)
			time.Sleep(2 * time.Second)
			if least, longest := r.Sight.Lag(); fmt.Sprint(least, longest) != want {
				t.Errorf("with %s the lag is from %v to %v, want %s", macro, least, longest, want)
			}
		})
	}
}

func TestAnUntilEndsWithItsTurn(t *testing.T) {
	for ending, c := range map[string]struct {
		cut   func(*rig)
		story string
	}{
		wire.RanReleased: {func(r *rig) { r.release("") }, "0 cross; 300 nothing; 500 nothing"},
		wire.RanBlind:    {func(r *rig) { r.Sight.Decoding(time.Now()); r.locked(func() { r.dark = true }) }, "options"},
	} {
		test(t, func(r *rig) {
			r.play(brief, func(turn *wire.Turn) {
				turn.Program.Awaits = true
				turn.Picture = &wire.Look{UntilCue: &cue.Cue{Ask: cue.Color{Color: "red"}}, Timeout: 20 * time.Second}
			})
			time.Sleep(500 * ms)
			c.cut(r)
			time.Sleep(4 * time.Second)
			if o := r.outcome(1); r.ran(1).Ending != ending || r.ran(1).Elapsed < 500*ms || o.Seen == nil || !strings.Contains(r.story(), c.story) {
				t.Errorf("it ended %s after %q, want %s", r.ran(1).Ending, r.story(), ending)
			}
		})
	}
}

func TestPlayingWithAButtonOfThePauseMacroDoesNotDelayThePause(t *testing.T) {
	test(t, func(r *rig) {
		r.macro("pause", `[{"ms":80,"buttons":["r1","options"]}]`)
		r.play(`{"steps":[{"tap":"r1"}],"end":"pause"}`)
		r.want(2*time.Second, "0 r1; 80 nothing; 200 r1 + options; 280 nothing", true)
	})
}

func TestAResumeWhoseOwnCueTimesOutIsNotCalledUnresumed(t *testing.T) {
	test(t, func(r *rig) {
		r.pause()
		r.macro("resume", `[{"tap":"options"},{"ms":500,"until":`+neverTrue+`}]`)
		r.play(noPause)
		r.want(2*time.Second, "0 options; 80 nothing", false)
		r.wantEnd(wire.RanTimedOut, wire.Presses{Resume: 1}, wire.GameRunning)
	})
}

func TestAMacroIsJudgedByItsLateButtonToo(t *testing.T) {
	test(t, func(r *rig) {
		const slow = `[{"tap":"up"},{"ms":2800},{"tap":"options"}]`
		r.macro("pause", slow)
		r.macro("resume", slow)
		r.play(brief)
		r.want(12*time.Second, "0 cross; 300 nothing; 300 up; 380 nothing; 3300 options; 3380 nothing", true)
		r.play(noPause)
		r.want(12*time.Second, "0 up; 80 nothing; 3000 options; 3080 nothing; 3130 circle; 3230 nothing", false)
	})
}

func TestVideoThatStallsInThePauseBringsNoSecondPress(t *testing.T) {
	test(t, func(r *rig) {
		r.SetPausedCue(&cue.Cue{Ask: cue.Color{Color: "#ffffff"}}) // Only the menu has white.
		r.pause()
		r.pause()
		r.locked(func() { r.dark = true })
		time.Sleep(time.Second)
		r.play(brief)
		time.Sleep(8 * time.Second)
		r.wantEnd(wire.RanDone, wire.Presses{Resume: 1, Pause: 1}, wire.GameUnsure)
		r.locked(func() { r.dark = false })
		time.Sleep(2 * time.Second)
		r.pause()
	})
}
