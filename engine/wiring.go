package engine

import (
	"context"

	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wiring"
	"oriel/engine/kind"
)

// The limits on eyes.
const (
	MaxEyes    = eyes.MaxEyes
	MaxEyeName = eyes.MaxName
)

// A SignalName says which of the two signals is meant.
type SignalName = gate.Signal

// The two signals.
const (
	OnAirSignal      = gate.OnAir
	StopSwitchSignal = gate.OutsideSwitch
)

// rewire commits a change of the wiring by the owner.
func (e *Engine) rewire(by Actor, edit func(*store.Tx, *wiring.Change) (detail string, _ error)) (Result, error) {
	change := &wiring.Change{Wiring: e.wiring}
	defer change.Close()
	result, err := e.manage(by, func(tx *store.Tx) (Result, error) {
		detail, err := edit(tx, change)
		if detail == "" {
			return Result{Summary: "Nothing was changed."}, err
		}
		return by.log(tx, kind.Wiring, detail), err
	})
	return result, e.logRefusal(by, kind.Refused, "a change of the wiring", err)
}

// WireSignal sets where a signal is read. With PageSource it is the page's own again.
// What is open keeps the source that guards it: see gate.TakeOver.
func (e *Engine) WireSignal(by Actor, which SignalName, typed Signal) (Result, error) {
	result, err := e.rewire(by, func(tx *store.Tx, c *wiring.Change) (string, error) { return c.Signal(tx, which, typed) })
	if err != nil {
		return Result{}, err
	}
	e.advance(which)
	if now := e.gate.Signal(which); now.Next != "" {
		result.Summary += " What is open keeps the present one, so this takes over afterwards."
	} else if now.Source != gate.PageSource {
		result.Summary += " " + wiring.Reading(now.State, now.Trouble)
	}
	return result, nil
}

// WireEye adds an eye, changes the one named was, or with nil removes that one. An eye in use is
// refused.
func (e *Engine) WireEye(by Actor, was string, typed *Eye) (Result, error) {
	result, err := e.rewire(by, func(tx *store.Tx, c *wiring.Change) (string, error) { return c.Eye(tx, was, typed) })
	if err != nil {
		return Result{}, err
	}
	return e.tightenAndWait(oriel, func(t *tightening) Result {
		t.Write(t.eyes.SaveAlerts) // the eyes' warnings are stored by name, which may have changed
		return result
	}), nil
}

// WireAlerts sets where alerts go. With nil they go nowhere.
func (e *Engine) WireAlerts(by Actor, typed *Alerts) (Result, error) {
	return e.rewire(by, func(tx *store.Tx, c *wiring.Change) (string, error) { return c.Alerts(tx, typed) })
}

// LinkAlertsTo sets the function that gives the page's address, for the link in an alert.
func (e *Engine) LinkAlertsTo(page func() string) { e.alerts.LinkTo(page) }

// try runs a test of a form's wiring, which only the owner may ask for. It saves nothing.
func try(by Actor, test func() (summary string, _ error)) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	summary, err := test()
	return Result{Summary: summary}, err
}

// TestSignal reads a signal once. Its reading ends nothing.
func (e *Engine) TestSignal(ctx context.Context, by Actor, which SignalName, typed Signal) (Result, error) {
	return try(by, func() (string, error) { return e.wiring.TestSignal(ctx, which, typed) })
}

// TestEye checks an eye's wiring without opening the camera.
func (e *Engine) TestEye(ctx context.Context, by Actor, was string, typed Eye) (Result, error) {
	return try(by, func() (string, error) { return e.wiring.TestEye(ctx, was, typed) })
}

// TestAlerts posts a test.
func (e *Engine) TestAlerts(ctx context.Context, by Actor, typed Alerts) (Result, error) {
	return try(by, func() (string, error) { return e.wiring.TestAlerts(ctx, typed) })
}
