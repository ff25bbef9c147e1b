// Package session owns one play session. It decides nothing about consent, and writes no row; it
// tells a Listener what happened.
//
// A Session has parts, each with its own state and lock, none of which is held over I/O. Where
// locks nest, the order is Takeovers, Turns, then any other, and the Link's comes last.
package session

import (
	"sync"
	"time"

	"oriel/engine/internal/consent"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/hands/wire"
)

// A Plan is what a session is opened for. It never changes.
type Plan struct {
	Console, Title string
	OpenedBy       string
	Grounds        consent.Grounds
	Purpose        string // A one-off session has one, and takes input only from the call that opened it.
	Span           time.Duration
	Open           wire.Open // The session fills in its Expires, Guards and Remembered.
}

// A Session is one connection to a console, from the first packet to the hands' exit. It keeps
// the connecting and the expiry itself.
type Session struct {
	Plan
	Began time.Duration

	Link      *Link
	Turns     *Turns
	Looks     *Looks
	Takeovers *Takeovers
	Broadcast *Broadcast
	Briefs    Briefs

	slot      *Slot
	cleared   chan struct{} // It closes once the attempt is logged, so that the hands may start.
	connected chan struct{}
	gone      chan struct{}

	drafted draftRow // Only the store's one writer touches it.

	// Only the session's goroutine touches these.
	checkpointAt time.Duration
	checkpointed <-chan struct{} // It closes once the last checkpoint has been written.

	lock
	stages              []Stage
	address             string
	failure             error // It says why the session never opened.
	opened, expires     time.Duration
	openedAt, expiresAt store.Time
	extending, wasOnAir bool
}

// A lock guards the fields that follow it in a struct.
type lock struct{ mu sync.Mutex }

func (l *lock) locked(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

// Ended is closed once nothing more can be sent.
func (s *Session) Ended() <-chan struct{} { return s.Link.ended }

// Gone is closed once the hands have left.
func (s *Session) Gone() <-chan struct{} { return s.gone }

// MarkOpen says that the opening is on the record. player is the conversation that asked for it, if
// one did.
func (s *Session) MarkOpen(player string) {
	s.Turns.locked(func() { s.Turns.player = player })
	s.Link.change(func(st *linkState) { st.opened = true })
}

// ArmOnAir notes that On Air has read on during the session.
func (s *Session) ArmOnAir() {
	s.locked(func() {
		if !s.wasOnAir {
			s.wasOnAir = true
			s.slot.Changes.Notify()
		}
	})
}

// Send gives the hands a turn, which takes over from any other.
func (s *Session) Send(conversation string, order Order) (*Turn, error) {
	t, err := s.Turns.send(conversation, order)
	if err == nil {
		s.Broadcast.say(order.Say, order.Goal)
		s.Takeovers.locked(s.Takeovers.forgetReportOnceTold)
	}
	return t, err
}

// Logged gives a turn its row.
func (s *Session) Logged(t *Turn, row int64) {
	s.Turns.setRow(t, row)
	s.Looks.locked(func() { s.Looks.unseenRow = row })
}

// Release lets go of whoever has the controller, so that nothing sent before can land.
func (s *Session) Release(cause string) { s.Takeovers.locked(func() { s.Takeovers.release(cause) }) }

// End lets go and disconnects. It reports false if the session was over already.
func (s *Session) End(by string, at store.Time, why stoprules.End) bool {
	end := &End{Console: s.Console, Title: s.Title, Reason: why.Reason, Detail: why.Detail, By: by, At: at, Game: s.game()}
	defer s.Takeovers.locked(func() { s.Takeovers.end(stoprules.BySessionEnd) })
	return s.Link.close(end)
}

func (s *Session) game() string {
	if s.Purpose != "" {
		return ""
	}
	return s.Turns.game()
}

// lastEnd is nil for no session, for one that has not ended, and for an attempt that failed.
func (s *Session) lastEnd() *End {
	if s == nil {
		return nil
	}
	return s.Link.read().end
}

// draftRow is a session's row within a transaction that may yet fail.
type draftRow struct {
	tx *store.Tx
	id int64
}

// Row returns the session's id, adding its row if it has none: a session
// that is stopped while it connects gets its row from the stop.
func (s *Session) Row(tx *store.Tx) int64 {
	v := s.View()
	if v.ID != 0 {
		return v.ID
	}
	if s.drafted.tx != tx {
		id := tx.AddSession(store.Session{
			Console: s.Console, Title: s.Title, OpenedBy: s.OpenedBy, Grounds: s.Grounds.Kind, Words: s.Grounds.Words(),
			OpenedAt: v.OpenedAt, ExpiresAt: v.ExpiresAt,
		})
		s.drafted = draftRow{tx, id}
		tx.OnCommit(func() {
			s.Link.change(func(st *linkState) {
				st.id = id
				st.amendEnd(func(end *End) { end.Session = id })
			})
		})
	}
	return s.drafted.id
}
