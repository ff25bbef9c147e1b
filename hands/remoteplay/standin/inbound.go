package standin

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"time"

	"oriel/hands/remoteplay/internal/feedback"
	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/takion"
)

// inbound belongs to the goroutine that reads the stream's port.
type inbound struct {
	client    peer
	reader    feedback.Reader
	sequences map[takion.Kind]uint16 // the next sequence number of each kind of controller packet
	keyUsed   uint64                 // how far the key stream has been used
	history   []byte                 // the last history packet, which may come again as it was
	luck      *rand.Rand
}

// catchUp waits until the datagrams that have already reached the stream's port are dealt with.
func (c *Console) catchUp() {
	if self := c.self.Load(); self != nil && self.write([]byte{0}) == nil {
		_, _ = receive(c.life, c.caughtUp) // a closed console has nothing to deal with
	}
}

func (c *Console) takeStream(datagram []byte, from peer) {
	now, s := time.Now(), c.current()
	if self := c.self.Load(); self != nil && from.addr == self.addr {
		select {
		case c.caughtUp <- struct{}{}:
		case <-c.life.Done():
		}
		return
	}
	if s == nil {
		return
	}
	link, kind, k := s.link.Load(), takion.KindOf(datagram), c.knobsNow()
	down := k.deadInbound || link != nil && s.luck.Float64() < k.impairment.InboundLoss
	if link == nil && !down {
		s.accept(datagram, from)
		return
	}
	// Anything from elsewhere is left over from an earlier session.
	if from != s.client || down && kind == takion.Control || takion.Accept(datagram, link, from.write) != nil {
		return
	}
	err := takion.ErrMalformed
	switch verifier := link.Verifier(); {
	case kind == takion.Control:
		err = link.Receive(datagram, s.message)
	case verifier == nil:
		err = takion.ErrUnsigned
	case kind == takion.Congestion && len(datagram) == takion.CongestionSize:
		_, err = verifier.Verify(datagram)
		if tap := c.config.Taps.Congestion; tap != nil && err == nil && !down {
			tap(int(binary.BigEndian.Uint16(datagram[3:])), int(binary.BigEndian.Uint16(datagram[5:])))
		}
	case kind == takion.State || kind == takion.History:
		err = s.takeController(verifier, datagram, down, now)
	}
	// Until BANG reaches it a client cannot sign, and may already send a report or a goodbye.
	if early := errors.Is(err, takion.ErrUnsigned) && !c.Connected(); err != nil && !early && !errors.Is(err, takion.ErrStale) {
		c.fault("stream: a datagram of kind %d: %v", kind, err)
	}
}

func (s *session) accept(datagram []byte, from peer) {
	link := takion.Accept(datagram, nil, newNetwork(s.Console, from).write)
	if link == nil {
		return
	}
	if !s.signedIn.Load() {
		s.fault("stream: opened before the session id was given")
	}
	s.client, s.sequences, s.luck = from, map[takion.Kind]uint16{}, rand.New(rand.NewPCG(s.config.Seed, 2))
	s.link.Store(link)
}

// parse reads a client's message, and checks its channel.
func (c *Console) parse(channel uint16, encoded []byte) (message.Message, bool) {
	m, err := message.Parse(encoded)
	if err != nil {
		c.fault("%v", err)
	} else if channel != m.Type.Channel() {
		c.fault("message type %d came on channel %d", m.Type, channel)
	}
	return m, err == nil
}

func (s *session) message(channel uint16, encoded []byte) {
	m, ok := s.parse(channel, encoded)
	if !ok {
		return
	}
	switch m.Type {
	case message.Big:
		select {
		case s.big <- m:
		default:
			s.fault("stream: more than one BIG")
		}
	case message.StreamInfoAck:
		s.heardInfoAck.Store(true)
		s.locked(func() {
			if !s.connected && s.session == s {
				s.setPad(time.Now(), s.reader.State)
				s.connected, s.events = true, append(s.events, Event{time.Now(), EventConnect, s.pad})
				close(s.streamInfoAcked)
			}
		})
	case message.IDRRequest:
		s.locked(func() {
			s.counts.KeyFrameRequests++
			s.asked.key = s.asked.key || !s.knobs.deaf
		})
	case message.CorruptFrame:
		s.locked(func() {
			if !s.knobs.deaf {
				s.asked.report = &m
			}
		})
		if tap := s.config.Taps.Corrupt; tap != nil {
			tap(m.First, m.Last)
		}
	case message.ControllerConnection:
		if !s.heardInfoAck.Load() {
			s.fault("stream: a controller was announced before STREAMINFOACK, which can crash a console")
		}
		s.announcedDualSense.Store(m.DualSense)
	case message.Disconnect:
		s.finish(EventDisconnect)
	case message.Heartbeat:
	default:
		s.fault("stream: the client sent message type %d", m.Type)
	}
}

// takeController checks every controller datagram, also those that a knob then loses.
func (s *session) takeController(verifier *takion.Verifier, datagram []byte, lost bool, now time.Time) error {
	position, err := verifier.Verify(datagram)
	if err != nil {
		return err
	}
	kind, sequence, payload := takion.KindOf(datagram), feedback.Sequence(datagram), datagram[feedback.PayloadAt:]
	verifier.Crypt(position, payload)
	copied := kind == takion.History && sequence+1 == s.sequences[kind] && bytes.Equal(payload, s.history)
	if kind == takion.History {
		s.history = append(s.history[:0], payload...)
	}
	if want := s.sequences[kind]; sequence != want && !copied {
		s.fault("stream: controller packet %d of kind %d came in place of %d", sequence, kind, want)
	}
	if position < s.keyUsed {
		s.fault("stream: key position %d is used twice", position)
	}
	s.sequences[kind], s.keyUsed = sequence+1, position+uint64(len(payload))

	s.locked(func() {
		k := &s.knobs
		if kind == takion.History {
			s.counts.HistoryPackets++
		}
		lost = lost || k.dropController > 0
		if lost {
			k.dropController = max(k.dropController-1, 0)
			s.counts.ControllerDrops++
			return
		}
		err = s.reader.Read(datagram, func() {
			if s.session == s {
				s.setPad(now, s.reader.State)
				s.events = append(s.events, Event{now, EventPad, s.pad})
			}
		})
	})
	if tap := s.config.Taps.Controller; tap != nil && !lost {
		tap(lastArrival(s.client.socket, now), s.reader.State)
	}
	return err
}
