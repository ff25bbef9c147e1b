package standin

import (
	"encoding/binary"
	"errors"

	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/remoteplay/internal/senkusha"
	"oriel/hands/remoteplay/internal/takion"
)

// chiakiSenkusha is the version that Debian's chiaki asks for. A current PS5 refuses it.
const chiakiSenkusha = 7

// A networkTest is the console's side of Senkusha, for the latest client.
type networkTest struct {
	*Console
	client  peer
	link    *takion.Link
	echoing bool
}

func (t *networkTest) take(datagram []byte, from peer) {
	if t.config.NoSenkusha || t.knobsNow().linkDown() || len(datagram)+senkusha.Overhead > t.config.MTU {
		return
	}
	if link := takion.Accept(datagram, t.link, from.write); link != nil {
		t.client, t.link = from, link
		return
	}
	switch {
	case from != t.client:
	case takion.KindOf(datagram) == takion.Audio && t.echoing:
		_ = from.write(datagram)
	case takion.KindOf(datagram) == takion.Control:
		if err := t.link.Receive(datagram, t.message); err != nil && !errors.Is(err, takion.ErrStale) {
			t.fault("senkusha: %v", err)
		}
	}
}

func (t *networkTest) message(channel uint16, encoded []byte) {
	switch m, ok := t.parse(channel, encoded); {
	case !ok:
	case m.Type == message.ProtocolRequest:
		t.link.Send(message.Message{Type: message.ProtocolRequestAck, Version: m.Version})
	case m.Type == message.Big:
		t.oldChiaki.Store(m.Version == chiakiSenkusha)
		if m.Version != senkusha.Version && m.Version != chiakiSenkusha {
			t.fault("senkusha: BIG has version %d", m.Version)
		}
		t.link.Send(message.Message{Type: message.Bang, Version: m.Version, Accepted: true})
	case m.Type == message.Senkusha && m.Test.Command == message.InboundMTU:
		if size := int(m.Test.Size); size <= t.config.MTU && size > 100 {
			probe := make([]byte, size-senkusha.Overhead)
			probe[0] = byte(takion.Video)
			binary.BigEndian.PutUint16(probe[3:], uint16(m.Test.ID))
			_ = t.client.write(probe)
			t.link.Send(m) // a console may echo the request, and a client must ignore that
		}
	case m.Type == message.Senkusha:
		t.echoing = m.Test.On
		if m.Test.On && m.Test.Command == message.OutboundMTU {
			t.link.Send(m)
		}
	}
}
