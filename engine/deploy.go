package engine

import (
	"cmp"
	"sync"

	"oriel/engine/internal/gate"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

const maxOverrideReason = 300

// HoldForDeploy refuses while a restart would cut something short, and otherwise refuses
// new opens until release is called. The owner overrides the refusal by giving a reason.
func (e *Engine) HoldForDeploy(by Actor, override string) (release func(), err error) {
	var unsafe error
	e.gate.With(func(g *gate.Locked) {
		unsafe = e.SafeToRestart()
		if unsafe == nil || override != "" {
			g.AddDeploys(1)
		}
	})
	if unsafe != nil && override == "" {
		return nil, e.logRefusal(by, kind.Refused, wording.ARestart, unsafe)
	}
	release = sync.OnceFunc(func() { e.gate.With(func(g *gate.Locked) { g.AddDeploys(-1) }) })
	if override == "" {
		e.record.OfferRow(by.row(kind.Deploy, wording.HeldForDeploy))
		return release, nil
	}
	reason, err := wording.Line("The reason", override, maxOverrideReason)
	err = cmp.Or(by.mustBeDad(), err)
	if err == nil {
		err = e.record.WriteRow(by.sessionRow(e.play.OpenID(), kind.GuardOverride, wording.OverrodeGuard(reason, unsafe)))
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// SafeToRestart says what a restart would cut short, or returns nil. It does not take the gate's lock.
func (e *Engine) SafeToRestart() error {
	switch s, watch := e.play.Current(), e.eyes.Watch(); {
	case s != nil && s.View().Open:
		return wording.UnsafeInPlay(s.Title, s.Console, s.View().ExpiresAt.Time)
	case s != nil:
		return wording.UnsafeConnecting(s.Title, s.Console)
	case watch != nil:
		return wording.UnsafeInWatch(watch.Eye, watch.ExpiresAt.Time)
	}
	return nil
}
