package engine

import (
	"oriel/engine/info"
	"oriel/engine/internal/coaching"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/record"
	"oriel/engine/internal/takeover"
	"oriel/engine/internal/text"
)

// player is the conversation that is playing, or "" if there is none or it has gone.
func (e *Engine) player() string {
	if s := e.play.Current(); s != nil {
		if player := s.View().Player; e.agents.There(player, e.gate.Settings().Silence()) {
			return player
		}
	}
	return ""
}

// Unheard lists the coaching that an agent has yet to hear, oldest first. While a conversation plays,
// no other is given any.
func (e *Engine) Unheard(by Actor) []coaching.Message {
	return e.coaching.For(by.who.Conversation, e.player())
}

// knownTo is what an agent would know if it were answered now. Wait compares two of these, so it also
// wakes for what happened between two calls.
func (e *Engine) knownTo(by Actor) presence.Known {
	known := presence.Known{Manual: e.gate.Stands(gate.Manual)}
	if s, err := e.play.Open(); err == nil && s.Purpose == "" {
		known.Session = s.View().ID
	}
	for _, message := range e.Unheard(by) {
		known.Coaching = max(known.Coaching, message.ID)
	}
	return known
}

// noteAnswered notes what an agent's answer has left it knowing.
func (e *Engine) noteAnswered(by Actor) {
	e.agents.Answered(by.who.Conversation, e.knownTo(by))
	if s := e.play.Current(); s != nil {
		s.Broadcast.Answered()
	}
}

// takeNotices returns a function that puts what a caller has yet to be told in front of a summary.
// It is called before a call is served, so what that call causes is told in the next one.
func (e *Engine) takeNotices(by Actor, action string) func(summary string) string {
	mayGoUnread := action == "status" // clients poll it in the background
	notice := e.agents.TakeNotice(by.who.Conversation, mayGoUnread)
	return func(summary string) string {
		if !mayGoUnread {
			_, sentence := e.tellTakeover(by)
			notice = text.Sentences(notice, sentence)
		}
		return text.Clip(text.Sentences(notice, summary), record.MaxSummary)
	}
}

// tellTakeover tells an agent what the owner did with the controller, once she may play again.
func (e *Engine) tellTakeover(by Actor) (_ *info.Helped, sentence string) {
	s := e.play.Current()
	if s == nil || !by.who.IsAgent() || e.gate.Stands(gate.Manual) {
		return nil, ""
	}
	report := s.Takeovers.Tell(by.who.Conversation)
	if report == nil {
		return nil, ""
	}
	helped := &info.Helped{
		Seconds: float64(report.Length.Milliseconds()) / 1000, Did: takeover.Did(report.Tally), Macros: report.Macros,
	}
	return helped, text.Clip(takeover.Told(*report).For(e.reader(by)), 220)
}
