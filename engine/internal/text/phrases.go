package text

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Join joins the parts that are not empty.
func Join(separator string, parts []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Sentences joins the sentences that are not empty.
func Sentences(parts ...string) string { return Join(" ", parts) }

// StatusLine makes one sentence of the parts that are not empty.
func StatusLine(parts ...string) string { return Join("; ", parts) + "." }

// List sets commas between names.
func List(names []string) string { return strings.Join(names, ", ") }

// When is s if the condition holds, and otherwise empty.
func When(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

// Count gives a number with its noun, as in "1 step" and "2 steps".
func Count(n int, thing string) string {
	return fmt.Sprintf("%d %s%s", n, thing, When(n != 1, "s"))
}

// Quote sets off a name or a few words within a sentence.
func Quote(s string) string { return "“" + Clip(Line(s), 60) + "”" }

// ClockTime is the time of day where Oriel runs.
func ClockTime(t time.Time) string { return t.Local().Format("15:04") }

// TimeLeft ends a status line, with a warning from 10 and from 2 minutes.
func TimeLeft(left time.Duration, game bool) string {
	switch {
	case left <= 2*time.Minute:
		return fmt.Sprintf("WARNING: only %d s left", int(max(left, 0).Seconds())) + When(game, ", save now")
	case left <= 10*time.Minute:
		return fmt.Sprintf("WARNING: only %d min left", int(left.Minutes()))
	}
	return fmt.Sprintf("%d min left", int(left.Round(time.Minute).Minutes()))
}
