package wiring

import (
	"context"
	"strings"

	"oriel/engine/code"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/text"
)

// TestSignal reads the signal that a form describes, once. Its reading ends nothing.
func (w *Wiring) TestSignal(ctx context.Context, which gate.Signal, typed signals.Config) (summary string, _ error) {
	config, err := w.signalOf(which, typed)
	if err != nil {
		return "", err
	}
	source, err := newSource(config)
	switch {
	case err != nil:
		return "", badWiring(err)
	case source == nil:
		return "That is the switch on Oriel's Home page, so there is nothing to test.", nil
	}
	defer source.Close()
	reading, err := gate.Ask(ctx, source)
	if err != nil {
		return "", code.Refuse(code.BadArgs, err)
	}
	return Reading(reading, ""), nil
}

// TestEye checks the eye that a form describes, and opens no camera.
func (w *Wiring) TestEye(ctx context.Context, was string, typed eyes.Source) (summary string, _ error) {
	eye, err := w.eyeOf(was, typed)
	if err != nil {
		return "", err
	}
	if err := eyes.Reachable(ctx, &w.Eyes.Pins, eye); err != nil {
		return "", eyes.Refusal(err)
	}
	return "No fault was found with " + text.Quote(eye.Name) +
		". It was not opened: once it is saved, open it on Eyes to see its picture.", nil
}

// TestAlerts posts a test to the address that a form describes.
func (w *Wiring) TestAlerts(ctx context.Context, typed alerts.Config) (summary string, _ error) {
	config, err := w.alertsOf(typed)
	if err != nil {
		return "", err
	}
	return "The address took the test. See that it reached you.", w.Sender.Try(ctx, config)
}

func badWiring(why error) *code.Refusal {
	return code.Refusef(code.BadArgs, "That will not do: %s.", strings.TrimSuffix(why.Error(), "."))
}

// Reading words an outside signal's answer, or why it gave none.
func Reading(reading, trouble string) string {
	if trouble != "" {
		return "It cannot be read yet. " + trouble
	}
	return "It reads " + reading + "."
}
