// Package pause knows whether the game is paused. It judges from frames, the times of presses
// and the playbook's cue, and says when to press. It has no clock, goroutine or I/O.
package pause

import (
	"cmp"
	"fmt"
	"time"

	"oriel/hands/video"
)

// A State is what is believed of the game. The values are those of the pipe.
type State string

const (
	Running State = "running"
	Paused  State = "paused"
	Unsure  State = "unsure"
)

var opposite = map[State]State{Running: Paused, Paused: Running}

// A Belief is a State, and one sentence on what the screen did and what the cue read.
type Belief struct {
	State    State
	Evidence string
}

// An Order is what the caller does next for a pause or a resume.
type Order int

const (
	Done  Order = iota // the Outcome is ready
	Wait               // ask again after the next See, and at least every 50 ms
	Press              // run the macro once, and report its buttons to Pressed
)

// An Outcome is how a pause or a resume ended.
type Outcome struct {
	Belief
	Presses int
	At      time.Time     // the stamp of the last live frame of a pause, or the first of a resume
	Frame   video.Frame   // after a pause, the picture, if any frame was seen; the caller releases it
	Unseen  time.Duration // after a pause, how long the game may have run beyond Frame
}

// MaxPresses is the most that one pause or resume orders.
const MaxPresses = 3

// A Judge follows one game. It is not safe for concurrent use.
type Judge struct {
	screen
	memory
	least, longest time.Duration
	since          time.Time // when the game was last seen to resume
	touched        time.Time // when a button last went down
	fiddled        bool      // one has gone down during the present pause
	live           *view     // the scene before the present pause, if it was seen
	press          *press    // nil unless one is being judged
	told           bool      // the agent's word stands, until the next pause or resume is over
	job
}

// A job is the pause or resume that is under way.
type job struct {
	goal    State // empty between jobs
	began   time.Time
	presses int
	ordered bool   // a press is ordered, and its first button is not down yet
	picture moment // the last live frame
}

// Belief may change at any call.
func (j *Judge) Belief() Belief { return j.Believed }

// believe adds the cue's reading to what the screen did.
func (j *Judge) believe(state State, did string) {
	if state == Running {
		j.live, j.Marks, j.fiddled = nil, marks{}, false
		if j.Believed.State != Running {
			j.since = j.seen
		}
	}
	if j.hasCue() {
		did += fmt.Sprintf("; the cue read %t (%.3g)", j.reading.True, j.reading.Value)
	}
	j.Believed = Belief{state, did + "."}
}

// SetLag gives the least and the longest time from a press to its picture, or zeros if unknown.
func (j *Judge) SetLag(least, longest time.Duration) { j.least, j.longest = least, longest }

// window is how soon a press shows, allowing for a spike that has not been measured yet.
func (j *Judge) window() time.Duration {
	longest := cmp.Or(j.longest, 2*beat)
	return longest + min(longest, settle) + beat/2
}

// Told takes the agent's word for the state.
func (j *Judge) Told(state State) {
	j.dropPress()
	if !j.shows(j.Marks) {
		j.live, j.Marks = nil, marks{}
	}
	if state == Running {
		j.cueLies = j.reading.True
		if j.shows(j.Menu) {
			j.Menu = marks{}
		}
	}
	j.believe(state, "The agent said so")
	j.told = true
}

// Touched notes a button that went down outside a pause or a resume. toggles says that it is the
// button with which the pause macro begins.
func (j *Judge) Touched(at time.Time, toggles bool) {
	j.touched, j.fiddled = at, j.Believed.State != Running
	if toggles && j.press != nil {
		j.press.last = at
	} else if toggles {
		j.press = &press{first: at, last: at, prior: j.Believed}
	}
}

// AtOnce reports whether a pause that began now would order a Press without waiting.
func (j *Judge) AtOnce() bool { return !j.mustWait(j.seen) && j.due(Paused) }

// Settled reports that the effect of every press of the pause button is known.
func (j *Judge) Settled() bool { return j.press == nil }

// mustWait reports whether the screen has yet to show something that would change the belief.
func (j *Judge) mustWait(now time.Time) bool {
	return j.press != nil || j.Believed.State != Running && !j.told && (j.views == nil || now.Sub(j.touched) < j.window()+settle)
}

// due reports whether the goal calls for a first press.
func (j *Judge) due(goal State) bool {
	switch {
	case j.Believed.State == Unsure && goal == Paused && j.views != nil:
		return !j.shows(j.Marks) && (j.Marks.Edges == nil && j.denied() || !j.still(j.seen, slide))
	case j.Believed.State == Running && goal == Running && j.touched.IsZero() && !j.told && j.views != nil:
		return j.cueTrue() && !j.denied() // a session may open on a menu that moves
	}
	return j.Believed.State != goal
}

// Pause begins to pause the game, and gives the first order.
func (j *Judge) Pause(now time.Time) Order { return j.begin(Paused, now) }

// Resume begins to resume the game, and gives the first order.
func (j *Judge) Resume(now time.Time) Order { return j.begin(Running, now) }

func (j *Judge) begin(goal State, now time.Time) Order {
	j.picture.set(moment{})
	j.job = job{goal: goal, began: now}
	return j.Next(now)
}

// Pressed notes that a button of the macro went down.
func (j *Judge) Pressed(at time.Time) {
	if j.ordered || j.presses == 0 {
		j.dropPress()
		j.press = &press{first: at, prior: j.Believed, goal: j.goal, repeated: j.presses > 1}
		j.presses, j.ordered, j.told = max(j.presses, 1), false, false
		j.Believed = Belief{Unsure, "The screen has yet to answer the press."}
	}
	if j.press != nil {
		j.press.last = at
	}
	j.touched = at
}

// Next gives the next order. Ask only once the macro's last button has gone down.
func (j *Judge) Next(now time.Time) Order {
	if j.press != nil && j.presses > 0 && now.Sub(j.seen) > silence {
		j.judge(now)
	}
	switch {
	case j.presses == 0 && j.mustWait(now) && now.Sub(j.began) < deadline, j.presses > 0 && j.press != nil && (now.Sub(j.seen) <= silence || now.Sub(j.press.last) < deadline):
		return Wait
	case j.presses == 0 && (j.press == nil || j.goal == Running) && j.due(j.goal), j.presses > 0 && j.presses < MaxPresses && j.Believed.State == opposite[j.goal]:
		j.presses, j.ordered = j.presses+1, true
		return Press
	}
	return Done
}

// Abandon is End for a resume that no steps will follow, so the game is not taken to be played.
func (j *Judge) Abandon(now time.Time) Outcome {
	j.goal = ""
	return j.End(now)
}

// End closes the pause or resume. Before Done, that cuts it short, and the screen is still watched.
func (j *Judge) End(now time.Time) Outcome {
	if j.press != nil {
		j.Believed = Belief{Unsure, "Too little video has come since the press."}
	}
	out := Outcome{Belief: j.Believed, Presses: j.presses, At: j.frame.Arrived}
	switch {
	case j.goal == Paused:
		if j.picture.view == nil && j.views != nil {
			j.picture.set(j.present())
		}
		out.Frame, out.At, out.Unseen = j.picture.frame, j.picture.seen, j.picture.gap
		if out.State != Paused && out.Frame.Image != nil {
			out.Unseen = max(now.Sub(out.At), 0)
		}
	case j.goal == Running && j.press == nil && (out.State == Unsure || out.State == Paused && !j.named()):
		// Steps are withheld only from a menu that is known for one. They now play, so a pause will be due.
		out.State = Unsure
		j.believe(Running, "Play went on")
	}
	j.job, j.told = job{}, false
	return out
}
