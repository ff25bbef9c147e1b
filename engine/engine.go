// Package engine is the one writer. It has a method for each thing that anyone can do, and each takes
// the Actor who is doing it: doors decide who is pressing, and the engine decides what pressing does.
//
// A change either loosens or tightens: see commit and tighten. State is kept by the parts under
// internal, and the values that the engine returns are in package info.
package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"oriel/engine/datadir"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/alerts"
	"oriel/engine/internal/awake"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/child"
	"oriel/engine/internal/coaching"
	"oriel/engine/internal/consoles"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/feed"
	"oriel/engine/internal/games"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/session"
	"oriel/engine/internal/signals"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wiring"
	"oriel/hands/wire"
)

type (
	// A Signal says where On Air or the stop switch is read. With no Source, the page decides.
	Signal = signals.Config
	// An Eye is a camera, capture card or stream.
	Eye = eyes.Source
	// Alerts says where Oriel posts when the owner is needed.
	Alerts = alerts.Config
)

// Config is the wiring that oriel.toml gives the engine.
type Config struct {
	Dir               string // the data folder
	Binary            string // the oriel binary, which runs the hands
	OnAir, StopSwitch Signal
	Discovery         []string // addresses to ask instead of broadcasting
	Eyes              []Eye
	Alerts            Alerts
	KeepAwake         bool   // keeps the computer awake while a session or a watch is open
	FreeSpaceFloor    uint64 // recording stops when only this many bytes are free
	PracticeRecord    string // a file in which the practice console notes what it receives
}

// An Engine is a running Oriel without its doors. Its fields are set before it starts and never
// change. Each part guards its own state, and the gate's lock comes before any other part's.
type Engine struct {
	parts
	config Config
	gate   *gate.Gate
	wiring *wiring.Wiring

	files    *recordings.Files
	games    *games.Memory
	consoles consoles.Directory
	alerts   *alerts.Sender
	awake    awake.Keeper

	runner       atomic.Pointer[info.Runner] // set while `oriel agent` is attached
	cutting      sync.Mutex                  // held while a replay is cut
	relayFiles   sync.Mutex                  // held while the relay's files are made or changed
	marks        sync.Map                    // "on" or "off", by the name of each mark
	phoneTrouble atomic.Value                // the string that NotePhoneTrouble was given
}

// parts are those that may be used under the gate's lock. The gate is not among them, so a method
// of parts, or of a tightening, cannot take that lock again.
type parts struct {
	changes  *changes.Broadcast
	clock    wire.Clock
	life     *life
	record   *record.Record
	play     *session.Slot
	feed     *feed.Hub
	eyes     *eyes.Set
	coaching *coaching.Queue
	agents   *presence.Agents
	proofs   *access.Proofs
}

// life holds the engine's goroutines and its lock on the data folder, from Start to Close.
type life struct {
	context.Context // Halt cancels it
	halt            context.CancelFunc
	folder          *flock.Flock
	loops           sync.WaitGroup
	closed          sync.Once
}

const observeEvery = 500 * time.Millisecond

// Start takes the data folder's lock, closes what a crash left open, and starts reading the signals.
func Start(ctx context.Context, config Config) (*Engine, error) {
	e := newEngine(ctx, config, wire.BootClock)
	if err := e.start(ctx); err != nil {
		return nil, err
	}
	return e, nil
}

// newEngine makes the parts that need no store.
func newEngine(ctx context.Context, config Config, clock wire.Clock) *Engine {
	e := &Engine{config: config, alerts: alerts.New(), parts: parts{
		clock: clock, changes: &changes.Broadcast{}, life: &life{}, eyes: eyes.NewSet(config.Eyes),
		coaching: coaching.New(clock), agents: presence.New(clock),
	}}
	e.life.Context, e.life.halt = context.WithCancel(context.WithoutCancel(ctx))
	e.gate, e.feed = gate.New(clock, e.changes), &feed.Hub{Changes: e.changes}
	e.play = &session.Slot{Feed: e.feed, Clock: clock, Changes: e.changes, Launcher: child.NewLauncher(e.life, config.Binary)}
	file := wiring.Plan{OnAir: config.OnAir, StopSwitch: config.StopSwitch, Alerts: config.Alerts, Eyes: config.Eyes}
	e.wiring = &wiring.Wiring{File: file, Dir: config.Dir, Gate: e.gate, Eyes: e.eyes, Sender: e.alerts}
	return e
}

// useStore makes the parts that need the store.
func (e *Engine) useStore(db *store.DB) {
	c, launcher := e.config, e.play.Launcher
	e.record, e.games, e.proofs = record.New(db, e.changes), games.New(db.Reader), &access.Proofs{Store: db.Reader, Clock: e.clock}
	e.files = &recordings.Files{Dir: c.Dir, Store: db.Reader, SpaceFloor: c.FreeSpaceFloor}
	e.consoles = consoles.Directory{
		Busy: &consoles.Busy{}, Store: db.Reader, Launcher: launcher, Discovery: c.Discovery, PracticeRecord: c.PracticeRecord,
	}
	e.play.Listener, e.eyes.Pins.Keep = listener{e}, e.keepPin
}

func (e *Engine) start(ctx context.Context) error {
	folder, err := datadir.Lock(e.config.Dir)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, e.config.Dir, e.changes.Notify)
	if err != nil {
		return errors.Join(err, folder.Close())
	}
	e.life.folder = folder
	e.useStore(db)
	unwired := e.wiring.Connect(db)
	err = e.loadLastRun()
	if err := errors.Join(unwired, err, e.loadRelay()); err != nil {
		return errors.Join(err, db.Close(), folder.Close())
	}
	e.life.loops.Go(e.mendRecordings)
	e.life.loops.Go(e.recordPlay)
	e.life.every(enforceEvery, e.enforceNow)
	e.life.every(onAirEvery, e.readOnAir)
	e.life.every(switchEvery, e.readSwitch)
	e.life.every(successorEvery, func() { e.advance(gate.OnAir); e.advance(gate.OutsideSwitch) })
	e.life.every(observeEvery, e.observe)
	return nil
}

// observe shows the state to the alerts and to the keeper that holds off sleep. They only follow it,
// so they can neither delay nor cause anything.
func (e *Engine) observe() {
	st := e.State()
	e.alerts.Observe(dueAlerts(st, e.Values()))
	e.awake.Set(e.config.KeepAwake && (st.Play != nil || st.Connecting != nil || e.eyes.Watch() != nil))
}

// Close halts the engine, waits for its children, and writes what is still queued.
func (e *Engine) Close() (err error) {
	e.life.closed.Do(func() {
		e.Halt()
		e.life.loops.Wait()
		e.play.Wait()
		e.eyes.Wait()
		for _, source := range e.gate.Sources() {
			source.Close()
		}
		e.observe() // the halt may have ended a session
		e.awake.Close()
		e.alerts.Close()
		err = errors.Join(e.record.Close(), e.life.folder.Close())
	})
	return err
}

// every runs f at once, and then once a period until the engine halts.
func (l *life) every(period time.Duration, f func()) {
	l.loops.Go(func() {
		tick := time.NewTicker(period)
		defer tick.Stop()
		for l.Err() == nil {
			f()
			select {
			case <-tick.C:
			case <-l.Done():
			}
		}
	})
}
