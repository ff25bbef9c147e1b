package video

import (
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"oriel/hands/need"
)

const patience = 30 * time.Second

type rig struct {
	*Decoder
	t      *testing.T
	frames chan Frame
	asked  chan struct{}
}

func startDecoder(t *testing.T, ffmpeg string, w, h int) *rig {
	r := &rig{t: t, frames: make(chan Frame, 200), asked: make(chan struct{}, 1)}
	r.Decoder = NewDecoder(ffmpeg, w, h, func(f Frame) { r.frames <- f.Clone() }, func() { signal(r.asked) })
	t.Cleanup(r.Close)
	return r
}

func receive[T any](t testing.TB, c <-chan T, what string) T {
	t.Helper()
	select {
	case v := <-c:
		return v
	case <-time.After(patience):
		t.Fatal("no " + what)
		panic("unreachable")
	}
}

// decode feeds one unit and waits for its frame, so it fails if a frame is held back for the next.
func (r *rig) decode(unit []byte, n int) Frame {
	r.t.Helper()
	r.Feed(unit, isKey(unit), false, frameTime(n))
	f := receive(r.t, r.frames, "frame")
	if !f.Arrived.Equal(frameTime(n)) {
		r.t.Fatalf("unit %d gave a frame with the time of unit %d", n, f.Arrived.Sub(frameTime(0))/tick)
	}
	return f
}

// steps is a stream whose frame n has level 20+10n, with key frames at 0 and 5.
func steps(t *testing.T, w, h int) [][]byte {
	var frames []*image.YCbCr
	for n := range 8 {
		frames = append(frames, blank(w, h, byte(20+10*n)))
	}
	return x264(t, frames, "-g 5")
}

func (r *rig) wantStep(units [][]byte, n int, damaged bool) {
	r.t.Helper()
	f := r.decode(units[n], n)
	if level := f.Image.Y[len(f.Image.Y)-1]; distance(level, byte(20+10*n)) > 2 || f.Damaged != damaged {
		r.t.Fatalf("frame %d has level %d, damaged %v", n, level, f.Damaged)
	}
}

// tracedFFmpeg returns a program that becomes ffmpeg, and a way to learn the id of its latest run.
func tracedFFmpeg(t *testing.T) (path string, pid func() int) {
	path = filepath.Join(t.TempDir(), "ffmpeg")
	script := fmt.Sprintf("#!/bin/sh\necho $$ >\"$0.pid\"\nexec '%s' \"$@\"\n", need.Program(t, "ffmpeg"))
	syscall.ForkLock.RLock() // a fork while the script is open for writing would make it busy
	err := os.WriteFile(path, []byte(script), 0o700)
	syscall.ForkLock.RUnlock()
	if err != nil {
		t.Fatal(err)
	}
	return path, func() (id int) {
		need.Eventually(t, "ffmpeg starts", func() bool {
			text, _ := os.ReadFile(path + ".pid")
			id, _ = strconv.Atoi(strings.TrimSpace(string(text)))
			return id > 0
		})
		return id
	}
}

func send(t *testing.T, pid int, s syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, s); err != nil {
		t.Fatal(err)
	}
}

func TestFramesKeepTheirUnitsTimesAndDamage(t *testing.T) {
	t.Parallel()
	units, r := steps(t, 320, 180), startDecoder(t, need.Program(t, "ffmpeg"), 320, 180)
	r.Feed(units[3], false, false, frameTime(3))
	receive(t, r.asked, "request for a first key frame")
	r.wantStep(units, 0, false)

	r.Feed(units[1], false, true, frameTime(1))
	if f := receive(t, r.frames, "frame"); !f.Damaged {
		t.Error("a damaged unit gave a good frame")
	}

	r.Feed([]byte{0, 0, 0, 1, 6, 5, 1, 1, 0x80}, false, false, frameTime(99)) // a unit with no picture in it
	r.wantStep(units, 2, true)
	time.Sleep(askEvery)
	r.wantStep(units, 3, true)
	receive(t, r.asked, "request for a key frame")
	r.wantStep(units, 5, false)

	larger := steps(t, 480, 270)
	for n := range 3 {
		r.wantStep(larger, n, false)
	}
	r.wantStep(units, 5, false)
	if r.Down() {
		t.Error("down, though ffmpeg never failed")
	}
}

func TestDecoderRestartsByItself(t *testing.T) {
	t.Parallel()
	units := steps(t, 320, 180)
	for name, fault := range map[string]syscall.Signal{"crash": syscall.SIGKILL, "stall": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ffmpeg, pid := tracedFFmpeg(t)
			r := startDecoder(t, ffmpeg, 320, 180)
			r.wantStep(units, 0, false)
			old := pid()
			send(t, old, fault)
			if fault == syscall.SIGSTOP { // until every thread has stopped, one more frame can get through
				if _, err := syscall.Wait4(old, nil, syscall.WUNTRACED, nil); err != nil {
					t.Fatal(err)
				}
			}
			r.Feed(units[1], false, false, frameTime(1))
			need.Eventually(t, "the decoder is down", r.Down)
			receive(t, r.asked, "request for a key frame")
			r.Feed(units[2], false, false, frameTime(2))
			r.wantStep(units, 5, false)
			r.wantStep(units, 6, false)
			if r.Down() || syscall.Kill(old, 0) == nil {
				t.Errorf("down: %v; or the old ffmpeg was not reaped", r.Down())
			}
		})
	}
}

func TestStoppedFFmpegBlocksNeitherFeedNorClose(t *testing.T) {
	t.Parallel()
	ffmpeg, pid := tracedFFmpeg(t)
	r := startDecoder(t, ffmpeg, 320, 180)
	stopped := pid() // before any unit is fed
	send(t, stopped, syscall.SIGSTOP)
	for _, size := range []int{100, 200_000} {
		for i := range 200 {
			r.Feed(make([]byte, size), i == 0, false, time.Now())
			r.mu.Lock()
			if len(r.queue) > 120 || r.queuedBytes > 16<<20 {
				t.Errorf("%d units of %d bytes are queued", len(r.queue), r.queuedBytes)
			}
			r.mu.Unlock()
		}
	}
	receive(t, r.asked, "request for a key frame after units were dropped")
	r.Close()
	if syscall.Kill(stopped, 0) == nil {
		t.Error("ffmpeg outlived Close")
	}
}

func TestAReplayIsNicerThanOrielHoweverNiceThatIs(t *testing.T) {
	read := make(chan struct{})
	replay, err := StartReplay(t.Context(), need.Program(t, "ffmpeg"), func(func([]byte) bool) { <-read })
	if err != nil {
		t.Fatal(err)
	}
	defer replay.Close()
	defer close(read)
	if own, its := niceness(os.Getpid()), niceness(replay.child.pid); its < min(own+replayNiceness, 19) {
		t.Errorf("its niceness is %d, and ours %d", its, own)
	}
}

func TestMissingFFmpegIsDown(t *testing.T) {
	need.Eventually(t, "the decoder is down", startDecoder(t, filepath.Join(t.TempDir(), "none"), 320, 180).Down)
}

func TestFFmpegDiesWithItsParent(t *testing.T) {
	if ffmpeg := os.Getenv("VIDEO_TEST_PARENT_OF"); ffmpeg != "" {
		startDecoder(t, ffmpeg, 320, 180)
		time.Sleep(patience)
		return
	}
	t.Parallel()
	ffmpeg, pid := tracedFFmpeg(t)
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "VIDEO_TEST_PARENT_OF="+ffmpeg)
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	child := pid()
	if runtime.GOOS == "linux" {
		send(t, child, syscall.SIGSTOP)
	}
	send(t, parent.Process.Pid, syscall.SIGKILL)
	_ = parent.Wait()
	need.Eventually(t, "ffmpeg is gone", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", child))
		return syscall.Kill(child, 0) != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestAStallIsOnlyAFrameAwaitedTooLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalls := make(chan struct{}, 1)
		w := &stallTimer{limit: firstStallAfter, stalled: func() { signal(stalls) }}
		want := func(after time.Duration, n int) {
			t.Helper()
			time.Sleep(after)
			if synctest.Wait(); len(stalls) != n {
				t.Fatalf("%d stalls, want %d", len(stalls), n)
			}
		}
		w.expect()
		want(5*time.Second-1, 0)
		w.arrived()
		want(time.Hour, 0)
		w.expect()
		want(2*time.Second-1, 0)
		w.expect()
		want(1, 1)
	})
}
