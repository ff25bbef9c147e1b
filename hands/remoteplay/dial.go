package remoteplay

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"log/slog"
	"net/netip"
	"time"

	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/head"
	"oriel/hands/remoteplay/internal/keys"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/senkusha"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/wire"
)

const (
	// beforeCtrl is how long a console needs between its nonce and the ctrl request.
	beforeCtrl = 10 * time.Millisecond
	// bigMargin is how far under the MTU each piece of BIG stays.
	bigMargin = 50
)

// Dial connects to the console at Console.Address, once that has shown the
// right host id. It returns as soon as the console takes input, having released
// every control; it waits neither for video nor for a console that is in use.
// The context bounds only Dial itself. Its errors are *wire.Failure.
func Dial(ctx context.Context, options Options) (*Conn, error) {
	if !complete(options.Console) {
		return nil, errNotPaired
	}
	if message.Bitrates[options.Height] == 0 || options.FPS != 30 && options.FPS != 60 {
		return nil, fail(codeBadArgs, "A console streams 360p, 540p, 720p or 1080p, at 30 or 60 frames a second.")
	}
	c := &Conn{options: options, model: model.Named(options.Console.Model), done: make(chan struct{}), outages: make(chan struct{}, 1)}
	c.rumble.report = options.Rumble
	if options.Replaces != nil {
		c.earlier, c.options.Replaces = options.Replaces.controller.retired, nil
	}
	c.life, c.end = context.WithCancelCause(context.Background())
	stop := context.AfterFunc(ctx, func() { c.end(errStopped) })
	if err := c.connect(); err != nil {
		c.end(err)
	}
	if !stop() {
		c.end(errStopped)
	}
	if c.life.Err() != nil {
		c.leave()
		if errors.Is(c.Err(), errLinkLost) {
			return nil, fail(codeUnreachable, "The console dropped the connection while it was being made. Try again.")
		}
		return nil, c.Err()
	}
	go func() {
		<-c.life.Done()
		c.leave()
	}()
	slog.Info("remote play: connected")
	c.progress("video", "Waiting for the first picture.")
	return c, nil
}

func (c *Conn) progress(stage, note string) {
	if c.options.Progress != nil && c.life.Err() == nil {
		c.options.Progress(wire.Progress{Stage: stage, Note: note})
	}
}

// connect goes through the handshake. If the connection ends meanwhile, the cause of that is
// reported in place of connect's own failure.
func (c *Conn) connect() error {
	c.progress("session", "Asking the console for a session.")
	found, err := identify(c.life, c.options.Console)
	if err != nil {
		return err
	}
	slog.Info("remote play: dialling", "address", found.Address, "model", found.Model, "system", found.SystemVersion,
		"height", c.options.Height, "fps", c.options.FPS)
	addr := netip.MustParseAddr(found.Address)
	cipher, err := c.requestSession(addr)
	if err != nil {
		return err
	}
	c.progress("ctrl", "Signing in to the console.")
	pause(c.life, beforeCtrl)
	sessionID, err := c.openCtrl(addr, cipher)
	if err != nil {
		return err
	}
	c.progress("senkusha", "Testing the network.")
	path := senkusha.Run(c.life, addr)
	c.progress("stream", "Starting the stream.")
	return c.openStream(addr, cipher, sessionID, path)
}

func (c *Conn) requestHead(addr netip.Addr, name, connection string, more ...string) []byte {
	return head.Format(append([]string{
		"GET " + c.model.Path(name) + " HTTP/1.1", "Host: " + netip.AddrPortFrom(addr, model.SessionPort).String(),
		userAgent, "Connection: " + connection, "Content-Length: 0",
	}, more...)...)
}

func (c *Conn) requestSession(addr netip.Addr) (control.Cipher, error) {
	const asked = "the session request"
	answer, err := request(c.life, addr, c.requestHead(addr, "init", "close",
		"RP-Registkey: "+hex.EncodeToString(c.options.Console.RegistKey), "Rp-Version: "+c.model.Version), false)
	if err != nil {
		return control.Cipher{}, unreachable(c.life, asked, err)
	}
	answer.conn.Close()
	if !answer.accepted() {
		return control.Cipher{}, refusal(answer.Head, false)
	}
	nonce, err := base64.StdEncoding.DecodeString(answer.Get("RP-Nonce"))
	if err != nil || len(nonce) != 16 {
		return control.Cipher{}, unreachable(c.life, asked, head.ErrMalformed)
	}
	return control.ForSession(c.model, [16]byte(nonce), [16]byte(c.options.Console.RPKey)), nil
}

func (c *Conn) openStream(addr netip.Addr, cipher control.Cipher, sessionID string, path senkusha.Path) error {
	const asked = "the request for a stream"
	ctx, cancel := context.WithTimeout(c.life, 3*answerLimit) // This covers the handshake, BANG and STREAMINFO.
	defer cancel()
	stream, err := takion.Dial(ctx, netip.AddrPortFrom(addr, model.StreamPort))
	if err != nil {
		return unreachable(ctx, asked, err)
	}
	c.stream = stream

	launch := message.Launch{Height: c.options.Height, FPS: c.options.FPS, MTU: path.Inbound, RoundTrip: path.RoundTrip}
	rand.Read(launch.HandshakeKey[:])
	r := newReceiver(c, keys.NewAgreement(launch.HandshakeKey))
	big := message.Message{
		Type: message.Big, Version: c.model.Takion, SessionID: sessionID,
		LaunchSpec: base64.StdEncoding.EncodeToString(cipher.Mask(launch.Spec(c.model))),
	}
	big.PublicKey, big.Signature = r.agreement.Offer()
	stream.SendSplit(big, path.Outbound-bigMargin)

	// The receiver runs a little past the connection's end, to hear the disconnect acknowledged.
	c.workers.Go(r.run)
	for {
		select {
		case <-r.ready:
			c.workers.Go(c.keepUp)
			return nil
		case <-ctx.Done():
			return unreachable(ctx, asked, ctx.Err())
		case <-time.After(takion.ResendAfter):
			stream.Resend(0)
		}
	}
}
