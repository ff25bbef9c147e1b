package ctrl

import (
	"bytes"
	"encoding/binary"
	"testing"

	"oriel/hands/remoteplay/internal/control"
	"oriel/hands/remoteplay/internal/model"
)

var cipher = control.Cipher{Model: model.PS5}

func TestOnlyAPayloadMovesTheCounter(t *testing.T) {
	var got bytes.Buffer
	c := NewChannel(cipher, nil, 0, &got, 5)
	_, _, _ = c.Write(Passcode, []byte("1234")), c.Write(HeartbeatAnswer, nil), c.Write(Passcode, []byte("5678"))
	const passcode, answer = "\x00\x00\x00\x04\x80\x04\x00\x00", "\x00\x00\x00\x00\x01\xfe\x00\x00"
	if want := passcode + string(cipher.Seal(5, []byte("1234"))) + answer + passcode + string(cipher.Seal(6, []byte("5678"))); got.String() != want {
		t.Errorf("wrote %x, want %x", &got, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x01\x00\x05\x00\x00x\xff\xff\xff\xff\x00\x33\x00\x00"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		c, total := NewChannel(cipher, bytes.NewReader(stream), 0, nil, 0), 0
		for _, payload, err := c.Read(); err == nil; _, payload, err = c.Read() {
			total += binary.Size(header{}) + len(payload)
		}
		if total > len(stream) {
			t.Errorf("read %d bytes out of %d", total, len(stream))
		}
	})
}
