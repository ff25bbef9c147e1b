package eyes

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"oriel/engine/internal/movie"
)

const (
	// stopGrace is how long an encoder has to write its last frames before it is killed.
	stopGrace = time.Second
	// checkEvery is how often a recording looks at its camera and its encoder.
	checkEvery = 250 * time.Millisecond
	// heldFrames is more than a working encoder keeps back.
	heldFrames = 5
)

// A Recording is an eye being written to a file. It is safe for concurrent use.
type Recording struct {
	device  *Device
	path    string
	file    *movie.Writer
	encoder *process
	feed    encoderFeed
	stored  atomic.Int64 // how many frames had been offered when the last one was written
	stalled atomic.Bool

	stopOnce              sync.Once
	begun, stopping, done chan struct{}
	reason                error // set before stopping closes
	err                   error // set before done closes
}

// Record writes the eye to a new file at path and returns once there is
// something in it to play; ctx bounds only that wait. The recording stops by
// itself when fewer than floor bytes are free. A failure leaves no file.
func (d *Device) Record(ctx context.Context, path string, floor uint64) (*Recording, error) {
	cannot := func(err error) error { return sayf("eye %q cannot be recorded: %w", d.source.Name, err) }
	space := movie.Space{Floor: floor, Free: d.free}
	if err := space.Check(path, 0); err != nil {
		return nil, cannot(err)
	}
	if err := d.awaitFrame(ctx, d.limits.open); err != nil {
		return nil, err
	}
	if last := d.state().recording; last != nil {
		select {
		case <-last.stopping:
			<-last.done
		default:
		}
	}
	r, err := d.newRecording(path, space)
	if err != nil {
		return nil, cannot(err)
	}
	if err := d.attach(r); err != nil {
		r.encoder.end()
		return nil, cannot(errors.Join(err, r.file.Close(), os.Remove(path)))
	}
	go r.run()
	select {
	case <-r.begun:
		return r, nil
	case <-ctx.Done():
		r.finish(ctx.Err())
	case <-r.done:
	}
	<-r.done
	_ = os.Remove(path)
	if r.err == nil {
		return nil, sayf("eye %q was closed before its recording began", d.source.Name)
	}
	return nil, r.err
}

// newRecording waits for the disk, so it must not hold the device's lock, which a stop needs.
func (d *Device) newRecording(path string, space movie.Space) (r *Recording, err error) {
	r = &Recording{
		device: d, path: path, feed: encoderFeed{layout: d.state().layout, queue: make(chan packet, maxQueuedPackets)},
		begun: make(chan struct{}), stopping: make(chan struct{}), done: make(chan struct{}),
	}
	r.file, err = movie.Create(path, space, r.feed.layout.soundCodec())
	if err != nil {
		return nil, err
	}
	r.encoder, err = startFFmpeg(d.ffmpeg, nil, nil, encodeArgs...)
	if err != nil {
		return nil, errors.Join(err, r.file.Close(), os.Remove(path))
	}
	return r, nil
}

// attach makes r the device's recording, which Close cannot miss from then on.
func (d *Device) attach(r *Recording) (err error) {
	d.update(func() {
		switch {
		case d.closed:
			err = errors.New("it is closed")
		case d.trouble != nil:
			err = errors.New("the camera went away")
		case d.recording != nil:
			err = errors.New("it is being recorded already")
		default:
			d.recording = r
		}
	})
	return err
}

func (r *Recording) run() {
	var helpers sync.WaitGroup
	helpers.Go(r.supervise)
	helpers.Go(func() {
		r.feed.write(r.encoder.in, r.stopping)
		_ = r.encoder.in.Close()
	})
	begin := sync.OnceFunc(func() { close(r.begun) })
	err := copyEncoded(r.file, r.encoder.out, func() {
		r.stored.Store(r.feed.offered.Load())
		if r.Length() > 0 {
			begin()
		}
	})
	complaint := r.encoder.end()
	if err == nil {
		err = because("ffmpeg stopped encoding", complaint)
	}
	r.finish(err)
	helpers.Wait()
	if err := errors.Join(r.reason, r.file.Close()); err != nil {
		r.err = sayf("the recording of eye %q stopped: %w", r.device.source.Name, err)
		slog.Warn("a recording stopped", "eye", r.device.source.Name, "why", err, "ffmpeg", complaint)
	}
	r.device.update(func() { r.device.recording = nil })
	close(r.done)
}

// supervise ends a recording whose camera stays away, or whose frames stop reaching the file.
// It counts its own ticks, so a pause of the whole machine ends nothing.
func (r *Recording) supervise() {
	ticker := time.NewTicker(checkEvery)
	defer ticker.Stop()
	limits := r.device.limits
	var away, stuck time.Duration
	var stored int64
	for {
		select {
		case <-r.stopping:
			return
		case <-ticker.C:
		}
		away, stuck = away+checkEvery, stuck+checkEvery
		lost := r.device.state().trouble
		if lost == nil {
			away = 0
		} else {
			r.feed.offerBlack(time.Now())
		}
		limit, before := limits.open, stored
		stored = r.stored.Load()
		if r.Length() > 0 {
			limit = limits.freeze
			if stored != before || r.feed.offered.Load()-stored <= heldFrames {
				stuck = 0
			}
			r.stalled.Store(stuck >= limits.stall)
		}
		switch {
		case errors.Is(lost, ErrRefused) || lost != nil && away >= limits.away:
			r.finish(lost)
		case stuck >= limit:
			r.finish(fmt.Errorf("nothing reached its file for %g s, so ffmpeg or the disk is stuck", limit.Seconds()))
		}
	}
}

// finish asks the recording to end. The first reason stands; nil is a stop that was asked for.
func (r *Recording) finish(reason error) {
	r.stopOnce.Do(func() {
		r.reason = reason
		close(r.stopping)
		time.AfterFunc(stopGrace, r.encoder.interrupt)
	})
}

// Stop ends the recording and returns when its file is complete. The eye stays open.
func (r *Recording) Stop() {
	r.finish(nil)
	<-r.done
}

// Done closes when the recording has ended, for any reason, and its file is complete.
func (r *Recording) Done() <-chan struct{} { return r.done }

// Err says why the recording ended by itself. It is nil while it runs, and after Stop or the device's Close.
func (r *Recording) Err() error {
	select {
	case <-r.done:
		return r.err
	default:
		return nil
	}
}

// Stalled reports whether frames have stopped reaching the file. It soon ends or goes on.
func (r *Recording) Stalled() bool { return r.stalled.Load() }

// Length is how much has been recorded so far.
func (r *Recording) Length() time.Duration { return r.file.Length() }
