package video

import (
	"bytes"
	"context"
	"image"
	"log/slog"
	"sync"
	"time"
)

const (
	maxQueuedUnits = 120 // two seconds at 60 frames a second
	maxQueuedBytes = 16 << 20

	askEvery                 = 500 * time.Millisecond // between requests for a key frame that does not come
	firstPause, longestPause = 20 * time.Millisecond, 2 * time.Second
)

// A Decoder turns H.264 access units into frames through an ffmpeg child. It replaces a child that
// crashes or stalls.
type Decoder struct {
	ffmpeg    string
	size      image.Point
	onFrame   func(Frame)
	onRestart func()
	frames    freeList

	stop    context.CancelFunc
	running sync.WaitGroup
	fed     chan struct{} // the queue has a unit
	keyDue  chan struct{} // onRestart is to be called

	mu           sync.Mutex
	queue        []unit
	queuedBytes  int
	synced       bool // the queue follows on from a key frame
	down, broken bool
	asked        time.Time
}

type unit struct {
	data         []byte
	key, damaged bool
	arrived      time.Time
}

// NewDecoder starts ffmpeg at once, so that it is ready for the first unit. Frames are w×h
// whatever the stream's size. onFrame may read a frame's pixels until it returns, and onRestart says
// that a key frame is needed. Each is called from one goroutine at a time, never from within Feed,
// and must not call Close.
func NewDecoder(ffmpeg string, w, h int, onFrame func(Frame), onRestart func()) *Decoder {
	ctx, stop := context.WithCancel(context.Background())
	d := &Decoder{
		ffmpeg: ffmpeg, size: image.Pt(w, h), onFrame: onFrame, onRestart: onRestart,
		stop: stop, fed: make(chan struct{}, 1), keyDue: make(chan struct{}, 1),
	}
	d.running.Go(func() { d.supervise(ctx) })
	d.running.Go(func() {
		for {
			select {
			case <-d.keyDue:
				d.onRestart()
			case <-ctx.Done():
				return
			}
		}
	})
	return d
}

// Feed queues a copy of one access unit, and never blocks. Units are dropped until
// a key frame at the start, after a restart, and when ffmpeg has fallen too far behind.
func (d *Decoder) Feed(data []byte, key, damaged bool, arrived time.Time) {
	if len(data) == 0 {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.queue) == maxQueuedUnits || d.queuedBytes+len(data) > maxQueuedBytes {
		d.dropQueue()
	}
	d.synced = d.synced || key && len(data) <= maxQueuedBytes
	if !d.synced {
		d.askForKey()
		return
	}
	d.queue = append(d.queue, unit{bytes.Clone(data), key, damaged, arrived})
	d.queuedBytes += len(data)
	signal(d.fed)
}

// Down reports whether ffmpeg has failed and no frame has been decoded since.
func (d *Decoder) Down() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.down
}

// NeedsKey reports whether nothing but a key frame will give a right picture again.
func (d *Decoder) NeedsKey() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return !d.synced || d.broken
}

// Close kills ffmpeg and waits for it. No callback runs after it returns.
func (d *Decoder) Close() {
	d.stop()
	d.running.Wait()
}

func (d *Decoder) supervise(ctx context.Context) {
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		started := time.Now()
		err := d.runChild(ctx)
		if ctx.Err() != nil {
			return
		}
		slog.Warn("the decoder ended or stalled, and will be started again", "ffmpeg", d.ffmpeg, "err", err)
		if time.Since(started) > longestPause {
			pause = firstPause
		}
		d.mu.Lock()
		d.down, d.asked = true, time.Time{}
		d.dropQueue()
		d.askForKey()
		d.mu.Unlock()
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// next waits for a unit, and returns false once ctx is done.
func (d *Decoder) next(ctx context.Context) (unit, bool) {
	for {
		d.mu.Lock()
		if len(d.queue) > 0 {
			u := d.queue[0]
			d.queue[0], d.queue = unit{}, d.queue[1:]
			d.queuedBytes -= len(u.data)
			d.mu.Unlock()
			return u, true
		}
		d.mu.Unlock()
		select {
		case <-d.fed:
		case <-ctx.Done():
			return unit{}, false
		}
	}
}

// deliver hands on a frame. It is broken if an earlier unit gave no frame, and only a key frame
// mends that.
func (d *Decoder) deliver(b *buffer, u unit, broken bool) {
	d.mu.Lock()
	d.down, d.broken = false, broken
	if broken {
		d.askForKey()
	}
	d.mu.Unlock()
	d.onFrame(Frame{Image: &b.image, Arrived: u.arrived, Damaged: u.damaged || broken, shared: b})
}

// The caller of dropQueue or askForKey holds d.mu.
func (d *Decoder) dropQueue() { d.queue, d.queuedBytes, d.synced = nil, 0, false }

func (d *Decoder) askForKey() {
	if time.Since(d.asked) >= askEvery {
		d.asked = time.Now()
		signal(d.keyDue)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
