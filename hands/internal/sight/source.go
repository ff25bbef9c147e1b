package sight

import (
	"context"
	"iter"
	"slices"
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	// With no new frame, cues and waits are checked this often, since time alone can decide one.
	rereadEvery = 50 * time.Millisecond
	// A stream that has been quiet for this long has stopped, and is not just between frames.
	quietAfter = 150 * time.Millisecond
)

// A source gives the moments of some video in order.
type source = iter.Seq[moment]

// A moment is the screen at one time. Its frame is held only until the next moment.
type moment struct {
	cue.Moment
	frame   video.Frame
	trusted bool // The frame shows the screen as it was at Time.
	blind   bool // No moment has been trusted for cue.BlindAfter, or sight has failed.
}

// read answers the reader's cues. A moment that is not trusted answers none, and breaks off still_ms and for_ms.
func (now moment) read(reader *cue.Reader) (readings cue.Readings) {
	if !now.trusted {
		reader.Interrupt()
		return readings
	}
	return reader.Read(now.Moment)
}

// momentOf says what a frame is worth at a time when no newer one has been decoded. The moment's Time is
// the frame's stamp, so it does not depend on when the frame is read. Only on a still screen does time go on.
func (m *Monitor) momentOf(frame video.Frame, at time.Time, decoding bool) moment {
	now := moment{frame: frame, Moment: cue.Moment{Frame: frame.Image, Time: frame.Arrived}}
	switch age, trouble := at.Sub(frame.Arrived), m.troubles.at(at); {
	case frame.Image == nil, frame.Damaged, trouble == wire.SightDamaged:
	case trouble != "" && trouble != wire.SightStalled: // It was there before it was known, so it counts from the frame.
		now.blind = age >= cue.BlindAfter
	case decoding:
		now.trusted = true
	case m.moving.at(at): // Video that stops in the midst of motion was cut off.
		now.trusted = age < quietAfter
	default: // A console need send nothing while its picture is still.
		now.trusted, now.Time = true, frame.Arrived.Add(age.Truncate(rereadEvery))
	}
	return now
}

// A subscriber is one goroutine that reads the live stream. The Monitor's mu guards it.
type subscriber struct {
	wake   chan struct{}
	rumble float64 // This is the highest level since its last moment.
	failed bool    // Taking a frame has panicked since its last moment.
}

func newSubscriber() *subscriber { return &subscriber{wake: make(chan struct{}, 1)} }

func (s *subscriber) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Rumble takes the level of the console's rumble, from 0 to 1, which stands until the next call. It does not block.
func (m *Monitor) Rumble(level float64) {
	m.History.Rumble(level)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.rumble = level
	for _, s := range m.subscribers {
		if level > s.rumble {
			s.rumble = level
			s.nudge()
		}
	}
}

// live is the stream as a source, until ctx ends. It gives a moment at once, at each frame and nudge,
// and every rereadEvery. A reader that falls behind skips to the newest frame.
func (m *Monitor) live(ctx context.Context, s *subscriber) source {
	return func(yield func(moment) bool) {
		m.locked(func() { m.subscribers = append(m.subscribers, s) })
		defer m.locked(func() {
			m.subscribers = slices.DeleteFunc(m.subscribers, func(other *subscriber) bool { return other == s })
		})
		timer := time.NewTimer(rereadEvery)
		defer timer.Stop()
		var last moment // This is the last that was trusted.
		began := time.Now()
		for ctx.Err() == nil {
			now := m.present(s)
			now.Repeat, now.Time = now.frame.Number == last.frame.Number, latest(now.Time, last.Time)
			if now.trusted = now.trusted && time.Since(now.Time) < cue.BlindAfter; now.trusted {
				last = now
			} else if time.Since(latest(last.Time, began)) >= cue.BlindAfter {
				now.blind = true
			}
			more := yield(now)
			if now.frame.Release(); !more {
				return
			}
			timer.Reset(rereadEvery - time.Since(now.frame.Arrived)%rereadEvery)
			select {
			case <-s.wake:
			case <-timer.C:
			case <-ctx.Done():
			}
		}
	}
}

// present holds the newest frame, and judges it.
func (m *Monitor) present(s *subscriber) moment {
	frame, trouble, at := m.latest.Hold(), m.Trouble(), time.Now()
	m.troubles.note(at, trouble)
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.momentOf(frame, at, m.expected.After(m.arrived) || m.arrived.After(frame.Arrived))
	switch {
	case s.failed:
		now.trusted, now.blind, s.failed = false, true, false
	case now.trusted:
		now.Rumble, s.rumble = max(s.rumble, m.rumble), 0
	}
	return now
}
