package engine

import (
	"cmp"

	"oriel/engine/internal/access"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

type (
	// A Takeover is one page's hold on the controller.
	Takeover = session.Takeover
	// A Pulse tells the driving page how its takeover stands.
	Pulse = session.Pulse
)

// These are the causes for which the page's handler ends a Takeover.
const (
	PageLeft      = stoprules.ByPageLeaving
	PageGarbled   = stoprules.ByGarble
	PageSignedOut = stoprules.BySignOut
)

const takingOver = "taking over"

// A claim is the first half of a takeover: Manual is on, and the controller has been let go.
type claim struct {
	session *session.Session
	epoch   session.Claim
	mark    gate.Mark
}

func (e *Engine) claim(by Actor) (c claim, err error) {
	if err := by.mustBeDad(); err != nil {
		return c, err
	}
	e.tighten(by, func(t *tightening) Result {
		c.session, err = e.play.Open()
		if err == nil && c.session.Purpose != "" {
			err = session.NoSession()
		}
		if err == nil {
			c.epoch = c.session.Takeovers.Claim()
			t.stand(gate.Manual, by.sessionRow(c.session.View().ID, kind.Mode, switchedToManual))
			t.void()
			c.mark = t.gate.Mark()
		}
		return Result{}
	})
	return c, err
}

// ReadyToTakeOver switches to Manual at the press, without waiting for the page that will drive.
func (e *Engine) ReadyToTakeOver(by Actor) (Result, error) {
	_, err := e.claim(by)
	return Result{Summary: "Switched to Manual for you to take over."}, e.logRefusal(by, kind.Refused, takingOver, err)
}

// TakeOver switches to Manual, and once that is on the record gives the controller to one sign-in, in
// place of any other. The caller must End it.
func (e *Engine) TakeOver(by Actor, signInToken string) (taken *Takeover, err error) {
	c, err := e.claim(by)
	if err == nil {
		taken, err = e.redeem(by, c, signInToken)
	}
	return taken, e.logRefusal(by, kind.Refused, takingOver, err)
}

// redeem is the second half of a takeover: it logs it, and only then hands over the controller.
func (e *Engine) redeem(by Actor, c claim, signInToken string) (taken *Takeover, err error) {
	signIn := access.HashKey(signInToken)
	_, err = e.commit(by, func(tx *store.Tx) (Result, error) {
		if _, found, err := tx.SignIn(signIn); !found {
			return Result{}, cmp.Or[error](err, access.OwnerOnly())
		}
		row := tx.AddActivity(by.sessionRow(c.session.View().ID, kind.Takeover, "Took the controller."))
		tx.OnCommit(func() {
			e.gate.With(func(g *gate.Locked) {
				taken = c.session.Takeovers.TakeOver(c.epoch, g.Stands(gate.Manual) && !g.StoppedSince(c.mark), row, signIn)
			})
		})
		return Result{}, nil
	})
	return taken, err
}

// MarkStart says that the demonstration begins here.
func (e *Engine) MarkStart(by Actor) (Result, error) {
	s, err := e.play.Open()
	if err := cmp.Or(by.mustBeDad(), err); err != nil {
		return Result{}, err
	}
	s.Takeovers.MarkStart()
	return Result{Summary: "The demonstration starts with your next press."}, nil
}
