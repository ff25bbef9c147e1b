package engine

import (
	"strings"
	"testing"
	"time"

	"oriel/engine/internal/session"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

func TestStepsThatACueEndedTellTheTimeTheyTook(t *testing.T) {
	for steps, want := range map[string]string{"r2 25 s until red": "r2 25 s until red (took 6000 ms)", strings.Repeat("cross, ", 20): "7 steps (took 6000 ms)"} {
		ran := session.Progress{Steps: steps, Count: 7, Length: 25 * time.Second, Ran: wire.Ran{Elapsed: 6 * time.Second, Ending: wire.RanDone}}
		if got := (account{ran}).brief(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAResumeIsNotToldAsSomethingThatSheHolds(t *testing.T) {
	for want, c := range map[string]struct {
		step int
		held pad.Buttons
	}{
		"; resuming first; 30 min left.":              {0, pad.Options},
		"; game running; holding cross; 30 min left.": {1, pad.Options | pad.Cross},
	} {
		inHouse(t, func(h *house) {
			h.want("", h.solo(30))
			h.want("", h.playAndWait(tapAndPause)())
			h.console.set(func(c *consoleState) { c.running = true })
			h.want("", h.hold())
			hands := h.console.get().hands
			hands.acts <- func() {
				hands.status.Pad.Buttons = c.held
				hands.say(wire.Event{Status: new(hands.status)})
			}
			h.console.report(wire.Ran{Step: c.step, Presses: wire.Presses{Resume: 1}})
			s := h.play.Current()
			turn, _ := s.Turns.Untold(h.pippa.who.Conversation)
			call := playCall{e: h.Engine, by: h.pippa, session: s, sent: turn}
			if said := call.answerSoFar(nil, nil).Summary; !strings.HasSuffix(said, want) {
				t.Errorf("she is told %q; want %q", said, want)
			}
		})
	}
}
