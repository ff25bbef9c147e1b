package message

import (
	"cmp"
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// maxFields bounds one level of a message. The largest known has about twenty.
const maxFields = 128

// A coder either writes or reads one level of a message, so that each layout is stated only once.
// It writes fields that are zero too, since proto2 peers require them.
type coder struct {
	reading bool
	written []byte
	fields  []field // These are the fields that were read.
	err     error   // This is the first error in reading.
}

type field struct {
	n      protowire.Number
	number uint32
	bytes  []byte
}

// get returns the last field of a number, or a zero one.
func (c *coder) get(n protowire.Number) (found field) {
	for _, f := range c.fields {
		if f.n == n {
			found = f
		}
	}
	return found
}

func number[T ~uint16 | ~uint32 | int](c *coder, n protowire.Number, v *T) {
	if c.reading {
		*v = T(c.get(n).number)
	} else {
		c.written = protowire.AppendVarint(protowire.AppendTag(c.written, n, protowire.VarintType), uint64(*v))
	}
}

func flag(c *coder, n protowire.Number, on *bool) {
	v := uint32(protowire.EncodeBool(*on))
	number(c, n, &v)
	*on = v != 0
}

func text[T string | []byte](c *coder, n protowire.Number, v *T) {
	if c.reading {
		*v = T(c.get(n).bytes)
	} else {
		c.written = protowire.AppendBytes(protowire.AppendTag(c.written, n, protowire.BytesType), []byte(*v))
	}
}

// nested codes the message in field n, in which fields 1 to required must be present.
func (c *coder) nested(n, required protowire.Number, layout func(*coder)) {
	if c.reading {
		c.err = cmp.Or(c.err, read(c.get(n).bytes, required, layout))
	} else {
		text(c, n, new(write(layout)))
	}
}

func write(layout func(*coder)) []byte {
	var c coder
	layout(&c)
	return c.written
}

func read(b []byte, required protowire.Number, layout func(*coder)) error {
	c := coder{reading: true}
	for len(b) > 0 {
		n, kind, size := protowire.ConsumeField(b)
		if size < 0 {
			return protowire.ParseError(size)
		}
		if len(c.fields) == maxFields {
			return errors.New("too many fields")
		}
		_, _, tagSize := protowire.ConsumeTag(b)
		f := field{n: n}
		switch kind {
		case protowire.VarintType:
			v, _ := protowire.ConsumeVarint(b[tagSize:])
			f.number = uint32(v)
		case protowire.BytesType:
			f.bytes, _ = protowire.ConsumeBytes(b[tagSize:])
		}
		c.fields, b = append(c.fields, f), b[size:]
	}
	for n := range required {
		if c.get(n+1).n == 0 {
			return fmt.Errorf("field %d is missing", n+1)
		}
	}
	layout(&c)
	return c.err
}
