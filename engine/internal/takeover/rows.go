package takeover

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
)

// Row is a takeover's row once it is over.
func Row(t Tally, cause string) string {
	return fmt.Sprintf("Took the controller for %s: %s. %s", Roughly(t.Length), Did(t), EndSentence(cause))
}

// RowSoFar is the row of a takeover that is still going on. It stays true after a crash.
func RowSoFar(t Tally) string {
	return fmt.Sprintf("Took the controller for at least %s. Up to then: %s.", Roughly(t.Length.Truncate(time.Second)), Did(t))
}

// Told is what the agent's next answer says of the takeovers and of the macros that were saved.
func Told(r Report) text.Message {
	var macros []string
	for _, name := range r.Macros {
		macros = append(macros, text.Quote(name))
	}
	return text.Message{All: text.Sentences(
		text.When(r.Takeovers > 0, fmt.Sprintf("%s played for %s: %s.", text.Owner, Roughly(r.Length), Did(r.Tally))),
		text.When(macros != nil,
			fmt.Sprintf("%s saved %s for you: %s.", text.Owner, text.Count(len(macros), "macro"), text.List(macros))),
	)}
}

// EndSentence says why a takeover ended. It is empty for no cause.
func EndSentence(cause string) string {
	return map[string]string{
		stoprules.ByHandBack:    "The controls were handed back.",
		stoprules.BySessionEnd:  "The session ended.",
		stoprules.ByManual:      "Manual was pressed, which lets go.",
		stoprules.ByLetGo:       "The agent called let_go.",
		stoprules.ByAnotherPage: "Take over was pressed again, on this page or another.",
		stoprules.ByOvertaking:  "A stop or Hand back came first.",
		stoprules.ByPageLeaving: "The page was closed or hidden, or lost its connection.",
		stoprules.ByPageSilence: "The page fell silent.",
		stoprules.BySignOut:     "The browser was signed out.",
		stoprules.ByFlood:       "The page sent too much at once.",
		stoprules.ByGarble:      "The page sent something that is no controller state.",
	}[cause]
}

// Did names the controls that were used, the most pressed first.
func Did(t Tally) string {
	const named = 6
	buttons := slices.SortedFunc(maps.Keys(t.Presses), func(a, b string) int {
		return cmp.Or(t.Presses[b]-t.Presses[a], cmp.Compare(a, b))
	})
	var parts []string
	for _, button := range buttons[:min(len(buttons), named)] {
		parts = append(parts, button+text.When(t.Presses[button] > 1, fmt.Sprintf(" ×%d", t.Presses[button])))
	}
	parts = append(parts, text.When(len(buttons) > named, text.Count(len(buttons)-named, "other button")),
		text.When(t.Left > 0, "left stick "+Roughly(t.Left)), text.When(t.Right > 0, "right stick "+Roughly(t.Right)))
	return cmp.Or(text.Join(", ", parts), "nothing pressed")
}

// Roughly gives a duration as people say it.
func Roughly(d time.Duration) string {
	if d < time.Minute {
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	d = d.Round(time.Second)
	return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
}
