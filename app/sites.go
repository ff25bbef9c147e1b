package app

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"oriel/app/internal/config"
	"oriel/engine"
	"oriel/handlers"
	"oriel/handlers/door"
	"oriel/handlers/upkeep"
)

// A site is one listener being served.
type site struct {
	url     string
	at      *net.TCPAddr
	server  *http.Server
	serving context.Context // of every request; its cause is why serving ended
	cancel  context.CancelCauseFunc
}

func listenPage(c config.Config, page http.Handler) (*site, error) {
	var secure *tls.Config
	if c.TLSCert != "" {
		pair, err := tls.LoadX509KeyPair(c.TLSCert, c.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("tls_cert and tls_key: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2", "http/1.1"}}
	}
	listener, err := net.Listen("tcp", c.PageListen)
	if err != nil {
		return nil, fmt.Errorf("the page cannot listen (choose another address with --listen): %w", err)
	}
	return startSite(listener, secure, page), nil
}

func listenDoor(address string, e *engine.Engine) (*site, error) {
	at, err := net.ResolveTCPAddr("tcp", address)
	if err == nil && !at.IP.IsLoopback() {
		return nil, fmt.Errorf("the door listens on loopback only, such as %s, not on %s", config.DefaultDoor, address)
	}
	var listener net.Listener
	if err == nil {
		listener, err = net.ListenTCP("tcp", at)
	}
	if err != nil {
		return nil, fmt.Errorf("the door cannot listen (choose another address with --door): %w", err)
	}
	mux := http.NewServeMux()
	mux.Handle("/", door.New(e))
	mux.Handle(upkeep.Prefix, door.Guard(upkeep.New(e)))
	return startSite(listener, nil, mux), nil
}

func startSite(listener net.Listener, secure *tls.Config, handler http.Handler) *site {
	at, scheme := *listener.Addr().(*net.TCPAddr), "http://"
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure != nil {
		listener, scheme = tls.NewListener(listener, secure), "https://"
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	s := &site{url: scheme + at.String(), at: listener.Addr().(*net.TCPAddr), serving: ctx, cancel: cancel, server: &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx }, ConnContext: handlers.ConnContext,
		// No WriteTimeout: it would cut the event stream.
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}}
	go func() { cancel(s.server.Serve(listener)) }()
	return s
}

// close lets the calls under way finish, so that each has its receipt.
func (s *site) close() {
	if s == nil {
		return
	}
	s.cancel(nil)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	if s.server.Shutdown(ctx) != nil {
		_ = s.server.Close() // nothing is left to do about an error here
	}
}
