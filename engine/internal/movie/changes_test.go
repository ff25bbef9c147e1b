package movie

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/abema/go-mp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"

	"oriel/hands/video/nal"
	"oriel/hands/wire"
)

const frameSpan = 100 * time.Millisecond

// coded is a second of frames, the first a key frame.
func coded(t *testing.T, size, options string) (frames [][][]byte) {
	stream := &mpegts.Reader{R: bytes.NewReader(output(t, "ffmpeg", "-f lavfi -i testsrc2=r=10:d=1:s="+size+
		" -c:v libx264 -preset ultrafast -tune zerolatency -omit_video_pes_length 0 -f mpegts "+options+" -"))}
	must(t, stream.Initialize())
	nal.OnPicture(stream, stream.Tracks()[0], func(_ int64, units [][]byte) error { frames = append(frames, units); return nil })
	for stream.Read() == nil {
	}
	return frames
}

// A scene is a recording whose sound goes on, with frames or without.
type scene struct {
	*Writer
	t  *testing.T
	at time.Duration
}

func newScene(t *testing.T) *scene {
	w, err := Create(filepath.Join(t.TempDir(), "play.mp4"), Space{}, &codecs.Opus{ChannelCount: 2})
	must(t, err)
	return &scene{Writer: w, t: t}
}

func (s *scene) stay(d time.Duration) {
	for end := s.at + d; s.at < end; s.at += wire.SoundSpan {
		must(s.t, s.WriteSound(s.at, []byte(wire.Silence)))
	}
}

func (s *scene) show(frames [][][]byte) {
	for _, frame := range frames {
		must(s.t, s.WriteFrame(s.at, frame))
		s.stay(frameSpan)
	}
}

func served(t *testing.T, path string) []byte {
	t.Helper()
	file, err := Open(path, 0)
	must(t, err)
	defer file.Close()
	b, err := io.ReadAll(file)
	must(t, err)
	return b
}

// published is a saved clip with AAC.
func published(t *testing.T, draft string) (path string) {
	t.Helper()
	clip, opus := ReadOpusClip(draft)
	if !opus {
		t.Fatal("the draft is not known for one with Opus")
	}
	clip, err := clip.WithAAC(output(t, "ffmpeg", "-i", draft, "-vn", "-c:a", "aac", "-f", "adts", "-"))
	must(t, err)
	path = filepath.Join(t.TempDir(), "published.mp4")
	must(t, clip.Save(t.Context(), path, Space{}))
	if _, opus := ReadOpusClip(path); opus {
		t.Error("it would be coded again")
	}
	return path
}

// entriesOf gives each chunk's sample entry as a letter, once for each change, and checks every key frame against its entry.
func entriesOf(t *testing.T, file []byte) (letters string) {
	t.Helper()
	stbl := mp4.BoxPath{mp4.BoxTypeMoov(), mp4.BoxTypeTrak(), mp4.BoxTypeMdia(), mp4.BoxTypeMinf(), mp4.BoxTypeStbl()}
	boxes, err := mp4.ExtractBoxesWithPayload(bytes.NewReader(file), nil, []mp4.BoxPath{
		slices.Concat(stbl, mp4.BoxPath{mp4.BoxTypeStsd(), mp4.BoxTypeAvc1(), mp4.BoxTypeAvcC()}),
		slices.Concat(stbl, mp4.BoxPath{mp4.BoxTypeStsc()}), slices.Concat(stbl, mp4.BoxPath{mp4.BoxTypeCo64()}),
	})
	must(t, err)
	n := len(boxes) - 4 // the picture's entries, before two tables for each track
	rows, last := boxes[n].Payload.(*mp4.Stsc).Entries, uint32(0)
	for i, offset := range boxes[n+1].Payload.(*mp4.Co64).ChunkOffset {
		if len(rows) > 1 && int(rows[1].FirstChunk) == i+1 {
			rows = rows[1:]
		}
		if rows[0].SampleDescriptionIndex != last {
			last = rows[0].SampleDescriptionIndex
			letters += string(rune('a' + last - 1))
		}
		entry := boxes[last-1].Payload.(*mp4.AVCDecoderConfiguration)
		sps, pps := entry.SequenceParameterSets[0].NALUnit, entry.PictureParameterSets[0].NALUnit
		if frame := file[offset:]; frame[4]&0x1F == 7 && !bytes.HasPrefix(frame, slices.Concat(numbers(uint32(len(sps))), sps, numbers(uint32(len(pps))), pps)) {
			t.Errorf("chunk %d has other parameter sets than its entry", i)
		}
	}
	return letters
}

func TestEachFormatHasItsOwnSampleEntry(t *testing.T) {
	t.Parallel()
	small, large, other := coded(t, "160x90", ""), coded(t, "320x180", "-x264-params slice-max-mbs=2"), coded(t, "160x90", "-coder cabac")
	if len(large[0]) < 100 {
		t.Fatalf("a frame has only %d slices", len(large[0]))
	}
	s := newScene(t)
	s.show(slices.Concat(small, small, large, small, other))
	s.stay(time.Second)
	path := s.file.Name()
	crashed := filepath.Join(t.TempDir(), "crashed.mp4")
	stored, err := os.ReadFile(path)
	must(t, errors.Join(err, os.WriteFile(crashed, stored, 0o600), s.Close()))
	if entry := string(stored[entryAt(stored)+4:][:4]); entry != "avc3" {
		t.Errorf("on the disk, parameter sets change within an entry of the kind %s", entry)
	}
	output(t, "ffmpeg", "-i", path, "-f", "null", "-")

	_, across := cut(t, s.Writer, 4*time.Second)
	_, after := cut(t, s.Writer, 2*time.Second)
	for file, want := range map[string]struct {
		entries string
		frames  int
	}{path: {"abac", 50}, crashed: {"abac", 50}, across: {"abc", 30}, after: {"a", 10}, published(t, across): {"abc", 30}} {
		if entries, got := entriesOf(t, served(t, file)), played(t, file, 0); entries != want.entries || got[0].Frames != want.frames {
			t.Errorf("%s has the entries %s and %+v, want %+v", file, entries, got, want)
		}
	}
}

// sums are those of the pictures that a player shows.
func sums(t *testing.T, path string) (list []string) {
	for line := range strings.Lines(string(output(t, "ffmpeg", "-i", path, "-an", "-fps_mode", "passthrough", "-f", "framemd5", "-"))) {
		if fields := strings.Fields(line); line[0] != '#' {
			list = append(list, fields[len(fields)-1])
		}
	}
	return list
}

func TestAStillScreenLastsAsLongAsItsSound(t *testing.T) {
	t.Parallel()
	second, s := coded(t, "160x90", ""), newScene(t)
	s.show(slices.Concat(second, second, second))
	s.stay(time.Second)
	_, all := cut(t, s.Writer, time.Minute)
	pictures := sums(t, all)[:10]
	want := func(name, path string, seconds float64, shown ...string) {
		t.Helper()
		got := played(t, path, 0)
		if math.Abs(got[0].Duration-seconds) > 0.03 || math.Abs(got[1].Duration-seconds) > 0.05 || got[0].Start != 0 || got[1].Start > 0.02 {
			t.Errorf("%s: %+v, want %g s of each", name, got, seconds)
		}
		if got := sums(t, path); !slices.Equal(got, shown) {
			t.Errorf("%s shows %v, want %v", name, got, shown)
		}
	}
	wantCut := func(name string, shown ...string) {
		t.Helper()
		clip, draft := cut(t, s.Writer, 5*time.Second)
		if frames := clip.Frames(); (clip.Length()-5*time.Second).Abs() > 400*time.Millisecond || len(frames) != len(shown) || frames[0] != 0 {
			t.Errorf("%s lasts %v, with frames at %v", name, clip.Length(), frames)
		}
		want(name, draft, clip.Length().Seconds(), shown...)
		want(name+", published", published(t, draft), clip.Length().Seconds(), shown...)
	}
	s.stay(2 * time.Second)
	wantCut("a clip that ends on it", slices.Concat(pictures, pictures)...)
	s.stay(LongestCut + time.Minute)
	wantCut("a clip within it", pictures[9])
	s.show(second)
	s.stay(time.Second)
	wantCut("a clip that starts on it", slices.Concat(pictures[9:], pictures)...)
	if _, draft := cut(t, s.Writer, 5*time.Second); len(served(t, draft)) > 100<<10 {
		t.Error("the clip holds all the sound since its key frame")
	}

	short := newScene(t)
	short.show(second[:1])
	short.stay(3 * time.Second)
	if short.Length() == 0 {
		t.Error("a recording of one frame has not begun")
	}
	must(t, short.Close())
	want("a recording", short.file.Name(), 3.11, pictures[0])
	if onDisk := string(output(t, "ffprobe", "-select_streams v -show_entries stream=duration -of csv=p=0", short.file.Name())); !strings.HasPrefix(onDisk, "3.1") {
		t.Errorf("as it lies on the disk, its picture lasts %s", onDisk)
	}
}

// counted counts the bytes that are read.
type counted struct {
	io.ReaderAt
	n int
}

func (c *counted) ReadAt(p []byte, offset int64) (int, error) {
	c.n += len(p)
	return c.ReaderAt.ReadAt(p, offset)
}

func TestACrashedRecordingIsMeasuredByItsEndAndMendedWhole(t *testing.T) {
	t.Parallel()
	s := newScene(t)
	sps := []byte("\x67\x42\xc0\x28\xd9\x00\x78\x02\x27\xe5\x84\x00\x00\x03\x00\x04\x00\x00\x03\x00\xf0\x3c\x60\xc9\x20")
	s.show(slices.Repeat([][][]byte{{sps, {0x68, 1}, bytes.Repeat([]byte("\x65moof"), 20<<10)}}, 100))
	path, length := s.file.Name(), s.Length()
	whole, err := os.ReadFile(path)
	must(t, err)
	want := served(t, path)
	reads := &counted{ReaderAt: bytes.NewReader(whole)}
	if x, err := scanEnd(io.NewSectionReader(reads, 0, int64(len(whole)))); err != nil || toDuration(x.picture.end(), pictureRate) != length || reads.n > len(whole)/4 {
		t.Errorf("%d of %d bytes were read, to find %d ticks (%v)", reads.n, len(whole), x.picture.end(), err)
	}

	_, err = Mend(t.Context(), path, Space{})
	mended, readErr := os.ReadFile(path)
	must(t, errors.Join(err, readErr))
	fragment := whole[bytes.Index(whole, []byte("moof"))-4:]
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, end := range map[string][]byte{
		"a torn head": fragment[:5], "a torn table": fragment[:40], "torn frames": fragment[:5000],
		"a mending that was killed": mended[len(whole) : len(mended)-3], "zeros": make([]byte, 2<<20),
	} {
		must(t, os.WriteFile(path, slices.Concat(whole, end), 0o600))
		before, _ := os.Stat(path)
		if got, err := Length(path); err != nil || got != length || !bytes.Equal(served(t, path), want) {
			t.Errorf("with %s it lasts %v (%v), want %v, or plays otherwise", name, got, err, length)
		}
		if _, err := Mend(cancelled, path, Space{}); !errors.Is(err, context.Canceled) {
			t.Errorf("a mending that was called off gave %v", err)
		}
		got, err := Mend(t.Context(), path, Space{})
		stored, _ := os.ReadFile(path)
		after, _ := os.Stat(path)
		if err != nil || got != length || !bytes.Equal(served(t, path), want) || !after.ModTime().Equal(before.ModTime()) {
			t.Errorf("after %s it lasts %v (%v), plays otherwise or has a new time", name, got, err)
		}
		if damaged := name == "zeros"; damaged && len(stored) != len(whole)+len(end) || !damaged && !bytes.Equal(stored, mended) {
			t.Errorf("after %s the file has %d bytes", name, len(stored))
		}
	}
	if _, finished := fromTrailer(io.NewSectionReader(bytes.NewReader(mended), 0, int64(len(mended)))); !finished {
		t.Error("a mended recording has no trailer")
	}
}
