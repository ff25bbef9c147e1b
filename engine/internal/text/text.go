// Package text tidies and compares what people type, and has the small tools from which the
// engine builds its own sentences.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Line tidies a name or title onto one line.
func Line(s string) string { return strings.Join(strings.Fields(Clean(s)), " ") }

// Clean tidies a message, keeping its lines. Control characters and the marks
// that reverse the direction of text go, since they can disguise a log line.
func Clean(s string) string {
	s = strings.ReplaceAll(s, "\r\n", "\n")
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r' || r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\ufeff':
			return -1
		}
		return r
	}, s)
	return strings.TrimSpace(norm.NFC.String(s))
}

// Clip shortens s to at most n characters, marking the cut.
func Clip(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-1]) + "…"
}

// Digits reads a number typed with spaces or dashes, or in full-width digits, keeping its leading zeros.
func Digits(typed string) (string, bool) {
	digits := strings.ReplaceAll(strings.Join(strings.Fields(norm.NFKC.String(typed)), ""), "-", "")
	return digits, digits != "" && strings.Trim(digits, "0123456789") == ""
}
