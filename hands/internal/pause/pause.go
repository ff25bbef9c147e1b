// Package pause knows whether the game is paused. It judges from frames, the times of presses
// and the playbook's cue, and says when to press. It has no clock, goroutine or I/O.
//
// A frame is reduced to its edges (view.go), so that a flash or a dimming is not taken for motion.
// Five principles decide:
//
//  1. Only what the screen was not doing by itself is the effect of a press (press.go, effect.go).
//  2. The game has paused if a menu came and stayed, or if everything stopped. The known menu or the
//     cue can vouch for a menu. Any other must fit the press in time, or lie over the same scene.
//  3. What came is kept as the pause's marks, and the game has resumed when they have gone. Marks
//     whose going gave the scene back are the game's menu, which is known from then on (memory.go).
//  4. Another press needs a screen that showed the last one to do nothing, or the opposite of what was
//     wanted. Everything else is unsure, and is left alone (verdict.go, job.go).
//  5. Between presses, the belief has to go on fitting the screen. A cue that is true while the game
//     plays is not heard until it has been false again (watch.go).
package pause

import (
	"cmp"
	"fmt"
	"time"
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

var unanswered = Belief{Unsure, "The screen has not shown what the press did."}

const (
	beat     = 100 * time.Millisecond  // Motion is measured over this long, at any frame rate.
	settle   = 150 * time.Millisecond  // A picture that is still for this long has stopped.
	slide    = 300 * time.Millisecond  // A menu is given this long to come or go.
	silence  = 400 * time.Millisecond  // A longer gap in the frames is no spike of lag.
	patience = time.Second             // A press that has shown nothing for this long did nothing.
	deadline = 1500 * time.Millisecond // After this long, a press is judged on whatever there is.
)

// A Judge follows one game. It is not safe for concurrent use.
type Judge struct {
	screen
	memory
	job
	least, longest time.Duration

	press   *press    // It is nil unless a press is being judged.
	live    *view     // The scene looked so before the present pause, if that was seen.
	resumed time.Time // The game was last seen to resume then.
	judged  time.Time // The belief was last set then.
	touched time.Time // A button last went down then.
	inMenu  bool      // A button has gone down during the present pause.
	told    bool      // The present pause is known only from the agent's word.
}

// Belief may change at any call.
func (j *Judge) Belief() Belief { return j.Believed }

// believe adds the cue's reading to what the screen did.
func (j *Judge) believe(state State, did string) {
	if state == Running {
		j.live, j.Marks, j.inMenu = nil, marks{}, false
		if j.Believed.State != Running {
			j.resumed = j.seen
		}
	}
	if j.hasCue() {
		did += fmt.Sprintf("; the cue read %t (%.3g)", j.reading.True, j.reading.Value)
	}
	j.Believed, j.judged, j.told = Belief{state, did + "."}, j.seen, false
}

// SetLag gives the least and the longest time from a press to its picture, or zeros if unknown.
func (j *Judge) SetLag(least, longest time.Duration) { j.least, j.longest = least, longest }

// window is how soon a press shows, allowing for a spike that has not been measured yet.
func (j *Judge) window() time.Duration {
	longest := cmp.Or(j.longest, 2*beat)
	return longest + min(longest, settle) + beat/2
}

// soonest is the least time in which a press can show, allowing for a lag that was measured too long.
func (j *Judge) soonest() time.Duration { return min(j.least, settle) / 2 }

// Told takes the agent's word for the state, over whatever spoke against it.
func (j *Judge) Told(state State) {
	j.dropPress()
	if !j.shows(j.Marks) {
		j.live, j.Marks = nil, marks{Animated: j.views != nil && j.busy(j.seen)}
	}
	if state == Running {
		j.cueLies = j.reading.True
		if j.shows(j.Menu) {
			j.Menu = marks{}
		}
	}
	j.believe(state, "The agent said so")
	j.told = state == Paused && j.Marks.Edges == nil
}

// Touched notes a button that went down outside a pause or a resume. toggles says that it is the
// button with which the pause macro begins.
func (j *Judge) Touched(at time.Time, toggles bool) {
	j.touched, j.inMenu = at, j.Believed.State != Running
	if toggles {
		j.press = cmp.Or(j.press, &press{first: at, prior: j.Believed})
		j.press.last = at
	}
}
