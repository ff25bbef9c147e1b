package movie

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"

	"oriel/engine/internal/settings"
)

func TestALongRecordingKeepsOnlyItsEndInMemory(t *testing.T) {
	t.Parallel()
	const length, frame = 20 * time.Minute, time.Second / 2
	sps := []byte("\x67\x42\xc0\x28\xd9\x00\x78\x02\x27\xe5\x84\x00\x00\x03\x00\x04\x00\x00\x03\x00\xf0\x3c\x60\xc9\x20")
	dir := t.TempDir()
	w, err := Create(filepath.Join(dir, "long.mp4"), Space{}, &codecs.Opus{ChannelCount: 2})
	must(t, err)
	for at := time.Duration(0); at <= length; at += frame {
		units := [][]byte{bytes.Repeat([]byte{0x41}, 1+int(at/frame%7))}
		if at%(3*time.Second) == 0 {
			units = [][]byte{sps, {0x68, 1}, {0x65, 1}}
		}
		must(t, w.WriteFrame(at, units))
		must(t, w.WriteSound(at, []byte{0xf4}))
		if kept := w.written.Load(); kept.picture.length() > 2*LongestCut || kept.sound.length() > 2*LongestCut || kept.picture.length() < min(w.Length(), LongestCut) {
			t.Fatalf("at %v the index covers %v of picture and %v of sound", at, kept.picture.length(), kept.sound.length())
		}
	}
	longest := settings.MaxReplaySeconds * time.Second
	if clip, err := w.Last(longest); err != nil || clip.Length() != longest {
		t.Errorf("the longest replay is %v: %v", clip.Length(), err)
	}
	must(t, w.Close())
	if left, _ := os.ReadDir(dir); len(left) != 1 || w.Length().Round(time.Second) != length {
		t.Errorf("%v are in the folder, and the length is %v", left, w.Length())
	}

	stored, err := os.ReadFile(w.file.Name())
	must(t, err)
	file := io.NewSectionReader(bytes.NewReader(stored), 0, int64(len(stored)))
	scanned, _, err := scan(file)
	must(t, err)
	front, err := scanned.front()
	must(t, err)
	if !bytes.HasSuffix(stored, trailer(front)) {
		t.Error("the trailer does not index every fragment")
	}
}

func TestAFrontIsNotCopiedAsItIsMade(t *testing.T) {
	w, err := write(t, Space{}, 0)
	must(t, errors.Join(err, w.Close()))
	x := *w.written.Load()
	x.sound.runs = slices.Repeat([]run{{samples: make([]sample, 1000)}}, 1000)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	front, err := x.front()
	runtime.ReadMemStats(&after)
	if took := after.TotalAlloc - before.TotalAlloc; err != nil || took > 8*uint64(len(front)) {
		t.Errorf("%d bytes took %d: %v", len(front), took, err)
	}
}
