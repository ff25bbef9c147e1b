package engine

import (
	"context"
	"strings"
	"testing"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

const tapAndPause = `{"steps": [{"tap": "up"}], "end": "pause"}`

// pair stores a pairing without the exchange, which the fake hands do not know.
func (h *house) pair(name, hostID string) {
	must(h.record.Write(func(tx *store.Tx) error {
		tx.PutConsole(store.Console{Folded: name, Name: name, HostID: hostID, RegistKey: []byte{1}, RPKey: []byte{1}})
		return nil
	}))
}

func (h *house) soloOn(console, title string) {
	h.t.Helper()
	h.did(h.OpenPlay(Dad(), Open{Console: console, Title: title}))
}

func TestTheBeliefIsHandedToTheSameGameOnTheSameConsole(t *testing.T) {
	visit := func(console, title string) func(*house) {
		return func(h *house) {
			h.soloOn(console, title)
			h.StopPlay(Dad())
		}
	}
	for name, c := range map[string]struct {
		between func(*house)
		console string
		want    string
	}{
		"nothing":             {func(*house) {}, "den", wire.GamePaused},
		"a restart":           {(*house).restart, "den", wire.GamePaused},
		"a new name":          {func(h *house) { h.did(h.RenameConsole(Dad(), "den", "attic")) }, "attic", wire.GamePaused},
		"an idle session":     {visit("den", "ember"), "den", wire.GamePaused},
		"another console":     {visit("hall", "Myst"), "den", wire.GamePaused},
		"a connection check":  {func(h *house) { h.TestConsole(Dad(), "den") }, "den", wire.GamePaused},
		"another title":       {visit("den", "Myst"), "den", ""},
		"moving to the other": {func(*house) {}, "hall", ""},
		"forgetting it": {func(h *house) {
			h.did(h.Forget(Dad(), "den"))
			h.pair("den", "A1")
		}, "den", ""},
		"a resume": {func(h *house) {
			h.soloOn("den", "Ember")
			h.want("", h.hold())
			h.StopAll(Dad())
		}, "den", wire.GameRunning},
		"a resume that the store missed for a while": {func(h *house) {
			h.soloOn("den", "Ember")
			h.breakTable("INSERT ON activity")
			h.want(code.StoreFailed, h.hold())
			h.StopAll(Dad())
			h.mend()
			h.pass(time.Second)
		}, "den", wire.GameRunning},
		"a single press, which resumes nothing": {func(h *house) {
			h.did(h.PressOnce(context.Background(), Dad(), Open{Console: "den", Title: "Ember"}, "down"))
		}, "den", wire.GamePaused},
	} {
		t.Run(name, func(t *testing.T) {
			inHouse(t, func(h *house) {
				h.pair("den", "A1")
				h.pair("hall", "B2")
				h.soloOn("den", "Ember")
				h.want("", h.playAndWait(tapAndPause)())
				h.StopPlay(h.pippa)
				c.between(h)
				h.soloOn(c.console, " EMBER ")
				brief := h.Brief(h.pippa, "", func(*info.Brief) bool { return true })
				if got := h.console.get().remembered; got.State != c.want || string(got.Memory) != c.want {
					t.Errorf("the hands were given %+v", got)
				}
				if brief.Paused != (c.want == wire.GamePaused) || brief.Pause.Is(c.want) == (c.want == "") {
					t.Errorf("the brief has paused=%t and %+v", brief.Paused, brief.Pause)
				}
			})
		})
	}
}

func TestThePracticeConsoleKeepsNoBelief(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.playAndWait(tapAndPause)())
		h.StopPlay(h.pippa)
		if h.want("", h.solo(30)); h.State().Play.Pause != nil {
			t.Errorf("a new game begins as %+v", h.State().Play.Pause)
		}
	})
}

func TestPressesAreOnTheRowAndTheReceipt(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		long := `{"steps": [` + strings.Repeat(`{"ms": 100, "buttons": ["l1", "r1"], "left_stick": [1, 0]}, {"ms": 100, "l2": 1}, `, 100) + `{"tap": "up"}], "end": "pause"}`
		wantRecord := func(want string) {
			t.Helper()
			h.pass(time.Second)
			rows := h.rows(kind.Input)
			row := rows[len(rows)-1]
			receipt, _, err := h.Log().Receipt(row.Receipt)
			if err != nil || !strings.HasSuffix(row.Detail, want) || !strings.HasSuffix(receipt.Summary, want) {
				t.Errorf("the row is %q, and the receipt %q (%v); want both to end with %q", row.Detail, receipt.Summary, err, want)
			}
		}
		h.want("", h.playAndWait(long)())
		wantRecord(" Pressed pause once. The game was left paused.")
		h.want("", h.input(h.written(runThenPause)))
		wantRecord(" Pressed resume once.")
		h.Leave(h.pippa)
		wantRecord(" Pressed resume once and pause once, after letting go. The game was left paused.")
		h.want("", h.input(h.written(runThenPause)))
		h.Manual(Dad())
		wantRecord(" Pressed resume once. The pause was cancelled. The game was left running.")
	})
}
