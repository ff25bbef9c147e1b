package standin

import (
	"bytes"
	"math/bits"
)

// A nal is one unit of H.264, written bit by bit.
type nal struct {
	bytes []byte
	free  int // bits of the last byte
}

func newNAL(header byte) *nal { return &nal{bytes: append(make([]byte, 0, 2*SliceSize), header)} }

//go:norace
func (n *nal) fixed(width int, value uint) {
	for i := width - 1; i >= 0; i-- {
		if n.free == 0 {
			n.bytes, n.free = append(n.bytes, 0), 8
		}
		n.free--
		n.bytes[len(n.bytes)-1] |= byte(value>>i&1) << n.free
	}
}

func (n *nal) golomb(values ...uint) {
	for _, v := range values {
		n.fixed(2*bits.Len(v+1)-1, v+1)
	}
}

// appendTo adds it to a stream in Annex B, with whatever looks like a start code escaped.
func (n *nal) appendTo(stream []byte) []byte {
	stream = append(stream, 0, 0, 0, 1)
	for rest := n.bytes; ; {
		at := bytes.Index(rest, []byte{0, 0})
		if at < 0 {
			return append(stream, rest...)
		}
		stream, rest = append(stream, rest[:at+2]...), rest[at+2:]
		if len(rest) > 0 && rest[0] <= 3 {
			stream = append(stream, 3)
		}
	}
}
