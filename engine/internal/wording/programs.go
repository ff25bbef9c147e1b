package wording

import (
	"cmp"
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/trace"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

func MacroBlocked(macro string, blocked pad.Buttons) *Refusal {
	instead := map[string]string{pad.PauseMacro: `Leave out "end": "pause"`, pad.ResumeMacro: `Send "resume": false`}[macro]
	return say("blocked_buttons forbids %s, which the macro %s presses, so none of the sequence ran.", list(blocked.Names()), macro).
		toAgent("%s, or save another %s with set_playbook.", instead, macro).refusal(code.ButtonBlocked)
}

// byCue words the endings that a program comes to by itself, each with what to try next. It is empty for the others.
func (p Played) byCue() string {
	var cue trace.Range
	if p.Report.Decisive != nil {
		cue = *p.Report.Decisive
	}
	switch {
	case p.resumeTimedOut():
		return notResumed
	case p.Ending == wire.RanAborted:
		return fmt.Sprintf("Aborted %s: abort_if (%s) came true%s", p.place(), cue.Cue, when(cue.By() != "", " by "+cue.By()))
	case p.Ending == wire.RanTimedOut && cue.Cue != "":
		return fmt.Sprintf("Timed out %s: %s never came true, reading %.2g to %.2g (check its box and threshold, or allow longer)", p.place(), cue.Cue, cue.Lowest, cue.Highest)
	case p.Ending == wire.RanTimedOut:
		return fmt.Sprintf("Timed out %s, before any frame was read", p.place())
	case p.Ending == wire.RanBlind:
		return fmt.Sprintf("Let go %s (blind): no trustworthy frame for 1 s, so look before you play on", p.place())
	}
	return ""
}

func (p Played) reflexes() string {
	return cmp.Or(p.fired(), when(p.Report.HasReflexes && p.Ending != StillRunning, "no reflex fired"))
}

func (r Run) fired() string {
	return when(r.Report.Reflexes > 0, "reflexes fired "+r.atLeast()+count(r.Report.Reflexes, "time"))
}

func (r Run) skipped() string {
	return when(r.Report.Skipped > 0, "skipped a step "+r.atLeast()+count(r.Report.Skipped, "time")+", as its until was already true")
}

// Why a wait returned.
const (
	WokeByDad    = "dad"
	WokeByReturn = "handed_back"
	WokeOpened   = "opened"
	WokeEnded    = "ended"
	WokeByCue    = "cue"
	WokePlayed   = "played"
	WokeByTime   = "timeout"
)

// Waited is all that the status line of wait tells.
type Waited struct {
	Woke   string
	After  time.Duration
	Title  string // of the open session
	End    *End
	Cue    *trace.Range
	Played string // the status line of the sequence that has ended
	Run    *Run   // the reader's last, if it is under way or there is news of it
	Manual bool
	Now
	Sight *Sight
}

func (w Waited) Summary() Text {
	var why string
	switch w.Woke {
	case WokePlayed:
		return Text{all: w.Played}
	case WokeEnded:
		return say("%s", w.End.Sentence()).toAgent("Playing again takes " + owner + "'s word: call ask_dad.")
	case WokeByDad:
		why = owner + " said something"
	case WokeByReturn:
		why = owner + " handed the controls back"
	case WokeOpened:
		why = "Play is open: " + quote(w.Title)
	case WokeByCue:
		why = fmt.Sprintf("The cue came true after %d ms", w.After.Milliseconds())
		if w.Cue != nil && w.Cue.By() != "" {
			why += ", by " + w.Cue.By()
		}
	default:
		why = fmt.Sprintf("Waited %.3g s", w.After.Round(time.Millisecond).Seconds())
		if w.Cue != nil {
			why += fmt.Sprintf(", and the cue never came true, reading %.2g to %.2g", w.Cue.Lowest, w.Cue.Highest)
		}
	}
	if w.Title == "" {
		return Text{all: statusLine(why, "no play session is open", when(w.Manual, inManual))}
	}
	run := *cmp.Or(w.Run, &Run{})
	return Text{all: sentences(heldBack(run.Report.HeldBack), statusLine(why, run.progress(), run.skipped(), run.fired(),
		w.holding(), when(w.Manual, inManual), w.Sight.phrase(), timeLeft(w.Left, true), w.Sight.reminder()))}
}

func (r Run) progress() string {
	switch r.Ending {
	case "", wire.RanDone:
		return ""
	case StillRunning:
		return fmt.Sprintf("your sequence has run %d ms%s, with at most %d ms to go", r.Elapsed.Milliseconds(), r.step(), max(r.Length-r.Elapsed, 0).Milliseconds())
	}
	return fmt.Sprintf("your sequence ended %s (%s)", r.place(), r.Ending)
}

func PatchNeedsPlay() *Refusal {
	return say("A new patch is cut from a picture of the game that is being played, and none is.").refusal(code.BadArgs)
}
