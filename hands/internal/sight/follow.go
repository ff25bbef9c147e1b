package sight

import (
	"context"
	"sync/atomic"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/panics"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	restartAfter = 100 * time.Millisecond
	liveEvery    = 200 * time.Millisecond
)

// A Sighting is the screen at one moment.
type Sighting struct {
	Frame video.Frame // It is held only during the call that gets it; Hold keeps it for longer.
	Time  time.Time   // This is the frame's stamp, or a later time at which it is still on the screen.
	Blind bool        // Nothing could be seen for cue.BlindAfter, or sight failed. Only Time is set.
}

// Watch calls see with each frame that can be trusted, and every 50 ms while the picture
// stands still, until see returns false or ctx ends. A slow caller gets the newest frame.
func (m *Monitor) Watch(ctx context.Context, see func(Sighting) bool) {
	blind := func() bool { return see(Sighting{Time: time.Now(), Blind: true}) }
	persist(ctx, blind, func() {
		for now := range m.live(ctx, newSubscriber()) {
			if now.blind && !blind() || now.trusted && !see(Sighting{Frame: now.frame, Time: now.Time}) {
				return
			}
		}
	})
}

// persist runs work until it returns. After a panic it calls blind, and starts work afresh if that says so.
func persist(ctx context.Context, blind func() bool, work func()) {
	for more := true; more && ctx.Err() == nil && !panics.Survived(work); time.Sleep(restartAfter) {
		panics.Survived(func() { more = blind() })
	}
}

// A Follower reads one input's cues on a goroutine of its own. Its methods do not block.
type Follower struct {
	subscriber *subscriber
	close      context.CancelFunc
	turns      atomic.Pointer[cue.Arming]
}

// Follow hands deliver the readings of every moment that is trusted and fresh. It says that it is
// blind when there has been none for cue.BlindAfter, or sight has failed. No cue is armed yet.
func (m *Monitor) Follow(input uint64, cues []cue.Cue, deliver func(cue.Readings)) *Follower {
	ctx, cancel := context.WithCancel(context.Background())
	f := &Follower{subscriber: newSubscriber(), close: cancel}
	f.turns.Store(new(cue.Arming))
	blind := func() bool {
		deliver(cue.Readings{Arrived: time.Now(), Blind: true})
		return true
	}
	go persist(ctx, blind, func() {
		reader, live, delivered := cue.NewReader(cues), liveReport{m: m, input: input}, time.Now()
		defer live.end()
		for now := range m.live(ctx, f.subscriber) {
			reader.Arm(*f.turns.Load())
			switch readings := now.read(reader); {
			case now.trusted && time.Since(now.Time) <= cue.FreshFor:
				delivered = time.Now()
				deliver(readings)
				live.offer(reader, readings)
			case now.blind || time.Since(delivered) >= cue.BlindAfter:
				blind()
			}
		}
	})
	return f
}

// Set says which cues are read. One with a new turn starts afresh, on the newest frame.
func (f *Follower) Set(turns cue.Arming) {
	f.turns.Store(&turns)
	f.subscriber.nudge()
}

// Close ends the reading. One delivery may still be on its way.
func (f *Follower) Close() { f.close() }

// A liveReport tells the engine how the cues stand, for the page. At most one report is on its way.
type liveReport struct {
	m       *Monitor
	input   uint64
	sent    time.Time
	written <-chan struct{}
	truths  uint32 // This has a bit for each cue that was true in the last report.
}

// offer reports every liveEvery, and sooner if a cue has come true, since that may not last.
func (l *liveReport) offer(reader *cue.Reader, readings cue.Readings) {
	var truths uint32
	for i, reading := range readings.Cues {
		if reading.True {
			truths |= 1 << i
		}
	}
	wait := liveEvery
	if truths&^l.truths != 0 {
		wait = liveEvery / 4
	}
	if time.Since(l.sent) < wait || l.written == nil && readings.Turns == (cue.Arming{}) {
		return
	}
	if l.written != nil {
		select {
		case <-l.written:
		default:
			return
		}
	}
	l.sent, l.truths = time.Now(), truths
	l.written = l.m.Report(wire.Event{Live: &wire.Live{Input: l.input, Marks: reader.Marks()}})
}

func (l *liveReport) end() {
	if l.written != nil {
		l.m.Report(wire.Event{Live: &wire.Live{Input: l.input}})
	}
}
