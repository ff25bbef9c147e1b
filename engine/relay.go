package engine

import (
	"context"

	"oriel/engine/info"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/relaying"
	"oriel/engine/kind"
)

// RelayOptions say where the relay is to be installed.
type RelayOptions = relaying.Options

// PlanRelay says which line would go into which file.
func (e *Engine) PlanRelay(o RelayOptions) (info.RelayPlan, error) { return e.relay.Plan(o) }

// InstallRelay installs and proves the relay. From then on the hands start through it.
func (e *Engine) InstallRelay(ctx context.Context, by Actor, o RelayOptions) (Result, error) {
	return e.changeRelay(by, "Began to install the relay.", func(files relaying.Locked) (string, error) { return files.Install(ctx, o) })
}

// UninstallRelay takes the relay's line back out.
func (e *Engine) UninstallRelay(by Actor) (Result, error) {
	return e.changeRelay(by, "Began to uninstall the relay.", relaying.Locked.Uninstall)
}

// changeRelay logs before and after, since the keys file is outside any transaction.
func (e *Engine) changeRelay(by Actor, beginning string, change func(relaying.Locked) (string, error)) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	files := e.relay.Lock()
	defer files.Unlock()
	if err := e.record.WriteRow(by.row(kind.Relay, beginning)); err != nil {
		return Result{}, err
	}
	summary, err := change(files)
	if err != nil {
		return Result{}, e.logRefusal(by, kind.Refused, "a change to the relay", err)
	}
	return e.tightenAndWait(by, func(t *tightening) Result {
		t.AddRow(by.row(kind.Relay, summary))
		return Result{Summary: summary}
	}), nil
}

// CheckRelay proves both halves of an installed relay again.
func (e *Engine) CheckRelay(ctx context.Context) (Result, error) {
	return Result{Summary: checkup.RelayWorks}, e.relay.Check(ctx)
}
