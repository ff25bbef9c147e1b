// Package trace owns what one program's cues and reflexes did: it takes the
// hands' reports as they come, keeps a bounded part, and words them.
package trace

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"oriel/engine/internal/text"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

// A long run keeps its first and its last events: this many of each.
const (
	kept  = 100
	shown = 10 // An answer has so many of each.
)

const longestLabel = 40

// An Event is a cue or a reflex that fired in one step, however often. MS and Value are those of
// the first time.
type Event struct {
	MS    int64   `json:"ms"`
	Step  int     `json:"step"` // It is 0 outside the steps.
	What  string  `json:"what"`
	Value float64 `json:"value"` // The cue read this.

	Parts    []cue.Part `json:"parts,omitempty"` // Only a cue that combines others has parts.
	Mirrored bool       `json:"mirrored,omitempty"`

	Count   int   `json:"count,omitempty"` // It is left out for a single firing.
	LastMS  int64 `json:"last_ms,omitempty"`
	Already bool  `json:"already_true,omitempty"` // The cue was true already, so its step pressed nothing.
}

func firings(events []Event) (n int) {
	for _, event := range events {
		n += max(event.Count, 1)
	}
	return n
}

// A Range is the values that one cue took at one place.
type Range struct {
	Cue     string  `json:"cue"`
	Where   string  `json:"where"`
	Lowest  float64 `json:"lowest"`
	Highest float64 `json:"highest"`
	Steer   *Steer  `json:"steer,omitempty"`

	Parts    []cue.PartRange `json:"parts,omitempty"`    // Only a cue that combines others has parts.
	Mirrored bool            `json:"mirrored,omitempty"` // At the latest reading, its patch faced the other way.
}

// Steer is where a cue that was steered by has been on the screen, and what the stick did. All but
// Last are the lowest and the highest.
type Steer struct {
	X      [2]float64 `json:"x"`
	Y      [2]float64 `json:"y"`
	Last   [2]float64 `json:"last"`
	StickX [2]float64 `json:"stick_x"`
	StickY [2]float64 `json:"stick_y"`
}

func newSteer(s pad.Steered) *Steer {
	if !s.Ever {
		return nil
	}
	short := func(pair [2]float64) [2]float64 {
		return [2]float64{math.Round(pair[0]*100) / 100, math.Round(pair[1]*100) / 100}
	}
	return &Steer{X: short(s.At[0]), Y: short(s.At[1]), Last: short(s.Last), StickX: short(s.Stick[0]), StickY: short(s.Stick[1])}
}

// NewRange keeps it short.
func NewRange(label, where string, lowest, highest float64) Range {
	return Range{Cue: text.Clip(label, longestLabel), Where: text.Clip(where, longestLabel),
		Lowest: rounded(lowest), Highest: rounded(highest)}
}

// A Report is a trace at one moment.
type Report struct {
	Events   []Event  `json:"events,omitempty"`
	LeftOut  int      `json:"events_left_out,omitempty"` // So many firings are missing from the middle of Events.
	Cues     []Range  `json:"cues,omitempty"`
	HeldBack []string `json:"held_back,omitempty"` // A guard kept these buttons up.
	AtLeast  bool     `json:"at_least,omitempty"`  // More may have happened than is known.

	Reflexes    int    `json:"-"` // So many reflexes fired.
	HasReflexes bool   `json:"-"`
	Skipped     int    `json:"-"` // A step's cue was already true so many times.
	Decisive    *Range `json:"-"` // This cue was the last to time out or abort.
}

// A Trace is not safe for concurrent use.
type Trace struct {
	labels, places []string
	hasReflexes    bool

	events   []folded
	leftOut  int
	reflexes int
	skipped  int
	decisive pad.Event
	senses   []pad.Sense
	heldBack pad.Buttons
}

// A folded event takes in the later firings that are alike.
type folded struct {
	Event
	alike
}

type alike struct {
	kind    pad.EventKind
	cue     pad.CueNumber
	step    int
	already bool
	by      uint64 // It has a bit for each part that fired.
}

// New returns the empty trace of a program.
func New(program pad.Program) *Trace {
	t := &Trace{places: program.Places, hasReflexes: len(program.Reflexes) > 0}
	for _, c := range program.Cues {
		t.labels = append(t.labels, text.Clip(c.String(), longestLabel))
	}
	return t
}

// Fired adds a firing, and returns it in words.
func (t *Trace) Fired(fired pad.Event) Event {
	label := t.labels[fired.Cue-1]
	event := Event{MS: fired.At.Milliseconds(), Step: fired.Step, Value: rounded(fired.Value), Already: fired.Already,
		Parts: fired.Parts, Mirrored: fired.Mirrored}
	switch fired.Kind {
	case pad.ReflexFired:
		event.What = fmt.Sprintf("reflex %d: %s", fired.Reflex, label)
		t.reflexes++
	case pad.CueMissed:
		event.What, t.decisive = "timed out: "+label, fired
	case pad.AbortFired:
		event.What, t.decisive = "abort_if: "+label, fired
	default:
		event.What = "until: " + label
	}
	if event.Already {
		t.skipped++
	}
	t.fold(folded{event, alike{fired.Kind, fired.Cue, fired.Step, fired.Already, firedBits(fired.Parts)}})
	return event
}

func (t *Trace) fold(event folded) {
	if i := slices.IndexFunc(t.events, func(earlier folded) bool { return earlier.alike == event.alike }); i >= 0 {
		first := &t.events[i]
		first.Count, first.LastMS = max(first.Count, 1)+1, event.MS
		return
	}
	if len(t.events) == 2*kept {
		t.leftOut += max(t.events[kept].Count, 1)
		t.events = slices.Delete(t.events, kept, kept+1)
	}
	t.events = append(t.events, event)
}

// Sensed takes the latest state of the program's cues.
func (t *Trace) Sensed(senses []pad.Sense) {
	if senses != nil {
		t.senses = senses
	}
}

// HoldBack adds buttons that a guard kept up, and reports whether any of them is new.
func (t *Trace) HoldBack(buttons pad.Buttons) (news bool) {
	news = buttons&^t.heldBack != 0
	t.heldBack |= buttons
	return news
}

// Whole is all that has been kept.
func (t *Trace) Whole() Report {
	report := Report{LeftOut: t.leftOut, HeldBack: t.heldBack.Names(), Reflexes: t.reflexes,
		HasReflexes: t.hasReflexes, Skipped: t.skipped}
	for _, event := range t.events {
		report.Events = append(report.Events, event.Event)
	}
	for _, sense := range t.senses {
		if !sense.Read {
			continue
		}
		decisive := sense.Cue == t.decisive.Cue && sense.Where == t.decisive.Where
		seen := NewRange(t.labels[sense.Cue-1], cmp.Or(sense.Where, t.places[sense.Cue-1]), sense.Lowest, sense.Highest).
			With(sense.Ranges, sense.Mirrored)
		seen.Steer = newSteer(sense.Steered)
		report.Cues = append(report.Cues, seen)
		if decisive {
			report.Decisive = &seen
		}
	}
	return report
}

// Count is how many firings there have been.
func (r Report) Count() int { return firings(r.Events) + r.LeftOut }

// Short is the part of the report that fits an answer.
func (r Report) Short() Report {
	r.Events, r.Cues = slices.Clone(r.Events), slices.Clone(r.Cues)
	if extra := len(r.Events) - 2*shown; extra > 0 {
		r.LeftOut += firings(r.Events[shown : shown+extra])
		r.Events = slices.Delete(r.Events, shown, shown+extra)
	}
	r.fitParts()
	return r
}

// rounded keeps enough for a cue on a speck, whose share of its box is small.
func rounded(v float64) float64 { return math.Round(v*1e4) / 1e4 }
