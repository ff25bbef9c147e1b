package cue

import (
	"cmp"
	"image"
	"time"
)

// When a cue that gives neither above nor below is true.
var defaultAbove = map[Kind]float64{KindColor: 0.01, KindLike: 0.7, KindChanged: 0.01, KindStill: 1, KindRumble: 0.05}

// A Moment is what cues are asked about.
type Moment struct {
	Frame  *image.YCbCr // 4:2:0, as video.Frame has it; only read during the call
	Repeat bool         // Frame is that of the moment before, so what was measured on it stands
	Time   time.Time
	Rumble float64 // the highest level since the moment before
}

// A Reader reads one set of cues, moment after moment. It is not safe for concurrent use.
type Reader struct {
	nodes []*node
	turns Arming
	scene scene
}

// NewReader takes cues that have passed CheckSet. None is armed.
func NewReader(cues []Cue) *Reader {
	r, searches := new(Reader), map[searchKey]*measured{}
	for _, c := range cues {
		r.nodes = append(r.nodes, newNode(c, searches))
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
	readings := Readings{Arrived: m.Time, Turns: r.turns, Cues: make([]Reading, len(r.nodes))}
	for i, n := range r.nodes {
		if r.turns[i] != 0 {
			readings.Cues[i] = n.read(&r.scene, m)
			readings.Pending[i] = n.pending()
			if n.parts != nil {
				readings.Cues[i].Parts = n.partsRead()
			}
		}
	}
	return readings
}

// A Mark is what to draw for a cue that combines no others.
type Mark struct {
	Label string `json:"label"`
	Box   *Box   `json:"box,omitempty"`   // rumble has none
	Match *Box   `json:"match,omitempty"` // where a patch was found
	Reading
	Fired bool `json:"fired,omitempty"` // as in Part
}

// Marks show the armed cues as they were last read.
func (r *Reader) Marks() (marks []Mark) {
	for i, n := range r.nodes {
		if r.turns[i] != 0 {
			marks = n.marks(marks)
		}
	}
	return marks
}

// Parts are the last readings of the cues that cue i combines, in the order of its Leaves.
func (r *Reader) Parts(i int) []Mark { return r.nodes[i].marks(nil) }

// A meter measures one thing on a frame, and may say where it is.
type meter interface {
	measure(*scene) (value float64, at *[2]float64)
}

// measured is a meter with its last result. Cues that make the same search share one.
type measured struct {
	meter  meter
	serial uint64 // of the frame that was last measured
	value  float64
	at     *[2]float64
}

// A node is a cue and what it remembers.
type node struct {
	Cue
	kind  Kind
	label string
	parts []*node
	*measured
	baseline *baseline // the meter of changed and still_ms

	moved, held time.Time // when the box last moved, and since when the cue's test has passed
	last        Reading
}

func newNode(c Cue, searches map[searchKey]*measured) *node {
	n := &node{Cue: c, kind: c.Kind(), label: c.String(), measured: new(measured)}
	for _, part := range c.parts() {
		n.parts = append(n.parts, newNode(*part, searches))
	}
	switch n.kind {
	case KindColor:
		rgb, _ := parseColor(c.Color)
		n.meter = newColorMeter(c.Area(), shadeOf(rgb.R, rgb.G, rgb.B), *cmp.Or(c.Tolerance, new(defaultTolerance)))
	case KindLike:
		n.meter = newFinder(c)
		n.measured = cmp.Or(searches[c.searchKey()], n.measured)
		searches[c.searchKey()] = n.measured
		n.meter.(*finder).serve(c)
	case KindChanged, KindStill:
		n.baseline = &baseline{box: c.Area()}
		n.meter = n.baseline
	}
	return n
}

func (n *node) restart(baselines bool) {
	n.moved, n.held = time.Time{}, time.Time{}
	if baselines && n.baseline != nil {
		n.baseline.forget()
		n.serial = 0
	}
	for _, part := range n.parts {
		part.restart(baselines)
	}
}

func (n *node) read(s *scene, m Moment) Reading {
	var r Reading
	if n.parts != nil {
		r = n.combine(s, m)
	} else {
		r.Value, r.At = n.measure(s, m)
		r.True = n.passes(r.Value)
		if f, ok := n.meter.(*finder); ok {
			r.Mirrored = r.At != nil && f.last.by.mirrored
		}
	}
	if !r.True {
		n.held = time.Time{}
	} else if n.held.IsZero() {
		n.held = m.Time
	}
	r.True = r.True && m.Time.Sub(n.held) >= n.hold()
	n.last = r
	return r
}

func (n *node) measure(s *scene, m Moment) (float64, *[2]float64) {
	if n.kind == KindRumble {
		return round(m.Rumble), nil
	}
	fresh := n.serial != s.serial
	if fresh {
		n.serial = s.serial
		n.value, n.at = n.meter.measure(s)
	}
	if n.kind != KindStill {
		return round(n.value), n.at
	}
	// The baseline stays until the box has moved, so that a slow drift adds up.
	if n.moved.IsZero() || fresh && n.value > *cmp.Or(n.Tolerance, new(0.0)) {
		n.moved = m.Time
		n.baseline.take(s)
	}
	still := max(m.Time.Sub(n.moved).Milliseconds(), 0)
	return float64(min(still*1e4/int64(n.StillMS), 1e4)) / 1e4, nil
}

// passes includes a threshold of 1 for above and of 0 for below, which no value could pass otherwise.
func (n *node) passes(value float64) bool {
	above := n.Above
	if above == nil && n.Below == nil {
		above = new(n.usualAbove())
	}
	return (above == nil || value > *above || value == 1) && (n.Below == nil || value < *n.Below || value == 0)
}

// usualAbove lets a colour be true for any real blob, however large its box is.
func (n *node) usualAbove() float64 {
	const blob = 0.0005 // of the frame
	if box := n.Area(); n.kind == KindColor {
		return min(defaultAbove[KindColor], blob/(box[2]*box[3]))
	}
	return defaultAbove[n.kind]
}

// combine reads every part, since each has clocks to keep. The place is that of the first true part that has one,
// and a true any has the value of a true part.
func (n *node) combine(s *scene, m Moment) Reading {
	if n.kind == KindNot {
		part := n.parts[0].read(s, m)
		return Reading{Value: round(1 - part.Value), True: !part.True}
	}
	var r Reading
	for i, part := range n.parts {
		p := part.read(s, m)
		switch {
		case i == 0, n.kind == KindAny && p.True && !r.True:
			r.Value, r.True = p.Value, p.True
		case n.kind == KindAny && p.True == r.True:
			r.Value = max(r.Value, p.Value)
		case n.kind == KindAll:
			r.Value, r.True = min(r.Value, p.Value), r.True && p.True
		}
		if p.True && r.At == nil {
			r.At, r.Mirrored = p.At, p.Mirrored
		}
	}
	return r
}

// marks appends one for each leaf.
func (n *node) marks(marks []Mark) []Mark {
	n.eachLeaf("", n.parts != nil && n.last.True, func(leaf *node, label string, fired bool) {
		mark := Mark{Label: label, Reading: leaf.last, Fired: fired}
		if leaf.kind != KindRumble {
			mark.Box = new(leaf.Area())
		}
		if f, ok := leaf.meter.(*finder); ok && leaf.at != nil {
			w, h := f.last.by.crop[2], f.last.by.crop[3]
			mark.Match = &Box{round(leaf.at[0] - w/2), round(leaf.at[1] - h/2), w, h}
		}
		marks = append(marks, mark)
	})
	return marks
}

// Delay is the least time for which the cue must be read before it can be true.
func (c Cue) Delay() (delay time.Duration) {
	for _, part := range c.parts() {
		delay = max(delay, part.Delay())
	}
	return delay + time.Duration(c.StillMS)*time.Millisecond + c.hold()
}
