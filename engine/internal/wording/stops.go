package wording

import (
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
)

// EndDetail says a reason for ending in a sentence.
func EndDetail(reason string) string {
	return map[string]string{
		stoprules.StopPressed:      "Stop was pressed.",
		stoprules.OnAirOff:         "On Air went off.",
		stoprules.Expired:          "Its time ran out.",
		stoprules.StopSwitch:       "The stop switch is on.",
		stoprules.StopSwitchUnread: "The stop switch could not be read for 30 seconds.",
		stoprules.EngineStopped:    "Oriel was shut down.",
		stoprules.Closed:           "The agent finished.",
	}[reason]
}

// The details of the ends that no reason explains by itself.
const (
	StoppedBeforeOpen = "A stop came before it had opened."
	HandsSilent       = "The hands stopped answering."
	PipeClosed        = "The pipe to the hands was closed."
	CheckGivenUp      = "The check was given up."
)

func HandsDied(err error) string { return "The hands ended without a word: " + err.Error() + "." }

// An End is how a session ended.
type End struct{ Reason, Detail string }

func (end End) sentence() string {
	if end.Reason == stoprules.Closed {
		return "The session ended (closed)."
	}
	return fmt.Sprintf("The session ended (%s): %s", end.Reason, text.Clip(end.Detail, 160))
}

func (end End) Play(title, console string) string {
	return fmt.Sprintf("Ended “%s” on %s (%s). %s", title, console, end.Reason, end.Detail)
}

func (end End) Eye(name string) string {
	return fmt.Sprintf("Closed the eye %s (%s). %s", name, end.Reason, end.Detail)
}

func (end End) Watch(eye string) string {
	return fmt.Sprintf("Stopped recording %s (%s). %s", eye, end.Reason, end.Detail)
}

// The rows of the standing stops and of releases.
const (
	SwitchedToManual = "Switched to Manual."
	HandedBack       = "Handed the controls back from Manual."
	TurnedSwitchOn   = "Turned the stop switch on."
	TurnedSwitchOff  = "Turned the stop switch off."
	WasNotOn         = "It was not on."
	NotLifted        = "A stop came at that moment, so it was not lifted."
	Declined         = "Declined."

	LetGo            = "Let go of the controller."
	Unconfirmed      = "The console did not confirm that the controller was let go. Check that nothing is held on it."
	ConfirmedLate    = "The console has now confirmed that the controller was let go."
	UnconfirmedCrash = "The hands let go by themselves when Oriel stops, but it was not there to hear them confirm it."
)

// Voided counts what a stop made unusable.
type Voided struct {
	Words    int `json:"words"`
	Requests int `json:"requests"`
}

func (v Voided) Row() string {
	return "The stop voided " + joined(" and ", []string{when(v.Words > 0, count(v.Words, "unused word")), when(v.Requests > 0, count(v.Requests, "request"))}) + "."
}

// A StopKind says which stop was pressed.
type StopKind int

const (
	StopAll StopKind = iota
	StopPlay
	StopInput
	StopManual
	StopSwitch
	StopEyes
	StopWatch
	StopPark
	StopOneEye
)

// A Stop is what one press of a stop did.
type Stop struct {
	Kind        StopKind
	Already     bool // Manual or the switch stood before
	LetGo       bool
	EndedPlay   bool
	ClosedEyes  bool
	EndedWatch  bool
	Recording   PlayRecording
	GaveUp      string // the console or eye that was still opening
	Unconfirmed bool
	NotKept     bool // the disk took neither its row nor the note beside the database
	Voided      Voided
	Left        time.Duration // of a session that stays
	LastEnd     *End          // where no session was open
	Parkings    []Parking     // nil until the cameras have been called
}

// A Parking is one camera's answer to being parked.
type Parking struct {
	Eye       string `json:"eye"`
	Answered  bool   `json:"answered"`
	Trouble   string `json:"trouble,omitempty"`
	NoAddress bool   `json:"no_address,omitempty"`
}

const NoParkAddress = "It has no park address, so it was not turned away."

func (p Parking) Row() string {
	if p.Answered {
		return "Parked " + p.Eye + "."
	} else if p.NoAddress {
		return p.Eye + " has no park address, and may still face the room."
	}
	return p.Eye + " did not park."
}

const NotKept = "WARNING: nothing can be written to the data folder, so a restart would undo this."

// Summary names no console, camera or session to a stranger.
func (s Stop) Summary() Text {
	t := say("%s", s.deed())
	if s.Unconfirmed && s.Kind <= StopSwitch {
		t.all += " WARNING: the console has not confirmed the release, and may still hold the last input."
		t = t.toOwner("Check it, or pick up its own controller.")
	}
	t.all = sentences(t.all, when(s.NotKept, NotKept))
	switch s.Kind {
	case StopManual:
		t = t.toAgent("Only " + owner + " can switch back.")
	case StopPark:
		t = s.parked(t)
	}
	if s.LastEnd != nil {
		t = t.private(s.LastEnd.sentence())
	}
	return t.private(when(s.GaveUp != "", "Gave up opening "+s.GaveUp+".")).private(when(s.Voided != Voided{}, s.Voided.Row()))
}

func (s Stop) deed() string {
	ended := "Let go and ended play."
	if s.Unconfirmed {
		ended = "Ended play."
	}
	ended = sentences(when(s.EndedPlay, ended), when(s.ClosedEyes, "Closed the eyes."))
	switch {
	case s.Kind == StopManual && s.Already:
		return "Oriel was already in Manual."
	case s.Kind == StopManual && s.Unconfirmed:
		return SwitchedToManual
	case s.Kind == StopManual:
		return "Switched to Manual and let go."
	case s.Kind == StopSwitch && s.Already:
		return "The stop switch was already on."
	case s.Kind == StopSwitch:
		return sentences("The stop switch is on.", ended)
	case s.Kind == StopInput && s.LetGo && s.Unconfirmed:
		return "Sent neutral."
	case s.Kind == StopInput && s.LetGo:
		return statusLine("Let go", "holding nothing", timeLeft(s.Left, true))
	case s.Kind == StopOneEye && s.EndedWatch:
		return "Stopped recording, and closed that eye."
	case s.Kind == StopOneEye && s.ClosedEyes:
		return "Closed that eye."
	case s.Recording != "":
		return string(s.Recording)
	case s.Kind == StopWatch && s.EndedWatch:
		return "Stopped recording."
	case ended != "":
		return ended
	}
	const noPlay, noEye = "No play session was open.", "No eye was open."
	return map[StopKind]string{
		StopAll: "Nothing was open.", StopPlay: noPlay, StopInput: noPlay, StopEyes: noEye, StopPark: noEye, StopWatch: "Nothing was recording.",
		StopOneEye: "That eye was not open.",
	}[s.Kind]
}

func (s Stop) parked(t Text) Text {
	if len(s.Parkings) == 0 {
		return t.private(when(s.Parkings != nil, "There are no eyes."))
	}
	answered := 0
	for _, p := range s.Parkings {
		if p.Answered {
			answered++
		}
		t = t.private(p.Row())
	}
	t.all += fmt.Sprintf(" Cameras parked: %d of %d.", answered, len(s.Parkings))
	return t
}

// The signals.

func SignalReads(onAir bool, reading, trouble string) string {
	name := "The outside stop switch"
	if onAir {
		name = "On Air"
	}
	if trouble != "" {
		return name + " cannot be read: " + trouble
	}
	return name + " reads " + reading + "."
}

const ReadSignalsAgain = "Read the outside signals again."

func TurnedOnAir(reading string) string { return "Turned On Air " + reading + "." }
func OnAirIs(reading string) string     { return "On Air is " + reading + "." }

func OnAirIsOutside(source string) *Refusal {
	return say("On Air is read from %s, not from this page.", source).refusal(code.BadArgs)
}

// The deploy guard.

const HeldForDeploy = "Held off new opens for a deploy."

func UnsafeInPlay(title, console string, until time.Time) *Refusal {
	return say("“%s” is being played on %s until %s (%s).", title, console, clockTime(until), until.UTC().Format(time.RFC3339)).refusal(code.NotSafe)
}

func UnsafeConnecting(title, console string) *Refusal {
	return say("“%s” is connecting on %s.", title, console).refusal(code.NotSafe)
}

func UnsafeInWatch(eye string, until time.Time) *Refusal {
	return say("A watch is recording %s until %s.", eye, clockTime(until)).refusal(code.NotSafe)
}

func OverrodeGuard(reason string, unsafe error) string {
	row := "Overrode the deploy guard: “" + reason + "”."
	if unsafe != nil {
		row += " " + unsafe.Error()
	}
	return row
}
