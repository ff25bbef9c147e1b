package eyes

import (
	"bytes"
	"context"
	"encoding/json"
	"image/color"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"oriel/engine/internal/movie"
	"oriel/hands/need"
	"oriel/hands/video"
)

var (
	red   = color.RGBA{R: 255, A: 255}
	green = color.RGBA{R: 32, G: 192, B: 64, A: 255}
	blue  = color.RGBA{B: 255, A: 255}

	withSound = Source{Name: "tv", Format: "lavfi", Input: "testsrc2=s=160x90:r=30[out0];sine[out1]"}

	// patient keeps a loaded machine from passing for a frozen camera.
	patient = limits{
		fresh: time.Second, wait: time.Minute, open: time.Minute, freeze: time.Minute, reopen: 100 * time.Millisecond,
		sound: time.Minute, stall: time.Minute, away: time.Minute,
	}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter") {
		t.Fatalf("got error %v, want one with %q and no password", err, words)
	}
}

// run fails the test if the program complains.
func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var complaint bytes.Buffer
	cmd := exec.Command(need.Program(t, program), append([]string{"-v", "error"}, args...)...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil || complaint.Len() > 0 {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &complaint)
	}
	return out
}

func openEye(t testing.TB, source Source, limits limits) *Device {
	d := open(need.Program(t, "ffmpeg"), new(Pins), source, limits)
	t.Cleanup(d.Close)
	return d
}

func look(t testing.TB, d *Device) video.Picture {
	t.Helper()
	shot, err := d.Look(t.Context(), video.View{})
	must(t, err)
	return shot
}

// shows reports whether the middle of a shot has that colour, closely enough to tell BT.601 from BT.709.
func shows(t *testing.T, shot video.Picture, want color.RGBA) bool {
	picture, err := jpeg.Decode(bytes.NewReader(shot.JPEG))
	must(t, err)
	got := color.RGBAModel.Convert(picture.At(shot.Width/2, shot.Height/2)).(color.RGBA)
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 8 }
	return near(got.R, want.R) && near(got.G, want.G) && near(got.B, want.B)
}

// A spy is ffmpeg behind a script that notes each start's process id and arguments.
type spy string

func newSpy(t *testing.T) spy {
	path := filepath.Join(t.TempDir(), "ffmpeg")
	script := "#!/bin/sh\necho \"$$ $*\" >>\"$0.log\"\nexec '" + need.Program(t, "ffmpeg") + "' \"$@\"\n"
	// Written by another process: a file that this one has open for writing during a fork cannot be run.
	must(t, exec.Command("sh", "-c", `printf %s "$1" >"$0" && chmod +x "$0"`, path, script).Run())
	return spy(path)
}

func (s spy) open(t *testing.T, source Source) *Device {
	return s.openWithin(t, source, patient)
}

func (s spy) openWithin(t *testing.T, source Source, limits limits) *Device {
	d := open(string(s), new(Pins), source, limits)
	t.Cleanup(d.Close)
	return d
}

func (s spy) log() string {
	log, _ := os.ReadFile(string(s) + ".log")
	return string(log)
}

// pid is that of the nth ffmpeg started: 0 holds the device, and 1 encodes.
func (s spy) pid(t *testing.T, n int) int {
	pid, err := strconv.Atoi(strings.Fields(strings.Split(s.log(), "\n")[n])[0])
	must(t, err)
	return pid
}

// A probed is what ffprobe finds, having decoded all of a file.
type probed struct {
	codecs  string
	seconds float64
}

func probe(t *testing.T, path string) probed {
	t.Helper()
	var report struct {
		Streams []struct {
			Codec    string  `json:"codec_name"`
			Pixels   string  `json:"pix_fmt"`
			Duration float64 `json:"duration,string"`
			Frames   int     `json:"nb_read_frames,string"`
		}
	}
	must(t, json.Unmarshal(run(t, "ffprobe", "-count_frames", "-show_streams", "-of", "json", path), &report))
	var codecs []string
	for _, stream := range report.Streams {
		codecs = append(codecs, strings.TrimSpace(stream.Codec+" "+stream.Pixels))
		if stream.Frames == 0 {
			t.Errorf("%s: no %s frame decodes", path, stream.Codec)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode() != 0o600 {
		t.Errorf("%s is not private: %v, %v", path, info, err)
	}
	return probed{strings.Join(codecs, ", "), report.Streams[0].Duration}
}

func record(t *testing.T, d *Device) *Recording {
	t.Helper()
	r, err := d.Record(t.Context(), filepath.Join(t.TempDir(), "거실 watch.mp4"), 0)
	must(t, err)
	return r
}

// wantAllButASecond lets a recording run, ends it and compares the file with
// the clock. It tries again when the file is short, since on a starved machine
// the camera itself falls behind; a loss that is built in shows every time.
func wantAllButASecond(t *testing.T, begin func() (path string, end func())) {
	t.Helper()
	for range 4 {
		path, end := begin()
		began := time.Now()
		time.Sleep(2500 * time.Millisecond)
		ran := time.Since(began).Seconds()
		end()
		kept := probe(t, path).seconds
		t.Logf("%.2f s are kept, of %.2f s since Record returned", kept, ran)
		if kept >= ran-1 {
			return
		}
	}
	t.Error("more than a second was lost")
}

func cut(ctx context.Context, r *Recording, path string, seconds int) error {
	clip, err := r.Last(time.Duration(seconds) * time.Second)
	if err != nil {
		return err
	}
	return clip.Save(ctx, path, movie.Space{})
}

func wantEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
