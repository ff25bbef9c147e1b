package engine

import (
	"cmp"
	"context"
	"slices"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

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

// ViewerBehind notes that an admitted viewer has stopped reading, so a newcomer may take its place.
func (e *Engine) ViewerBehind(ctx context.Context) (caughtUp func()) {
	return e.proofs.Viewers.Behind(ctx)
}

func revokedFace(name string) string { return "Revoked the key of the face “" + name + "”." }
