package lenient

import (
	"bytes"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"oriel/hands/cue"
)

// These functions walk JSON that is known to be valid. They hand out parts of
// it and copy nothing, so a body costs no more than what is taken from it.

const (
	maxDepth = 40
	maxText  = 100_000 // One string has at most this many bytes, unless it holds JSON.
)

// Count counts the values in valid JSON before anything is built from them, and stops at the first limit
// that is passed. JSON inside a string counts too, since it is read as JSON.
func Count(raw json.RawMessage, most int) (values int, err error) {
	t := tally{most: most}
	err = t.count(raw, 0)
	return t.values, err
}

type tally struct{ values, most int }

func (t *tally) count(raw json.RawMessage, depth int) error {
	t.values++
	raw = Unwrap(raw)
	switch {
	case raw[0] == '"' && len(raw) > maxText:
		return Mistakef("%s is over 100 KB of text", cue.Shown(raw))
	case t.values > t.most:
		return Mistakef("it holds over %d values; send less at a time", t.most)
	case depth > maxDepth:
		return Mistakef("it nests over %d deep", maxDepth)
	}
	for part := range parts(raw) {
		if err := t.count(part, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// parts yields the items of a list or the values of an object, and nothing for any other value.
func parts(raw json.RawMessage) iter.Seq[json.RawMessage] {
	return func(yield func(json.RawMessage) bool) {
		isName := false
		for piece := range pieces(raw) {
			isName = raw[0] == '{' && !isName
			if !isName && !yield(piece) {
				return
			}
		}
	}
}

// Members yields the fields of an object. It keeps the order and the repeats that decoding into a map would lose.
func Members(object json.RawMessage) iter.Seq2[string, json.RawMessage] {
	return func(yield func(string, json.RawMessage) bool) {
		if !bytes.HasPrefix(object, []byte("{")) {
			return
		}
		var name json.RawMessage
		for piece := range pieces(object) {
			if name == nil {
				name = piece
				continue
			}
			if !yield(unquote(name), piece) {
				return
			}
			name = nil
		}
	}
}

// pieces yields what stands between the commas and colons of a list or an object.
func pieces(raw json.RawMessage) iter.Seq[json.RawMessage] {
	return func(yield func(json.RawMessage) bool) {
		if raw[0] != '{' && raw[0] != '[' {
			return
		}
		start, depth := 1, 0
		for i := 1; i < len(raw); i++ {
			switch raw[i] {
			case '"':
				i = closingQuote(raw, i)
			case '{', '[':
				depth++
			case '}', ']':
				depth--
			}
			if depth < 0 || depth == 0 && (raw[i] == ',' || raw[i] == ':') {
				if piece := bytes.TrimSpace(raw[start:i]); len(piece) > 0 && !yield(piece) || depth < 0 {
					return
				}
				start = i + 1
			}
		}
	}
}

func closingQuote(raw []byte, opening int) int {
	i := opening + 1
	for ; raw[i] != '"'; i++ {
		if raw[i] == '\\' {
			i++
		}
	}
	return i
}

func quoted(text string) json.RawMessage {
	raw, _ := json.Marshal(text) // Any string encodes.
	return raw
}

func unquote(quoted json.RawMessage) string {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1])
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // It is known to be valid.
	return text
}

// Scalar gives a value without the quotes and spaces around it.
func Scalar(raw json.RawMessage) string {
	if raw[0] == '"' {
		return strings.TrimSpace(unquote(raw))
	}
	return string(raw)
}

// Unwrap opens an object or list that was sent inside a string, as models often send them.
func Unwrap(raw json.RawMessage) json.RawMessage {
	if raw[0] != '"' || !bytes.ContainsAny(raw, `{[\`) {
		return raw
	}
	if inner := []byte(Scalar(raw)); json.Valid(inner) && (inner[0] == '{' || inner[0] == '[') {
		return inner
	}
	return raw
}

// Without takes a field, under any spelling, out of arguments that are valid JSON. value is nil if it was blank or absent.
// Arguments that are no object come back as they are.
func Without(args json.RawMessage, name string) (rest, value json.RawMessage) {
	if len(args) == 0 || Blank(args) {
		return json.RawMessage("{}"), nil
	}
	object := Unwrap(args)
	if object[0] != '{' {
		return args, nil
	}
	var kept [][]byte
	for given, raw := range Members(object) {
		if fold(given) != fold(name) {
			kept = append(kept, slices.Concat(quoted(given), []byte(":"), raw))
		} else if !Blank(raw) {
			value = raw
		}
	}
	return slices.Concat([]byte("{"), bytes.Join(kept, []byte(",")), []byte("}")), value
}
