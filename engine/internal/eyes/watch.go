package eyes

import (
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
)

// A Watch holds an eye open and records it. There is one at a time.
type Watch struct {
	Hold
	Eye    string
	Camera *consent.Camera

	set      *Set
	eye      *eye
	starting context.Context
	cancel   context.CancelFunc

	// The rest is under the set's lock.
	recording Recorder // nil until it records
	id        int64    // 0 until its row is committed
	endedAt   store.Time
	reason    string
}

// Watch is the one that is starting or recording, or nil.
func (s *Set) Watch() *Watch {
	st := s.lock()
	defer st.unlock()
	return st.watch
}

// BeginWatch takes the one place for a watch, so that from now on any stop finds it. Attend or Abandon must follow.
func (s *Set) BeginWatch(found Found, hold Hold) (*Watch, error) {
	st := s.lock()
	defer st.unlock()
	if st.watch != nil {
		return nil, code.Refusef(code.AlreadyOpen, "A watch is already recording %s. One runs at a time.", st.watch.Eye)
	}
	e, err := st.unchanged(found)
	if err != nil {
		return nil, err
	}
	w := &Watch{Hold: hold, Eye: e.Name, Camera: e.camera, set: s, eye: e}
	w.starting, w.cancel = context.WithCancel(context.Background())
	st.watch = w
	s.work.Add(1)
	return w, nil
}

// Record opens the device, and returns once the file has begun.
func (w *Watch) Record(ffmpeg, file string, floor uint64) error {
	var device Camera
	st := w.set.lock()
	if st.watch == w {
		device = st.hold(w.eye, ffmpeg)
	}
	st.unlock()
	if device == nil {
		return stoprules.Overtaken()
	}
	recording, err := device.Record(w.starting, file, floor)
	defer w.set.lock().unlock()
	w.recording = recording
	switch {
	case w.starting.Err() != nil:
		return stoprules.Overtaken()
	case err != nil:
		return Refusal(err)
	}
	return nil
}

// Logged gives the watch its row.
func (w *Watch) Logged(id int64) {
	defer w.set.lock().unlock()
	w.id = id
}

// ID is 0 while the watch is still starting.
func (w *Watch) ID() int64 {
	defer w.set.lock().unlock()
	return w.id
}

// End stops the recording, and reports whether it was still going. done closes once the file is complete.
func (w *Watch) End(reason string, at store.Time) (done <-chan struct{}, ended bool) {
	st := w.set.lock()
	defer st.unlock()
	if st.watch != w {
		return nil, false
	}
	st.watch, w.reason, w.endedAt = nil, reason, at
	w.cancel()
	return st.release(w.eye, w.recording), true
}

// Abandon undoes a start that failed or was stopped.
func (w *Watch) Abandon() {
	defer w.set.work.Done()
	if done, ended := w.End("", store.Time{}); ended {
		<-done
	}
	if w.recording != nil {
		w.recording.Stop()
	}
}

// Attend waits, on a goroutine of its own, until the recording is over. If that was
// by itself, failed must End the watch. Then over is given what completes its row.
func (w *Watch) Attend(failed func(*code.Refusal), over func(at store.Time, reason string, seconds float64)) {
	go func() {
		defer w.set.work.Done()
		<-w.recording.Done()
		if w.set.Watch() == w {
			failed(Refusal(w.recording.Err()))
		}
		st := w.set.lock()
		at, reason := w.endedAt, w.reason
		st.unlock()
		over(at, reason, w.recording.Length().Seconds())
	}()
}

// Last is the end of the watch, which goes on.
func (w *Watch) Last(length time.Duration) (movie.Clip, error) { return w.recording.Last(length) }
