package nal

import (
	"bytes"
	"math/bits"
)

// A reader reads the body of a unit bit by bit. Past the end it gives zeros, and sets short.
type reader struct {
	data  []byte
	at    int
	short bool
}

func newReader(escaped []byte) *reader {
	return &reader{data: bytes.ReplaceAll(escaped, []byte{0, 0, 3}, []byte{0, 0})}
}

func (r *reader) flag() bool { return r.fixed(1) == 1 }

func (r *reader) fixed(width int) (value uint) {
	for range width {
		if r.at >= 8*len(r.data) {
			r.short = true
			return 0
		}
		value = value<<1 | uint(r.data[r.at/8]>>(7-r.at%8)&1)
		r.at++
	}
	return value
}

func (r *reader) golomb() int {
	const longest = 30
	zeros := 0
	for ; !r.flag(); zeros++ {
		if r.short || zeros == longest {
			r.short = true
			return 0
		}
	}
	return 1<<zeros - 1 + int(r.fixed(zeros))
}

func (r *reader) skipGolombs(n int) {
	for ; n > 0 && !r.short; n-- {
		r.golomb()
	}
}

// A Writer writes one unit bit by bit. Bytes starts with the unit's header, and whole bytes
// appended to it directly follow zeros that fill the byte before them.
type Writer struct {
	Bytes []byte
	Free  int // how many bits of the last byte are unused
}

// Fixed writes the low bits of a value.
//
//go:norace
func (w *Writer) Fixed(width int, value uint) {
	for i := width - 1; i >= 0; i-- {
		if w.Free == 0 {
			w.Bytes, w.Free = append(w.Bytes, 0), 8
		}
		w.Free--
		w.Bytes[len(w.Bytes)-1] |= byte(value>>i&1) << w.Free
	}
}

// Golomb writes each value in the unsigned Exp-Golomb code.
func (w *Writer) Golomb(values ...uint) {
	for _, v := range values {
		w.Fixed(2*bits.Len(v+1)-1, v+1)
	}
}

// AppendTo adds the unit to a stream in Annex B, escaping whatever looks like a start code.
func (w *Writer) AppendTo(stream []byte) []byte {
	stream = append(stream, 0, 0, 0, 1)
	for rest := w.Bytes; ; {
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
