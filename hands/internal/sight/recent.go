package sight

import (
	"math"
	"slices"
	"sync"
	"time"

	"oriel/hands/video"
)

const sampleEvery = 100 * time.Millisecond

// recent keeps the few most different frames since the agent's last picture. It copies no pixels.
// The history has them too, but would have to decode all of its frames to find them.
type recent struct {
	mu      sync.Mutex
	shown   *video.Cells // This is of that picture.
	samples []sample     // The oldest is first.
	sampled time.Time
	moved   bool // Something has moved since the last sample.
}

type sample struct {
	frame video.Frame
	cells *video.Cells
}

// offer takes a frame that is held during the call.
func (r *recent) offer(frame video.Frame, moved bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.moved = r.moved || moved
	if !r.moved || frame.Damaged || frame.Arrived.Sub(r.sampled) < sampleEvery {
		return
	}
	r.sampled, r.moved = frame.Arrived, false
	r.samples = append(r.samples, sample{frame.Hold(), frame.Cells()})
	if len(r.samples) == video.MaxMoments {
		i, _ := leastTelling(r.samples, r.shown)
		r.samples[i].frame.Release()
		r.samples = slices.Delete(r.samples, i, i+1)
	}
}

// restart forgets what came before a picture.
func (r *recent) restart(shown video.Frame) {
	cells := shown.Cells()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.shown = cells
	for len(r.samples) > 0 && r.samples[0].frame.Number <= shown.Number {
		r.samples[0].frame.Release()
		r.samples = slices.Delete(r.samples, 0, 1)
	}
}

// mostDifferent holds up to n frames with a wanted stamp, which differ from each other, from the last picture and from now.
func (r *recent) mostDifferent(n int, now video.Frame, wanted func(time.Time) bool) (tiles []tile) {
	present := now.Cells()
	r.mu.Lock()
	defer r.mu.Unlock()
	samples := slices.DeleteFunc(slices.Clone(r.samples), func(s sample) bool {
		return now.Arrived.Sub(s.frame.Arrived) < sampleEvery || !wanted(s.frame.Arrived)
	})
	for len(samples) > 0 {
		i, distance := leastTelling(samples, r.shown, present)
		if len(samples) <= n && distance > 0 {
			break
		}
		samples = slices.Delete(samples, i, i+1)
	}
	for _, s := range samples {
		tiles = append(tiles, tile{Frame: s.frame.Hold()})
	}
	return tiles
}

// leastTelling finds the sample that is nearest to an earlier one, or to a frame that the agent sees anyway.
func leastTelling(samples []sample, seen ...*video.Cells) (index, distance int) {
	distance = math.MaxInt
	for i, s := range samples {
		for _, other := range seen {
			if other == nil {
				continue
			}
			if d := difference(s.cells, other); d <= distance {
				index, distance = i, d
			}
		}
		seen = append(seen, s.cells)
	}
	return index, distance
}

// difference is 0 between frames that differ only by coding noise.
//
//go:norace
func difference(a, b *video.Cells) (sum int) {
	const noise = 6
	for i := range a {
		d := int(a[i]) - int(b[i])
		sum += max(d-noise, -d-noise, 0)
	}
	return sum
}
