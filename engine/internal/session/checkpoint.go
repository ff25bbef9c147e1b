package session

import (
	"time"

	"oriel/engine/internal/changes"
	"oriel/engine/internal/takeover"
)

// What is under way goes on the record this often, so that a crash loses no more of it.
const (
	checkpointEvery     = time.Second
	idleCheckpointEvery = 5 * time.Second
)

type checkpoints struct {
	checkpointAt time.Duration
	checkpointed <-chan struct{} // closed once the last has been written
}

// checkpoint records how far the session, its input and its takeover have got, if that is due.
// None is queued behind another, so nothing piles up while the store fails.
func (st *state) checkpoint() {
	in, every := st.inForce(), checkpointEvery
	if in == nil && st.driver == nil {
		every = idleCheckpointEvery
	}
	now, listener := st.now(), st.session.slot.Listener
	if !st.open || st.over() || now < max(st.checkpointAt, st.opened)+every || st.checkpointed != nil && !changes.Closed(st.checkpointed) {
		return
	}
	if in != nil && in.unsettled() {
		st.record(in)
	}
	if t := st.driver; t != nil {
		tally := t.tally // only its times change, since nothing new goes down
		tally.Add(t.held, now-t.heldSince, t.held)
		listener.TakeoverNoted(t.row, "", takeover.RowSoFar(tally))
	}
	st.checkpointAt, st.checkpointed = now, listener.StillOpen(st.id)
}
