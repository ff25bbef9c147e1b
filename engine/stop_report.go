package engine

import (
	"fmt"
	"time"

	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
)

const unconfirmed = "The console did not confirm that the controller was let go. Check that nothing is held on it."

const notKept = "WARNING: nothing can be written to the data folder, so a restart would undo this."

// A stopKind says which stop was pressed.
type stopKind int

const (
	stopAll stopKind = iota
	stopPlay
	stopInput
	stopManual
	stopSwitch
	stopEyes
	stopWatch
	stopPark
	stopOneEye
)

// A stopReport is what one press of a stop did.
type stopReport struct {
	Kind        stopKind
	Already     bool // Manual or the stop switch was on before the press
	LetGo       bool
	EndedPlay   bool
	ClosedEyes  bool
	EndedWatch  bool
	Recording   string // what Stop recording did about the recording of play
	GaveUp      string // the console or eye that was still opening
	Game        string // a sentence on how the stop left the game
	Unconfirmed bool
	NotKept     bool // the disk took neither its row nor the note beside the database
	Voided      gate.Voided
	Left        time.Duration  // the time left in a session that stays open
	LastEnd     *stoprules.End // how the last session ended, if none was open
	Parkings    []eyes.Parking // nil until the cameras have been called
}

// Summary words the report. A stranger reads no name of a console, a camera or a session.
func (s stopReport) Summary() text.Message {
	t := text.Say("%s", s.whatItDid())
	if s.Unconfirmed && s.Kind <= stopSwitch {
		t.All += " WARNING: the console has not confirmed the release, and may still hold the last input."
		t = t.ToOwner("Check it, or pick up its own controller.")
	}
	t.All = text.Sentences(t.All, s.Game, text.When(s.NotKept, notKept))
	switch s.Kind {
	case stopManual:
		t = t.ToAgent("Only " + text.Owner + " can switch back.")
	case stopPark:
		t = s.parked(t)
	}
	if s.LastEnd != nil {
		t = t.ToBoth(s.LastEnd.Sentence())
	}
	return t.ToBoth(text.When(s.GaveUp != "", "Gave up opening "+s.GaveUp+".")).
		ToBoth(text.When(s.Voided != gate.Voided{}, s.Voided.Row()))
}

func (s stopReport) whatItDid() string {
	ended := "Let go and ended play."
	if s.Unconfirmed {
		ended = "Ended play."
	}
	ended = text.Sentences(text.When(s.EndedPlay, ended), text.When(s.ClosedEyes, "Closed the eyes."))
	switch {
	case s.Kind == stopManual && s.Already:
		return "Oriel was already in Manual."
	case s.Kind == stopManual && s.Unconfirmed:
		return switchedToManual
	case s.Kind == stopManual:
		return "Switched to Manual and let go."
	case s.Kind == stopSwitch && s.Already:
		return "The stop switch was already on."
	case s.Kind == stopSwitch:
		return text.Sentences("The stop switch is on.", ended)
	case s.Kind == stopInput && s.LetGo && s.Unconfirmed:
		return "Sent neutral."
	case s.Kind == stopInput && s.LetGo:
		return text.StatusLine("Let go", "holding nothing", text.TimeLeft(s.Left, true))
	case s.Kind == stopOneEye && s.EndedWatch:
		return "Stopped recording, and closed that eye."
	case s.Kind == stopOneEye && s.ClosedEyes:
		return "Closed that eye."
	case s.Recording != "":
		return s.Recording
	case s.Kind == stopWatch && s.EndedWatch:
		return "Stopped recording."
	case ended != "":
		return ended
	}
	const noPlay, noEye = "No play session was open.", "No eye was open."
	return map[stopKind]string{
		stopAll: "Nothing was open.", stopPlay: noPlay, stopInput: noPlay, stopEyes: noEye, stopPark: noEye,
		stopWatch: "Nothing was recording.", stopOneEye: "That eye was not open.",
	}[s.Kind]
}

func (s stopReport) parked(t text.Message) text.Message {
	if len(s.Parkings) == 0 {
		return t.ToBoth(text.When(s.Parkings != nil, "There are no eyes."))
	}
	answered := 0
	for _, p := range s.Parkings {
		if p.Answered {
			answered++
		}
		t = t.ToBoth(p.Row())
	}
	t.All += fmt.Sprintf(" Cameras parked: %d of %d.", answered, len(s.Parkings))
	return t
}
