// Package overlay owns what one viewer of the overlay is sent. It does no I/O.
package overlay

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Parts are those of the overlay that a viewer has asked for.
type Parts struct{ Title, Goal, Captions, Controller, Reflexes, Holder, Thinking, Coaching bool }

const (
	usual    = "default"
	coaching = "coaching"
)

var names = []string{"title", "goal", "captions", "controller", "reflexes", "holder", "thinking", coaching}

var aliases = map[string]string{"goals": "goal", "caption": "captions", "reflex": "reflexes", "timer": "thinking"}

// ParseParts reads the values of show=. With none it is the default parts, which are all but the
// coaching.
func ParseParts(show []string) (Parts, error) {
	typed := strings.ToLower(norm.NFKC.String(strings.Join(show, ",")))
	var asked []string
	for _, name := range strings.FieldsFunc(typed, func(r rune) bool { return r == ',' || r == '+' || unicode.IsSpace(r) }) {
		if alias, ok := aliases[name]; ok {
			name = alias
		}
		if name != usual && !slices.Contains(names, name) {
			return Parts{}, fmt.Errorf("the overlay has no part %.20q. After show= list any of %s, with commas between them; "+
				"%q stands for all but %s",
				name, strings.Join(names, ", "), usual, coaching)
		}
		asked = append(asked, name)
	}
	has := func(name string) bool {
		return slices.Contains(asked, name) || name != coaching && (asked == nil || slices.Contains(asked, usual))
	}
	return Parts{has("title"), has("goal"), has("captions"), has("controller"), has("reflexes"),
		has("holder"), has("thinking"), has(coaching)}, nil
}
