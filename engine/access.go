package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

// The clients of CheckPIN whom strangers on the network cannot slow down.
const (
	ThisComputer = access.ThisComputer
	CommandLine  = access.CommandLine
)

// CheckPIN returns the owner for the PIN. Wrong ones slow that client down; the refusal's Data is then how long it must wait.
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

// SetFirstPIN sets the PIN where none is set. The caller has checked the one-time link, or owns the data folder.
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

// ResetPIN removes the PIN and signs every browser out. It is for whoever holds the data folder's lock.
func (e *Engine) ResetPIN() (Result, error) {
	by := Someone("the data folder's owner")
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		return e.putPIN(tx, by, "", "Reset the PIN, which signed every browser out."), nil
	})
}

func (e *Engine) putPIN(tx *store.Tx, by Actor, hash, detail string) Result {
	tx.PutFact(access.PINFact, hash)
	tx.DeleteSignIns("")
	tx.OnCommit(func() { e.play.Current().Owner().EndTakeover(stoprules.BySignOut, "") })
	return by.log(tx, kind.PIN, detail)
}

// The scopes of a face's key.
const (
	ScopeSolo  = access.ScopeSolo
	ScopeWords = access.ScopeWords
	ScopeFeed  = access.ScopeFeed
)

// MaxViewers is how many requests may be watching with feed keys at once.
const MaxViewers = access.MaxViewers

// AddFace makes a face, and returns its key, which is not kept and cannot be shown again.
func (e *Engine) AddFace(by Actor, name string, scopes []string) (key string, err error) {
	face, err := access.MakeFace(name, scopes)
	if err := cmp.Or(by.mustBeDad(), err); err != nil {
		return "", err
	}
	_, err = e.commit(by, func(tx *store.Tx) (Result, error) {
		detail, err := face.Store(tx)
		tx.AddActivity(by.row(kind.Face, detail))
		return Result{}, err
	})
	if err != nil {
		return "", err
	}
	return face.Key, nil
}

// RevokeFace ends a face's key, at once and whatever becomes of the store.
func (e *Engine) RevokeFace(by Actor, id int64) (Result, error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	faces, err := e.record.Faces()
	if err != nil {
		return Result{}, code.StoreFault(err)
	}
	i := slices.IndexFunc(faces, func(f info.Face) bool { return f.ID == id })
	result := e.tightenAndWait(by, func(t *tightening) Result {
		if i < 0 || t.proofs.Revoked(faces[i]) {
			return Result{}
		}
		t.proofs.Viewers.Revoke(id)
		t.Keep(access.RevokedFact, t.proofs.ListRevoked(faces))
		t.Write(func(tx *store.Tx) { tx.DeleteFace(id) })
		return t.log(kind.Face, revokedFace(faces[i].Name))
	})
	if result.Summary == "" {
		return Result{}, code.Refusef(code.NotFound, "There is no such face.")
	}
	return result, nil
}

// Face returns the owner pressing on the face with this key, which must have the scope.
// client says where the key came from.
func (e *Engine) Face(client, key, scope string) (Actor, error) {
	who, err := e.proofs.Face(key, scope)
	attempt := "the use of " + scope
	if code.Is(err, code.BadKey) {
		if tell, untold := e.proofs.WrongKeys.Note(e.clock()); tell {
			return Actor{}, e.logRefusal(Someone(client), kind.Refused, attempt+afterUntold(untold, "more wrong key"), err)
		}
	}
	if code.Is(err, code.DadOnly) {
		return Actor{}, e.logRefusal(Actor{who: who}, kind.Refused, attempt, err)
	}
	return Actor{who: who}, err
}

// AdmitViewer counts a viewer with a feed key until leave. The context ends when the key is revoked.
func (e *Engine) AdmitViewer(ctx context.Context, client, key string) (_ context.Context, leave func(), _ error) {
	by, err := e.Face(client, key, ScopeFeed)
	if err != nil {
		return nil, nil, err
	}
	return e.proofs.Viewers.Admit(ctx, by.who)
}

// ViewerBehind takes the context of an admitted viewer that has stopped reading, so that it keeps out none that would read.
func (e *Engine) ViewerBehind(ctx context.Context) (caughtUp func()) {
	return e.proofs.Viewers.Behind(ctx)
}

// NoteRefusal leaves a row for a refused press that has none yet. Where its form holds secrets, the row leaves the reason out.
func (e *Engine) NoteRefusal(by Actor, press string, secrets bool, err error) {
	if _, has := errors.AsType[logged](err); has {
		return
	}
	if secrets {
		err = &Refusal{Code: code.Explain(err, text.Reader{}).Code, Reason: "The page said why."}
	}
	_ = e.noteRefusal(by, "the press "+text.Quote(press), err) // that is err again
}

// noteRefusal is logRefusal for what anyone can cause at any rate, so strangers get only so many rows.
func (e *Engine) noteRefusal(by Actor, attempt string, err error) error {
	if !by.who.May(access.Manage) {
		tell, untold := e.proofs.Strangers.Note(e.clock())
		if !tell {
			return logged{err}
		}
		attempt += afterUntold(untold, "more refusal")
	}
	return e.logRefusal(by, kind.Refused, attempt, err)
}

const signingIn = "signing in"

func revokedFace(name string) string { return "Revoked the key of the face “" + name + "”." }

// afterUntold adds to an attempt how many like it were refused without a row since the last one.
func afterUntold(n int, what string) string {
	return text.When(n > 0, ", after "+text.Count(n, what)+" that got no row")
}
