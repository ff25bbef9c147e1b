// Package wiring owns what Oriel is connected to: On Air, the stop switch, alerts and eyes, as
// oriel.toml sets them and as the owner has set them on the page. The file wins.
//
// Secrets go in and never come out. A field left empty keeps what is stored, and a stored secret goes
// only to the address with which it was typed.
package wiring

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"oriel/engine/internal/alerts"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

const fact = "wiring"

// A Plan is the wiring that oriel.toml sets, or that the page sets. The page's is stored as its JSON.
type Plan struct {
	OnAir      signals.Config `json:"on_air,omitzero"`
	StopSwitch signals.Config `json:"stop_switch,omitzero"`
	Alerts     alerts.Config  `json:"alerts,omitzero"`
	Eyes       []eyes.Source  `json:"eyes,omitempty"`
}

func (p *Plan) signal(which gate.Signal) *signals.Config {
	if which == gate.OnAir {
		return &p.OnAir
	}
	return &p.StopSwitch
}

func (p Plan) eye(name string) int {
	return slices.IndexFunc(p.Eyes, func(e eyes.Source) bool { return text.Fold(e.Name) == text.Fold(name) })
}

// Wiring connects the parts as the plan in force says. It is safe for concurrent use, since its
// changes are made within the store's transactions, one at a time.
type Wiring struct {
	File   Plan   // what oriel.toml sets
	Dir    string // where a relative path starts
	Gate   *gate.Gate
	Eyes   *eyes.Set
	Sender *alerts.Sender

	page atomic.Pointer[Plan] // what was set on the page; nil until Connect
}

// load reads what was set on the page.
func (w *Wiring) load(db *store.DB) error {
	stored, err := db.Fact(fact)
	var page Plan
	w.page.Store(&page)
	if err != nil || stored == "" {
		return err
	}
	if err := json.Unmarshal([]byte(stored), &page); err != nil {
		return fmt.Errorf("the stored wiring: %w", err)
	}
	if tidy, err := page.Alerts.Tidy(); err == nil { // an earlier release may have misread the address
		page.Alerts = tidy
	}
	return nil
}

// save stores the page's new plan, which counts once the transaction commits.
func (w *Wiring) save(tx *store.Tx, page Plan) {
	stored, err := json.Marshal(page)
	tx.Fail(err)
	tx.PutFact(fact, string(stored))
	tx.OnCommit(func() { w.page.Store(&page) })
}

// inForce is the file's plan, and the page's where the file is silent.
func (w *Wiring) inForce() Plan {
	page := w.page.Load()
	p := Plan{
		OnAir: cmp.Or(w.File.OnAir, page.OnAir), StopSwitch: cmp.Or(w.File.StopSwitch, page.StopSwitch),
		Alerts: cmp.Or(w.File.Alerts, page.Alerts), Eyes: slices.Clone(w.File.Eyes),
	}
	for _, e := range page.Eyes {
		if w.File.eye(e.Name) < 0 {
			p.Eyes = append(p.Eyes, e)
		}
	}
	return p
}

// Connect connects the parts to what the file and the page have set.
func (w *Wiring) Connect(db *store.DB) error {
	if err := w.load(db); err != nil {
		return err
	}
	plan := w.inForce()
	w.Eyes.Configure(plan.Eyes, "", "")
	w.Sender.Use(plan.Alerts)
	if err := w.wire(gate.OnAir, plan.OnAir); err != nil {
		return fmt.Errorf("on_air: %w", err)
	}
	if err := w.wire(gate.OutsideSwitch, plan.StopSwitch); err != nil {
		return fmt.Errorf("stop_switch: %w", err)
	}
	return nil
}

// newSource makes a signal's source. It returns nil for the page's own switch.
func newSource(config signals.Config) (signals.Source, error) {
	if config.Source == "" || config.Source == gate.PageSource {
		return nil, nil
	}
	return signals.New(config)
}

func (w *Wiring) wire(which gate.Signal, config signals.Config) error {
	source, err := newSource(config)
	if err == nil && source != nil {
		w.Gate.With(func(g *gate.Locked) { g.Wire(which, config.Source, source) })
	}
	return err
}
