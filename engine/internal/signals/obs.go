package signals

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/coder/websocket"

	"oriel/engine/internal/changes"
)

// passwordPause spaces out wrong passwords, each of which OBS logs and may
// announce, yet lets a password corrected in OBS take effect by itself.
const passwordPause = 5 * time.Second

// quitPause keeps Oriel away from an OBS that is quitting, which may say for a moment yet that it
// streams.
const quitPause = 3 * time.Second

// obs asks OBS whether it is streaming, over one kept connection.
//
// It polls, since during a reconnect the stream's event says "inactive" while it is
// still on air. The one event that counts is OBS's own word that it is quitting.
type obs struct {
	*peer
	address, password string

	turn    chan struct{} // held for one question; its holder owns link
	link    *obsLink
	closing sync.Once
	quitAt  atomic.Pointer[time.Time] // when OBS said that it quits; nil once an OBS answers again
}

func newOBS(c Config) (Source, error) {
	address := cmp.Or(c.URL, "127.0.0.1")
	if !strings.Contains(address, "://") {
		address = "ws://" + address // OBS shows only a host and a port
	}
	u, err := parseURL(address, "ws://127.0.0.1:4455", "ws", "wss")
	if err != nil {
		return nil, err
	}
	if u.Scheme == "ws" && u.Port() == "" {
		u.Host = net.JoinHostPort(u.Hostname(), "4455")
	}
	o := &obs{
		peer: newPeer("OBS", u.Host), address: u.String(),
		password: strings.TrimRight(c.Secret, "\r\n"), // spaces may be part of it
		turn:     make(chan struct{}, 1),
	}
	o.read = o.readStream
	return o, nil
}

func (o *obs) readStream(ctx context.Context) (bool, error) {
	select {
	case o.turn <- struct{}{}:
	case <-ctx.Done():
		return false, o.failure(ctx.Err())
	}

	// The question outlives an impatient caller, so that a slow OBS still gets
	// connected. Its late answer goes to nobody.
	type reading struct {
		on  bool
		err error
	}
	answered := make(chan reading, 1)
	go func() {
		on, err := o.ask()
		<-o.turn
		answered <- reading{on, err}
	}()
	select {
	case r := <-answered:
		return r.on, r.err
	case <-ctx.Done():
		return false, o.failure(ctx.Err())
	}
}

func (o *obs) ask() (bool, error) {
	if o.link != nil && changes.Closed(o.link.done) {
		o.hangUp()
	}
	if err := o.mayAsk(); err != nil {
		return false, err
	}
	if quitAt := o.quitAt.Load(); quitAt != nil && time.Since(*quitAt) < quitPause {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(o.life, answerLimit)
	defer cancel()
	if o.link == nil {
		link, err := dialOBS(ctx, o.client, o.address, o.password)
		if o.quitAt.Load() != nil && absent(err) {
			return false, nil
		}
		o.quitAt.Store(nil)
		if err != nil {
			return false, o.failure(err)
		}
		o.link = link
		go link.listen(o.life, o.noteEnd)
	}

	answer, err := o.link.streamStatus(ctx)
	if errors.Is(err, errQuitting) {
		return false, nil
	}
	if err != nil {
		o.hangUp() // a silent connection may be half open, and only a new one recovers
		return false, o.failure(err)
	}
	switch {
	case answer.Status.Code == statusNotReady:
		return false, o.say("is still loading. Oriel keeps asking.")
	case !answer.Status.Result || answer.Data.Active == nil:
		return false, o.say("did not say whether it is streaming (status %d). Oriel keeps asking.", answer.Status.Code)
	}
	return *answer.Data.Active || answer.Data.Reconnecting, nil
}

// noteEnd notes why the link ended at once. So no read misses a quit, and a Retry after a kick counts.
func (o *obs) noteEnd(err error) {
	if errors.Is(err, errQuitting) {
		o.quitAt.Store(new(time.Now()))
		return
	}
	_ = o.failure(err)
}

// absent reports whether a dial found no OBS there, or one that was just leaving.
func absent(err error) bool {
	return errors.Is(err, syscall.ECONNREFUSED) || errors.Is(err, syscall.ECONNRESET) || errors.Is(err, io.EOF) ||
		websocket.CloseStatus(err) == websocket.StatusGoingAway
}

// failure words err, and keeps away from an OBS that does not want us.
func (o *obs) failure(err error) error {
	const settings = "Tools > WebSocket Server Settings"
	switch code := websocket.CloseStatus(err); {
	case code == closeKicked:
		return o.stayAway(o.say("has kicked Oriel out, so Oriel has stopped asking. Retry to connect again."), time.Time{})
	case code == closeWrongPassword, errors.Is(err, errNoPassword):
		return o.stayAway(o.say("wants another password. Copy it from %s to Oriel, under Settings, Wiring.", settings),
			time.Now().Add(passwordPause))
	case code == closeWrongVersion, errors.Is(err, errNotOBS):
		return o.say("does not speak obs-websocket 5. Use OBS 28 or newer, with the port from %s.", settings)
	case code == websocket.StatusGoingAway:
		return o.say("has turned off its WebSocket server. Turn it on again.")
	}
	return o.explain(err, "Start OBS, and enable its server in "+settings+".")
}

func (o *obs) hangUp() {
	if o.link != nil {
		o.link.close()
		o.link = nil
	}
}

func (o *obs) Close() {
	o.closing.Do(func() {
		o.peer.Close()
		o.turn <- struct{}{}
		o.hangUp()
	})
}
