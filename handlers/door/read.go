package door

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

	"oriel/engine/code"
	"oriel/hands/cue"
)

// maxMembers is the most fields in any object that a call holds.
const maxMembers = 200

// A mistake is a value whose meaning is not clear.
type mistake struct {
	path    []string // from the outside in
	problem string
	example string // if it has a better one than the action's
}

func mistaken(format string, args ...any) *mistake {
	return &mistake{problem: fmt.Sprintf(format, args...)}
}

func (m *mistake) within(place string) *mistake {
	if m != nil {
		m.path = slices.Insert(m.path, 0, place)
	}
	return m
}

// refusal reads as the engine's own do: "step 2, ms: …. Example: …".
func (m *mistake) refusal(whole, example string) error {
	if len(m.path) > 1 && m.path[0] == "steps" {
		m.path, example = m.path[1:], stepExample
	}
	place := clip(cmp.Or(strings.Join(m.path, ", "), whole), 80)
	return refusal(code.BadArgs, "%s: %s. Example: %s", place, m.problem, cmp.Or(m.example, example))
}

// A reader is a type with forms of its own.
type reader interface {
	read(raw json.RawMessage) *mistake
}

// read fills v from valid JSON, taking any form whose meaning is clear. Null leaves v as it is.
func read(raw json.RawMessage, v reflect.Value) *mistake {
	if string(raw) == "null" {
		return nil
	}
	switch target := v.Addr().Interface().(type) {
	case reader:
		return target.read(raw)
	case *json.RawMessage:
		*target = raw
		return nil
	case *[]byte:
		if json.Unmarshal(raw, target) != nil {
			return mistaken("%s is not base64", shown(raw))
		}
		return nil
	case *cue.Cue:
		return readCue(raw, target)
	case *Caller:
		raw = unwrap(raw)
		if raw[0] == '"' {
			target.Name = unquote(raw)
			return nil
		}
	}
	switch kind := v.Kind(); {
	case kind == reflect.String:
		return readText(raw, v)
	case kind == reflect.Pointer && (v.Type().Elem().Kind() == reflect.String || !Blank(raw)):
		v.Set(reflect.New(v.Type().Elem()))
		return read(raw, v.Elem())
	case Blank(raw):
		return nil
	case kind == reflect.Struct:
		return readObject(unwrap(raw), v)
	case kind == reflect.Map:
		return readMap(unwrap(raw), v)
	case kind == reflect.Slice, kind == reflect.Array:
		return readList(unwrap(raw), v)
	}
	return readScalar(raw, v)
}

func readScalar(raw json.RawMessage, v reflect.Value) *mistake {
	word := scalar(raw)
	if v.Kind() == reflect.Bool {
		truth, clear := truths[strings.ToLower(word)]
		if !clear {
			return mistaken("%s is not true or false", shown(raw))
		}
		v.SetBool(truth)
		return nil
	}
	n, err := strconv.ParseFloat(word, 64)
	switch {
	case err != nil || math.IsNaN(n):
		return mistaken("%s is not a number", shown(raw))
	case math.Abs(n) > math.MaxInt32:
		return mistaken("%s is far too large", shown(raw))
	case v.CanFloat():
		v.SetFloat(n)
	case n != math.Trunc(n):
		return mistaken("%s is not a whole number", shown(raw))
	default:
		v.SetInt(int64(n))
	}
	return nil
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}

// readText takes a number too, and a list of one text.
func readText(raw json.RawMessage, v reflect.Value) *mistake {
	if raw[0] == '[' {
		if items, _ := collect(parts(raw)); len(items) == 1 && items[0][0] == '"' {
			raw = items[0]
		}
	}
	switch raw[0] {
	case '"':
		v.SetString(unquote(raw))
	case '{', '[', 't', 'f':
		return mistaken("%s is not text", shown(raw))
	default:
		v.SetString(string(raw))
	}
	return nil
}

func readObject(raw json.RawMessage, v reflect.Value) *mistake {
	return readMembers(raw, v, func(name string) *mistake { return unknownField(name, fieldsOf(v.Type())) })
}

// readMembers goes on past a mistake, so that a refused call still has its actor.
func readMembers(raw json.RawMessage, v reflect.Value, unknown func(name string) *mistake) (first *mistake) {
	if raw[0] != '{' {
		return mistaken("%s is not an object", shown(raw))
	}
	fields := fieldsOf(v.Type())
	given, n := make([]json.RawMessage, len(fields)), 0
	for name, value := range members(raw) {
		n++
		i := findField(fields, name)
		switch {
		case n > maxMembers:
			return mistaken("it has over %d fields", maxMembers)
		case string(value) == "null":
		case i < 0 && first == nil:
			first = unknown(name)
		case i < 0:
		case first == nil && fields[i].isUnclear(value, raw, fields):
			first = mistaken("%s", unclearZeros[fields[i].name]).within(fields[i].name)
		case fields[i].isFiller(value), fields[i].zero == "alone" && isZeroNumber(value) && fillsIn(raw, fields, fields[i].name):
		case given[i] == nil:
			given[i] = value
			first = cmp.Or(first, read(value, v.FieldByIndex(fields[i].index)).within(fields[i].name))
		case !bytes.Equal(given[i], value):
			first = cmp.Or(first, mistaken("it is given twice").within(fields[i].name))
		}
	}
	return first
}

// readMap keeps a name whose value is null, with the zero value.
func readMap(raw json.RawMessage, v reflect.Value) *mistake {
	if raw[0] != '{' {
		return mistaken("%s is not an object", shown(raw))
	}
	v.Set(reflect.MakeMap(v.Type()))
	for name, value := range members(raw) {
		key, item := reflect.ValueOf(name), reflect.New(v.Type().Elem()).Elem()
		switch {
		case v.Len() == maxMembers:
			return mistaken("it has over %d names; send fewer at a time", maxMembers)
		case v.MapIndex(key).IsValid():
			return mistaken("it is given twice").within(quote(name))
		case value[0] == '"' && scalar(value) == "":
			return mistaken("it is empty; to remove it, give null").within(quote(name))
		case Blank(value):
		default:
			if wrong := read(value, item); wrong != nil {
				return wrong.within(quote(name))
			}
		}
		v.SetMapIndex(key, item)
	}
	return nil
}

func quote(s string) string { return shown([]byte(strconv.Quote(clip(s, 40)))) }

// shown is a caller's value in a refusal, on one line and cut short.
func shown(raw json.RawMessage) string {
	const longest = 28
	start := fmt.Sprintf("%.*s", longest, raw)
	if len(start) < len(raw) {
		start += "…"
	}
	return strings.Join(strings.Fields(start), " ")
}
