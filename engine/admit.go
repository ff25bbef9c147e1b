package engine

import (
	"oriel/engine/internal/access"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/intake"
	"oriel/engine/internal/store"
)

// Open says what is to be opened: a title on a console, or an eye.
type Open struct {
	Console, Title  string
	Eye             string
	Minutes         *int   // nil takes the default, within what the word allows
	Instruction     string // the owner's word; a press needs none
	WholeController bool   // with a press; a word says for itself
	card            int64  // that was approved
}

// admit makes every check that all openings share, and then calls take under the gate's lock.
// The caller must spend the grant or return it to the gate.
func (e *Engine) admit(by Actor, open Open, o gate.Opening, take func(*gate.Locked, gate.Grant) error) (grant gate.Grant, err error) {
	o.Minutes, err = intake.Minutes(open.Minutes)
	if err != nil {
		return grant, err
	}
	o.Pressed, o.Card, o.Mark = by.who.May(access.Press), open.card, e.gate.Mark()
	o.Instruction, o.WholeController = open.Instruction, open.WholeController
	if !o.Pressed {
		o.LastSaid, err = e.intake.LastSaid(o.Instruction)
		if err != nil {
			return grant, err
		}
	}
	for _, which := range []gate.Signal{gate.OnAir, gate.OutsideSwitch} {
		e.switchSource(which, e.gate.Successor(which), gate.Unread) // what opens now is guarded as the owner last said
	}
	e.readSwitch()
	e.tightenAsOriel(func(t *tightening) {
		t.enforce()
		grant, err = t.gate.Admit(o)
		if err == nil {
			err = take(t.gate, grant)
		}
		if err == nil {
			t.gate.Reserve(grant)
		}
	})
	return grant, err
}

// spend uses up the grant's word or card, in the transaction that opens id.
func (e *Engine) spend(tx *store.Tx, grant gate.Grant, id string) {
	if grant.WordID != 0 {
		tx.SpendWord(grant.WordID, store.Now(), grant.InWord)
	}
	tx.OnCommit(func() { e.gate.With(func(g *gate.Locked) { g.Spend(grant, id) }) })
}
