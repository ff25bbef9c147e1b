package engine

import (
	"log/slog"

	"oriel/engine/info"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/hands/wire"
)

// beliefHost is the console under which a session's belief of the pause is stored. There is none for
// the practice console, which starts a new game each time, or for a check, which presses nothing.
func beliefHost(s *session.Session) string {
	if s.Open.Console == nil || s.Title == info.CheckTitle {
		return ""
	}
	return s.Open.Console.HostID
}

// Recall first writes what is queued, since the last session's final belief may be among it.
// A session that can recall nothing still plays: the hands judge by the screen.
func (l listener) Recall(s *session.Session) (belief wire.Belief) {
	var stored store.Belief
	err := l.e.record.Flush()
	if err == nil {
		stored, err = l.e.record.Belief(beliefHost(s), s.Title)
	}
	if err != nil {
		slog.Warn("the last belief of the pause could not be read", "err", err)
	} else if stored.State != "" {
		belief.State, belief.Evidence, belief.Memory = stored.State, "The last session left it so.", stored.Memory
	}
	return belief
}

// PauseChanged also notes the state in the session's record, so that it is there after a crash.
func (l listener) PauseChanged(s *session.Session, belief wire.Belief) {
	if l.e.record.QueueFull() {
		return
	}
	l.e.record.Queue(func(tx *store.Tx) {
		tx.PutBelief(beliefHost(s), s.Title, store.Belief{State: belief.State, Memory: belief.Memory})
		tx.SetGame(s.View().ID, belief.State)
	})
}
