package engine

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

func (h *house) another() Actor {
	by, err := h.Agent("pippa", "claude", "43")
	must(err)
	return by
}

func (h *house) status(by Actor) Answer {
	return h.Serve(context.Background(), by, Call{Action: "status", Polled: true}, func(by Actor) (Result, error) {
		_, result := h.Status(by)
		return result, nil
	})
}

func (h *house) wantLetGo(cause string) {
	h.t.Helper()
	h.pass(0)
	if c, p := h.console.get(), h.State().Play; c.held || !c.connected || p == nil || p.LetGo != cause {
		h.t.Fatalf("held=%t connected=%t in %+v, want it let go for %s", c.held, c.connected, p, cause)
	}
}

func TestSilenceLetsGoAndKeepsTheSession(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.jump(time.Minute)
		h.status(h.pippa)
		h.jump(2*time.Minute - time.Nanosecond)
		h.status(h.another()) // which does not mind her input
		h.wantHeld()
		h.jump(time.Nanosecond)
		h.wantLetGo("silence")
		if first, second := h.status(h.pippa), h.status(h.pippa); !strings.Contains(first.Summary, "silence_seconds") || strings.Contains(second.Summary, "silence") {
			t.Errorf("she is told %q, and then %q", first.Summary, second.Summary)
		}
		h.jump(10 * time.Minute)
		if rows := h.rows(kind.LetGo); len(rows) != 1 || rows[0].Code != "silence" || rows[0].Session != 1 {
			t.Errorf("the log says %+v", rows)
		}
		if played := h.hold(); !played.OK || !strings.Contains(played.Summary, "silence_seconds") {
			t.Errorf("after a status that her client may have kept to itself, play answers %q", played.Summary)
		}
		answered := h.keepCalling()
		h.jump(10 * time.Minute)
		h.wantHeld()
		answered()
	})
}

func TestHangingUpLetsGoOnlyWhileTheCallWaits(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		answered, hangUp := context.WithCancel(context.Background())
		h.want("", h.inputAs(answered, h.pippa, holdCross("1")))
		hangUp()
		h.wantHeld()

		h.console.set(func(c *consoleState) { c.running = true })
		waiting, hangUp := context.WithCancel(context.Background())
		call := meanwhile(func() Answer { return h.inputAs(waiting, h.pippa, holdCross("1")) })
		h.wantHeld()
		hangUp()
		call()
		h.wantLetGo("hung_up")
	})
}

func TestALeavingClientLetsGoOnlyOfItsOwnInput(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.Leave(h.another())
		h.Leave(Someone("door"))
		h.wantHeld()
		h.Leave(h.pippa)
		h.wantLetGo("agent_left")
	})
}

func TestInputRefusedForTheStoreLetsGo(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.breakTable("INSERT ON receipts")
		h.status(h.pippa)
		h.wantHeld()
		h.want("store_failed", h.input(PlayRequest{Session: "1", Sequence: pad.Sequence{Steps: []pad.Step{{MS: new(10)}}}}))
		h.wantLetGo("store_failed")
	})
}

func TestWholeController(t *testing.T) {
	pressPS := func(h *house) Answer {
		in := holdCross(h.status(h.pippa).ID)
		in.Sequence.Steps[0].Buttons = []string{"ps", "create"}
		return h.input(in)
	}
	ask := func(h *house, r Request) int64 {
		r.WholeController = true
		h.did(h.AskDad(context.Background(), h.pippa, r, 0))
		return h.State().Cards[0].ID
	}
	lantern := Request{Console: info.Practice, Title: "Lantern"}
	for name, c := range map[string]struct {
		open func(*house)
		free bool
	}{
		"by default":  {(*house).playing, false},
		"she says so": {func(h *house) { h.say(goOn, "play", 0); h.open(Open{Instruction: goOn, WholeController: true}) }, false},
		"Solo": {func(h *house) {
			h.did(h.OpenPlay(Dad(), Open{Console: info.Practice, Title: "Lantern", WholeController: true}))
		}, true},
		"a word": {func(h *house) {
			h.did(h.Say(Dad(), Saying{Text: goOn, Allows: "play", WholeController: true}))
			h.open(Open{Instruction: goOn})
		}, true},
		"as she asked":   {func(h *house) { h.did(h.Approve(Dad(), ask(h, lantern), nil)) }, true},
		"tick taken off": {func(h *house) { h.did(h.Approve(Dad(), ask(h, lantern), new(false))) }, false},
		"only asked":     {func(h *house) { h.playing(); ask(h, Request{}) }, false},
		"in mid-session": {func(h *house) { h.playing(); h.did(h.Approve(Dad(), ask(h, Request{}), nil)) }, true},
		"asked in the session before": {func(h *house) {
			h.playing()
			card := ask(h, lantern)
			h.StopPlay(h.pippa)
			h.playing()
			h.want("not_found", answer(h.Approve(Dad(), card, nil)))
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				c.open(h)
				a, blocked := pressPS(h), h.console.get().guards.Blocked
				if a.OK != c.free || (blocked == 0) != c.free || !c.free && !strings.Contains(a.Summary, `"whole_controller": true`) {
					t.Fatalf("she is told %q, and the hands block %v", a.Summary, blocked.Names())
				}
				h.StopPlay(h.pippa)
				h.playing()
				h.want("button_blocked", pressPS(h))
			})
		})
	}
}

func TestEveryStopSaysWhetherTheConsoleConfirmed(t *testing.T) {
	stops := map[string]func(*Engine, Actor) Result{
		"Stop now": (*Engine).StopAll, "close_play": (*Engine).StopPlay, "let_go": (*Engine).LetGo, "Manual": (*Engine).Manual, "switch": (*Engine).SwitchOn,
	}
	links := map[string]func(*consoleState){
		"confirmed": func(*consoleState) {}, "unconfirmed": func(c *consoleState) { c.unreachable = true }, "unconfirmed, frozen": func(c *consoleState) { c.frozen = true },
	}
	for name, stop := range stops {
		for link, change := range links {
			t.Run(name+", "+link, func(t *testing.T) {
				inHouse(t, func(h *house) {
					want, _, _ := strings.Cut(link, ",")
					h.playing()
					h.console.set(change)
					for press := range 2 {
						pressed := time.Now()
						a := h.call(func(by Actor) (Result, error) { return stop(h.Engine, by), nil })
						var data info.Stopped
						must(json.Unmarshal(a.Data, &data))
						if warned := strings.Contains(a.Summary, "WARNING: the console"); data.Release != want || warned != (want == info.Unconfirmed) || time.Since(pressed) > time.Second {
							t.Errorf("press %d is answered %s, %q after %v", press+1, a.Data, a.Summary, time.Since(pressed))
						}
					}
					h.pass(200 * time.Millisecond)
					if p := h.State().Play; p != nil && p.Release != want || (len(h.rows(kind.Unconfirmed)) > 0) != (want == info.Unconfirmed) {
						t.Errorf("status has %+v, and the log the warnings %+v", p, h.rows(kind.Unconfirmed))
					}
					if want == info.Unconfirmed && (strings.Contains(h.status(h.pippa).Summary, "holding nothing") || h.count("receipts WHERE summary LIKE '%et go%' AND summary NOT LIKE '%WARNING%'") > 0) {
						t.Errorf("status says %q, or a receipt says that it was let go", h.status(h.pippa).Summary)
					}
				})
			})
		}
	}
}

func TestAReleaseIsConfirmedWhenTheLinkReturns(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		h.console.set(func(c *consoleState) { c.unreachable = true })
		h.Manual(Dad())
		h.console.set(func(c *consoleState) { c.unreachable = false })
		h.pass(wire.BeatEvery)
		if p := h.State().Play; p.Release != info.Confirmed || len(h.rows(kind.Unconfirmed)) != 1 || len(h.rows(kind.Link)) != 1 {
			t.Errorf("status has %+v, and the log %+v", p, h.rows(""))
		}
	})
}

func TestTheRecordSaysHowFarASequenceGot(t *testing.T) {
	for why, cut := range map[string]func(*house){
		"the session ended (stop_pressed)": func(h *house) { h.StopAll(Someone("page")) },
		"Oriel was switched to Manual":     func(h *house) { h.Manual(Dad()) },
		"the controller was let go":        func(h *house) { h.LetGo(h.pippa) },
		"a newer input took over":          func(h *house) { h.input(PlayRequest{Session: "1", Sequence: holdCross("1").Sequence}) },
	} {
		inHouse(t, func(h *house) {
			h.want("", h.solo(5))
			h.console.set(func(c *consoleState) { c.running = true })
			h.want("", h.input(PlayRequest{Session: "1", Sequence: pad.Sequence{Steps: []pad.Step{{MS: new(3000), LeftStick: []float64{1, 0}}, {Tap: "triangle"}}}}))
			if row := h.rows(kind.Input)[0]; !strings.HasPrefix(row.Detail, "Began to play") {
				t.Errorf("while it runs the row says %q", row.Detail)
			}
			cut(h)
			row := h.rows(kind.Input)[0]
			receipt, _, err := h.Log().Receipt(row.Receipt)
			must(err)
			if want := "Cut short after 300 ms, in step 1 of 2, because " + why + "."; !strings.HasPrefix(row.Detail, want) || !strings.HasPrefix(receipt.Summary, want) {
				t.Errorf("the row says %q and the receipt %q, want %q", row.Detail, receipt.Summary, want)
			}
		})
	}
}

func TestPlaySaysWhyItHasNoPictureOrNotItsLast(t *testing.T) {
	inHouse(t, func(h *house) {
		h.playing()
		in := holdCross("1")
		in.Look = true
		h.console.set(func(c *consoleState) { c.dark = true })
		if a := h.input(in); !a.OK || a.Image != nil || !strings.Contains(a.Summary, "no picture (no_frame)") || !strings.Contains(string(a.Data), `"no_picture":{"code":"no_frame"`) {
			t.Errorf("with no frame she is told %q, %s", a.Summary, a.Data)
		}
		in.Moments = 4
		h.console.set(func(c *consoleState) { c.dark, c.running = false, true })
		if a := h.input(in); a.Image == nil || !strings.Contains(a.Summary, "call wait") {
			t.Errorf("of steps that outlast the call she is told %q", a.Summary)
		}
	})
}
