package standin

import (
	"bytes"
	"errors"

	"oriel/hands/remoteplay/internal/av"
	"oriel/hands/video/nal"
)

// A Clip is video that was encoded beforehand.
type Clip struct {
	header []byte
	units  [][]byte
}

// ParseClip reads H.264 in Annex B that starts with a key frame and has no reordered frames.
func ParseClip(stream []byte) (*Clip, error) {
	c := &Clip{}
	for kind, part := range av.NALs(stream) {
		_, body, _ := bytes.Cut(part, []byte{0, 0, 1})
		switch {
		case (kind == nal.TypeSPS || kind == nal.TypePPS) && c.units == nil:
			c.header = append(c.header, part...)
		case kind != nal.TypeSlice && kind != nal.TypeIDR || len(body) < 2:
		case body[1]&0x80 != 0: // the slice starts at the first block, so a new picture does
			c.units = append(c.units, bytes.Clone(part))
		case c.units != nil:
			c.units[len(c.units)-1] = append(c.units[len(c.units)-1], part...)
		}
	}
	if c.header == nil || c.units == nil || !av.IsKey(c.units[0]) {
		return nil, errors.New("standin: a clip must start with its parameter sets and a key frame")
	}
	return c, nil
}

type loop struct {
	units [][]byte
	sent  int
}

func (l *loop) next() ([]byte, error) {
	l.sent++
	return l.units[(l.sent-1)%len(l.units)], nil
}

func (*loop) close() {}
