package remoteplay

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"time"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/remoteplay/internal/keys"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
	"oriel/hands/video/nal"
)

const (
	// maxEarly bounds the datagrams kept while BANG or STREAMINFO is still on its way.
	maxEarly = 512
	maxSide  = 4096 // the most pixels along one side of a picture
	// maxBacklog stops reports of loss to a console that is not answering; each covers those before it.
	maxBacklog = 16
)

// A receiver is the goroutine that reads the stream's socket.
type receiver struct {
	*Conn
	agreement keys.Agreement
	ready     chan struct{} // closed when the console takes input

	early       [][]byte
	advanced    bool // the handshake has moved on, so the early datagrams may be readable now
	resolutions []message.Resolution
	assembler   av.Assembler
	syntaxes    []*nal.Syntax // of each resolution
	references  av.References
	damaged     bool
	firstBad    uint16 // the first bad frame, while the picture is damaged
	soundOrder  av.AudioOrder
	sounds      uint64
	keyed       bool // there has been a key frame
	profile     int
	goodbye     error
}

func newReceiver(c *Conn, agreement keys.Agreement) *receiver {
	r := &receiver{Conn: c, agreement: agreement, ready: make(chan struct{})}
	r.assembler.OnFrame, r.assembler.OnLoss = r.frame, r.loss
	c.stream.OnData = r.data
	return r
}

// run ends when the socket is closed. Any other error is an ICMP message,
// which anyone can send: the accounts decide whether the link is dead.
func (r *receiver) run() {
	for {
		datagram, err := r.stream.Read(context.Background(), r.assembler.Deadline())
		if errors.Is(err, net.ErrClosed) {
			return
		}
		now := time.Now()
		if datagram != nil {
			r.take(datagram, now)
		}
		for r.advanced {
			early := r.early
			r.early, r.advanced = nil, false
			for _, datagram := range early {
				r.take(datagram, now)
			}
		}
		r.assembler.Expire(now)
	}
}

// take handles one datagram, and silently drops any that is not authentic.
func (r *receiver) take(datagram []byte, now time.Time) {
	kind, verifier := takion.KindOf(datagram), r.stream.Verifier()
	switch {
	case verifier == nil && takion.Signed(datagram), kind == takion.Video && r.resolutions == nil:
		if len(r.early) < maxEarly {
			r.early = append(r.early, bytes.Clone(datagram))
		}
	case kind == takion.Control:
		if r.stream.Receive(datagram, r.message) == nil {
			r.mu.Lock()
			r.accounts.hear(now)
			r.mu.Unlock()
		}
		if r.goodbye != nil { // the connection ends only after the goodbye is acknowledged
			r.dismissed.Store(true)
			r.end(r.goodbye)
		}
	case verifier != nil && (kind == takion.Video || kind == takion.Audio):
		position, err := verifier.Verify(datagram)
		if err != nil {
			return
		}
		r.mu.Lock()
		r.accounts.hear(now)
		r.mu.Unlock()
		decrypt := func(payload []byte) { verifier.Crypt(position, payload) }
		if kind == takion.Video {
			r.takeVideo(datagram, decrypt, now)
		} else {
			r.takeAudio(datagram, decrypt, now)
		}
	}
}

func (r *receiver) count(kind takion.Kind, index uint16, stride int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.accounts.count(kind, index, stride)
}

func (r *receiver) takeVideo(datagram []byte, decrypt func([]byte), now time.Time) {
	r.count(takion.Video, av.PacketIndex(datagram), 1)
	if p, err := av.Parse(datagram); err == nil && r.assembler.Wants(p) {
		decrypt(p.Payload)
		r.assembler.Add(p, now)
	}
}

func (r *receiver) takeAudio(datagram []byte, decrypt func([]byte), now time.Time) {
	p, err := av.ParseAudio(datagram, r.model)
	if err != nil {
		return
	}
	if !p.Haptics {
		r.count(takion.Audio, p.Frame, p.Fresh) // haptics may share the packet index, and would look like loss
	}
	if p.Haptics || r.options.Sound != nil {
		decrypt(p.Payload)
		r.audio(p, now)
	}
}

func (r *receiver) data(kind takion.DataType, payload []byte) {
	switch {
	case kind == takion.Rumble && len(payload) >= 3:
		r.rumble.setMotors(payload[1], payload[2])
	case kind == takion.PadSettings && len(payload) >= takion.PadSettingsSize:
		if payload[len(payload)-takion.PadSettingsSize+takion.ResetMotionAt] != 0 {
			r.controller.level()
		}
	}
}

func (r *receiver) message(_ uint16, encoded []byte) {
	m, err := message.Parse(encoded)
	switch secure := r.stream.Verifier() != nil; {
	case err != nil:
		slog.Debug("remote play: a message that cannot be read", "bytes", len(encoded), "error", err)
	case m.Type == message.Bang && !secure:
		r.bang(m)
	case m.Type == message.StreamInfo && secure:
		r.streamInfo(m.Resolutions)
	case m.Type == message.Disconnect:
		r.goodbye = dismissal(m.Reason)
	}
}

func (r *receiver) bang(m message.Message) {
	if !m.Accepted {
		r.end(fail(codeUnsupported, "The console did not accept Oriel's stream protocol. Look for a newer Oriel."))
		return
	}
	secret, err := r.agreement.Secret(m.PublicKey, m.Signature)
	if err != nil {
		r.end(errStranger)
		return
	}
	key := r.agreement.HandshakeKey
	r.stream.Secure(keys.Derive(secret, key, keys.FromClient), keys.Derive(secret, key, keys.FromConsole))
	r.advanced = true
}

func (r *receiver) streamInfo(offered []message.Resolution) {
	absurd := func(o message.Resolution) bool { return min(o.Width, o.Height) < 2 || max(o.Width, o.Height) > maxSide }
	if len(offered) == 0 || slices.ContainsFunc(offered, absurd) {
		r.end(fail(codeUnsupported, "The console offered no picture size that Oriel can use. Try another stream quality."))
		return
	}
	first := r.resolutions == nil
	r.resolutions, r.advanced = offered, true
	r.syntaxes = nil
	for _, o := range offered {
		slog.Info("remote play: the console offers", "width", o.Width, "height", o.Height)
		r.syntaxes = append(r.syntaxes, nal.ParseSyntax(o.Header))
	}
	r.stream.Send(message.Message{Type: message.StreamInfoAck})
	if first {
		r.stream.Send(message.Message{Type: message.ControllerConnection, DualSense: r.model == model.PS5})
		r.controller.start(r.model, r.stream.Link, r.earlier)
		close(r.ready)
	}
}

func (r *receiver) frame(f av.Frame) {
	if f.Profile >= len(r.resolutions) {
		r.loss(f.Index, f.Index)
		return
	}
	size, resized := r.resolutions[f.Profile], f.Profile != r.profile
	if resized {
		slog.Info("remote play: the picture changed size", "width", size.Width, "height", size.Height)
		r.references, r.profile = av.References{}, f.Profile
	}
	good, key := r.references.Take(f, r.syntaxes[f.Profile])
	r.keyed = r.keyed || key
	r.mu.Lock()
	r.accounts.frame(f, good, key)
	if r.keyed {
		r.accounts.LastVideo = f.Arrived
	}
	r.mu.Unlock()
	if !good {
		r.reportDamage(f.Index, f.Index)
	}
	if !r.keyed {
		return
	}
	if key || resized {
		f.Data = slices.Concat(size.Header, f.Data)
	}
	r.damaged = !good
	if r.options.Video != nil {
		r.options.Video(Unit{Data: f.Data, Key: key, Damaged: !good, Arrived: f.Arrived, Width: size.Width, Height: size.Height})
	}
}

func (r *receiver) loss(first, last uint16) {
	r.references.Lose(first, last)
	r.mu.Lock()
	r.accounts.excuse()
	r.mu.Unlock()
	r.reportDamage(first, last)
}

// reportDamage names every frame since the last good one, and asks for a key frame too: a console
// may heed either.
func (r *receiver) reportDamage(first, last uint16) {
	if !r.damaged {
		r.damaged, r.firstBad = true, first
	}
	if r.stream.Backlog() < maxBacklog {
		r.stream.Send(message.Message{Type: message.CorruptFrame, First: r.firstBad, Last: last})
	}
	r.mu.Lock()
	r.accounts.Damaged = true
	r.accounts.tally.badFrames += int(last-first) + 1
	r.mu.Unlock()
	r.askForKey()
}
