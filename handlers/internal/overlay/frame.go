package overlay

import (
	"fmt"
	"time"

	"oriel/engine/info"
)

const (
	leastReading = 7 * time.Second       // about one turn of a model
	readingRate  = 50 * time.Millisecond // for each byte, so that a dense script gets longer
	mostReading  = 20 * time.Second
	overlap      = 3 * time.Second // a line that is younger than this stays above the next
	reflexShown  = 1500 * time.Millisecond
)

// A Frame is all that the overlay shows at one instant. Its zero value shows nothing.
type Frame struct {
	Title    string  `json:"title,omitempty"`
	Goal     string  `json:"goal,omitempty"`
	Lines    []Line  `json:"lines,omitempty"` // oldest first
	Holder   Holder  `json:"holder,omitzero"`
	Doing    string  `json:"doing,omitempty"`
	Thinking string  `json:"thinking,omitempty"` // how long the agent has been thinking
	Pause    string  `json:"pause,omitempty"`
	Reflex   *Reflex `json:"reflex,omitempty"`
	Pad      *Pad    `json:"pad,omitempty"`
	Passed   *Pad    `json:"passed,omitempty"` // what was held at any time since the last frame
}

// A Line is one caption.
type Line struct {
	Key  string `json:"key"`
	Kind string `json:"kind"` // "agent" or "owner"
	Who  string `json:"who"`
	Text string `json:"text"`
}

// A Holder is who has the controller.
type Holder struct {
	Kind string `json:"kind"` // "agent", "owner" or "nobody"
	Name string `json:"name"`
}

// A Reflex has just fired.
type Reflex struct {
	Count int    `json:"count"`
	Cue   string `json:"cue"`
}

// A Viewer remembers how much of the controller's moves it has been sent.
type Viewer struct {
	Parts
	session int64
	moves   int
}

// Next is the frame for the present. It holds nothing of a part that was not asked for.
func (v *Viewer) Next(o *info.Overlay) (f Frame) {
	if o == nil {
		return f
	}
	if v.session != o.Session {
		v.session, v.moves = o.Session, o.Moves.Count
	}
	if v.Title {
		f.Title = o.Title
	}
	if v.Goal {
		f.Goal = o.Goal
	}
	if v.Holder {
		f.Holder, f.Doing = holder(o)
		f.Pause = o.Pause.Words()
	}
	if v.Thinking && o.AgentThere && !o.Manual && !o.Redialing && o.Silent >= time.Second {
		f.Doing, f.Thinking = "thinking", fmt.Sprintf("%d:%02d", int(o.Silent.Minutes()), int(o.Silent.Seconds())%60)
	}
	if v.Reflexes && o.Reflex.Count > 0 && time.Since(o.Reflex.At) < reflexShown {
		f.Reflex = &Reflex{o.Reflex.Count, o.Reflex.Cue}
	}
	if v.Controller {
		f.Pad, f.Passed = padOf(o.Moves.Held()), passed(o.Moves.Since(v.moves))
	}
	f.Lines, v.moves = v.lines(o), o.Moves.Count
	return f
}

func holder(o *info.Overlay) (_ Holder, doing string) {
	switch {
	case o.Redialing:
		return Holder{"nobody", "Reconnecting"}, ""
	case o.TakenOver:
		return Holder{"owner", o.Owner}, "playing"
	case o.Manual:
		return Holder{"nobody", o.Agent}, "on hold"
	case !o.AgentThere:
		return Holder{"nobody", o.Agent}, "away"
	}
	return Holder{"agent", o.Agent}, "playing"
}

func (v *Viewer) lines(o *info.Overlay) (lines []Line) {
	add := func(kind, who string, c info.Caption, lasts time.Duration) {
		if c.Text != "" && o.Now-c.Said < lasts {
			lines = append(lines, Line{fmt.Sprint(kind, o.Session, "-", c.ID), kind, who, c.Text})
		}
	}
	if v.Coaching {
		add("owner", o.Owner, o.Coaching, readingTime(o.Coaching))
	}
	if v.Captions {
		add("agent", o.Agent, o.Previous, overlap+readingTime(o.Previous)-leastReading)
		add("agent", o.Agent, o.Line, readingTime(o.Line))
	}
	return lines
}

func readingTime(c info.Caption) time.Duration {
	return min(leastReading+time.Duration(len(c.Text))*readingRate, mostReading)
}
