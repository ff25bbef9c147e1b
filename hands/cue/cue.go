// Package cue owns the questions that a player asks of the picture: their
// written form, their limits and their answers. It is pure: a frame and a time
// go in, and readings come out.
//
// A cue is parsed, then resolved against the playbook's names, then its patches
// are cut from the pictures that they name. CheckSet passes only what is ready
// for a Reader.
//
// Loops over pixels are marked go:norace, for the reason that package video gives.
package cue

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Cue is a question about the newest frame. It is of one kind, or else only names a cue of the playbook.
type Cue struct {
	// Name alone refers to the playbook, and Box, Facing, Above, Below and ForMS then
	// replace those of the saved cue. Beside a kind, it is only a label.
	Name string `json:"name,omitempty" schema:"-"`
	Box  *Box   `json:"box,omitempty" jsonschema:"[x, y, width, height] in fractions (the whole frame)."`

	Color     string   `json:"color,omitempty" jsonschema:"#rrggbb: the share of the box near it."`
	Tolerance *float64 `json:"tolerance,omitempty" jsonschema:"Of color, 0 to 1: 0.1 (default) is 25 levels of 255."` // for still_ms, the share of the box that may move
	Like      []Patch  `json:"like,omitempty" jsonschema:"Patches: how well one matches in the box."`
	Facing    string   `json:"facing,omitempty" jsonschema:"Of like: same, or either way (default, but for signs)."`
	Changed   bool     `json:"changed,omitempty" jsonschema:"The share changed since the step began."`
	StillMS   int      `json:"still_ms,omitempty" jsonschema:"True once nothing moved for so long."`
	Rumble    bool     `json:"rumble,omitempty" jsonschema:"The pad rumbles."`
	Any       []Cue    `json:"any,omitempty" jsonschema:"Cues."`
	All       []Cue    `json:"all,omitempty" jsonschema:"Cues."`
	Not       *Cue     `json:"not,omitempty" jsonschema:"A cue."`

	Above *float64 `json:"above,omitempty" jsonschema:"True above this, 0 to 1 (color .01, or 1/2000 of the frame if less; like .7)."`
	Below *float64 `json:"below,omitempty" jsonschema:"True below this."`
	ForMS *int     `json:"for_ms,omitempty" zero:"counts" jsonschema:"It must stay true so long."`
}

// A Box is x, y, width and height, as fractions of the frame.
type Box [4]float64

// Whole is the box of a cue that gives none.
var Whole = Box{0, 0, 1, 1}

// A Patch is something to look for. As written it is a crop of an earlier
// picture. Once cut it has pixels and no Picture, and Crop is where it lay in
// the frame, which gives its size at any resolution.
type Patch struct {
	Picture string `json:"picture,omitempty" jsonschema:"A recent image id."`
	Crop    Box    `json:"crop" jsonschema:"Around the thing, in fractions of that picture."`
	PNG     []byte `json:"png,omitempty" schema:"-"`  // the figure is opaque, and its background is not
	From    string `json:"from,omitempty" schema:"-"` // of a saved one: the picture and crop as they were written, by which it is known again
}

// A Reading is a cue's answer.
type Reading struct {
	Value float64     `json:"value"`
	True  bool        `json:"true"`
	At    *[2]float64 `json:"at,omitempty"` // in fractions of the frame, if the cue found a place

	Mirrored bool   `json:"mirrored,omitempty"` // the patch that was found there faces the other way
	Parts    []Part `json:"parts,omitempty"`    // of a whole cue that combines others, in the order of its Leaves
}

// The ways in which a patch may face. Left out, a sign must face the same way, and anything else may face either.
const (
	facingSame   = "same"
	facingEither = "either"
)

// An Arming says, for each cue of a set, whether it is read. 0 is off. Any other
// number is a turn: a new one starts the cue afresh, with a new baseline for
// changed and new clocks for still_ms and for_ms.
type Arming [MaxCues]uint32

// A Kind is what a cue asks.
type Kind string

// The kinds are named for their fields.
const (
	KindName    Kind = "name"
	KindColor   Kind = "color"
	KindLike    Kind = "like"
	KindChanged Kind = "changed"
	KindStill   Kind = "still_ms"
	KindRumble  Kind = "rumble"
	KindAny     Kind = "any"
	KindAll     Kind = "all"
	KindNot     Kind = "not"
)

// Kind is that of a checked cue.
func (c Cue) Kind() Kind {
	if kinds := c.kinds(); len(kinds) > 0 {
		return kinds[0]
	}
	return KindName
}

func (c Cue) kinds() (kinds []Kind) {
	for _, k := range []struct {
		kind  Kind
		given bool
	}{
		{KindColor, c.Color != ""}, {KindLike, c.Like != nil}, {KindChanged, c.Changed}, {KindStill, c.StillMS != 0},
		{KindRumble, c.Rumble}, {KindAny, c.Any != nil}, {KindAll, c.All != nil}, {KindNot, c.Not != nil},
	} {
		if k.given {
			kinds = append(kinds, k.kind)
		}
	}
	return kinds
}

// Area is the box that the cue looks at.
func (c Cue) Area() Box {
	if c.Box == nil {
		return Whole
	}
	return *c.Box
}

// hold is how long the cue's test must go on passing.
func (c Cue) hold() time.Duration {
	if c.ForMS == nil {
		return 0
	}
	return time.Duration(*c.ForMS) * time.Millisecond
}

// parts are the cues that it combines. They share its memory.
func (c *Cue) parts() (parts []*Cue) {
	for i := range c.Any {
		parts = append(parts, &c.Any[i])
	}
	for i := range c.All {
		parts = append(parts, &c.All[i])
	}
	if c.Not != nil {
		parts = append(parts, c.Not)
	}
	return parts
}

// place names part i in a message.
func (c Cue) place(i int) string {
	if c.Not != nil {
		return string(KindNot)
	}
	return fmt.Sprintf("%s %d", c.Kind(), i+1)
}

func (c *Cue) walk(visit func(*Cue)) {
	visit(c)
	for _, part := range c.parts() {
		part.walk(visit)
	}
}

// Leaves are the cues within it that combine no others, in order.
func (c Cue) Leaves() (leaves []Cue) {
	c.walk(func(part *Cue) {
		if len(part.parts()) == 0 {
			leaves = append(leaves, *part)
		}
	})
	return leaves
}

// Locates reports whether a resolved cue gives a place when it is true, which steering needs.
func (c Cue) Locates() bool {
	switch c.Kind() {
	case KindColor, KindLike, KindChanged:
		return true
	case KindAny, KindAll:
		return slices.ContainsFunc(c.parts(), (*Cue).Locates)
	}
	return false
}

// Clone returns a cue whose parts and patches can be changed without changing c's.
func (c Cue) Clone() Cue {
	c.Like, c.Any, c.All = slices.Clone(c.Like), slices.Clone(c.Any), slices.Clone(c.All)
	if c.Not != nil {
		c.Not = new(*c.Not)
	}
	for _, part := range c.parts() {
		*part = part.Clone()
	}
	return c
}

// String is a short label: the cue's name if it has one.
func (c Cue) String() string {
	if c.Name != "" {
		return c.Name
	}
	var parts []string
	for _, part := range c.parts() {
		parts = append(parts, part.String())
	}
	switch kind := c.Kind(); kind {
	case KindColor:
		return "color " + c.Color
	case KindStill:
		return fmt.Sprintf("still %d ms", c.StillMS)
	case KindNot:
		return "not " + parts[0]
	case KindAny, KindAll:
		return fmt.Sprintf("%s(%s)", kind, strings.Join(parts, ", "))
	default:
		return string(kind)
	}
}

// MarshalJSON writes a bare name as a string, unless that would be read as JSON inside a string.
func (c Cue) MarshalJSON() ([]byte, error) {
	if c.Kind() == KindName && c.Box == nil && c.Facing == "" && c.Above == nil && c.Below == nil && c.ForMS == nil && !json.Valid([]byte(c.Name)) {
		return json.Marshal(c.Name)
	}
	type fields Cue
	return json.Marshal(fields(c))
}

// UnmarshalJSON is Parse.
func (c *Cue) UnmarshalJSON(raw []byte) (err error) {
	*c, err = Parse(raw)
	return err
}
