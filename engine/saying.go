package engine

import (
	"cmp"
	"strings"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/games"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

const (
	maxWordLength     = 500
	maxCoachingLength = 1000
)

// Saying is a message from the owner, and what it allows.
type Saying struct {
	Text    string
	Allows  string // "play", "eyes", "clip", or empty for coaching
	Minutes int    // 0 is play_default_minutes

	// These are for play. If left out, the console and the title are those that the text names.
	Console, Title  string
	WholeController bool

	// These are for eyes. If Eye is left out, the cameras are those that the text names, or the only
	// one.
	Eye    string
	Record bool // it allows a watch too
}

// A checkedWord is a message as it is stored, and the cameras that it allows.
type checkedWord struct {
	store.Word
	Cameras consent.Binding
}

// checkWord checks a message as it was typed, and refuses anyone but the owner.
func (e *Engine) checkWord(by Actor, s Saying) (w checkedWord, err error) {
	w.Word = store.Word{At: store.Now(), Actor: by.who.Label, Text: text.Clean(s.Text), Folded: text.Fold(s.Text)}
	allows := text.Fold(s.Allows)
	switch {
	case !by.who.May(access.Say):
		return w, access.OwnerOnly()
	case w.Text == "":
		return w, code.Refusef(code.BadArgs, "text is missing: write the message.")
	case s.Minutes < 0 || s.Minutes > settings.MaxMinutes:
		return w, code.CheckRange("minutes", &s.Minutes, 1, settings.MaxMinutes)
	case allows == "" || allows == "none":
		return w, code.CheckLength("The message", w.Text, maxCoachingLength)
	}
	if err := code.CheckLength("A message that allows something", w.Text, maxWordLength); err != nil {
		return w, err
	}
	values := e.gate.Settings()
	w.Allows, w.Minutes = allows, min(cmp.Or(s.Minutes, values.PlayDefaultMinutes), gate.Limit(values, allows))
	switch allows {
	case consent.Play:
		err = e.bindPlay(&w, s)
	case consent.Eyes:
		err = e.bindEyes(&w, s)
	case consent.Clip:
		w.Minutes = 0
	default:
		err = code.Refusef(code.BadArgs, "allows takes play, eyes, clip or nothing, not %s.", text.Quote(s.Allows))
	}
	return w, err
}

func (e *Engine) bindPlay(w *checkedWord, s Saying) error {
	w.Title, w.WholeController = text.Line(s.Title), s.WholeController
	if text.Line(s.Console) != "" {
		console, err := e.consoles.Find(s.Console)
		if err != nil {
			return err
		}
		w.Console = console.Name
	}
	return code.CheckLength("title", w.Title, games.MaxTitle)
}

func (e *Engine) bindEyes(w *checkedWord, s Saying) error {
	if text.Line(s.Eye) == "" {
		w.Cameras = consent.Bind(w.Text, e.eyes.Cameras())
	} else if eye, err := e.eyes.FindCamera(s.Eye); err != nil {
		return err
	} else {
		w.Cameras = consent.Binding{Cameras: []*consent.Camera{eye.Camera}, Chosen: true}
	}
	w.Eye, w.Record = strings.Join(w.Cameras.Names(), ", "), s.Record
	return nil
}
