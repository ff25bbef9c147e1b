package lenient

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"oriel/hands/cue"
)

// Some models fill in every field that a schema offers. This file says which values only stand in for none.

// Blank reports whether a value is null, empty text, or null as some language spells it.
func Blank(raw json.RawMessage) bool {
	if raw[0] != '"' {
		return raw[0] == 'n'
	}
	switch strings.ToLower(Scalar(raw)) {
	case "", "null", "none", "nil", "undefined":
		return true
	}
	return false
}

// fixedWords are the text fields that take one of a few words, as those of every kind of cue do.
var fixedWords = []string{"tap", "end", "game_is", "stick", "axes", "picture"}

// isFiller reports whether the value can only mean that the field is left out.
// False and a fraction of 0 are values in their own right, and so is the point [0, 0].
func (f field) isFiller(raw json.RawMessage) bool {
	if !f.optional {
		return raw[0] == 'n'
	}
	if (f.typ == reflect.TypeFor[cue.Cue]() || f.typ == reflect.TypeFor[[]cue.Cue]()) && isLone(raw) {
		return false
	}
	switch f.typ.Kind() {
	case reflect.String: // In free text, "None" may be a title.
		return f.word && Blank(raw) || strings.EqualFold(Scalar(raw), "null") || raw[0] != '"' && raw[0] != '0' && zero(raw)
	case reflect.Int, reflect.Int64:
		return Blank(raw) || f.zero != "counts" && zero(raw)
	case reflect.Struct:
		return zero(raw)
	case reflect.Slice, reflect.Array:
		if f.typ == reflect.TypeFor[json.RawMessage]() {
			return Blank(raw) || raw[0] == '[' && zero(raw)
		}
		return zero(raw) && !hasPoint(Unwrap(raw))
	}
	return Blank(raw)
}

// unclearZeros are the fields in which 0 may mean none, which is far from what leaving them out does.
var unclearZeros = map[string]string{
	"times":   "0 could mean never or the default; for never leave out all that it belongs to, and for the default leave out times",
	"gain":    "0 could mean no steering or the default; for none leave out steer, and for the default leave out gain",
	"keep_ms": "0 could mean no keep or the default; for none end with release, and for the default leave out keep_ms",
}

// isUnclear reports such a 0, unless the rest of its object shows a writer who fills in every field.
func (f field) isUnclear(value, object json.RawMessage, fields []field) bool {
	if unclearZeros[f.name] == "" || !isZeroNumber(value) || fillsIn(object, fields, f.name) {
		return false
	}
	_, end := Without(object, "end")
	return f.name != "keep_ms" || end != nil && fold(Scalar(end)) == "keep"
}

// fillsIn reports whether an object has a value in every field, or a filler other than null in one besides that named.
func fillsIn(object json.RawMessage, fields []field, besides string) bool {
	var given int
	for name, value := range Members(object) {
		i := findField(fields, name)
		if i < 0 || value[0] == 'n' {
			continue
		}
		if fields[i].name != besides && (fields[i].isFiller(value) || value[0] == 'f' && fields[i].typ.Kind() == reflect.Bool) {
			return true
		}
		given++
	}
	return given == len(fields)
}

// isLone reports whether a value holds just one 0 or false, as {"rumble": false} does. Nobody fills in so little.
func isLone(raw json.RawMessage) bool {
	raw = Unwrap(raw)
	return (raw[0] == '{' || raw[0] == '[') && countZeros(raw) == 1
}

func countZeros(raw json.RawMessage) (n int) {
	if raw[0] == 'f' || isZeroNumber(raw) {
		return 1
	}
	for part := range parts(Unwrap(raw)) {
		if zero(part) { // The 0 in a box that starts at 0 is no filler.
			n += countZeros(part)
		}
	}
	return n
}

// zero reports whether a value holds nothing but blanks, 0 and false.
func zero(raw json.RawMessage) bool {
	raw = Unwrap(raw)
	if raw[0] != '{' && raw[0] != '[' {
		return Blank(raw) || raw[0] == 'f' || isZeroNumber(raw)
	}
	for part := range parts(raw) {
		if !zero(part) {
			return false
		}
	}
	return true
}

// isZeroNumber is false for "000000", which is the colour black.
func isZeroNumber(raw json.RawMessage) bool {
	n, err := strconv.ParseFloat(Scalar(raw), 64)
	return err == nil && n == 0 && !strings.HasPrefix(Scalar(raw), "00")
}

// hasPoint reports whether a value of zeros is a pair of them, or a list with such a pair.
func hasPoint(raw json.RawMessage) bool {
	var all, numbers int
	for part := range parts(raw) {
		all++
		if isZeroNumber(part) {
			numbers++
		} else if raw[0] == '[' && hasPoint(part) {
			return true
		}
	}
	return all == 2 && numbers == 2
}
