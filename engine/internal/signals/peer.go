package signals

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"syscall"
	"time"

	"oriel/engine/internal/lan"
)

// unread is an error whose text is a whole sentence for the owner.
type unread string

func (u unread) Error() string { return string(u) }

// A peer holds what all sources share: a name for their sentences, an HTTP client, a lifetime, and
// any refusal after which they must stop asking.
type peer struct {
	name   string // "OBS at 127.0.0.1:4455"; never more of the URL than its host
	client *http.Client
	life   context.Context
	end    context.CancelFunc

	mu      sync.Mutex
	refusal error
	until   time.Time // when to ask again; if zero, only after Retry
	logged  string    // the trouble that was last logged
	cause   string    // why the last read got no answer, for the log
}

func newPeer(kind, host string) *peer {
	life, end := context.WithCancel(context.Background())
	return &peer{name: kind + " at " + host, life: life, end: end, client: &http.Client{
		// With no proxy and no redirect, the secret goes only where the owner pointed it.
		Transport:     &http.Transport{DialContext: lan.Dial, MaxResponseHeaderBytes: maxAnswer, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// say makes a sentence that starts with the peer's name.
func (p *peer) say(format string, args ...any) error {
	return unread(p.name + " " + fmt.Sprintf(format, args...))
}

// stayAway makes reads fail with the refusal, without asking, until that time or Retry.
func (p *peer) stayAway(refusal error, until time.Time) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusal, p.until = refusal, until
	return refusal
}

// mayAsk returns nil if the source may be asked now, and otherwise the reason.
func (p *peer) mayAsk() error {
	if p.life.Err() != nil {
		return p.say("is no longer being read.")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.until.IsZero() || time.Now().Before(p.until) {
		return p.refusal
	}
	return nil
}

func (p *peer) Retry() { _ = p.stayAway(nil, time.Time{}) }

func (p *peer) Close() {
	p.end()
	p.client.CloseIdleConnections()
}

// noteCause keeps the network's own error for the log. That holds an address, but never a secret.
func (p *peer) noteCause(err error) {
	var cause string
	if network, ok := errors.AsType[*net.OpError](err); ok {
		cause = network.Error()
	} else if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		cause = certificate.Error()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cause = cause
}

// log notes each new trouble, and the end of one. It passes the reading on.
func (p *peer) log(on bool, err error) (bool, error) {
	var trouble string
	if err != nil {
		trouble = err.Error()
	}
	p.mu.Lock()
	before, cause := p.logged, p.cause
	p.logged, p.cause = trouble, ""
	p.mu.Unlock()
	switch {
	case trouble == before || p.life.Err() != nil:
	case err == nil:
		slog.Info("a signal reads again", "source", p.name, "on", on)
	default:
		slog.Warn("a signal is unread", "trouble", trouble, "cause", cause)
	}
	return on, err
}

// explain words a failure to get an answer. It never quotes err, which may
// hold the whole URL or whatever the other side sent back.
func (p *peer) explain(err error, howToStart string) error {
	p.noteCause(err)
	var (
		lookup      *net.DNSError
		certificate *tls.CertificateVerificationError
		network     net.Error
	)
	switch {
	case errors.As(err, &lookup):
		return p.say("has a name that could not be looked up. Check that it is on, or give its IP address.%s", lan.GateAdvice())
	case errors.Is(err, context.Canceled), errors.As(err, &network) && network.Timeout():
		return p.say("did not answer in time. Check that it is running and not stuck.")
	case errors.Is(err, syscall.ECONNREFUSED):
		return p.say("is not listening. %s", howToStart)
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		return p.say("has no route to host. Check that it is on.%s", lan.GateAdvice())
	case errors.As(err, &certificate):
		return p.say("has a certificate that this machine does not trust for that name. " +
			"Trust it, or check its address under Settings, Wiring.")
	}
	return p.say("broke off or gave an answer that makes no sense. Check that it is running, and check its address under Settings, Wiring.")
}
