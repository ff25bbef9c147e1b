package takion

import (
	"bytes"
	"crypto/rand"

	"oriel/hands/remoteplay/internal/keys"
	"oriel/hands/remoteplay/internal/message"
)

// consoleTag is also the first sequence number, so that every session tests the wrap at 2^32.
const consoleTag = 0xfffffffe

// Accept answers an INIT at the console's end. It returns current if the INIT
// repeats the one that made it, and nil if the datagram is no INIT.
func Accept(datagram []byte, current *Link, write func([]byte) error) *Link {
	c, err := parseChunk(datagram)
	if err != nil || c.kind != chunkInit || c.tag != 0 || c.first() == 0 || !bytes.Equal(c.body, initBody(c.first())) {
		return nil
	}
	l := current
	if l == nil || l.peer != c.first() {
		l = newLink(consoleTag, c.first(), write)
		l.cookie = make([]byte, cookieSize)
		rand.Read(l.cookie)
	}
	l.sendChunk(chunkInitAck, append(initBody(l.own), l.cookie...))
	return l
}

func (l *Link) confirm(cookie []byte) error {
	if !bytes.Equal(cookie, l.cookie) {
		return ErrMalformed
	}
	l.sendChunk(chunkCookieAck, nil)
	return nil
}

// SendBang sends the console's last unsigned message, and signs and checks from there on.
func (l *Link) SendBang(bang message.Message, send, receive *keys.Keys) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.verifier.Store(&Verifier{Keys: receive})
	l.sendMessage(bang, MaxDatagram)
	l.keys = send
}

// Skip moves this end's key position ahead, as sending that many bytes would.
func (l *Link) Skip(n uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.position += n
}
