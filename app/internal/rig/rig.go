// Package rig runs the built binary as a household would, for end-to-end tests
// and benchmarks. Everything that it starts stays on loopback, in folders of its own.
package rig

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/remoteplay/standin"
)

// PIN is Dad's PIN on every rig.
const PIN = "lantern-2468"

// patience is generous, since it only bounds how long a failing test takes.
const patience = 40 * time.Second

var buildDir string

// raceLog is where a binary that was built with the race detector reports, whichever of its
// processes it is.
const raceLog = "race"

// Main is the TestMain of a package that uses a rig. It calls after once the tests have run.
func Main(m *testing.M, after ...func()) {
	var err error
	buildDir, err = os.MkdirTemp("", "oriel rig-")
	if err != nil {
		panic(err)
	}
	// Without the second option, such a binary lingers for a second as it exits.
	if err := os.Setenv("GORACE", fmt.Sprintf("log_path='%s' atexit_sleep_ms=0", filepath.Join(buildDir, raceLog))); err != nil {
		panic(err)
	}
	code := m.Run()
	for _, f := range after {
		f()
	}
	races, _ := filepath.Glob(filepath.Join(buildDir, raceLog+".*")) // the pattern is well formed
	for _, file := range races {
		report, _ := os.ReadFile(file)
		fmt.Printf("--- FAIL: the race detector reported this in the binary:\n%s\n", report)
		code = 1
	}
	_ = os.RemoveAll(buildDir) // it is only a temporary folder
	os.Exit(code)
}

var (
	plainBinary = sync.OnceValues(func() (string, error) { return build("oriel", "CGO_ENABLED=0") })
	// SQLite is translated C with locks of its own. Only that package is spared: one with generic
	// code would share it uninstrumented.
	raceBinary = sync.OnceValues(func() (string, error) {
		return build("raced/oriel", "CGO_ENABLED=1", "-race", "-gcflags=modernc.org/sqlite/lib=-race=false")
	})
)

func build(name, env string, flags ...string) (string, error) {
	if given := os.Getenv("ORIEL_TEST_BINARY"); given != "" {
		return filepath.Abs(given)
	}
	binary := filepath.Join(buildDir, name)
	cmd := exec.Command("go", slices.Concat([]string{"build", "-trimpath", "-o", binary}, flags, []string{"oriel/app/oriel"})...)
	cmd.Env = append(os.Environ(), env)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building oriel: %w\n%s", err, out)
	}
	return binary, nil
}

// Binary builds Oriel once, into a folder with a space in its name. ORIEL_TEST_BINARY names a ready
// one instead, and ORIEL_TEST_RACE builds it with the race detector.
func Binary(t testing.TB) string {
	t.Helper()
	return Options{}.binary(t)
}

func (o Options) binary(t testing.TB) string {
	t.Helper()
	built := plainBinary
	if os.Getenv("ORIEL_TEST_RACE") != "" && !o.NoRace {
		built = raceBinary
	}
	binary, err := built()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// Options vary a rig.
type Options struct {
	TOML   string   // added to oriel.toml; [discovery], [power] and [practice] are set unless it has them
	Dir    string   // the data folder; empty makes one
	NoPIN  bool     // leave the PIN unset, and Dad signed out
	Env    []string // added to the environment of the server and of commands
	Flags  []string // added to oriel serve
	Under  []string // a program that execs the server and each command, with its arguments
	NoRace bool     // for a test of memory or of real time, which the race detector distorts
}

// An Oriel is a running `oriel serve`.
type Oriel struct {
	Dir, Home  string
	Page, Door string // URLs; they stay the same over a restart
	SetupLink  string // is set only with Options.NoPIN

	t       testing.TB
	options Options
	dad     *http.Client
	server  *exec.Cmd
	exited  chan struct{}
	output  lockedBuffer
}

// New lays out a household without starting Oriel.
func New(t testing.TB, options Options) *Oriel {
	t.Helper()
	jar, _ := cookiejar.New(nil) // it has no way to fail
	o := &Oriel{t: t, options: options, Home: t.TempDir(), dad: newClient(jar)}
	o.Dir = cmp.Or(options.Dir, filepath.Join(o.Home, "data"))
	// Each rig has an address to itself, so that its ports are still free at a restart.
	host := loopback()
	o.Page, o.Door = "http://"+host+":8770", "http://"+host+":8771"
	toml := options.TOML
	if !strings.Contains(toml, "[discovery]") {
		toml += "\n[discovery]\naddresses = [\"" + host + "\"]\n"
	}
	if !strings.Contains(toml, "[power]") { // no test asks the real service manager
		toml += "\n[power]\nkeep_awake = false\n"
	}
	if !strings.Contains(toml, "[practice]") {
		toml += fmt.Sprintf("\n[practice]\nrecord = %q\n", o.recordFile())
	}
	if err := errors.Join(os.MkdirAll(o.Dir, 0o700), os.WriteFile(filepath.Join(o.Dir, "oriel.toml"), []byte(toml), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		o.Shutdown()
		if t.Failed() {
			t.Logf("oriel's output:\n%s", o.Output())
		}
	})
	return o
}

// Start starts Oriel on a new household, with Dad signed in.
func Start(t testing.TB, options Options) *Oriel {
	t.Helper()
	o := New(t, options)
	o.Serve()
	if !options.NoPIN {
		o.Press("/signin", "pin", PIN)
	}
	return o
}

var setupLink = regexp.MustCompile(`https?://\S+/setup\S+`)

// Serve starts the server, also again after it has ended, and waits until it answers.
func (o *Oriel) Serve() {
	o.t.Helper()
	server := o.Command("serve", "--listen", strings.TrimPrefix(o.Page, "http://"), "--door", strings.TrimPrefix(o.Door, "http://"))
	if !o.options.NoPIN {
		server.Env = append(server.Env, "ORIEL_PIN="+PIN)
	}
	server.Args = append(server.Args, o.options.Flags...)
	before := len(o.Output())
	server.Stdout, server.Stderr = &o.output, &o.output
	if err := server.Start(); err != nil {
		o.t.Fatal(err)
	}
	exited := make(chan struct{})
	o.server, o.exited = server, exited
	go func() {
		_ = server.Wait() // tests end it in many ways; Shutdown returns its status
		close(exited)
	}()
	need.Eventually(o.t, "oriel is running", func() bool {
		select {
		case <-exited:
			o.t.Fatalf("oriel ended at its start:\n%s", o.Output()[before:])
		default:
		}
		said := o.Output()[before:]
		o.SetupLink = setupLink.FindString(said)
		return strings.Contains(said, "is running")
	})
}

// PID is the server's process.
func (o *Oriel) PID() int { return o.server.Process.Pid }

// Output is all that the server has printed.
func (o *Oriel) Output() string { return o.output.String() }

// StopReading leaves the server's output unread, as a paused terminal does, until resume or the end
// of the test.
func (o *Oriel) StopReading() (resume func()) {
	o.output.paused.Lock()
	resume = sync.OnceFunc(o.output.paused.Unlock)
	o.t.Cleanup(resume)
	return resume
}

// Kill ends the server with SIGKILL.
func (o *Oriel) Kill() {
	_ = o.server.Process.Kill() // it may have ended already
	<-o.exited
}

// Shutdown ends the server with SIGTERM, if it still runs, and returns its exit status.
func (o *Oriel) Shutdown() int {
	if o.server == nil {
		return 0
	}
	// Either fails only when it has ended already.
	_ = o.server.Process.Signal(syscall.SIGTERM)
	_ = o.server.Process.Signal(syscall.SIGCONT)
	select {
	case <-o.exited:
	case <-time.After(patience):
		o.t.Error("oriel did not end at SIGTERM")
		o.Kill()
	}
	return o.server.ProcessState.ExitCode()
}

// Command is an unstarted oriel command that finds this Oriel and its data, and has this household's
// home folder.
func (o *Oriel) Command(args ...string) *exec.Cmd {
	args = slices.Concat(o.options.Under, []string{o.options.binary(o.t)}, args)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.WaitDelay = o.Home, time.Second
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + o.Home, "ORIEL_DATA=" + o.Dir, "ORIEL_URL=" + o.Page, "ORIEL_DOOR_URL=" + o.Door,
		"GORACE=" + os.Getenv("GORACE"), "DBUS_SYSTEM_BUS_ADDRESS=unix:path=" + filepath.Join(o.Home, "no-bus"),
	}, o.options.Env...)
	return cmd
}

// Run runs an oriel command to its end, and returns its stdout and stderr together.
func (o *Oriel) Run(stdin string, args ...string) (output string, status int) {
	o.t.Helper()
	cmd := o.Command(args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		o.t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

type lockedBuffer struct {
	paused sync.Mutex
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.paused.Lock()
	defer b.paused.Unlock()
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}

// loopback is an address that no other rig has. macOS answers on 127.0.0.1 alone.
func loopback() string {
	if runtime.GOOS == "darwin" {
		return "127.0.0.1"
	}
	return standin.FreshAddress()
}
