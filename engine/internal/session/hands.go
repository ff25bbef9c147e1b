package session

import (
	"errors"
	"log/slog"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/child"
	"oriel/engine/internal/store"
	"oriel/hands/wire"
)

// What is under way goes on the record this often, so that a crash loses no more of it.
const (
	checkpointEvery     = time.Second
	idleCheckpointEvery = 5 * time.Second
)

// attend is the session's goroutine. It owns the hands, and starts them only once the last
// session's have left.
func (s *Session) attend(previous, lastEnded *Session) {
	defer close(s.gone)
	if previous != nil {
		<-previous.gone
	}
	select {
	case <-s.cleared:
	case <-s.Ended():
	}
	ended, err := &wire.Ended{Released: true}, error(nil)
	if !changes.Closed(s.Ended()) {
		ended, err = s.runHands()
	}
	if err != nil {
		slog.Warn("the hands ended without a word", "console", s.Console, "err", err)
		s.slot.Listener.HandsLost(s, code.HandsFault(err), "The hands ended without a word: "+err.Error()+".")
	}
	released := ended != nil && ended.Released
	if !changes.Closed(s.connected) { // It pressed nothing, but nor did it let go of what the last session left.
		released = !lastEnded.lastEnd().MayStillHold()
	}
	if s.lastEnd() == nil { // An attempt that failed is on no record.
		return
	}
	release := store.Unconfirmed
	if released {
		release = store.Confirmed
	}
	game := s.game()
	s.Turns.seal()
	s.Link.change(func(st *linkState) { st.amendEnd(func(end *End) { end.Release, end.Game = release, game }) })
	s.slot.Changes.Notify()
	s.slot.Listener.HandsGone(s)
}

func (s *Session) runHands() (*wire.Ended, error) {
	open := s.Open
	open.Remembered, open.Expires, open.Media = s.slot.Listener.Recall(s), s.View().Expires, s.Purpose == ""
	s.Turns.locked(func() { s.Turns.belief = open.Remembered.Pause })
	process, err := s.slot.Launcher.Start(wire.VerbSession)
	if err != nil {
		return nil, err
	}
	hands := child.New(process)
	s.Link.change(func(st *linkState) {
		if st.hands, open.Guards = hands, st.guardsInForce(); st.closed {
			hands.Close()
		} else {
			hands.Send(wire.Request{Open: &open})
		}
	})
	return hands.Run(true, s.hear, func() {
		s.slot.Listener.HandsLost(s, code.HandsFault(errors.New("they stopped answering")), "The hands stopped answering.")
	})
}

// hear gives one event from the hands to the part that owns it.
func (s *Session) hear(event wire.Event) {
	switch ts := s.Turns; {
	case event.Status != nil:
		s.hearStatus(*event.Status)
		s.checkpoint()
	case event.Ran != nil:
		ts.on(event.Ran.ID, func(t *Turn) { ts.hearRan(t, *event.Ran) })
	case event.Outcome != nil:
		ts.on(event.Outcome.ID, func(t *Turn) { ts.hearOutcome(t, *event.Outcome) })
	case event.Fired != nil:
		ts.on(event.Fired.ID, func(t *Turn) { s.Broadcast.showReflex(t.hearFired(*event.Fired)) })
	case event.Latency != nil && event.Latency.Measured:
		ts.on(event.Latency.ID, func(t *Turn) { ts.hearLatency(t, event.Latency.Delay) })
	case event.Belief != nil:
		ts.locked(func() { ts.belief = event.Belief.Pause })
		s.slot.Listener.PauseChanged(s, *event.Belief)
		s.slot.Changes.Notify()
	case event.Live != nil:
		s.Broadcast.showMarks(*event.Live)
	case event.Seen != nil:
		s.Looks.hear(*event.Seen)
	default:
		s.hearOfConnection(event)
	}
}

func (s *Session) hearOfConnection(event wire.Event) {
	switch {
	case event.Media != nil:
		s.slot.work.Go(func() { s.slot.Feed.Carry(*event.Media, s.Ended()) })
	case event.Progress != nil:
		s.locked(func() { s.addStage(*event.Progress) })
	case event.Opened != nil && !changes.Closed(s.connected):
		s.locked(func() { s.address = event.Opened.Address })
		close(s.connected)
		s.slot.Changes.Notify()
	case event.Ended == nil:
	case event.Ended.Failure != nil:
		f := event.Ended.Failure
		slog.Warn("the hands left", "console", s.Console, "code", f.Code, "reason", f.Reason)
		s.slot.Listener.HandsLost(s, code.Refuse(f.Code, f), f.Reason)
	default:
		s.slot.Listener.HandsLost(s, code.HandsFault(errors.New("their input ended")), "The pipe to the hands was closed.")
	}
}

// hearStatus tells of what the hands did by themselves. A takeover lapses before their new epoch
// is noted, so that nothing which they let go of can land again in it.
func (s *Session) hearStatus(now wire.Status) {
	link := s.Link.read()
	if now == link.status {
		return
	}
	if link.open() && now.Epoch.Hands != link.status.Epoch.Hands {
		s.Turns.hearLetGo(now.LetGo)
		s.Takeovers.locked(s.Takeovers.lapse)
	}
	s.Link.change(func(st *linkState) { st.status = now })
	s.Broadcast.showMove(public(now))
	if link.open() && now.Redialing != link.status.Redialing {
		s.slot.Listener.LinkChanged(link.id, now.Redialing)
	}
	s.Link.ReportRelease()
	s.slot.Changes.Notify()
}

// checkpoint records how far the session, its turn and its takeover have got, if that is due.
// None is queued behind another, so nothing piles up while the store fails.
func (s *Session) checkpoint() {
	now := s.slot.Clock()
	if now < s.checkpointAt+checkpointEvery || s.checkpointed != nil && !changes.Closed(s.checkpointed) {
		return
	}
	v, every := s.View(), checkpointEvery
	if !v.InForce && !v.TakenOver {
		every = idleCheckpointEvery
	}
	if !v.Open || v.End != nil || now < max(s.checkpointAt, v.Opened)+every {
		return
	}
	s.Turns.locked(func() {
		if t := s.Turns.inForce(); t != nil && t.unsettled() {
			s.Turns.record(t)
		}
	})
	s.Takeovers.record()
	s.checkpointAt, s.checkpointed = now, s.slot.Listener.StillOpen(v.ID)
}
