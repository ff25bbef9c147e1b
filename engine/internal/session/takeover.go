package session

import (
	"time"

	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/takeover"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	// staleAfter is the age at which a state from the owner's page neither lands nor lasts.
	staleAfter = 500 * time.Millisecond
	// goneAfter is the silence that ends a takeover.
	goneAfter = 10 * time.Second
	// maxStates may come within staleAfter. That is three times what the page sends, and fits the hands' queue.
	maxStates = 200
)

// owning is the owner's part in a session.
type owning struct {
	driver        *Takeover // nil unless the owner has the controller
	demonstration takeover.Demonstration
	report        takeover.Report
	reportedTo    map[string]bool // by conversation
}

// A Takeover is one page's hold on the controller. Whatever starts a new epoch ends it.
type Takeover struct {
	session *Session
	row     int64
	signIn  string
	began   time.Duration
	ended   chan struct{}

	// The rest is under the session's lock.
	held      pad.State
	heldSince time.Duration
	heard     time.Duration // when the page made its newest state
	atRest    bool          // it has been neutral since it began or last lapsed; until then nothing lands
	lapses    int
	window    time.Duration // from when states are counted
	states    int
	tally     takeover.Tally
	cause     string // of its end
}

// Owner is the owner's side of a session: taking the controller over, and showing a macro with it.
type Owner struct{ session *Session }

func (s *Session) Owner() Owner { return Owner{s} }

// A Claim is the controller as a takeover found it. Any later letting go voids it.
type Claim uint32

// Claim lets go, for a takeover that is yet to be logged.
func (o Owner) Claim() Claim {
	st := o.session.lock()
	defer st.unlock()
	st.endTakeover(stoprules.ByAnotherPage)
	st.sendRelease(stoprules.ByManual)
	return Claim(st.epoch)
}

// TakeOver gives the owner the controller. One whose claim is void, or that is not allowed, has ended already.
func (o Owner) TakeOver(claim Claim, allowed bool, row int64, signIn string) *Takeover {
	st := o.session.lock()
	defer st.unlock()
	now := st.now()
	t := &Takeover{session: o.session, row: row, signIn: signIn, began: now, heldSince: now, heard: now, ended: make(chan struct{})}
	if !allowed || st.over() || claim != Claim(st.epoch) {
		t.end(st, stoprules.ByOvertaking)
		return t
	}
	st.forgetReportOnceTold()
	st.driver, st.letGo = t, ""
	st.report.Takeovers, st.reportedTo = st.report.Takeovers+1, nil
	st.demonstration.Close()
	st.notify()
	return t
}

// Drive puts a state on the controller. made is when the page made it, on the clock that Pulse gives.
func (t *Takeover) Drive(state pad.State, made time.Duration) {
	st := t.session.lock()
	defer st.unlock()
	st.mindTakeover()
	if st.driver != t {
		return
	}
	now := st.now()
	made = t.began + min(made, now-t.began)
	if now-made >= staleAfter || st.status.Redialing {
		st.lapse()
		if st.status.Redialing {
			t.heard = max(t.heard, made)
		}
		return
	}
	if now-t.window >= staleAfter {
		t.window, t.states = now, 0
	}
	t.states++
	t.heard, t.atRest = max(t.heard, made), t.atRest || state == pad.State{}
	switch drive := (wire.Drive{Epoch: wire.Epoch{Engine: st.epoch, Hands: st.status.Epoch.Hands}, Pad: state}); {
	case t.states > maxStates:
		st.takeBack(stoprules.ByFlood)
	case !t.atRest, state == pad.State{} && t.held == state: // the hands need no word to hold nothing
	case st.hands.Send(wire.Request{Drive: &drive}):
		st.noteHeld(state)
	default:
		st.lapse()
	}
}

func (st *state) noteHeld(state pad.State) {
	t, now := st.driver, st.now()
	t.tally.Add(t.held, now-t.heldSince, state)
	st.report.Add(t.held, now-t.heldSince, state)
	st.demonstration.Note(now, state)
	t.held, t.heldSince = state, now
	if state != (pad.State{}) { // any press may have left a pause
		st.believe(false)
	}
}

// MindTakeover lets go for a page that has fallen silent, and in the end gives it up.
func (o Owner) MindTakeover() { o.session.with((*state).mindTakeover) }

func (st *state) mindTakeover() {
	switch t := st.driver; {
	case t == nil:
	case st.now()-t.heard >= goneAfter:
		st.takeBack(stoprules.ByPageSilence)
	case st.now()-t.heard >= staleAfter:
		st.lapse()
	}
}

// lapse lets go and keeps the takeover. What is still held must come up before anything lands again.
func (st *state) lapse() {
	t := st.driver
	if t == nil || !t.atRest {
		return
	}
	t.atRest = false
	t.lapses++
	if t.held != (pad.State{}) {
		st.noteHeld(pad.State{})
		st.beginEpoch()
	}
}

// takeBack ends the takeover, if there is one, and lets go.
func (st *state) takeBack(cause string) {
	if st.driver != nil {
		st.sendRelease(cause)
	}
}

// endTakeover is for a caller that lets go itself.
func (st *state) endTakeover(cause string) {
	if t := st.driver; t != nil {
		st.noteHeld(pad.State{})
		st.driver = nil
		t.end(st, cause)
	}
}

func (t *Takeover) end(st *state, cause string) {
	t.cause = cause
	close(t.ended)
	st.session.slot.Listener.TakeoverNoted(t.row, cause, takeover.Row(t.tally, cause))
}

// EndTakeover ends the one that a sign-in holds, or with none given, anyone's. The session may be nil.
func (o Owner) EndTakeover(cause, signIn string) {
	if o.session == nil {
		return
	}
	o.session.with(func(st *state) {
		if st.driver != nil && (signIn == "" || signIn == st.driver.signIn) {
			st.takeBack(cause)
		}
	})
}

// End lets go, unless the takeover is over already.
func (t *Takeover) End(cause string) {
	t.session.with(func(st *state) {
		if st.driver == t {
			st.takeBack(cause)
		}
	})
}

// Ended is closed once nothing more of it can land.
func (t *Takeover) Ended() <-chan struct{} { return t.ended }

// A Pulse is what the page must know of its takeover.
type Pulse struct {
	ClockMS  float64 `json:"clock_ms"` // since it began
	Lapses   int     `json:"lapses"`   // how often Oriel has let go by itself
	Waiting  bool    `json:"waiting"`  // for a timely state with nothing held
	ShownMS  int64   `json:"shown_ms"` // the length of the demonstration
	Farewell string  `json:"farewell,omitempty"`
}

// Pulse reads the takeover.
func (t *Takeover) Pulse() Pulse {
	st := t.session.lock()
	defer st.unlock()
	return Pulse{Millis(st.now() - t.began), t.lapses, !t.atRest, st.demonstration.Length(st.now()).Milliseconds(), takeover.EndSentence(t.cause)}
}

// MarkStart drops the demonstration so far. What is held now is the start of the next.
func (o Owner) MarkStart() {
	o.session.with(func(st *state) {
		st.demonstration = takeover.Demonstration{}
		if st.driver != nil {
			st.demonstration.Note(st.now(), st.driver.held)
		}
	})
}

// Demonstration is what the owner just did, as a macro's steps.
func (o Owner) Demonstration() ([]pad.Step, error) {
	st := o.session.lock()
	shown, now := st.demonstration.Clone(), st.now() // tidied outside the lock, which a stop needs
	st.unlock()
	steps, err := shown.Steps(now)
	return steps, takeover.NoMacro(err)
}

// Demonstrated notes that the demonstration was saved, for the agent to hear.
func (o Owner) Demonstrated(macro string) {
	o.session.with(func(st *state) {
		st.forgetReportOnceTold()
		st.report.Saved(macro)
		st.reportedTo = nil
		st.demonstration.Close()
	})
}

// forgetReportOnceTold waits for the conversation that plays, since others may only have asked for the status.
func (st *state) forgetReportOnceTold() {
	if st.reportedTo[st.player] || st.player == "" && len(st.reportedTo) > 0 {
		st.report, st.reportedTo = takeover.Report{}, nil
	}
}

// WasTakenOver reports a takeover of which a conversation has not been told.
func (o Owner) WasTakenOver(conversation string) bool {
	st := o.session.lock()
	defer st.unlock()
	return st.report.Takeovers > 0 && !st.reportedTo[conversation]
}

// TellTakeover gives a conversation, once, what the owner did and saved.
func (o Owner) TellTakeover(conversation string) *takeover.Report {
	st := o.session.lock()
	defer st.unlock()
	if st.driver != nil || st.report.Takeovers+len(st.report.Macros) == 0 || st.reportedTo[conversation] {
		return nil
	}
	if st.reportedTo == nil || len(st.reportedTo) >= maxBriefed {
		st.reportedTo = map[string]bool{}
	}
	st.reportedTo[conversation] = true
	return new(st.report.Clone())
}
