package pad

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"oriel/hands/cue"
)

// The limits of a sequence.
const (
	MaxSteps    = 1000
	MaxExpanded = 2000 // This counts the steps anywhere in it, with each use of a macro written out.
	MaxNesting  = 6    // So many repeats and macros may be inside one another.
	MaxDuration = 120 * time.Second
	MaxKeep     = 5 * time.Second
	MaxPause    = 10 * time.Second // This bounds each of the macros pause and resume.
	MaxReflexes = 8
	MaxSnaps    = 5
	maxTimes    = 1000
	maxMS       = int(MaxDuration / time.Millisecond)
)

// These say what becomes of the last step.
const (
	endRelease = "release"
	endKeep    = "keep"
	endHold    = "hold"
	endPause   = "pause"
)

// A Step is the whole controller for a time; what it leaves out is neutral.
type Step struct {
	MS         *int        `json:"ms,omitempty" jsonschema:"Its length. With until, its time limit; with tap, each press (80)."`
	Buttons    []string    `json:"buttons,omitempty" jsonschema:"Held: cross circle square triangle up down left right l1 r1 l2 r2 l3 r3 options create touchpad ps."`
	LeftStick  []float64   `json:"left_stick,omitempty" jsonschema:"[x, y], -1 to 1. [0, -1] is up, [1, 0] right."`
	RightStick []float64   `json:"right_stick,omitempty" jsonschema:"Like left_stick."`
	L2         *float64    `json:"l2,omitempty" jsonschema:"Trigger travel, from 0 to 1."`
	R2         *float64    `json:"r2,omitempty" jsonschema:"Like l2."`
	Touch      [][]float64 `json:"touch,omitempty" jsonschema:"Up to two fingers, each [x, y] from 0 to 1."`
	Tilt       []float64   `json:"tilt,omitempty" jsonschema:"[roll, pitch] in degrees; positive is right, and away from you."`
	Shake      bool        `json:"shake,omitempty" jsonschema:"Shake the controller."`
	RampMS     int         `json:"ramp_ms,omitempty" jsonschema:"Glide sticks and tilt from where they are over this long."`
	Tap        string      `json:"tap,omitempty" jsonschema:"A button to press and release; the rest stays held."`
	Times      int         `json:"times,omitempty" jsonschema:"How often to tap, repeat or run the macro (1)."`
	GapMS      *int        `json:"gap_ms,omitempty" jsonschema:"With tap, the rest after each press (120)."`

	Until  *cue.Cue `json:"until,omitempty" jsonschema:"A cue that ends the step; else the sequence ends as timed_out."`
	OrGoOn bool     `json:"or_go_on,omitempty" jsonschema:"Go on when until times out."`
	Steer  *Steer   `json:"steer,omitempty" jsonschema:"On every frame, a stick becomes gain × (the cue's place − aim)."`
	Repeat Steps    `json:"repeat,omitempty" jsonschema:"Steps to run, times over or until the cue."`
	Macro  string   `json:"macro,omitempty" jsonschema:"A name in the playbook."`
	Snap   bool     `json:"snap,omitempty" jsonschema:"Add the frame at this step's end to the picture, up to 5."`
}

// Steps is a list within a sequence. It has a name so that a schema can refer back to Step there.
type Steps []Step

// A Reflex is steps that run whenever a cue is true.
type Reflex struct {
	When       *cue.Cue `json:"when" jsonschema:"A cue."`
	Do         Steps    `json:"do" jsonschema:"Steps. Only the controls that they name override the sequence's."`
	CooldownMS *int     `json:"cooldown_ms,omitempty" zero:"counts" jsonschema:"The rest after its steps (200)."`
	Times      int      `json:"times,omitempty" jsonschema:"Fire at most this often."`
}

// A Sequence is a plan for the controller, as a player writes it.
type Sequence struct {
	Steps    []Step   `json:"steps" jsonschema:"Each is the whole controller; what it leaves out is neutral. Up to 1000 and 120 s."`
	Reflexes []Reflex `json:"reflexes,omitempty" jsonschema:"Up to 8, live through the steps and a keep or hold. The first wins."`
	AbortIf  *cue.Cue `json:"abort_if,omitempty" jsonschema:"A cue, such as a death screen, that lets go and ends the sequence."`
	Collect  *cue.Box `json:"collect,omitempty" jsonschema:"A box. Each different, settled view of it comes back tiled."`
	End      string   `json:"end,omitempty" jsonschema:"release (default), keep or hold the last step, or pause the game until your next play."`
	KeepMS   int      `json:"keep_ms,omitempty" jsonschema:"With end keep, at most 5000 (the default)."`
}

// Pauses says whether the game is to be paused when the sequence ends.
func (s Sequence) Pauses() bool { return fold(s.End) == endPause }

// Compile is Playbook.Compile for a game that has no playbook.
func (s Sequence) Compile() (Program, error) { return Playbook{}.Compile(s) }

func (s Sequence) ending() (Program, error) {
	const example = `"end": "keep", "keep_ms": 2000`
	switch end := fold(s.End); end {
	case endKeep:
		if s.KeepMS < 0 || s.KeepMS > int(MaxKeep.Milliseconds()) {
			return Program{}, mistake("keep_ms", example, "%d is outside 1 to 5000; for longer, end with hold", s.KeepMS)
		}
		return Program{Keep: cmp.Or(millis(s.KeepMS), MaxKeep)}, nil
	case "", endRelease, endHold, endPause:
		if end == "" && s.KeepMS != 0 { // Beside an end that is named, it is only a filled-in default.
			return Program{}, mistake("keep_ms", example, "it goes only with the end keep")
		}
		return Program{Hold: end == endHold}, nil
	}
	return Program{}, mistake("end", example, "%s is not release, keep, hold or pause", cue.Quote(s.End))
}

func mistake(field, example, format string, args ...any) error {
	return errors.New(field + ": " + fmt.Sprintf(format, args...) + ". Example: " + example)
}

func millis(ms int) time.Duration { return time.Duration(ms) * time.Millisecond }
