package wiring

import (
	"cmp"
	"fmt"

	"oriel/engine/internal/alerts"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// A Connector has the parts follow the wiring.
type Connector struct {
	Wiring *Wiring
	Dir    string // in which a relative path starts
	Gate   *gate.Gate
	Eyes   *eyes.Set
	Alerts *alerts.Sender
}

// Connect connects the parts to what the file and the page have set.
func (c Connector) Connect(db *store.DB) error {
	if err := c.Wiring.Load(db); err != nil {
		return err
	}
	plan := c.Wiring.InForce()
	c.Eyes.Configure(plan.Eyes, "", "")
	c.Alerts.Use(plan.Alerts)
	if err := c.wire(gate.OnAir, plan.OnAir); err != nil {
		return fmt.Errorf("on_air: %w", err)
	}
	if err := c.wire(gate.OutsideSwitch, plan.StopSwitch); err != nil {
		return fmt.Errorf("stop_switch: %w", err)
	}
	return nil
}

// newSource is nil for the page's own signal.
func newSource(config signals.Config) (signals.Source, error) {
	if config.Source == "" || config.Source == gate.PageSource {
		return nil, nil
	}
	return signals.New(config)
}

func (c Connector) wire(which gate.Signal, config signals.Config) error {
	source, err := newSource(config)
	if err == nil && source != nil {
		c.Gate.With(func(g *gate.Locked) { g.Wire(which, config.Source, source) })
	}
	return err
}

// View is the wiring in force, and how the alerts fare.
func (c Connector) View() View {
	view := c.Wiring.View()
	view.Alerts.Trouble = c.Alerts.Trouble()
	return view
}

// A Change is one by the owner. Each of its methods returns the text of its row, or "" if nothing differs.
type Change struct {
	c     Connector
	after []func()
}

// Change must be followed by Close, once its transaction is over.
func (c Connector) Change() *Change { return &Change{c: c} }

// Close lets go of what the change held or displaced.
func (ch *Change) Close() {
	for _, f := range ch.after {
		f()
	}
}

// Signal puts a new source in line to take over: see gate.TakeOver.
func (ch *Change) Signal(tx *store.Tx, which gate.Signal, typed signals.Config) (string, error) {
	plan, changed, err := ch.c.Wiring.WithSignal(which, typed)
	if err != nil || !changed {
		return "", err
	}
	config := *plan.Signal(which)
	next := &gate.Successor{Name: cmp.Or(config.Source, gate.PageSource)}
	next.Source, err = newSource(config)
	if err != nil {
		return "", badWiring(err)
	}
	ch.c.Wiring.Save(tx, plan)
	tx.OnCommit(func() {
		g := ch.c.Gate.Lock()
		defer g.Unlock()
		if displaced := g.Propose(which, next); displaced != nil {
			ch.after = append(ch.after, displaced.Close)
		}
	})
	return wiredSignal(which, config.Source), nil
}

// Alerts sets where alerts go. With nil they go nowhere.
func (ch *Change) Alerts(tx *store.Tx, typed *alerts.Config) (string, error) {
	plan, changed, err := ch.c.Wiring.WithAlerts(typed)
	if err != nil || !changed {
		return "", err
	}
	ch.c.Wiring.Save(tx, plan)
	tx.OnCommit(func() { ch.c.Alerts.Use(plan.Alerts) })
	if typed == nil {
		return "Removed the alerts' address.", nil
	}
	return "Alerts are set to go out in the format " + plan.Alerts.Format + ".", nil
}

// Eye adds an eye, changes the one named was, or with nil removes that one. An eye in use is refused.
func (ch *Change) Eye(tx *store.Tx, was string, typed *eyes.Source) (string, error) {
	c := ch.c
	plan, changed, err := c.Wiring.WithEye(was, typed, c.Dir)
	if err != nil || !changed {
		return "", err
	}
	var now string
	if typed != nil {
		now = text.Line(typed.Name)
	}
	if was != "" {
		was, _ = c.Eyes.Find(was) // WithEye has found it
		release, err := c.Eyes.Withhold(was)
		if err != nil {
			return "", err
		}
		ch.after = append(ch.after, release)
	}
	c.Wiring.Save(tx, plan)
	tx.OnCommit(func() { c.Eyes.Configure(c.Wiring.InForce().Eyes, was, now) })
	return wiredEye(was, now), nil
}

func wiredSignal(which gate.Signal, source string) string {
	switch {
	case source != "":
		return fmt.Sprintf("%s is set to follow %s.", which.Name(), signals.SourceName(source))
	case which == gate.OnAir:
		return "On Air is set to follow the switch on the Home page."
	}
	return "The outside stop switch is removed."
}

// wiredEye tells of an eye that was added (no was), removed (no now) or changed.
func wiredEye(was, now string) string {
	switch {
	case was == "":
		return "Added the eye " + text.Quote(now) + "."
	case now == "":
		return "Removed the eye " + text.Quote(was) + "."
	}
	return "Changed the eye " + text.Quote(was) + text.When(now != was, ", now named "+text.Quote(now)) + "."
}
