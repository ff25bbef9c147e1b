// Package ctrl owns the framing and counters of the TCP channel that stays
// open beside the stream.
package ctrl

import (
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/model"
)

// A Type says what a message means.
type Type uint16

// The types that Oriel reads or writes.
const (
	Protected       Type = 0x0001 // With 1, protected content may be coming, and with 0 that is over.
	PasscodeWanted  Type = 0x0004
	LoginResult     Type = 0x0005 // With 0, the passcode was accepted.
	PadFeatures     Type = 0x0011
	PadKind         Type = 0x0013
	Display         Type = 0x0016
	SessionID       Type = 0x0033
	Heartbeat       Type = 0x00fe
	HeartbeatAnswer Type = 0x01fe
	Passcode        Type = 0x8004
)

// The payloads of PadKind and then PadFeatures that switch on a DualSense's haptics.
const (
	DualSenseKind     = "\x00\x40\x00"
	DualSenseFeatures = "\xa0\xab\x51\xbd\xd1\x7e\x00\x00\xff\xff\xff\xff\xff\x00\x00\x00"
)

// DisplayShown is the payload of Display that lifts a block.
const DisplayShown = "\x01\xff"

// maxPayload is well past the longest known payload, which is a text field's content.
const maxPayload = 64 << 10

// A header comes before each payload, in big-endian order.
type header struct {
	Size uint32
	Kind Type
	_    uint16
}

// ErrTooLong marks a message past the limit.
var ErrTooLong = errors.New("ctrl: message too long")

// A Secret is a header of the ctrl request; its place in the list is its counter.
type Secret struct {
	Name  string
	Plain []byte
}

// Secrets lists the sealed headers with which a client asks for H.264.
func Secrets(m *model.Model, registKey []byte, device [16]byte) []Secret {
	auth := make([]byte, 16)
	copy(auth, registKey)
	secrets := []Secret{
		{"RP-Auth", auth},
		{"RP-Did", []byte("\x00\x18\x00\x00\x00\x07\x00\x40\x00\x80" + string(device[:]) + "\x00\x00\x00\x00\x00\x00")},
		{"RP-OSType", []byte("Win10.0.0\x00")},
		{"RP-StartBitrate", []byte{0, 0, 0, 0}},
	}
	if m == model.PS5 {
		secrets = append(secrets, Secret{"RP-StreamingType", []byte{1, 0, 0, 0}})
	}
	return secrets
}

// A Channel is one end. One goroutine reads it; any may write.
type Channel struct {
	cipher control.Cipher
	r      io.Reader
	read   uint64

	mu      sync.Mutex
	w       io.Writer
	written uint64
}

// NewChannel takes the counters that each direction's headers have used up.
func NewChannel(cipher control.Cipher, r io.Reader, read uint64, w io.Writer, written uint64) *Channel {
	return &Channel{cipher: cipher, r: r, read: read, w: w, written: written}
}

// Read returns the next message. Only one with a payload moves the counter.
func (c *Channel) Read() (Type, []byte, error) {
	var h header
	if err := binary.Read(c.r, binary.BigEndian, &h); err != nil {
		return 0, nil, err
	}
	if h.Size == 0 {
		return h.Kind, nil, nil
	}
	if h.Size > maxPayload {
		return 0, nil, ErrTooLong
	}
	sealed := make([]byte, h.Size)
	if _, err := io.ReadFull(c.r, sealed); err != nil {
		return 0, nil, err
	}
	c.read++
	return h.Kind, c.cipher.Open(c.read-1, sealed), nil
}

// Write sends one message.
func (c *Channel) Write(kind Type, payload []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	message, _ := binary.Append(nil, binary.BigEndian, header{Size: uint32(len(payload)), Kind: kind}) // Its size is fixed.
	if len(payload) > 0 {
		message = append(message, c.cipher.Seal(c.written, payload)...)
		c.written++
	}
	_, err := c.w.Write(message)
	return err
}
