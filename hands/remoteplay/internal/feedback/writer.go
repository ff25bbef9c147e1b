package feedback

import (
	"encoding/binary"
	"math"
	"time"

	"oriel/hands/pad"
	"oriel/hands/remoteplay/internal/model"
	"oriel/hands/remoteplay/internal/takion"
)

const (
	// depth is how many events a history packet carries.
	depth = 16
	// controls counts the buttons, then the two fingers.
	controls = len(buttons) + 2

	// steady is the longest gap between state packets.
	steady = 200 * time.Millisecond
	// gap is the time between repeats.
	gap = 8 * time.Millisecond

	// A tap is 8 packets: the press and its copy, then the release and tapRepeats of it.
	// A control that was down for tapLimit or longer is no tap, and gets fullRepeats, as the sticks do.
	tapLimit    = 500 * time.Millisecond
	tapRepeats  = 5
	fullRepeats = 11
)

// The gaps between the copies of a press: one within a tap, and more if the press lasts or the link
// is lossy.
var (
	copyGaps      = []time.Duration{2 * gap, tapLimit, steady, steady, steady, steady, steady, steady, steady, steady}
	lossyCopyGaps = []time.Duration{gap, gap, gap, gap, 2 * gap, 2 * gap, 4 * gap, 4 * gap, steady, steady, steady}
)

// A Writer turns controller states into packets, and repeats them against loss.
//
// The only event that it ever repeats is a release, since that is known to be
// harmless. A press is guarded by copies of its packet, under the same sequence
// number, which a console that has the first drops as it would any duplicate.
// It reads no clock, and one goroutine at a time may use it.
type Writer struct {
	Lossy bool // the link is known to lose packets

	model *model.Model
	send  func(datagram []byte) // may overwrite the datagram, and keeps none of it

	left, right pad.Stick
	body        body
	latest      [controls]Event
	pressed     [controls]time.Time
	inDoubt     [controls]bool // released, and not known to have arrived
	repeatsDue  [controls]int  // repeats of that release still to come
	nextFinger  uint8
	history     [depth]Event // newest first
	kept        int

	stateSequence, historySequence uint16 // the next sequence number of each kind of packet
	stateRepeats                   int
	copies                         []time.Duration
	stateDue, releaseDue, copyDue  time.Time // the last two are zero when nothing is due
	buffer                         [PayloadAt + 5*depth]byte
}

// NewWriter starts from neutral, and sends that at once.
func NewWriter(m *model.Model, now time.Time, send func([]byte)) *Writer {
	w := &Writer{model: m, send: send, stateDue: now.Add(steady)}
	for i, button := range buttons {
		w.latest[i].Button = button
	}
	w.sendState()
	return w
}

// ReleaseAll comes first on a connection, since a console may still hold what an earlier one left
// down, whoever made it. A finger can be lifted only by its id, which takes the earlier connection's
// writer. That may be nil.
func (w *Writer) ReleaseAll(earlier *Writer, now time.Time) {
	for i := range controls {
		e := w.latest[i]
		if e.Button == 0 {
			if earlier == nil || earlier.latest[i].Level == 0 && !earlier.inDoubt[i] {
				continue
			}
			e, w.nextFinger = earlier.latest[i], earlier.nextFinger
		}
		e.Level, w.pressed[i] = 0, now // it is repeated as a tap's release is
		w.release(i, e, now)
	}
}

// Set sends what differs from the last state, releases first. It reports whether there were any.
func (w *Writer) Set(state pad.State, now time.Time) (letUp bool) {
	for i := range controls {
		if e := w.eventFor(i, state); e != w.latest[i] && e.Level == 0 {
			w.release(i, e, now)
			letUp = true
		}
	}
	if state.Left != w.left || state.Right != w.right || state.Tilt != w.body.tilt || state.Shake != w.body.shake {
		w.left, w.right = state.Left, state.Right
		w.body.set(state.Tilt, state.Shake)
		w.changeState(now)
	}
	for i := range controls {
		if e := w.eventFor(i, state); e != w.latest[i] {
			w.press(i, e, now)
		}
	}
	return letUp
}

func (w *Writer) changeState(now time.Time) {
	w.body.advance(now)
	w.sendState()
	w.stateRepeats, w.stateDue = fullRepeats, now.Add(gap)
}

// Level makes the present tilt read as none, until the controller is next laid flat.
func (w *Writer) Level(now time.Time) {
	w.body.level()
	w.changeState(now)
}

func (w *Writer) release(control int, e Event, now time.Time) {
	w.latest[control], w.inDoubt[control], w.repeatsDue[control] = e, true, fullRepeats
	if now.Sub(w.pressed[control]) < tapLimit {
		w.repeatsDue[control] = tapRepeats
	}
	w.sendEvent(e)
	w.releaseDue, w.copyDue = now.Add(gap), time.Time{} // the repeats carry any press behind them
}

func (w *Writer) press(control int, e Event, now time.Time) {
	if w.latest[control].Level == 0 {
		w.pressed[control] = now
		if e.Button == 0 {
			w.nextFinger = (w.nextFinger + 1) % 0x80
		}
	}
	w.latest[control], w.inDoubt[control], w.repeatsDue[control] = e, false, 0
	w.sendEvent(e)
	w.copies = copyGaps
	if w.Lossy {
		w.copies = lossyCopyGaps
	}
	w.planCopy(now)
}

func (w *Writer) planCopy(now time.Time) {
	w.copyDue = time.Time{}
	if len(w.copies) > 0 {
		w.copyDue, w.copies = now.Add(w.copies[0]), w.copies[1:]
	}
}

// eventFor is the event that would bring a control to a state.
func (w *Writer) eventFor(control int, state pad.State) Event {
	e := w.latest[control]
	wasDown := e.Level > 0
	e.Level = 0
	switch {
	case e.Button == pad.L2:
		e.Level = state.L2
	case e.Button == pad.R2:
		e.Level = state.R2
	case e.Button&state.Buttons != 0:
		e.Level = full
	case e.Button == 0 && state.Touch[control-len(buttons)].Down:
		touch := state.Touch[control-len(buttons)]
		if !wasDown {
			e.Finger = w.nextFinger
		}
		e.Level = full
		e.X, e.Y = rescale(touch.X, math.MaxUint16, touchWidth-1), rescale(touch.Y, math.MaxUint16, w.model.TouchHeight-1)
	}
	return e
}

// Due is when Tick should next be called.
func (w *Writer) Due() time.Time {
	due := w.stateDue
	for _, other := range [...]time.Time{w.releaseDue, w.copyDue} {
		if !other.IsZero() && other.Before(due) {
			due = other
		}
	}
	return due
}

// Tick sends the repeats that are due.
func (w *Writer) Tick(now time.Time) {
	due := func(at time.Time) bool { return !at.IsZero() && !now.Before(at) }
	if due(w.stateDue) && w.body.moving() {
		w.changeState(now)
	} else if due(w.stateDue) {
		w.sendState()
		w.stateRepeats, w.stateDue = max(w.stateRepeats-1, 0), now.Add(steady)
		if w.stateRepeats > 0 {
			w.stateDue = now.Add(gap)
		}
	}
	if due(w.releaseDue) {
		w.repeatReleases(now)
	}
	if due(w.copyDue) {
		w.sendHistory(w.historySequence - 1)
		w.planCopy(now)
	}
}

func (w *Writer) repeatReleases(now time.Time) {
	w.releaseDue = time.Time{}
	for i, due := range w.repeatsDue {
		if due > 0 {
			w.repeatsDue[i]--
			w.sendEvent(w.latest[i])
		}
		if due > 1 {
			w.releaseDue = now.Add(gap)
		}
	}
}

// Repeating reports whether repeats of a release, or of sticks and motion come to rest, are still to
// be sent.
func (w *Writer) Repeating() bool {
	resting := w.left == pad.Stick{} && w.right == pad.Stick{} && w.body.tilt == pad.Tilt{} && !w.body.shake
	return !w.releaseDue.IsZero() || w.stateRepeats > 0 && resting
}

// Insist gives each release in doubt the full number of repeats, though it ended a tap.
func (w *Writer) Insist(now time.Time) {
	for i, inDoubt := range w.inDoubt {
		if inDoubt {
			w.repeatsDue[i], w.releaseDue = fullRepeats, now.Add(gap)
		}
	}
}

// Restate sends the sticks and every release in doubt again.
func (w *Writer) Restate() {
	w.sendState()
	for i, inDoubt := range w.inDoubt {
		if inDoubt {
			w.sendEvent(w.latest[i])
		}
	}
}

// MarkArrived takes every release so far as arrived.
func (w *Writer) MarkArrived() { clear(w.inDoubt[:]) }

func (w *Writer) header(kind takion.Kind, sequence uint16) []byte {
	b := w.buffer[:PayloadAt]
	clear(b)
	b[0] = byte(kind)
	binary.BigEndian.PutUint16(b[1:], sequence)
	return b
}

func (w *Writer) sendState() {
	w.send(AppendState(w.header(takion.State, w.stateSequence), w.model, State{w.body.motion(), w.left, w.right}))
	w.stateSequence++
}

// sendEvent sends one packet for one new event: a console takes a step of n in the sequence to mean
// n events.
func (w *Writer) sendEvent(e Event) {
	copy(w.history[1:], w.history[:])
	w.history[0], w.kept = e, min(w.kept+1, depth)
	w.sendHistory(w.historySequence)
	w.historySequence++
}

func (w *Writer) sendHistory(sequence uint16) {
	b := w.header(takion.History, sequence)
	for _, e := range w.history[:w.kept] {
		b = e.Append(b)
	}
	w.send(b)
}
