package games

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"oriel/engine/internal/text"
)

var (
	// A sentence ends at a line's end, or at a stop that follows no digit, as that of a numbered list does.
	sentencePattern = regexp.MustCompile(`(?s).+?(?:[^\d\s][.!?]+\s+|。\s*|\n\s*)`)
	// Chinese and Japanese put no spaces between words, so each character counts as one.
	wordPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\pP\p{Han}\p{Hiragana}\p{Katakana}]+`)
)

type sentence struct {
	before, written, after string // itself, and the white space around it
	said                   string // with its spaces tidied
	words                  string // one character for each
}

// mergeNotes gives a file's notes, with each sentence that only the saved ones have where it stood among the rest.
// Both texts are clean. displaced has the saved sentences that the file words otherwise, or has in another place.
func mergeNotes(saved, file string) (merged, displaced string) {
	letters := map[string]rune{}
	own, theirs := sentences(saved, letters), sentences(file, letters)
	partners := align(own, theirs)
	missing := map[string]int{} // what the file has, and the saved notes do not have in that place
	for j, s := range theirs {
		if i := slices.Index(partners, j); i < 0 || own[i].said != s.said {
			missing[s.said]++
		}
	}
	if len(missing) == 0 {
		return saved, ""
	}
	var all []sentence
	var lost []string
	var next int
	for i, s := range own {
		switch j := partners[i]; {
		case j >= 0:
			if j == 0 {
				theirs[j].before = s.before
			}
			all, next = append(all, theirs[next:j+1]...), j+1
			if s.said != theirs[j].said {
				lost = append(lost, s.said)
			}
		case missing[s.said] > 0:
			missing[s.said]--
			lost = append(lost, s.said)
		default:
			all = append(all, s)
		}
	}
	return join(append(all, theirs[next:]...)), strings.Join(lost, "\n")
}

// join keeps a sentence that began a line at the start of one, and otherwise one that ended a line at its end.
func join(all []sentence) string {
	var joined strings.Builder
	var space string
	for _, s := range all {
		if strings.Contains(s.before, "\n") {
			space = s.before
		}
		joined.WriteString(space + s.written)
		space = s.after
	}
	return strings.TrimSpace(joined.String())
}

// sentences adds each new word to letters, which gives it a character of its own.
func sentences(notes string, letters map[string]rune) (all []sentence) {
	if notes == "" {
		return nil
	}
	space := "\n\n"
	for _, whole := range sentencePattern.FindAllString(notes+"\n", -1) {
		s := sentence{before: space, written: strings.TrimRightFunc(whole, unicode.IsSpace), said: text.Line(whole)}
		for _, word := range wordPattern.FindAllString(strings.ToLower(s.said), -1) {
			if letters[word] == 0 {
				letters[word] = rune(len(letters) + 1)
			}
			s.words += string(letters[word])
		}
		s.after = whole[len(s.written):]
		all, space = append(all, s), s.after
	}
	return all
}

// align pairs as many sentences as it can without changing their order. It gives each of own its place in theirs, or -1.
func align(own, theirs []sentence) (partners []int) {
	best := make([][]uint16, len(own)+1) // the worth of the pairs in own[i:] and theirs[j:]
	best[len(own)] = make([]uint16, len(theirs)+1)
	for i := len(own) - 1; i >= 0; i-- {
		best[i] = make([]uint16, len(theirs)+1)
		for j := len(theirs) - 1; j >= 0; j-- {
			best[i][j] = max(best[i+1][j], best[i][j+1], best[i+1][j+1]+worth(own[i], theirs[j]))
		}
	}
	partners = slices.Repeat([]int{-1}, len(own))
	for i, j := 0, 0; i < len(own) && j < len(theirs); {
		switch pair := worth(own[i], theirs[j]); {
		case pair > 0 && best[i][j] == best[i+1][j+1]+pair:
			partners[i], i, j = j, i+1, j+1
		case best[i][j] == best[i+1][j]:
			i++
		default:
			j++
		}
	}
	return partners
}

// worth is most for the same sentence, less for another wording of it, and otherwise 0. In another
// wording one word of several differs, or under a third of them do, or one of the two goes on from the other.
func worth(a, b sentence) uint16 {
	const same, reworded = 8, 1
	longer := max(utf8.RuneCountInString(a.words), utf8.RuneCountInString(b.words))
	switch {
	case a.said == b.said:
		return same
	case a.words == "" || b.words == "":
		return 0
	case strings.HasPrefix(a.words, b.words) || strings.HasPrefix(b.words, a.words):
		return reworded
	case longer > 1 && levenshtein.ComputeDistance(a.words, b.words) <= max(1, (longer-1)/3):
		return reworded
	}
	return 0
}
