package engine

import (
	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// usualEyeMinutes is how long an eye stays open when nobody says.
const usualEyeMinutes = 60

// Open says what is to be opened: a title on a console, or an eye.
type Open struct {
	Console, Title  string
	Eye             string
	Minutes         *int   // nil takes the default, within what the word allows
	Instruction     string // the owner's word; a press needs none
	WholeController bool   // counts only with a press, since a word carries its own
	card            int64  // the card that was approved, or 0
}

// admit makes every check that all openings share, and then calls take under the gate's lock.
// The caller must spend the grant or return it to the gate.
func (e *Engine) admit(by Actor, open Open, o gate.Opening, take func(*gate.Locked, gate.Grant) error) (grant gate.Grant, err error) {
	o.Minutes, err = checkMinutes(open.Minutes)
	if err != nil {
		return grant, err
	}
	o.Pressed, o.Card, o.Mark = by.who.May(access.Press), open.card, e.gate.Mark()
	o.Instruction, o.WholeController = open.Instruction, open.WholeController
	if !o.Pressed {
		o.LastSaid, err = e.lastSaid(o.Instruction)
		if err != nil {
			return grant, err
		}
	}
	for _, which := range []gate.Signal{gate.OnAir, gate.OutsideSwitch} {
		// A signal that the owner has rewired takes over now if it may, so it guards this opening.
		e.switchSource(which, e.gate.Successor(which), gate.Unread)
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

// checkMinutes returns 0 for nil, and refuses less than 1. The gate refuses too many.
func checkMinutes(given *int) (int, error) {
	switch {
	case given == nil:
		return 0, nil
	case *given < 1:
		return 0, code.CheckRange("minutes", given, 1, settings.MaxMinutes)
	}
	return *given, nil
}

// lastSaid finds the newest stored message that an instruction quotes, or nil.
func (e *Engine) lastSaid(instruction string) (*store.Word, error) {
	// No message is nearly this many bytes long, and an instruction is compared under the gate's lock.
	const longest = 16 << 10
	if len(instruction) > longest {
		return nil, gate.WordNotFound()
	} else if text.Fold(instruction) == "" {
		return nil, code.Refusef(code.NeedsWord, "This needs "+text.Owner+"'s word.").
			ToAgent("Send publish true, with one whole message as the instruction (status lists them), or call ask_dad.")
	}
	last, found, err := e.record.LastSaid(text.Fold(instruction))
	switch {
	case err != nil:
		return nil, code.StoreFault(err)
	case !found:
		return nil, nil
	}
	return &last, nil
}

// askToLook asks the gate to look through a camera.
func askToLook(camera *consent.Camera) gate.Opening {
	return gate.Opening{Ask: consent.Ask{Allows: consent.Eyes, Camera: camera}, Usual: usualEyeMinutes}
}

// askToRecord asks the gate to record a camera.
func askToRecord(camera *consent.Camera) gate.Opening {
	return gate.Opening{Ask: consent.Ask{Allows: consent.Eyes, Camera: camera, Record: true}, Usual: settings.MaxMinutes}
}

// askToPublish asks the gate to publish a clip of a camera. With nil it is a clip of play.
func askToPublish(camera *consent.Camera) gate.Opening {
	if camera == nil {
		return gate.Opening{Ask: consent.Ask{Allows: consent.Clip}}
	}
	return askToRecord(camera)
}
