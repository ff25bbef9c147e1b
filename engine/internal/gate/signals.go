package gate

import (
	"cmp"
	"context"
	"math"
	"time"

	"oriel/engine/internal/signals"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
)

// A Signal is one of the two mechanical signals.
type Signal int

const (
	OnAir Signal = iota
	OutsideSwitch
)

// Name is the signal's name at the start of a sentence.
func (s Signal) Name() string {
	if s == OnAir {
		return "On Air"
	}
	return "The outside stop switch"
}

// What a signal can read.
const (
	On     = "on"
	Off    = "off"
	Unread = "unread"
)

// PageSource is the source of a signal that is switched on Oriel's own page.
const PageSource = "page"

// signal is the last that is known of On Air or the outside stop switch.
type signal struct {
	name        string
	source      signals.Source // nil for the page's own
	next        *Successor
	reading     string // "" before the first read
	trouble     string
	readAt      store.Time    // when the last answer came
	begun       int           // counts the reads
	answered    int           // the number of the newest read that has come back
	unreadSince time.Duration // when the first of the failed reads began
}

// Wire sets where a signal is read from now on. The caller must close the old source.
func (g *Locked) Wire(which Signal, name string, source signals.Source) (old signals.Source) {
	old = g.signals[which].source
	g.signals[which] = signal{name: name, source: source}
	g.changes.Notify()
	if source == nil {
		g.signals[which].reading = Off
	}
	return old
}

// A Read is one question to an outside signal. It is asked without holding the lock.
type Read struct {
	Source signals.Source // nil for the page's own signal
	Began  time.Duration
	which  Signal
	number int
}

// BeginRead puts a read in order among the others of its signal.
func (g *Gate) BeginRead(which Signal) Read {
	locked := g.Lock()
	defer locked.Unlock()
	s := &locked.signals[which]
	s.begun++
	return Read{s.source, locked.clock(), which, s.begun}
}

// FinishRead takes in an answer, and returns the reading before and after it. An answer that arrives
// after a newer one is ignored, unless it found the stop switch on.
func (g *Locked) FinishRead(r Read, on bool, err error) (was, now string) {
	s := &g.signals[r.which]
	was = s.reading
	if s.source != r.Source || r.number < s.answered && (r.which != OutsideSwitch || !on) {
		return was, was
	}
	s.answered, s.trouble = max(r.number, s.answered), ""
	switch {
	case err != nil:
		s.reading, s.trouble = Unread, err.Error()
		if was != Unread {
			s.unreadSince = r.Began
		}
	case on:
		s.reading, s.readAt = On, store.Now()
	default:
		s.reading, s.readAt = Off, store.Now()
	}
	if s.reading != was {
		g.changes.Notify()
	}
	return was, s.reading
}

// SetPageOnAir moves the page's own On Air switch.
func (g *Locked) SetPageOnAir(reading string) { g.signals[OnAir].reading = reading }

// A SignalState is a signal's last reading.
type SignalState struct {
	Source  string     `json:"source"`
	State   string     `json:"state"` // On, Off or Unread
	ReadAt  store.Time `json:"read_at,omitzero"`
	Trouble string     `json:"trouble,omitempty"`
	// StopsIn is how many more seconds an unread stop switch has before it ends what is open.
	StopsIn int `json:"stops_in_seconds,omitempty"`
	// Next is the source that will take over once nothing is open.
	Next string `json:"-"`
}

// Signal returns a signal's last reading.
func (g *Locked) Signal(which Signal) SignalState {
	s := g.signals[which]
	state := SignalState{Source: s.name, State: cmp.Or(s.reading, Unread), ReadAt: s.readAt, Trouble: s.trouble}
	if s.next != nil {
		state.Next = s.next.Name
	}
	if which == OutsideSwitch && s.reading == Unread {
		state.StopsIn = int(math.Ceil(max(stoprules.UnreadLimit-g.switchUnreadFor(), 0).Seconds()))
	}
	return state
}

func (g *Locked) switchOn() bool {
	return g.standing[PageSwitch] || g.signals[OutsideSwitch].reading == On
}

func (g *Locked) switchUnreadFor() time.Duration {
	if s := g.signals[OutsideSwitch]; s.reading == Unread {
		return g.clock() - s.unreadSince
	}
	return 0
}

// MustEnd says why something that is open must end now, or returns "". Only play passes wasOnAir.
func (g *Locked) MustEnd(expires time.Duration, wasOnAir bool) string {
	return stoprules.EndReason(stoprules.Signals{
		SwitchOn: g.switchOn(), SwitchUnread: g.switchUnreadFor(),
		WasOnAir: wasOnAir, OffAir: g.signals[OnAir].reading == Off, Left: expires - g.clock(),
	})
}

// OnAirFact names the page's own On Air switch in the store.
const OnAirFact = "on_air"

const readLimit = 2 * time.Second

// Ask reads a source once. It is never called under the lock.
func Ask(ctx context.Context, source signals.Source) (reading string, _ error) {
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	switch on, err := source.Read(ctx); {
	case err != nil:
		return Unread, err
	case on:
		return On, nil
	}
	return Off, nil
}

// Signal takes the lock and calls Locked.Signal.
func (g *Gate) Signal(which Signal) SignalState {
	locked := g.Lock()
	defer locked.Unlock()
	return locked.Signal(which)
}
