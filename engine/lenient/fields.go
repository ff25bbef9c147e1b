package lenient

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"oriel/hands/cue"
)

// A field is one member of an argument type, as its tags declare it:
//
//	json        its name, and with omitempty or omitzero that it is optional
//	jsonschema  its description
//	schema      "-" keeps it out of the schema, and "full" spells out the cue in it
//	zero        "counts" on a whole number for which 0 is not the same as leaving it out,
//	            and "alone" on a number whose 0 counts unless the other fields are filled in too
type field struct {
	name, folded string
	index        []int
	typ          reflect.Type // This is the type behind any pointer.
	tag          reflect.StructTag
	optional     bool
	word         bool // Its text is one of a few words, so "none" is a filler and spaces do not count.
	zero         string
}

var knownFields sync.Map // This maps a reflect.Type to its []field.

func fieldsOf(t reflect.Type) []field {
	if known, ok := knownFields.Load(t); ok {
		return known.([]field)
	}
	written := t
	if t == reflect.TypeFor[cue.Cue]() {
		written = cue.NewForm().Type()
	}
	var fields []field
	for _, f := range reflect.VisibleFields(written) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
			fields = append(fields, field{
				name: name, folded: fold(name), index: f.Index, typ: pointee(f.Type), tag: f.Tag,
				optional: strings.Contains(options, "omit"), zero: f.Tag.Get("zero"),
				word: slices.Contains(fixedWords, name) || written == cue.NewForm().Type() && name != "name",
			})
		}
	}
	knownFields.Store(t, fields)
	return fields
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// findField gives the index of the field with that name, or -1.
func findField(fields []field, name string) int {
	folded := fold(name)
	if folded == "colour" {
		folded = "color"
	}
	return slices.IndexFunc(fields, func(f field) bool { return f.folded == folded })
}

func fieldNames(fields []field) (names []string) {
	for _, f := range fields {
		if f.tag.Get("schema") != "-" {
			names = append(names, f.name)
		}
	}
	return names
}

func unknownField(name string, fields []field) error {
	names := fieldNames(fields)
	hint := "it takes " + cmp.Or(strings.Join(names, " "), "none")
	if meant := Nearest(name, names); meant != "" {
		hint = "the nearest is " + meant
	}
	return Mistakef("there is no field %s; %s", cue.Quote(name), hint)
}

// fold is cue.Fold for the name of a field. One that is too long to be any is not worth the work.
func fold(name string) string {
	if len(name) > 200 {
		return name
	}
	return cue.Fold(name)
}

// Nearest finds the name that was probably meant. It is only ever suggested, never acted on.
func Nearest(typed string, names []string) (meant string) {
	const longest = 40
	if len(typed) > longest {
		return ""
	}
	least := min(len(typed)/3, 2) + 1
	for _, name := range names {
		if d := distance(typed, name); d < least {
			meant, least = name, d
		}
	}
	return meant
}

// distance counts the slips from a name. Letters in the err order are one, and so is a second word left off.
func distance(typed, name string) int {
	firstWord, _, _ := strings.Cut(name, "_")
	a, b := fold(typed), fold(name)
	d := levenshtein.ComputeDistance(a, b)
	if d > 1 && a == firstWord || d == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return d
}
