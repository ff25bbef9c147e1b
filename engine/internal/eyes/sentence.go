package eyes

import (
	"errors"
	"fmt"
	"strings"

	"oriel/engine/internal/text"
)

// A sentence is an error worded for the owner, which wraps its cause.
type sentence struct{ error }

func (s sentence) Unwrap() error { return s.error }

func (s sentence) Error() string {
	words := strings.TrimRight(s.error.Error(), ". ") + "."
	return strings.ToUpper(words[:1]) + words[1:]
}

func sayf(format string, args ...any) error { return sentence{fmt.Errorf(format, args...)} }

// because adds ffmpeg's own words, already scrubbed, to a reason.
func because(reason, complaint string) error {
	const limit = 240
	if complaint == "" {
		return errors.New(reason)
	}
	return fmt.Errorf("%s (ffmpeg: %s)", reason, text.Clip(complaint, limit))
}
