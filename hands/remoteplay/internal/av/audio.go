package av

import (
	"encoding/binary"
	"iter"
	"time"

	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
)

// An audio packet carries sound or haptics:
//
//	kind (1) | packet index (2) | frame index (2) | zero (1) | total - 1 (1) | unit size (1) | repeats, fresh (4 bits each) |
//	codec (1) | MAC (4) | key position (4) | zero (1) | 3 more if kind has 0x10 | on a PS5, 2 for haptics (1) | units
const (
	audioHeaderSize = 19
	codecOpus       = 5
	hapticsMark     = 2

	// AudioFrame is how long one unit of sound or haptics lasts.
	AudioFrame = 10 * time.Millisecond
	// Silence is one frame of it in Opus: CELT, full band, stereo.
	Silence = "\xf4\xff\xfe"
	// restartBehind is how far back an index must be to mean that the count began again, and not a
	// late packet.
	restartBehind = 100
)

// An AudioPacket holds the Fresh frames from Frame on, then Repeats of those just before it.
type AudioPacket struct {
	Index, Frame   uint16
	Fresh, Repeats int
	Haptics        bool
	Payload        []byte // units of one size
}

// ParseAudio reads an audio datagram. The payload is part of it, and still encrypted.
func ParseAudio(b []byte, m *model.Model) (AudioPacket, error) {
	at := audioHeaderSize
	if len(b) > 0 && b[0]&longFlag != 0 {
		at += longExtra
	}
	if m == model.PS5 {
		at++
	}
	if len(b) <= at {
		return AudioPacket{}, ErrMalformed
	}
	p := AudioPacket{
		Index: PacketIndex(b), Frame: binary.BigEndian.Uint16(b[3:]), Fresh: int(b[8] & 0x0f), Repeats: int(b[8] >> 4),
		Haptics: m == model.PS5 && b[at-1] == hapticsMark, Payload: b[at:],
	}
	if total := int(b[6]) + 1; p.Fresh == 0 || p.Fresh+p.Repeats != total || len(p.Payload) != total*int(b[7]) {
		return AudioPacket{}, ErrMalformed
	}
	return p, nil
}

// Append adds the packet, unsigned and not encrypted, to b. The payload comes last.
func (p AudioPacket) Append(b []byte, m *model.Model) []byte {
	var h [audioHeaderSize]byte
	total := p.Fresh + p.Repeats
	h[0], h[9] = byte(takion.Audio), codecOpus
	binary.BigEndian.PutUint16(h[1:], p.Index)
	binary.BigEndian.PutUint16(h[3:], p.Frame)
	h[6], h[7], h[8] = byte(total-1), byte(len(p.Payload)/total), byte(p.Repeats<<4|p.Fresh)
	b = append(b, h[:]...)
	switch {
	case p.Haptics:
		b = append(b, hapticsMark)
	case m == model.PS5:
		b = append(b, 0)
	}
	return append(b, p.Payload...)
}

// unit is the frame at an offset from Frame.
func (p AudioPacket) unit(offset int) []byte {
	if offset < 0 {
		offset += p.Fresh + p.Repeats
	}
	size := len(p.Payload) / (p.Fresh + p.Repeats)
	return p.Payload[offset*size:][:size]
}

// An AudioOrder takes each frame of sound, or of haptics, once and in order, from whichever copy
// comes first.
type AudioOrder struct {
	started bool
	next    uint16
}

// Behind reports whether a packet holds nothing new.
func (o *AudioOrder) Behind(p AudioPacket) bool {
	return o.started && int(int16(o.next-p.Frame)) >= p.Fresh
}

// Frames yields what is new in a decrypted packet, each with its offset from p.Frame. A frame that
// was lost is nil.
func (o *AudioOrder) Frames(p AudioPacket) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		first := int(int16(o.next - p.Frame))
		if !o.started || first > restartBehind {
			first = 0
			if p.Frame > 0 && int(p.Frame) <= p.Repeats+1 { // frames count from 1
				first = 1 - int(p.Frame)
			}
		}
		for offset := first; offset < p.Fresh; offset++ {
			o.started, o.next = true, p.Frame+uint16(offset)+1
			var frame []byte
			if offset >= -p.Repeats {
				frame = p.unit(offset)
			}
			if !yield(offset, frame) {
				return
			}
		}
	}
}
