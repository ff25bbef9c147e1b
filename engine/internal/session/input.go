package session

import (
	"cmp"
	"errors"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/trace"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// The hands may still report on an input so many back, and for so long after the next one.
const (
	keptInputs = 256
	keptFor    = 10 * time.Second
)

// inputs are a session's sequences that may yet be answered, and what they measured.
type inputs struct {
	inputIDs  uint64
	forgotten uint64 // the last id that has left sent
	sent      map[uint64]*Input
	latest    *Input          // nil once it has been let go
	last      *Input          // the same, but it stays
	player    string          // the conversation that sent it, or else that opened the session
	barred    <-chan struct{} // input is refused until this row has been written
	logged    int
	samples   Samples
}

// An Input is one sequence on its way.
type Input struct {
	ID           uint64
	Conversation string
	Order
	Began    time.Time
	started  chan struct{} // the hands have reported on it
	done     chan struct{} // the steps are over
	complete chan struct{} // and so are the picture and the pause after them
	trace    *trace.Trace

	// The rest is under the session's lock.
	soFar     wire.Ran   // the hands' last report of steps that were running
	ran       *wire.Ran  // nil while the steps run
	lingered  *wire.Ran  // nil until a keep or hold with cues is over
	seen      *wire.Seen // the picture after the steps, until it is told
	noPicture error
	told      told
	pausing   Pausing
	before    *Input // the last input, while this is
	cause     string // of the engine's letting go
	cutBy     *stoprules.End
	row       int64    // 0 until it is logged
	latencyMS *float64 // nil until it is measured
}

// Done is closed when the input's steps are over, and Complete when its picture and its pause are too.
func (in *Input) Done() <-chan struct{}     { return in.done }
func (in *Input) Complete() <-chan struct{} { return in.complete }

// startLimit is how long an answer that waits for nothing else waits to say what the controller now holds.
const startLimit = 100 * time.Millisecond

// AwaitStart returns once the hands have taken the input up, or have had time to.
func (in *Input) AwaitStart() { changes.Await(startLimit, in.started) }

func (in *Input) markStarted() {
	if !changes.Closed(in.started) {
		close(in.started)
	}
}

// Send gives the hands a sequence, which takes over from any other.
func (s *Session) Send(conversation string, order Order) (*Input, error) {
	st := s.lock()
	defer st.unlock()
	paused := st.resumeFor(&order)
	in, err := st.send(order)
	if err != nil {
		return nil, err
	}
	in.Conversation, in.before = conversation, st.last
	if st.last != nil {
		st.last.before, st.last.seen = nil, nil
	}
	st.latest, st.last, st.player, st.letGo = in, in, conversation, ""
	in.pausing.Resumed = order.Program.Resume != nil
	if order.GameIs == "" {
		in.pausing.ResumeDoubt = st.pauseDoubt
	}
	st.believe(paused)
	st.say(order.Say, order.Goal)
	st.forgetReportOnceTold()
	st.caption(order.Say)
	if order.looksAfter() {
		s.slot.work.Go(func() { s.lookAndPause(in) })
	}
	return in, nil
}

func (st *state) send(order Order) (*Input, error) {
	switch {
	case st.end != nil:
		return nil, st.end.Refusal()
	case order.epoch != st.epoch: // it was on its way, if only in the engine
		return nil, InputDropped()
	case st.status.Redialing:
		return nil, code.Refusef(code.LinkDown, "The link to the console dropped, and the hands are redialling.").
			ToAgent("Look again in a few seconds; this input will not be replayed.")
	case st.barred != nil && !changes.Closed(st.barred):
		return nil, code.StoreFault(errors.New("an earlier input is still unlogged"))
	}
	if err := cmp.Or(st.checkPauses(order), Blocked(order.Program.Held(), st.guardsInForce(), false)); err != nil {
		return nil, err
	}
	st.inputIDs++
	request := wire.Input{ID: st.inputIDs, Epoch: wire.Epoch{Engine: st.epoch, Hands: st.status.Epoch.Hands}, Program: order.Program, Moments: order.Moments}
	if !st.hands.Send(wire.Request{Input: &request}) {
		return nil, code.Refusef(code.SlowDown, "The hands are behind.").ToAgent("Wait a moment and send it again.")
	}
	in := &Input{ID: request.ID, Order: order, Began: time.Now(), started: make(chan struct{}), done: make(chan struct{}), complete: make(chan struct{}), trace: trace.New(order.Program)}
	st.sent[in.ID] = in
	st.forgetOldInputs()
	return in, nil
}

func (st *state) forgetOldInputs() {
	for st.forgotten+1 < st.inputIDs {
		old, next := st.sent[st.forgotten+1], st.sent[st.forgotten+2]
		if len(st.sent) <= keptInputs && old != nil && (old.ran == nil || next == nil || time.Since(next.Began) < keptFor) {
			return
		}
		st.forgotten++
		delete(st.sent, st.forgotten)
	}
}

// inForce is the input that is running, held or yet to pause, or nil.
func (st *state) inForce() *Input {
	switch in := st.latest; {
	case in == nil:
	case in.ran == nil, st.status.Pad != pad.State{}, in.pause != nil && !changes.Closed(in.complete), in.lingers():
		return in
	}
	return nil
}

// lingers reports a hold, or a keep whose reflexes may still press, even while the controller is at rest.
func (in *Input) lingers() bool {
	stays := in.Program.Hold || in.Program.Keep > 0 && len(in.Program.Cues) > 0
	return stays && in.ran.Ending == wire.RanDone && in.lingered == nil
}

// unsettled reports that more may have happened to the input than is known: the hands have not had their last word on it.
func (in *Input) unsettled() bool {
	return in.ran == nil || in.ran.Ending == "" || len(in.Program.Cues) > 0 && in.lingers()
}

// Bar refuses input until a row has been written.
func (s *Session) Bar(written <-chan struct{}) { s.with(func(st *state) { st.barred = written }) }

// Logged gives an input its row. What the hands have said of it meanwhile is told now.
func (s *Session) Logged(in *Input, row int64) {
	st := s.lock()
	defer st.unlock()
	in.row, st.unseen = row, in
	st.logged++
	if in.ran != nil || in.trace.Whole().HeldBack != nil {
		st.record(in)
	}
	st.reportLatency(in)
}

// advance takes a report of an input that is still in force.
func (st *state) advance(in *Input, soFar wire.Ran) {
	if in == nil {
		return
	}
	in.markStarted()
	in.soFar = soFar
	in.trace.Sensed(soFar.Cues)
	st.holdBack(in, soFar.HeldBack)
}

func (st *state) holdBack(in *Input, buttons pad.Buttons) {
	if in.trace.HoldBack(buttons) {
		st.record(in)
	}
}

// finish takes the one answer to an input. The zero Ran is for hands that never gave one.
func (st *state) finish(in *Input, ran wire.Ran) {
	if in == nil || in.ran != nil {
		return
	}
	in.ran = &ran
	if st.end != nil && in.cause == "" && (ran.Ending == wire.RanReleased || ran.Ending == "") {
		in.cutBy = new(st.end.Why())
	}
	in.trace.Sensed(ran.Cues)
	in.trace.HoldBack(ran.HeldBack)
	st.correctPaused(in)
	in.markStarted()
	close(in.done)
	if !in.looksAfter() {
		st.markComplete(in)
	}
	st.record(in)
}

// finishHold takes the end of a keep or hold that had cues.
func (st *state) finishHold(in *Input, ran wire.Ran) {
	if in == nil {
		return
	}
	in.lingered = &ran
	in.trace.Sensed(ran.Cues)
	in.trace.HoldBack(ran.HeldBack)
	if in.holdCut() && in == st.latest {
		st.letGo = ran.Ending
		st.session.slot.Listener.HandsLetGo(st.id, ran.Ending, "")
	}
	st.record(in)
	st.notify()
}

// record puts what is known of an input in its row, in words that stay true if nothing more is ever written.
func (st *state) record(in *Input) {
	if in.row != 0 {
		progress := st.progress(in)
		progress.Run = in.run()
		progress.Report.AtLeast = in.unsettled()
		st.session.slot.Listener.InputNoted(in.row, progress)
	}
}

func (st *state) measure(in *Input, delay time.Duration) {
	if in != nil && in.latencyMS == nil {
		in.latencyMS = new(Millis(delay))
		st.reportLatency(in)
	}
}

// reportLatency counts a measurement once the input is both logged and measured, in either order.
func (st *state) reportLatency(in *Input) {
	if in.row != 0 && in.latencyMS != nil {
		st.samples.Add(*in.latencyMS)
		st.session.slot.Listener.InputMeasured(in.row, *in.latencyMS)
	}
}

func (in *Input) run() Run {
	run := Run{
		Steps: in.steps, Count: len(in.Program.Moves), Length: in.Program.Duration(), Cause: in.cause, End: in.cutBy,
		Reported: in.soFar.Elapsed, Report: in.trace.Whole(),
	}
	at := in.soFar
	switch {
	case in.ran == nil:
		at.Ending, at.Elapsed = StillRunning, time.Since(in.Began)
	case in.ran.Ending == "":
		run.Report.AtLeast = true
	default:
		at = *in.ran
	}
	run.Ending, run.Elapsed, run.Step, run.Round, run.Rounds = at.Ending, at.Elapsed, at.Step, at.Round, at.Rounds
	return run
}

// StillRunning is the ending of steps that have none yet.
const StillRunning = "running"

// A Run is one sequence and how far it has got.
type Run struct {
	Steps         string // in one line
	Count         int
	Length        time.Duration
	Ending        string // one of the hands', StillRunning, or empty when the hands never said
	Step          int    // the step that is running or was cut short, from 1
	Round, Rounds int    // of that step, if it has several
	Elapsed       time.Duration
	Reported      time.Duration // how long it had run when the hands last told of it
	Report        trace.Report
	Cause         string         // of the engine's letting go
	End           *stoprules.End // of the session, if that cut it short
}

// Progress is how far an input has got.
type Progress struct {
	Run
	Ran       wire.Ran // zero while the steps run
	LatencyMS *float64
	Complete  bool
	Pausing   Pausing

	Pause        wire.Pause // as the turn left it
	Presses      wire.Presses
	AskedPause   bool
	PausePending bool // the steps are over, and the pause is being pressed or judged, or waits for the link

	// Only from Tell.
	Seen      *wire.Seen
	NoPicture error
}

// Progress reads an input.
func (s *Session) Progress(in *Input) Progress {
	st := s.lock()
	defer st.unlock()
	return st.progress(in)
}

func (st *state) progress(in *Input) Progress {
	p := Progress{Run: in.run(), LatencyMS: in.latencyMS, Complete: changes.Closed(in.complete)}
	p.Pausing = st.pausingOf(in)
	p.Pause, p.PausePending = st.pause(), p.Pausing.PausePending
	p.AskedPause = in.pause != nil
	if p.Pausing.Resumed {
		p.Presses.Resume = 1
	}
	if in.holdCut() {
		p.Ending, p.Elapsed = in.lingered.Ending, in.lingered.Elapsed
	}
	if in.ran != nil {
		p.Ran = *in.ran
	} else if st.end != nil {
		p.End = new(st.end.Why())
	}
	return p
}

func InputDropped() *code.Refusal {
	return code.Refusef(code.InputDropped, "The hands had just let go, so this input never reached the console.").ToAgent("Look, then send it again under a new request_id.")
}
