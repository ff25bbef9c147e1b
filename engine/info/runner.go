package info

import "fmt"

// The states of the agent's program.
const (
	RunnerReady   = "ready" // no session is open
	RunnerRunning = "running"
	RunnerPausing = "pausing" // it ended, and starts again soon
	RunnerHeld    = "held"    // it is not started in Manual
	RunnerSpent   = "spent"   // it has had all its starts in this session
)

// A Runner is what `oriel agent` says of the agent's program. It is only shown, and decides nothing.
type Runner struct {
	Program      string `json:"program"` // without its arguments, which may hold secrets
	State        string `json:"state"`
	Starts       int    `json:"starts"`
	MaxStarts    int    `json:"max_starts"`
	Exit         string `json:"exit,omitempty"` // how it last ended
	PauseSeconds int    `json:"pause_seconds,omitempty"`
}

// Sentence tells the state to a person.
func (r Runner) Sentence() string {
	switch r.State {
	case RunnerRunning:
		return fmt.Sprintf("%s is running (start %d of %d).", r.Program, r.Starts, r.MaxStarts)
	case RunnerPausing:
		return fmt.Sprintf("%s ended (%s), and starts again within %d s.", r.Program, r.Exit, r.PauseSeconds)
	case RunnerHeld:
		return r.Program + " is not running, and starts when Manual ends."
	case RunnerSpent:
		return fmt.Sprintf("%s ended (%s), and will not be started again: it has reached --max-starts, %d, in this session. "+
			"Restart oriel agent, or open a new session.", r.Program, r.Exit, r.MaxStarts)
	}
	return r.Program + " starts when a session opens."
}
