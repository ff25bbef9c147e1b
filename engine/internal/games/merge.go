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
	// A sentence ends at a line's end or a full stop. The stop after a list's number does not count.
	sentencePattern = regexp.MustCompile(`(?s).+?(?:[^\d\s][.!?]+\s+|。\s*|\n\s*)`)
	// Chinese and Japanese put no spaces between words, so each character counts as one.
	wordPattern = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|[^\s\pP\p{Han}\p{Hiragana}\p{Katakana}]+`)
)

type sentence struct {
	before, written, after string // the sentence, and the white space around it
	said                   string // the sentence with its spaces tidied
	words                  string // one character stands for each word, so edit distance counts words
}

// mergeNotes returns a file's notes, with each sentence that only the saved notes have put in its old
// place. displaced has the saved sentences that the file rewords or has moved.
func mergeNotes(saved, file string) (merged, displaced string) {
	letters := map[string]rune{}
	own, theirs := sentences(saved, letters), sentences(file, letters)
	partners := align(own, theirs)
	missing := map[string]int{} // counts the file's sentences that the saved notes lack in that place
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

// join puts sentences together, and keeps the line break before one, or else the one after it.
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

// sentences splits notes. It adds each new word to letters, which gives the word its own character.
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

// align pairs as many sentences as it can without changing their order. For each of own, it returns
// the index of its partner in theirs, or -1.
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

// worth scores a pair: most for the same sentence, less for a rewording, and otherwise 0. In a
// rewording one word of several differs, or under a third do, or one sentence continues the other.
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
