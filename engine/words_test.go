package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/unicode/norm"

	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

func TestDadsWordIsChecked(t *testing.T) {
	const korean = "피파야, 랜턴을 한 시간 해도 돼"
	for name, c := range map[string]struct {
		said, allows string
		minutes      int
		open         Open
		code, title  string
	}{
		"as he wrote it":                    {goOn, "play", 0, Open{Instruction: goOn}, "", "Lantern"},
		"in other case and spaces":          {goOn, "Play", 0, Open{Instruction: " GO ON,\r\nplay  lantern for an hour ", Title: "LANTERN"}, "", "Lantern"},
		"Korean, decomposed":                {korean, "play", 0, Open{Instruction: norm.NFD.String(korean), Title: "랜턴"}, "", "랜턴"},
		"all of his minutes":                {goOn, "play", 30, Open{Instruction: goOn, Minutes: new(30)}, "", "Lantern"},
		"no instruction":                    {goOn, "play", 0, Open{}, "needs_word", ""},
		"never said":                        {goOn, "play", 0, Open{Instruction: "play Lantern all night"}, "word_not_found", ""},
		"part of a message":                 {"don't play Lantern", "play", 0, Open{Instruction: "play Lantern"}, "word_not_found", ""},
		"the start of a message":            {"play Lantern tomorrow", "play", 0, Open{Instruction: "play Lantern"}, "word_not_found", ""},
		"unmarked":                          {goOn, "", 0, Open{Instruction: goOn}, "word_not_for_this", ""},
		"marked for eyes":                   {goOn, "eyes", 0, Open{Instruction: goOn}, "word_not_for_this", ""},
		"past his minutes":                  {goOn, "play", 30, Open{Instruction: goOn, Minutes: new(31)}, "too_long", ""},
		"the longest":                       {goOn, "play", 480, Open{Instruction: goOn, Minutes: new(480)}, "", "Lantern"},
		"past the longest":                  {goOn, "play", 480, Open{Instruction: goOn, Minutes: new(481)}, "too_long", ""},
		"past the default, with none given": {goOn, "play", 0, Open{Instruction: goOn, Minutes: new(61)}, "too_long", ""},
		"a word of his that is no title":    {goOn, "play", 0, Open{Instruction: goOn, Title: "an hour"}, "title_not_in_word", ""},
		"no minutes at all":                 {goOn, "play", 0, Open{Instruction: goOn, Minutes: new(0)}, "bad_args", ""},
		"another title":                     {goOn, "play", 0, Open{Instruction: goOn, Title: "Elden Ring"}, "title_not_in_word", ""},
		"part of his title":                 {goOn, "play", 0, Open{Instruction: goOn, Title: "Lan"}, "title_not_in_word", ""},
		"an unknown console":                {goOn, "play", 0, Open{Instruction: goOn, Console: "den"}, "not_paired", ""},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.say(c.said, c.allows, c.minutes)
				h.want(c.code, h.open(c.open))
				if c.code == "" {
					if got := h.State().Play; got.Title != c.title || got.Words != c.said {
						t.Errorf("opened %q on %q", got.Title, got.Words)
					}
					return
				}
				rows := h.rows(kind.OpenRefused)
				if len(rows) != 1 || rows[0].Code != c.code || rows[0].Receipt == 0 || !strings.Contains(rows[0].Detail, c.open.Instruction) {
					t.Errorf("the refusal left %+v", rows)
				}
				if h.console.get().starts != 0 {
					t.Error("a refused open started the hands")
				}
			})
		})
	}
}

func TestDefaultSpanFitsTheWordAndTheGuards(t *testing.T) {
	for _, c := range []struct {
		word int
		most string
		want time.Duration
	}{{0, "480", time.Hour}, {20, "480", 20 * time.Minute}, {90, "480", time.Hour}, {20, "5", 5 * time.Minute}} {
		inHouse(t, func(h *house) {
			h.did(h.SetSetting(h.pippa, "play_max_minutes", c.most))
			h.say(goOn, "play", c.word)
			h.want("", h.open(Open{Instruction: goOn}))
			if p := h.State().Play; p.ExpiresAt.Sub(p.OpenedAt.Time) != c.want {
				t.Errorf("%+v: opened for %v", c, p.ExpiresAt.Sub(p.OpenedAt.Time))
			}
		})
	}
}

func TestWordLastsTenMinutes(t *testing.T) {
	for age, code := range map[time.Duration]string{10 * time.Minute: "", 10*time.Minute + time.Nanosecond: "word_stale"} {
		inHouse(t, func(h *house) {
			h.say(goOn, "play", 0)
			h.jump(age)
			if listed := len(h.State().Words) == 1; listed != (code == "") {
				t.Errorf("at %v status lists it: %t", age, listed)
			}
			h.did(h.SetSetting(Dad(), "word_minutes", "60")) // which revives nothing
			h.want(code, h.open(Open{Instruction: goOn}))
		})
	}
}

func TestWordOpensOnce(t *testing.T) {
	inHouse(t, func(h *house) {
		h.console.set(func(c *consoleState) { c.connectTime = time.Second })
		h.say(goOn, "play", 0)
		first := meanwhile(func() Answer { return h.open(Open{Instruction: goOn}) })
		h.want("already_open", h.open(Open{Instruction: goOn}))
		h.want("", first())
		h.want("already_open", h.solo(5))
		h.StopPlay(h.pippa)
		h.want("word_spent", h.open(Open{Instruction: goOn}))
		h.restart()
		h.want("word_spent", h.open(Open{Instruction: goOn}))
		h.say(goOn, "play", 0)
		h.want("", h.open(Open{Instruction: goOn}))
	})
}

// Two eyes can be opening at once, so nothing but the word itself keeps it from opening both.
func TestWordIsHeldWhileItOpens(t *testing.T) {
	inHouse(t, func(h *house) {
		h.say("Have a look", "eyes", 0)
		admit := func() (gate.Grant, error) {
			return h.admit(h.pippa, Open{Instruction: "Have a look"}, askToLook(nil), func(*gate.Locked, gate.Grant) error { return nil })
		}
		first, err := admit()
		h.want("", answer(Result{}, err))
		_, err = admit()
		h.want("already_open", answer(Result{}, err))
		h.gate.Return(first)
		_, err = admit()
		h.want("", answer(Result{}, err))
	})
}

func TestFailedOpenKeepsTheWord(t *testing.T) {
	inHouse(t, func(h *house) {
		h.say(goOn, "play", 0)
		h.console.set(func(c *consoleState) { c.refusal = &wire.Failure{Code: "console_asleep", Reason: "It is asleep."} })
		h.want("console_asleep", h.open(Open{Instruction: goOn}))
		if st := h.State(); st.LastEnd != nil || st.Connecting != nil || h.count("sessions") != 0 {
			t.Errorf("a failed open left a session: %+v", st)
		}
		h.console.set(func(c *consoleState) { c.refusal = nil })
		h.want("", h.open(Open{Instruction: goOn}))
	})
}

func (h *house) ask(wait time.Duration) Answer {
	return h.call(func(by Actor) (Result, error) {
		return h.AskDad(context.Background(), by, Request{Console: info.Practice, Title: "Lantern", Why: "to finish it"}, wait)
	})
}

func TestStopsVoidWordsAndCards(t *testing.T) {
	visitor := Someone("page")
	for name, c := range map[string]struct {
		stop  func(*house)
		voids bool
	}{
		"Stop now":       {func(h *house) { h.StopAll(visitor) }, true},
		"stop play":      {func(h *house) { h.StopPlay(visitor) }, true},
		"close eyes":     {func(h *house) { h.CloseEyes(visitor) }, true},
		"stop recording": {func(h *house) { h.StopWatch(visitor) }, true},
		"park":           {func(h *house) { h.Park(visitor) }, true},
		"Manual":         {func(h *house) { h.Manual(visitor); h.did(h.Resume(Dad())) }, true},
		"the switch":     {func(h *house) { h.SwitchOn(visitor); h.did(h.SwitchOff(Dad())) }, true},
		"a restart":      {(*house).restart, true},
		"the outside switch": {func(h *house) {
			h.outside.set(info.On)
			h.pass(2 * time.Second)
			h.outside.set(info.Off)
		}, true},
		"going off air": {func(h *house) {
			h.air.set(info.On)
			h.want("", h.solo(5))
			h.pass(time.Second)
			h.air.set(info.Off)
			h.pass(time.Second)
		}, true},
		"the hands ending": {func(h *house) {
			h.want("", h.solo(5))
			h.console.get().hands.quit <- &wire.Failure{Code: "console_closed", Reason: "Someone took over."}
			h.pass(0)
		}, true},
		"her own close":  {func(h *house) { h.want("", h.solo(5)); h.StopPlay(h.pippa) }, false},
		"her own let go": {func(h *house) { h.LetGo(h.pippa); h.CloseEyes(h.pippa) }, false},
		"an expiry":      {func(h *house) { h.want("", h.solo(1)); h.jump(time.Minute) }, false},
		"saying stop":    {func(h *house) { h.say("stop", "", 0); h.say("그만", "", 0) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.say(goOn, "play", 0)
				h.want("", h.ask(0))
				card := h.State().Cards[0].ID
				c.stop(h)
				if !c.voids {
					h.want("", h.open(Open{Instruction: goOn}))
					h.StopPlay(h.pippa)
					h.did(h.Approve(Dad(), card, nil))
					return
				}
				h.want("word_stale", h.open(Open{Instruction: goOn}))
				h.want("not_found", answer(h.Approve(Dad(), card, nil)))
				if rows := h.rows(kind.WordsVoided); len(rows) != 1 {
					t.Errorf("voiding left %d rows", len(rows))
				}
			}, outsideSignals)
		})
	}
}

func TestOnlyDadLoosens(t *testing.T) {
	inHouse(t, func(h *house) {
		key, err := h.AddFace(Dad(), "tablet", []string{"words"})
		must(err)
		face, err := h.Face("", key, ScopeWords)
		must(err)
		h.want("", h.ask(0))
		unnamed, _ := h.Agent("", "", "")
		card, ctx := h.State().Cards[0].ID, context.Background()
		for _, by := range []Actor{h.pippa, Someone("page"), unnamed, face} {
			_, faceErr := h.AddFace(by, "mine", []string{"solo"})
			_, overrideErr := h.HoldForDeploy(by, "because")
			for _, a := range []Answer{
				answer(h.Approve(by, card, nil)), answer(h.Decline(by, card)), answer(h.Resume(by)), answer(h.SwitchOff(by)),
				answer(h.Extend(by, 5)), answer(h.SetOnAir(by, true)), answer(h.SetPIN(by, "new pin 1")), answer(h.Passcode(by, "1234")),
				answer(h.Pair(ctx, by, "127.0.0.1", "1", "12345678", "den")), answer(h.Forget(by, "den")), answer(h.RevokeFace(by, 1)),
				answer(h.Publish(by, 1)), answer(h.DeleteRecording(by, 1)), answer(h.UninstallRelay(by)), answer(h.RetrySignals(by)),
				answer(h.InstallRelay(ctx, by, RelayOptions{KeysFile: h.dir + "/keys", Port: 1})),
				answer(Result{}, faceErr), answer(Result{}, overrideErr),
			} {
				h.want("dad_only", a)
			}
			h.want("needs_word", answer(h.OpenPlay(by, Open{Console: info.Practice, Title: "Lantern"})))
		}
		h.want("dad_only", answer(h.Say(h.pippa, Saying{Text: goOn, Allows: "play"})))
		_, err = h.Face("", key, ScopeSolo)
		h.want("dad_only", answer(Result{}, err))
		h.did(h.Say(face, Saying{Text: goOn, Allows: "play"}))
		h.did(h.RevokeFace(Dad(), 1))
		_, err = h.Face("", key, ScopeWords)
		h.want("bad_key", answer(Result{}, err))
	})
}

func TestAgentCannotPassForDad(t *testing.T) {
	inHouse(t, func(h *house) {
		h.did(h.SetSetting(Dad(), "owner_name", "아빠"))
		for _, name := range []string{"dad", " DAD ", "dad (face tablet)", "d\u0430d", "ｄａｄ", "d\u200bad", "d.a.d", "ᴅᴀᴅ", "ᎠᎪᎠ", "dád", "\u3164dad", "0riel", "orieI", "Oriel", "someone", "아빠"} {
			if by, err := h.Agent(name, "", ""); err == nil {
				t.Errorf("%q was let in as %s", name, by)
			}
		}
		for _, name := range []string{"pippa", "피파", "daddy-long-legs", "Оля", "Zoë", "ariel", "codex"} {
			if _, err := h.Agent(name, "claude", "1"); err != nil {
				t.Errorf("%q: %v", name, err)
			}
		}
		if h.pippa.String() != "pippa (claude, conversation 42)" {
			t.Errorf("her label is %q", h.pippa)
		}
	})
}

func TestCards(t *testing.T) {
	inHouse(t, func(h *house) {
		waiting := meanwhile(func() Answer { return h.ask(time.Minute) })
		h.did(h.Approve(Dad(), h.State().Cards[0].ID, nil))
		if a := waiting(); !strings.Contains(string(a.Data), `"answer":"approved","session":"1"`) {
			t.Errorf("after Approve she is told %s", a.Data)
		}

		asked := time.Now()
		if a := h.ask(time.Minute); time.Since(asked) != 25*time.Second || !strings.Contains(string(a.Data), `"answer":"open"`) {
			t.Errorf("unanswered, she waited %v and is told %s", time.Since(asked), a.Data)
		} else if !strings.Contains(a.Summary, "A session is open already") {
			t.Errorf("asking during play, she is told %q", a.Summary)
		}
		card := h.State().Cards[0].ID
		h.want("already_open", answer(h.Approve(Dad(), card, nil)))
		h.did(h.Decline(Dad(), card)) // so the refusal left it open
		h.StopPlay(h.pippa)
		h.want("not_found", answer(h.Approve(Dad(), card, nil)))
		approved := h.State().Answered[1].ID
		if a := answer(h.AwaitDad(context.Background(), h.pippa, approved, 0)); !strings.Contains(a.Summary, "has since ended") || strings.Contains(string(a.Data), `"session"`) {
			t.Errorf("of an approval whose session is over she is told %q, with %s", a.Summary, a.Data)
		}

		for range 5 {
			h.want("", h.ask(0))
		}
		h.want("too_many", h.ask(0))
		if h.jump(10 * time.Minute); len(h.State().Cards) != 5 {
			t.Error("cards expired early")
		}
		card = h.State().Cards[0].ID
		h.jump(time.Nanosecond)
		h.want("not_found", answer(h.Approve(Dad(), card, nil)))
	})
}

func TestAFailedApproveTellsWhoeverAsked(t *testing.T) {
	inHouse(t, func(h *house) {
		waiting := meanwhile(func() Answer { return h.ask(time.Minute) })
		h.console.set(func(c *consoleState) { c.refusal = &wire.Failure{Code: "console_asleep", Reason: "It is asleep."} })
		asked, card := time.Now(), h.State().Cards[0].ID
		h.want("console_asleep", answer(h.Approve(Dad(), card, nil)))
		if a := waiting(); time.Since(asked) > 0 || !strings.Contains(a.Summary, "It is asleep.") || !strings.Contains(string(a.Data), `"code":"console_asleep"`) {
			t.Errorf("after %v she is told %q, with %s", time.Since(asked), a.Summary, a.Data)
		}
		again := meanwhile(func() Answer { return answer(h.AwaitDad(context.Background(), h.pippa, 0, time.Minute)) })
		h.console.set(func(c *consoleState) { c.refusal = nil })
		h.did(h.Approve(Dad(), card, nil))
		if a := again(); !strings.Contains(string(a.Data), `"answer":"approved"`) {
			t.Errorf("waiting on, she is told %s", a.Data)
		}
	})
}

func TestCoachingRidesUntilHeard(t *testing.T) {
	inHouse(t, func(h *house) {
		h.say("nice jump", "", 0)
		h.say("왼쪽으로 가", "", 0)
		h.say(goOn, "play", 0)
		h.Hear(h.pippa, []int64{1, 99})
		h.restart()
		if got := h.State().Unheard; len(got) != 1 || got[0] != (info.Coaching{ID: 2, Text: "왼쪽으로 가"}) {
			t.Errorf("unheard: %v", got)
		}
	})
}
