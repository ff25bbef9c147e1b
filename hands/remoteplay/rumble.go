package remoteplay

import (
	"encoding/binary"
	"math"
	"sync"
	"time"

	"oriel/hands/remoteplay/internal/av"
)

const (
	// Haptics come only while an effect plays. stillAfter outlasts a few lost packets.
	stillAfter = 60 * time.Millisecond
	// The mean size of a sample: at most hapticsFloor is noise, and a sine at full scale has hapticsFull.
	hapticsFloor = 50
	hapticsFull  = math.MaxInt16 * 2 / math.Pi
)

// A rumble makes one level out of the motors and the haptics.
type rumble struct {
	report func(level float64)

	mu           sync.Mutex
	motors, buzz float64
	reported     float64
	order        av.AudioOrder
	recent       []float64 // the loudness of the last three frames
	lastHaptics  time.Time
	stillness    *time.Timer
	ended        bool
}

func (r *rumble) change(apply func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended || r.report == nil {
		return
	}
	apply()
	if level := max(r.motors, r.buzz); level != r.reported {
		r.reported = level
		r.report(level)
	}
}

// setMotors sets a level that lasts until the next call.
func (r *rumble) setMotors(left, right byte) {
	r.change(func() { r.motors = float64(max(left, right)) / math.MaxUint8 })
}

func (r *rumble) haptics(p av.AudioPacket) {
	r.change(func() {
		if r.recent == nil && r.order.Behind(p) { // a new effect may count afresh
			r.order = av.AudioOrder{}
		}
		for _, pcm := range r.order.Frames(p) {
			if pcm != nil {
				r.recent = append(r.recent[max(len(r.recent)-2, 0):], loudness(pcm))
			}
		}
		r.buzz, r.lastHaptics = 0, time.Now()
		for _, level := range r.recent {
			r.buzz += level / float64(len(r.recent))
		}
		if r.stillness == nil {
			r.stillness = time.AfterFunc(stillAfter, r.fallStill)
		}
		r.stillness.Reset(stillAfter)
	})
}

func (r *rumble) fallStill() {
	r.change(func() {
		if time.Since(r.lastHaptics) >= stillAfter {
			r.buzz, r.recent = 0, nil
		}
	})
}

// end reports a level of 0, and stops all later reports.
func (r *rumble) end() { r.change(func() { r.motors, r.buzz, r.ended = 0, 0, true }) }

// loudness measures the louder channel of 16-bit stereo samples, from 0 to 1.
func loudness(pcm []byte) float64 {
	var sides [2]float64
	for i := range len(pcm) / 2 {
		sides[i%2] += math.Abs(float64(int16(binary.LittleEndian.Uint16(pcm[2*i:]))))
	}
	mean := max(sides[0], sides[1]) / float64(max(len(pcm)/4, 1))
	if mean <= hapticsFloor {
		return 0
	}
	return min(mean/hapticsFull, 1)
}
