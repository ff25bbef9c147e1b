// Package message owns the protobuf messages that travel on Takion, and the
// launch spec. Each is an envelope: field 1 is its type, and one more field may hold a payload.
package message

import (
	"bytes"
	"cmp"

	"google.golang.org/protobuf/encoding/protowire"
)

// A Type names a message.
type Type uint32

// The types that Oriel reads or writes.
const (
	Big                  Type = 0
	Bang                 Type = 1
	Heartbeat            Type = 3
	CorruptFrame         Type = 5
	Disconnect           Type = 8
	Senkusha             Type = 12
	StreamInfo           Type = 13
	StreamInfoAck        Type = 14
	ControllerConnection Type = 21
	IDRRequest           Type = 25
	ProtocolRequest      Type = 31
	ProtocolRequestAck   Type = 32
)

// The two known reasons of a Disconnect.
const (
	ClientLeaving = "Client Disconnecting"
	ShuttingDown  = "Server shutting down"
)

// A Message holds the fields of every type; its Type says which count.
type Message struct {
	Type Type

	Version              uint32 // Big, Bang and the protocol request and answer
	SessionID            string // Big and Bang, as are the next two
	PublicKey, Signature []byte
	LaunchSpec           string // Big
	Accepted             bool   // Bang

	First, Last uint16       // CorruptFrame
	Reason      string       // Disconnect
	Resolutions []Resolution // StreamInfo
	DualSense   bool         // ControllerConnection; otherwise a DualShock 4
	Test        Test         // Senkusha
}

// A Resolution is one picture size on offer.
type Resolution struct {
	Width, Height int
	Header        []byte // These are its parameter sets, in Annex B.
}

// A Command is one part of the network test.
type Command uint32

// The commands.
const (
	Echo        Command = 0
	InboundMTU  Command = 1
	OutboundMTU Command = 4
)

// A Test is the payload of Senkusha.
type Test struct {
	Command           Command
	On                bool
	ID, Size, Inbound uint32
}

const (
	dualShock4  = 2
	dualSense   = 6
	stereoAudio = "\x02\x10\x00\x00\xbb\x80\x00\x00\x01\xe0\x00\x00\x00\x01"
)

// Channel is where a client sends this type.
func (t Type) Channel() uint16 {
	switch t {
	case CorruptFrame, IDRRequest:
		return 2
	case Senkusha:
		return 8
	case StreamInfoAck:
		return 9
	}
	return 1
}

// Marshal encodes the message.
func (m Message) Marshal() []byte { return write(m.layout) }

// Parse decodes a message, and keeps no reference to b. Of an unknown type it reads only the type.
func Parse(b []byte) (m Message, err error) {
	err = read(bytes.Clone(b), 1, m.layout)
	return m, err
}

// layout gives the fields of each type by their numbers. A field that is coded from a temporary
// value is written as that, and ignored when read.
func (m *Message) layout(c *coder) {
	number(c, 1, &m.Type)
	switch m.Type {
	case Big:
		c.nested(2, 4, m.big)
	case Bang:
		c.nested(3, 5, m.bang)
	case CorruptFrame:
		c.nested(6, 2, func(c *coder) {
			number(c, 1, &m.First)
			number(c, 2, &m.Last)
		})
	case Disconnect:
		c.nested(10, 0, func(c *coder) { text(c, 1, &m.Reason) })
	case Senkusha:
		c.nested(14, 1, m.Test.layout)
	case StreamInfo:
		c.nested(15, 0, m.streamInfo)
	case ControllerConnection:
		c.nested(22, 0, m.controller)
	case ProtocolRequest, ProtocolRequestAck: // The payload's number is that of the type.
		c.nested(protowire.Number(m.Type), 0, func(c *coder) { number(c, 1, &m.Version) })
	}
}

func (m *Message) big(c *coder) {
	number(c, 1, &m.Version)
	text(c, 2, &m.SessionID)
	text(c, 3, &m.LaunchSpec)
	if !c.reading && len(m.PublicKey) == 0 { // The network test uses no keys.
		text(c, 4, new(""))
		return
	}
	text(c, 4, new("\x00\x00\x00\x00"))
	text(c, 5, &m.PublicKey)
	text(c, 6, &m.Signature)
}

func (m *Message) bang(c *coder) {
	keyAccepted, versionAccepted := m.Accepted, m.Accepted
	number(c, 1, &m.Version)
	number(c, 2, new(0))
	flag(c, 3, &keyAccepted)
	flag(c, 4, &versionAccepted)
	m.Accepted = keyAccepted && versionAccepted
	text(c, 5, &m.SessionID)
	if c.reading || len(m.PublicKey) > 0 {
		text(c, 8, &m.PublicKey)
		text(c, 9, &m.Signature)
	}
}

// streamInfo has the only field that repeats. When reading, there are no Resolutions yet, and when
// writing there are no fields.
func (m *Message) streamInfo(c *coder) {
	for _, r := range m.Resolutions {
		c.nested(1, 3, r.layout)
	}
	for _, f := range c.fields {
		if f.n == 1 {
			var r Resolution
			c.err = cmp.Or(c.err, read(f.bytes, 3, r.layout))
			m.Resolutions = append(m.Resolutions, r)
		}
	}
	text(c, 2, new(stereoAudio))
}

func (r *Resolution) layout(c *coder) {
	number(c, 1, &r.Width)
	number(c, 2, &r.Height)
	text(c, 3, &r.Header)
}

func (m *Message) controller(c *coder) {
	kind := dualShock4
	if m.DualSense {
		kind = dualSense
	}
	flag(c, 2, new(true))
	number(c, 3, &kind)
	m.DualSense = kind == dualSense
}

func (t *Test) layout(c *coder) {
	sized := func(c *coder) {
		number(c, 1, &t.ID)
		number(c, 2, &t.Size)
	}
	number(c, 1, &t.Command)
	switch t.Command {
	case Echo:
		c.nested(2, 1, func(c *coder) { flag(c, 1, &t.On) })
	case InboundMTU:
		c.nested(3, 2, sized)
	case OutboundMTU:
		c.nested(5, 3, func(c *coder) {
			sized(c)
			flag(c, 3, &t.On)
			number(c, 4, &t.Inbound)
		})
	}
}
