// Package lenient reads JSON as people and models write it, into Go values. It takes any form
// whose meaning is clear, and refuses the rest with the place and the reason. Everything that is
// typed comes through here, by the door, the page or a file, so all that lies behind can be strict.
package lenient

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"oriel/hands/cue"
)

// maxMembers is the most fields in any object.
const maxMembers = 200

// Mistakef makes the error for a value whose meaning is not clear. Like each error of a Reader, it is a *cue.Mistake.
func Mistakef(format string, args ...any) error {
	return &cue.Mistake{Problem: fmt.Sprintf(format, args...)}
}

// Not is the mistake of a value that is not what it should be.
func Not(raw json.RawMessage, wanted string) error {
	return Mistakef("%s is not %s", cue.Shown(raw), wanted)
}

// Custom is a type with written forms of its own.
type Custom interface {
	ReadJSON(raw json.RawMessage) error
}

// A Reader notes what it passed over, so that the writer can be told. Its zero value is ready.
type Reader struct {
	Ignored  []string // Top found these fields, which are none of Oriel's.
	BothZero bool     // A colour cue's above and below were both 0, and were taken for fillers.
}

// Read fills what a pointer points to from valid JSON, whose size Count has passed. Null leaves it as it is.
func Read(raw json.RawMessage, into any) error {
	return new(Reader).read(raw, reflect.ValueOf(into).Elem())
}

func (r *Reader) read(raw json.RawMessage, v reflect.Value) error {
	if string(raw) == "null" {
		return nil
	}
	switch target := v.Addr().Interface().(type) {
	case Custom:
		return target.ReadJSON(raw)
	case *json.RawMessage:
		*target = raw
		return nil
	case *[]byte:
		if json.Unmarshal(raw, target) != nil {
			return Not(raw, "base64")
		}
		return nil
	case *cue.Cue:
		return r.cue(raw, target, false)
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return readText(raw, v)
	case kind == reflect.Pointer && (v.Type().Elem().Kind() == reflect.String || !Blank(raw)):
		v.Set(reflect.New(v.Type().Elem()))
		return r.read(raw, v.Elem())
	case Blank(raw):
		return nil
	case kind == reflect.Struct:
		return r.object(Unwrap(raw), v, unknownField)
	case kind == reflect.Map:
		return r.names(Unwrap(raw), v)
	case kind == reflect.Slice, kind == reflect.Array:
		return r.list(Unwrap(raw), v)
	}
	return readScalar(raw, v)
}

func readScalar(raw json.RawMessage, v reflect.Value) error {
	word := Scalar(raw)
	if v.Kind() == reflect.Bool {
		truth, clear := truths[strings.ToLower(word)]
		if !clear {
			return Not(raw, "true or false")
		}
		v.SetBool(truth)
		return nil
	}
	n, err := strconv.ParseFloat(word, 64)
	switch {
	case err != nil || math.IsNaN(n):
		return Not(raw, "a number")
	case math.Abs(n) > math.MaxInt32:
		return Mistakef("%s is far too large", cue.Shown(raw))
	case v.CanFloat():
		v.SetFloat(n)
	case n != math.Trunc(n):
		return Not(raw, "a whole number")
	default:
		v.SetInt(int64(n))
	}
	return nil
}

var truths = map[string]bool{
	"true": true, "yes": true, "on": true, "1": true,
	"false": false, "no": false, "off": false, "0": false,
}

// readText takes a number too, and a list of one text.
func readText(raw json.RawMessage, v reflect.Value) error {
	if raw[0] == '[' {
		if items, _ := collect(parts(raw)); len(items) == 1 && items[0][0] == '"' {
			raw = items[0]
		}
	}
	switch raw[0] {
	case '"':
		v.SetString(unquote(raw))
	case '{', '[', 't', 'f':
		return Not(raw, "text")
	default:
		v.SetString(string(raw))
	}
	return nil
}

// object goes on past a mistake, so that a refused call still has its actor.
func (r *Reader) object(raw json.RawMessage, v reflect.Value, unknown func(name string, fields []field) error) (first error) {
	if raw[0] != '{' {
		return Not(raw, "an object")
	}
	fields := fieldsOf(v.Type())
	var places []int // These are the fields that have been read, and given has their values.
	var given []json.RawMessage
	var n int
	for name, value := range Members(raw) {
		if n++; n > maxMembers {
			return Mistakef("it has over %d fields", maxMembers)
		}
		i := findField(fields, name)
		if i < 0 {
			if first == nil && string(value) != "null" {
				first = unknown(name, fields)
			}
			continue
		}
		var err error
		switch f, before := fields[i], slices.Index(places, i); {
		case first == nil && f.isUnclear(value, raw, fields):
			err = Mistakef("%s", unclearZeros[f.name])
		case f.isFiller(value), f.zero == "alone" && isZeroNumber(value) && fillsIn(raw, fields, f.name):
		case before < 0:
			places, given = append(places, i), append(given, value)
			target := v.FieldByIndex(f.index)
			if err = r.read(value, target); f.word && target.Kind() == reflect.String {
				target.SetString(strings.TrimSpace(target.String()))
			}
		case !bytes.Equal(given[before], value):
			err = Mistakef("it is given twice")
		}
		first = cmp.Or(first, cue.Within(err, fields[i].name))
	}
	return first
}

// names fills a map. A name whose value is null is kept, with the zero value.
func (r *Reader) names(raw json.RawMessage, v reflect.Value) (err error) {
	if raw[0] != '{' {
		return Not(raw, "an object")
	}
	v.Set(reflect.MakeMap(v.Type()))
	for name, value := range Members(raw) {
		key, item := reflect.ValueOf(name), reflect.New(v.Type().Elem()).Elem()
		switch {
		case v.Len() == maxMembers:
			return Mistakef("it has over %d names; send fewer at a time", maxMembers)
		case v.MapIndex(key).IsValid():
			err = Mistakef("it is given twice")
		case value[0] == '"' && Scalar(value) == "":
			err = Mistakef("it is empty; to remove it, give null")
		case item.Type() == reflect.TypeFor[*cue.Cue]() && !Blank(value):
			item.Set(reflect.ValueOf(new(cue.Cue)))
			err = r.cue(value, item.Interface().(*cue.Cue), true)
		default:
			err = r.read(value, item)
		}
		if err != nil {
			return cue.Within(err, cue.Quote(name))
		}
		v.SetMapIndex(key, item)
	}
	return nil
}
