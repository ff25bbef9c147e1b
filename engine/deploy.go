package engine

import (
	"cmp"
	"sync"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/text"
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
		return nil, e.logRefusal(by, kind.Refused, "a restart", unsafe)
	}
	release = sync.OnceFunc(func() { e.gate.With(func(g *gate.Locked) { g.AddDeploys(-1) }) })
	if override == "" {
		e.record.OfferRow(by.row(kind.Deploy, "Held off new opens for a deploy."))
		return release, nil
	}
	reason, err := code.CheckLine("The reason", override, maxOverrideReason)
	err = cmp.Or(by.mustBeDad(), err)
	if err == nil {
		detail := "Overrode the deploy guard: “" + reason + "”."
		if unsafe != nil {
			detail += " " + unsafe.Error()
		}
		err = e.record.WriteRow(by.sessionRow(e.play.OpenID(), kind.GuardOverride, detail))
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// SafeToRestart says what a restart would cut short, if anything. It does not take the gate's lock.
func (e *Engine) SafeToRestart() error {
	switch s, watch := e.play.Current(), e.eyes.Watch(); {
	case s != nil && s.View().Open:
		until := s.View().ExpiresAt.Time
		return code.Refusef(code.NotSafe, "“%s” is being played on %s until %s (%s).",
			s.Title, s.Console, text.ClockTime(until), until.UTC().Format(time.RFC3339))
	case s != nil:
		return code.Refusef(code.NotSafe, "“%s” is connecting on %s.", s.Title, s.Console)
	case watch != nil:
		return code.Refusef(code.NotSafe, "A watch is recording %s until %s.", watch.Eye, text.ClockTime(watch.ExpiresAt.Time))
	}
	return nil
}
