// Package wiring owns what Oriel is connected to: On Air, the stop switch, alerts and eyes, as oriel.toml
// sets them and as the owner has set them on the page. The file wins.
//
// Secrets go in and never come out. A field left empty keeps what is stored, and a
// stored secret goes only to the address with which it was typed.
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

// A Plan is one side's wiring. Its JSON is how the page's is stored.
type Plan struct {
	OnAir      signals.Config `json:"on_air,omitzero"`
	StopSwitch signals.Config `json:"stop_switch,omitzero"`
	Alerts     alerts.Config  `json:"alerts,omitzero"`
	Eyes       []eyes.Source  `json:"eyes,omitempty"`
}

// Signal is one of the two.
func (p *Plan) Signal(which gate.Signal) *signals.Config {
	if which == gate.OnAir {
		return &p.OnAir
	}
	return &p.StopSwitch
}

func (p Plan) eye(name string) int {
	return slices.IndexFunc(p.Eyes, func(e eyes.Source) bool { return text.Fold(e.Name) == text.Fold(name) })
}

// Wiring is safe for concurrent use. Its changes take turns as the store's writes do.
type Wiring struct {
	file Plan
	page atomic.Pointer[Plan]
}

// New takes what oriel.toml sets.
func New(file Plan) *Wiring {
	w := &Wiring{file: file}
	w.page.Store(&Plan{})
	return w
}

// Load reads what was set on the page.
func (w *Wiring) Load(db *store.DB) error {
	stored, err := db.Fact(fact)
	if err != nil || stored == "" {
		return err
	}
	var page Plan
	if err := json.Unmarshal([]byte(stored), &page); err != nil {
		return fmt.Errorf("the stored wiring: %w", err)
	}
	if tidy, err := page.Alerts.Tidy(); err == nil { // an earlier release may have misread the address
		page.Alerts = tidy
	}
	w.page.Store(&page)
	return nil
}

// Save stores the page's new plan, which counts once the transaction commits.
func (w *Wiring) Save(tx *store.Tx, page Plan) {
	stored, err := json.Marshal(page)
	tx.Fail(err)
	tx.PutFact(fact, string(stored))
	tx.OnCommit(func() { w.page.Store(&page) })
}

// InForce is the file's plan, and the page's where the file is silent.
func (w *Wiring) InForce() Plan {
	page := w.page.Load()
	p := Plan{
		OnAir: cmp.Or(w.file.OnAir, page.OnAir), StopSwitch: cmp.Or(w.file.StopSwitch, page.StopSwitch),
		Alerts: cmp.Or(w.file.Alerts, page.Alerts), Eyes: slices.Clone(w.file.Eyes),
	}
	for _, e := range page.Eyes {
		if w.file.eye(e.Name) < 0 {
			p.Eyes = append(p.Eyes, e)
		}
	}
	return p
}
