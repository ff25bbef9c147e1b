package info

import (
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// Pause says whether the game is paused, and how the hands know. Every reader gets its Words.
type Pause struct {
	State    string `json:"state"` // "paused", "running" or "unsure"
	Evidence string `json:"evidence"`
	UnseenMS int64  `json:"unseen_ms"`         // game time that no picture shows
	Pending  bool   `json:"pending,omitempty"` // a pause is yet to be pressed or judged
}

// PauseOf is nil while nothing has been asked or learned of the pause.
func PauseOf(v session.View) *Pause {
	if v.Pause.State == "" {
		return nil
	}
	return &Pause{v.Pause.State, v.Pause.Evidence, v.Pause.Unseen.Milliseconds(), v.PausePending}
}

// Is reports whether the pause is known, and in that state.
func (p *Pause) Is(state string) bool { return p != nil && p.State == state }

// Words name the state, alike in the agent's summary, on the page and on the overlay.
func (p *Pause) Words() string {
	switch {
	case p == nil:
		return ""
	case p.State == wire.GamePaused:
		return "Game paused"
	case p.Pending:
		return "Pausing"
	case p.State == wire.GameUnsure:
		return "Unsure, maybe NOT paused"
	}
	return "Game running"
}

// GameLeft says in a sentence how a game was left. It is empty if the state is.
func GameLeft(state string) string {
	return map[string]string{
		wire.GamePaused:  "The game was left paused.",
		wire.GameRunning: "The game was left running.",
		wire.GameUnsure:  "Oriel is unsure of the pause, so the game may have been left running.",
	}[state]
}

// GameAtEnd is GameLeft for a session that has ended, and has taken a practice game with it.
func GameAtEnd(console, state string) string {
	if console != Practice || state == "" {
		return GameLeft(state)
	}
	return "The practice game ended with the session" +
		text.When(state != wire.GamePaused, ", where a real one would have been left running") + "."
}

// WhyCutOff puts CutOff into words for the owner.
func (p *Playing) WhyCutOff(agent string) string {
	return map[string]string{
		stoprules.BySilence: agent + " fell silent",
		stoprules.ByHangUp:  agent + "'s program left",
		stoprules.ByLeaving: agent + "'s program left",
		stoprules.ByStore:   "an input could not be recorded",
		stoprules.ByManual:  "Oriel was switched to Manual",
		wire.RanBlind:       "the cues had no picture to read",
		wire.RanHoldLimit:   "a control was held past the limit",
		wire.RanLease:       "Oriel was held up for over a second",
		wire.RanLinkLost:    "the link to the console dropped",
		wire.CodeExpired:    "the time is running out",
	}[p.CutOff]
}
