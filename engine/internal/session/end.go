package session

import (
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// consoleGivesUp is well past the time after which a console drops a silent client, and with it
// what was held.
const consoleGivesUp = 2 * time.Minute

// An End says how a session ended.
type End struct {
	Session int64      `json:"session,omitempty,string"`
	Console string     `json:"console"`
	Title   string     `json:"title"`
	Reason  string     `json:"reason"`
	Detail  string     `json:"detail"`
	By      string     `json:"by,omitempty"`
	At      store.Time `json:"at"`
	Release string     `json:"release,omitempty"` // It is "confirmed" or "unconfirmed" once the hands are gone.
	Game    string     `json:"game,omitempty"`    // It is "paused", "running" or "unsure", or empty if nothing was played.
}

// Unconfirmed reports that the console never acknowledged the letting go.
func (end End) Unconfirmed() bool { return end.Release == store.Unconfirmed }

// Crashed reports that At is only the last time at which the session is known to have been open.
func (end End) Crashed() bool { return end.Detail == store.EndedByCrash }

// Why is the reason for the end.
func (end End) Why() stoprules.End { return stoprules.End{Reason: end.Reason, Detail: end.Detail} }

// Refusal tells a later caller of the end.
func (end End) Refusal() error {
	return code.Refusef(code.SessionEnded, "%s", end.Why().Sentence()).
		ToAgent("Playing again takes " + text.Owner + "'s word: call ask_dad.").With(lastEnd{end})
}

type lastEnd struct {
	End End `json:"last_end"`
}

// MayStillHold reports that the console may yet hold the last input of a session that has ended.
func (end *End) MayStillHold() bool {
	return end != nil && end.Release != store.Confirmed && time.Since(end.At.Time) < consoleGivesUp
}
