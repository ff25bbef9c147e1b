package engine

import (
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/text"
)

// AwaitDad waits until a card is answered or an approval fails. Id 0 is the caller's latest card.
func (e *Engine) AwaitDad(ctx context.Context, by Actor, id int64, wait time.Duration) (Result, error) {
	c, found := e.gate.Card(id, by.who.Label)
	if !found {
		return Result{}, code.Refusef(code.NotFound, "There is no such request; a restart voids them all.").
			ToAgent("Check status, or call ask_dad.")
	}
	e.changes.Until(ctx, min(wait, session.MaxWait), func() bool {
		if now, kept := e.gate.Card(c.ID, ""); kept {
			c = now
		}
		return !c.Waiting() || c.RefusalIsNews
	})
	if c.RefusalIsNews && c.Conversation == by.who.Conversation {
		e.gate.With(func(g *gate.Locked) { g.RefusalTold(c.ID) })
	}
	return e.asked(by, c), nil
}

// asked makes the answer that tells how a card stands.
func (e *Engine) asked(by Actor, c gate.Card) Result {
	data, session := info.Asked{Card: c, Answer: c.State}, e.play.OpenID()
	summary := text.Say("Asked "+text.Owner+" to %s.", c.What())
	switch {
	case c.State == gate.CardOpen && c.Refusal != nil:
		summary = text.Say(text.Owner+" pressed Approve, but it did not open (%s): %s",
			c.Refusal.Code, text.Clip(c.Refusal.Reason, 160)).
			ToAgent("The request stays; await_dad waits for another try.")
	case c.State == gate.CardApproved && c.Title != "" && record.ID(session) != c.Opened:
		summary = text.Say(text.Owner + " approved, but that session has since ended.").
			ToAgent("Call status to see why; playing again takes a new ask_dad.")
	case c.State == gate.CardApproved && c.Camera != nil && !e.eyes.Holds(c.Camera, c.Record):
		summary = text.Say(text.Owner + " approved, but that has since ended.").ToAgent("Opening it again takes a new ask_dad.")
	case c.State == gate.CardApproved:
		summary = text.Say(text.Owner+" approved: you may %s. It is open now.", whatAndHowLong(c))
		if c.Title != "" {
			notes, _ := e.games.Notes(c.Title) // the session is open with or without them
			data.Session, data.Notes = c.Opened, notes.Text
		}
	case c.State == gate.CardDeclined:
		summary = text.Say(text.Owner + " declined.").ToAgent("Do not ask again unless invited to.")
	case c.State == gate.CardExpired:
		summary = text.Say("The request expired unanswered.")
	case c.State == gate.CardVoid:
		summary = text.Say("A stop, the end of the session or a change to its camera voided the request.")
	case session != 0 && c.Title != "" && c.InSession == 0:
		summary = summary.ToAgent("A session is open already, and this can be approved only once it has ended. " +
			"To play that one, call play.")
	default:
		summary = summary.ToAgent("There is no answer yet; await_dad waits for it.")
	}
	return Result{ID: record.ID(c.ID), Summary: summary.For(e.reader(by)), Data: data}
}

func whatAndHowLong(c gate.Card) string {
	return c.What() + text.When(c.InSession == 0, " for "+text.Count(c.Minutes, "minute"))
}
