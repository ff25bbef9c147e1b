// Package consent owns the checks on the owner's word. It compares text and
// never interprets it, and it does no I/O.
package consent

import (
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/text"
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
	Allowance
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
		return "", code.Refusef(code.WordNotForThis, "That message is not marked as allowing %s.", text.When(ask.Allows == "clip", "a ")+ask.Allows).ToAgent("Ask " + text.Owner + " with ask_dad.")
	case ask.Record && !w.Record:
		return "", code.Refusef(code.WordNotForThis, "That message allows looking, and not recording or publishing.").
			ToAgent("Quote a word that has record, or call ask_dad with eye and record.")
	case w.Spent:
		return "", code.Refusef(code.WordSpent, "That word has already opened something.").ToAgent(askAgain)
	case w.Void || w.Age > life:
		return "", code.Refusef(code.WordStale, "That word is over %s old, was withdrawn, or a stop or a restart came after it.", text.Count(int(life.Minutes()), "minute")).ToAgent(askAgain)
	case ask.Minutes > w.Minutes:
		return "", code.Refusef(code.TooLong, "That word allows at most %s.", text.Count(w.Minutes, "minute")).ToAgent("Ask for that or less.")
	case ask.Camera != nil && !slices.Contains(w.Cameras, ask.Camera):
		return "", eyeNotInWord(ask.Camera.Name(), w.Names(), len(w.Cameras))
	case ask.Allows != Play:
		return "", nil
	}
	title = w.title(ask)
	if title == "" {
		return "", titleNotInWord(ask.Title, w.Title)
	}
	if allowed := w.consoles(ask.Consoles); allowed != nil && !slices.Contains(allowed, ask.Console) {
		return "", code.Refusef(code.ConsoleNotInWord, "That word is for %s, not for %s.", text.List(allowed), text.Quote(ask.Console)).ToAgent("Open it there, or call ask_dad.")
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

// eyeNotInWord names the cameras that the word still allows, of the number that it bound.
func eyeNotInWord(asked string, allowed []string, bound int) *code.Refusal {
	why := code.Refusef(code.EyeNotInWord, "That word is for %s, not for %s.", text.List(allowed), text.Quote(asked))
	if bound == 0 {
		why = code.Refusef(code.EyeNotInWord, "That word named no camera, so it does not allow %s.", text.Quote(asked))
	} else if allowed == nil {
		why = code.Refusef(code.EyeNotInWord, "The camera of that word has since been removed or pointed elsewhere, so it does not allow %s.", text.Quote(asked))
	}
	return why.ToAgent("Call ask_dad with eye.")
}

// titleNotInWord names the title that the word is for, where it gives one.
func titleNotInWord(asked, given string) *code.Refusal {
	if given != "" {
		return code.Refusef(code.TitleNotInWord, "That word is for %s, not %s.", text.Quote(given), text.Quote(asked)).ToAgent("Open that title, or call ask_dad.")
	}
	return code.Refusef(code.TitleNotInWord, "%s is not a title in that message.", text.Quote(asked)).ToAgent("Give the game's whole name as it stands there, or call ask_dad.")
}

const askAgain = "Ask " + text.Owner + " again with ask_dad."
