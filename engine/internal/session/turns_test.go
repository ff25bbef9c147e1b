package session

import (
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/wire"
)

func TestATurnIsKeptOnlyWhileTheHandsMayReportOnIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		st := &Turns{sent: map[uint64]*Turn{}}
		send := func(outcome *wire.Outcome) []uint64 {
			st.count++
			st.sent[st.count] = &Turn{Began: time.Now(), outcome: outcome}
			st.forgetOld()
			return slices.Sorted(maps.Keys(st.sent))
		}
		want := func(got []uint64, ids ...uint64) {
			t.Helper()
			if !slices.Equal(got, ids) {
				t.Errorf("it keeps %v, want %v", got, ids)
			}
		}
		send(&wire.Outcome{})
		time.Sleep(time.Hour) // a hold reports until the next input
		want(send(nil), 1, 2)
		time.Sleep(keptFor - 1)
		want(send(nil), 1, 2, 3)
		time.Sleep(time.Hour)
		want(send(nil), 2, 3, 4) // 2 has had no answer
		for range keptTurns {
			send(&wire.Outcome{})
		}
		if len(st.sent) != keptTurns+3 || st.sent[2] == nil { // A flood must not cost a pausing turn its answer.
			t.Errorf("it keeps %d, and of turn 2 %v", len(st.sent), st.sent[2])
		}
	})
}
