package engine

import (
	"context"

	"oriel/engine/code"
	"oriel/engine/internal/consoles"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

// Pair pairs a console from the form as it was typed. Its PIN, account id and keys reach no row.
func (e *Engine) Pair(ctx context.Context, by Actor, host, account, pin, name string) (result Result, err error) {
	defer func() { err = e.logRefusal(by, kind.Refused, "pairing a console", err) }()
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	pairing, err := e.consoles.Pair(ctx, wire.Pair{Host: host, Account: account, PIN: pin}, name)
	if err != nil {
		return Result{}, err
	}
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		name, detail, err := pairing.Store(tx)
		tx.AddActivity(by.row(kind.Console, detail))
		return Result{ID: name, Summary: detail}, err
	})
}

// RenameConsole gives a paired console another name.
func (e *Engine) RenameConsole(by Actor, typed, name string) (Result, error) {
	return e.changeConsole(by, typed, func(console consoles.Found, tx *store.Tx) (string, error) { return console.Rename(tx, name) })
}

// Forget removes a pairing and its keys.
func (e *Engine) Forget(by Actor, typed string) (Result, error) {
	return e.changeConsole(by, typed, consoles.Found.Forget)
}

// changeConsole changes a paired console that no session holds, and logs what change says of it.
func (e *Engine) changeConsole(by Actor, typed string, change func(consoles.Found, *store.Tx) (string, error)) (Result, error) {
	return e.manage(by, func(tx *store.Tx) (Result, error) {
		console, err := consoles.FindToChange(tx, typed)
		if err != nil {
			return Result{}, err
		}
		if s := e.play.Current(); s != nil && s.Console == console.Name {
			return Result{}, code.Refusef(code.AlreadyOpen, "A session is open on %s. Stop it first.", console.Name)
		}
		detail, err := change(console, tx)
		return by.log(tx, kind.Console, detail), err
	})
}

// Consoles asks each paired console for its state. With search it also lists the unpaired ones that
// answer.
func (e *Engine) Consoles(ctx context.Context, search bool) ([]consoles.Console, error) {
	list, err := e.consoles.Ask(ctx, search)
	if s, closed := e.play.Open(); closed == nil {
		for i := range list {
			if list[i].Name == s.Console {
				list[i].State = consoles.Playing
			}
		}
	}
	return list, err
}
