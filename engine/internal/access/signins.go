package access

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"oriel/engine/internal/store"
)

// These facts tell the next start of sign-ins and sign-outs that the store did not take.
const (
	SignedInFact  = "signed_in"
	SignedOutFact = "signed_out"
)

// A kept fact must be short, so it names ended sign-ins by the start of their hashes. If there are
// more than mostNamed, it says that every sign-in has ended.
const (
	namedLength = 8
	mostNamed   = 6
	everySignIn = "all"
)

// SignIns holds the sign-ins and sign-outs that the store has yet to take, by each token's hash.
type SignIns struct {
	mu    sync.Mutex
	begun map[string]SignIn
	ended []string // prefixes of hashes; the empty prefix ends every stored sign-in
}

// A SignIn is what is kept of one browser's sign-in.
type SignIn struct {
	Data    []byte
	Expires time.Time
}

// FindSignIn reads a sign-in that has neither ended nor expired.
func (p *Proofs) FindSignIn(hash string) ([]byte, bool, error) {
	s := &p.SignIns
	s.mu.Lock()
	begun, unwritten := s.begun[hash]
	ended := slices.ContainsFunc(s.ended, func(start string) bool { return strings.HasPrefix(hash, start) })
	s.mu.Unlock()
	if unwritten || ended {
		return begun.Data, time.Now().Before(begun.Expires), nil
	}
	return p.Store.SignIn(hash)
}

// Crowded reports that no more sign-ins should wait for the store.
func (s *SignIns) Crowded() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.begun)+len(s.ended) >= store.MaxSignIns
}

// Begin puts a sign-in in force, and returns the write that stores it.
func (s *SignIns) Begin(hash string, in SignIn) func(*store.Tx) {
	s.change(func() {
		if s.begun == nil {
			s.begun = map[string]SignIn{}
		}
		s.begun[hash] = in
	})
	return func(tx *store.Tx) {
		tx.PutSignIn(hash, in.Data, store.At(in.Expires))
		tx.PutFact(SignedInFact, "")
		tx.OnCommit(func() { s.change(func() { delete(s.begun, hash) }) })
	}
}

// End ends the sign-ins whose hashes have a prefix, and returns the write that removes them.
func (s *SignIns) End(start string) func(*store.Tx) {
	s.change(func() {
		maps.DeleteFunc(s.begun, func(hash string, _ SignIn) bool { return strings.HasPrefix(hash, start) })
		s.ended = append(s.ended, start)
	})
	return func(tx *store.Tx) {
		tx.DeleteSignIns(start)
		tx.PutFact(SignedOutFact, "")
		tx.OnCommit(func() {
			s.change(func() { s.ended = slices.DeleteFunc(s.ended, func(other string) bool { return other == start }) })
		})
	}
}

func (s *SignIns) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}

// ListEnded names the ended sign-ins that the store may still have, for EndListed to read.
func (s *SignIns) ListEnded() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.ended) > mostNamed || slices.Contains(s.ended, "") {
		return everySignIn
	}
	var names []string
	for _, start := range s.ended {
		names = append(names, start[:min(len(start), namedLength)])
	}
	return strings.Join(names, " ")
}

// EndListed ends the sign-ins that a list names, and returns the writes.
func (s *SignIns) EndListed(list string) (writes []func(*store.Tx)) {
	for name := range strings.FieldsSeq(list) {
		if name == everySignIn {
			name = ""
		}
		writes = append(writes, s.End(name))
	}
	return writes
}
