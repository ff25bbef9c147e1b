package eyes

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxQueuedFrames bounds what a crash can lose, and the memory that a slow encoder can take.
	maxQueuedFrames  = 10
	maxQueuedPackets = 256

	// soundPatience is how long sound may stay away before silence takes its place.
	soundPatience = time.Second
	// maxJumpMS is how far a camera's times may leap ahead before they count as a reset of its clock.
	maxJumpMS    = 10_000
	soundBytesMS = 48 * 2 * 2 // as captureArgs ask
)

// An encoderFeed carries a device's packets to an encoder, on one timeline across reopenings and with
// no hole in the sound, for which the encoder would wait. It drops frames rather than hold up the device.
type encoderFeed struct {
	layout    layout // the recording's, which every frame must match
	listening atomic.Bool
	frames    atomic.Int32 // how many frames are in queue
	offered   atomic.Int64 // how many frames were offered, the dropped ones too
	queue     chan packet

	mu         sync.Mutex
	connection int       // the opening of the device for which shift holds
	shift      int64     // added to the source's times, it gives the recording's
	frameMS    int64     // the time of the last frame
	frameAt    time.Time // when it arrived; zero before the first
	soundMS    int64     // where the sound has got to
	soundAt    time.Time // when the last real sound arrived
}

// offer never waits.
func (f *encoderFeed) offer(p packet, from layout, arrived time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case !f.listening.Load():
	case p.track == videoTrack:
		if f.frameAt.IsZero() {
			f.frameAt, f.soundAt, f.frameMS = arrived, arrived, -1
		}
		jumped := p.ms+f.shift <= f.frameMS || p.ms+f.shift > f.byClock(arrived)+maxJumpMS
		if from.untimed || from.connection != f.connection || jumped {
			f.connection, f.shift = from.connection, f.byClock(arrived)-p.ms
		}
		f.addFrame(packet{p.track, p.ms + f.shift, p.data}, arrived)
	case f.layout.sound && from.connection == f.connection && p.ms+f.shift >= 0:
		f.soundAt = arrived
		f.addSound(packet{p.track, p.ms + f.shift, p.data})
	}
}

// offerBlack stands in for a camera that is away, which must not pass for a room where nothing moves.
func (f *encoderFeed) offerBlack(now time.Time) {
	luma := f.layout.width * f.layout.height
	black := append(bytes.Repeat([]byte{16}, luma), bytes.Repeat([]byte{128}, luma/2)...)
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.listening.Load() && !f.frameAt.IsZero() {
		f.connection = 0
		f.addFrame(packet{videoTrack, f.byClock(now), black}, now)
	}
}

func (f *encoderFeed) byClock(arrived time.Time) int64 {
	return f.frameMS + max(1, arrived.Sub(f.frameAt).Round(time.Millisecond).Milliseconds())
}

func (f *encoderFeed) addFrame(p packet, arrived time.Time) {
	f.frameMS, f.frameAt = p.ms, arrived
	f.offered.Add(1)
	if f.frames.Load() < maxQueuedFrames && len(f.queue) < cap(f.queue) {
		f.frames.Add(1)
		f.queue <- p
	}
	if missing := min(p.ms-f.soundMS, 2000); f.layout.sound && missing > 0 && arrived.Sub(f.soundAt) > soundPatience {
		f.addSound(packet{soundTrack, p.ms - missing, make([]byte, missing*soundBytesMS)})
	}
}

func (f *encoderFeed) addSound(p packet) {
	f.soundMS = p.ms + int64(len(p.data))/soundBytesMS
	if len(f.queue) < cap(f.queue) {
		f.queue <- p
	}
}

// write writes the stream until stop closes and the queue is empty, or the encoder is gone.
func (f *encoderFeed) write(encoder io.Writer, stop <-chan struct{}) {
	// The padding is more than a pipe holds, so frames are taken only once ffmpeg is reading.
	if f.layout.writeHeader(encoder, 256<<10) != nil {
		return
	}
	f.listening.Store(true)
	defer f.listening.Store(false)
	for {
		var next packet
		select {
		case next = <-f.queue:
		case <-stop:
			f.listening.Store(false)
			if len(f.queue) == 0 {
				return
			}
			next = <-f.queue
		}
		if next.track == videoTrack {
			f.frames.Add(-1)
		}
		if next.write(encoder) != nil {
			return
		}
	}
}
