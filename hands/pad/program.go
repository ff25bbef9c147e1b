package pad

import (
	"time"

	"oriel/hands/cue"
)

// A Program is a checked Sequence, resolved to controller states. Its macros
// are written out, and its cues hold no names.
type Program struct {
	Moves []Move // one for each step

	Keep time.Duration `json:",omitzero"` // how long the last move stays after its time
	Hold bool          `json:",omitzero"` // or it stays until the next input

	// Awaits keeps the reflexes and AbortIf armed after the steps, until Player.Finish.
	Awaits bool `json:",omitzero"`

	Cues     []cue.Cue  `json:",omitempty"`
	Places   []string   `json:"-"` // where each is first asked, such as "step 2, until"
	AbortIf  CueNumber  `json:",omitzero"`
	Reflexes []Response `json:",omitempty"`
	Collect  *cue.Box   `json:",omitempty"`
}

// A CueNumber is a place in Program.Cues, counted from 1. Zero is no cue.
type CueNumber int

// A Move is one resolved step. With Tap, that button goes down for For and up
// for Gap, Times over, on top of State. With Repeat, those moves run Times over,
// and State and Steer are what they have inherited.
type Move struct {
	State State
	For   time.Duration
	Ramp  time.Duration `json:",omitzero"`
	Tap   Buttons       `json:",omitzero"`
	Times int           `json:",omitzero"`
	Gap   time.Duration `json:",omitzero"`

	Repeat []Move `json:",omitempty"`
	Macro  string `json:",omitempty"` // where Repeat came from

	Until CueNumber `json:",omitzero"`
	GoOn  bool      `json:",omitzero"` // when Until does not come
	Steer Steering  `json:",omitzero"`
	Snap  bool      `json:",omitzero"`
}

// A Response is a resolved Reflex.
type Response struct {
	When     CueNumber
	Moves    []Move
	Controls Controls // those that its steps name
	Cooldown time.Duration
	Times    int `json:",omitzero"` // 0 is no limit
}

// length is the longest that the move can take.
func (m Move) length() time.Duration {
	switch {
	case m.Repeat != nil:
		return time.Duration(m.Times) * lengthOf(m.Repeat)
	case m.Tap != 0:
		return time.Duration(m.Times) * (m.For + m.Gap)
	}
	return m.For
}

func lengthOf(moves []Move) (total time.Duration) {
	for _, move := range moves {
		total += move.length()
	}
	return total
}

// Duration is the longest that the steps take.
func (p Program) Duration() time.Duration { return lengthOf(p.Moves) }

// Held is every button that the program could ever press, triggers included.
func (p Program) Held() Buttons {
	held := heldBy(p.Moves)
	for _, reflex := range p.Reflexes {
		held |= heldBy(reflex.Moves)
	}
	return held
}

func heldBy(moves []Move) (held Buttons) {
	for _, move := range moves {
		held |= move.State.Held() | move.Tap | heldBy(move.Repeat)
	}
	return held
}

// Snaps is the most pictures that the steps can ask for.
func (p Program) Snaps() int { return snapsOf(p.Moves) }

func snapsOf(moves []Move) (snaps int) {
	for _, move := range moves {
		snaps += move.Times * snapsOf(move.Repeat)
		if move.Snap {
			snaps++
		}
	}
	return snaps
}

// Steady reports whether the program holds one state from start to end.
func (p Program) Steady() bool {
	if len(p.Moves) != 1 || p.Reflexes != nil {
		return false
	}
	only := p.Moves[0]
	return only.Tap == 0 && only.Repeat == nil && (only.Until == 0 || only.State == State{}) && only.Steer == Steering{}
}
