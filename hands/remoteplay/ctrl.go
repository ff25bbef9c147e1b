package remoteplay

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/netip"
	"regexp"
	"strconv"
	"sync/atomic"
	"syscall"
	"time"

	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/ctrl"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/wire"
)

const (
	// reasonWait lets a DISCONNECT, which has the reason, overtake the closing of ctrl.
	reasonWait = 100 * time.Millisecond
	// signInLimit is how long a console may take to give a session id or ask for a passcode.
	signInLimit = 10 * time.Second
	// The first byte of RP-Server-Type for a PS4 that is not a Pro, and the most that it streams.
	plainPS4, plainPS4Height = 0, 720
)

var (
	sessionIDForm = regexp.MustCompile(`^[0-9A-Za-z]{24,255}$`)

	errNoPasscode = fail(codeNoCode, "The console asked for its login passcode and got none. Try again, and enter it on the page.")
)

// A login passes what ctrl says to the handshake.
type login struct {
	sessionID chan string
	passcode  chan bool   // This asks for a passcode, with true if the last was wrong.
	sent      atomic.Bool // A passcode has been sent and not yet answered.
	over      atomic.Bool
}

func newLogin() *login { return &login{sessionID: make(chan string, 1), passcode: make(chan bool, 1)} }

func (l *login) wantPasscode(wrong bool) {
	select {
	case l.passcode <- wrong:
	default:
	}
}

// openCtrl signs in and returns the session id.
func (c *Conn) openCtrl(addr netip.Addr, cipher control.Cipher) (string, error) {
	var device [16]byte
	rand.Read(device[:])
	var sealed []string
	for n, secret := range ctrl.Secrets(c.model, c.options.Console.RegistKey, device) {
		sealed = append(sealed, secret.Name+": "+base64.StdEncoding.EncodeToString(cipher.Seal(uint64(n), secret.Plain)))
	}
	headers := append([]string{
		sealed[0], "RP-Version: " + c.model.Version, sealed[1], "RP-ControllerType: 3", "RP-ClientType: 11", sealed[2], "RP-ConPath: 1",
	}, sealed[3:]...)
	question := c.requestHead(addr, "ctrl", "keep-alive", headers...)
	answer, err := request(c.life, addr, question, false)
	if err != nil && c.life.Err() == nil { // A console sometimes leaves the first request unanswered.
		slog.Info("remote play: asking for ctrl once more", "error", cause(err))
		answer, err = request(c.life, addr, question, false)
	}
	if err != nil {
		return "", unreachable(c.life, "the sign-in", err)
	}
	c.ctrl = answer.conn
	if !answer.accepted() {
		return "", refusal(answer.Head, false)
	}

	var read uint64
	if serverType, _ := base64.StdEncoding.DecodeString(answer.Get("RP-Server-Type")); len(serverType) > 0 {
		read = 1
		if c.model == model.PS4 && cipher.Open(0, serverType)[0] == plainPS4 {
			c.lower(plainPS4Height)
		}
	}
	c.blocked.Store(answer.Get("RP-Prohibit") == "1")
	channel := ctrl.NewChannel(cipher, answer.rest, read, answer.conn, uint64(len(sealed)))
	l := newLogin()
	c.workers.Go(func() { c.serveCtrl(channel, l) })
	id, err := c.signIn(channel, l)
	if err == nil && c.model == model.PS5 {
		// A PS5 game vibrates only a DualSense. If a write fails, serveCtrl notices the broken connection.
		_ = channel.Write(ctrl.PadKind, []byte(ctrl.DualSenseKind))
		_ = channel.Write(ctrl.PadFeatures, []byte(ctrl.DualSenseFeatures))
	}
	return id, err
}

func (c *Conn) lower(height int) {
	if c.options.Height <= height {
		return
	}
	slog.Info("remote play: the console streams less than was asked", "asked", c.options.Height, "height", height)
	c.options.Height = height
	if c.options.Lowered != nil {
		c.options.Lowered(height)
	}
}

func (c *Conn) signIn(channel *ctrl.Channel, l *login) (string, error) {
	defer l.over.Store(true)
	for {
		select {
		case id := <-l.sessionID:
			return id, nil
		case wrong := <-l.passcode:
			if err := c.sendPasscode(channel, l, wrong); err != nil {
				return "", err
			}
		case <-time.After(signInLimit):
			slog.Info("remote play: no session id came, so one is made up")
			return inventSessionID(), nil
		case <-c.life.Done():
			return "", errStopped
		}
	}
}

// inventSessionID stands in for one that is missing or malformed; consoles seem not to check it.
func inventSessionID() string {
	random := make([]byte, 48)
	rand.Read(random)
	return strconv.FormatInt(time.Now().Unix(), 10) + base64.StdEncoding.EncodeToString(random)
}

func (c *Conn) sendPasscode(channel *ctrl.Channel, l *login, wrong bool) error {
	if c.options.Passcode == nil {
		return errNoPasscode
	}
	c.progress(wire.StagePasscode, "The console asks for its login passcode.")
	typed, err := c.options.Passcode(c.life, wrong)
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		return failure
	}
	if err != nil {
		return errNoPasscode
	}
	passcode, ok := typedDigits(typed, 4)
	if !ok {
		return fail(codeWrongCode, "A login passcode is 4 digits, so that one was not sent to the console. Try again.")
	}
	l.sent.Store(true)
	if err := channel.Write(ctrl.Passcode, []byte(passcode)); err != nil {
		return unreachable(c.life, "the passcode", err)
	}
	return nil
}

// serveCtrl reads ctrl until the connection ends.
func (c *Conn) serveCtrl(channel *ctrl.Channel, l *login) {
	var asked, signedIn bool
	var screen screen
	for {
		kind, payload, err := channel.Read()
		if err != nil {
			c.ctrlEnded(err)
			return
		}
		if kind != ctrl.Heartbeat {
			slog.Debug("remote play: ctrl message", "type", fmt.Sprintf("%#04x", kind), "bytes", len(payload))
		}
		switch first := string(payload[:min(len(payload), 1)]); {
		case kind == ctrl.Heartbeat:
			// A reset is reported once: after this write, the next read would take it for an orderly
			// close.
			if err := channel.Write(ctrl.HeartbeatAnswer, nil); errors.Is(err, syscall.ECONNRESET) {
				c.ctrlEnded(err)
				return
			}
		case kind == ctrl.PasscodeWanted && (signedIn || l.over.Load()):
			c.end(errNoPasscode)
		case kind == ctrl.PasscodeWanted && !asked:
			asked = true
			l.wantPasscode(false)
		case kind == ctrl.PasscodeWanted, kind == ctrl.LoginResult && first == "\x01":
			if answersOurs := l.sent.Swap(false); answersOurs {
				l.wantPasscode(true)
			}
		case kind == ctrl.LoginResult && first == "\x00":
			l.sent.Store(false)
		case kind == ctrl.SessionID && !signedIn:
			signedIn = true
			if id := payload[len(first):]; sessionIDForm.Match(id) {
				l.sessionID <- string(id)
			} else {
				slog.Info("remote play: the session id is malformed, so one is made up", "bytes", len(id))
				l.sessionID <- inventSessionID()
			}
		case kind == ctrl.Protected, kind == ctrl.Display:
			if blocked, told := screen.read(kind, payload); told {
				slog.Info("remote play: protected content", "blocked", blocked)
				c.blocked.Store(blocked)
			}
		}
	}
}

// A screen follows what a console says of protected content.
type screen struct{ protected, covered bool }

// read understands both messages by which a console lifts a block. If protection ends while the
// picture is covered, it is taken to go on, since a console may cover the picture again unannounced.
func (s *screen) read(kind ctrl.Type, payload []byte) (blocked, told bool) {
	switch {
	case kind == ctrl.Protected && len(payload) > 0 && payload[0] == 1:
		s.protected = true
	case kind == ctrl.Protected && len(payload) > 0 && payload[0] == 0:
		s.protected = s.covered
		return false, true
	case kind == ctrl.Display && len(payload) >= 2:
		shown := string(payload[:2]) == ctrl.DisplayShown
		s.covered = s.protected && !shown
		return s.covered, shown || s.protected
	}
	return false, false
}

// ctrlEnded treats an orderly close as deliberate, even if its DISCONNECT was lost:
// Oriel must not redial a console on which someone has just ended Remote Play.
func (c *Conn) ctrlEnded(err error) {
	pause(c.life, reasonWait)
	if c.life.Err() == nil {
		slog.Warn("remote play: ctrl ended", "error", err)
	}
	if errors.Is(err, io.EOF) {
		c.end(errClosed)
	} else {
		c.end(errLinkLost)
	}
}
