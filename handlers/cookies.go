package handlers

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/alexedwards/scs/v2"

	"oriel/engine"
)

const (
	signInCookie = "oriel_session"
	signInLife   = 30 * 24 * time.Hour
	dadKey       = "dad"
	// stampHeader carries a sign-in's stamp on a stop that the script sends without cookies.
	stampHeader = "Oriel-Stamp"
)

// signIns keeps browsers signed in. A stamp is the hash of a sign-in's token: it
// opens nothing, and serves to put Dad's name on a stop without asking the store.
type signIns struct {
	store    engine.SignIns
	sessions scs.SessionManager

	mu       sync.Mutex
	verified map[string]time.Time // expiry by stamp
}

func newSignIns(store engine.SignIns) *signIns {
	// scs.New would leave a memory store and its goroutine behind. With no IdleTimeout, a request
	// writes nothing.
	return &signIns{store: store, verified: map[string]time.Time{}, sessions: scs.SessionManager{
		Lifetime: signInLife, Store: store, Codec: scs.GobCodec{},
		Cookie: scs.SessionCookie{Name: signInCookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Persist: true},
	}}
}

func tokenOf(r *http.Request) string {
	cookie, err := r.Cookie(signInCookie)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func stampOf(token string) string {
	sum := sha256.Sum256([]byte("stamp " + token))
	return hex.EncodeToString(sum[:16])
}

// verify asks the store whether a token is Dad's.
func (s *signIns) verify(token string) (bool, error) {
	ctx, err := s.sessions.Load(context.Background(), token)
	if err != nil {
		return false, err
	}
	if !s.sessions.GetBool(ctx, dadKey) {
		s.forget(token)
		return false, nil
	}
	s.remember(token, s.sessions.Deadline(ctx))
	return true, nil
}

// begin signs the browser in under a new token, in place of any that it had.
func (s *signIns) begin(w http.ResponseWriter, r *http.Request, secure bool) error {
	ctx, err := s.sessions.Load(r.Context(), tokenOf(r))
	if err != nil {
		return err
	}
	if err := s.sessions.RenewToken(ctx); err != nil {
		return err
	}
	s.forget(tokenOf(r))
	s.sessions.Put(ctx, dadKey, true)
	token, expiry, err := s.sessions.Commit(ctx)
	if err != nil {
		return err
	}
	s.remember(token, expiry)
	manager := s.sessions // a copy, since one browser may come over TLS and another not
	manager.Cookie.Secure = secure
	manager.WriteSessionCookie(ctx, w, token, expiry)
	return nil
}

// end signs the browser out, and says so.
func (s *signIns) end(w http.ResponseWriter, r *http.Request) (summary string) {
	s.forget(tokenOf(r))
	defer s.forget(tokenOf(r)) // another request may have verified it meanwhile
	s.sessions.WriteSessionCookie(r.Context(), w, "", time.Time{})
	return s.store.SignOut(tokenOf(r)).Summary
}

func (s *signIns) remember(token string, expiry time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.verified, func(_ string, expiry time.Time) bool { return time.Now().After(expiry) })
	s.verified[stampOf(token)] = expiry
}

func (s *signIns) forget(token string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.verified, stampOf(token))
}

func (s *signIns) forgetAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.verified)
}

// remembers reports, from memory alone, whether a stamp is that of a sign-in which was verified.
func (s *signIns) remembers(stamp string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Now().Before(s.verified[stamp])
}
