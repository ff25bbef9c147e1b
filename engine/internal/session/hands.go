package session

import (
	"errors"
	"log/slog"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/child"
	"oriel/engine/internal/store"
	"oriel/hands/wire"
)

// An attendant is a session as its own goroutine has it.
type attendant struct{ *Session }

// attend is the session's goroutine. It owns the hands, and starts them only once the last session's have left.
func (s attendant) attend(previous, lastEnded *Session) {
	defer close(s.gone)
	if previous != nil {
		<-previous.gone
	}
	select {
	case <-s.cleared:
	case <-s.ended:
	}
	ended, err := &wire.Ended{Released: true}, error(nil)
	if !changes.Closed(s.ended) {
		ended, err = s.runHands()
	}
	if err != nil {
		slog.Warn("the hands ended without a word", "console", s.Console, "err", err)
		s.slot.Listener.HandsLost(s.Session, code.HandsFault(err), "The hands ended without a word: "+err.Error()+".")
	}
	released := ended != nil && ended.Released
	if !changes.Closed(s.connected) { // it pressed nothing, but nor did it let go of what the last one left
		released = !lastEnded.lastEnd().MayStillHold()
	}
	if s.seal(released) {
		s.slot.Listener.HandsGone(s.Session)
	}
}

// seal notes whether the console has the release, and reports whether the session is on the record.
func (s attendant) seal(released bool) bool {
	st := s.lock()
	defer st.unlock()
	if st.end == nil {
		return false
	}
	st.end.Release = store.Confirmed
	if !released {
		st.end.Release = store.Unconfirmed
	}
	for _, in := range st.sent {
		st.finish(in, wire.Ran{})
	}
	if in := st.last; in != nil && in.ran != nil && in.lingers() { // what its reflexes did since the last checkpoint
		st.record(in)
	}
	st.notify()
	return true
}

func (s attendant) runHands() (*wire.Ended, error) {
	process, err := s.slot.Launcher.Start(wire.VerbSession)
	if err != nil {
		return nil, err
	}
	hands := child.New(process)
	s.with(func(st *state) {
		st.hands = hands
		if st.over() {
			hands.Close()
			return
		}
		open := s.Open
		open.Expires, open.Guards, open.Media = st.expires, st.guardsInForce(), s.Purpose == ""
		hands.Send(wire.Request{Open: &open})
	})
	return hands.Run(true, s.hear, func() {
		s.slot.Listener.HandsLost(s.Session, code.HandsFault(errNotReading), "The hands stopped answering.")
	})
}

// hear takes in one event from the hands.
func (s attendant) hear(event wire.Event) {
	switch {
	case event.Media != nil:
		s.slot.work.Go(func() { s.slot.Feed.Carry(*event.Media, s.ended) })
	case event.Ended == nil:
		s.with(func(st *state) { st.hear(event) })
	case event.Ended.Failure != nil:
		f := event.Ended.Failure
		slog.Warn("the hands left", "console", s.Console, "code", f.Code, "reason", f.Reason)
		s.slot.Listener.HandsLost(s.Session, code.Refuse(f.Code, f), f.Reason)
	default:
		s.slot.Listener.HandsLost(s.Session, code.HandsFault(errors.New("their input ended")), "The pipe to the hands was closed.")
	}
}

func (st *state) hear(event wire.Event) {
	switch {
	case event.Status != nil:
		st.hearStatus(*event.Status)
		st.checkpoint()
	case event.Progress != nil:
		st.addStage(*event.Progress)
	case event.Opened != nil && !changes.Closed(st.session.connected):
		st.address = event.Opened.Address
		close(st.session.connected)
		st.notify()
	case event.SoFar != nil:
		st.advance(st.sent[event.SoFar.ID], *event.SoFar)
	case event.Ran != nil:
		st.finish(st.sent[event.Ran.ID], *event.Ran)
	case event.Fired != nil:
		st.fired(st.sent[event.Fired.ID], event.Fired.Event)
	case event.Lingered != nil:
		st.finishHold(st.sent[event.Lingered.ID], *event.Lingered)
	case event.Live != nil:
		st.mark(*event.Live)
	case event.Latency != nil && event.Latency.Measured:
		st.measure(st.sent[event.Latency.ID], event.Latency.Delay)
	case event.Seen != nil:
		select {
		case st.asked[event.Seen.ID] <- *event.Seen:
		default: // whoever asked has left
		}
	}
}

// hearStatus tells of what the hands did by themselves.
func (st *state) hearStatus(now wire.Status) {
	was, listener := st.status, st.session.slot.Listener
	if now == was {
		return
	}
	var untold string // the sender of an input in force, unless its own answer will say what ended it
	if in := st.inForce(); in != nil && (in.ran != nil || !in.Wait) {
		untold = in.Conversation
	}
	st.status = now
	st.noteMove(public(now))
	st.notify()
	if !st.open || st.over() {
		return
	}
	letGo := now.Epoch.Hands != was.Epoch.Hands
	if letGo {
		st.latest = nil
		st.lapse()
	}
	switch {
	case now.Redialing != was.Redialing:
		listener.LinkChanged(st.id, now.Redialing)
	case letGo && (now.LetGo == wire.RanHoldLimit || now.LetGo == wire.RanLease):
		st.letGo = now.LetGo
		listener.HandsLetGo(st.id, now.LetGo, untold)
	}
	st.reportRelease()
}
