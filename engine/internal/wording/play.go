package wording

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/text"
	"oriel/engine/internal/trace"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// Why the engine let go while the session stays.
const (
	BySilence  = "silence"
	ByHangUp   = "hung_up"
	ByLeaving  = "agent_left"
	ByStore    = code.StoreFailed
	ByManual   = "manual"
	ByLetGo    = wire.RanReleased
	linkIsDown = "The link to the console dropped. The hands let go, and are redialling."
)

// causes complete "… because", for the engine's reasons to let go and for the hands' endings.
var causes = map[string]string{
	BySilence:         "the agent made no call for silence_seconds",
	ByHangUp:          "the caller hung up before its answer",
	ByLeaving:         "the agent's client left",
	ByStore:           "the record could not be written",
	ByManual:          "Oriel was switched to Manual",
	ByLetGo:           "the controller was let go",
	wire.RanAborted:   "abort_if came true",
	wire.RanTimedOut:  "a cue did not come in time",
	wire.RanBlind:     "there was no trustworthy frame for 1 s",
	wire.RanTakenOver: "a newer input took over",
	wire.RanHoldLimit: "a control was held for hold_max_seconds",
	wire.RanLease:     "the engine's heartbeat was late",
	wire.RanLinkLost:  "the link to the console dropped",
}

// LetGoBecause is the row of a letting go that nobody pressed for.
func LetGoBecause(cause string) string { return "The hands let go, because " + causes[cause] + "." }

// ToldOfLetGo leads the agent's next answer.
func ToldOfLetGo(cause string) string {
	return "Your input was let go, because " + causes[cause] + "."
}

func LinkRow(redialing bool) string {
	if redialing {
		return linkIsDown
	}
	return "The link to the console is back."
}

// StillRunning is the ending of steps that have none yet.
const StillRunning = "running"

// A Run is one sequence and how far it has got.
type Run struct {
	Steps         string // in one line
	Count         int
	Length        time.Duration
	Ending        string // one of the hands', StillRunning, or empty when the hands never said
	Step          int    // the one that it is in, or was cut short in, from 1
	Round, Rounds int    // of that step, if it has several
	Elapsed       time.Duration
	Reported      time.Duration // how long it had run when the hands last told of it
	Report        trace.Report
	Cause         string // of the engine's letting go
	End           *End   // of the session, if that cut it short
}

// brief counts steps that are too long to list, since a list that is cut off reads as if the rest had not run.
func (r Run) brief() string {
	early := r.Ending == wire.RanDone && r.Elapsed > 0 && r.Elapsed < r.Length // a cue ended a step
	took := when(early, fmt.Sprintf(" (took %d ms)", r.Elapsed.Milliseconds()))
	if text.Clip(r.Steps, 70) == r.Steps {
		return r.Steps + took
	}
	return count(r.Count, "step") + cmp.Or(took, fmt.Sprintf(" (%d ms)", r.Length.Milliseconds()))
}

func (r Run) place() string {
	return "after " + r.atLeast() + fmt.Sprintf("%d ms", r.Elapsed.Milliseconds()) + r.step()
}

func (r Run) step() string {
	return when(r.Step > 0, fmt.Sprintf(", in step %d of %d", r.Step, r.Count)) + when(r.Rounds > 0, fmt.Sprintf(", round %d of %d", r.Round, r.Rounds))
}

func (r Run) atLeast() string { return when(r.Report.AtLeast, "at least ") }

// heldBack goes first wherever it is said, since long lines are cut at their end.
func heldBack(buttons []string) string {
	return when(buttons != nil, "Held back "+list(buttons)+", which blocked_buttons came to forbid.")
}

func (r Run) theRest() string { return when(r.Report.HeldBack != nil, "the rest of ") }

// Row says how far the sequence got, what ended it, and what of it did not reach the console.
func (r Run) Row() string {
	var reached string
	if (r.Ending == StillRunning || r.Ending == "") && r.Report.AtLeast && r.Reported > 0 {
		reached = fmt.Sprintf("it ran for at least %d ms%s", r.Reported.Milliseconds(), strings.Replace(r.step(), ", in", ", and was then in", 1))
	}
	row := sentences(heldBack(r.Report.HeldBack), r.outcome())
	if more := joined("; ", []string{reached, r.skipped(), r.fired()}); more != "" {
		row += " " + strings.ToUpper(more[:1]) + more[1:] + "."
	}
	return row
}

func (r Run) outcome() string {
	steps := text.Clip(r.Steps, 400)
	why := cmp.Or(causes[r.Cause], causes[r.Ending], "it ended as "+r.Ending)
	if r.End != nil {
		why = "the session ended (" + r.End.Reason + ")"
	}
	switch r.Ending {
	case wire.RanDone:
		return "Played " + r.theRest() + steps + "."
	case StillRunning:
		return "Began to play " + steps + "."
	case wire.RanDropped:
		return "Never reached the console, since the hands had just let go: " + steps + "."
	case "":
		return "Cut short at a step that the hands never reported, because " + why + ". The plan was: " + steps + "."
	}
	return "Cut short " + r.place() + ", because " + why + ". The plan was: " + steps + "."
}

// Played is all that the status line of play tells.
type Played struct {
	Run
	Screen string
	Now
	Sight          *Sight
	NoPicture      string   // why there is none, where one was asked for
	HeldBackBefore []string // from the input before, of which the reader has not heard

	Pausing
	Waits, Interrupted bool // the call was to wait for the steps, and the owner spoke
}

// Now is the controller and the clock.
type Now struct {
	Held        pad.State
	Paused      bool
	PauseDoubt  PauseDoubt
	Unconfirmed bool
	Left        time.Duration
}

func (n Now) holding() string {
	if n.Unconfirmed {
		return "WARNING: sent neutral, but the console has not confirmed it"
	}
	return "holding " + text.Clip(n.Held.String(), 50) + n.paused()
}

var screenPhrases = map[string]string{
	wire.ScreenChanged:   "screen changed",
	wire.ScreenUnchanged: "screen unchanged",
	wire.ScreenUnknown:   "cannot tell if this changed the screen",
}

func (p Played) Summary() Text {
	p.Paused = p.Paused && !p.PausePending
	opening, holding := "Ran "+p.theRest()+p.brief(), p.holding()
	switch {
	case p.End != nil:
		return Text{all: sentences(heldBack(p.Report.HeldBack), "Cut short"+when(p.Step > 0, " "+p.place())+": "+p.brief()+".", p.End.Sentence())}
	case p.Ending == StillRunning:
		opening = fmt.Sprintf("Running %s%s, at most %d ms to go", p.brief(), p.step(), max(p.Length-p.Elapsed, 0).Milliseconds())
		opening = when(p.Interrupted, owner+" said something. ") + opening + when(p.Waits, " (call wait for its end)")
		holding = when(p.Held != pad.State{}, holding) // or the hands have not reported on it yet
	case p.byCue() != "":
		opening = p.byCue()
	case p.Ending != wire.RanDone:
		opening = fmt.Sprintf("Cut short %s (%s): %s", p.place(), p.Ending, p.brief())
	}
	before := when(p.HeldBackBefore != nil, "Your last input had "+list(p.HeldBackBefore)+" held back.")
	return Text{all: sentences(before, heldBack(p.Report.HeldBack), p.resumed()+statusLine(opening, p.skipped(), p.reflexes(), screenPhrases[p.Screen], holding, p.pause(),
		p.Sight.phrase(), when(p.NoPicture != "", "no picture ("+p.NoPicture+"), look again"), timeLeft(p.Left, true), p.Sight.reminder()))}
}

func PressedOnce(button, console, screen string, sight *Sight) string {
	screen = screenPhrases[screen]
	if sight == nil {
		screen = "no picture came"
	}
	return statusLine(fmt.Sprintf("Pressed %s once on %s", button, console), screen, "disconnected", sight.reminder())
}

// Status is all that the status line of status tells.
type Status struct {
	Title, Console string // of the open session
	Now
	Connecting, Stage string
	LastEnd           string
	OpenEyes          []string
	Recording         string
	Manual            bool
	StopSwitch        string // empty while it is off
	Words, Requests   int
}

const inManual = "in Manual until " + owner + " hands back"

func (s Status) Summary() Text {
	var parts []string
	switch {
	case s.Title != "":
		parts = []string{"Playing " + quote(s.Title) + " on " + s.Console, s.holding(), timeLeft(s.Left, true)}
	case s.Connecting != "":
		parts = []string{"Connecting to " + s.Connecting + " (" + s.Stage + ")"}
	default:
		parts = []string{"No play session is open", when(s.LastEnd != "", "the last one ended ("+s.LastEnd+")"), when(s.Unconfirmed, "its release was not confirmed")}
	}
	for _, eye := range s.OpenEyes {
		parts = append(parts, "the eye "+eye+" is open")
	}
	return Text{all: statusLine(append(parts, when(s.Recording != "", "recording "+s.Recording), when(s.Manual, inManual),
		when(s.StopSwitch != "", "the stop switch is "+s.StopSwitch), when(s.Words > 0, count(s.Words, "usable word")),
		when(s.Requests > 0, count(s.Requests, "request")+" waiting for "+owner))...)}
}
