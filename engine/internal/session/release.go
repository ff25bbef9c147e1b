package session

import (
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// ConfirmLimit is the longest that an answer waits for the console to confirm a release.
const ConfirmLimit = time.Second

// consoleGivesUp is well past the time after which a console drops a silent client, and with it what was held.
const consoleGivesUp = 2 * time.Minute

// MayStillHold reports that the console may yet hold the last input of a session that has ended.
func (end *End) MayStillHold() bool {
	return end != nil && end.Release != store.Confirmed && time.Since(end.At.Time) < consoleGivesUp
}

// outOfGame are the buttons that lead out of the game, which whole_controller frees.
const outOfGame = pad.PS | pad.Create

type releases struct {
	epoch      uint32
	releasedAt time.Duration
	letGo      string // why, if nobody pressed for it; until the next input
	warned     bool   // the record's last word is that a release is unconfirmed
}

// Release starts a new epoch, so that nothing sent before it can land. cause is one of the wording's.
func (s *Session) Release(cause string) { s.with(func(st *state) { st.sendRelease(cause) }) }

// ReleaseOwn lets go of the input in force, if it is that conversation's and that very input, where those are given.
func (s *Session) ReleaseOwn(cause, conversation string, in *Input) (sender string, released bool) {
	st := s.lock()
	defer st.unlock()
	held := st.inForce()
	if held == nil || st.over() || conversation != "" && held.Conversation != conversation || in != nil && held != in {
		return "", false
	}
	st.sendRelease(cause)
	st.letGo = cause
	return held.Conversation, true
}

func (st *state) beginEpoch() {
	if st.epoch <= st.status.Epoch.Engine { // or hands that do not answer would look fresh at each press
		st.releasedAt = st.now()
	}
	st.epoch++
	st.mustSend(wire.Request{Release: &wire.Release{Epoch: st.epoch}})
}

func (st *state) sendRelease(cause string) {
	st.beginEpoch()
	st.endTakeover(cause)
	if in := st.latest; in != nil && in.ran == nil {
		in.cause = cause
	}
	st.latest = nil
	st.notify()
}

// release says whether the console has the last letting go, or "" while that is not the question or not yet known.
func (st *state) release() string {
	unanswered := st.status.Epoch.Engine < st.epoch
	switch {
	case st.end != nil:
		return st.end.Release
	case unanswered && st.now()-st.releasedAt >= ConfirmLimit:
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

// ReportRelease tells the listener of a release that has gone unconfirmed by the clock alone.
func (s *Session) ReportRelease() {
	s.with(func(st *state) {
		if st.open && !st.over() {
			st.reportRelease()
		}
	})
}

func (st *state) reportRelease() {
	if release := st.release(); release != "" && st.warned != (release == store.Unconfirmed) {
		st.warned = !st.warned
		st.session.slot.Listener.ReleaseChanged(st.id, !st.warned)
		st.notify()
	}
}

// AwaitRelease waits for the console to confirm the last letting go, and reports whether it did.
func (s *Session) AwaitRelease() (confirmed bool) {
	var epoch uint32
	s.with(func(st *state) { epoch = max(st.epoch, 1) })
	s.slot.Changes.Until(context.Background(), ConfirmLimit, func() bool {
		st := s.lock()
		defer st.unlock()
		confirmed = st.release() == store.Confirmed || st.end == nil && st.status.Confirmed >= epoch
		return confirmed || st.end != nil && st.end.Release != ""
	})
	return confirmed
}

func (st *state) guardsInForce() pad.Guards {
	guards := st.guards
	guards.Blocked &^= st.freed
	return guards
}

// Guards are those that bind the agent now.
func (s *Session) Guards() pad.Guards {
	st := s.lock()
	defer st.unlock()
	return st.guardsInForce()
}

// Guard binds the settings' guards at once. A button that is newly blocked is blocked, whatever was freed before.
func (s *Session) Guard(guards pad.Guards) {
	s.changeGuards(func(st *state) {
		st.freed &^= guards.Blocked &^ st.guards.Blocked
		st.guards = guards
	})
}

// FreeWholeController frees PS and Create for the rest of the session.
func (s *Session) FreeWholeController() { s.changeGuards(func(st *state) { st.freed = outOfGame }) }

func (s *Session) changeGuards(change func(*state)) {
	st := s.lock()
	defer st.unlock()
	was := st.guardsInForce()
	change(st)
	if now := st.guardsInForce(); now != was {
		st.mustSend(wire.Request{Guards: &now})
	}
}

// Blocked refuses buttons that the guards forbid.
func Blocked(pressed pad.Buttons, guards pad.Guards, wholeController bool) error {
	blocked := pressed & guards.Blocked
	if wholeController {
		blocked &^= outOfGame
	}
	if blocked != 0 {
		return buttonsBlocked(blocked)
	}
	return nil
}

func buttonsBlocked(blocked pad.Buttons) *code.Refusal {
	t := code.Refusef(code.ButtonBlocked, "blocked_buttons forbids %s, so none of the sequence ran.", text.List(blocked.Names())).ToAgent("Leave it out.")
	if blocked&(pad.PS|pad.Create) != 0 {
		t = t.ToAgent(`If the game needs PS or Create, call ask_dad with "whole_controller": true.`)
	}
	return t
}
