package engine

import (
	"oriel/engine/internal/access"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
)

// commit makes a change that loosens: it is written first, with its rows and the
// call's receipt, and takes effect in memory from tx.OnCommit, or not at all.
func (e *Engine) commit(by Actor, change func(*store.Tx) (Result, error)) (Result, error) {
	return e.record.Commit(by.call, change)
}

// A tightening is a change that takes effect in memory at once, while its rows are only collected.
// Having one means holding the gate's lock, which also keeps rows in the order of events.
type tightening struct {
	*parts
	record.Batch
	gate *gate.Locked
	by   Actor
}

// log adds a row in the actor's name, whose words are the answer too.
func (t *tightening) log(kind, detail string) Result {
	t.AddRow(t.by.row(kind, detail))
	return Result{Summary: detail}
}

// tighten makes a change that cannot fail, and then queues its rows with the call's receipt.
// It returns what the answer may wait for.
func (e *Engine) tighten(by Actor, change func(*tightening) Result) (Result, *record.Batch) {
	t := &tightening{parts: &e.parts, gate: e.gate.Lock(), by: by}
	defer t.gate.Unlock()
	result := change(t)
	by.call.Join(&t.Batch, result)
	e.record.Submit(&t.Batch)
	return result, &t.Batch
}

// tightenAndWait gives the rows a moment, so that whoever reads next finds them.
func (e *Engine) tightenAndWait(by Actor, change func(*tightening) Result) Result {
	result, batch := e.tighten(by, change)
	if !batch.Wait() {
		result.Summary += " " + notKept
	}
	return result
}

// tightenAsOriel is a tightening by Oriel's own rules, which nobody waits for.
func (e *Engine) tightenAsOriel(change func(*tightening)) {
	e.tighten(oriel, func(t *tightening) Result {
		change(t)
		return Result{}
	})
}

// refuseInManual refuses an agent's writes in Manual.
func (e *Engine) refuseInManual(by Actor) error {
	if e.gate.Stands(gate.Manual) && !by.who.May(access.Manage) {
		return gate.InManual()
	}
	return nil
}

// manage commits a change that only the owner may make.
func (e *Engine) manage(by Actor, change func(*store.Tx) (Result, error)) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	return e.commit(by, change)
}
