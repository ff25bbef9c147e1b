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
type unread struct {
	sentence string
	cause    string // the network's own error, for the log; it holds an address, but never a secret
}

func (u unread) Error() string { return u.sentence }

// A peer holds what all sources share: a name for their sentences, an HTTP client, a lifetime, and
// any refusal after which they must stop asking.
type peer struct {
	name   string // "OBS at 127.0.0.1:4455"; never more of the URL than its host
	client *http.Client
	life   context.Context
	end    context.CancelFunc
	read   func(context.Context) (on bool, _ error) // the source's own question

	mu      sync.Mutex
	refusal error
	until   time.Time // when to ask again; if zero, only after Retry
	logged  string    // the trouble that was last logged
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
func (p *peer) say(format string, args ...any) unread {
	return unread{sentence: p.name + " " + fmt.Sprintf(format, args...)}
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

// Read asks within answerLimit, and logs each new trouble and the end of one.
func (p *peer) Read(ctx context.Context) (on bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	defer context.AfterFunc(p.life, cancel)()
	if err = p.mayAsk(); err == nil {
		on, err = p.read(ctx)
	}
	trouble, _ := errors.AsType[unread](err)
	p.mu.Lock()
	before := p.logged
	p.logged = trouble.sentence
	p.mu.Unlock()
	switch {
	case trouble.sentence == before || p.life.Err() != nil:
	case err == nil:
		slog.Info("a signal reads again", "source", p.name, "on", on)
	default:
		slog.Warn("a signal is unread", "trouble", trouble.sentence, "cause", trouble.cause)
	}
	return on, err
}

// explain words a failure to get an answer. It never quotes err, which may
// hold the whole URL or whatever the other side sent back.
func (p *peer) explain(err error, howToStart string) error {
	var why unread
	network, isNetwork := errors.AsType[net.Error](err)
	certificate, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.As(err, new(*net.DNSError)):
		why = p.say("has a name that could not be looked up. Check that it is on, or give its IP address.%s", lan.GateAdvice())
	case errors.Is(err, context.Canceled), isNetwork && network.Timeout():
		why = p.say("did not answer in time. Check that it is running and not stuck.")
	case errors.Is(err, syscall.ECONNREFUSED):
		why = p.say("is not listening. %s", howToStart)
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		why = p.say("has no route to host. Check that it is on.%s", lan.GateAdvice())
	case untrusted:
		why = p.say("has a certificate that this machine does not trust for that name. " +
			"Trust it, or check its address under Settings, Wiring.")
		why.cause = certificate.Error()
	default:
		why = p.say("broke off or gave an answer that makes no sense. " +
			"Check that it is running, and check its address under Settings, Wiring.")
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		why.cause = failed.Error()
	}
	return why
}
