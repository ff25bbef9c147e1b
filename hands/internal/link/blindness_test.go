package link

import (
	"testing"
	"time"

	"oriel/hands/remoteplay"
)

func TestOnlyFourSecondsOfUnheededBlindnessCallForARedial(t *testing.T) {
	for _, c := range []struct {
		health         remoteplay.Health
		needsKey, want bool
	}{
		{remoteplay.Health{Unheeded: 4 * time.Second}, true, true},
		{remoteplay.Health{Unheeded: 4*time.Second - 1}, true, false},
		{remoteplay.Health{Unheeded: 4 * time.Second, Damaged: true}, false, true},
		{remoteplay.Health{Unheeded: time.Hour}, false, false}, // only a viewer waits
	} {
		if got := new(blindness).callsForRedial(c.health, c.needsKey); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestRedialsThatCureNothingStopAtThree(t *testing.T) {
	var b blindness
	spend := func(span time.Duration, blind bool) (redials int) {
		for range span / blindCheck {
			if b.callsForRedial(remoteplay.Health{Unheeded: time.Hour}, blind) {
				redials++
			}
		}
		return redials
	}
	for _, c := range []struct {
		seen time.Duration
		want int
	}{{0, 3}, {time.Minute - blindCheck, 0}, {blindCheck, 3}, {time.Minute - blindCheck, 0}} {
		if got := spend(c.seen, false) + spend(time.Hour, true); got != c.want {
			t.Errorf("%d redials after %v more of sight, want %d", got, c.seen, c.want)
		}
	}
}
