package cue

import "time"

// BlindAfter is how long a program that needs cues may go without a trustworthy frame.
const BlindAfter = time.Second

// Readings are a set's answers at one moment. Nobody changes them once they are handed on.
type Readings struct {
	Arrived time.Time     // of the frame's last packet; with no new frame, the time of reading
	Turns   Arming        // under which each was read: 0, or a turn that is over, is no answer
	Cues    []Reading     // by the cue's place in the set
	Pending [MaxCues]bool // only its for_ms keeps the cue from being true
	Blind   bool          // there has been no trustworthy frame for BlindAfter, and nothing was read
}
