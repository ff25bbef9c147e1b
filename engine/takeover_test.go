package engine

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const browser = "a sign-in's token"

var heldByDad = pad.State{Buttons: pad.PS | pad.Cross}

// A drivingPage is Dad's page in a takeover.
type drivingPage struct {
	*Takeover
	h     *house
	began time.Duration
}

func (h *house) signIn() {
	must(h.SignIns().Commit(browser, []byte("dad"), time.Now().AddDate(1, 0, 0)))
}

func (h *house) tryTakeOver() (*drivingPage, Answer) {
	taken, err := h.TakeOver(Dad(), browser)
	d := &drivingPage{taken, h, h.now()}
	if err == nil {
		d.send(pad.State{}, 0)
	}
	return d, answer(Result{}, err)
}

// driving opens a session and has Dad hold something in it.
func (h *house) driving() *drivingPage {
	h.t.Helper()
	h.signIn()
	h.playing()
	d, a := h.tryTakeOver()
	h.want("", a)
	d.lands(heldByDad, 0, true)
	return d
}

func (d *drivingPage) send(state pad.State, age time.Duration) {
	d.Drive(state, d.h.now()-d.began-age)
	synctest.Wait()
}

// lands sends a state, and checks whether the console then holds anything.
func (d *drivingPage) lands(state pad.State, age time.Duration, want bool) {
	d.h.t.Helper()
	if d.send(state, age); d.h.console.get().held != want {
		d.h.t.Fatalf("after %v, %v old, the console has held=%t", state, age, !want)
	}
}

func TestWhatEndsATakeover(t *testing.T) {
	for cause, ends := range map[string][]func(*house, *drivingPage){
		"session_ended": {func(h *house, _ *drivingPage) { h.StopAll(Someone("page")) }, func(h *house, _ *drivingPage) { h.SwitchOn(Dad()) }},
		"let_go":        {func(h *house, _ *drivingPage) { h.LetGo(h.pippa) }},
		"manual":        {func(h *house, _ *drivingPage) { h.Manual(Someone("page")) }},
		"handed_back":   {func(h *house, _ *drivingPage) { h.did(h.Resume(Dad())) }},
		"another_page":  {func(h *house, _ *drivingPage) { h.tryTakeOver() }},
		"page_left":     {func(_ *house, d *drivingPage) { d.End(PageLeft) }},
		"page_silent":   {func(h *house, _ *drivingPage) { h.pass(10 * time.Second) }},
		"signed_out": {
			func(h *house, _ *drivingPage) { h.breakTable("INSERT ON activity"); _ = h.SignIns().Delete(browser) },
			func(h *house, _ *drivingPage) { h.did(h.SetPIN(Dad(), "another one")) },
		},
		"too_many": {func(_ *house, d *drivingPage) {
			for range 198 { // after the two that began it
				d.lands(heldByDad, 0, true)
			}
		}},
	} {
		for _, end := range ends {
			t.Run(cause, func(t *testing.T) {
				inHouse(t, func(h *house) {
					d := h.driving()
					if play := h.State().Play; !play.TakenOver || play.Held != heldByDad || h.State().Mode != info.ModeManual {
						t.Fatalf("the state is %+v", play)
					}
					end(h, d)
					d.lands(heldByDad, 0, false)
					d.lands(pad.State{}, 0, false)
					d.lands(heldByDad, 0, false)
					h.mend()
					h.pass(5 * time.Second)
					if row := h.rows(kind.Takeover)[0]; row.Code != cause || row.Who != DadName || !strings.Contains(row.Detail, " s: cross, ps. ") || d.Pulse().Farewell == "" {
						t.Errorf("the row is %+v, and the page is told %q", row, d.Pulse().Farewell)
					}
				})
			})
		}
	}
}

func TestAfterAStallNothingLandsUntilAllIsLetGo(t *testing.T) {
	for name, stall := range map[string]func(*house, *drivingPage){
		"silence": func(h *house, _ *drivingPage) {
			h.jump(499 * time.Millisecond)
			h.wantHeld()
			if h.jump(time.Millisecond); h.console.get().held {
				t.Error("it is held after 500 ms")
			}
		},
		"a late state": func(_ *house, d *drivingPage) {
			d.lands(heldByDad, 499*time.Millisecond, true)
			d.lands(heldByDad, 500*time.Millisecond, false)
		},
		"the hands let go": func(h *house, _ *drivingPage) {
			hands := h.console.get().hands
			hands.acts <- func() {
				hands.status.Epoch.Hands++
				hands.say(wire.Event{Status: new(hands.status)})
			}
			synctest.Wait()
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				d := h.driving()
				stall(h, d)
				d.lands(heldByDad, 0, false)
				d.lands(pad.State{}, time.Second, false)
				d.lands(heldByDad, 0, false)
				d.lands(pad.State{}, 0, false)
				d.lands(heldByDad, 0, true)
				if lapses := d.Pulse().Lapses; lapses != 1 {
					t.Errorf("the page is told of %d lapses", lapses)
				}
			})
		})
	}
}

func TestATakeoverTakesProofAndARow(t *testing.T) {
	inHouse(t, func(h *house) {
		_, a := h.tryTakeOver()
		h.want(code.NoSession, a)
		h.playing()
		_, a = h.tryTakeOver()
		h.want(code.DadOnly, a) // the sign-in is gone
		h.signIn()
		_, err := h.TakeOver(h.pippa, browser)
		h.want(code.DadOnly, answer(Result{}, err))
		h.did(h.Resume(Dad()))
		h.want("", h.hold())
		h.breakTable("INSERT ON activity")
		_, a = h.tryTakeOver()
		h.want(code.StoreFailed, a)
		if synctest.Wait(); h.console.get().held || h.State().Play.TakenOver || h.State().Mode != info.ModeManual {
			t.Errorf("with the store down it should let go and no more: %+v", h.State().Play)
		}
	})
}

func TestAStopOvertakesATakeoverThatIsBeingLogged(t *testing.T) {
	for name, stop := range map[string]func(*house){
		"let_go":    func(h *house) { h.LetGo(h.pippa) },
		"Hand back": func(h *house) { h.did(h.Resume(Dad())) },
		"Stop eyes": func(h *house) { h.StopWatch(Someone("page")) },
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.signIn()
				h.playing()
				c, err := h.claim(Dad())
				must(err)
				stop(h)
				taken, err := h.redeem(Dad(), c, browser)
				must(err)
				d := &drivingPage{taken, h, h.now()}
				d.lands(pad.State{}, 0, false)
				d.lands(heldByDad, 0, false)
			})
		})
	}
}

func TestSheHearsOnceWhatHeDidAndShowed(t *testing.T) {
	wait := func(h *house) Answer {
		return h.call(func(by Actor) (Result, error) { return h.Wait(context.Background(), by, Wait{For: 20 * time.Second}) })
	}
	for name, next := range map[string]func(*house) Answer{"wait": wait, "play": (*house).hold} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.signIn()
				h.playing()
				h.want("", h.input(PlayRequest{Session: "1", Wait: true, Sequence: pad.Sequence{Steps: []pad.Step{{Tap: "cross"}}, End: "pause"}}))
				d, _ := h.tryTakeOver()
				h.want(code.BadArgs, answer(h.SaveDemonstration(Dad(), "hop", "")))
				tap := func(button pad.Buttons) {
					d.send(pad.State{Buttons: button}, 0)
					h.pass(300 * time.Millisecond)
					d.send(pad.State{}, 0)
				}
				paused := h.State().Play.Paused
				if tap(pad.Options); !paused || h.State().Play.Paused {
					t.Error("the game should count as paused until his first press")
				}
				h.did(h.MarkStart(Dad()))
				tap(pad.Circle)
				h.did(h.SaveDemonstration(Dad(), " wall  jump ", ""))
				tap(pad.Circle | pad.R1)
				h.want(code.PlaybookChanged, answer(h.SaveDemonstration(Dad(), "Wall_Jump", "")))
				if book, _ := h.Playbook("lantern"); len(book.Macros) != 1 || book.Entries()[0].Text != `[{"ms": 300, "buttons": ["circle"]}]` {
					t.Errorf("the playbook has %+v", book.Entries())
				}
				h.did(h.Resume(Dad()))
				const told = "Dad played for 0.9 s: circle ×2, options, r1. Dad saved 1 macro for you: “wall jump”. "
				a := next(h)
				if !strings.HasPrefix(a.Summary, told) || name == "wait" && (a.Image == nil || !strings.Contains(string(a.Data), `"woke":"handed_back"`)) {
					t.Errorf("she is told %q, with %s", a.Summary, a.Data)
				}
				if again := next(h); strings.Contains(again.Summary, "Dad") {
					t.Errorf("and then %q", again.Summary)
				}
				h.did(h.Undo(Dad(), h.rows(kind.Playbook)[0].ID))
				if book, _ := h.Playbook("lantern"); len(book.Macros) != 0 {
					t.Errorf("Undo left %+v", book.Entries())
				}
			})
		})
	}
}
