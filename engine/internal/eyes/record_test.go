package eyes

import (
	"bytes"
	"context"
	"errors"
	"image/color"
	"image/jpeg"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"oriel/engine/internal/movie"
	"oriel/hands/need"
)

func TestClipsAreCutWhileRecordingGoesOn(t *testing.T) {
	t.Parallel()
	d, dir := openEye(t, withSound, patient), t.TempDir()
	r := record(t, d)
	_, err := d.Record(t.Context(), filepath.Join(dir, "second.mp4"), 0)
	wantError(t, err, "being recorded already")
	need.Eventually(t, "there is enough to cut", func() bool { return r.Length() > 5*time.Second })

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	path := filepath.Join(dir, "clip.mp4")
	wantError(t, cut(cancelled, r, path, 2), "canceled")
	wantError(t, cut(t.Context(), r, filepath.Join(dir, "no", "clip.mp4"), 2), "cannot be used")
	wantEmpty(t, dir)

	must(t, cut(t.Context(), r, path, 3))
	atCut := r.Length()
	if clip := probe(t, path); clip.codecs != "h264 yuv420p, aac" || math.Abs(clip.seconds-3) > 1 {
		t.Errorf("the clip is %+v, want 3 s", clip)
	}
	need.Eventually(t, "the recording has grown", func() bool { return r.Length() > atCut })
	r.Stop()
	must(t, r.Err())
	look(t, d)

	path = filepath.Join(dir, "all.mp4")
	must(t, cut(t.Context(), r, path, 86400))
	length, err := movie.Length(r.path)
	must(t, err)
	whole, all := probe(t, r.path), probe(t, path)
	if whole.codecs != all.codecs || math.Abs(whole.seconds-all.seconds) > 0.2 || math.Abs(whole.seconds-length.Seconds()) > 0.5 {
		t.Errorf("the recording is %+v, its Length %v, and a cut of all of it %+v", whole, length, all)
	}

	must(t, os.Truncate(r.path, 100))
	dir = t.TempDir()
	wantError(t, cut(t.Context(), r, filepath.Join(dir, "clip.mp4"), 2), "EOF")
	wantEmpty(t, dir)
	_, err = movie.Length(r.path)
	wantError(t, err, "nothing to play")
}

func TestCameraWithoutTimesIsRecordedAtItsRealPaceOnOneConnection(t *testing.T) {
	t.Parallel()
	wantAllButASecond(t, func() (string, func()) {
		camera := startWebcam(t)
		d := openEye(t, camera.source(), patient)
		record(t, d).Stop()
		r := record(t, d)
		return r.path, func() {
			look(t, d)
			d.Close()
			must(t, r.Err())
			if codecs, visits := probe(t, r.path).codecs, camera.visits.Load(); codecs != "h264 yuv420p" || visits != 1 {
				t.Errorf("recorded %s, and opened the camera %d times", codecs, visits)
			}
		}
	})
}

func TestRecordingKeepsTheFloorFree(t *testing.T) {
	t.Parallel()
	const floor = 5 << 20
	d, dir := openEye(t, withSound, patient), t.TempDir()
	path := filepath.Join(dir, "watch.mp4")
	if _, err := d.Record(t.Context(), path, math.MaxUint64); !errors.Is(err, movie.ErrNoSpace) {
		t.Fatalf("got %v, want ErrNoSpace", err)
	}
	wantEmpty(t, dir)

	var free atomic.Uint64
	free.Store(floor)
	d.free = func(string) (uint64, error) { return free.Load(), nil }
	r, err := d.Record(t.Context(), path, floor)
	must(t, err)
	free.Store(floor - 1)
	<-r.Done()
	wantError(t, r.Err(), "5 MB must stay free")
	if !errors.Is(r.Err(), movie.ErrNoSpace) {
		t.Errorf("got %v, want ErrNoSpace", r.Err())
	}
	probe(t, path)
	look(t, d)
}

func TestRecordingThatDoesNotBeginChangesNoFile(t *testing.T) {
	t.Parallel()
	d, path := openEye(t, withSound, patient), filepath.Join(t.TempDir(), "watch.mp4")
	look(t, d)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := d.Record(cancelled, path, 0)
	wantError(t, err, "canceled")
	wantEmpty(t, filepath.Dir(path))

	must(t, os.WriteFile(path, []byte("precious"), 0o600))
	_, err = d.Record(t.Context(), path, 0)
	wantError(t, err, "file exists")
	if kept, _ := os.ReadFile(path); string(kept) != "precious" {
		t.Errorf("the file now holds %q", kept)
	}
}

func TestSlowDiskHoldsUpNeitherStateNorClose(t *testing.T) {
	t.Parallel()
	d := openEye(t, withSound, patient)
	var calls atomic.Int32
	creating, release := make(chan struct{}), make(chan struct{})
	d.free = func(string) (uint64, error) {
		if calls.Add(1) == 2 { // as the file is made
			close(creating)
			<-release
		}
		return 1 << 40, nil
	}
	dir, failed := t.TempDir(), make(chan error)
	go func() {
		_, err := d.Record(t.Context(), filepath.Join(dir, "watch.mp4"), 0)
		failed <- err
	}()
	<-creating
	var closed atomic.Bool
	go func() { _ = d.Trouble(); d.Close(); closed.Store(true) }()
	need.Eventually(t, "the eye is closed", closed.Load)
	close(release)
	wantError(t, <-failed, "it is closed")
	wantEmpty(t, dir)
}

func TestFrozenEncoderIsToldOfAndThenEndsTheRecording(t *testing.T) {
	t.Parallel()
	ffmpeg, limits := newSpy(t), patient
	limits.stall, limits.freeze = time.Second, 3*time.Second
	r := record(t, ffmpeg.openWithin(t, withSound, limits))
	must(t, syscall.Kill(ffmpeg.pid(t, 1), syscall.SIGSTOP))
	need.Eventually(t, "it is stalled", r.Stalled)
	must(t, syscall.Kill(ffmpeg.pid(t, 1), syscall.SIGCONT))
	need.Eventually(t, "it goes on", func() bool { return !r.Stalled() })
	must(t, syscall.Kill(ffmpeg.pid(t, 1), syscall.SIGSTOP))
	<-r.Done()
	wantError(t, r.Err(), "nothing reached its file for 3 s")
	probe(t, r.path)
}

func TestRecordingOutlastsAnUnpluggingAndItsMomentsShowIt(t *testing.T) {
	t.Parallel()
	camera := startWebcam(t)
	d := openEye(t, camera.source(), patient)
	r := record(t, d)
	camera.unplugged.Store(true)
	need.Eventually(t, "the gap is recorded", func() bool { return d.Trouble() != nil && r.Length() > 3*time.Second })
	camera.colour.Store(&blue)
	camera.unplugged.Store(false)
	need.Eventually(t, "the camera is back", func() bool { return d.Trouble() == nil })
	back := r.Length()
	need.Eventually(t, "it records on", func() bool { return r.Length() > back+1500*time.Millisecond })
	clip, err := r.Last(5 * time.Minute)
	must(t, err)
	path := filepath.Join(t.TempDir(), "clip.mp4")
	must(t, clip.Save(t.Context(), path, movie.Space{}))
	sheet, times, err := Moments(t.Context(), d.ffmpeg, path, clip.Frames())
	must(t, err)
	picture, err := jpeg.Decode(bytes.NewReader(sheet.JPEG))
	must(t, err)
	var seen string
	for i := range times {
		c := color.RGBAModel.Convert(picture.At(sheet.Width*(2*(i%3)+1)/6, sheet.Height*(2*(i/3)+1)/4)).(color.RGBA)
		seen += map[[2]bool]string{{true, false}: "red ", {false, false}: "black ", {false, true}: "blue "}[[2]bool{c.R > 128, c.B > 128}]
	}
	if !regexp.MustCompile(`^(red )+(black )+(blue )+$`).MatchString(seen) || len(times) != 6 {
		t.Errorf("the moments at %v are %s", times, seen)
	}
}
