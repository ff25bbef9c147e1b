// Package consent owns the checks on the owner's word. It compares text and
// never interprets it, and it does no I/O.
package consent

import (
	"slices"
	"time"

	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
)

// What a message can be marked to allow.
const (
	Play = "play"
	Eyes = "eyes"
	Clip = "clip" // publishing one of play
)

// A Word is a message from the owner, as the checks see it.
type Word struct {
	Text string
	wording.Allowance
	Binding
	Age   time.Duration
	Spent bool
	Void  bool // it was withdrawn, or a stop or a restart came after it
}

// An Ask is what a word is wanted for.
type Ask struct {
	Allows         string
	Console, Title string   // for play
	Consoles       []string // the names of all of them
	Camera         *Camera  // for eyes; nil for a name that is no eye's, which is refused as that
	Record         bool     // more than looking: a watch, or publishing a clip of one
	Minutes        int      // 0 when it is left to the word
}

// Check returns the title as the owner wrote it, or the refusal of the first check that fails. life is word_minutes.
func (w Word) Check(ask Ask, life time.Duration) (title string, err error) {
	switch {
	case w.Allows != ask.Allows && (ask.Allows != Clip || w.Allows != Eyes || !w.AllowsClip()):
		return "", wording.WordNotForThis(ask.Allows)
	case ask.Record && !w.Record:
		return "", wording.WordOnlyForLooking()
	case w.Spent:
		return "", wording.WordSpent()
	case w.Void || w.Age > life:
		return "", wording.WordStale(int(life.Minutes()))
	case ask.Minutes > w.Minutes:
		return "", wording.WordTooShort(w.Minutes)
	case ask.Camera != nil && !slices.Contains(w.Cameras, ask.Camera):
		return "", wording.EyeNotInWord(ask.Camera.Name(), w.Names(), len(w.Cameras))
	case ask.Allows != Play:
		return "", nil
	}
	title = w.title(ask)
	if title == "" {
		return "", wording.TitleNotInWord(ask.Title, w.Title)
	}
	if allowed := w.consoles(ask.Consoles); allowed != nil && !slices.Contains(allowed, ask.Console) {
		return "", wording.ConsoleNotInWord(ask.Console, allowed)
	}
	return title, nil
}

func (w Word) title(ask Ask) string {
	switch {
	case w.Title == "" && namesSomething(ask.Title, ask.Consoles):
		return findWords(w.Text, ask.Title)
	case text.Fold(w.Title) == text.Fold(ask.Title):
		return w.Title
	}
	return ""
}

// consoles are those that the word allows, or nil when it names none and so allows any.
func (w Word) consoles(known []string) []string {
	if w.Console != "" {
		return []string{w.Console}
	}
	return named(text.Line(w.Text), known, locate)
}
