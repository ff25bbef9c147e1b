package engine

import (
	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

const signingIn = "signing in"

// These clients of CheckPIN cannot be slowed down by strangers on the network.
const (
	ThisComputer = access.ThisComputer
	CommandLine  = access.CommandLine
)

// CheckPIN returns the owner if the PIN is right. Wrong PINs slow that client down, and the refusal's
// Data then says how long it must wait.
func (e *Engine) CheckPIN(client, pin string) (Actor, error) {
	guessed, err := e.proofs.CheckPIN(client, pin)
	switch {
	case err == nil:
		return Dad(), nil
	case guessed:
		err = e.logRefusal(Someone(client), kind.Refused, signingIn, err)
	default:
		err = e.noteRefusal(Someone(client), signingIn, err)
	}
	return Actor{}, err
}

// SetFirstPIN sets the PIN where none is set. The caller has checked the one-time link, or owns the
// data folder.
func (e *Engine) SetFirstPIN(pin string) (Result, error) { return e.setPIN(Dad(), pin, true) }

// SetPIN replaces the PIN, and signs every browser out.
func (e *Engine) SetPIN(by Actor, pin string) (Result, error) { return e.setPIN(by, pin, false) }

func (e *Engine) setPIN(by Actor, pin string, first bool) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	hash, err := access.HashNewPIN(pin)
	if err != nil {
		return Result{}, err
	}
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		old, err := tx.Fact(access.PINFact)
		switch {
		case old == "":
			return e.putPIN(tx, by, hash, "Set the PIN."), err
		case first:
			return Result{}, code.Refusef(code.DadOnly, "A PIN is already set. Sign in with it.")
		}
		return e.putPIN(tx, by, hash, "Changed the PIN, which signed every other browser out."), err
	})
}

// ResetPIN removes the PIN and signs every browser out. The caller holds the data folder's lock.
func (e *Engine) ResetPIN() (Result, error) {
	by := Someone("the data folder's owner")
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		return e.putPIN(tx, by, "", "Reset the PIN, which signed every browser out."), nil
	})
}

func (e *Engine) putPIN(tx *store.Tx, by Actor, hash, detail string) Result {
	tx.PutFact(access.PINFact, hash)
	tx.DeleteSignIns("")
	tx.OnCommit(func() { e.play.EndTakeover(stoprules.BySignOut, "") })
	return by.log(tx, kind.PIN, detail)
}
