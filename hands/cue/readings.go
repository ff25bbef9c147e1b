package cue

import "time"

// BlindAfter is how long a program that needs cues may go without a trustworthy frame.
const BlindAfter = time.Second

// A Reading is a cue's answer.
type Reading struct {
	Value float64     `json:"value"`
	True  bool        `json:"true"`
	At    *[2]float64 `json:"at,omitempty"` // The cue found this place, in fractions of the frame.

	Mirrored bool   `json:"mirrored,omitempty"` // The patch that was found there faces the other way.
	Parts    []Part `json:"parts,omitempty"`    // A cue that combines others has one for each of its Leaves.
}

// An Arming says, for each cue of a set, whether it is read. 0 is off. Any other
// number is a turn: a new one starts the cue afresh, with a new baseline for
// changed and new clocks for still_ms and for_ms.
type Arming [MaxCues]uint32

// FreshFor is the greatest age of a frame, once it has been read, at which a program may act on it.
const FreshFor = 200 * time.Millisecond

// Readings are a set's answers at one moment. Nobody changes them once they are handed on.
type Readings struct {
	Arrived time.Time     // The frame's last packet came then. With no new frame, it is the time of reading.
	Turns   Arming        // Each cue was read under this turn. With 0, or a turn that is over, it has no answer.
	Cues    []Reading     // These are in the order of the set.
	Pending [MaxCues]bool // Only its for_ms keeps the cue from being true.
	Blind   bool          // There has been no trustworthy frame for BlindAfter, so nothing was read.
}
