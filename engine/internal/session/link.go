package session

import (
	"context"
	"sync"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/child"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// ConfirmLimit is the longest that an answer waits for the console to confirm a release.
const ConfirmLimit = time.Second

// outOfGame are the buttons that lead out of the game, which whole_controller frees.
const outOfGame = pad.PS | pad.Create

// A Link is the session's one way to its hands. It owns what binds everything that is sent there:
// the epoch, the guards and the end. The other parts use it, and it knows none of them.
type Link struct {
	slot  *Slot
	ended chan struct{} // It closes once nothing more can be sent.

	mu    sync.Mutex
	state linkState
}

type linkState struct {
	id     int64        // It is 0 until the session's row is committed.
	hands  *child.Hands // It is nil until they start.
	opened bool         // The opening is on the record.
	closed bool
	end    *End // It is nil for an attempt that failed. It is replaced, and never changed.

	status     wire.Status
	releases   uint32 // The engine has let go so many times, which is its part of the epoch.
	releasedAt time.Duration
	warned     bool        // The record's last word is that a release is unconfirmed.
	guards     pad.Guards  // These come from the settings.
	freed      pad.Buttons // This session may press these, although they are blocked.
}

func (l *Link) read() linkState {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.state
}

func (l *Link) change(change func(*linkState)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.state)
}

func (st linkState) open() bool { return st.opened && !st.closed }

func (st linkState) epoch() wire.Epoch {
	return wire.Epoch{Engine: st.releases, Hands: st.status.Epoch.Hands}
}

// send reports false when the hands are not reading.
func (l *Link) send(request wire.Request) bool { return l.read().hands.Send(request) }

// mustSend is for what tightens. Hands that cannot be told are closed, and then let go of everything.
func (st *linkState) mustSend(request wire.Request) {
	if st.hands != nil && !st.hands.Send(request) {
		st.hands.Close()
	}
}

// close lets go by closing the hands' input. It reports false if that was done already.
func (l *Link) close(end *End) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	st := &l.state
	if st.closed {
		return false
	}
	if st.hands != nil {
		st.hands.Close()
	}
	if st.closed, st.end = true, end; end != nil {
		end.Session = st.id
	}
	close(l.ended)
	l.slot.Changes.Notify()
	return true
}

// amendEnd changes a copy of the end, if there is one, since others may be reading it.
func (st *linkState) amendEnd(amend func(*End)) {
	if st.end != nil {
		st.end = new(*st.end)
		amend(st.end)
	}
}

// beginEpoch lets go, so that nothing sent before can land. gone is that of wire.Release.
func (l *Link) beginEpoch(gone string) {
	l.change(func(st *linkState) {
		if st.releases <= st.status.Epoch.Engine { // Otherwise each press would give silent hands more time.
			st.releasedAt = l.slot.Clock()
		}
		st.releases++
		st.mustSend(wire.Request{Release: &wire.Release{Epoch: st.releases, Gone: gone}})
	})
	l.slot.Changes.Notify()
}

// release says whether the console has the last letting go. It is empty while input is held, or
// the answer may still come.
func (st linkState) release(now time.Duration) string {
	unanswered := st.status.Epoch.Engine < st.releases
	switch {
	case st.end != nil:
		return st.end.Release
	case unanswered && now-st.releasedAt >= ConfirmLimit:
		return store.Unconfirmed
	case unanswered:
		return ""
	case st.status.Release == wire.ReleaseConfirmed:
		return store.Confirmed
	case st.status.Release == wire.ReleaseUnconfirmed, st.status.Release == wire.ReleasePending && st.warned:
		return store.Unconfirmed
	}
	return ""
}

// ReportRelease tells the listener when a release has become unconfirmed, or been confirmed after all.
func (l *Link) ReportRelease() {
	l.change(func(st *linkState) {
		if release := st.release(l.slot.Clock()); st.open() && release != "" && st.warned != (release == store.Unconfirmed) {
			st.warned = !st.warned
			l.slot.Listener.ReleaseChanged(st.id, !st.warned)
			l.slot.Changes.Notify()
		}
	})
}

// AwaitRelease waits for the console to confirm the last letting go, and reports whether it did.
func (l *Link) AwaitRelease() (confirmed bool) {
	epoch := max(l.read().releases, 1)
	l.slot.Changes.Until(context.Background(), ConfirmLimit, func() bool {
		st := l.read()
		confirmed = st.release(l.slot.Clock()) == store.Confirmed || st.end == nil && st.status.Confirmed >= epoch
		return confirmed || st.end != nil && st.end.Release != ""
	})
	return confirmed
}

func (st linkState) guardsInForce() pad.Guards {
	st.guards.Blocked &^= st.freed
	return st.guards
}

// Guards are those that bind the agent now.
func (l *Link) Guards() pad.Guards { return l.read().guardsInForce() }

// Guard binds the settings' guards at once. A button that is newly blocked is blocked, even if it
// was freed.
func (l *Link) Guard(guards pad.Guards) {
	l.changeGuards(func(st *linkState) {
		st.freed &^= guards.Blocked &^ st.guards.Blocked
		st.guards = guards
	})
}

// FreeWholeController frees PS and Create for the rest of the session.
func (l *Link) FreeWholeController() { l.changeGuards(func(st *linkState) { st.freed = outOfGame }) }

func (l *Link) changeGuards(change func(*linkState)) {
	l.change(func(st *linkState) {
		was := st.guardsInForce()
		change(st)
		if now := st.guardsInForce(); now != was {
			st.mustSend(wire.Request{Guards: &now})
		}
	})
}

// Blocked refuses buttons that the guards forbid.
func Blocked(pressed pad.Buttons, guards pad.Guards, wholeController bool) error {
	blocked := pressed & guards.Blocked
	if wholeController {
		blocked &^= outOfGame
	}
	if blocked == 0 {
		return nil
	}
	refusal := code.Refusef(code.ButtonBlocked, "blocked_buttons forbids %s, so none of the sequence ran.",
		text.List(blocked.Names())).ToAgent("Leave it out.")
	if blocked&outOfGame != 0 {
		return refusal.ToAgent(`If the game needs PS or Create, call ask_dad with "whole_controller": true.`)
	}
	return refusal
}
