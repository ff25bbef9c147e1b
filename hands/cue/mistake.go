package cue

import (
	"fmt"
	"slices"
	"strings"
)

// A Mistake is what is wrong with a cue, and where. Every error of this package about a cue is one.
type Mistake struct {
	Path    []string // from the outside in, such as "all 2", "color"
	Problem string
	Example string
}

func (m *Mistake) Error() string {
	text := m.Problem + ". Example: " + m.Example
	if len(m.Path) == 0 {
		return text
	}
	return strings.Join(m.Path, ", ") + ": " + text
}

// Within puts places ahead of the path of a Mistake, as in Within(err, "step 2", "until"). It passes on any other error, and nil.
func Within(err error, places ...string) error {
	if m, ok := err.(*Mistake); ok { //nolint:errorlint // a wrapped one has its text already
		return &Mistake{slices.Concat(places, m.Path), m.Problem, m.Example}
	}
	return err
}

const (
	exampleColor   = `{"box": [0.5, 0.3, 0.3, 0.4], "color": "#d02020", "above": 0.05}`
	exampleLike    = `{"box": [0.4, 0.5, 0.4, 0.3], "like": {"picture": "57", "crop": [0.62, 0.7, 0.05, 0.08]}}`
	exampleChanged = `{"box": [0.1, 0.85, 0.2, 0.1], "changed": true}`
	exampleStill   = `{"box": [0, 0.2, 1, 0.6], "still_ms": 300}`
	exampleAny     = `{"any": ["low_health", {"rumble": true}]}`
)

// mistake gives the example that suits the field.
func mistake(field, format string, args ...any) error {
	m := &Mistake{Problem: fmt.Sprintf(format, args...), Example: exampleColor}
	switch field {
	case "like", "picture", "crop", "png", "facing":
		m.Example = exampleLike
	case "changed":
		m.Example = exampleChanged
	case "still_ms":
		m.Example = exampleStill
	case "any", "all", "not", "rumble":
		m.Example = exampleAny
	}
	if field != "" {
		m.Path = []string{field}
	}
	return m
}

// shown is a caller's value in a message, on one line and cut short.
func shown(value string) string {
	const longest = 28
	start := fmt.Sprintf("%.*s", longest, value)
	if len(start) < len(value) {
		start += "…"
	}
	return strings.Join(strings.Fields(start), " ")
}

func quote(word string) string { return shown(fmt.Sprintf("%.40q", word)) }
