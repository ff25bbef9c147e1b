package cue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// A Question is what a cue of one kind asks. To add a kind, write one file with a struct that
// has these methods, and register it. Reading, schemas, playbooks and the pipe follow from that.
//
// The struct's tags give its written form, as package lenient describes. Its first field is its
// key, which tells a cue of this kind from the others. Two kinds may share any other field, if it
// has one type. A field that is tagged stray:"ignored" is dropped from a cue of another kind, and
// any other is refused there.
type Question interface {
	// String is a short label for marks and answers.
	String() string
	// check says what is wrong with the kind's own fields.
	check() error
	describe(box Box) Description
	// meter makes what answers a checked cue. A kind that combines others has none.
	meter(c Cue, s *scene) meter
}

// A Description is all that the rest of Oriel needs to know of what a cue asks.
type Description struct {
	Boxless  bool    // It looks at no part of the picture.
	Motion   bool    // It is about movement, which whatever is pressed next may change.
	Compares bool    // It compares with the first frame that it is shown.
	Color    string  // The page fills its box with this colour.
	Patches  []Patch // These are the cue's own, so changing one changes the cue.

	above   float64       // It is true above this value, unless it gives above or below.
	locates bool          // It gives a place when it is true.
	timed   bool          // Its value can change while the frame stays the same.
	delay   time.Duration // It cannot be true until it has been read for this long.

	// Its cost counts toward the limits of a set.
	scales  bool    // It keeps scaled copies of its box.
	search  float64 // It searches an area of this many patches.
	variant string  // Searches with the same box, patches and variant are made only once.

	parts   []*Cue                        // These are the cue's own too.
	combine func(parts []Reading) Reading // This gives its reading from theirs.
	inverts bool                          // It is true when its part is false.
}

// A meter measures one cue on each new frame, and at every moment if the cue is timed.
type meter interface{ measure(*scene) measurement }

// A restarter is a meter that remembers. It drops its clocks at each restart, and all else if afresh.
type restarter interface{ restart(afresh bool) }

// A measurement is a value from 0 to 1, and where the thing is if that is known.
type measurement struct {
	value    float64
	at       *[2]float64
	match    *Box
	mirrored bool
}

type kind struct {
	typ     reflect.Type
	fields  []string // The first is its key.
	example string
}

var (
	kinds []kind

	// A form is a cue as it is written: one struct with the fields of Cue and of every kind.
	formType   reflect.Type
	formFields map[string]int
)

// register adds a kind, with an example for error messages. It is called from init.
func register(q Question, example string) {
	k := kind{typ: reflect.TypeOf(q), example: example}
	for f := range k.typ.Fields() {
		k.fields = append(k.fields, jsonName(f))
	}
	kinds, formFields = append(kinds, k), map[string]int{}
	var fields []reflect.StructField
	add := func(f reflect.StructField) {
		if i, shared := formFields[jsonName(f)]; !shared {
			formFields[jsonName(f)] = len(fields)
			fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", len(fields)), Type: f.Type, Tag: f.Tag})
		} else if fields[i].Type != f.Type {
			panic("cue: two kinds give different types to " + jsonName(f))
		}
	}
	for f := range reflect.TypeFor[Cue]().Fields() {
		if f.Name == "Ask" {
			for _, k := range kinds {
				for own := range k.typ.Fields() {
					add(own)
				}
			}
		} else if jsonName(f) != "-" {
			add(f)
		}
	}
	formType = reflect.StructOf(fields)
}

func jsonName(f reflect.StructField) string {
	name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
	return name
}

// key is the field that gives a cue its kind.
func (c Cue) key() string { return jsonName(reflect.TypeOf(c.Ask).Field(0)) }

// keys lists the key of each kind that has a field, or of every kind for "".
func keys(field string) (keys []string) {
	for _, k := range kinds {
		if field == "" || slices.Contains(k.fields, field) {
			keys = append(keys, k.fields[0])
		}
	}
	return keys
}

// NewForm returns an empty form, which a reader of JSON fills in and gives to FromForm.
func NewForm() reflect.Value { return reflect.New(formType).Elem() }

// formOf makes one form of the fields that are set in some structs. A later one wins, and nil is skipped.
func formOf(structs ...any) reflect.Value {
	form := NewForm()
	for _, s := range structs {
		if s == nil {
			continue
		}
		for f, value := range reflect.ValueOf(s).Fields() {
			if !value.IsZero() && jsonName(f) != "-" {
				form.Field(formFields[jsonName(f)]).Set(value)
			}
		}
	}
	return form
}

// move takes the fields of a struct out of a form.
func move(form, to reflect.Value) {
	for f, value := range to.Fields() {
		if i, found := formFields[jsonName(f)]; found {
			value.Set(form.Field(i))
			form.Field(i).SetZero()
		}
	}
}

// FromForm makes a cue of the kind whose key the form has. It does not check the cue.
func FromForm(written reflect.Value) (c Cue, err error) {
	form := NewForm()
	form.Set(written)
	move(form, reflect.ValueOf(&c).Elem())
	var given []string
	for f, value := range form.Fields() {
		if !value.IsZero() && !reflect.Indirect(value).IsZero() { // A zero that belongs to another kind asks nothing.
			given = append(given, jsonName(f))
		}
	}
	for _, k := range kinds {
		if !slices.Contains(given, k.fields[0]) {
			continue
		}
		if err = k.refuseStrays(given); err == nil {
			ask := reflect.New(k.typ).Elem()
			move(form, ask)
			c.Ask = ask.Interface().(Question)
			return c, nil
		}
	}
	options := NewForm()
	for _, field := range given {
		options.Field(formFields[field]).Set(form.Field(formFields[field]))
		c.Options = options.Interface()
	}
	return c, err
}

func (k kind) refuseStrays(given []string) error {
	for _, field := range given {
		switch {
		case slices.Contains(k.fields, field), formType.Field(formFields[field]).Tag.Get("stray") == "ignored":
		case slices.Contains(keys(""), field):
			return mistake("", `a cue asks one thing, and this has %s and %s; join two cues with {"all": […]}`, field, k.fields[0])
		default:
			return mistake(field, "it goes only with %s", strings.Join(keys(field), " and "))
		}
	}
	return nil
}

// CheckZero says what is wrong with a cue that has only this field, as 0 or false, if it is a kind's key.
func CheckZero(field string) error {
	for _, k := range kinds {
		if k.fields[0] == field {
			return reflect.Zero(k.typ).Interface().(Question).check()
		}
	}
	return nil
}

// MarshalJSON writes a bare name as a string, unless that could be taken for JSON inside a string.
func (c Cue) MarshalJSON() ([]byte, error) {
	if c.IsName() && c.Options == nil && c == (Cue{Name: c.Name}) && !json.Valid([]byte(c.Name)) {
		return json.Marshal(c.Name)
	}
	return json.Marshal(formOf(c, c.Ask, c.Options).Interface())
}

// UnmarshalJSON takes only what MarshalJSON writes. Package lenient reads what people type.
func (c *Cue) UnmarshalJSON(raw []byte) (err error) {
	if raw[0] == '"' {
		*c = Cue{}
		return json.Unmarshal(raw, &c.Name)
	}
	form, decoder := NewForm(), json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(form.Addr().Interface()); err == nil {
		*c, err = FromForm(form)
	}
	return err
}
