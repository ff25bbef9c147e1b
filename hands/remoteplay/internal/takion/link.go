package takion

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"oriel/hands/remoteplay/internal/keys"
	"oriel/hands/remoteplay/internal/message"
)

// ResendAfter is how long a message waits for its acknowledgement.
const ResendAfter = 200 * time.Millisecond

// A link counts as lossy for lossMemory after a message has waited overdueAfter for its acknowledgement.
const (
	overdueAfter = ResendAfter / 2
	lossMemory   = 3 * time.Second
)

// maxUnacked bounds what waits for a peer that has stopped answering; later messages are dropped.
const maxUnacked = 256

// A Link is one end of an association. It knows no socket. One goroutine
// gives it what arrives; any may send.
type Link struct {
	// OnData, if set before the first Receive, hears the messages that are not protobuf.
	OnData func(DataType, []byte)

	own, peer uint32 // the tags that identify the two ends
	cookie    []byte // is set only at the console's end
	verifier  atomic.Pointer[Verifier]
	inbox     inbox

	// Taking a key position, encrypting and writing share one lock, so datagrams leave in order.
	mu       sync.Mutex
	write    func([]byte) error
	keys     *keys.Keys
	position uint64
	sequence uint32
	unacked  []unacked
	overdue  time.Time // when an acknowledgement was last found overdue
}

type unacked struct {
	sequence uint32
	datagram []byte
	first    time.Time
	sent     time.Time
}

func newLink(own, peer uint32, write func([]byte) error) *Link {
	l := &Link{own: own, peer: peer, write: write, sequence: own}
	l.inbox.next = peer
	return l
}

// Secure starts signing and checking at the client's end. BANG shows that BIG
// arrived, and an unsigned acknowledgement could no longer say so.
func (l *Link) Secure(send, receive *keys.Keys) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.keys = send
	l.verifier.Store(&Verifier{Keys: receive})
	l.acknowledged(l.sequence - 1)
}

// Verifier is nil until there are keys. Only the receiving goroutine may use it.
func (l *Link) Verifier() *Verifier { return l.verifier.Load() }

// Send sends a message in one piece, and again with each Resend until it is acknowledged.
func (l *Link) Send(m message.Message) { l.SendSplit(m, MaxDatagram) }

// SendSplit is Send in datagrams of at most limit bytes.
func (l *Link) SendSplit(m message.Message, limit int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sendMessage(m, limit)
}

// SendData is Send for a message that is not protobuf.
func (l *Link) SendData(kind DataType, payload []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sendData(kind, 0, payload, MaxDatagram)
}

func (l *Link) sendMessage(m message.Message, limit int) {
	l.sendData(protobuf, m.Type.Channel(), m.Marshal(), limit)
}

func (l *Link) sendData(kind DataType, channel uint16, payload []byte, limit int) {
	if len(l.unacked) >= maxUnacked {
		return
	}
	for rest := append([]byte{byte(kind)}, payload...); len(rest) > 0; l.sequence++ {
		n := min(len(rest), limit-chunkHeader-dataHeader)
		c := chunk{tag: l.peer, kind: chunkData, body: append(words(l.sequence, uint32(channel)<<16), rest[:n]...)}
		rest = rest[n:]
		if len(rest) == 0 {
			c.flags = lastPiece
		}
		datagram := c.marshal()
		l.unacked = append(l.unacked, unacked{sequence: l.sequence, datagram: datagram, first: time.Now(), sent: time.Now()})
		_ = l.sendPacket(datagram, len(datagram)) // a failed write is a lost datagram, and is resent
	}
}

// SendPacket encrypts a datagram in place from payloadAt on, signs it and sends it once.
func (l *Link) SendPacket(datagram []byte, payloadAt int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sendPacket(datagram, payloadAt)
}

func (l *Link) sendPacket(datagram []byte, payloadAt int) error {
	if l.keys != nil {
		l.keys.Crypt(l.position, datagram[payloadAt:])
		Sign(l.keys, l.position, datagram)
		used := len(datagram) - payloadAt
		if used == 0 {
			used = len(datagram)
		}
		l.position += uint64(16 + (used+15)&^15)
	}
	return l.write(datagram)
}

func (l *Link) sendChunk(kind byte, body []byte) {
	datagram := chunk{tag: l.peer, kind: kind, body: body}.marshal()
	_ = l.SendPacket(datagram, len(datagram)) // if it is lost, the peer asks again
}

// Resend repeats each message that has waited at least age since it was last sent.
func (l *Link) Resend(age time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.noteOverdue()
	for i := range l.unacked {
		if u := &l.unacked[i]; time.Since(u.sent) >= age {
			u.sent = time.Now()
			_ = l.write(u.datagram) // a failed write is a lost datagram, and is resent
		}
	}
}

// Probe sends a heartbeat, to learn from Acknowledged whether the peer hears this end.
func (l *Link) Probe() (sequence uint32) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sendMessage(message.Message{Type: message.Heartbeat}, MaxDatagram)
	return l.sequence - 1
}

// Acknowledged reports whether the peer has a message, and all before it.
func (l *Link) Acknowledged(sequence uint32) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.unacked) == 0 || int32(l.unacked[0].sequence-sequence) > 0
}

// Awaited is the oldest message that has no acknowledgement, if there is one.
func (l *Link) Awaited() (sequence uint32, waiting bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.unacked) == 0 {
		return 0, false
	}
	return l.unacked[0].sequence, true
}

// Backlog is how many messages have no acknowledgement.
func (l *Link) Backlog() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.unacked)
}

// Lossy reports whether an acknowledgement is overdue, or lately was.
func (l *Link) Lossy() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.noteOverdue()
	return time.Since(l.overdue) < lossMemory
}

func (l *Link) noteOverdue() {
	if len(l.unacked) > 0 && time.Since(l.unacked[0].first) >= overdueAfter {
		l.overdue = time.Now()
	}
}

// acknowledged ignores a sequence number that was never sent.
func (l *Link) acknowledged(sequence uint32) {
	at := slices.IndexFunc(l.unacked, func(u unacked) bool { return u.sequence == sequence })
	l.unacked = l.unacked[at+1:]
}

// Flush waits until every message is acknowledged or ctx ends, and resends at an interval meanwhile.
func (l *Link) Flush(ctx context.Context, interval time.Duration) {
	for l.Backlog() > 0 && ctx.Err() == nil {
		l.Resend(interval)
		time.Sleep(time.Millisecond)
	}
}
