package engine

import (
	"cmp"
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/games"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

const approving = "approving a request"

const maxWhy = 300

// A Request asks for a title on a console, an eye, or the whole controller in the open session.
type Request struct {
	Console, Title  string
	WholeController bool
	Eye             string
	Record          bool // asks to record Eye, and not only to look through it
	Minutes         *int
	Why             string
}

// AskDad raises a card, and waits up to wait for the answer.
func (e *Engine) AskDad(ctx context.Context, by Actor, r Request, wait time.Duration) (Result, error) {
	mark := e.gate.Mark()
	c, err := e.newCard(by, r)
	if err == nil {
		_, err = e.commit(by, func(tx *store.Tx) (Result, error) {
			detail := "Asked to " + whatAndHowLong(c) + "." + text.When(c.Why != "", " “"+c.Why+"”")
			c.ID = tx.AddActivity(by.sessionRow(c.InSession, kind.Asked, detail))
			tx.OnCommit(func() { e.gate.With(func(g *gate.Locked) { g.AddCard(c, mark) }) })
			return e.asked(by, c), cmp.Or(e.refuseInManual(by), e.gate.RoomForCard())
		})
	}
	if err != nil {
		return Result{}, e.logRefusal(by, kind.Refused, "a request", err)
	}
	return e.AwaitDad(ctx, by, c.ID, wait)
}

func (e *Engine) answerCard(by Actor, id int64, state string) (info.Card, error) {
	if err := by.mustBeDad(); err != nil {
		return info.Card{}, err
	}
	return e.gate.AnswerCard(id, state)
}

// Approve is the owner's press on a card. wholeController is the tick beside it; nil leaves it as the
// card asks. If the opening is refused, the card stays for another try, with the reason.
func (e *Engine) Approve(by Actor, id int64, wholeController *bool) (result Result, err error) {
	c, err := e.answerCard(by, id, gate.CardApproving)
	if err != nil {
		return Result{}, e.logRefusal(by, kind.OpenRefused, approving, err)
	}
	open := Open{
		Console: c.Console, Title: c.Title, Eye: c.Eye, Minutes: &c.Minutes,
		WholeController: *cmp.Or(wholeController, &c.WholeController), card: c.ID,
	}
	switch {
	case c.InSession != 0:
		result, err = e.freeController(by, c)
	case c.Record:
		result, err = e.StartWatch(by, open)
	case c.Eye != "":
		result, err = e.OpenEyes(by, open)
	default:
		result, err = e.OpenPlay(by, open)
	}
	if err != nil {
		why := code.Explain(err, e.reader(oriel))
		e.gate.With(func(g *gate.Locked) { g.ReopenCard(c.ID, why) })
	}
	return result, err
}

// freeController approves a request for the whole controller in mid-session.
func (e *Engine) freeController(by Actor, c info.Card) (Result, error) {
	mark := e.gate.Mark()
	result, err := e.commit(by, func(tx *store.Tx) (Result, error) {
		s, err := e.play.Open()
		if err != nil || s.View().ID != c.InSession {
			return Result{}, gate.RequestNotOpen()
		}
		row := by.sessionRow(c.InSession, kind.WholeController,
			"Freed PS and Create for this session, approving the request of "+c.By+".")
		tx.AddActivity(row)
		tx.OnCommit(func() {
			e.gate.With(func(g *gate.Locked) {
				if g.ApproveCard(c.ID, record.ID(c.InSession)) {
					s.Link.FreeWholeController()
				}
			})
		})
		return Result{ID: record.ID(c.InSession), Summary: row.Detail}, e.gate.Overtaken(mark)
	})
	return result, e.logRefusal(by, kind.OpenRefused, approving, err)
}

// Decline is the owner's no to a card.
func (e *Engine) Decline(by Actor, id int64) (Result, error) {
	c, err := e.answerCard(by, id, gate.CardDeclined)
	if err != nil {
		return Result{}, err
	}
	return e.tightenAndWait(by, func(t *tightening) Result {
		t.AddRow(by.sessionRow(c.InSession, kind.Declined, "Declined the request of "+c.By+" to "+c.What()+"."))
		return Result{ID: record.ID(id), Summary: "Declined."}
	}), nil
}

// newCard checks a request, and makes the card that goes on the owner's page.
func (e *Engine) newCard(by Actor, r Request) (c gate.Card, err error) {
	values := e.gate.Settings()
	c = gate.Card{
		State: gate.CardOpen, By: by.who.Label, Conversation: by.who.Conversation, Why: text.Clean(r.Why), Record: r.Record,
	}
	c.At = time.Now()
	c.ExpiresAt = store.At(c.At.Add(time.Duration(values.WordMinutes) * time.Minute))
	minutes, tooFew := checkMinutes(r.Minutes)
	o := gate.Opening{Ask: consent.Ask{Allows: consent.Play, Minutes: minutes}}
	switch {
	case r.Eye == "" && !r.Record:
		err = e.aimAtPlay(&c, r)
	case r.Title != "":
		err = code.Refusef(code.BadArgs, "Ask for a title or for an eye, not both.")
	default:
		var eye eyes.Found
		eye, err = e.eyes.FindCamera(r.Eye)
		c.Eye, c.Camera = eye.Name, eye.Camera
		o.Allows, o.Usual = consent.Eyes, usualEyeMinutes
	}
	if err := cmp.Or(tooFew, err, code.CheckLength("why", c.Why, maxWhy)); err != nil {
		return c, err
	}
	c.Minutes, err = gate.Span(values, o, 0)
	return c, err
}

// aimAtPlay fills in what a card asks to play. A request for the whole controller that names no other
// game or console is about the session that is open.
func (e *Engine) aimAtPlay(c *gate.Card, r Request) error {
	c.WholeController = r.WholeController
	unnamedOr := func(typed, name string) bool { return text.Line(typed) == "" || text.Fold(typed) == text.Fold(name) }
	if s, err := e.play.Open(); err == nil && r.WholeController && unnamedOr(r.Title, s.Title) && unnamedOr(r.Console, s.Console) {
		c.Console, c.Title, c.InSession = s.Console, s.Title, s.View().ID
		return nil
	}
	title, badTitle := games.CleanTitle(r.Title)
	console, unpaired := e.consoles.Find(r.Console)
	c.Console, c.Title = console.Name, title
	return cmp.Or(badTitle, unpaired)
}
