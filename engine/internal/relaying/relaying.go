// Package relaying owns whether the hands start through the relay, and the turns that changes to its files take.
package relaying

import (
	"context"
	"errors"
	"os/exec"
	"sync"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/child"
	"oriel/relay"
)

// Options say where the relay is to be installed. Zero fields take the defaults.
type Options struct {
	Port     int    `json:"port,omitempty"`
	KeysFile string `json:"keys_file,omitempty"`
	User     string `json:"user,omitempty"`
}

// An Installer is safe for concurrent use. Starting the hands never waits for it.
type Installer struct {
	Dir, Binary string
	Launcher    *child.Launcher
	Probe       func(context.Context, *exec.Cmd) error // proves that a command starts the hands

	mu sync.Mutex // held while the relay's files are made or changed
}

// Locked is an Installer with its lock held.
type Locked struct{ i *Installer }

// Lock must be followed by Unlock.
func (i *Installer) Lock() Locked {
	i.mu.Lock()
	return Locked{i}
}

func (l Locked) Unlock() { l.i.mu.Unlock() }

func (i *Installer) options(o Options) relay.Options {
	return relay.Options{Dir: i.Dir, Binary: i.Binary, Port: o.Port, KeysFile: o.KeysFile, User: o.User}
}

func refuse(err error) error {
	if err == nil {
		return nil
	}
	return code.Refuse(code.RelayFailed, err)
}

// Load has the hands start as the files now say.
func (i *Installer) Load() error {
	installed, err := relay.Load(i.Dir)
	i.Launcher.Relay.Store(installed)
	return err
}

// Installed reports whether the hands start through the relay.
func (i *Installer) Installed() bool { return i.Launcher.Relay.Load() != nil }

// Plan says which line would go into which file.
func (i *Installer) Plan(o Options) (info.RelayPlan, error) {
	defer i.Lock().Unlock()
	resolved, err := i.options(o).Resolve()
	plan := info.RelayPlan{KeysFile: resolved.KeysFile}
	if err == nil {
		plan.Line, err = relay.Line(resolved)
	}
	return plan, refuse(err)
}

// Install installs and proves the relay.
func (l Locked) Install(ctx context.Context, o Options) (summary string, _ error) {
	err := relay.Install(ctx, l.i.options(o), l.i.Probe)
	return "Installed the relay. Discovery ran through it, and a plain `id` was refused.", refuse(errors.Join(err, l.i.Load()))
}

// Uninstall takes the relay's line back out.
func (l Locked) Uninstall() (summary string, _ error) {
	removed, err := relay.Uninstall(l.i.Dir)
	summary = "The relay was not installed."
	if removed {
		summary = "Uninstalled the relay."
	}
	return summary, refuse(errors.Join(err, l.i.Load()))
}

// Check proves both halves of an installed relay again.
func (i *Installer) Check(ctx context.Context) error {
	through := i.Launcher.Relay.Load()
	if through == nil {
		return code.Refusef(code.NotFound, "The relay is not installed. Run `oriel relay install`.")
	}
	return refuse(through.Check(ctx, i.Probe))
}
