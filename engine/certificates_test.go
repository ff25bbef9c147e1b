package engine

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"oriel/engine/code"
)

func newCertificate() *tls.Config {
	public, key, err := ed25519.GenerateKey(rand.Reader)
	must(err)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, key)
	must(err)
	return &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}
}

// It runs on real time, which a network needs.
func TestEyeCertificateIsKeptUntilDadAcceptsAnother(t *testing.T) {
	var shown atomic.Pointer[tls.Config]
	var calls atomic.Int32
	camera := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	camera.TLS = &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return shown.Load(), nil }}
	camera.StartTLS()
	defer camera.Close()

	h, config := &house{t: t}, Config{Dir: t.TempDir(), Eyes: []Eye{{Name: "door", Input: "none", Format: "lavfi", ParkURL: camera.URL + "/?password=hunter"}}}
	restartAndPark := func(wantCalls int32) {
		t.Helper()
		if h.Engine != nil {
			must(h.Close())
		}
		var err error
		h.Engine, err = Start(t.Context(), config)
		must(err)
		if h.Park(Dad()); calls.Load() != wantCalls {
			t.Fatalf("the password has been sent %d times, want %d", calls.Load(), wantCalls)
		}
	}
	defer func() { must(h.Close()) }()
	shown.Store(newCertificate())
	restartAndPark(1)

	shown.Store(newCertificate())
	config.Eyes[0].Name = "porch"
	restartAndPark(1)
	wantSaid(h, h.State().Eyes[0].NotParked, "shows another certificate than before")
	seen := h.State().Eyes[0].Offers[0]
	pippa, err := h.Agent("pippa", "claude", "42")
	must(err)
	for _, by := range []Actor{pippa, Someone("page")} {
		h.want(code.DadOnly, answer(h.AcceptCertificate(by, seen.Address, seen.Fingerprint)))
	}

	shown.Store(newCertificate())
	h.want(code.EyeUnavailable, answer(h.TestEye(t.Context(), Dad(), "porch", Eye{})))
	h.want(code.NotFound, answer(h.AcceptCertificate(Dad(), seen.Address, seen.Fingerprint)))
	seen = h.State().Eyes[0].Offers[0]
	h.did(h.AcceptCertificate(Dad(), seen.Address, strings.ToLower(seen.Fingerprint)))
	h.did(h.TestEye(t.Context(), Dad(), "porch", Eye{}))
	restartAndPark(2)
}
