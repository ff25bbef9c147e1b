package eyes

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"oriel/hands/video"
)

// limits are the times that a device keeps.
type limits struct {
	fresh  time.Duration // a look shows no frame that was older than this when it was asked for
	wait   time.Duration // how long a look waits for such a frame
	open   time.Duration // how long a camera may take over its first frame
	freeze time.Duration // how long over any later one, and how long a recording may be stalled
	sound  time.Duration // how long the first frame waits for sound that the source has declared
	stall  time.Duration // how long frames may fail to reach a recording's file before it counts as stalled
	away   time.Duration // how long a recording waits for its camera to come back
	reopen time.Duration // the first pause before another try; it doubles up to four times this
}

var standardLimits = limits{
	fresh: time.Second, wait: 8 * time.Second, open: 20 * time.Second, freeze: 5 * time.Second, reopen: 500 * time.Millisecond,
	sound: 2 * time.Second, stall: 1500 * time.Millisecond, away: 30 * time.Second,
}

// A Device is an open eye. It is safe for concurrent use.
type Device struct {
	ffmpeg   string
	source   Source
	pins     *Pins
	limits   limits
	free     func(dir string) (uint64, error) // nil asks the disk
	latest   video.Latest
	cancel   context.CancelFunc
	released chan struct{}

	mu sync.Mutex // never held over I/O: the engine takes it under its own
	deviceState
}

type deviceState struct {
	layout       layout
	newest       time.Time // when the newest frame arrived
	trouble      error
	soundTrouble error
	closed       bool
	recording    *Recording
	changed      chan struct{} // closed by the next update
}

// Open returns at once. Until Close it holds the device, and keeps reopening one that is gone, but not one that refuses.
func Open(ffmpeg string, pins *Pins, source Source) *Device {
	return open(ffmpeg, pins, source, standardLimits)
}

func open(ffmpeg string, pins *Pins, source Source, limits limits) *Device {
	ctx, cancel := context.WithCancel(context.Background())
	d := &Device{ffmpeg: ffmpeg, source: source, pins: pins, limits: limits, cancel: cancel, released: make(chan struct{})}
	d.changed = make(chan struct{})
	go d.hold(ctx)
	return d
}

func (d *Device) hold(ctx context.Context) {
	defer close(d.released)
	var meeting sync.WaitGroup
	defer meeting.Wait()
	meeting.Go(func() { d.pins.meetPark(ctx, d.source) })
	pause, logged := d.limits.reopen, ""
	for {
		began := time.Now()
		err := d.capture(ctx)
		if ctx.Err() != nil {
			return
		}
		if d.state().newest.After(began) {
			pause, logged = d.limits.reopen, ""
		}
		if errors.Is(err, ErrRefused) {
			err = fmt.Errorf("%w; check the user name and password, and open the eye anew, since more tries could lock the camera", err)
		}
		if err != nil && err.Error() != logged {
			logged = err.Error()
			slog.Warn("an eye has no picture", "eye", d.source.Name, "why", logged)
		}
		if err != nil {
			d.update(func() { d.trouble = err })
		}
		if errors.Is(err, ErrRefused) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
			pause = min(2*pause, 4*d.limits.reopen)
		}
	}
}

func (d *Device) update(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	close(d.changed)
	d.changed = make(chan struct{})
}

func (d *Device) state() deviceState {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.deviceState
}

// Trouble says why the eye has no picture. It is nil while frames come, and during the first try to open.
func (d *Device) Trouble() error {
	state := d.state()
	if state.closed {
		return sayf("eye %q is closed", d.source.Name)
	}
	if state.trouble != nil {
		return sayf("eye %q has no picture: %w", d.source.Name, state.trouble)
	}
	return nil
}

// SoundTrouble says why the eye was opened without the sound that it should have.
func (d *Device) SoundTrouble() error { return d.state().soundTrouble }

// Look shows what the camera sees now, waiting briefly for a frame when the newest is old.
func (d *Device) Look(ctx context.Context, view video.View) (video.Picture, error) {
	if err := view.Check(); err != nil {
		return video.Picture{}, err
	}
	if err := d.awaitFrame(ctx, d.limits.wait); err != nil {
		return video.Picture{}, err
	}
	return d.latest.Look(view)
}

func (d *Device) awaitFrame(ctx context.Context, limit time.Duration) error {
	oldest := time.Now().Add(-d.limits.fresh)
	timeout := time.After(limit)
	for {
		state := d.state()
		if err := d.Trouble(); err != nil {
			return err
		}
		// The monotonic clock stands still while the machine sleeps, so the time of day must agree.
		if state.newest.After(oldest) && state.newest.Round(0).After(oldest) {
			return nil
		}
		select {
		case <-state.changed:
		case <-timeout:
			return sayf("eye %q has sent no picture for %g s; it may still be opening", d.source.Name, limit.Seconds())
		case <-ctx.Done():
			return sayf("eye %q had no new picture in time (%w)", d.source.Name, ctx.Err())
		}
	}
}

// Close lets go of the device, then finishes any recording. When it returns no process holds the device.
func (d *Device) Close() {
	d.update(func() { d.closed = true })
	d.cancel()
	<-d.released
	if recording := d.state().recording; recording != nil {
		recording.Stop()
	}
}
