package nal

import (
	"bytes"
	"image"
	"iter"
)

// These are the types of unit that matter here.
const (
	TypeSlice = 1
	TypeIDR   = 5
	TypeSPS   = 7
	TypePPS   = 8
)

// maxBlocks bounds each side of a picture, in blocks of 16 pixels.
const maxBlocks = 256

var startCode = []byte{0, 0, 1}

// A Syntax is what a stream's parameter sets say of its pictures and of its slices' headers.
type Syntax struct {
	Sets    []byte          // the parameter sets, in Annex B
	Coded   image.Point     // the size that is decoded, which is a whole number of blocks
	Visible image.Rectangle // the part of it that is shown

	SPS, PPS            int // the ids of the sets
	NumberBits          int // the width of frame_num
	OrderBits           int // the width of pic_order_cnt_lsb, or 0
	orderDeltas         int
	stored, listed      int // how many reference pictures are stored, and how many a slice uses by default
	BottomOrder         bool
	interlaced, repeats bool
}

// units yields the type and the bytes of each unit, and looks no further than it is asked to.
func units(stream []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for unit := range bytes.SplitSeq(stream, startCode) {
			if unit = bytes.TrimRight(unit, "\x00"); len(unit) > 0 && !yield(unit[0]&0x1f, unit) {
				return
			}
		}
	}
}

// ParseSyntax reads the parameter sets ahead of the first slice. It returns nil unless both can be read.
func ParseSyntax(stream []byte) *Syntax {
	var s Syntax
	var sps, pps bool
	for kind, unit := range units(stream) {
		if kind == TypeSlice || kind == TypeIDR {
			break
		}
		switch kind {
		case TypeSPS:
			sps = s.readSPS(newReader(unit[1:]))
		case TypePPS:
			pps = s.readPPS(newReader(unit[1:]))
		default:
			continue
		}
		s.Sets = append(append(s.Sets, 0, 0, 0, 1), unit...)
	}
	if !sps || !pps {
		return nil
	}
	return new(s)
}

func (s *Syntax) readSPS(r *reader) bool {
	const baseline, main, extended, chroma420 = 66, 77, 88, 1
	profile := r.fixed(24) >> 16
	s.SPS = r.golomb()
	if profile != baseline && profile != main && profile != extended {
		if r.golomb() != chroma420 {
			return false
		}
		r.skipGolombs(2) // the bit depths
		r.flag()
		if scaled := r.flag(); scaled {
			r.skipScalingLists()
		}
	}
	s.NumberBits, s.OrderBits, s.orderDeltas = r.golomb()+4, 0, 0
	switch r.golomb() {
	case 0:
		s.OrderBits = r.golomb() + 4
	case 1:
		if alwaysZero := r.flag(); !alwaysZero {
			s.orderDeltas = 1
		}
		r.skipGolombs(2)
		r.skipGolombs(r.golomb())
	}
	s.stored = r.golomb()
	r.flag()
	across, down, rows := r.golomb()+1, r.golomb()+1, 1
	if s.interlaced = !r.flag(); s.interlaced {
		rows = 2
		r.flag()
	}
	r.flag()
	s.Coded = image.Pt(16*across, 16*down*rows)
	s.Visible = image.Rectangle{Max: s.Coded}
	if cropped := r.flag(); cropped {
		s.Visible.Min.X += 2 * r.golomb()
		s.Visible.Max.X -= 2 * r.golomb()
		s.Visible.Min.Y += 2 * rows * r.golomb()
		s.Visible.Max.Y -= 2 * rows * r.golomb()
	}
	return !r.short && max(s.NumberBits, s.OrderBits) <= 16 && max(across, down) <= maxBlocks && !s.Visible.Empty()
}

// skipScalingLists passes over the six small and two large lists of an SPS. Each ends early at a value of 0.
func (r *reader) skipScalingLists() {
	for _, size := range [...]int{16, 16, 16, 16, 16, 16, 64, 64} {
		if present := r.flag(); !present {
			continue
		}
		for value := byte(8); size > 0 && value != 0; size-- {
			code := r.golomb()
			if code%2 == 1 {
				value += byte((code + 1) / 2)
			} else {
				value -= byte(code / 2)
			}
		}
	}
}

func (s *Syntax) readPPS(r *reader) bool {
	s.PPS = r.golomb()
	r.golomb() // the id of its SPS
	r.flag()   // CABAC
	s.BottomOrder = r.flag()
	groups := r.golomb() + 1
	s.listed = r.golomb() + 1
	r.golomb()
	r.fixed(3)       // the weights
	r.skipGolombs(3) // the quantisers
	r.fixed(2)
	s.repeats = r.flag()
	return !r.short && groups == 1
}

// A Header is what a slice says of its picture, and of the pictures that it needs.
type Header struct {
	IDR, Intra bool
	Reference  bool // later pictures may be predicted from it
	Back       int  // how many frames back its first reference is, or 0 if that cannot be told

	// The rest is set only if Known, which needs a syntax and an I or P slice with short-term references.
	Known  bool
	Reach  int // how many of the latest reference pictures it may use
	Number uint
	Order  uint
	Deltas []uint // the codes that follow Order
}

// Headers yields the header of each slice of a picture. The syntax may be nil.
func (s *Syntax) Headers(picture []byte) iter.Seq[Header] {
	return func(yield func(Header) bool) {
		for kind, unit := range units(picture) {
			if (kind == TypeSlice || kind == TypeIDR) && !yield(s.readHeader(unit)) {
				return
			}
		}
	}
}

func (s *Syntax) readHeader(unit []byte) Header {
	const predicted, intra, longestHeader = 0, 2, 96
	h := Header{IDR: unit[0]&0x1f == TypeIDR, Reference: unit[0]&0x60 != 0}
	r := newReader(unit[1:min(len(unit), longestHeader)])
	r.golomb() // its first block
	kind := r.golomb() % 5
	if h.Intra = h.IDR || kind == intra; r.short {
		return h
	}
	h.Back = 1
	if s == nil || s.interlaced || !h.Intra && kind != predicted {
		return h
	}
	r.golomb() // the id of its PPS
	h.Number = r.fixed(s.NumberBits)
	if h.IDR {
		r.golomb()
	}
	h.Order = r.fixed(s.OrderBits)
	deltas := s.orderDeltas
	if s.BottomOrder && s.OrderBits+deltas > 0 {
		deltas++
	}
	for range deltas {
		h.Deltas = append(h.Deltas, uint(r.golomb()))
	}
	if s.repeats {
		r.golomb()
	}
	h.Known = (h.Intra || s.readReferences(r, &h)) && !r.short
	return h
}

// readReferences sets Back and Reach. It returns false for a list that names a long-term reference.
func (s *Syntax) readReferences(r *reader, h *Header) bool {
	const subtract, add, end = 0, 1, 3
	listed := s.listed
	if ownLength := r.flag(); ownLength {
		listed = r.golomb() + 1
	}
	h.Reach = min(listed, s.stored)
	if modified := r.flag(); !modified {
		return true
	}
	for n, back := 0, 0; !r.short; n++ {
		operation := r.golomb()
		if operation == end {
			return h.Reach <= s.stored
		}
		step := r.golomb() + 1
		if n == 0 {
			if h.Back = step; operation != subtract {
				h.Back = 0
			}
		}
		if operation > add {
			break
		}
		back = (back + step*(1-2*operation)) & (1<<s.NumberBits - 1)
		h.Reach = max(h.Reach, back)
	}
	return false
}
