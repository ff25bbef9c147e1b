package wiring

import (
	"context"

	"oriel/engine/code"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/wording"
)

// TestSignal reads what a form amounts to, once. Its reading ends nothing.
func (c Connector) TestSignal(ctx context.Context, which gate.Signal, typed signals.Config) (summary string, _ error) {
	config, err := c.Wiring.Signal(which, typed)
	if err != nil {
		return "", err
	}
	source, err := newSource(config)
	switch {
	case err != nil:
		return "", wording.BadWiring(err)
	case source == nil:
		return wording.NothingToTest, nil
	}
	defer source.Close()
	reading, err := gate.Ask(ctx, source)
	if err != nil {
		return "", wording.Refuse(code.BadArgs, err)
	}
	return wording.Reading(reading, ""), nil
}

// TestEye checks what a form amounts to, and opens no camera.
func (c Connector) TestEye(ctx context.Context, was string, typed eyes.Source) (summary string, _ error) {
	eye, err := c.Wiring.Eye(was, typed, c.Dir)
	if err != nil {
		return "", err
	}
	if err := eyes.Reachable(ctx, &c.Eyes.Pins, eye); err != nil {
		return "", eyes.Refusal(err)
	}
	return wording.EyeTested(eye.Name), nil
}

// TestAlerts posts a test to what a form amounts to.
func (c Connector) TestAlerts(ctx context.Context, typed alerts.Config) (summary string, _ error) {
	config, err := c.Wiring.Alerts(typed)
	if err != nil {
		return "", err
	}
	return wording.TestDelivered, c.Alerts.Try(ctx, config)
}
