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
	Clip = "clip" // allows publishing a clip of play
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
	Console, Title string   // what is to be played, and where
	Consoles       []string // the names of all consoles, which the word's text may mention
	Camera         *Camera  // nil if the name is no eye's, which the caller refuses later
	Record         bool     // asks to record the camera, or to publish a clip of it
	Minutes        int      // 0 when it is left to the word
}

// Check returns the title as the owner wrote it, or the refusal of the first check that fails. A word
// that is older than life is stale.
func (w Word) Check(ask Ask, life time.Duration) (title string, err error) {
	switch {
	case w.Allows != ask.Allows && (ask.Allows != Clip || w.Allows != Eyes || !w.AllowsClip()):
		return "", code.Refusef(code.WordNotForThis, "That message is not marked as allowing %s.",
			text.When(ask.Allows == "clip", "a ")+ask.Allows).ToAgent("Ask " + text.Owner + " with ask_dad.")
	case ask.Record && !w.Record:
		return "", code.Refusef(code.WordNotForThis, "That message allows looking, and not recording or publishing.").
			ToAgent("Quote a word that has record, or call ask_dad with eye and record.")
	case w.Spent:
		return "", code.Refusef(code.WordSpent, "That word has already opened something.").ToAgent(askAgain)
	case w.Void || w.Age > life:
		return "", code.Refusef(code.WordStale, "That word is over %s old, was withdrawn, or a stop or a restart came after it.",
			text.Count(int(life.Minutes()), "minute")).ToAgent(askAgain)
	case ask.Minutes > w.Minutes:
		return "", code.Refusef(code.TooLong, "That word allows at most %s.", text.Count(w.Minutes, "minute")).
			ToAgent("Ask for that or less.")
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
		return "", code.Refusef(code.ConsoleNotInWord, "That word is for %s, not for %s.",
			text.List(allowed), text.Quote(ask.Console)).ToAgent("Open it there, or call ask_dad.")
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

// consoles lists the consoles that the word allows. It is nil if the word names none, and so allows any.
func (w Word) consoles(known []string) []string {
	if w.Console != "" {
		return []string{w.Console}
	}
	return named(text.Line(w.Text), known, locate)
}

// eyeNotInWord takes the cameras that the word still allows, and how many it allowed at first.
func eyeNotInWord(asked string, allowed []string, bound int) *code.Refusal {
	why := code.Refusef(code.EyeNotInWord, "That word is for %s, not for %s.", text.List(allowed), text.Quote(asked))
	if bound == 0 {
		why = code.Refusef(code.EyeNotInWord, "That word named no camera, so it does not allow %s.", text.Quote(asked))
	} else if allowed == nil {
		why = code.Refusef(code.EyeNotInWord,
			"The camera of that word has since been removed or pointed elsewhere, so it does not allow %s.", text.Quote(asked))
	}
	return why.ToAgent("Call ask_dad with eye.")
}

// titleNotInWord names the title that the word is for, where it gives one.
func titleNotInWord(asked, given string) *code.Refusal {
	if given != "" {
		return code.Refusef(code.TitleNotInWord, "That word is for %s, not %s.", text.Quote(given), text.Quote(asked)).
			ToAgent("Open that title, or call ask_dad.")
	}
	return code.Refusef(code.TitleNotInWord, "%s is not a title in that message.", text.Quote(asked)).
		ToAgent("Give the game's whole name as it stands there, or call ask_dad.")
}

const askAgain = "Ask " + text.Owner + " again with ask_dad."
