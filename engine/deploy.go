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
		unsafe = e.status.SafeToRestart()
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
