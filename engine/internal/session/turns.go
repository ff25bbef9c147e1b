package session

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/trace"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A turn is never forgotten before its outcome. After that it is kept for the hands' late reports,
// until it is this many back or the next one is this old.
const (
	keptTurns = 256
	keptFor   = 10 * time.Second
)

// Turns owns the agent's side of a session: the turns that she sends, and what the hands say of
// them and of the pause.
type Turns struct {
	link *Link

	lock
	sent      map[uint64]*Turn
	count     uint64
	last      *Turn
	player    string          // This conversation sent the last turn, or else opened the session.
	barred    <-chan struct{} // Input is refused until this row has been written.
	letGo     string          // It says why the last turn was let go, if nobody pressed for that.
	cutOff    string          // It is letGo, or a cause that only ends a turn, such as a lost link.
	played    bool            // The agent has sent a turn since the owner last took over.
	belief    wire.Pause
	pausedCue *cue.Cue // The hands were last given this one.
	logged    int
	samples   Samples
}

func (ts *Turns) send(conversation string, order Order) (*Turn, error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	link := ts.link.read()
	if err := ts.admit(order, link); err != nil {
		return nil, err
	}
	order.turn.ID, order.turn.Epoch = ts.count+1, link.epoch()
	if !link.hands.Send(wire.Request{Turn: new(order.turn)}) {
		return nil, code.Refusef(code.SlowDown, "The hands are behind.").ToAgent("Wait a moment and send it again.")
	}
	t := &Turn{
		Order: order, ID: order.turn.ID, Conversation: conversation, Began: time.Now(), before: ts.last,
		started: make(chan struct{}), Done: make(chan struct{}), Complete: make(chan struct{}), trace: trace.New(order.turn.Program),
	}
	if before := ts.last; before != nil {
		if before.before = nil; before.outcome != nil && !before.Wait {
			before.outcome.Seen = nil // Nobody can ask for it any more.
		}
	}
	ts.count, ts.sent[t.ID] = t.ID, t
	ts.last, ts.player, ts.letGo, ts.cutOff, ts.played = t, conversation, "", "", true
	ts.forgetOld()
	return t, nil
}

func (ts *Turns) admit(order Order, link linkState) error {
	switch {
	case link.end != nil:
		return link.end.Refusal()
	case order.releases != link.releases: // A release came while the order was being prepared.
		return inputDropped()
	case link.status.Redialing:
		return code.Refusef(code.LinkDown, "The link to the console dropped, and the hands are redialling.").
			ToAgent("Look again in a few seconds; this input will not be replayed.")
	case ts.barred != nil && !changes.Closed(ts.barred):
		return code.StoreFault(errors.New("an earlier input is still unlogged"))
	}
	believed := ts.belief.State
	if ts.last != nil && ts.last.pausing() {
		believed = wire.GameUnsure
	}
	return order.checkGuards(link.guardsInForce(), cmp.Or(order.GameIs, believed, wire.GameRunning))
}

func (ts *Turns) forgetOld() {
	maps.DeleteFunc(ts.sent, func(id uint64, old *Turn) bool {
		next := ts.sent[id+1]
		return old.outcome != nil && id < ts.count && (next == nil || ts.count-id >= keptTurns || time.Since(next.Began) >= keptFor)
	})
}

// SharePausedCue gives the hands the playbook's cue named paused, unless they have it already.
func (ts *Turns) SharePausedCue(book pad.Playbook) {
	paused := book.Paused()
	ts.locked(func() {
		if !reflect.DeepEqual(paused, ts.pausedCue) && ts.link.send(wire.Request{Paused: &wire.PausedCue{Cue: paused}}) {
			ts.pausedCue = paused
		}
	})
}

// current is the last turn, unless the controller has been let go since.
func (ts *Turns) current() *Turn {
	if ts.last == nil || ts.last.turn.Epoch != ts.link.read().epoch() {
		return nil
	}
	return ts.last
}

// inForce is the turn that is running, held or yet to pause, or nil.
func (ts *Turns) inForce() *Turn {
	if t := ts.current(); t != nil && (t.ran == nil || ts.link.read().status.Pad != pad.State{} || t.owesPause() || t.lingers()) {
		return t
	}
	return nil
}

// release lets go, whatever is in force. Only where the agent is gone does her pause follow.
func (ts *Turns) release(cause string) {
	if t := ts.current(); t != nil && t.ran == nil {
		t.cause = cause
	}
	ts.cutOff = ""
	var gone string
	if cause == stoprules.BySilence || cause == stoprules.ByHangUp || cause == stoprules.ByLeaving {
		gone = cause
	}
	ts.link.beginEpoch(gone)
}

// ReleaseOwn lets go of the turn in force. A conversation or a turn, if given, must be that one.
func (ts *Turns) ReleaseOwn(cause, conversation string, turn *Turn) (sender string, released bool) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	held := ts.inForce()
	if cause == stoprules.ByStore && ts.letGo != cause && ts.last != nil && ts.last.owesPause() {
		held = ts.last // A late pause could not be logged either.
	}
	if held == nil || ts.link.read().closed ||
		conversation != "" && held.Conversation != conversation || turn != nil && held != turn {
		return "", false
	}
	ts.release(cause)
	ts.letGo, ts.cutOff = cause, cause
	return held.Conversation, true
}

// Bar refuses input until a row has been written.
func (ts *Turns) Bar(written <-chan struct{}) { ts.locked(func() { ts.barred = written }) }

// setRow gives a turn its row, and puts there what the hands have said of it meanwhile.
func (ts *Turns) setRow(t *Turn, row int64) {
	ts.locked(func() {
		t.row = row
		ts.logged++
		if t.ran != nil || t.trace.Whole().HeldBack != nil || t.presses != (wire.Presses{}) {
			ts.record(t)
		}
		ts.reportLatency(t)
	})
}

// record puts what is known of a turn in its row, in words that stay true if nothing more is written.
func (ts *Turns) record(t *Turn) {
	if t.row != 0 {
		progress := ts.stepsProgress(t)
		progress.Report.AtLeast = t.unsettled()
		ts.link.slot.Listener.InputNoted(t.row, progress)
	}
}

// reportLatency counts a measurement once the turn is both logged and measured, in either order.
func (ts *Turns) reportLatency(t *Turn) {
	if t.row != 0 && t.latencyMS != nil {
		ts.samples.Add(*t.latencyMS)
		ts.link.slot.Listener.InputMeasured(t.row, *t.latencyMS)
	}
}

// game is the state in which her play has left the game, or empty if she has not played.
func (ts *Turns) game() string {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	switch t := ts.last; {
	case t == nil:
		return ""
	case ts.belief.State == wire.GamePaused && t.turn.Resume != nil && (t.ran == nil || t.ran.Ending == ""):
		return wire.GameUnsure // The hands have not said whether they resumed.
	}
	return cmp.Or(ts.belief.State, wire.GameRunning)
}
