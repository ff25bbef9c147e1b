package engine

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const longRun = `{"steps": [{"ms": 50000, "buttons": ["cross"], "until": {"color": "red"}}, {"repeat": [{"tap": "up"}], "times": 9}],
	"reflexes": [{"when": {"rumble": true}, "do": [{"tap": "circle"}]}]}`

func firings(n int) []pad.Event {
	return slices.Repeat([]pad.Event{{Kind: pad.ReflexFired, Reflex: 1, Cue: 1}}, n)
}

func (h *house) wantSaid(said string, phrases ...string) {
	h.t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			h.t.Fatalf("%q is not in: %s", phrase, said)
		}
	}
}

// lastInput is the newest input on the record. Its receipt must say what its row does.
func (h *house) lastInput() info.InputRow {
	h.t.Helper()
	h.pass(0)
	rows, _, err := h.Log().InputPage(1, 0, 1)
	must(err)
	receipt, _, err := h.Log().Receipt(rows[0].Receipt)
	must(err)
	h.wantSaid(receipt.Summary, rows[0].Detail)
	return rows[0]
}

func TestAPlayThatDoesNotWaitAnswersAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		ask        func(*PlayRequest)
		now, later bool // there is a picture
	}{
		"plain":   {ask: func(*PlayRequest) {}},
		"look":    {ask: func(in *PlayRequest) { in.Look = true }, now: true},
		"until":   {ask: func(in *PlayRequest) { in.Until = &cue.Cue{Name: "settled"} }, now: true, later: true},
		"moments": {ask: func(in *PlayRequest) { in.Moments = 3 }, now: true, later: true},
		"pause":   {ask: func(in *PlayRequest) { in.Look, in.Sequence.End = true, "pause" }, now: true, later: true},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.want("", h.solo(30))
				in, began := h.written(longRun), time.Now()
				c.ask(&in)
				a := h.input(in)
				if played := decoded[info.Played](a.Data); time.Since(began) != 0 || played.Ending != "running" || (a.Image != nil) != c.now || !slices.Contains(played.Pad.Buttons, "cross") {
					t.Errorf("after %v, with picture %t: %s", time.Since(began), a.Image != nil, a.Data)
				}
				woken := h.waiting(Wait{})
				h.console.finish(wire.RanDone)
				if a, waited := woken(); waited.Played.Ending != "done" || (a.Image != nil) != c.later || (waited.Woke == "played") != c.now {
					t.Errorf("wait has picture %t: %s", a.Image != nil, a.Data)
				}
			})
		})
	}
}

func TestAPlayThatDoesNotWaitIsRefusedIfTheHandsDropIt(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		hands := h.console.get().hands
		hands.acts <- func() { hands.status.Epoch.Hands++ }
		h.want(code.InputDropped, h.input(h.written(longRun)))
	})
}

func TestWaitTellsHowFarASequenceHasGot(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.input(h.written(longRun)))
		h.console.report(wire.Ran{Step: 2, Round: 4, Rounds: 9, Cues: []pad.Sense{{Cue: 1, Read: true, Highest: 0.4}}}, firings(30)...)
		for _, ms := range []int64{25000, 50000} { // also when nothing is new
			h.console.report(wire.Ran{Step: 2, Round: 4, Rounds: 9, Elapsed: time.Duration(ms) * time.Millisecond})
			a, waited := h.waiting(Wait{})()
			h.wantSaid(a.Summary, "step 2 of 2, round 4 of 9", "reflexes fired 30 times")
			p := waited.Played
			if p.Ending != "running" || p.Step != 2 || p.Round != 4 || p.RanMS != ms || len(p.Events) != 1 || p.Events[0].Count != 30 || p.Cues[0].Highest != 0.4 {
				t.Errorf("she is told %s", a.Data)
			}
		}
		h.console.finish(wire.RanDone)
		h.wantSaid(h.lastInput().Detail, "Played", "Reflexes fired 30 times.")
	})
}

func TestAButtonThatWasHeldBackIsNotSaidToBePlayed(t *testing.T) {
	const heldBack = "Held back cross"
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		answered := h.playAndWait(longRun)
		h.console.report(wire.Ran{Step: 1, HeldBack: pad.Cross})
		h.wantSaid(h.lastInput().Detail, heldBack)
		h.console.finish(wire.RanDone)
		a := answered()
		h.wantSaid(a.Summary+string(a.Data), heldBack, "Ran the rest of", `"held_back":["cross"]`)
		h.wantSaid(h.lastInput().Detail, heldBack, "Played the rest of")

		h.want("", h.hold())
		h.console.report(wire.Ran{HeldBack: pad.Cross})
		h.wantSaid(h.lastInput().Detail, heldBack)
		a, waited := h.waiting(Wait{})()
		h.wantSaid(a.Summary, heldBack)
		if !slices.Equal(waited.HeldBack, []string{"cross"}) || !slices.Equal(waited.Played.HeldBack, waited.HeldBack) {
			t.Errorf("wait says %s", a.Data)
		}

		if a := h.hold(); strings.Contains(strings.ToLower(a.Summary+string(a.Data)), "back") {
			t.Errorf("she is told again: %s %s", a.Summary, a.Data)
		}
		h.console.report(wire.Ran{HeldBack: pad.Cross})
		a = h.hold()
		h.wantSaid(a.Summary+string(a.Data), "Your last input had cross held back", `"earlier":{"ending":"done","ran_ms":0,"held_back":["cross"]}`)
	})
}

func TestAButtonHeldBackFromThePauseCountsForItsInput(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(`{"macros": {"pause": [{"ms": 9000, "buttons": ["options"], "until": {"still_ms": 100}}]}}`))
		answered := h.playAndWait(`{"steps": [{"tap": "up"}], "end": "pause"}`)
		h.console.report(wire.Ran{Step: 1, HeldBack: pad.Options})
		h.console.finish(wire.RanDone)
		h.wantSaid(answered().Summary, "Held back options")
		h.wantSaid(h.lastInput().Detail, "Held back options")
	})
}

// crash starts Oriel again on what the database held at this moment.
func (h *house) crash() info.Session {
	h.pass(0)
	copied := filepath.Join(h.dir, "crashed.db")
	_, err := h.meddler.Exec(`VACUUM INTO ?`, copied)
	must(err)
	h.pass(time.Minute)
	must(errors.Join(h.Close(), h.meddler.Close(), os.Rename(copied, filepath.Join(h.dir, store.File))))
	h.boot()
	session, _, err := h.Log().Session(1)
	must(err)
	return session
}

func TestTheRecordIsTrueAfterACrash(t *testing.T) {
	for name, sequence := range map[string]string{"steps": longRun, "a hold": reflexHold} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.want("", h.solo(30))
				h.want("", h.input(h.written(sequence)))
				commits := h.Commits()
				for second := range 6 {
					h.console.report(wire.Ran{Step: second / 3, Elapsed: time.Duration(second) * time.Second}, firings(6)...)
					h.pass(time.Second)
				}
				h.console.report(wire.Ran{Step: 2}, firings(1)...)
				if n := h.Commits() - commits; n > 2*6 {
					t.Errorf("6 s took %d commits", n)
				}
				if s := h.crash(); !s.Crashed() || s.Length() != 6*time.Second {
					t.Errorf("the session is %+v", s)
				}
				row := h.lastInput()
				h.wantSaid(row.Detail, "eflexes fired at least 36 times")
				if sequence == longRun {
					h.wantSaid(row.Detail, "It ran for at least 5000 ms, and was then in step 1 of 2")
				}
				if !row.Fired.AtLeast || row.Fired.Count() != 36 {
					t.Errorf("the report has %+v", row.Fired)
				}
			})
		})
	}
}

func TestACrashIsDatedRightWhileTheStoreIsDown(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		must(h.Close())
		_, err := h.meddler.Exec(`UPDATE sessions SET ended_at = 0, end_reason = '', release = ''`) // as a crash leaves it
		must(err)
		ended := time.Now()
		time.Sleep(time.Hour)
		h.breakTable("UPDATE ON sessions")
		h.boot()
		if end := h.State().LastEnd; !end.Crashed() || end.At.After(ended) {
			t.Errorf("it was last open at %v, and its end is %+v", ended, end)
		}
		h.mend()
	})
}

func TestAHoldThatEndedIsCountedExactly(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.input(h.written(reflexHold)))
		h.console.finish(wire.RanReleased, firings(3)...)
		h.pass(17 * time.Second)
		if s, row := h.crash(), h.lastInput(); s.Length() != 15*time.Second || row.Fired.AtLeast || !strings.Contains(row.Detail, "fired 3 times") {
			t.Errorf("the session lasted %v, with %+v", s.Length(), row)
		}
	})
}

func TestACrashKeepsTheTallyOfATakeover(t *testing.T) {
	inHouse(t, func(h *house) {
		d := h.driving()
		for i := range 16 {
			d.send([]pad.State{{}, {Buttons: pad.Square}}[i%2], 0)
			h.pass(200 * time.Millisecond)
		}
		h.crash()
		h.wantSaid(h.rows(kind.Takeover)[0].Detail, "for at least 3.0 s", "square ×7")
	})
}

func TestCheckpointsDoNotPileUpBehindAFailingStore(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.input(h.written(longRun)))
		h.breakTable("UPDATE ON receipts")
		h.pass(2 * time.Second)
		waiting := h.record.Flushed()
		h.pass(20 * time.Second)
		if h.record.Trouble() == nil || h.record.Flushed() != waiting {
			t.Errorf("the store's trouble is %v, and more has been queued", h.record.Trouble())
		}
		h.wantHeld()
	})
}
