package eyes

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"oriel/engine/internal/store"
	"oriel/hands/need"
)

func selfSigned(t *testing.T, names ...string) *tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: names, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	leaf, err := x509.ParseCertificate(der)
	must(t, err)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}
}

// A changeling is an address that shows the camera's certificate for some connections, and then another.
type changeling struct {
	genuine  atomic.Int32 // connections still to come with the camera's own
	told     atomic.Int64 // bytes that were sent to the other
	own, new *tls.Certificate
	address  string
}

// startChangeling puts TLS in front of a plain server.
func startChangeling(t *testing.T, behind string) *changeling {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	c := &changeling{own: selfSigned(t), new: selfSigned(t), address: listener.Addr().String()}
	c.genuine.Store(1000)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go c.serve(conn, behind)
		}
	}()
	return c
}

func (c *changeling) serve(conn net.Conn, behind string) {
	defer conn.Close()
	shown := c.own
	if c.genuine.Add(-1) < 0 {
		shown = c.new
	}
	near := tls.Server(conn, &tls.Config{Certificates: []tls.Certificate{*shown}})
	first := make([]byte, 1)
	if _, err := near.Read(first); err != nil {
		return
	}
	if shown == c.new {
		c.told.Add(1)
	}
	if far, err := net.Dial("tcp", behind); err == nil {
		_, _ = far.Write(first)
		join(near, far)
	}
}

func TestPinnedCertificateGuardsEveryConnection(t *testing.T) {
	t.Setenv("no_proxy", "*") // which must not lead ffmpeg round the tunnel
	dir := t.TempDir()
	run(t, "ffmpeg", "-f", "lavfi", "-i", "color=blue:s=160x120:d=2", "-g", "12", "-f", "hls", "-hls_time", "1", filepath.Join(dir, "list.m3u8"))
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(dir)))
	routes.Handle("/video", startWebcam(t))
	routes.Handle("/moved", http.RedirectHandler("/list0.ts?password=hunter", http.StatusFound))
	web := httptest.NewUnstartedServer(routes)
	routes.Handle("/plain", http.RedirectHandler("http://"+web.Listener.Addr().String()+"/list0.ts", http.StatusFound))
	web.Config.ErrorLog = log.New(io.Discard, "", 0)
	web.Start()
	t.Cleanup(func() { web.CloseClientConnections(); web.Close() })

	for _, c := range []struct {
		input   string
		genuine int32 // connections of the second opening before the change
	}{
		{"rtsps://dad:" + password + "@%s/stream1", 0},
		{"https://dad:" + password + "@%s/video", 1}, // the one that brings the challenge
		{"https://%s/list.m3u8?password=hunter", 0},
		{"https://%s/moved", 2}, // Oriel's own, and ffmpeg's first
		{"https://%s/plain", 1},
		{`movie='https\://%s/list1.ts'`, 0},
	} {
		t.Run(c.input[strings.LastIndex(c.input, "/")+1:], func(t *testing.T) {
			behind := web.Listener.Addr().String()
			if strings.HasPrefix(c.input, "rtsps") {
				behind = startRTSP(t, rtspCamera{}).address
			}
			var kept atomic.Int32
			camera, pins := startChangeling(t, behind), &Pins{Keep: func(store.Pin) { kept.Add(1) }}
			source := Source{Input: fmt.Sprintf(c.input, camera.address), ParkURL: "https://" + camera.address + "/list.m3u8?password=hunter"}
			if strings.HasPrefix(c.input, "movie") {
				source.Format, source.Input = "lavfi", fmt.Sprintf(c.input, strings.Replace(camera.address, ":", `\:`, 1))
			}
			once := patient
			once.reopen = time.Hour
			try := func() error {
				d := open(need.Program(t, "ffmpeg"), pins, source, once)
				defer d.Close()
				need.Eventually(t, "a frame comes, or none can", func() bool { return !d.state().newest.IsZero() || d.Trouble() != nil })
				if !d.state().newest.IsZero() {
					return nil
				}
				return d.Trouble()
			}
			must(t, try())

			camera.genuine.Store(c.genuine)
			for _, err := range []error{try(), Park(t.Context(), pins, source), Reachable(t.Context(), pins, source)} {
				wantError(t, err, camera.address+" shows another certificate")
			}
			offers := pins.Offers(source)
			if camera.told.Load() != 0 || len(offers) != 1 || kept.Load() != 1 {
				t.Fatalf("%d requests went to the other certificate; %d pins were kept, and the offers are %v", camera.told.Load(), kept.Load(), offers)
			}
			pins.Pin(offers[0].Pin)
			must(t, errors.Join(try(), Reachable(t.Context(), pins, source)))
			camera.genuine.Store(1000)
			wantError(t, Park(t.Context(), pins, source), "another certificate")
		})
	}
}

func TestPinnedAtFirstUseOnlyInTheHouse(t *testing.T) {
	own, renewed := selfSigned(t, "camera.example").Leaf, selfSigned(t, "camera.example").Leaf
	pins := &Pins{roots: x509.NewCertPool()}
	pins.roots.AddCert(renewed)
	for i, c := range []struct {
		host          string
		shown         *x509.Certificate
		inHouse, pass bool
	}{
		{"camera.example:443", own, false, false},
		{"camera.example:443", renewed, false, true},
		{"other.example:443", renewed, false, false},
		{"camera:443", own, true, true},
		{"Camera.:0443", renewed, true, false},
		{"camera:443", own, true, true},
	} {
		if err := pins.check("via", &url.URL{Host: c.host}, []*x509.Certificate{c.shown}, c.inHouse); (err == nil) != c.pass {
			t.Errorf("%d, %s: got %v", i, c.host, err)
		}
	}
	for port := 1; port <= maxPins; port++ {
		if err := pins.check("via", &url.URL{Host: fmt.Sprint("hub:", port)}, []*x509.Certificate{own}, true); (err == nil) != (port < maxPins) {
			t.Fatalf("with %d pins: %v", port, err)
		}
	}
}

func TestPinnedWhenItsEyeFirstOpensIsTheParkAddress(t *testing.T) {
	kept := make(chan store.Pin, 1)
	camera, pins := startChangeling(t, ""), &Pins{Keep: func(pin store.Pin) { kept <- pin }}
	source := Source{ParkURL: "https://" + camera.address + "/?password=hunter"}
	d := open("", pins, source, patient)
	defer d.Close()
	need.Eventually(t, "it is pinned", func() bool { return len(kept) == 1 })
	camera.genuine.Store(0)
	wantError(t, Park(t.Context(), pins, source), "another certificate")
}

func TestPinnedCameraMaySpeakOldTLS(t *testing.T) {
	camera := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	camera.TLS = &tls.Config{MinVersion: tls.VersionTLS10, MaxVersion: tls.VersionTLS10, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_CBC_SHA}}
	camera.StartTLS()
	defer camera.Close()
	must(t, Park(t.Context(), new(Pins), Source{ParkURL: camera.URL}))
}

func TestPinnedTunnelServesOnlyItsFFmpeg(t *testing.T) {
	camera, pins := startChangeling(t, ""), new(Pins)
	tunnel, err := openTunnel(t.Context(), pins, "")
	must(t, err)
	defer tunnel.close()
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: tunnel.listener.Addr().String(), User: url.UserPassword("oriel", "guess")})}}
	answer, err := client.Get("https://" + camera.address)
	if err == nil {
		answer.Body.Close()
	}
	wantError(t, err, "Proxy Authentication Required")
	if camera.genuine.Load() != 1000 {
		t.Error("the camera was called")
	}
}
