package notes

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"oriel/engine/internal/text"
)

// A sentence ends at a line's end, or at a stop that follows no digit, as that of a numbered list does.
var sentence = regexp.MustCompile(`(?s).+?(?:[^\d\s][.!?]+\s+|。\s*|\n\s*|$)`)

// Merge adds a file's notes to the saved ones, both clean, so that each sentence is there once. The result holds the file's
// text whole, below what only the saved one says. displaced has the saved sentences that the file words otherwise.
func Merge(saved, file string) (merged, displaced string) {
	if strings.Contains(text.Line(saved), text.Line(file)) {
		return saved, ""
	}
	own, missing := without(sentences(saved), sentences(file)), without(sentences(file), sentences(saved))
	if len(missing) == 0 && len(own) > 0 {
		return saved, ""
	}
	var lost []string
	for _, wanted := range missing {
		i := closest(own, text.Line(wanted))
		if i < 0 {
			continue
		}
		if was := text.Line(own[i]); !strings.Contains(text.Line(wanted), was) {
			lost = append(lost, was)
		}
		own = slices.Delete(own, i, i+1)
	}
	return strings.TrimSpace(strings.TrimSpace(strings.Join(own, "")) + "\n\n" + file), strings.Join(lost, "\n")
}

func sentences(notes string) []string { return sentence.FindAllString(notes, -1) }

// without takes from some sentences one for each of the others that says the same.
func without(some, others []string) []string {
	count := map[string]int{}
	for _, s := range others {
		count[text.Line(s)]++
	}
	return slices.DeleteFunc(some, func(s string) bool {
		count[text.Line(s)]--
		return count[text.Line(s)] >= 0
	})
}

// closest finds the sentence of which wanted is another wording: the two share over half of the longer one, or wanted goes on from it.
func closest(among []string, wanted string) (best int) {
	best, least := -1, 0.5
	for i, s := range among {
		s = strings.Join(strings.Fields(s), " ")
		apart := float64(levenshtein.ComputeDistance(s, wanted)) / float64(max(utf8.RuneCountInString(s), utf8.RuneCountInString(wanted)))
		if strings.HasPrefix(wanted, strings.TrimRight(s, ".!?")+" ") {
			apart /= 2
		}
		if apart < least {
			best, least = i, apart
		}
	}
	return best
}
