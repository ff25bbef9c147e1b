package session

import (
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/trace"
	"oriel/hands/wire"
)

// The engine adds these endings to those of the hands.
const (
	StillRunning = "running"
	Refused      = "refused" // The hands could not take the turn.
)

// startLimit is how long an answer that waits for nothing else waits to say what the controller now
// holds.
const startLimit = 100 * time.Millisecond

// A Turn is one play that has been sent to the hands, with all that they have said of it.
type Turn struct {
	Order
	ID           uint64
	Conversation string
	Began        time.Time

	started  chan struct{} // It closes once the hands have reported on the turn.
	Done     chan struct{} // It closes when the steps are over.
	Complete chan struct{} // It closes when the pause and the picture are over too.

	// The rest is under the lock of Turns.
	trace     *trace.Trace
	presses   wire.Presses
	soFar     wire.Ran      // The hands last reported this while the steps ran.
	ran       *wire.Ran     // It is nil while the steps run.
	lingered  *wire.Ran     // It is nil until an until, or a keep or hold with cues, is over.
	outcome   *wire.Outcome // It is nil until the turn is complete.
	noPicture error
	told      told
	before    *Turn          // Only the latest turn remembers the one before it.
	cause     string         // It says why the engine let go of the steps, if it did.
	cutBy     *stoprules.End // It is set if the session's end cut the steps short.
	row       int64          // It is 0 until the turn is logged.
	latencyMS *float64       // It is nil until it has been measured.
}

// AwaitStart returns once the hands have taken the turn up, or have had time to.
func (t *Turn) AwaitStart() { changes.Await(startLimit, t.started) }

// lingers reports that the steps are over, but the program may still hold or press something.
func (t *Turn) lingers() bool {
	p := t.turn.Program
	stays := p.Hold || (p.Keep > 0 || p.Awaits) && len(p.Cues) > 0
	return stays && t.ran != nil && t.ran.Ending == wire.RanDone && t.lingered == nil
}

// owesPause reports that the hands may yet press the pause that the turn asked for.
func (t *Turn) owesPause() bool { return t.turn.Pause != nil && t.outcome == nil }

// pausing reports that its steps and its until are over, and that its pause is not.
func (t *Turn) pausing() bool {
	return t.owesPause() && t.ran != nil && (!t.turn.Program.Awaits || t.presses.Pause > 0 || t.presses.Late != "")
}

// unsettled reports that the program may have done more than the hands have said so far.
func (t *Turn) unsettled() bool {
	return t.ran == nil || t.ran.Ending == "" || len(t.turn.Program.Cues) > 0 && t.lingers()
}

// holdCut reports whether a cue, or the want of a frame, ended its keep, hold or until.
func (t *Turn) holdCut() bool {
	return t.lingered != nil && (t.lingered.Ending == wire.RanAborted || t.lingered.Ending == wire.RanBlind)
}

// Progress is how far a turn has got. Its Ending may also be StillRunning or Refused, and is empty
// if the hands never gave one.
type Progress struct {
	wire.Ran
	Steps  string // It describes the steps in one line.
	Count  int
	Length time.Duration

	Report    trace.Report
	LatencyMS *float64
	Cause     string         // It says why the engine let go, if it did.
	End       *stoprules.End // It is set if the session's end cut the steps short.
	Refusal   error          // It is set if none of the turn reached the console.
	Complete  bool

	Pause        wire.Pause // The turn left the game so.
	AskedPause   bool
	PausePending bool // The steps are over, and the pause is not.

	// Only Tell gives these.
	Seen      *wire.Seen
	NoPicture error
}

// Progress reads a turn.
func (ts *Turns) Progress(t *Turn) (p Progress) {
	ts.locked(func() { p = ts.progress(t) })
	return p
}

// progress is stepsProgress, but for a keep, hold or until that was cut short, it has that ending.
func (ts *Turns) progress(t *Turn) Progress {
	p := ts.stepsProgress(t)
	if t.holdCut() {
		p.Ending, p.Elapsed = t.lingered.Ending, t.lingered.Elapsed
	}
	return p
}

func (ts *Turns) stepsProgress(t *Turn) Progress {
	p := Progress{
		Ran: t.soFar, Steps: t.steps, Count: len(t.turn.Program.Moves), Length: t.turn.Program.Duration(),
		Report: t.trace.Whole(), LatencyMS: t.latencyMS, Cause: t.cause, End: t.cutBy,
		Complete: t.outcome != nil, Pause: ts.belief, AskedPause: t.turn.Pause != nil,
		PausePending: t.ran != nil && t.owesPause() && ts.link.read().end == nil,
	}
	switch {
	case t.ran == nil:
		p.Ending, p.Screen = StillRunning, ""
	case t.ran.Ending == "":
		p.Report.AtLeast = true
	default:
		p.Ran = *t.ran
	}
	p.Presses = t.presses
	if p.Complete && t.outcome.Pause.State != "" {
		p.Pause = t.outcome.Pause
	}
	switch p.Ending {
	case wire.RanDropped:
		p.Refusal = inputDropped()
	case Refused:
		p.Refusal = code.Refuse(t.outcome.Failure.Code, t.outcome.Failure)
	}
	return p
}

func inputDropped() error {
	return code.Refusef(code.InputDropped, "The hands had just let go, so this input never reached the console.").
		ToAgent("Look, then send it again under a new request_id.")
}

// told is how much of a turn its sender has been told.
type told struct {
	end, holdCut     bool
	events, heldBack int
}

func (t *Turn) toTell(report trace.Report) told {
	return told{end: t.outcome != nil, holdCut: t.holdCut(), events: report.Count(), heldBack: len(report.HeldBack)}
}

func (t *Turn) hasNews() bool { return t.toTell(t.trace.Whole()) != t.told }

// Tell is Progress for an answer that the turn's sender gets. Its picture is given once.
func (ts *Turns) Tell(t *Turn) Progress {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	p := ts.progress(t)
	if p.Complete {
		p.Seen, p.NoPicture = t.outcome.Seen, t.noPicture
		t.outcome.Seen, t.noPicture = nil, nil
	}
	t.told = t.toTell(p.Report)
	return p
}

// Untold returns a conversation's last turn, if that is under way or has news for it. The news is
// due if she waited for the turn or its picture, a hold has ended, or the game was paused without her.
func (ts *Turns) Untold(conversation string) (t *Turn, due bool) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	t = ts.last
	if t == nil || t.Conversation != conversation || !t.hasNews() && !t.unsettled() && !t.owesPause() {
		return nil, false
	}
	awaited := t.Wait || t.LookNow || t.presses.Late != ""
	return t, awaited && t.outcome != nil && !t.told.end || t.holdCut() && !t.told.holdCut
}

// Earlier tells of the turn before this one, if its sender has yet to hear of its cues, of a button
// that was held back, or of a late pause.
func (ts *Turns) Earlier(t *Turn) *Progress {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	before := t.before
	if before == nil || before.Conversation != t.Conversation || !before.hasNews() {
		return nil
	}
	p := ts.progress(before)
	if len(before.turn.Program.Cues) > 0 || len(p.Report.HeldBack) > before.told.heldBack || p.Presses.Late != "" {
		return &p
	}
	return nil
}
