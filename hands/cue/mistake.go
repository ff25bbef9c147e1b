package cue

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Mistake is what is wrong with something that a player wrote, and where.
// Every error of this package about a cue is one.
type Mistake struct {
	Path    []string // The places run from the outside in, such as "all 2", "color".
	Problem string
	Example string
}

func (m *Mistake) Error() string {
	text := m.Problem
	if m.Example != "" {
		text += ". Example: " + m.Example
	}
	if len(m.Path) == 0 {
		return text
	}
	return strings.Join(m.Path, ", ") + ": " + text
}

// Within puts places ahead of the path of a Mistake, as in Within(err, "step 2", "until").
// It passes on any other error, and nil.
func Within(err error, places ...string) error {
	if m, ok := err.(*Mistake); ok { //nolint:errorlint // a wrapped one has its text already
		return &Mistake{slices.Concat(places, m.Path), m.Problem, m.Example}
	}
	return err
}

// mistake gives the example of the kind that the field belongs to, or else that of a colour.
func mistake(field, format string, args ...any) error {
	m := &Mistake{Problem: fmt.Sprintf(format, args...), Example: exampleColor}
	if field != "" {
		m.Path = []string{field}
	}
	if field == "picture" || field == "crop" || field == "png" {
		m.Example = exampleLike
	} else if i := slices.IndexFunc(kinds, func(k kind) bool { return slices.Contains(k.fields, field) }); i >= 0 {
		m.Example = kinds[i].example
	}
	return m
}

// Shown is a caller's value as a message shows it, on one line and cut short.
func Shown[Text ~string | ~[]byte](value Text) string {
	const longest = 28
	start := fmt.Sprintf("%.*s", longest, value)
	if len(start) < len(value) {
		start += "…"
	}
	return strings.Join(strings.Fields(start), " ")
}

// Quote is a caller's word as a message shows it.
func Quote(word string) string { return Shown(strconv.Quote(fmt.Sprintf("%.40s", word))) }
