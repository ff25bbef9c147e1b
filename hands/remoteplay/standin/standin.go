package standin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/pad"
	"oriel/hands/practice"
	"oriel/hands/remoteplay/internal/feedback"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/wire"
)

const maxFaults = 100

// A Console is a running stand-in. Its methods are safe for concurrent use.
type Console struct {
	config      Config
	model       *model.Model
	credentials wire.Console
	started     time.Time

	life    context.Context
	stop    context.CancelFunc
	workers sync.WaitGroup

	sound [][]byte // Opus frames, played in a loop

	self       atomic.Pointer[peer] // the stream's own port, once it is open
	openStream sync.Once
	caughtUp   chan struct{}
	oldChiaki  atomic.Bool // the last network test came from Debian's chiaki

	gameMu sync.Mutex
	game   *practice.Timeline // nil unless it streams a practice game
	shown  *practice.Timeline // the same game, kept Config.Lag behind for drawing

	mu      sync.Mutex
	knobs   knobs
	nonces  map[[16]byte]time.Time // the unused nonces, and when each was given out
	probed  time.Time              // when the last pairing probe came
	session *session
	pad     pad.State
	stuck   feedback.Reader // the controller as the last session left it
	events  []Event
	faults  []string
	counts  Counts
}

// Start listens on a console's ports until Close.
func Start(config Config) (*Console, error) {
	config.HostID = strings.ToUpper(cmp.Or(config.HostID, fmt.Sprintf("%012x", rand.Uint64()>>16)))
	config.SystemVersion = cmp.Or(config.SystemVersion, "09000000")
	config.Lag, config.BusyFor = cmp.Or(config.Lag, usualLag), cmp.Or(config.BusyFor, briefBusy)
	config.MTU = cmp.Or(config.MTU, model.DefaultMTU)
	c := &Console{config: config, nonces: map[[16]byte]time.Time{}, model: model.Named(cmp.Or(config.Model, model.PS5.Name))}
	if c.model == nil {
		return nil, fmt.Errorf("standin: no model is called %q", config.Model)
	}
	if config.live() || config.Tone {
		var err error
		c.config.FFmpeg, err = exec.LookPath(cmp.Or(config.FFmpeg, "ffmpeg"))
		if err != nil {
			return nil, err
		}
	}
	c.started = time.Now()
	if title := gameTitles[config.Video]; title != "" && config.Scene == nil {
		c.game, c.shown = practice.NewTimeline(title, c.started), practice.NewTimeline(title, c.started)
	}
	c.sound = silence
	if config.Tone {
		var err error
		c.sound, err = encodeTone(context.Background(), c.config.FFmpeg)
		if err != nil {
			return nil, err
		}
	}
	secrets := sha256.Sum256([]byte(config.HostID))
	c.credentials = wire.Console{
		Address: cmp.Or(config.Address, FreshAddress()), HostID: config.HostID, Model: c.model.Name, Nickname: "Stand-in",
		RegistKey: hex.AppendEncode(nil, secrets[:4]), RPKey: secrets[16:],
	}
	addr, err := netip.ParseAddr(c.Address())
	if err != nil || !addr.Is4() || !addr.IsLoopback() {
		return nil, fmt.Errorf("standin: %q is not a 127.x.y.z address", config.Address)
	}
	c.life, c.stop = context.WithCancel(context.Background())
	if err := c.listen(addr); err != nil {
		c.Close()
		return nil, fmt.Errorf("standin: %w", err)
	}
	return c, nil
}

// FreshAddress is one of sixteen million loopback addresses, so almost surely free.
func FreshAddress() string {
	return fmt.Sprintf("127.%d.%d.%d", 1+rand.N(254), rand.N(256), 1+rand.N(254))
}

// ForTest starts a stand-in, closes it when the test ends, and fails the test on any Faults.
func ForTest(t testing.TB, config Config) *Console {
	t.Helper()
	var c *Console
	var err error
	// A process that another test is starting holds copies of a closed stand-in's sockets until it execs.
	need.Eventually(t, "the stand-in's ports are free", func() bool {
		c, err = Start(config)
		return !errors.Is(err, syscall.EADDRINUSE)
	})
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, syscall.EACCES) || errors.Is(err, syscall.EADDRNOTAVAIL) {
		need.Lacking(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		c.Close()
		for _, fault := range c.Faults() {
			t.Errorf("stand-in (seed %d): %s", config.Seed, fault)
		}
	})
	return c
}

func (c *Console) listen(addr netip.Addr) error {
	listener, err := net.Listen("tcp4", netip.AddrPortFrom(addr, model.SessionPort).String())
	if err != nil {
		return err
	}
	context.AfterFunc(c.life, func() { listener.Close() })
	c.workers.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			c.workers.Go(func() { c.serveTCP(conn.(*net.TCPConn)) })
		}
	})
	own, err := c.serveUDP(netip.AddrPortFrom(addr, c.model.DiscoveryPort), nil, c.answerDiscovery)
	if err == nil && c.config.Broadcasts {
		_, err = c.serveUDP(netip.AddrPortFrom(netip.AddrFrom4([4]byte{255, 255, 255, 255}), c.model.DiscoveryPort), own, c.answerDiscovery)
	}
	_, probeErr := c.serveUDP(netip.AddrPortFrom(addr, model.SessionPort), nil, c.answerProbe)
	_, testErr := c.serveUDP(netip.AddrPortFrom(addr, model.SenkushaPort), nil, (&networkTest{Console: c}).take)
	c.caughtUp = make(chan struct{}, 1)
	if c.config.StreamOpensAfter == 0 {
		err = errors.Join(err, c.listenForStream())
	}
	return errors.Join(err, probeErr, testErr)
}

func (c *Console) listenForStream() error {
	addr := netip.AddrPortFrom(netip.MustParseAddr(c.Address()), model.StreamPort)
	socket, err := c.serveUDP(addr, nil, c.takeStream)
	if err == nil {
		c.self.Store(&peer{socket, addr})
	}
	return err
}

func (c *Console) listenForStreamLate() {
	if c.config.StreamOpensAfter > 0 && wait(c.life, c.config.StreamOpensAfter) {
		if err := c.listenForStream(); err != nil {
			c.fault("stream: %v", err)
		}
	}
}

// A peer is where a datagram came from, and the way back.
type peer struct {
	socket *net.UDPConn
	addr   netip.AddrPort
}

func (p peer) write(datagram []byte) error {
	_, err := p.socket.WriteToUDPAddrPort(datagram, p.addr)
	return err
}

type handler func(datagram []byte, from peer)

// serveUDP answers from replies, or else from the socket that it opens.
func (c *Console) serveUDP(addr netip.AddrPort, replies *net.UDPConn, handle handler) (*net.UDPConn, error) {
	socket, err := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(addr))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(c.life, func() { socket.Close() })
	c.workers.Go(func() {
		defer socket.Close() // a second Close returns only once the port is free
		buffer := make([]byte, takion.MaxDatagram)
		for {
			n, from, err := socket.ReadFromUDPAddrPort(buffer)
			if err != nil {
				return
			}
			if n > 0 {
				handle(buffer[:n], peer{cmp.Or(replies, socket), from})
			}
		}
	})
	return socket, socket.SetReadBuffer(4 << 20)
}

// Close pulls the plug: a client gets no goodbye.
func (c *Console) Close() {
	c.stop()
	c.workers.Wait()
}

// locked runs f under the console's lock.
func (c *Console) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

func (c *Console) fault(format string, args ...any) {
	c.locked(func() {
		if len(c.faults) < maxFaults {
			c.faults = append(c.faults, fmt.Sprintf(format, args...))
		}
	})
}

// Address is where it listens.
func (c *Console) Address() string { return c.credentials.Address }

// Credentials are what pairing with it gives.
func (c *Console) Credentials() wire.Console {
	credentials := c.credentials
	credentials.RegistKey, credentials.RPKey = slices.Clone(credentials.RegistKey), slices.Clone(credentials.RPKey)
	return credentials
}

// Events lists what clients have done, oldest first.
func (c *Console) Events() (events []Event) {
	c.locked(func() { events = slices.Clone(c.events) })
	return events
}

// Pad is the controller now, which is neutral between sessions. A session's last Event says what the
// client left held. Of that, buttons, triggers and touches are down again in the next session, until
// its client releases them.
func (c *Console) Pad() (state pad.State) {
	c.locked(func() { state = c.pad })
	return state
}

// Faults lists what clients got wrong, and any failure of the encoder.
func (c *Console) Faults() (faults []string) {
	c.locked(func() { faults = slices.Clone(c.faults) })
	return faults
}

// Counts is the tally so far.
func (c *Console) Counts() (counts Counts) {
	c.locked(func() { counts = c.counts })
	return counts
}

// Connected reports whether a stream is up.
func (c *Console) Connected() (up bool) {
	c.locked(func() { up = c.session != nil && c.session.connected })
	return up
}

// Game is what the practice game that it streams has really done by now.
func (c *Console) Game() practice.Truth {
	c.gameMu.Lock()
	defer c.gameMu.Unlock()
	c.game.Advance(time.Now())
	return c.game.Truth()
}

// Finished reports whether the practice game has been played to its ending.
func (c *Console) Finished() bool { return c.Game().Finished }

// wait reports whether the whole time passed before ctx ended.
func wait(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
