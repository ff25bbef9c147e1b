// Package cue owns the questions that a player asks of the picture: their
// written form, their limits and their answers. It does no I/O: a frame and a
// time go in, and readings come out.
//
// A cue is read from JSON, then resolved against the playbook's names, then its
// patches are cut from the pictures that they name. CheckSet passes only what is
// ready for a Reader. Each kind of cue is one file, which kind.go describes.
//
// Loops over pixels are marked go:norace, for the reason that package video gives.
package cue

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// A Cue is a question about the newest frame, or else the name of one in the playbook.
// In JSON, the fields of Ask or Options stand beside the others.
type Cue struct {
	// Name refers to the playbook when Ask is nil, and the other fields then replace
	// those of the saved cue. Beside Ask, it is only a label.
	Name string `json:"name,omitempty" schema:"-"`
	Box  *Box   `json:"box,omitempty" jsonschema:"[x, y, width, height] in fractions (the whole frame)."`

	Ask     Question `json:"-"`
	Options any      `json:"-"` // Beside a name, this is a form with the saved kind's fields to replace.

	Above *float64 `json:"above,omitempty" jsonschema:"True above this, 0 to 1 (color .01, or 1/2000 of the frame if less; like .7)."`
	Below *float64 `json:"below,omitempty" jsonschema:"True below this."`
	ForMS *int     `json:"for_ms,omitempty" zero:"counts" jsonschema:"It must stay true so long."`
}

// A Box is x, y, width and height, as fractions of the frame.
type Box [4]float64

// Whole is the box of a cue that gives none.
var Whole = Box{0, 0, 1, 1}

// Fold gives the form in which names are compared, so that low_health and "Low Health" are one.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Cf, unicode.Pd) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// IsName reports whether the cue asks nothing itself, and only refers to the playbook.
func (c Cue) IsName() bool { return c.Ask == nil }

// Describe says what the cue's kind looks at. A name has an empty description.
func (c Cue) Describe() Description {
	if c.IsName() {
		return Description{}
	}
	return c.Ask.describe(c.Area())
}

// Combines reports whether the cue is made of other cues.
func (c Cue) Combines() bool { return c.Describe().combine != nil }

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

// Delay is the least time for which the cue must be read before it can be true.
func (c Cue) Delay() (delay time.Duration) {
	d := c.Describe()
	for _, part := range d.parts {
		delay = max(delay, part.Delay())
	}
	return delay + d.delay + c.hold()
}

// Leaves are the cues within it that combine no others, in order.
func (c Cue) Leaves() (leaves []Cue) {
	if !c.Combines() {
		return []Cue{c}
	}
	for _, part := range c.Describe().parts {
		leaves = append(leaves, part.Leaves()...)
	}
	return leaves
}

// Locates reports whether a resolved cue gives a place when it is true, which steering needs.
func (c Cue) Locates() bool {
	d := c.Describe()
	return d.locates || !d.inverts && slices.ContainsFunc(d.parts, (*Cue).Locates)
}

// Clone returns a cue whose parts and patches can be changed without changing c's.
func (c Cue) Clone() Cue {
	if d := c.Describe(); d.parts == nil && d.Patches == nil {
		return c
	}
	ask := reflect.New(reflect.TypeOf(c.Ask)).Elem()
	ask.Set(reflect.ValueOf(c.Ask))
	for _, field := range ask.Fields() {
		switch held := field.Interface().(type) {
		case []Patch:
			field.Set(reflect.ValueOf(slices.Clone(held)))
		case []Cue:
			field.Set(reflect.ValueOf(slices.Clone(held)))
		case *Cue:
			field.Set(reflect.ValueOf(new(*held)))
		}
	}
	c.Ask = ask.Interface().(Question)
	for _, part := range c.Describe().parts {
		*part = part.Clone()
	}
	return c
}

// String is a short label, which is the cue's name if it has one.
func (c Cue) String() string {
	if c.Name != "" || c.IsName() {
		return c.Name
	}
	return c.Ask.String()
}
