// Package obstest runs the real OBS under Xvfb, streaming to ffmpeg on
// loopback. It is for tests only, and works on Linux.
//
// Call its methods from the test's own goroutine: they fail the test.
package obstest

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"oriel/engine/internal/changes"
	"oriel/hands/need"
	"oriel/hands/remoteplay/standin/netns"
)

const patience = 90 * time.Second // for anything, on a loaded machine

// An OBS is one running OBS with a home folder of its own.
type OBS struct {
	URL      string // of its websocket server
	Password string

	t           testing.TB
	home        string
	env         []string
	ingestPort  int
	obs, ingest *process
	conn        *websocket.Conn
}

// Start returns once OBS answers. It is not streaming, and it ends with the test.
// OBS listens on every interface, so the test must have called netns.Enter.
// It can fetch from no host but those given.
func Start(t testing.TB, hosts ...string) *OBS {
	t.Helper()
	if !netns.Inside() {
		t.Fatal("OBS runs only in a network namespace; begin the test with netns.Enter")
	}
	for _, program := range []string{"obs", "Xvfb", "ffmpeg"} {
		need.Program(t, program)
	}
	port := freePort(t)
	o := &OBS{
		URL: fmt.Sprintf("ws://127.0.0.1:%d", port), Password: rand.Text(),
		t: t, home: t.TempDir(), ingestPort: freePort(t),
	}
	o.writeConfig(port)

	// No setting stops OBS from fetching its list of services, so all its HTTP gets a proxy that goes
	// nowhere.
	deadEnd := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(deadEnd.Close)
	o.env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + o.home, "XDG_RUNTIME_DIR=" + o.home, "LANG=C.UTF-8",
		"http_proxy=" + deadEnd.URL, "https_proxy=" + deadEnd.URL, "no_proxy=" + strings.Join(hosts, ","),
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:",
		"PULSE_SERVER=unix:" + filepath.Join(o.home, "none"),
		"QT_QPA_PLATFORM=xcb", "LIBGL_ALWAYS_SOFTWARE=1", "LP_NUM_THREADS=0",
	}
	// With only its abstract socket, a killed Xvfb leaves no file behind.
	screen := o.spawn("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nolisten", "unix", "-noreset", "-screen", "0", "320x240x24")
	o.await("Xvfb to start", screen, func() bool { return strings.HasSuffix(screen.stdout(), "\n") })
	o.env = append(o.env, "DISPLAY=:"+strings.TrimSpace(screen.stdout()))
	o.Restart()
	return o
}

// Restart starts OBS again, at the same URL and not streaming, as after Kill.
func (o *OBS) Restart() {
	o.t.Helper()
	o.Kill()
	o.obs = o.spawn("obs", "--multi", "--disable-updater", "--disable-missing-files-check", "--minimize-to-tray")
	// The server answers before the window is ready to start a stream.
	o.await("OBS to load", o.obs, func() bool { return strings.Contains(o.obs.stdout(), "Switched to scene") })
	o.awaitStatus("OBS to answer", func(status) bool { return true })
}

// StartStream returns once OBS says that it is streaming.
func (o *OBS) StartStream() {
	o.t.Helper()
	o.listen()
	o.must("StartStream", "{}")
	o.awaitStatus("the stream to start", status.flowing)
}

// StopStream returns once OBS says that it is no longer streaming.
func (o *OBS) StopStream() {
	o.t.Helper()
	o.must("StopStream", "{}")
	o.awaitStatus("the stream to stop", func(s status) bool { return !s.Active })
}

// BreakIngest kills the receiving ffmpeg, and returns once OBS is trying to reconnect.
func (o *OBS) BreakIngest() {
	o.t.Helper()
	o.ingest.kill()
	o.awaitStatus("OBS to miss its ingest", func(s status) bool { return s.Reconnecting })
}

// MendIngest undoes BreakIngest, and returns once OBS has reconnected.
func (o *OBS) MendIngest() {
	o.t.Helper()
	o.listen()
	o.awaitStatus("OBS to reconnect", status.flowing)
}

// Kill sends OBS SIGKILL, and returns once it is gone.
func (o *OBS) Kill() {
	o.obs.kill()
	o.conn = nil
}

// Quit closes OBS's window, as its owner would, and returns once it is gone.
func (o *OBS) Quit() {
	o.t.Helper()
	o.check(o.obs.cmd.Process.Signal(os.Interrupt))
	select {
	case <-o.obs.done:
		o.conn = nil
	case <-time.After(patience):
		o.t.Fatalf("OBS did not quit:\n%s", o.obs.said())
	}
}

// QuitTries is how often a test may quit OBS to hear it announce that. On a busy machine a quit
// now and then arrives as a closed connection alone, which is rightly unread.
const QuitTries = 4

func (o *OBS) ingestURL() string { return fmt.Sprintf("rtmp://127.0.0.1:%d/live", o.ingestPort) }

func (o *OBS) listen() {
	o.t.Helper()
	o.ingest.kill()
	o.ingest = o.spawn("ffmpeg", "-nostdin", "-loglevel", "error", "-listen", "1", "-f", "flv",
		"-i", o.ingestURL()+"/test", "-c", "copy", "-f", "null", "-")
	// It takes one connection only, so knocking to see whether it is ready would use it up.
	o.await("ffmpeg to listen", o.ingest, func() bool { return listening(o.ingestPort) })
}

func (o *OBS) await(what string, needed *process, done func() bool) {
	o.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(20 * time.Millisecond) {
		if changes.Closed(needed.done) || time.Now().After(deadline) {
			o.t.Fatalf("gave up waiting for %s:\n%s", what, needed.said())
		}
	}
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
