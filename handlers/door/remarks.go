package door

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"oriel/engine"
	"oriel/hands/cue"
)

// noteIgnored names the ignored fields in an answer's summary and data.
func noteIgnored(a *engine.Answer, ignored []string) {
	const mostNamed, longestName = 8, 40
	if len(ignored) == 0 {
		return
	}
	var names, quoted []string
	for _, name := range ignored[:min(len(ignored), mostNamed)] {
		names, quoted = append(names, clip(name, longestName)), append(quoted, cue.Quote(name))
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
	return fmt.Sprintf("%.*s…", most-1, s)
}

// withField adds a field at the end of an object.
func withField(object json.RawMessage, name string, value json.RawMessage) json.RawMessage {
	opening := `,"` + name + `":`
	if len(object) == len("{}") {
		opening = opening[1:]
	}
	return slices.Concat(object[:len(object)-1], []byte(opening), value, []byte("}"))
}
