package lenient

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"oriel/hands/cue"
)

var curlyQuotes = strings.NewReplacer("“", `"`, "”", `"`)

// JSON takes JSON as editors and shells save it and as a phone types it, and reads nothing at all as {}.
// The error completes the sentence "It is …".
func JSON(saved []byte) (json.RawMessage, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	if err != nil || !utf8.Valid(text) {
		return nil, errors.New("not UTF-8 text")
	}
	if trimmed := bytes.TrimSpace(text); len(trimmed) == 0 {
		return json.RawMessage("{}"), nil
	} else if json.Valid(trimmed) {
		return trimmed, nil
	} else if straight := []byte(curlyQuotes.Replace(string(trimmed))); json.Valid(straight) {
		return straight, nil
	}
	wrong, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(any)))
	if !ok {
		return nil, errors.New("not JSON")
	}
	before := text[:wrong.Offset]
	place := cue.Quote(string(bytes.ToValidUTF8(before[max(len(before)-16, 0):], nil)))
	if breaks := bytes.Count(before, []byte("\n")); breaks > 0 {
		place += fmt.Sprint(" on line ", breaks+1)
	}
	return nil, fmt.Errorf("not JSON: %w, at %s%s", wrong, place, lookalikes[text[max(wrong.Offset-1, 0)]])
}

// lookalikes name what passes for JSON elsewhere, by the byte at which it gives itself away.
var lookalikes = map[byte]string{
	'`': " (leave out the code fence)", '/': " (JSON has no comments)", '\'': " (JSON takes double quotes)",
	']': " (look for a comma before it)", '}': " (look for a comma before it)", "“"[0]: " (JSON takes straight quotes)",
}
