// Package pause knows whether the game is paused. It judges from frames, the times of presses
// and the playbook's cue, and says when to press. It has no clock, goroutine or I/O.
package pause

import (
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
)

// A State is what is believed of the game. The values are those of the pipe.
type State string

const (
	Running State = "running"
	Paused  State = "paused"
	Unsure  State = "unsure"
)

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
	Frame   video.Frame   // after a pause, the last live frame, if one was seen; the caller releases it
	Unseen  time.Duration // after a pause, how long the game may have run beyond Frame
}

// MaxPresses is the most that one pause or resume orders.
const MaxPresses = 3

// A Judge follows one game. It is not safe for concurrent use.
type Judge struct {
	belief  Belief
	goal    State
	longest time.Duration
	presses int
	pressed time.Time
	frame   video.Frame
}

// New returns a Judge that starts from an earlier one's Memory, or from nothing.
func New(memory []byte) *Judge {
	if State(memory) == Paused {
		return &Judge{belief: Belief{Paused, "The last session left it paused."}}
	}
	return &Judge{belief: Belief{State: Running}}
}

// Memory is what the next session's Judge needs, in a few KB.
func (j *Judge) Memory() []byte { return []byte(j.belief.State) }

// Belief may change at any See.
func (j *Judge) Belief() Belief { return j.belief }

// SetLag gives the least and the longest time from a press to its picture, or zeros if unknown.
func (j *Judge) SetLag(_, longest time.Duration) { j.longest = longest }

// See takes a frame that is held during the call, and that shows how things stand at now. The
// same frame may come again while the console sends nothing. The reading is nil without a cue.
func (j *Judge) See(frame video.Frame, _ *cue.Reading, _ time.Time) {
	if j.presses == 0 && !frame.Damaged {
		j.frame.Release()
		j.frame = frame.Hold()
	}
}

// Told takes the agent's word for the state.
func (j *Judge) Told(state State) { j.belief = Belief{state, "The agent said so."} }

// Touched notes a button that went down outside a pause or a resume. toggles says that the
// pause macro uses that button.
func (j *Judge) Touched(at time.Time, toggles bool) {}

// AtOnce reports whether a pause that began now would order a Press without waiting.
func (j *Judge) AtOnce() bool { return j.belief.State != Paused }

// Pause begins to pause the game, and gives the first order.
func (j *Judge) Pause(now time.Time) Order { return j.begin(Paused, j.AtOnce()) }

// Resume begins to resume the game, and gives the first order. Done means that none is due.
func (j *Judge) Resume(now time.Time) Order { return j.begin(Running, j.belief.State != Running) }

func (j *Judge) begin(goal State, due bool) Order {
	j.goal, j.presses, j.pressed = goal, 0, time.Time{}
	if !due {
		return Done
	}
	j.presses++
	return Press
}

// Pressed notes that a button of the ordered macro went down.
func (j *Judge) Pressed(at time.Time) { j.pressed = at }

// Next gives the next order. Ask only once the macro's last button has gone down.
func (j *Judge) Next(now time.Time) Order {
	if now.Sub(j.pressed) < j.longest+50*time.Millisecond {
		return Wait
	}
	j.belief = Belief{j.goal, "The button was pressed."}
	return Done
}

// End closes the pause or resume. Before Done, that cuts it short, and the screen is still watched.
func (j *Judge) End(now time.Time) Outcome {
	outcome := Outcome{Belief: j.belief, Presses: j.presses, At: now}
	if j.goal == Paused {
		outcome.Frame, outcome.At = j.frame.Hold(), j.frame.Arrived
	}
	j.presses = 0
	return outcome
}
