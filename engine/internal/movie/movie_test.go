package movie

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"

	"oriel/hands/need"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// output fails the test if the program complains.
func output(t *testing.T, program, args string, more ...string) []byte {
	t.Helper()
	var complaint bytes.Buffer
	cmd := exec.Command(need.Program(t, program), append(strings.Fields("-v error "+args), more...)...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil || complaint.Len() > 0 {
		t.Fatalf("%s %s: %v\n%s", program, args, err, &complaint)
	}
	return out
}

// sixSeconds has ten frames a second, of which one is a key frame.
const sixSeconds = "-f lavfi -i testsrc2=s=160x90:r=10:d=6 -f lavfi -i sine=d=6:r=48000 -ac 2 -c:v libx264 -preset ultrafast -tune zerolatency -g 10 "

// write records H.264 and Opus as a console sends them, with the sound late by delay.
func write(t *testing.T, space Space, delay time.Duration) (*Writer, error) {
	stream := &mpegts.Reader{R: bytes.NewReader(output(t, "ffmpeg", sixSeconds+"-c:a libopus -pes_payload_size 0 -f mpegts -"))}
	must(t, stream.Initialize())
	w, err := Create(filepath.Join(t.TempDir(), "거실.mp4"), space, &codecs.Opus{ChannelCount: 2})
	must(t, err)
	stream.OnDataH264(stream.Tracks()[0], func(at, _ int64, units [][]byte) error { return w.WriteFrame(toDuration(at, 90000), units) })
	stream.OnDataOpus(stream.Tracks()[1], func(at int64, packets [][]byte) error {
		for i, packet := range packets {
			err = w.WriteSound(toDuration(at, 90000)+time.Duration(i)*20*time.Millisecond+delay, packet)
		}
		return err
	})
	for stream.Read() == nil {
	}
	return w, w.failed
}

type stream struct {
	Codec    string  `json:"codec_name"`
	Start    float64 `json:"start_time,string"`
	Duration float64 `json:"duration,string"`
	Frames   int     `json:"nb_read_frames,string"`
	Listed   int     `json:"nb_frames,string"`
}

// played is what ffprobe finds in what Open gives, having decoded all of it.
func played(t *testing.T, path string, size int64) []stream {
	t.Helper()
	file, err := Open(path, size)
	must(t, err)
	defer file.Close()
	b, err := io.ReadAll(file)
	must(t, err)
	if bytes.Index(b, []byte("moov")) > bytes.Index(b, []byte("mdat")) {
		t.Error("the index is not in front")
	}
	path = filepath.Join(t.TempDir(), "served.mp4")
	must(t, os.WriteFile(path, b, 0o600))
	var report struct{ Streams []stream }
	must(t, json.Unmarshal(output(t, "ffprobe", "-count_frames -show_streams -of json", path), &report))
	if picture := report.Streams[0]; picture.Listed < picture.Frames { // those that are only there to be decoded are listed too
		t.Errorf("the index lists %d of %d frames", picture.Listed, picture.Frames)
	}
	output(t, "ffmpeg", "-sseof -1 -i", path, "-f", "null", "-") // a seek that misses a key frame complains
	return report.Streams
}

func TestRecordingPlaysWhileWrittenWhenTornAndWhenFinished(t *testing.T) {
	t.Parallel()
	w, err := write(t, Space{}, 0)
	must(t, err)
	path, size := w.file.Name(), w.written.Load().size
	if got := played(t, path, 0); got[0].Frames < 57 || got[1].Codec != "opus" {
		t.Errorf("before Close: %+v", got)
	}
	must(t, w.Close())
	if got := played(t, path, 0); got[0].Frames != 60 || math.Abs(got[1].Duration-6) > 0.1 {
		t.Errorf("after Close: %+v", got)
	}
	output(t, "ffmpeg", "-i", path, "-f", "null", "-") // as it lies on the disk
	if length, err := Length(path); err != nil || (length-w.Length()).Abs() > time.Millisecond {
		t.Errorf("Length is %v (%v), want %v", length, err, w.Length())
	}
	if got := played(t, path, size/2); got[0].Frames < 20 || got[0].Frames > 40 {
		t.Errorf("torn in the middle: %+v", got)
	}
	must(t, os.Truncate(path, 700))
	if _, err := Length(path); err == nil {
		t.Error("a file with no frame has a length")
	}
}

func TestFragmentsThatFFmpegWroteGetAnIndex(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "watch.mp4")
	output(t, "ffmpeg", sixSeconds+"-c:a aac -movflags +frag_keyframe+empty_moov+default_base_moof -frag_duration 250000", path)
	if got := played(t, path, 0); got[0].Frames != 60 || got[1].Codec != "aac" || math.Abs(got[1].Duration-6) > 0.1 {
		t.Errorf("got %+v", got)
	}
}

func TestClipStartsAtTheNearestKeyFrameWithItsSoundInStep(t *testing.T) {
	t.Parallel()
	w, err := write(t, Space{}, 500*time.Millisecond)
	must(t, err)
	must(t, w.Close())
	for length, want := range map[time.Duration]struct {
		frames int
		sound  float64
	}{2800 * time.Millisecond: {20, 0}, 3100 * time.Millisecond: {30, 0}, time.Hour: {60, 0.5}} {
		clip, path := cut(t, w, length)
		got := played(t, path, 0)
		if got[0].Frames != want.frames || len(clip.Frames()) != want.frames || math.Abs(got[1].Start-want.sound) > 0.03 {
			t.Errorf("the last %v: %+v, want %+v", length, got, want)
		}
	}
	dir := t.TempDir()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	clip, _ := cut(t, w, time.Second)
	path := filepath.Join(dir, "clip.mp4")
	err = errors.Join(clip.Save(cancelled, path, Space{}), clip.Save(t.Context(), path, Space{Floor: math.MaxUint64}))
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || !errors.Is(err, ErrNoSpace) || len(left) > 0 {
		t.Errorf("a cancelled cut and one without room gave %v and left %v", err, left)
	}
}

func cut(t *testing.T, w *Writer, length time.Duration) (_ Clip, path string) {
	t.Helper()
	clip, err := w.Last(length)
	must(t, err)
	path = filepath.Join(t.TempDir(), "clip.mp4")
	must(t, clip.Save(t.Context(), path, Space{}))
	return clip, path
}

func TestWritingStopsAtTheFloorAndTheFilePlays(t *testing.T) {
	t.Parallel()
	free := uint64(1015)
	w, err := write(t, Space{Floor: 1000, Free: func(string) (uint64, error) { free--; return free, nil }}, 0)
	if !errors.Is(err, ErrNoSpace) || !errors.Is(w.WriteFrame(time.Minute, nil), ErrNoSpace) {
		t.Fatalf("got %v, want ErrNoSpace", err)
	}
	must(t, w.Close())
	if got := played(t, w.file.Name(), 0); got[0].Frames < 10 || got[0].Frames > 40 {
		t.Errorf("got %+v", got)
	}
}

func TestOffsetsPastFourGigabytes(t *testing.T) {
	long := track{rate: pictureRate, runs: []run{{offset: 5<<32 + 7, key: true, samples: []sample{{3000, 9}}}}}
	if tables := long.appendTables(nil, true); !bytes.HasSuffix(tables, []byte("co64\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x05\x00\x00\x00\x07")) {
		t.Errorf("got %q", tables)
	}
}
