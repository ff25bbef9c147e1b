package engine

import (
	"strings"
	"testing"

	"oriel/hands/pad"
)

const pausedCue = `{"cues": {"paused": {"color": "white"}}}`

func TestAPauseThatWasCutShortIsNotClaimed(t *testing.T) {
	for want, stop := range map[string]func(*house){
		"maybe NOT paused": func(h *house) { h.Manual(Someone("page")) },
		"Cut short":        func(h *house) { h.StopAll(Someone("page")) },
	} {
		inHouse(t, func(h *house) {
			h.want("", h.solo(30))
			h.want("", h.savePlaybook(`{"macros": {"pause": [{"ms": 900, "buttons": ["options"], "until": {"color": "white"}}]}}`))
			answered := h.playAndWait(`{"steps": [{"tap": "up"}], "end": "pause"}`)
			stop(h)
			if said := answered().Summary; !strings.Contains(said, want) || strings.Contains(said, "paused until") {
				t.Error(said)
			}
		})
	}
}

func TestAPauseThatIsStillTryingIsLetGo(t *testing.T) {
	inHouse(t, func(h *house) {
		h.want("", h.solo(30))
		h.want("", h.savePlaybook(pausedCue))
		h.want("", h.savePlaybook(`{"macros": {"pause": [{"ms": 900, "buttons": ["options"], "until": "paused"}]}}`))
		if said := h.playAndWait(`{"steps": [{"tap": "up"}], "end": "pause"}`)().Summary; !strings.Contains(said, "still pausing") || strings.Contains(said, "paused") {
			t.Error(said)
		}
		h.Leave(h.pippa)
		h.wantPresses(false, pad.Up, pad.Options)
		if h.console.get().held {
			t.Error("the pause still presses")
		}
	})
}
