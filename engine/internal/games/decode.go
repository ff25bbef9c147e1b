package games

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"oriel/engine/internal/text"
	"oriel/hands/pad"
)

// What JSON may hold, which is a little more than the door takes in one call. A step that is written in two bytes takes 264 in memory.
const (
	maxValues = 60_000          // in one entry
	maxItems  = pad.MaxExpanded // of one list
	maxDepth  = 50
	maxText   = 100_000 // bytes of one string
)

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// straighten takes JSON as an editor saves it and a phone types it.
func straighten(typed string) []byte {
	typed = strings.TrimPrefix(typed, "\uFEFF")
	raw := []byte(typed)
	if !json.Valid(raw) {
		if straight := []byte(curlyQuotes.Replace(typed)); json.Valid(straight) {
			return straight
		}
	}
	return raw
}

// weigh refuses what is no JSON, or is too deep, or has too long a list or string, and builds nothing.
// It counts what may begin a value also inside a string, where a cue can hide, and what grows when it is escaped.
func weigh(raw []byte) (values int, err error) {
	if !utf8.Valid(raw) {
		return 0, errors.New("it is not UTF-8 text")
	}
	if !json.Valid(raw) {
		syntax, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(raw, new(struct{})))
		return 0, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(raw[:min(int(syntax.Offset), len(raw))], []byte("\n")), syntax)
	}
	var items []int // so far, of each list or object that is open
	opened, escaped := -1, false
	for i, b := range raw {
		switch b {
		case ',', '[', '{', '\\', '<', '>', '&':
			values++
		}
		switch {
		case escaped, b == '\\':
			escaped = !escaped
		case b == '"' && opened < 0:
			opened = i
		case b == '"' && i-opened > maxText:
			return 0, fmt.Errorf("it holds a text of over %d KB", maxText/1000)
		case b == '"':
			opened = -1
		case opened >= 0:
		case (b == '[' || b == '{') && len(items) == maxDepth:
			return 0, fmt.Errorf("it nests over %d deep", maxDepth)
		case b == '[', b == '{':
			items = append(items, 1)
		case b == ']', b == '}':
			items = items[:len(items)-1]
		case b == ',' && items[len(items)-1] == maxItems:
			return 0, fmt.Errorf("it holds a list of over %d items", maxItems)
		case b == ',':
			items[len(items)-1]++
		}
	}
	return values, nil
}

func decodeEntry(raw []byte, into any) error {
	if values, err := weigh(raw); err != nil {
		return err
	} else if values > maxValues {
		return fmt.Errorf("it holds over %d values, which is more than any cue or macro takes", maxValues)
	}
	if _, isMacro := into.(*[]pad.Step); isMacro {
		var steps skeleton
		_ = json.Unmarshal(raw, &steps) // decode says what else is wrong
		if n := steps.count(); n > pad.MaxExpanded {
			return fmt.Errorf("it has %d steps, and the most is %d", n, pad.MaxExpanded)
		}
	}
	return decode(raw, into)
}

// A skeleton is steps with only their nesting.
type skeleton []struct{ Repeat skeleton }

func (s skeleton) count() int {
	n := len(s)
	for _, step := range s {
		n += step.Repeat.count()
	}
	return n
}

// decode takes what has been weighed.
func decode(raw []byte, into any) error {
	reader := json.NewDecoder(bytes.NewReader(raw))
	reader.DisallowUnknownFields()
	err := reader.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %.30s", cmp.Or(wrong.Field, "it"), wrong.Value)
	} else if err != nil {
		return errors.New(text.Clip(err.Error(), 500)) // it may quote a long name
	}
	return nil
}
