package pad

import (
	"slices"
	"time"

	"oriel/hands/cue"
)

// The first maxSenses places each keep a Sense of their own. Later steps share one for each cue.
const (
	maxSenses  = 64
	laterSteps = "later steps"
)

// A Sense is what one cue has read at one place in a program, over all the rounds of that place.
type Sense struct {
	Cue             CueNumber
	Where           string `json:",omitzero"` // such as "step 2.1, until"; empty for the cue's entry in Program.Places
	cue.Reading            // the latest
	Read            bool   `json:",omitzero"` // ever
	Lowest, Highest float64
	Ranges          []cue.PartRange `json:",omitzero"` // of the cues that it combines
	Steered         Steered         `json:",omitzero"`

	part part
}

func (s *Sense) take(reading cue.Reading) {
	if !s.Read {
		s.Lowest, s.Highest = reading.Value, reading.Value
	}
	s.Reading, s.Read, s.Ranges = reading, true, cue.Widen(s.Ranges, reading.Parts)
	s.Lowest, s.Highest = min(s.Lowest, reading.Value), max(s.Highest, reading.Value)
}

// A part of a program is its steps, a reflex by its number, or its abort_if. Senses are
// listed in this order.
type part int

const (
	inSteps   part = 0
	inAbortIf part = MaxReflexes + 1
)

// senses keeps the readings of a program's cues. Each arming of a cue has a number of its own, its
// turn, so a reading that was on its way from the step before does not count.
type senses struct {
	all    []*Sense
	cues   [cue.MaxCues]asked
	arming cue.Arming
	turns  uint32
	// Unless more readings come, steering stops following the last ones at this time. It is Never
	// once that has passed.
	lapseAt time.Duration
}

// asked is the state of a cue since it was last armed.
type asked struct {
	*Sense
	fresh   bool // it has been read in that turn, and the turn is not over
	pending bool // it has been passing since the turn began, but not yet for its for_ms
}

func (s *senses) arm(n CueNumber, in part, where string) {
	if n != 0 {
		s.turns++
		s.arming[n-1], s.cues[n-1] = s.turns, asked{Sense: s.at(n, in, where)}
	}
}

// handOn gives a cue's turn, and its reading, to another place.
func (s *senses) handOn(n CueNumber, in part, where string) {
	asked, next := &s.cues[n-1], s.at(n, in, where)
	if asked.fresh {
		next.take(asked.Reading)
	}
	asked.Sense = next
}

func (s *senses) at(n CueNumber, in part, where string) *Sense {
	switch i := slices.IndexFunc(s.all, func(sense *Sense) bool { return sense.Cue == n && sense.Where == where }); {
	case i >= 0:
		return s.all[i]
	case len(s.all) >= maxSenses && where != laterSteps && where != "":
		return s.at(n, in, laterSteps)
	}
	s.all = append(s.all, &Sense{Cue: n, Where: where, part: in})
	return s.all[len(s.all)-1]
}

func (s *senses) disarm(n CueNumber) {
	if n != 0 {
		s.arming[n-1], s.cues[n-1].fresh = 0, false
	}
}

func (s *senses) disarmAll() {
	for i := range s.cues {
		s.disarm(CueNumber(i + 1))
	}
}

func (s *senses) needed() bool { return s.arming != cue.Arming{} }

func (s *senses) take(readings cue.Readings) {
	for i, reading := range readings.Cues {
		if s.arming[i] != 0 && readings.Turns[i] == s.arming[i] {
			s.cues[i].take(reading)
			s.cues[i].fresh, s.cues[i].pending = true, readings.Pending[i] && (s.cues[i].pending || !s.cues[i].fresh)
		}
	}
}

// undecided is true until it is known whether a cue was true at the start of its turn.
func (s *senses) undecided(n CueNumber) bool { return n != 0 && (!s.cues[n-1].fresh || s.pending(n)) }

func (s *senses) pending(n CueNumber) bool { return n != 0 && s.cues[n-1].pending }

func (s *senses) holds(n CueNumber) bool { return n != 0 && s.cues[n-1].fresh && s.cues[n-1].True }

func (s *senses) place(n CueNumber) (at [2]float64, seen bool) {
	if s.lapseAt == Never || !s.holds(n) || s.cues[n-1].At == nil {
		return at, false
	}
	return *s.cues[n-1].At, true
}

func (s *senses) list() (list []Sense) {
	for _, sense := range s.all {
		list = append(list, *sense)
	}
	slices.SortStableFunc(list, func(a, b Sense) int { return int(a.part - b.part) })
	return list
}
