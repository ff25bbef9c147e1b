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
	// maxStates is the most states that may come within staleAfter. That is three times what the
	// page sends, and fits the hands' queue.
	maxStates = 200
)

// Takeovers owns the owner's side of a session: his hold on the controller, what he shows with it,
// and what the agent has yet to hear of that.
type Takeovers struct {
	link  *Link
	turns *Turns

	lock
	driver        *Takeover // It is nil unless the owner has the controller.
	demonstration takeover.Demonstration
	report        takeover.Report
	reportedTo    map[string]bool // These conversations have had the report.
}

func (o *Takeovers) now() time.Duration { return o.link.slot.Clock() }

// release lets go and ends the takeover under one lock, so that none of its states lands in the new
// epoch.
func (o *Takeovers) release(cause string) {
	o.turns.locked(func() { o.turns.release(cause) })
	o.end(cause)
}

// A Takeover is one page's hold on the controller. Whatever starts a new epoch ends it.
type Takeover struct {
	owner  *Takeovers
	row    int64
	signIn string
	began  time.Duration
	ended  chan struct{}

	// The rest is under the lock of Takeovers.
	held      pad.State
	heldSince time.Duration
	heard     time.Duration // The page made its newest state then.
	atRest    bool          // The controller has been neutral since the start or the last lapse. Until then nothing lands.
	lapses    int
	window    time.Duration // States are counted from this time.
	states    int
	tally     takeover.Tally
	cause     string // It says why the takeover ended.
}

// A Claim is the controller as a takeover found it. Any later letting go voids it.
type Claim uint32

// Claim lets go, for a takeover that is yet to be logged.
func (o *Takeovers) Claim() Claim {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.end(stoprules.ByAnotherPage)
	o.release(stoprules.ByManual)
	o.turns.locked(func() { o.turns.played = false })
	return Claim(o.link.read().releases)
}

// TakeOver gives the owner the controller. One whose claim is void, or that is not allowed, has
// ended already.
func (o *Takeovers) TakeOver(claim Claim, allowed bool, row int64, signIn string) *Takeover {
	o.mu.Lock()
	defer o.mu.Unlock()
	now := o.now()
	t := &Takeover{owner: o, row: row, signIn: signIn, began: now, heldSince: now, heard: now, ended: make(chan struct{})}
	if link := o.link.read(); !allowed || link.closed || claim != Claim(link.releases) {
		t.end(stoprules.ByOvertaking)
		return t
	}
	o.forgetReportOnceTold()
	o.driver = t
	o.turns.locked(func() { o.turns.letGo, o.turns.cutOff = "", "" })
	o.report.Takeovers, o.reportedTo = o.report.Takeovers+1, nil
	o.demonstration.Close()
	o.link.slot.Changes.Notify()
	return t
}

// Drive puts a state on the controller. made is when the page made it, on the clock that Pulse gives.
func (t *Takeover) Drive(state pad.State, made time.Duration) {
	o := t.owner
	o.mu.Lock()
	defer o.mu.Unlock()
	o.checkSilence()
	if o.driver != t {
		return
	}
	now, link := o.now(), o.link.read()
	made = t.began + min(made, now-t.began)
	if now-made >= staleAfter || link.status.Redialing {
		o.lapse()
		if link.status.Redialing {
			t.heard = max(t.heard, made)
		}
		return
	}
	if now-t.window >= staleAfter {
		t.window, t.states = now, 0
	}
	t.states++
	t.heard, t.atRest = max(t.heard, made), t.atRest || state == pad.State{}
	switch drive := (wire.Drive{Epoch: link.epoch(), Pad: state}); {
	case t.states > maxStates:
		o.release(stoprules.ByFlood)
	case !t.atRest, state == pad.State{} && t.held == state: // The hands need not be told to go on holding nothing.
	case o.link.send(wire.Request{Drive: &drive}):
		o.noteHeld(state)
	default:
		o.lapse()
	}
}

func (o *Takeovers) noteHeld(state pad.State) {
	t, now := o.driver, o.now()
	t.tally.Add(t.held, now-t.heldSince, state)
	o.report.Add(t.held, now-t.heldSince, state)
	o.demonstration.Note(now, state)
	t.held, t.heldSince = state, now
}

// CheckSilence lets go for a page that has fallen silent, and in the end gives it up.
func (o *Takeovers) CheckSilence() { o.locked(o.checkSilence) }

func (o *Takeovers) checkSilence() {
	switch t := o.driver; {
	case t == nil:
	case o.now()-t.heard >= goneAfter:
		o.release(stoprules.ByPageSilence)
	case o.now()-t.heard >= staleAfter:
		o.lapse()
	}
}

// lapse lets go and keeps the takeover. What is still held must come up before anything lands again.
func (o *Takeovers) lapse() {
	t := o.driver
	if t == nil || !t.atRest {
		return
	}
	t.atRest = false
	t.lapses++
	if t.held != (pad.State{}) {
		o.noteHeld(pad.State{})
		o.link.beginEpoch("")
	}
}

// takeBackIf lets go, if there is a takeover and it is the one that is meant.
func (o *Takeovers) takeBackIf(cause string, meant func(*Takeover) bool) {
	o.locked(func() {
		if o.driver != nil && meant(o.driver) {
			o.release(cause)
		}
	})
}

// record puts the takeover so far in its row.
func (o *Takeovers) record() {
	o.locked(func() {
		if t := o.driver; t != nil {
			tally := t.tally // Only the copy's times change, since nothing new goes down.
			tally.Add(t.held, o.now()-t.heldSince, t.held)
			o.link.slot.Listener.TakeoverNoted(t.row, "", takeover.RowSoFar(tally))
		}
	})
}

// end ends the takeover, if there is one. The caller sees to the letting go.
func (o *Takeovers) end(cause string) {
	if t := o.driver; t != nil {
		o.noteHeld(pad.State{})
		o.driver = nil
		t.end(cause)
	}
}

func (t *Takeover) end(cause string) {
	t.cause = cause
	close(t.ended)
	t.owner.link.slot.Listener.TakeoverNoted(t.row, cause, takeover.Row(t.tally, cause))
}

// End lets go, unless the takeover is over already.
func (t *Takeover) End(cause string) {
	t.owner.takeBackIf(cause, func(driver *Takeover) bool { return driver == t })
}

// Ended is closed once nothing more of it can land.
func (t *Takeover) Ended() <-chan struct{} { return t.ended }

// A Pulse is what the page must know of its takeover.
type Pulse struct {
	ClockMS  float64 `json:"clock_ms"` // The takeover has lasted this long.
	Lapses   int     `json:"lapses"`   // Oriel has let go by itself so many times.
	Waiting  bool    `json:"waiting"`  // Nothing lands until the page sends a timely state with nothing held.
	ShownMS  int64   `json:"shown_ms"` // The demonstration is this long.
	Farewell string  `json:"farewell,omitempty"`
}

// Pulse reads the takeover.
func (t *Takeover) Pulse() Pulse {
	o := t.owner
	o.mu.Lock()
	defer o.mu.Unlock()
	shown := o.demonstration.Length(o.now())
	return Pulse{Millis(o.now() - t.began), t.lapses, !t.atRest, shown.Milliseconds(), takeover.EndSentence(t.cause)}
}

// MarkStart drops the demonstration so far. What is held now is the start of the next.
func (o *Takeovers) MarkStart() {
	o.locked(func() {
		o.demonstration = takeover.Demonstration{}
		if o.driver != nil {
			o.demonstration.Note(o.now(), o.driver.held)
		}
	})
}

// Demonstration is what the owner just did, as a macro's steps.
func (o *Takeovers) Demonstration() ([]pad.Step, error) {
	o.mu.Lock()
	shown, now := o.demonstration.Clone(), o.now() // The copy is tidied outside the lock, which a stop needs.
	o.mu.Unlock()
	return shown.Steps(now)
}

// Demonstrated notes that the demonstration was saved, for the agent to hear.
func (o *Takeovers) Demonstrated(macro string) {
	o.locked(func() {
		o.forgetReportOnceTold()
		o.report.Saved(macro)
		o.reportedTo = nil
		o.demonstration.Close()
	})
}

// forgetReportOnceTold starts a new report once the conversation that plays has had this one. Other
// conversations do not count, since they may only have asked for the status.
func (o *Takeovers) forgetReportOnceTold() {
	var player string
	o.turns.locked(func() { player = o.turns.player })
	if o.reportedTo[player] || player == "" && len(o.reportedTo) > 0 {
		o.report, o.reportedTo = takeover.Report{}, nil
	}
}

// Untold reports a takeover of which a conversation has not been told.
func (o *Takeovers) Untold(conversation string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.report.Takeovers > 0 && !o.reportedTo[conversation]
}

// Tell gives a conversation, once, what the owner did and saved.
func (o *Takeovers) Tell(conversation string) *takeover.Report {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.driver != nil || o.report.Takeovers+len(o.report.Macros) == 0 || o.reportedTo[conversation] {
		return nil
	}
	if o.reportedTo == nil || len(o.reportedTo) >= maxConversations {
		o.reportedTo = map[string]bool{}
	}
	o.reportedTo[conversation] = true
	return new(o.report.Clone())
}
