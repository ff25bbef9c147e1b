package standin

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"time"

	"oriel/hands/pad"
	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/ctrl"
	"oriel/hands/remoteplay/internal/head"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
)

const (
	sessionIDLength = 0x4a
	goodbyeWait     = 300 * time.Millisecond // how long it waits for its DISCONNECT to be acknowledged
	// lateGoodbye lets a client's DISCONNECT be read after the closing of ctrl, also on a starved
	// machine.
	lateGoodbye = time.Second
	// A console is not ready at once after its nonce, or after its answer to the pairing probe.
	readyForCtrl, readyForPairing = 10 * time.Millisecond, 100 * time.Millisecond
	// unknownType stands for the messages that a client must count and otherwise ignore.
	unknownType ctrl.Type = 0x0041
)

// A session is one client, from its ctrl request on.
type session struct {
	*Console
	id     string
	cipher control.Cipher
	conn   *net.TCPConn
	ctrl   *ctrl.Channel

	life context.Context
	end  context.CancelFunc

	link                 atomic.Pointer[takion.Link]
	greeted, abandoned   atomic.Bool // ctrl has been answered; the client has closed it
	dismissed            atomic.Bool
	signedIn             atomic.Bool
	announcedDualSense   atomic.Bool
	padKind, padFeatures atomic.Bool // the two ctrl messages for a DualSense
	asked                asked       // under the console's lock
	connected            bool        // under the console's lock
	big                  chan message.Message
	streamInfoAcked      chan struct{}
	heardInfoAck         atomic.Bool // unlike Connected, it stays true when a knob ends the session
	inbound
}

// serveCtrl returns a refusal, or else lasts as long as the session.
func (c *Console) serveCtrl(request head.Head, conn *net.TCPConn, rest *bufio.Reader) []byte {
	var ignored bool
	c.locked(func() {
		c.counts.CtrlRequests++
		ignored, c.knobs.ignoreCtrl = c.knobs.ignoreCtrl > 0, max(c.knobs.ignoreCtrl-1, 0)
	})
	if ignored {
		_, _ = io.Copy(io.Discard, rest) // until the client gives up
		return nil
	}
	cipher, headers, ok := c.admit(request)
	if !ok {
		return c.refusal(model.ReasonUnknown)
	}
	s := &session{
		Console: c, id: cmp.Or(c.config.SessionID, (rand.Text() + rand.Text() + rand.Text())[:sessionIDLength]), cipher: cipher, conn: conn,
		ctrl: ctrl.NewChannel(cipher, rest, headers, conn, 2), // the greeting has used two counters
		big:  make(chan message.Message, 1), streamInfoAcked: make(chan struct{}),
	}
	s.life, s.end = context.WithCancel(c.life)
	defer s.end()
	c.locked(func() {
		ok = c.session == nil
		if ok {
			c.session, s.reader = s, c.stuck.Resumed(c.model)
		}
	})
	if !ok {
		return c.refusal(model.ReasonInUse)
	}
	c.openStream.Do(func() { c.workers.Go(c.listenForStreamLate) })
	c.workers.Go(s.run)
	s.readCtrl()
	s.abandoned.Store(true)
	if s.awaitLink(s.life) && s.link.Load() != nil {
		wait(s.life, lateGoodbye)
	}
	s.finish(EventDropped)
	return nil
}

// admit finds the nonce that a ctrl request was sealed under, and counts and checks its sealed headers.
func (c *Console) admit(request head.Head) (cipher control.Cipher, headers uint64, ok bool) {
	open := func(n int, name string) []byte {
		sealed, _ := base64.StdEncoding.DecodeString(request.Get(name))
		return cipher.Open(uint64(n), sealed)
	}
	var device [16]byte
	var early bool
	auth := ctrl.Secrets(c.model, c.credentials.RegistKey, device)[0]
	c.locked(func() {
		for nonce, given := range c.nonces {
			cipher = control.ForSession(c.model, nonce, [16]byte(c.credentials.RPKey))
			ok = bytes.Equal(open(0, auth.Name), auth.Plain)
			if ok {
				delete(c.nonces, nonce)
				early = time.Since(given) < readyForCtrl
				return
			}
		}
	})
	if !ok {
		c.fault("ctrl: RP-Auth fits no nonce")
		return cipher, 0, false
	}
	if early {
		c.fault("ctrl: asked for before a console is ready")
	}
	if did := open(1, "RP-Did"); len(did) == 32 {
		device = [16]byte(did[10:])
	}
	for n, secret := range ctrl.Secrets(c.model, c.credentials.RegistKey, device) {
		headers++
		if !bytes.Equal(open(n, secret.Name), secret.Plain) {
			c.fault("ctrl: %s is wrong, or not sealed under counter %d", secret.Name, n)
			ok = false
		}
	}
	return cipher, headers, ok
}

// greet answers the ctrl request.
func (s *session) greet() {
	serverType := make([]byte, 16)
	if s.model == model.PS5 {
		serverType[0] = 2
	} else if s.config.Pro {
		serverType[0] = 1
	}
	lines := []string{"HTTP/1.1 200 OK", "Content-Length: 0", "RP-Server-Type: " + base64.StdEncoding.EncodeToString(s.cipher.Seal(0, serverType))}
	prohibited := s.knobsNow().blocked
	if prohibited {
		lines = append(lines, "RP-Prohibit: 1")
	}
	greeting := bytes.NewBuffer(head.Format(lines...)) // the first message comes in the same read as the head
	_ = ctrl.NewChannel(s.cipher, nil, 0, greeting, 1).Write(unknownType, make([]byte, 4))
	_, _ = greeting.WriteTo(s.conn)
	s.greeted.Store(true)
	if blocked := s.knobsNow().blocked; blocked || prohibited {
		s.announceBlocked(blocked)
	}
	if s.config.StrayLoginResults || s.config.Passcode == "" {
		s.say(ctrl.LoginResult, "\x00")
	}
	if s.config.StrayLoginResults {
		s.say(ctrl.LoginResult, "\x01")
	}
	wait(s.life, s.config.SignInAfter)
	if s.config.Passcode != "" {
		s.say(ctrl.PasscodeWanted, "")
	} else {
		s.signIn()
	}
}

// say sends a ctrl message. If the connection is broken, readCtrl notices.
func (s *session) say(kind ctrl.Type, payload string) {
	if s.greeted.Load() {
		_ = s.ctrl.Write(kind, []byte(payload))
	}
}

func (s *session) signIn() {
	s.signedIn.Store(true)
	s.say(ctrl.SessionID, string(rune(len(s.id)))+s.id)
}

func (s *session) announceBlocked(on bool) {
	if on {
		s.say(ctrl.Protected, "\x01")
		s.say(ctrl.Display, "\x00\x00")
	} else {
		s.say(ctrl.Display, ctrl.DisplayShown)
		s.say(ctrl.Protected, "\x00")
	}
}

func (s *session) readCtrl() {
	for {
		kind, payload, err := s.ctrl.Read()
		if errors.Is(err, ctrl.ErrTooLong) {
			s.fault("%v", err)
		}
		if err != nil {
			return
		}
		switch kind {
		case ctrl.HeartbeatAnswer:
			s.locked(func() { s.counts.HeartbeatAnswers++ })
		case ctrl.Heartbeat:
			s.say(ctrl.HeartbeatAnswer, "")
		case ctrl.Passcode:
			s.checkPasscode(payload)
		case ctrl.PadKind:
			s.padKind.Store(s.signedIn.Load() && string(payload) == ctrl.DualSenseKind)
		case ctrl.PadFeatures:
			s.padFeatures.Store(s.padKind.Load() && string(payload) == ctrl.DualSenseFeatures)
		default:
			s.fault("ctrl: the client sent type %#04x", kind)
		}
	}
}

// dualSense reports whether the client has done all that it takes to be sent haptics.
func (s *session) dualSense() bool {
	return s.model == model.PS5 && s.announcedDualSense.Load() && s.padFeatures.Load()
}

func (s *session) checkPasscode(passcode []byte) {
	s.locked(func() { s.counts.Passcodes++ })
	if len(passcode) != 4 || len(bytes.Trim(passcode, "0123456789")) > 0 {
		s.fault("ctrl: the passcode is not 4 digits, or is sealed under the wrong counter")
	}
	if string(passcode) != s.config.Passcode {
		s.say(ctrl.LoginResult, "\x01")
		return
	}
	s.say(ctrl.LoginResult, "\x00")
	s.signIn()
}

// dismiss ends the session on purpose.
func (s *session) dismiss(reason string) {
	s.dismissed.Store(true)
	_ = s.conn.SetLinger(-1)
	if link := s.link.Load(); link != nil {
		link.Send(message.Message{Type: message.Disconnect, Reason: reason})
		ctx, cancel := context.WithTimeout(s.life, goodbyeWait)
		defer cancel()
		link.Flush(ctx, goodbyeWait/10)
	}
	s.finish(EventDropped)
}

// finish ends the session; only its first call counts.
func (s *session) finish(kind string) {
	s.locked(func() {
		if s.session != s {
			return
		}
		if s.connected {
			s.events = append(s.events, Event{time.Now(), kind, s.pad})
			s.stuck = s.reader
			if kind == EventDropped && s.abandoned.Load() && !s.dismissed.Load() {
				s.knobs.busyUntil = time.Now().Add(s.config.BusyFor)
			}
		}
		s.session = nil
		s.setPad(time.Now(), pad.State{})
	})
	s.end()
	if kind != EventDisconnect { // a client that said goodbye closes ctrl itself
		s.conn.Close()
	}
}

// setPad passes the controller on to the game. The caller holds the console's lock.
func (c *Console) setPad(at time.Time, state pad.State) {
	c.pad = state
	if c.game != nil {
		delay, _ := c.spikeAt(at)
		c.game.Send(at.Add(delay), state)
		c.shown.Send(at.Add(delay), state)
	}
}
