package engine

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"oriel/engine/info"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/text"
	"oriel/hands/wire"
)

// causes complete the word "because", for the engine's reasons to let go and for the hands' endings.
var causes = map[string]string{
	stoprules.BySilence: "the agent made no call for silence_seconds",
	stoprules.ByHangUp:  "the caller hung up before its answer",
	stoprules.ByLeaving: "the agent's client left",
	stoprules.ByStore:   "the record could not be written",
	stoprules.ByManual:  "Oriel was switched to Manual",
	stoprules.ByLetGo:   "the controller was let go",
	wire.RanAborted:     "abort_if came true",
	wire.RanTimedOut:    "a cue did not come in time",
	wire.RanBlind:       "there was no trustworthy frame for 1 s",
	wire.RanTakenOver:   "a newer input took over",
	wire.RanHoldLimit:   "a control was held for hold_max_seconds",
	wire.RanLease:       "the engine's heartbeat was late",
	wire.RanLinkLost:    "the link to the console dropped",
	wire.CodeExpired:    "the session was about to expire",
}

// maxRow is the most characters that an input's row takes.
const maxRow = 1000

// An account puts into words how far an input has got.
type account struct{ session.Progress }

// row says how far the steps got, what ended them, and what came of the resume and the pause.
// Its words stay true if nothing more is ever written. The pause is never what the limit cuts off.
func (r account) row(limit int) string {
	var reached string
	if (r.Ending == session.StillRunning || r.Ending == "") && r.Report.AtLeast && r.Elapsed > 0 {
		reached = fmt.Sprintf("it ran for at least %d ms%s", r.Elapsed.Milliseconds(), r.step(", and was then in"))
	}
	row := text.Sentences(r.heldBack(), r.outcome())
	if more := text.Join("; ", []string{reached, r.skipped(), r.fired()}); more != "" {
		row += " " + strings.ToUpper(more[:1]) + more[1:] + "."
	}
	pause := r.presses()
	return text.Sentences(text.Clip(row, limit-utf8.RuneCountInString(pause)-1), pause)
}

func (r account) outcome() string {
	steps := text.Clip(r.Steps, 400)
	why := cmp.Or(causes[r.Cause], causes[r.Ending], "it ended as "+r.Ending)
	if r.End != nil {
		why = "the session ended (" + r.End.Reason + ")"
	}
	switch {
	case r.Presses.NotResumed:
		return "No step ran, because the game did not resume. The plan was: " + steps + "."
	case r.Ending == wire.RanDone:
		return "Played " + r.theRest() + steps + "."
	case r.Ending == session.StillRunning:
		return "Began to play " + steps + "."
	case r.Ending == wire.RanDropped:
		return "Never reached the console, since the hands had just let go: " + steps + "."
	case r.Ending == session.Refused:
		return "Never reached the console, since the hands could not take it: " + steps + "."
	case r.Ending == "":
		return "Cut short at a step that the hands never reported, because " + why + ". The plan was: " + steps + "."
	}
	return "Cut short " + r.place() + ", because " + why + ". The plan was: " + steps + "."
}

// presses counts the resume's and the pause's, and says how the game was left once that is known.
func (r account) presses() string {
	settled := r.Complete && !r.PausePending
	times := func(macro string, n int, final bool) string {
		count := fmt.Sprintf("%d times", n)
		if n == 1 {
			count = "once"
		}
		return text.When(n > 0, macro+text.When(!final, " at least")+" "+count)
	}
	pressed := text.Join(" and ", []string{
		times("resume", r.Presses.Resume, settled || r.Step > 0 || r.Ending == wire.RanDone),
		times("pause", r.Presses.Pause, settled),
	})
	late := text.When(r.Presses.Late != "" && r.Presses.Pause > 0, ", after letting go")
	return text.Sentences(
		text.When(pressed != "", "Pressed "+pressed+late+"."),
		text.When(r.Presses.Cancelled != "", "The pause was cancelled."),
		text.When(r.AskedPause && settled, info.GameLeft(r.Pause.State)))
}

// brief counts steps that are too long to list, since a list that is cut off reads as if the rest had
// not run.
func (r account) brief() string {
	early := r.Ending == wire.RanDone && r.Elapsed > 0 && r.Elapsed < r.Length // a cue ended a step
	took := text.When(early, fmt.Sprintf(" (took %d ms)", r.Elapsed.Milliseconds()))
	if text.Clip(r.Steps, 70) == r.Steps {
		return r.Steps + took
	}
	return text.Count(r.Count, "step") + cmp.Or(took, fmt.Sprintf(" (%d ms)", r.Length.Milliseconds()))
}

func (r account) place() string {
	return fmt.Sprintf("after %s%d ms%s", r.atLeast(), r.Elapsed.Milliseconds(), r.step(", in"))
}

func (r account) step(lead string) string {
	return text.When(r.Step > 0, fmt.Sprintf("%s step %d of %d", lead, r.Step, r.Count)) +
		text.When(r.Rounds > 0, fmt.Sprintf(", round %d of %d", r.Round, r.Rounds))
}

func (r account) remainingMS() int64 { return max(r.Length-r.Elapsed, 0).Milliseconds() }

func (r account) atLeast() string { return text.When(r.Report.AtLeast, "at least ") }

// heldBack goes first wherever it is said, since long lines are cut at their end.
func (r account) heldBack() string {
	return text.When(r.Report.HeldBack != nil, "Held back "+text.List(r.Report.HeldBack)+", which blocked_buttons came to forbid.")
}

func (r account) theRest() string { return text.When(r.Report.HeldBack != nil, "the rest of ") }

func (r account) fired() string {
	return text.When(r.Report.Reflexes > 0, "reflexes fired "+r.atLeast()+text.Count(r.Report.Reflexes, "time"))
}

func (r account) skipped() string {
	times := r.atLeast() + text.Count(r.Report.Skipped, "time")
	return text.When(r.Report.Skipped > 0, "skipped a step "+times+", as its until was already true")
}
