package stoprules

import (
	"fmt"

	"oriel/engine/code"
	"oriel/engine/internal/text"
)

// An End is why a session, an eye or a watch ended.
type End struct{ Reason, Detail string }

// Sentence tells the agent that its session has ended.
func (end End) Sentence() string {
	if end.Reason == Closed {
		return "The session ended (closed)."
	}
	return fmt.Sprintf("The session ended (%s): %s", end.Reason, text.Clip(end.Detail, 160))
}

// Play is the row of a session that has ended.
func (end End) Play(title, console string) string {
	return fmt.Sprintf("Ended “%s” on %s (%s). %s", title, console, end.Reason, end.Detail)
}

// Eye is the row of an eye that has closed.
func (end End) Eye(name string) string {
	return fmt.Sprintf("Closed the eye %s (%s). %s", name, end.Reason, end.Detail)
}

// Watch is the row of a watch that has ended.
func (end End) Watch(eye string) string {
	return fmt.Sprintf("Stopped recording %s (%s). %s", eye, end.Reason, end.Detail)
}

// Because makes the End for a reason that needs no further detail.
func Because(reason string) End {
	return End{reason, map[string]string{
		StopPressed:      "Stop was pressed.",
		OnAirOff:         "On Air went off.",
		Expired:          "Its time ran out.",
		StopSwitch:       "The stop switch is on.",
		StopSwitchUnread: "The stop switch could not be read for 30 seconds.",
		EngineStopped:    "Oriel was shut down.",
		Closed:           "The agent finished.",
	}[reason]}
}

// Overtaken is the refusal of a loosening during which a stop came.
func Overtaken() *code.Refusal {
	return code.Refusef(code.Stopped, "A stop came while this was under way, so it was not done.")
}
