package wording

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/takeover"
	"oriel/hands/pad"
)

// What ends a takeover, beside ByManual and ByLetGo.
const (
	ByHandBack    = WokeByReturn
	BySessionEnd  = code.SessionEnded
	ByAnotherPage = "another_page"
	ByOvertaking  = code.Stopped
	ByPageLeaving = "page_left"
	ByPageSilence = "page_silent"
	BySignOut     = "signed_out"
	ByFlood       = code.TooMany
	ByGarble      = code.BadArgs
)

const TakingOver Attempt = "taking over"

const (
	TookOver     = "Took the controller."
	MarkedStart  = "The demonstration starts with your next press."
	ReadyToDrive = "Switched to Manual for you to take over."
)

// TakeoverEnd says why a takeover ended. It is empty for no cause.
func TakeoverEnd(cause string) string {
	return map[string]string{
		ByHandBack:    "The controls were handed back.",
		BySessionEnd:  "The session ended.",
		ByManual:      "Manual was pressed, which lets go.",
		ByLetGo:       "The agent called let_go.",
		ByAnotherPage: "Take over was pressed again, on this page or another.",
		ByOvertaking:  "A stop or Hand back came first.",
		ByPageLeaving: "The page was closed or hidden, or lost its connection.",
		ByPageSilence: "The page fell silent.",
		BySignOut:     "The browser was signed out.",
		ByFlood:       "The page sent too much at once.",
		ByGarble:      "The page sent something that is no controller state.",
	}[cause]
}

// TakeoverRow is a takeover's row once it is over.
func TakeoverRow(t takeover.Tally, cause string) string {
	return fmt.Sprintf("Took the controller for %s: %s. %s", roughly(t.Length), Did(t), TakeoverEnd(cause))
}

// TakeoverSoFar is its row meanwhile, which a crash leaves true.
func TakeoverSoFar(t takeover.Tally) string {
	return fmt.Sprintf("Took the controller for at least %s. Up to then: %s.", roughly(t.Length.Truncate(time.Second)), Did(t))
}

// Did names the controls that were used, the most pressed first.
func Did(t takeover.Tally) string {
	const named = 6
	buttons := slices.SortedFunc(maps.Keys(t.Presses), func(a, b string) int { return cmp.Or(t.Presses[b]-t.Presses[a], cmp.Compare(a, b)) })
	var parts []string
	for _, button := range buttons[:min(len(buttons), named)] {
		parts = append(parts, button+when(t.Presses[button] > 1, fmt.Sprintf(" ×%d", t.Presses[button])))
	}
	parts = append(parts, when(len(buttons) > named, count(len(buttons)-named, "other button")),
		when(t.Left > 0, "left stick "+roughly(t.Left)), when(t.Right > 0, "right stick "+roughly(t.Right)))
	return cmp.Or(joined(", ", parts), "nothing pressed")
}

func roughly(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	d = d.Round(time.Second)
	return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
}

// ToldOfTakeover goes before the agent's next answer.
func ToldOfTakeover(r takeover.Report) Text {
	var macros []string
	for _, name := range r.Macros {
		macros = append(macros, quote(name))
	}
	return Text{all: sentences(
		when(r.Takeovers > 0, fmt.Sprintf("%s played for %s: %s.", owner, roughly(r.Length), Did(r.Tally))),
		when(macros != nil, fmt.Sprintf("%s saved %s for you: %s.", owner, count(len(macros), "macro"), list(macros))),
	)}
}

// NoMacro explains why a demonstration cannot be saved, and passes on nil.
func NoMacro(err error) error {
	const again = "Press Mark the start, and show a shorter piece."
	switch {
	case errors.Is(err, takeover.ErrEmpty):
		return say("There is nothing to save yet. Take over, and play what you want to show.").refusal(code.BadArgs)
	case errors.Is(err, takeover.ErrTooLong):
		return say("That was over %d s, the most for a macro. %s", int(pad.MaxDuration.Seconds()), again).refusal(code.TooLong)
	case errors.Is(err, takeover.ErrTooBusy):
		return say("That takes over %d steps, the most for a macro. %s", pad.MaxSteps, again).refusal(code.TooLong)
	}
	return err
}

// SavedDemonstration also names the buttons in it that the agent's guards forbid.
func SavedDemonstration(name string, p pad.Program, blocked pad.Buttons) string {
	return sentences(fmt.Sprintf("Saved the macro %s: %s in %s.", quote(name), count(len(p.Moves), "step"), roughly(p.Duration())),
		when(blocked != 0, "It presses "+list(blocked.Names())+", which blocked_buttons keeps from the agent."))
}
