package pause

import (
	"encoding/json"
	"slices"
)

// A memory is what a Judge knows that outlives it.
type memory struct {
	Believed Belief
	Marks    marks // The present pause brought these.
	Menu     marks // A resume proved these to be the game's menu.
}

// marks are the details that a pause brought, and that stood still.
type marks struct {
	Edges    sketch
	Animated bool // Something else went on moving.
	clean    bool // Few of them can be scenery that came at the same time.
}

// New returns a Judge that starts from an earlier one's Memory, or from nothing. The first frames check it.
func New(stored []byte) *Judge {
	j := new(Judge)
	if json.Unmarshal(stored, &j.memory) != nil || !slices.Contains([]State{Paused, Unsure}, j.Believed.State) {
		j.Believed, j.Marks = Belief{State: Running}, marks{}
	} else {
		j.Believed.Evidence = "The last session left it so."
	}
	return j
}

// Memory is what the next session's Judge needs, in under 4 KB.
func (j *Judge) Memory() []byte {
	m := j.memory
	if j.press != nil {
		m.Believed = unanswered
	}
	stored, _ := json.Marshal(m) // nothing in it can fail
	return stored
}

const storedEdges = 400

// MarshalJSON keeps an even sample of the edges, at three bytes each.
func (s sketch) MarshalJSON() ([]byte, error) {
	var packed []byte
	for i := 0; i < len(s); i += len(s)/storedEdges + 1 {
		packed = append(packed, byte(s[i].At>>8), byte(s[i].At), byte(s[i].Step))
	}
	return json.Marshal(packed)
}

// UnmarshalJSON leaves out any edge that lies outside a view.
func (s *sketch) UnmarshalJSON(text []byte) error {
	var packed []byte
	err := json.Unmarshal(text, &packed)
	for ; len(packed) >= 3; packed = packed[3:] {
		if at := int(packed[0])<<8 | int(packed[1]); at < 2*cells {
			*s = append(*s, edge{uint16(at), int8(packed[2])})
		}
	}
	return err
}
