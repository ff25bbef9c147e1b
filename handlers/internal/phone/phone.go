// Package phone owns the page's second listener, which serves the home network over HTTPS: its socket,
// its certificate, and the address and QR code that lead to it.
package phone

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"oriel/handlers/internal/backlog"
)

// parting is how long the site lives on once it is off, so that the last answer can be sent.
const parting = time.Second

// ErrUnavailable wraps why the page cannot be put on the network.
var ErrUnavailable = errors.New("the page cannot be put on the home network")

// A Site is safe for concurrent use.
type Site struct {
	Listen  string
	Dir     string // for the certificates
	Handler http.Handler

	turn    sync.Mutex // held by whoever is switching
	on      atomic.Pointer[serving]
	leaving sync.WaitGroup
}

type serving struct {
	at           *net.TCPAddr
	listener     net.Listener
	server       *http.Server
	certificates *certificates
	cancel       context.CancelFunc
}

// On takes the port, calls record, and begins to serve if that succeeds.
func (s *Site) On(record func() error) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if s.on.Load() != nil {
		return record()
	}
	if s.Listen == "" {
		return fmt.Errorf("%w: this Oriel is only a demonstration", ErrUnavailable)
	}
	listener, err := net.Listen("tcp4", s.Listen)
	if err != nil {
		return fmt.Errorf("%w: %w. Free that port, or name another as phone_listen under [page] in oriel.toml", ErrUnavailable, err)
	}
	at := listener.Addr().(*net.TCPAddr)
	certificates, err := loadCertificates(s.Dir, Addresses(at))
	if err != nil {
		err = fmt.Errorf("%w: %w", ErrUnavailable, err)
	} else {
		err = record()
	}
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	ctx, cancel := context.WithCancel(context.Background())
	on := &serving{at: at, listener: listener, certificates: certificates, cancel: cancel, server: &http.Server{
		Handler: whileOn(ctx, s.Handler), BaseContext: func(net.Listener) context.Context { return ctx },
		ConnContext: backlog.ConnContext,
		TLSConfig:   &tls.Config{GetCertificate: certificates.forHello},
		// There is no WriteTimeout, since that would cut the event stream.
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		// A phone that does not trust the certificate yet breaks off many handshakes.
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}}
	s.on.Store(on)
	s.leaving.Go(func() { _ = on.server.ServeTLS(homeOnly{listener}, "", "") }) // it ends only when it is closed
	return nil
}

// whileOn turns away what comes on a kept connection once the site is off.
func whileOn(on context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if on.Err() != nil {
			panic(http.ErrAbortHandler)
		}
		next.ServeHTTP(w, r)
	})
}

// Off takes no more requests and ends those under way, and then calls record.
func (s *Site) Off(record func()) {
	s.turn.Lock()
	defer s.turn.Unlock()
	on := s.on.Swap(nil)
	if on == nil {
		record()
		return
	}
	on.cancel()
	_ = on.listener.Close() // it is only ever closed here
	record()
	s.leaving.Go(func() {
		ctx, cancel := context.WithTimeout(context.Background(), parting)
		defer cancel()
		_ = on.server.Shutdown(ctx) // connections that outlast this are cut next
		_ = on.server.Close()
	})
}

// Close ends the site, and waits for its connections.
func (s *Site) Close() {
	s.Off(func() {})
	s.leaving.Wait()
}

// homeOnly hangs up on whoever is not on a private network, should the computer have a public address.
type homeOnly struct{ net.Listener }

func (l homeOnly) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil || atHome(addressOf(conn.RemoteAddr())) {
			return conn, err
		}
		_ = conn.Close() // nothing was sent, so an error does not matter
	}
}

func addressOf(a net.Addr) netip.Addr { return a.(*net.TCPAddr).AddrPort().Addr().Unmap() }

// A View is what leads a phone to the site.
type View struct {
	URLs []string // the likeliest first; none while the computer is on no home network
	// These are the SHA-256 fingerprints of the server's certificate and of the authority's.
	Fingerprint, AuthorityFingerprint string
	Authority                         []byte // DER
}

// View is nil while the site is off.
func (s *Site) View() *View {
	on := s.on.Load()
	if on == nil {
		return nil
	}
	addresses, authority := Addresses(on.at), on.certificates.authority.Leaf.Raw
	v := &View{
		Fingerprint:          fingerprint(on.certificates.covering(addresses).Leaf.Raw),
		AuthorityFingerprint: fingerprint(authority), Authority: authority,
	}
	for _, address := range addresses {
		v.URLs = append(v.URLs, "https://"+netip.AddrPortFrom(address, on.at.AddrPort().Port()).String())
	}
	return v
}
