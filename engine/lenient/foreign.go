package lenient

import (
	"encoding/json"
	"reflect"
	"slices"

	"oriel/hands/cue"
)

// Top reads the body of a call, or its args. Workflow tools add fields of their own there, such as
// toolCallId, so a field that cannot be a slip is ignored and noted. elsewhere comes from Places.
func (r *Reader) Top(raw json.RawMessage, into any, elsewhere map[string]string) error {
	raw = Unwrap(raw)
	return r.object(raw, reflect.ValueOf(into).Elem(), func(name string, fields []field) error {
		if place := elsewhere[fold(name)]; place != "" {
			return Mistakef("%s belongs %s", cue.Quote(name), place)
		}
		// Two slips from a field that is given as well make another word, as action is beside actor.
		if meant := Nearest(name, fieldNames(fields)); meant != "" && (distance(name, meant) < 2 || !gives(raw, meant)) {
			return unknownField(name, fields)
		}
		r.Ignored = append(r.Ignored, name)
		return nil
	})
}

func gives(object json.RawMessage, name string) bool {
	for given := range Members(object) {
		if fold(given) == fold(name) {
			return true
		}
	}
	return false
}

// Places says where each field of a call belongs, for one that turns up in the body and for one in args.
func Places(body, args reflect.Type) (fromBody, fromArgs map[string]string) {
	fromBody, fromArgs = map[string]string{}, map[string]string{}
	for _, f := range fieldsOf(body) {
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
