package session

import (
	"context"
	"sync"
	"sync/atomic"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/child"
	"oriel/engine/internal/feed"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A Listener hears what happens in a session without anyone asking.
type Listener interface {
	// HandsLost says that the hands have left or fallen silent by themselves. It must End or Fail
	// the session.
	HandsLost(s *Session, why error, detail string)
	// HandsGone says that the record of an ended session can be completed.
	HandsGone(s *Session)
	// Recall gives what was last believed of the pause of the session's console and title.
	Recall(s *Session) wire.Belief

	// The rest may be called under a lock, and may only queue a write.
	PauseChanged(s *Session, belief wire.Belief)
	LinkChanged(session int64, redialing bool)
	HandsLetGo(session int64, cause, untold string) // untold is the conversation that has yet to hear of it, if any.
	ReleaseChanged(session int64, confirmed bool)
	InputNoted(row int64, progress Progress)
	TakeoverNoted(row int64, cause, detail string) // The cause is empty while the takeover goes on.
	StillOpen(session int64) (written <-chan struct{})
	InputMeasured(row int64, latencyMS float64)
	InputSeen(row int64, ageMS float64, thumbnail []byte)
}

// A Slot is the one place for play. It holds the present session and remembers how the last one ended.
type Slot struct {
	Clock    wire.Clock
	Changes  *changes.Broadcast
	Launcher *child.Launcher
	Listener Listener
	Feed     *feed.Hub

	work     sync.WaitGroup
	pictures atomic.Int64 // The count goes on across sessions, so that an old id finds no new picture.

	mu      sync.Mutex
	latest  *Session
	earlier *Session // Of the sessions before the present one, this was the last to get an End.
}

// Restore gives the slot the last end from before a restart.
func (sl *Slot) Restore(end End) { sl.earlier = &Session{Link: &Link{state: linkState{end: &end}}} }

// Begin takes the slot, so that from now on any stop finds the session. Connect must follow.
// The caller has seen that the slot is free, and keeps others from taking it meanwhile.
func (sl *Slot) Begin(plan Plan, guards pad.Guards, wholeController bool) *Session {
	link := &Link{slot: sl, ended: make(chan struct{}), state: linkState{guards: guards}}
	if wholeController {
		link.state.freed = outOfGame
	}
	turns, began, now := &Turns{link: link, sent: map[uint64]*Turn{}}, sl.Clock(), store.Now()
	s := &Session{
		Plan: plan, Began: began, slot: sl, openedAt: now, expiresAt: now, expires: began + ConnectLimit + plan.Span,
		Link: link, Turns: turns, Takeovers: &Takeovers{link: link, turns: turns}, Broadcast: &Broadcast{slot: sl},
		Looks:   &Looks{link: link, asked: map[uint64]chan wire.Seen{}},
		cleared: make(chan struct{}), connected: make(chan struct{}), gone: make(chan struct{}),
	}
	sl.mu.Lock()
	defer sl.mu.Unlock()
	previous := sl.latest
	if previous != nil && previous.lastEnd() != nil {
		sl.earlier = previous
	}
	sl.latest = s
	lastEnded := sl.earlier
	sl.work.Go(func() { s.attend(previous, lastEnded) })
	return s
}

// Current is the session that is connecting or open, or nil.
func (sl *Slot) Current() *Session {
	sl.mu.Lock()
	defer sl.mu.Unlock()
	if sl.latest == nil || changes.Closed(sl.latest.Ended()) {
		return nil
	}
	return sl.latest
}

// Open returns the open session, or says why there is none.
func (sl *Slot) Open() (*Session, error) {
	s := sl.Current()
	switch {
	case s != nil && s.Link.read().opened:
		return s, nil
	case s != nil:
		return nil, code.Refusef(code.NoSession, "Oriel is still connecting to %s.", s.Console).ToAgent("Wait for the open to answer.")
	}
	if end := sl.LastEnd(); end != nil {
		return nil, end.Refusal()
	}
	return nil, NoSession()
}

// OpenID is the open session's id, or 0.
func (sl *Slot) OpenID() int64 {
	if s := sl.Current(); s != nil {
		return s.Link.read().id
	}
	return 0
}

// LastEnd is nil until a session has ended.
func (sl *Slot) LastEnd() *End {
	sl.mu.Lock()
	defer sl.mu.Unlock()
	for _, s := range []*Session{sl.latest, sl.earlier} {
		if end := s.lastEnd(); end != nil {
			return end
		}
	}
	return nil
}

// Broadcast is that of the current session. With none, what is put on it reaches nobody.
func (sl *Slot) Broadcast() *Broadcast {
	if s := sl.Current(); s != nil {
		return s.Broadcast
	}
	return &Broadcast{slot: sl}
}

// EndTakeover ends the takeover that a sign-in holds, or with no sign-in given, anyone's.
func (sl *Slot) EndTakeover(cause, signIn string) {
	if s := sl.Current(); s != nil {
		s.Takeovers.takeBackIf(cause, func(t *Takeover) bool { return signIn == "" || signIn == t.signIn })
	}
}

// Wait returns when every session's hands have left.
func (sl *Slot) Wait() { sl.work.Wait() }

// Passcode checks a login passcode as it was typed, and gives it to the session that is connecting.
func (sl *Slot) Passcode(ctx context.Context, typed string) error {
	passcode, isNumber := text.Digits(typed)
	s := sl.Current()
	switch {
	case !isNumber || len(passcode) != 4:
		return code.Refusef(code.BadArgs, "A login passcode has 4 digits.")
	case s == nil:
		return noPasscodeWanted()
	}
	return s.passcode(ctx, passcode)
}

// LastReleaseUnconfirmed is for a stop that let go of nothing itself, so that a second press is no
// more hopeful than the first.
func (sl *Slot) LastReleaseUnconfirmed(ctx context.Context) bool {
	if s := sl.Current(); s != nil && s.View().Connected {
		return s.View().Unconfirmed
	}
	sl.Changes.Until(ctx, ConfirmLimit, func() bool { end := sl.LastEnd(); return end == nil || end.Release != "" })
	return sl.LastEnd().MayStillHold()
}

func NoSession() *code.Refusal {
	return code.Refusef(code.NoSession, "No play session is open.").
		ToAgent("Call ask_dad, or open_play with " + text.Owner + "'s word.")
}

func noPasscodeWanted() *code.Refusal {
	return code.Refusef(code.NoSession, "No console is asking for a passcode.")
}
