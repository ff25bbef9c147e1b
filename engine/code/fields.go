package code

import (
	"unicode/utf8"

	"oriel/engine/internal/text"
)

// CheckLine tidies a one-line field, and refuses one that is empty or too long.
func CheckLine(field, typed string, limit int) (string, error) {
	tidy := text.Line(typed)
	if tidy == "" {
		return "", Refusef(BadArgs, "%s is missing.", field)
	}
	return tidy, CheckLength(field, tidy, limit)
}

// CheckLength refuses a field of more than limit characters.
func CheckLength(field, s string, limit int) error {
	if n := utf8.RuneCountInString(s); n > limit {
		return Refusef(BadArgs, "%s has %d characters; the most is %d.", field, n, limit)
	}
	return nil
}

// CheckRange refuses a number outside its range. nil is a number that was left out.
func CheckRange(field string, n *int, least, most int) error {
	if n != nil && (*n < least || *n > most) {
		return Refusef(BadArgs, "%s takes %d to %d.", field, least, most)
	}
	return nil
}
