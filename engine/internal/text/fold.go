package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold gives the form in which two texts are compared. Letter case, spacing, Unicode
// form, invisible marks and typographic twins make no difference to it.
// The store keeps folded text, so a change here needs a migration.
func Fold(s string) string {
	if !isPlain(s) {
		// Twins are replaced before NFKC, which would take ´ and ″ apart, and again after it, since
		// it makes new ones.
		s = norm.NFKC.String(strings.Map(plainTwin, Clean(s)))
		s = strings.Map(plainTwin, norm.NFKC.String(cases.Fold().String(s)))
	} else {
		s = strings.ToLower(s)
	}
	for strings.Contains(s, "--") { // a phone turns two hyphens into one dash
		s = strings.ReplaceAll(s, "--", "-")
	}
	return strings.Join(strings.Fields(s), " ")
}

// Caseless evens out only letter case, spacing and Unicode form. Stored digests rest on it, so it
// cannot change.
func Caseless(s string) string { return norm.NFC.String(cases.Fold().String(Line(s))) }

// isPlain reports whether a text is printable ASCII without twins, as most of the record is.
func isPlain(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '`' })
}

// twins lists, for each plain character, those that keyboards and typesetters put in its place.
var twins = map[rune]string{
	'\'': "‘’‚‛′‵ʼʻʹ`´‹›",
	'"':  "“”„‟″‶ʺ«»〝〞〟「」『』",
	'-':  "−⁃",
	'~':  "〜∼",
	'.':  "。",
	',':  "、",
	'/':  "⁄∕",
	':':  "∶꞉",
	'·':  "・•‧∙⋅ㆍ",
	'…':  "⋯",
}

var plainOf = func() map[rune]rune {
	plainOf := map[rune]rune{}
	for plain, others := range twins {
		for _, twin := range others {
			plainOf[twin] = plain
		}
	}
	return plainOf
}()

func plainTwin(r rune) rune {
	switch plain, found := plainOf[r]; {
	case found:
		return plain
	case unicode.Is(unicode.Pd, r):
		return '-'
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return -1
	}
	return r
}
