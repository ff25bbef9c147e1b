package engine

import (
	"strings"
	"testing"
	"time"

	"oriel/engine/internal/session"
	"oriel/hands/wire"
)

func TestStepsThatACueEndedTellTheTimeTheyTook(t *testing.T) {
	for steps, want := range map[string]string{"r2 25 s until red": "r2 25 s until red (took 6000 ms)", strings.Repeat("cross, ", 20): "7 steps (took 6000 ms)"} {
		ran := session.Run{Steps: steps, Count: 7, Length: 25 * time.Second, Elapsed: 6 * time.Second, Ending: wire.RanDone}
		if got := (account{session.Progress{Run: ran}}).brief(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
