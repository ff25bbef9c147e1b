package engine

import (
	"context"
	"errors"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/kind"
	"oriel/relay"
)

const relayWorks = "Discovery ran through the relay, and a plain `id` was refused."

// RelayOptions say where the relay is to be installed. Zero fields take the defaults.
type RelayOptions struct {
	Port     int    `json:"port,omitempty"`
	KeysFile string `json:"keys_file,omitempty"`
	User     string `json:"user,omitempty"`
}

func (e *Engine) relayOptions(o RelayOptions) relay.Options {
	return relay.Options{Dir: e.config.Dir, Binary: e.config.Binary, Port: o.Port, KeysFile: o.KeysFile, User: o.User}
}

func relayRefusal(err error) error {
	if err == nil {
		return nil
	}
	return code.Refuse(code.RelayFailed, err)
}

// loadRelay makes the hands start through the relay or directly, as its files now say.
func (e *Engine) loadRelay() error {
	installed, err := relay.Load(e.config.Dir)
	e.play.Launcher.Relay.Store(installed)
	return err
}

func (e *Engine) relayInstalled() bool { return e.play.Launcher.Relay.Load() != nil }

// PlanRelay says which line would go into which file.
func (e *Engine) PlanRelay(o RelayOptions) (info.RelayPlan, error) {
	e.relayFiles.Lock()
	defer e.relayFiles.Unlock()
	resolved, err := e.relayOptions(o).Resolve()
	plan := info.RelayPlan{KeysFile: resolved.KeysFile}
	if err == nil {
		plan.Line, err = relay.Line(resolved)
	}
	return plan, relayRefusal(err)
}

// InstallRelay installs and proves the relay. From then on the hands start through it.
func (e *Engine) InstallRelay(ctx context.Context, by Actor, o RelayOptions) (Result, error) {
	return e.changeRelay(by, "Began to install the relay.", func() (string, error) {
		return "Installed the relay. Discovery ran through it, and a plain `id` was refused.",
			relay.Install(ctx, e.relayOptions(o), e.consoles.Probe)
	})
}

// UninstallRelay takes the relay's line back out.
func (e *Engine) UninstallRelay(by Actor) (Result, error) {
	return e.changeRelay(by, "Began to uninstall the relay.", func() (string, error) {
		removed, err := relay.Uninstall(e.config.Dir)
		if removed {
			return "Uninstalled the relay.", err
		}
		return "The relay was not installed.", err
	})
}

// changeRelay logs before and after, since the keys file is outside any transaction.
func (e *Engine) changeRelay(by Actor, beginning string, change func() (summary string, _ error)) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	e.relayFiles.Lock()
	defer e.relayFiles.Unlock()
	if err := e.record.WriteRow(by.row(kind.Relay, beginning)); err != nil {
		return Result{}, err
	}
	summary, err := change()
	if err := relayRefusal(errors.Join(err, e.loadRelay())); err != nil {
		return Result{}, e.logRefusal(by, kind.Refused, "a change to the relay", err)
	}
	return e.tightenAndWait(by, func(t *tightening) Result { return t.log(kind.Relay, summary) }), nil
}

// CheckRelay proves both halves of an installed relay again.
func (e *Engine) CheckRelay(ctx context.Context) (Result, error) {
	through := e.play.Launcher.Relay.Load()
	if through == nil {
		return Result{}, code.Refusef(code.NotFound, "The relay is not installed. Run `oriel relay install`.")
	}
	return Result{Summary: relayWorks}, relayRefusal(through.Check(ctx, e.consoles.Probe))
}
