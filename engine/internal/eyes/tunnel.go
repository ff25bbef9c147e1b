package eyes

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"oriel/engine/internal/lan"
)

// maxTunnelled is how many connections one ffmpeg may have at once. A playlist takes a few.
const maxTunnelled = 32

// A tunnel is the proxy of one ffmpeg, which cannot pin a certificate. Each TLS connection that ffmpeg
// makes, also for a redirect or a playlist, ends here on loopback, and goes on only over one that the pins passed.
type tunnel struct {
	pins     *Pins
	via      string // the eye's input
	listener net.Listener
	password string // keeps other programs out
	signer   *signer
	failure  atomic.Pointer[error]
}

// openTunnel must be followed by close. Its connections end with ctx.
func openTunnel(ctx context.Context, pins *Pins, via string) (*tunnel, error) {
	signer, err := newSigner()
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		signer.close()
		return nil, err
	}
	t := &tunnel{pins: pins, via: via, listener: netutil.LimitListener(listener, maxTunnelled), password: rand.Text(), signer: signer}
	go func() {
		for conn, err := t.listener.Accept(); err == nil; conn, err = t.listener.Accept() {
			go t.serve(ctx, conn)
		}
	}()
	return t, nil
}

func (t *tunnel) close() {
	_ = t.listener.Close()
	t.signer.close()
}

// env has ffmpeg use the tunnel, if there is one.
func (t *tunnel) env() []string {
	if t == nil {
		return nil
	}
	return []string{"http_proxy=http://oriel:" + t.password + "@" + t.listener.Addr().String(), "no_proxy=", "SSL_CERT_FILE=" + t.signer.file}
}

// trouble is why a connection could not go on, which ffmpeg cannot know.
func (t *tunnel) trouble() error {
	if t == nil {
		return nil
	} else if failure := t.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (t *tunnel) serve(ctx context.Context, near net.Conn) {
	defer near.Close()
	defer context.AfterFunc(ctx, func() { _ = near.Close() })()
	request := t.admit(near)
	if request == nil {
		return
	}
	var far net.Conn
	var err error
	if request.Method == http.MethodConnect {
		far, err = t.pins.dial(ctx, t.via, request.Host)
	} else { // a playlist or a redirect has named a plain address
		far, err = lan.Dial(ctx, "tcp", hostPort(request.URL))
	}
	if err != nil {
		if ctx.Err() == nil {
			t.failure.Store(new(unreachable(request.Host, err)))
		}
		return
	}
	defer far.Close()
	t.failure.Store(nil)
	if request.Method != http.MethodConnect {
		request.Close = true
		request.Header.Set("Connection", "close")
		if request.Write(far) == nil {
			_, _ = io.Copy(near, far)
		}
	} else if _, err := io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err == nil {
		certify := func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return t.signer.certify(request.URL.Hostname()) }
		join(tls.Server(near, &tls.Config{GetCertificate: certify}), far)
	}
}

// admit reads a request, and is nil unless that has the password.
func (t *tunnel) admit(conn net.Conn) *http.Request {
	const maxHead = 64 << 10
	_ = conn.SetReadDeadline(time.Now().Add(standardLimits.open))
	request, err := http.ReadRequest(bufio.NewReader(io.LimitReader(conn, maxHead)))
	if err != nil || conn.SetReadDeadline(time.Time{}) != nil {
		return nil
	}
	want := "Basic " + base64.StdEncoding.EncodeToString([]byte("oriel:"+t.password))
	if subtle.ConstantTimeCompare([]byte(request.Header.Get("Proxy-Authorization")), []byte(want)) == 0 {
		_, _ = io.WriteString(conn, "HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=\"oriel\"\r\nConnection: close\r\n\r\n")
		return nil
	}
	request.Header.Del("Proxy-Authorization")
	return request
}

// join copies both ways until either side ends.
func join(near, far net.Conn) {
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
	_ = near.Close()
}
