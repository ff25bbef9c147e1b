// Package practice owns the built-in practice console, which runs one of two games against the clock.
package practice

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"oriel/hands/practice/internal/ember"
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/lantern"
)

// The titles of the games.
const (
	Lantern = "Lantern"
	Ember   = "Ember"
)

// The size of the practice console's frames.
const frameWidth, frameHeight = 1280, 720

// A Game is one run of a game.
type Game = game.Game

// Named is the game that a title opens: Ember for its own name, however it is typed, and Lantern for
// any other.
func Named(title string) string {
	word := strings.TrimFunc(norm.NFKC.String(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if strings.EqualFold(word, Ember) {
		return Ember
	}
	return Lantern
}

func newGame(title string) Game {
	if Named(title) == Ember {
		return ember.New()
	}
	return lantern.New()
}
