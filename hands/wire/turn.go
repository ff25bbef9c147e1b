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
	GameIs  string       `json:",omitzero"`  // The agent may say that the state is GamePaused or GameRunning.
	Resume  *pad.Program `json:",omitempty"` // It is pressed first if the game is paused. With nil, she plays in the menu.
	Program pad.Program
	Pause   *pad.Program `json:",omitempty"` // It is pressed as the program ends. With nil, the game runs on.

	Picture *Look         `json:",omitempty"`
	Moments int           `json:",omitzero"` // The picture keeps so many frames, spread over the steps.
	Within  time.Duration `json:",omitzero"` // This long after the turn's arrival, the picture stops waiting for its until.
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
	Seen    *Seen    `json:",omitempty"` // It is set if the turn asked for a picture.
	Failure *Failure `json:",omitempty"` // The turn was refused, and nothing of it ran.
}

// PausedCue is the playbook's cue that is true in the pause menu. The hands read it from now on,
// in turns and between them.
type PausedCue struct{ Cue *cue.Cue }

// A turn's steps end in one of these ways.
const (
	RanDone      = string(pad.Done)
	RanTakenOver = "taken_over"
	RanReleased  = "let_go"
	RanHoldLimit = "hold_limit"
	RanLease     = "heartbeat_lost"
	RanLinkLost  = "link_lost"
	RanExpiring  = CodeExpired // The session is about to end, and the game is to be left paused.
	RanDropped   = "dropped"   // The turn never started, since its epoch was old, the link down or the owner driving.

	RanAborted  = string(pad.Aborted)
	RanTimedOut = string(pad.TimedOut)
	RanBlind    = string(pad.Blind)
)

// Ran says how far a turn's steps have got. Its times count from their start, after the resume.
// Those with no Ending come as the turn goes on, also through its pause. One with an Ending comes when
// the steps are over, and a second when an until, or a keep or hold with cues, is over too.
type Ran struct {
	ID      uint64
	Ending  string
	Elapsed time.Duration
	Screen  string // It says what the screen has been seen to do since the steps began.
	Presses Presses

	Step          int         // This step is running or was cut short, counted from 1. It is 0 if all finished, or none began.
	Round, Rounds int         `json:",omitzero"` // They are 0 unless that step has several rounds.
	HeldBack      pad.Buttons `json:",omitzero"` // The guards have kept these up.
	Cues          []pad.Sense `json:",omitempty"`
}

// Fired is sent as each cue or reflex of a turn fires, also in its keep or hold.
type Fired struct {
	ID uint64
	pad.Event
	InResume bool `json:",omitzero"` // The macro resume timed out, so this cue and those of Ran are its own.
}
