package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"oriel/engine/info"
	"oriel/engine/internal/eyes"
	"oriel/engine/kind"
)

// pretendFFmpeg lets eyes open on a machine that has none. The fake camera never runs it.
func pretendFFmpeg(t *testing.T) {
	dir := t.TempDir()
	must(os.WriteFile(filepath.Join(dir, "ffmpeg"), nil, 0o700))
	t.Setenv("PATH", dir)
}

func withFakeCamera(h *house) {
	h.camera, h.inFile = new(fakeCamera), []Eye{{Name: "desk", Input: "fake"}}
}

// A fakeCamera counts those who hold it.
type fakeCamera struct {
	eyes.Camera
	holders  atomic.Int32
	recorder atomic.Pointer[fakeRecorder]
}

func (c *fakeCamera) open(string, eyes.Source) eyes.Camera { c.holders.Add(1); return c }
func (c *fakeCamera) Trouble() error                       { return nil }
func (c *fakeCamera) SoundTrouble() error                  { return nil }

func (c *fakeCamera) Close() {
	if r := c.recorder.Load(); r != nil {
		r.Stop()
	}
	c.holders.Add(-1)
}

func (c *fakeCamera) Record(context.Context, string, uint64) (eyes.Recorder, error) {
	r := &fakeRecorder{camera: c, done: make(chan struct{})}
	c.recorder.Store(r)
	return r, nil
}

type fakeRecorder struct {
	eyes.Recorder
	camera *fakeCamera
	ending sync.Once
	done   chan struct{}
	err    error
}

func (r *fakeRecorder) Length() time.Duration { return time.Second }
func (r *fakeRecorder) Stalled() bool         { return false }
func (r *fakeRecorder) Done() <-chan struct{} { return r.done }
func (r *fakeRecorder) Err() error            { return r.err }
func (r *fakeRecorder) Stop()                 { r.end(nil) }

func (r *fakeRecorder) end(err error) {
	r.ending.Do(func() {
		r.err = err
		r.camera.recorder.Store(nil)
		close(r.done)
	})
}

// A modelHold is an eye that is open on its own, or a watch.
type modelHold struct {
	isOpen  bool
	his     bool // Dad opened it himself
	expires time.Duration
	ends    []string
}

func (h *modelHold) end(reason string) {
	if h.isOpen {
		h.isOpen, h.ends = false, append(h.ends, reason)
	}
}

func (m *model) closeEyes(reason string) {
	m.eye.end(reason)
	m.watch.end(reason)
}

func (m *model) observeEyes(outside string, since time.Duration) {
	for _, h := range []*modelHold{&m.eye, &m.watch} {
		switch {
		case !h.isOpen:
		case outside == info.On:
			h.end("stop_switch")
		case outside == info.Unread && m.now()-since >= 30*time.Second:
			h.end("stop_switch_unread")
			m.voidWords()
		case m.now() >= h.expires:
			h.end("expired")
		}
	}
}

func (m *model) eyeDeadlineIsNear(switchIsNear bool) bool {
	near := func(h modelHold) bool { return h.isOpen && (switchIsNear || h.expires-m.now() < 4*time.Second) }
	return near(m.eye) || near(m.watch)
}

// A modelCamera is an eye. Its view is what it points at, and no two have ever had the same.
type modelCamera struct {
	name      string
	view      int
	watchLost bool
}

func (m *model) eyeIsOpen() bool { return m.eye.isOpen || m.watch.isOpen }

func (m *model) eyeWord(t *rapid.T) {
	s, camera := Saying{Text: "look", Allows: "eyes", Record: rapid.Bool().Draw(t, "record")}, rapid.SampledFrom(m.cameras).Draw(t, "camera")
	switch rapid.SampledFrom([]string{"field", "text", "neither"}).Draw(t, "bound by") {
	case "field":
		s.Text, s.Eye = "look at the desk", camera.name
	case "text":
		s.Text += " at the " + camera.name
	default:
		if len(m.cameras) > 1 {
			m.sayWord(t, s, nil)
			return
		}
	}
	m.sayWord(t, s, []int{camera.view})
}

// rewireEye adds, renames, re-points or removes an eye. The first is the file's, and stays.
func (m *model) rewireEye(t *rapid.T) {
	named := func(name string) *modelCamera {
		if i := slices.IndexFunc(m.cameras, func(c *modelCamera) bool { return c.name == name }); i >= 0 {
			return m.cameras[i]
		}
		return nil
	}
	names := rapid.SampledFrom([]string{"desk two", "porch"})
	camera := named(names.Draw(t, "eye"))
	m.views++
	next, was, typed := modelCamera{name: names.Draw(t, "name"), view: m.views}, "", &Eye{Input: fmt.Sprint("view", m.views)}
	if other := named(next.name); other != nil && other != camera {
		t.Skip("the name is taken")
	}
	typed.Name = next.name
	if camera != nil {
		was, next.watchLost = camera.name, camera.watchLost
		if rapid.IntRange(0, 3).Draw(t, "remove") == 3 {
			typed = nil
		} else if next.name != was && rapid.Bool().Draw(t, "only the name") {
			typed.Input, next.view = "", camera.view
		}
	}
	switch a := answer(m.WireEye(Dad(), was, typed)); {
	case m.broken && !a.OK:
	case m.eyeIsOpen() && camera == m.used:
		m.want("already_open", a)
	case m.broken || !a.OK:
		t.Fatalf("with the store broken=%t, the change gave %+v", m.broken, a)
	case camera == nil:
		m.cameras = append(m.cameras, &next)
	case typed == nil:
		m.cameras = slices.DeleteFunc(m.cameras, func(c *modelCamera) bool { return c == camera })
	default:
		*camera = next
	}
}

func (m *model) openEye(t *rapid.T) {
	camera := rapid.SampledFrom(m.cameras).Draw(t, "camera")
	if m.eyeIsOpen() { // the model follows one device at a time
		camera = m.used
	}
	open := Open{Eye: camera.name, Minutes: new(rapid.SampledFrom([]int{1, 15, 480}).Draw(t, "minutes"))}
	var w *modelWord
	if back := rapid.IntRange(0, 2).Draw(t, "words back"); back > 0 && back <= len(m.said) {
		w = m.said[len(m.said)-back]
		open.Instruction = w.text
	}
	hold, rowKind, begin, inTheWay := &m.eye, kind.EyesOpened, m.OpenEyes, m.eye.isOpen
	if rapid.Bool().Draw(t, "record") {
		hold, rowKind, begin, inTheWay = &m.watch, kind.WatchStarted, m.StartWatch, m.watch.isOpen || m.isOpen
	}
	code := m.refusal(w, camera, hold == &m.watch, inTheWay)
	if w == nil {
		m.want(code, answer(begin(Dad(), open)))
	} else {
		m.want(code, m.call(func(by Actor) (Result, error) { return begin(by, open) }))
		m.called()
	}
	if code != "" {
		m.rows[kind.OpenRefused]++
		return
	}
	hold.isOpen, hold.expires = true, m.now()+time.Duration(*open.Minutes)*time.Minute
	hold.his = w == nil
	m.rows[rowKind]++
	m.used, camera.watchLost = camera, camera.watchLost && hold != &m.watch
	if w != nil {
		w.spent = true
	}
}

func (m *model) endEyes(t *rapid.T) {
	by, reason := m.pippa, "closed"
	if rapid.Bool().Draw(t, "from the page") {
		by, reason = Someone("page"), "stop_pressed"
	}
	if m.watch.isOpen && m.watch.his && reason == "closed" {
		m.used.watchLost = true
	}
	switch rapid.SampledFrom([]string{"close", "stop watch", "camera dies"}).Draw(t, "end") {
	case "close":
		m.CloseEyes(by)
		m.closeEyes(reason)
	case "stop watch":
		m.StopWatch(by)
		m.watch.end(reason)
	case "camera dies":
		if m.watch.isOpen {
			m.camera.recorder.Load().end(errors.New("the camera went away"))
			m.watch.end("eye_unavailable")
			m.used.watchLost = true
		}
		return
	}
	if reason == "stop_pressed" {
		m.voidWords()
	}
}

// compareEyes is judged by who holds the camera.
func (m *model) compareEyes(t *rapid.T) {
	holders, records := m.camera.holders.Load(), m.camera.recorder.Load() != nil
	if holders > 1 || (holders == 1) != m.eyeIsOpen() || records != m.watch.isOpen {
		t.Fatalf("the camera has %d holders and records=%t; the model has the eye %+v and the watch %+v", holders, records, m.eye, m.watch)
	}
	for i, eye := range m.State().Eyes {
		c := m.cameras[i]
		used := c == m.used
		if eye.Name != c.name || (eye.Opened != nil) != (used && m.eye.isOpen) || (eye.Recording != nil) != (used && m.watch.isOpen) || (eye.WatchLost != "") != c.watchLost {
			t.Fatalf("the engine has %+v; the model %+v, used=%t, with the eye %+v and the watch %+v", eye, c, used, m.eye, m.watch)
		}
	}
}
