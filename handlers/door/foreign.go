package door

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"oriel/engine"
)

// Workflow tools add fields of their own to a call, such as toolCallId. At the
// top of the body or of args, one that cannot be a slip is ignored, and the answer says so.

// readTop reads the body or args. elsewhere has the fields that belong at another level of the call.
func readTop(raw json.RawMessage, v reflect.Value, elsewhere map[string]string) (ignored []string, _ *mistake) {
	raw, fields := unwrap(raw), fieldsOf(v.Type())
	wrong := readMembers(raw, v, func(name string) *mistake {
		if place := elsewhere[Fold(name)]; place != "" {
			return mistaken("%s belongs %s", quote(name), place)
		}
		// Two slips from a field that is given as well is another word, as action is beside actor.
		if meant := nearest(name, fieldNames(fields)); meant != "" && (distance(name, meant) < 2 || !gives(raw, meant)) {
			return unknownField(name, fields)
		}
		ignored = append(ignored, name)
		return nil
	})
	return ignored, wrong
}

func gives(object json.RawMessage, name string) bool {
	for given := range members(object) {
		if Fold(given) == Fold(name) {
			return true
		}
	}
	return false
}

// placesOf says where each field of a call belongs, for one that turns up in the body and for one in args.
func placesOf(args reflect.Type) (fromBody, fromArgs map[string]string) {
	fromBody, fromArgs = map[string]string{}, map[string]string{}
	for _, f := range fieldsOf(reflect.TypeFor[envelope]()) {
		fromArgs[f.folded] = "beside args, not in it"
	}
	for _, f := range slices.Backward(fieldsOf(args)) {
		fromBody[f.folded] = "in args"
		if f.typ.Kind() == reflect.Slice && f.typ.Elem().Kind() == reflect.Struct {
			for _, inner := range fieldsOf(f.typ.Elem()) {
				fromArgs[inner.folded] = "in an item of " + f.name
			}
		}
	}
	return fromBody, fromArgs
}

// noteIgnored names the ignored fields in an answer's summary and data.
func noteIgnored(a *engine.Answer, ignored []string) {
	const mostNamed, longestName = 8, 40
	if len(ignored) == 0 {
		return
	}
	var names, quoted []string
	for _, name := range ignored[:min(len(ignored), mostNamed)] {
		names, quoted = append(names, clip(name, longestName)), append(quoted, quote(name))
	}
	addNote(a, " Ignored, since there is no such field: "+clip(strings.Join(quoted, ", "), 80)+".")
	a.Data = withField(a.Data, "ignored", encode(names))
}

// addNote ends the summary with a note, and makes room for it.
func addNote(a *engine.Answer, note string) {
	const longestSummary = 300
	a.Summary = clip(a.Summary, longestSummary-utf8.RuneCountInString(note)) + note
}

func clip(s string, most int) string {
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	var kept []rune
	for _, r := range s {
		if len(kept) == most-1 {
			break
		}
		kept = append(kept, r)
	}
	return string(kept) + "…"
}

// withField adds a field at the end of an object.
func withField(object json.RawMessage, name string, value json.RawMessage) json.RawMessage {
	opening := `,"` + name + `":`
	if len(object) == len("{}") {
		opening = opening[1:]
	}
	return slices.Concat(object[:len(object)-1], []byte(opening), value, []byte("}"))
}
