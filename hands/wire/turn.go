package wire

import (
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
)

// A Turn takes over the controller: it resumes the game, runs a program, takes a picture and
// pauses. The hands report on it as it goes, and answer it with one Outcome.
type Turn struct {
	ID      uint64
	Epoch   Epoch
	GameIs  string       `json:",omitzero"`  // the agent's word for the state: GamePaused or GameRunning
	Resume  *pad.Program `json:",omitempty"` // pressed first if the game is paused; nil stays in the menu
	Program pad.Program
	Pause   *pad.Program `json:",omitempty"` // pressed as the program ends; nil leaves the game running

	Picture *Look         `json:",omitempty"`
	Moments int           `json:",omitzero"` // frames to keep for the picture, spread over the steps
	Within  time.Duration `json:",omitzero"` // of the turn's arrival, the picture stops waiting for its until
}

// Valid reports whether each of the turn's programs is within its limits.
func (t Turn) Valid() bool {
	macro := func(p *pad.Program) bool { return p == nil || p.Valid() && p.Duration() <= pad.MaxPause }
	return t.Program.Valid() && macro(t.Resume) && macro(t.Pause)
}

// An Outcome is the last word on a Turn, but for what a keep or a hold goes on to do.
type Outcome struct {
	ID      uint64
	Presses Presses
	Pause   Pause
	Seen    *Seen    `json:",omitempty"` // if the turn asked for a picture
	Failure *Failure `json:",omitempty"` // the turn was refused, and nothing of it ran
}

// PausedCue is the playbook's cue that is true in the pause menu. The hands read it from now on,
// in turns and between them.
type PausedCue struct{ Cue *cue.Cue }

// How a turn's steps ended.
const (
	RanDone      = string(pad.Done)
	RanTakenOver = "taken_over"
	RanReleased  = "let_go"
	RanHoldLimit = "hold_limit"
	RanLease     = "heartbeat_lost"
	RanLinkLost  = "link_lost"
	RanExpiring  = CodeExpired // the session is about to end, and the game is to be left paused
	RanDropped   = "dropped"   // never started: an older epoch, no link, or the owner is driving

	RanAborted  = string(pad.Aborted)
	RanTimedOut = string(pad.TimedOut)
	RanBlind    = string(pad.Blind)
)

// Ran says how far a turn's steps have got. Its times count from their start, after the resume.
type Ran struct {
	ID      uint64
	Ending  string
	Elapsed time.Duration
	Screen  string // since the steps began, as far as has been seen
	Presses Presses

	Step          int         // the one that is running or was cut short, from 1; 0 when all finished, or none began
	Round, Rounds int         `json:",omitzero"` // of that step, if it has several
	HeldBack      pad.Buttons `json:",omitzero"` // what the guards have kept up
	Cues          []pad.Sense `json:",omitempty"`
}

// Fired is sent as each cue or reflex of a turn fires, also in its keep or hold.
type Fired struct {
	ID uint64
	pad.Event
	InResume bool `json:",omitzero"` // the macro resume timed out, so this cue and those of Ran are its own
}
