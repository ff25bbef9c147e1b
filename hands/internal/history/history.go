// Package history owns the last 30 s of play, in memory, and gives it back as stamped frames.
//
// The past is a list of segments. Each begins with a lossless copy of a picture, and goes on with
// the console's own H.264 units, so going back needs no key frame. Frames that were drawn and not
// decoded are all kept as copies, each compressed against the one before. Every frame that is made
// again is checked against a checksum taken live, and is left out if it differs.
package history

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"oriel/hands/internal/panics"
	"oriel/hands/video"
)

// Span is how much play is kept, as long as it fits within the cap on memory.
const Span = 30 * time.Second

// maxWaiting frames may wait to be stored. Any more are left out, so that Keep never blocks.
const maxWaiting = 8

// A History is safe for concurrent use, but frames must come from one goroutine at a time.
// Each reader may run an ffmpeg, so the caller limits how many read at once.
type History struct {
	latest  video.Latest // copies a frame whose pixels would not outlast the call
	missed  atomic.Bool  // a frame has been left out since the last that was queued
	waiting chan arrival
	closing chan struct{}
	running sync.WaitGroup
	store   store

	mu       sync.Mutex // is never held over work on pixels, so the controller may take it
	timeline timeline
}

// An arrival is a frame to be stored, or else a request to hear when those before it have been.
type arrival struct {
	frame  video.Frame
	gap    bool
	stored chan bool
}

// New returns an empty history, which must be closed.
func New() *History {
	h := &History{waiting: make(chan arrival, maxWaiting), closing: make(chan struct{})}
	h.running.Go(h.run)
	return h
}

// Close frees the memory. Afterwards nothing is kept, and readers find nothing.
func (h *History) Close() {
	close(h.closing)
	h.running.Wait()
	h.store.close()
}

// Keep takes the next frame, damaged or not. It never blocks, and copies no pixels of a frame that is held.
func (h *History) Keep(frame video.Frame) {
	if frame.Damaged {
		h.missed.Store(true)
		return
	}
	h.latest.Put(frame)
	held := h.latest.Hold()
	held.Number = frame.Number
	select {
	case h.waiting <- arrival{frame: held, gap: h.missed.Swap(false)}:
	default:
		h.missed.Store(true)
		held.Release()
	}
}

// Rumble takes the level of the console's rumble, which stands until the next call.
func (h *History) Rumble(level float64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timeline.rumble(time.Now(), level)
}

// Pause says that the frames which arrived after lastLive are not play. The zero time means now.
// It does nothing during a pause.
func (h *History) Pause(lastLive time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timeline.pause(cmp.Or(lastLive, time.Now()))
}

// Resume says that the frames from firstLive on are play again. Frames of the pause are kept only
// for resumeLateness, so it reaches no further back than that. It does nothing unless there is a pause.
func (h *History) Resume(firstLive time.Time) {
	if earliest := time.Now().Add(-resumeLateness); firstLive.Before(earliest) {
		firstLive = earliest
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timeline.resume(firstLive)
}

// snapshot forgets what the timeline has from before the oldest frame, and copies the rest.
func (h *History) snapshot() timeline {
	oldest := h.store.oldest()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.timeline.forget(oldest)
	return h.timeline.clone()
}

func (h *History) run() {
	k := newKeeper(&h.store)
	for {
		select {
		case <-h.closing:
			return
		case a := <-h.waiting:
			if a.stored != nil {
				a.stored <- !k.gap
				continue
			}
			if !panics.Survived(func() { k.keep(a.frame, a.gap, h.snapshot()) }) {
				k.open, k.gap = nil, true // The frame is lost, so the next one begins a new segment.
			}
			a.frame.Release()
		}
	}
}

// flush waits until the frames that have been given to Keep are stored, and reports
// whether the last of them was kept.
func (h *History) flush() (kept bool) {
	stored := make(chan bool, 1)
	select {
	case h.waiting <- arrival{stored: stored}:
	case <-h.closing:
	}
	select {
	case kept = <-stored:
	case <-h.closing:
	}
	return kept && !h.missed.Load()
}
