// Package gate owns what is allowed now: the settings, Manual, the switches,
// On Air, deploys, words and cards. It is memory only, which is how a restart
// voids every word and card.
//
// Its lock is also what orders the engine: every stop, opening and input takes
// effect while holding it, so none can pass another. It is never held over I/O.
package gate

import (
	"sync"
	"sync/atomic"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// A Gate gives its state only to whoever locks it.
type Gate struct{ state Locked }

// Locked is the gate with its lock held. A function that takes one needs the lock, and must not keep it.
type Locked struct {
	mu      sync.Mutex
	clock   wire.Clock
	changes *changes.Broadcast
	values  atomic.Pointer[settings.Values]

	standing map[Standing]bool
	presses  map[Standing]int
	closing  bool
	deploys  int
	stops    Mark // counts the stops that void words, so that a slow loosening can tell that one came
	signals  [2]signal
	words    []*word
	cards    []*Card
}

// A Standing stop lasts until the owner lifts it. Its value names it in the store.
type Standing string

const (
	Manual     Standing = "manual"
	PageSwitch Standing = "stop_switch"
	// CaptionsHidden keeps the agent's words off the overlay. It stops nothing else.
	CaptionsHidden Standing = "captions_hidden"
)

// Standings lists every standing stop.
var Standings = []Standing{Manual, PageSwitch, CaptionsHidden}

// New returns a gate with the default settings, whose signals are the page's own.
func New(clock wire.Clock, changed *changes.Broadcast) *Gate {
	g := &Gate{Locked{clock: clock, changes: changed, standing: map[Standing]bool{}, presses: map[Standing]int{}}}
	g.state.values.Store(new(settings.Defaults()))
	g.state.Wire(OnAir, PageSource, nil)
	g.state.Wire(OutsideSwitch, PageSource, nil)
	return g
}

// Lock must be followed by Unlock.
func (g *Gate) Lock() *Locked {
	g.state.mu.Lock()
	return &g.state
}

func (g *Locked) Unlock() { g.mu.Unlock() }

// With runs f under the lock.
func (g *Gate) With(f func(*Locked)) {
	locked := g.Lock()
	defer locked.Unlock()
	f(locked)
}

// Settings needs no lock, since a set of values never changes.
func (g *Gate) Settings() settings.Values { return g.state.Settings() }

func (g *Locked) Settings() settings.Values { return *g.values.Load() }

// SetSettings puts new settings in force.
func (g *Locked) SetSettings(values settings.Values) {
	g.DropStale() // this uses the old word_minutes, so a longer one revives nothing
	g.values.Store(&values)
	g.fitMinutes()
}

// Stands reports whether a standing stop is on.
func (g *Locked) Stands(s Standing) bool { return g.standing[s] }

// Stands takes the lock and calls Locked.Stands.
func (g *Gate) Stands(s Standing) bool {
	locked := g.Lock()
	defer locked.Unlock()
	return locked.Stands(s)
}

// Press turns a standing stop on, and counts the press even if it stood.
func (g *Locked) Press(s Standing) {
	g.standing[s] = true
	g.presses[s]++
}

// Presses counts the presses of a standing stop. Whoever is lifting it can thus tell that it was
// pressed again, even by an agent, whose stops do not move the Mark.
func (g *Locked) Presses(s Standing) int { return g.presses[s] }

// Presses takes the lock and calls Locked.Presses.
func (g *Gate) Presses(s Standing) int {
	locked := g.Lock()
	defer locked.Unlock()
	return locked.Presses(s)
}

// Set turns a standing stop on or off.
func (g *Locked) Set(s Standing, on bool) { g.standing[s] = on }

// Close refuses every later opening.
func (g *Locked) Close() { g.closing = true }

// AddDeploys changes the count of commands that are running under the deploy guard.
func (g *Locked) AddDeploys(n int) {
	g.deploys += n
	g.changes.Notify()
}

func (g *Locked) Deploying() bool { return g.deploys > 0 }

// shut returns the refusal if nothing at all may open now, and otherwise nil.
func (g *Locked) shut() error {
	switch outside := g.signals[OutsideSwitch]; {
	case g.closing:
		return code.Refusef(stoprules.EngineStopped, "Oriel is shutting down.").
			ToAgent("Ask " + text.Owner + " again once it is back.")
	case g.switchOn():
		return code.Refusef(code.StopSwitchOn, "The stop switch is on.").
			ToAgent("Nothing opens until " + text.Owner + " turns it off.").
			ToOwner("Nothing opens until you turn it off.")
	case outside.reading != Off:
		return code.Refusef(code.StopSwitchUnread, "The stop switch cannot be read, so nothing opens: %s", outside.trouble)
	case g.standing[Manual]:
		return InManual()
	case g.deploys > 0:
		return code.Refusef(code.Deploying, "Oriel is being updated. Try again when that is done.")
	}
	return nil
}

// A Mark is a point in the order of stops.
type Mark int

// Mark notes the present, so that a slow loosening can later tell whether a stop came meanwhile.
func (g *Gate) Mark() Mark {
	locked := g.Lock()
	defer locked.Unlock()
	return locked.Mark()
}

func (g *Locked) Mark() Mark { return g.stops }

// StoppedSince reports whether a stop came after the mark.
func (g *Locked) StoppedSince(m Mark) bool { return g.stops != m }

// Overtaken refuses a loosening that a stop has overtaken.
func (g *Gate) Overtaken(m Mark) error {
	if g.Mark() != m {
		return stoprules.Overtaken()
	}
	return nil
}

// Void ends every unused word and waiting card, and overtakes every loosening under way.
func (g *Locked) Void() Voided {
	g.DropStale()
	g.stops++
	voided := Voided{Words: len(g.Words())}
	g.words = nil
	for _, c := range g.cards {
		if c.Waiting() {
			c.State = CardVoid
			voided.Requests++
		}
	}
	return voided
}

// InManual is the refusal of what Manual forbids.
func InManual() *code.Refusal {
	return code.Refusef(code.ManualMode, "Oriel is in Manual.").
		ToAgent(text.Owner + " has the controls, and only " + text.Owner + " can hand them back, on the page.").
		ToOwner("Hand the controls back first.")
}

// Voided counts what a stop made unusable.
type Voided struct {
	Words    int `json:"words"`
	Requests int `json:"requests"`
}

// Row tells the log what the stop voided.
func (v Voided) Row() string {
	return "The stop voided " + text.Join(" and ", []string{text.When(v.Words > 0, text.Count(v.Words, "unused word")),
		text.When(v.Requests > 0, text.Count(v.Requests, "request"))}) + "."
}
