package engine

import (
	"time"

	"oriel/engine/internal/access"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

const signedOut = "Signed out."

// SignIns keeps the browsers' sign-ins, in the shape of an scs store. Tokens are stored hashed.
type SignIns struct{ e *Engine }

// SignIns returns the store of sign-ins.
func (e *Engine) SignIns() SignIns { return SignIns{e} }

// Find reads a sign-in that stands.
func (s SignIns) Find(token string) ([]byte, bool, error) {
	return s.e.proofs.FindSignIn(access.HashKey(token))
}

// Commit begins a sign-in, for a caller who has checked the PIN. If the store fails, the sign-in
// stands in memory, so that the owner can free a full disk from the page. That opens nothing, since
// whatever he then loosens must still be written first.
func (s SignIns) Commit(token string, data []byte, expiry time.Time) error {
	hash, row := access.HashKey(token), Dad().row(kind.SignIn, "Signed in.")
	_, err := s.e.commit(Dad(), func(tx *store.Tx) (Result, error) {
		tx.PutSignIn(hash, data, store.At(expiry))
		tx.AddActivity(row)
		return Result{}, nil
	})
	if err == nil || s.e.proofs.SignIns.Crowded() {
		return err
	}
	s.e.tightenAndWait(Dad(), func(t *tightening) Result {
		t.Write(t.proofs.SignIns.Begin(hash, access.SignIn{Data: data, Expires: expiry}))
		t.Keep(access.SignedInFact, row.At.UTC().Format(time.DateOnly)) // lets the next start log it
		t.AddRow(row)
		return Result{}
	})
	return nil
}

// Delete is SignOut for scs.
func (s SignIns) Delete(token string) error {
	s.SignOut(token)
	return nil
}

// SignOut ends a sign-in and its takeover, at once and whatever becomes of the store.
func (s SignIns) SignOut(token string) Result {
	hash := access.HashKey(token)
	letGo := func() { s.e.play.EndTakeover(stoprules.BySignOut, hash) }
	letGo()
	// Anyone can send a token. If the store cannot look it up it may be real, so it is ended unless
	// the queue is full.
	if _, found, err := s.Find(token); !found && (err == nil || s.e.record.QueueFull()) {
		return Result{Summary: signedOut}
	}
	return s.e.tightenAndWait(Dad(), func(t *tightening) Result {
		t.Write(t.proofs.SignIns.End(hash))
		t.Keep(access.SignedOutFact, t.proofs.SignIns.ListEnded())
		t.Write(func(tx *store.Tx) { tx.OnCommit(letGo) }) // a takeover may have been logged meanwhile
		return t.log(kind.SignIn, signedOut)
	})
}
