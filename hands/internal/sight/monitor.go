// Package sight owns what the hands see: the newest frame, what each input did
// to the screen and how soon, the readings of cues, and the answers to looks.
//
// Cues are read from a source of stamped frames, and keep time by the stamps. The live stream is
// one source and the history is another, so a cue reads the same on the past as it did then.
package sight

import (
	"slices"
	"sync"
	"time"

	"oriel/hands/internal/history"
	"oriel/hands/internal/panics"
	"oriel/hands/pad"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// motionSpan is the time within which three frames must move for the picture to be in motion.
const motionSpan = 250 * time.Millisecond

// Options are what a Monitor works with.
type Options struct {
	Clock wire.Clock
	// Report must not block. Its channel closes once the event is written.
	Report func(wire.Event) <-chan struct{}
	// Trouble is the Sight that the link or the decoder calls for, or "" while they are well.
	Trouble func() string
	// History is given every frame and rumble. Whoever knows of the pauses tells it of them.
	History *history.History
}

// A Monitor watches the screen for one session. It is safe for concurrent use.
type Monitor struct {
	Options
	latest    video.Latest
	recent    recent
	pictures  pictures
	cancels   sync.Map      // This has the cancel function of each look under way, by its id.
	looks     chan struct{} // Each look takes a slot until its answer is written.
	encoders  chan struct{}
	pastLooks chan struct{}

	// The controller's goroutine takes mu, so no pixel is touched under it.
	mu          sync.Mutex
	effects     []*Effect       // These are of the latest inputs, oldest first.
	delays      []time.Duration // These are the latest measured latencies.
	subscribers []*subscriber
	news        chan struct{} // This closes at the next frame or end of steps.
	rumble      float64
	pressed     time.Time    // A button last went down then.
	expected    time.Time    // This is the stamp of the newest frame, even if it is still being decoded.
	arrived     time.Time    // This is the stamp of the newest frame that motion has seen.
	observed    time.Time    // Motion saw it at this time.
	calm        video.Calm   // This is what motion said of it.
	movedAt     [3]time.Time // These are the stamps of the latest frames that moved, oldest first.

	held     timeline[pad.State]
	troubles timeline[string]
	moving   timeline[bool]

	// Only Frame uses these.
	motion    video.Motion
	toldPress time.Time // This is the last press that motion has been told of.
}

// New returns a Monitor that has seen nothing.
func New(options Options) *Monitor {
	return &Monitor{
		Options: options, news: make(chan struct{}),
		looks: make(chan struct{}, maxLooks), encoders: make(chan struct{}, maxEncoders), pastLooks: make(chan struct{}, maxPastLooks),
	}
}

func (m *Monitor) locked(do func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	do()
}

// Held notes each change to what the agent holds on the controller. It does not block.
func (m *Monitor) Held(state pad.State) { m.held.note(time.Now(), state) }

// Decoding notes that a frame with this stamp has gone to the decoder, so the one before it is out of date.
func (m *Monitor) Decoding(arrived time.Time) {
	m.locked(func() { m.expected = latest(m.expected, arrived) })
}

// Frame takes the next frame, from one goroutine at a time. If that panics, whoever follows
// the screen is told that they are blind, and the next frame is taken as if it were the first.
func (m *Monitor) Frame(frame video.Frame) {
	if panics.Survived(func() { m.take(frame) }) {
		return
	}
	m.locked(func() {
		m.motion, m.calm = video.Motion{}, video.Calm{}
		for _, s := range m.subscribers {
			s.failed = true
			s.nudge()
		}
		for _, e := range m.effects {
			if e.mark != nil {
				e.mark = nil
				e.saw(video.Unknown, time.Time{}, frame.Arrived)
			}
		}
	})
}

func (m *Monitor) take(frame video.Frame) {
	m.Decoding(frame.Arrived)
	m.troubles.note(frame.Arrived, m.Trouble())
	m.latest.Put(frame)
	frame = m.latest.Hold()
	defer frame.Release()

	m.locked(func() {
		for _, s := range m.subscribers { // The cues go first, since a reflex waits for them.
			s.nudge()
		}
		if m.pressed != m.toldPress {
			m.toldPress = m.pressed
			m.motion.Pressed(m.pressed)
		}
		for _, e := range m.effects {
			e.keepMoment(frame)
			e.markIfDue(frame.Arrived)
		}
	})

	m.History.Keep(frame)
	moved := m.motion.Observe(frame)
	m.recent.offer(frame, moved)

	m.locked(func() {
		m.arrived, m.observed, m.calm = frame.Arrived, time.Now(), m.motion.Calm
		if moved {
			m.movedAt = [...]time.Time{m.movedAt[1], m.movedAt[2], frame.Arrived}
		}
		m.moving.note(frame.Arrived, frame.Arrived.Sub(m.movedAt[0]) < motionSpan)
		for _, e := range m.effects {
			if e.mark != nil {
				change, first := m.motion.Since(e.mark)
				e.saw(change, first, frame.Arrived)
			}
		}
		m.announce()
	})
}

// announce wakes the looks that wait for news. It needs mu.
func (m *Monitor) announce() {
	close(m.news)
	m.news = make(chan struct{})
}

// newestEffect is that of the newest input for which wanted is true, or nil. It calls wanted under mu.
func (m *Monitor) newestEffect(wanted func(*Effect) bool) *Effect {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, e := range slices.Backward(m.effects) {
		if wanted(e) {
			return e
		}
	}
	return nil
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
