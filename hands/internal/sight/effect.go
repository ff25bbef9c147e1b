package sight

import (
	"cmp"
	"slices"
	"time"

	"oriel/hands/pad"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	maxEffects = 64 // A look after an older input shows the newest frame.

	measureWithin = 2 * time.Second // A later change is not put down to the input.

	// The lag is the time from a press to its picture. It is measured, and bounded by these.
	usualLag   = 200 * time.Millisecond // This serves until the first measurement, and is about a PS5's p95.
	lagLimit   = 500 * time.Millisecond
	lagMargin  = 20 * time.Millisecond // This is about a frame, at 60 a second.
	lagSamples = 8
)

// An Effect is what one input does to the screen. The grip tells it how the input goes, so no method blocks.
type Effect struct {
	m       *Monitor
	input   uint64
	started time.Time
	length  time.Duration // This is how long the steps are to take.
	steady  bool          // The input has one state, so it moves a control at its start or not at all.
	screens timeline[video.Change]

	// The Monitor's mu guards the rest.
	moved, ended time.Time
	marked       time.Time     // Change is judged from this time.
	mark         *video.Mark   // This follows the screen from then, until it has changed.
	rival        time.Time     // This is the next press of any input, which a change may answer instead.
	tooSoon      time.Duration // A change this early answers an earlier press that was still on its way.
	ownMotion    time.Duration // After a resume, a change this early is the game moving by itself.
	latency      wire.Latency
	latencyKnown bool
	giveUp       *time.Timer
	before       video.Frame // The newest input holds the frame from before it began.
	tileSet
}

// Begin notes that an input's steps begin, which is time 0 for their tiles and for a look into the past.
func (m *Monitor) Begin(in wire.Turn) *Effect {
	e := &Effect{
		m: m, input: in.ID, length: in.Program.Duration(), started: time.Now(), latency: wire.Latency{ID: in.ID},
		steady: in.Program.Steady(), before: m.latest.Hold(),
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if n := len(m.effects); n > 0 {
		m.effects[n-1].before.Release()
		m.effects[n-1].before = video.Frame{}
	}
	if len(m.effects) == maxEffects {
		m.effects[0].closeTiles()
		m.effects = slices.Delete(m.effects, 0, 1)
	}
	m.effects = append(m.effects, e)
	if in.Moments > 1 {
		e.moments = min(in.Moments, video.MaxMoments)
		e.openTiles()
	}
	return e
}

// FollowsResume says that the steps began as a pause ended, and how long the resume took to show.
// Sight has seen only the still menu of late, so it would take the game's own motion for their doing.
func (e *Effect) FollowsResume(took time.Duration) {
	e.m.locked(func() { e.ownMotion = min(took, usualLag) * 2 / 3 })
}

// Moved notes the first change to the controller, from which latency counts.
func (e *Effect) Moved(at, previous time.Time) {
	e.m.mu.Lock()
	defer e.m.mu.Unlock()
	e.moved = at
	e.m.noteEdge(at)
	if at.Sub(previous) < e.lag() {
		e.tooSoon = e.m.leastLag()
	}
	e.giveUp = time.AfterFunc(measureWithin, func() { e.m.locked(func() { e.settleLatency(0) }) })
}

// Pressed notes that a button went down.
func (e *Effect) Pressed(at time.Time) {
	e.m.locked(func() { e.m.pressed = at })
	e.Stepped(at)
}

// Stepped notes that a later step changed the controller.
func (e *Effect) Stepped(at time.Time) { e.m.locked(func() { e.m.noteEdge(at) }) }

// Lag gives the least and the longest time from a press to its picture, by the latest measurements.
func (m *Monitor) Lag() (least, longest time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.leastLag(), m.longestLag()
}

// NoteLag adds a measurement that a pause or a resume gave.
func (m *Monitor) NoteLag(delay time.Duration) { m.locked(func() { m.addDelay(delay) }) }

// Screen says what the screen has done so far.
func (e *Effect) Screen() string { return e.screenAt(time.Now()) }

func (e *Effect) screenAt(at time.Time) string {
	return string(cmp.Or(e.screens.at(at), video.Unknown))
}

// Ended notes that the steps are over.
func (e *Effect) Ended() {
	e.m.mu.Lock()
	defer e.m.mu.Unlock()
	e.ended = time.Now()
	e.reportLatency()
	e.m.announce()
}

// The methods below need m.mu.

// markIfDue has motion judge change from the input's first move. An input that moves
// nothing, such as a wait, is judged from its start once a ramp would have moved.
func (e *Effect) markIfDue(frame time.Time) {
	switch {
	case !e.marked.IsZero():
		return
	case !e.moved.IsZero():
		e.marked = e.moved
	case e.steady && frame.Sub(e.started) > 2*pad.Tick:
		e.marked = e.started
	default:
		return
	}
	e.mark = e.m.motion.Mark(e.marked)
}

func (e *Effect) saw(screen video.Change, first, frame time.Time) {
	if screen == video.Changed && e.ownMotion > 0 && first.Sub(e.marked) < e.ownMotion {
		screen = video.Unknown
	}
	e.screens.note(frame, screen)
	if screen != video.Changed {
		return
	}
	e.mark = nil
	switch {
	case !e.marked.Equal(e.moved):
	case !e.rival.IsZero() && first.Sub(e.rival) > e.m.leastLag():
		e.settleLatency(0)
	default:
		e.settleLatency(first.Sub(e.moved))
	}
}

// noteEdge tells the inputs that still wait for their answer that something else has been pressed.
func (m *Monitor) noteEdge(at time.Time) {
	for _, e := range m.effects {
		if !e.latencyKnown && e.rival.IsZero() && !e.moved.IsZero() && at.After(e.moved) {
			e.rival = at
		}
	}
}

func (m *Monitor) addDelay(delay time.Duration) {
	m.delays = append(m.delays[max(len(m.delays)-lagSamples+1, 0):], delay)
}

// leastLag is a time within which the screen cannot have shown a press, by what has been measured.
func (m *Monitor) leastLag() time.Duration {
	if len(m.delays) == 0 {
		return 0
	}
	return max(min(slices.Min(m.delays), lagLimit)-2*lagMargin, 0)
}

// longestLag is the slowest of late, so that a slow answer is not taken for none.
func (m *Monitor) longestLag() time.Duration {
	if len(m.delays) == 0 {
		return usualLag
	}
	return min(slices.Max(m.delays), lagLimit) + lagMargin
}

// settleLatency keeps the first verdict that it is given. A delay of 0 says that none could be measured.
func (e *Effect) settleLatency(delay time.Duration) {
	if e.latencyKnown {
		return
	}
	e.latencyKnown = true
	e.giveUp.Stop()
	if delay > e.tooSoon {
		e.latency.Measured, e.latency.Delay = true, delay
		e.m.addDelay(delay)
	}
	e.reportLatency()
}

// reportLatency waits for both the verdict and the end of the steps, so that Latency follows Ran.
func (e *Effect) reportLatency() {
	if e.latencyKnown && !e.ended.IsZero() {
		latency := e.latency
		e.m.Report(wire.Event{Latency: &latency})
	}
}

// lag is the input's own latency, if that has been measured.
func (e *Effect) lag() time.Duration {
	if e.latency.Measured {
		return min(e.latency.Delay, lagLimit) + lagMargin
	}
	return e.m.longestLag()
}
