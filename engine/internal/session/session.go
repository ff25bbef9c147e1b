// Package session owns one play session: its goroutine, its child, its inputs
// and its looks. It decides nothing about consent, and writes no row; it tells a
// Listener what happened.
package session

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/child"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	maxStages             = 200
	stageCheckingPasscode = "ctrl"
	verdictWait           = 10 * time.Second
	// ConnectLimit outlasts a busy console, and then leaves the owner time to type a login passcode.
	ConnectLimit = 5 * time.Minute
)

// A Plan is what a session is opened for. It never changes.
type Plan struct {
	Console, Title string
	OpenedBy       string
	Grounds        consent.Grounds
	Purpose        string // such a session takes input only from the deed that opened it
	Span           time.Duration
	Open           wire.Open // its Expires and Guards are filled in
}

// A Session is one connection to a console, from the first packet to the hands' exit.
type Session struct {
	Plan
	slot  *Slot
	Began time.Duration

	cleared   chan struct{} // the attempt is logged, so the hands may start
	connected chan struct{}
	ended     chan struct{}
	gone      chan struct{} // the hands have left

	drafted draftRow // the store's one writer alone touches it

	mu    sync.Mutex // never held over I/O
	state state
}

// state is a session with its lock held: only Session.lock gives one.
type state struct {
	session *Session

	id                  int64 // 0 until its row is committed
	open, extending     bool
	opened, expires     time.Duration
	openedAt, expiresAt store.Time
	wasOnAir            bool
	end                 *End  // why it was ended
	failure             error // or why it never opened

	hands   *child.Hands // nil until they start
	address string
	stages  []Stage
	status  wire.Status
	guards  pad.Guards  // the settings'
	freed   pad.Buttons // of those blocked, for this session
	releases
	inputs
	pausing
	owning
	show
	audience
	looks
	checkpoints
}

func (s *Session) lock() *state {
	s.mu.Lock()
	return &s.state
}

func (st *state) unlock() { st.session.mu.Unlock() }

func (s *Session) with(f func(*state)) {
	st := s.lock()
	defer st.unlock()
	f(st)
}

func (st *state) now() time.Duration { return st.session.slot.Clock() }
func (st *state) notify()            { st.session.slot.Changes.Notify() }
func (st *state) over() bool         { return changes.Closed(st.session.ended) }

// A Stage is one step of connecting.
type Stage struct {
	Name  string        `json:"stage"`
	Note  string        `json:"note"`
	Wrong bool          `json:"-"` // it asks for the passcode again
	After time.Duration `json:"-"`
}

// An End says how a session ended.
type End struct {
	Session int64      `json:"session,omitempty,string"`
	Console string     `json:"console"`
	Title   string     `json:"title"`
	Reason  string     `json:"reason"`
	Detail  string     `json:"detail"`
	By      string     `json:"by,omitempty"`
	At      store.Time `json:"at"`
	Release string     `json:"release,omitempty"` // "confirmed" or "unconfirmed", once the hands are gone
	Game    string     `json:"game,omitempty"`    // "paused", "running" or "unsure"; empty if nothing was played
}

// Unconfirmed reports that the console never acknowledged the letting go.
func (end End) Unconfirmed() bool { return end.Release == store.Unconfirmed }

// Crashed reports that At is only the last time at which the session is known to have been open.
func (end End) Crashed() bool { return end.Detail == store.EndedByCrash }

// Why is the end as the wording takes it.
func (end End) Why() stoprules.End { return stoprules.End{Reason: end.Reason, Detail: end.Detail} }

// Refusal tells a later caller of the end.
func (end End) Refusal() error {
	return code.Refusef(code.SessionEnded, "%s", end.Why().Sentence()).ToAgent("Playing again takes " + text.Owner + "'s word: call ask_dad.").With(lastEnd{end})
}

type lastEnd struct {
	End End `json:"last_end"`
}

// A View is a session at one instant.
type View struct {
	ID                  int64
	Connected, Open     bool
	Opened, Expires     time.Duration
	OpenedAt, ExpiresAt store.Time
	WasOnAir            bool
	Address             string
	Stage               Stage
	Redialing           bool
	WholeController     bool
	TakenOver           bool
	Release             string // of the last letting go; empty while input is held, or the answer is on its way
	LetGo               string // why the last input was let go, if nobody pressed for that
	Player              string // the conversation that plays
	InForce             bool   // its input is running or held
	Pause               wire.Pause
	Played              bool // the agent has sent an input
	Latency             Latency
	End                 *End
	Show
	Held        pad.State
	Unconfirmed bool
	Left        time.Duration
	Controls    pad.State // as Held, but with the owner's presses; for the owner's eyes
}

// Game is the state in which the agent's play has left the game. It is empty if she has not played,
// or the owner has the controller.
func (v View) Game() string {
	if !v.Played || v.TakenOver {
		return ""
	}
	return cmp.Or(v.Pause.State, wire.GameRunning)
}

// View reads the session.
func (s *Session) View() View {
	st := s.lock()
	defer st.unlock()
	v := View{
		ID: st.id, Connected: changes.Closed(s.connected), Open: st.open, Opened: st.opened, Expires: st.expires,
		OpenedAt: st.openedAt, ExpiresAt: st.expiresAt, WasOnAir: st.wasOnAir, Address: st.address, Stage: st.stage(),
		Redialing: st.status.Redialing, WholeController: st.freed != 0, Release: st.release(), LetGo: st.letGo,
		Player: st.player, InForce: st.inForce() != nil, Latency: Latency{st.samples.Summary(st.logged), st.lookAgeMS},
		Show: st.Show, TakenOver: st.driver != nil,
	}
	v.Controls, v.Pause, v.Played = st.status.Pad, st.pause(), st.last != nil
	v.Held, v.Unconfirmed, v.Left = public(st.status), v.Release == store.Unconfirmed, st.expires-st.now()
	if st.end != nil {
		v.End = new(*st.end)
	}
	return v
}

func (st *state) stage() Stage {
	if len(st.stages) == 0 {
		return Stage{Name: "starting", Note: "Starting."}
	}
	return st.stages[len(st.stages)-1]
}

// Stages lists the steps of connecting so far.
func (s *Session) Stages() []Stage {
	st := s.lock()
	defer st.unlock()
	return slices.Clone(st.stages)
}

// Ended is closed once nothing more can be sent, and Gone once the hands have left.
func (s *Session) Ended() <-chan struct{} { return s.ended }
func (s *Session) Gone() <-chan struct{}  { return s.gone }

// Connect lets the hands start, and waits until the console takes input. The session's time runs from then.
func (s *Session) Connect() error {
	close(s.cleared)
	select {
	case <-s.connected:
	case <-s.ended:
	}
	st := s.lock()
	defer st.unlock()
	if st.over() {
		return st.whyNotOpen()
	}
	st.opened, st.openedAt = st.now(), store.Now()
	st.expires, st.expiresAt = st.opened+s.Span, store.At(st.openedAt.Add(s.Span))
	st.hands.Send(wire.Request{Expires: new(st.expires)})
	return nil
}

// WhyNotOpen is nil unless the session ended before it could open.
func (s *Session) WhyNotOpen() error {
	st := s.lock()
	defer st.unlock()
	if !st.over() {
		return nil
	}
	return st.whyNotOpen()
}

func (st *state) whyNotOpen() error {
	if st.end == nil {
		return st.failure
	}
	return code.Refusef(code.Stopped, "It was stopped while connecting (%s): %s", st.end.Reason, st.end.Detail).With(lastEnd{*st.end})
}

// MarkOpen says that the opening is on the record. player is the conversation that asked for it, if one did.
func (s *Session) MarkOpen(player string) {
	s.with(func(st *state) { st.open, st.player = true, player })
}

// ArmOnAir notes that On Air has read on during the session.
func (s *Session) ArmOnAir() {
	s.with(func(st *state) {
		if !st.wasOnAir {
			st.wasOnAir = true
			st.notify()
		}
	})
}

// passcode answers a console that is asking for its login passcode, and waits a moment for what it says.
func (s *Session) passcode(ctx context.Context, passcode string) error {
	if err := s.sendPasscode(passcode); err != nil {
		return err
	}
	s.slot.Changes.Until(ctx, verdictWait, func() bool {
		v := s.View()
		return v.Stage.Name != stageCheckingPasscode || v.Connected || changes.Closed(s.ended)
	})
	if s.View().Stage.Wrong {
		return code.Refusef(code.PasscodeWrong, "The console says that the passcode is wrong. Type it again.")
	}
	return s.WhyNotOpen()
}

func (s *Session) sendPasscode(passcode string) error {
	st := s.lock()
	defer st.unlock()
	if st.stage().Name != wire.StagePasscode {
		return noPasscodeWanted()
	}
	st.hands.Send(wire.Request{Passcode: &passcode})
	st.addStage(wire.Progress{Stage: stageCheckingPasscode, Note: "Checking the passcode."})
	return nil
}

func (st *state) addStage(p wire.Progress) {
	if len(st.stages) >= maxStages {
		st.stages = st.stages[1:]
	}
	st.stages = append(st.stages, Stage{p.Stage, p.Note, p.Wrong, st.now() - st.session.Began})
	slog.Info("connecting", "console", st.session.Console, "stage", p.Stage, "note", p.Note)
	st.notify()
}

// Fail gives up an attempt that never opened, which leaves no session on the record.
func (s *Session) Fail(why error) {
	s.with(func(st *state) {
		if !st.over() {
			st.failure = why
			st.detach()
		}
	})
}

// End lets go and disconnects. It reports false if the session was over already.
func (s *Session) End(by string, at store.Time, why stoprules.End) bool {
	st := s.lock()
	defer st.unlock()
	if st.over() {
		return false
	}
	st.end = &End{Session: st.id, Console: s.Console, Title: s.Title, Reason: why.Reason, Detail: why.Detail, By: by, At: at}
	if st.last != nil && s.Purpose == "" {
		st.end.Game = cmp.Or(st.pause().State, wire.GameRunning)
	}
	st.detach()
	return true
}

// detach lets go: it closes the hands' input, and nothing more can be sent to them.
func (st *state) detach() {
	if st.hands != nil {
		st.hands.Close()
	}
	close(st.session.ended)
	st.endTakeover(stoprules.BySessionEnd)
	st.notify()
}

// mustSend is for what tightens. Hands that cannot be told are closed, at which they let go of everything.
func (st *state) mustSend(request wire.Request) {
	if st.hands != nil && !st.hands.Send(request) {
		st.hands.Close()
	}
}

// draftRow is a session's row within a transaction that may yet fail.
type draftRow struct {
	tx *store.Tx
	id int64
}

// Row returns the session's id, adding its row if it has none: a session
// that is stopped while it connects gets its row from the stop.
func (s *Session) Row(tx *store.Tx) int64 {
	v := s.View()
	if v.ID != 0 {
		return v.ID
	}
	if s.drafted.tx != tx {
		id := tx.AddSession(store.Session{
			Console: s.Console, Title: s.Title, OpenedBy: s.OpenedBy, Grounds: s.Grounds.Kind, Words: s.Grounds.Words(), OpenedAt: v.OpenedAt, ExpiresAt: v.ExpiresAt,
		})
		s.drafted = draftRow{tx, id}
		tx.OnCommit(func() {
			s.with(func(st *state) {
				st.id = id
				if st.end != nil {
					st.end.Session = id
				}
			})
		})
	}
	return s.drafted.id
}

var errNotReading = errors.New("they stopped answering")
