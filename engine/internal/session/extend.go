package session

import (
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

const acknowledgeLimit = 2 * time.Second

// An Extension is a later expiry that the hands have been sent, and that counts only once it is kept.
type Extension struct {
	Until   store.Time
	session *Session
	expires time.Duration
}

// Extend sends the hands a later expiry, for a session of at most longest minutes in all. Close
// must follow.
func (s *Session) Extend(minutes, longest int) (*Extension, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch room := longest - int((s.expires-s.opened)/time.Minute); {
	case minutes > room:
		return nil, code.Refusef(code.TooLong, "A session lasts at most %s (play_max_minutes), so this one can gain %d more.",
			text.Count(longest, "minute"), max(room, 0))
	case s.extending:
		return nil, code.Refusef(code.TooMany, "Another extension is under way.")
	}
	more := time.Duration(minutes) * time.Minute
	x := &Extension{store.At(s.expiresAt.Add(more)), s, s.expires + more}
	s.extending = true
	s.Link.send(wire.Request{Expires: new(x.expires)})
	return x, nil
}

// Await waits a moment for the hands to acknowledge it.
func (x *Extension) Await() {
	x.session.slot.Changes.Until(context.Background(), acknowledgeLimit, func() bool {
		return x.session.lastEnd() != nil || x.Check() == nil
	})
}

// Check refuses an extension that the hands do not have.
func (x *Extension) Check() error {
	switch link := x.session.Link.read(); {
	case link.end != nil:
		return link.end.Refusal()
	case link.status.Expires != x.expires:
		return code.Refusef(code.LinkDown, "The hands did not acknowledge the extension. Try again.")
	}
	return nil
}

// Keep makes it the session's expiry.
func (x *Extension) Keep() {
	s := x.session
	s.locked(func() { s.expires, s.expiresAt = x.expires, x.Until })
	s.Turns.locked(func() {
		if s.Turns.cutOff == wire.RanExpiring {
			s.Turns.cutOff = ""
		}
	})
}

// Close takes an extension that was not kept back from the hands.
func (x *Extension) Close() {
	s := x.session
	s.locked(func() {
		s.extending = false
		if s.expires != x.expires {
			s.Link.send(wire.Request{Expires: new(s.expires)})
		}
	})
}
