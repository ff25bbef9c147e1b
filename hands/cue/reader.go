package cue

import (
	"image"
	"time"
)

// A Moment is what cues are asked about.
type Moment struct {
	Frame  *image.YCbCr // It is 4:2:0, as video.Frame has it, and is read only during the call.
	Repeat bool         // The frame is that of the moment before, so what was measured on it stands.
	Time   time.Time
	Rumble float64 // This is the highest level since the moment before.
}

// A Reader reads one set of cues, moment after moment. It is not safe for concurrent use.
type Reader struct {
	nodes []*node
	turns Arming
	scene scene
}

// NewReader takes cues that have passed CheckSet. None is armed.
func NewReader(cues []Cue) *Reader {
	r := &Reader{scene: scene{meters: map[searchKey]meter{}}}
	for _, c := range cues {
		r.nodes = append(r.nodes, newNode(c, &r.scene))
	}
	return r
}

// Arm says which cues are read from now on. Those with a new turn start afresh at the next moment.
func (r *Reader) Arm(turns Arming) {
	for i, n := range r.nodes {
		if turns[i] != r.turns[i] {
			n.restart(true)
		}
	}
	r.turns = turns
}

// Interrupt notes a time in which nothing could be seen, which counts toward no still_ms or for_ms.
func (r *Reader) Interrupt() {
	for _, n := range r.nodes {
		n.restart(false)
	}
}

// Read answers the cues that are armed.
func (r *Reader) Read(m Moment) Readings {
	if !m.Repeat || r.scene.serial == 0 {
		r.scene.show(m.Frame)
	}
	r.scene.time, r.scene.rumble = m.Time, m.Rumble
	readings := Readings{Arrived: m.Time, Turns: r.turns, Cues: make([]Reading, len(r.nodes))}
	for i, n := range r.nodes {
		if r.turns[i] != 0 {
			readings.Cues[i] = n.read(&r.scene)
			readings.Pending[i] = n.pending()
			if n.parts != nil { // The name of the whole is left off, since every part would get it.
				for _, m := range n.marks(nil, "", n.last.True) {
					readings.Cues[i].Parts = append(readings.Cues[i].Parts, Part{m.Label, m.Value, m.True, m.Fired, m.Mirrored})
				}
			}
		}
	}
	return readings
}

// A Mark is what to draw for a cue that combines no others.
type Mark struct {
	Label string `json:"label"`
	Box   *Box   `json:"box,omitempty"`   // A cue that looks at no part of the picture has none.
	Match *Box   `json:"match,omitempty"` // A patch was found here.
	Reading
	Fired bool `json:"fired,omitempty"` // This means what it does in a Part.
}

// Marks show the armed cues as they were last read.
func (r *Reader) Marks() (marks []Mark) {
	for i := range r.nodes {
		if r.turns[i] != 0 {
			marks = append(marks, r.Parts(i)...)
		}
	}
	return marks
}

// Parts are the last readings of the cues that cue i combines, in the order of its Leaves.
func (r *Reader) Parts(i int) []Mark {
	n := r.nodes[i]
	return n.marks(nil, n.Name, n.parts != nil && n.last.True)
}
