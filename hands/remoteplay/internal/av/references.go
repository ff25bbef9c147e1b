package av

import (
	"bytes"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
)

// Remembered is how many frames back a console may reach to repair a stream.
const Remembered = 16

// A slice is what a slice's header says of the frames that it needs.
type slice struct {
	intra bool
	back  int // how many frames back its reference is; 0 if that cannot be told
}

// Syntax is what the parameter sets say of the shape of a slice's header. The zero value knows nothing.
type Syntax struct {
	known                          bool
	frameNumberBits, orderBits     int
	orderDeltas                    int
	fields, bottomOrder, redundant bool
}

// ParseSyntax reads parameter sets in Annex B.
func ParseSyntax(header []byte) Syntax {
	var s Syntax
	var sps, pps bool
	for kind, nal := range NALs(header) {
		_, body, _ := bytes.Cut(nal, startCode)
		switch kind {
		case NALSPS:
			sps = s.readSPS(body)
		case NALPPS:
			pps = s.readPPS(newBits(body[1:]))
		}
	}
	s.known = sps && pps
	return s
}

func (s *Syntax) readSPS(nal []byte) bool {
	var sps h264.SPS
	if sps.Unmarshal(nal) != nil || sps.SeparateColourPlaneFlag {
		return false
	}
	s.frameNumberBits, s.fields = int(sps.Log2MaxFrameNumMinus4)+4, !sps.FrameMbsOnlyFlag
	if sps.PicOrderCntType == 0 {
		s.orderBits = int(sps.Log2MaxPicOrderCntLsbMinus4) + 4
	} else if sps.PicOrderCntType == 1 && !sps.DeltaPicOrderAlwaysZeroFlag {
		s.orderDeltas = 1
	}
	return s.frameNumberBits <= 16 && s.orderBits <= 16
}

func (s *Syntax) readPPS(b *bits) bool {
	b.skipGolombs(2) // ids
	b.flag()         // CABAC
	s.bottomOrder = b.flag()
	groups := b.golomb() + 1
	b.skipGolombs(2) // the lengths of the reference lists
	b.fixed(3)       // weights
	b.skipGolombs(3) // quantisers
	b.fixed(2)
	s.redundant = b.flag()
	return !b.short && groups == 1
}

// readSlice takes a slice from its NAL header on.
func (s Syntax) readSlice(nal []byte) slice {
	const predicted, intra, longestHeader = 0, 2, 48
	b := newBits(nal[1:min(len(nal), longestHeader)])
	b.golomb() // its first block
	switch kind := b.golomb() % 5; {
	case b.short:
		return slice{}
	case kind == intra:
		return slice{intra: true}
	case kind != predicted || !s.known || s.fields:
		return slice{back: 1}
	}
	b.golomb() // its parameter set
	b.fixed(s.frameNumberBits)
	b.fixed(s.orderBits)
	b.skipGolombs(s.orderDeltas)
	if s.bottomOrder && s.orderBits+s.orderDeltas > 0 {
		b.golomb()
	}
	if s.redundant {
		b.golomb()
	}
	if ownListLength := b.flag(); ownListLength {
		b.golomb()
	}
	const subtract, end = 0, 3
	operation := end
	if modified := b.flag(); modified {
		operation = b.golomb()
	}
	switch operation {
	case end:
		return slice{back: 1}
	case subtract:
		return slice{back: b.golomb() + 1}
	}
	return slice{}
}

// readFrame describes a frame by its first slice that is not intra.
func (s Syntax) readFrame(frame []byte) slice {
	found := slice{back: 1}
	for {
		_, frame, _ = bytes.Cut(frame, startCode)
		switch {
		case len(frame) == 0:
			return found
		case frame[0]&0x1f == NALIDR:
			return slice{intra: true}
		case frame[0]&0x1f == NALSlice:
			found = s.readSlice(frame)
			if !found.intra {
				return found
			}
		}
	}
}

// References follows which frames decode to the right picture. A console may
// repair a stream with no key frame, by predicting from one that arrived.
type References struct {
	good [Remembered]goodFrame // by index
	lost bool                  // a frame has been lost since the last IDR frame
}

type goodFrame struct {
	index uint16
	set   bool
}

// Lose notes frames that will never come.
func (r *References) Lose(first, last uint16) {
	r.lost = true
	for n := range min(int(last-first)+1, Remembered) {
		r.good[(last-uint16(n))%Remembered] = goodFrame{}
	}
}

// Take judges the next whole frame. An intra frame needs no other.
func (r *References) Take(f Frame, syntax Syntax) (good, intra bool) {
	s := syntax.readFrame(f.Data)
	reference := f.Index - uint16(s.back)
	switch {
	case s.intra:
		good, r.lost = true, r.lost && !IsKey(f.Data) // only after an IDR frame can no older frame be referred to
	case !r.lost:
		good = r.good[(f.Index-1)%Remembered].set
	case s.back > 0 && s.back <= Remembered:
		good = r.good[reference%Remembered] == goodFrame{reference, true}
	}
	r.good[f.Index%Remembered] = goodFrame{f.Index, good}
	return good, s.intra
}
