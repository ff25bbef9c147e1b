package pause

import (
	"time"

	"oriel/hands/video"
)

// MaxPresses is the most that one pause or resume orders.
const MaxPresses = 3

// An Order is what the caller does next for a pause or a resume.
type Order int

const (
	Done  Order = iota // The Outcome is ready.
	Wait               // Ask again after the next See, and at least every 50 ms.
	Press              // Run the macro once, and report its buttons to Pressed.
)

// An Outcome is how a pause or a resume ended.
type Outcome struct {
	Belief
	Presses int
	At      time.Time     // Play was last seen then, or first seen again after a resume.
	Frame   video.Frame   // A pause has a picture if any frame was seen. The caller releases it.
	Unseen  time.Duration // The game may have run for this long beyond Frame.
}

// A job is the pause or resume that is under way.
type job struct {
	goal    State // It is empty between jobs.
	began   time.Time
	presses int
	ordered bool // A press is ordered, and its first button is not down yet.
	picture moment
}

// AtOnce reports whether a pause that began now would order a Press without waiting.
func (j *Judge) AtOnce() bool { return !j.mustWait(j.seen) && j.due(Paused) }

// mustWait reports whether the screen has yet to show something that could change the belief.
func (j *Judge) mustWait(now time.Time) bool {
	unchecked := j.views == nil || now.Sub(j.touched) < j.window()+settle && j.inMenu
	return j.press != nil || unchecked && j.Believed.State != Running && !j.told
}

// due reports whether the goal calls for a first press.
func (j *Judge) due(goal State) bool {
	switch state := j.Believed.State; {
	case j.views == nil:
	case goal == Paused && state == Unsure: // A press would undo a pause, so it needs a sign of play.
		if j.shows(j.Marks) {
			return !j.Marks.Animated && j.busy(j.seen)
		}
		return j.Marks.Edges == nil && j.denied() || !j.still(j.seen, slide)
	case goal == Running && state == Running: // A session may open on a menu that moves.
		return j.touched.IsZero() && j.cueWasFalse.IsZero() && j.cueTrue() && !j.denied()
	}
	return j.Believed.State != goal
}

// Pause begins to pause the game, and gives the first order.
func (j *Judge) Pause(now time.Time) Order { return j.begin(Paused, now) }

// Resume begins to resume the game, and gives the first order.
func (j *Judge) Resume(now time.Time) Order { return j.begin(Running, now) }

func (j *Judge) begin(goal State, now time.Time) Order {
	j.job = job{goal: goal, began: now}
	return j.Next(now)
}

// Pressed notes that a button of the macro went down, whether or not that was ordered.
func (j *Judge) Pressed(at time.Time) {
	// The earlier buttons of a slow macro may have been judged already, and found to do nothing.
	// A pause in doubt stays so, since a last button that shows nothing must not bring a second press.
	inVain := j.press == nil && j.Believed.State != j.goal && (j.Believed.State != Unsure || j.goal == Running)
	if j.ordered || j.presses == 0 || inVain {
		j.dropPress()
		j.press = &press{first: at, prior: j.Believed, goal: j.goal, repeated: j.presses > 1}
		j.presses, j.ordered, j.Believed = max(j.presses, 1), false, unanswered
	}
	if j.touched = at; j.press != nil {
		j.press.last = at
	}
}

// Next gives the next order. Ask only once the macro's last button has gone down.
func (j *Judge) Next(now time.Time) Order {
	silent := now.Sub(j.seen) > silence
	if j.presses > 0 && j.press != nil && silent {
		j.judge(now)
	}
	switch state := j.Believed.State; {
	case j.presses == 0:
		if j.mustWait(now) && now.Sub(j.began) < deadline {
			return Wait
		}
		if !j.due(j.goal) || j.press != nil && j.goal == Paused {
			return Done
		}
	case j.press != nil && (!silent || now.Sub(j.press.last) < deadline):
		return Wait
	case state == j.goal, state == Unsure, j.presses == MaxPresses: // Doubt is no reason to press again.
		return Done
	}
	j.presses, j.ordered = j.presses+1, true
	return Press
}

// Abandon is End for a resume that no steps will follow, so the game is not taken to be played.
func (j *Judge) Abandon(now time.Time) Outcome {
	j.picture.set(moment{})
	j.goal = ""
	return j.End(now)
}

// End closes the pause or resume. Before Done, that cuts it short, and the screen is still watched.
func (j *Judge) End(now time.Time) Outcome {
	if j.press != nil {
		j.Believed = unanswered
	}
	if j.goal == Running { // The steps follow even if no frame came, and their pause must not wait for one.
		j.dropPress()
	}
	out := Outcome{Belief: j.Believed, Presses: j.presses, At: j.frame.Arrived}
	switch {
	case j.goal == Paused && j.views != nil:
		if j.picture.view == nil {
			j.picture.set(j.present())
		}
		out.Frame, out.At, out.Unseen = j.picture.frame, j.picture.seen, j.picture.gap
		if out.State != Paused {
			out.Unseen = max(now.Sub(out.At), 0)
		}
	case j.goal == Running && j.press == nil && (out.State == Unsure || out.State == Paused && !j.named()):
		// Steps are withheld only from a menu that is known for one. Once they play, a pause is due.
		if out.State == Unsure || j.Marks.Animated {
			j.believe(Running, "Play went on")
		} else {
			j.Believed.State = Unsure
		}
		out.State = Unsure
	}
	j.job = job{}
	return out
}

// Settled reports that the effect of every press of the pause button is known.
func (j *Judge) Settled() bool { return j.press == nil }
