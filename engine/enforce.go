package engine

import (
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
)

const enforceEvery = 100 * time.Millisecond

func (e *Engine) enforceNow() { e.tightenAsOriel((*tightening).enforce) }

// enforce applies the rules that need nobody to press anything, in Oriel's own name.
func (t *tightening) enforce() {
	defer func(by Actor) { t.by = by }(t.by)
	t.by = oriel
	t.gate.DropStale()
	t.lapseCoaching()
	var stopped bool
	endIfDue := func(expires time.Duration, wasOnAir bool, end func(stoprules.End) bool) {
		if reason := t.gate.MustEnd(expires, wasOnAir); reason != "" {
			end(stoprules.Because(reason))
			stopped = stopped || reason != stoprules.Expired
		}
	}
	if s := t.play.Current(); s != nil {
		view := s.View()
		endIfDue(view.Expires, view.WasOnAir, t.endPlay)
		t.superviseSession(s, view)
	}
	if watch := t.eyes.Watch(); watch != nil {
		endIfDue(watch.Expires, false, t.endWatch)
	}
	for _, eye := range t.eyes.States() {
		if eye.Opened != nil {
			endIfDue(eye.Opened.Expires, false, func(why stoprules.End) bool { return t.closeEye(eye.Name, why) })
		}
	}
	if stopped {
		t.void()
	}
}

// superviseSession gives up a slow connection, and lets go for a silent agent or a silent page.
func (t *tightening) superviseSession(s *session.Session, view session.View) {
	switch {
	case !view.Connected && t.clock()-s.Began > session.ConnectLimit:
		s.Fail(code.Refusef(code.LinkDown, "Connecting to %s took too long. Try again.", s.Console))
	case view.InForce && t.agents.Silent(view.Player) >= t.gate.Settings().Silence():
		t.letGoOf(s, stoprules.BySilence, view.Player, nil)
	}
	s.Takeovers.CheckSilence()
	s.Link.ReportRelease()
}

// letGoOf lets go of the input in force, and tells its sender in their next answer. If a conversation
// or an input is given, it lets go only if that matches.
func (p *parts) letGoOf(s *session.Session, cause, conversation string, in *session.Turn) {
	if s == nil {
		return
	}
	if sender, released := s.Turns.ReleaseOwn(cause, conversation, in); released {
		p.noteLetGo(s.View().ID, cause, sender)
	}
}

// LetGoOwn lets go of a conversation's input, and of nobody else's.
func (e *Engine) LetGoOwn(by Actor) {
	if conversation := by.who.Conversation; conversation != "" {
		e.letGoOf(e.play.Current(), stoprules.ByLeaving, conversation, nil)
	}
}

// Leave is LetGoOwn for an agent whose client is gone.
func (e *Engine) Leave(by Actor) {
	e.LetGoOwn(by)
	e.agents.Leave(by.who.Conversation)
}
