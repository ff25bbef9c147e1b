package history

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/video"
	"oriel/hands/video/nal"
)

// Frames are stamped this far apart, so that a few of them fill several segments.
const slowTick = 80 * time.Millisecond

// encode makes moving footage that has only one key frame, in units.
func encode(t *testing.T, size string, frames int, options string) (units [][]byte) {
	t.Helper()
	cmd := exec.Command(need.Program(t, "ffmpeg"), strings.Fields(fmt.Sprintf(`-loglevel error -f lavfi
		-i testsrc2=s=%s,scroll=v=0.03,noise=alls=6:allf=t -frames %d -c:v libx264 -threads 1 -preset veryfast -tune zerolatency
		-x264-params aud=1:keyint=infinite:scenecut=0:weightp=0:%s -f h264 pipe:1`, size, frames, options))...)
	cmd.Stderr = os.Stderr
	stream, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, unit := range bytes.Split(stream, []byte("\x00\x00\x00\x01\x09"))[1:] {
		units = append(units, unit[1:])
	}
	return units
}

// A stream is a decoder whose frames go to a history, with the checksum of each as it was shown live.
type stream struct {
	*History
	t       *testing.T
	decoder *video.Decoder
	decoded chan struct{}
	now     time.Time
	live    map[uint64]uint32
	number  uint64
}

func pixelSum(f video.Frame) uint32 {
	return crc32.ChecksumIEEE(slices.Concat(f.Image.Y, f.Image.Cb, f.Image.Cr))
}

func startStream(t *testing.T, width, height int) *stream {
	s := &stream{History: New(), t: t, decoded: make(chan struct{}, 1), now: time.Now(), live: map[uint64]uint32{}}
	t.Cleanup(s.Close)
	s.startDecoder(need.Program(t, "ffmpeg"), width, height)
	return s
}

func (s *stream) startDecoder(ffmpeg string, width, height int) {
	s.decoder = video.NewDecoder(ffmpeg, width, height, func(f video.Frame) {
		s.number++
		f.Number, s.live[s.number] = s.number, pixelSum(f)
		s.Keep(f)
		s.flush()
		s.decoded <- struct{}{}
	}, func() {})
	s.t.Cleanup(s.decoder.Close)
}

func (s *stream) feed(units [][]byte, damaged bool) {
	s.t.Helper()
	for _, unit := range units {
		s.now = s.now.Add(slowTick)
		s.decoder.Feed(unit, nal.ParseSyntax(unit) != nil, damaged, s.now)
		select {
		case <-s.decoded:
		case <-time.After(time.Minute):
			s.t.Fatal("a unit gave no frame")
		}
	}
}

// all gives every frame of the past but the repeats, and fails on one whose pixels are not as they were live.
func (s *stream) all() (frames []Frame) {
	s.t.Helper()
	for f, err := range s.Past().Frames(s.t.Context(), -Span, 0) {
		if err != nil || pixelSum(f.Frame) != s.live[f.Number] {
			s.t.Fatalf("frame %d is not as it was live (%v)", f.Number, err)
		}
		if !f.Repeat {
			frames = append(frames, f)
		}
	}
	return frames
}

func (s *stream) copies() (n int) {
	for _, place := range s.Past().places {
		if place.entry().kind == copied {
			n++
		}
	}
	return n
}

// withOrder rewrites a CAVLC stream of x264's, which has picture order type 2, to have type 0 or 1.
func withOrder(units [][]byte, orderType uint) (rewritten [][]byte) {
	syntax := nal.ParseSyntax(units[0])
	for n, picture := range units {
		var out []byte
		for _, unit := range nal.Split(picture) {
			var bits string
			for _, b := range bytes.ReplaceAll(unit, []byte{0, 0, 3}, []byte{0, 0}) {
				bits += fmt.Sprintf("%08b", b)
			}
			skip := func(at, codes int) int {
				for range codes {
					at += 2*strings.Index(bits[at:], "1") + 1
				}
				return at
			}
			switch kind := unit[0] & 0x1f; kind {
			case nal.TypeSPS: // Type 0 gets a count of 6 bits. Type 1 gets deltas, and a cycle of one frame with an offset of 2.
				at := skip(32, 2)
				bits = bits[:at] + [...]string{"1" + "011", "010" + "0" + "11" + "010" + "00100"}[orderType] + bits[skip(at, 1):]
			case nal.TypeSlice, nal.TypeIDR:
				at := skip(8, 3) + syntax.NumberBits
				if kind == nal.TypeIDR {
					at = skip(at, 1)
				}
				bits = bits[:at] + [...]string{fmt.Sprintf("%06b", 2*n%64), "1"}[orderType] + bits[at:]
			}
			var w nal.Writer
			for _, bit := range strings.TrimRight(bits, "0") {
				w.Fixed(1, uint(bit))
			}
			out = w.AppendTo(out)
		}
		rewritten = append(rewritten, out)
	}
	return rewritten
}

func TestEveryFrameComesBackExactlyWithNoSecondKeyFrame(t *testing.T) {
	const frames = 90
	for name, c := range map[string]struct {
		width, height, copies int
		options               string
		rewrite               func([][]byte) [][]byte
	}{
		"as a console":       {160, 96, 4, "cabac=1:ref=1:dpb-size=9:slice-max-size=200", nil},
		"cropped":            {160, 90, 4, "ref=1", nil},
		"cropped all round":  {152, 86, 4, "ref=1:crop-rect=2,4,6,0", nil},
		"several references": {160, 90, 6, "ref=3:weightp=2:cqm=jvt", nil},
		"order type 0":       {160, 90, 4, "ref=1:cabac=0:8x8dct=0", func(u [][]byte) [][]byte { return withOrder(u, 0) }},
		"order type 1":       {160, 90, 4, "ref=1:cabac=0:8x8dct=0", func(u [][]byte) [][]byte { return withOrder(u, 1) }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			size := fmt.Sprintf("160x%d", max(c.height, 90))
			s, units := startStream(t, c.width, c.height), encode(t, size, frames, c.options)
			if c.rewrite != nil {
				units = c.rewrite(units)
			}
			s.feed(units, false)
			wantNumbers(t, s.all(), count(1, frames)...)
			if n := s.copies(); n > c.copies || n < 3 {
				t.Errorf("%d frames are kept as copies", n)
			}
			// These skip the ends of segments, and the last begins far from the key frame.
			spread, err := s.Past().Spread(t.Context(), -37*slowTick, -slowTick, 3)
			if wantNumbers(t, spread, 53, 71, 89); err != nil || pixelSum(spread[2].Frame) != s.live[89] {
				t.Errorf("the spread is wrong (%v)", err)
			}
		})
	}
}

func TestThePastSurvivesLossARedialANewSizeAndANewDecoder(t *testing.T) {
	t.Parallel()
	s, units, smaller := startStream(t, 160, 90), encode(t, "160x90", 30, "ref=1"), encode(t, "96x54", 10, "ref=1")
	s.feed(units[:10], false)
	s.feed(units[11:15], true) // frames 11 to 14
	s.feed(units[15:20], false)
	s.feed(units[22:], false) // this loss goes unreported, before frame 20
	s.now = s.now.Add(3 * time.Second)
	s.feed(units[:10], false) // from frame 28
	s.feed(units[:5], false)  // a key frame on request, which is no gap
	s.feed(smaller, false)
	s.decoder.Close()
	s.startDecoder(need.Program(t, "ffmpeg"), 96, 54)
	s.feed(smaller, false)

	frames := s.all()
	wantNumbers(t, frames, slices.Concat(count(1, 10), count(15, 62))...)
	wantNumbers(t, slices.DeleteFunc(frames, func(f Frame) bool { return !f.Gap }), 15, 20, 28)
	if n := s.copies(); n != 6 {
		t.Errorf("%d frames are kept as copies, want one after each break", n)
	}
}

func TestOnlyFramesKnownToBeRightAreGiven(t *testing.T) {
	t.Parallel()
	s := startStream(t, 160, 90)
	s.feed(encode(t, "160x90", 60, "ref=1"), false)
	spoiled := s.store.segments[0]
	at := spoiled.entries[10].end - 20
	spoiled.blocks[at/blockSize][at%blockSize] ^= 0x55

	frames := s.all()
	wantNumbers(t, frames, slices.Concat(count(1, 10), count(26, 60))...)
	if f, err := s.Past().At(t.Context(), -40*slowTick); err != nil || f.Number != 26 || !frames[10].Gap {
		t.Errorf("in place of frame 20 came frame %d (%v); gap %v", f.Number, err, frames[10].Gap)
	}

	for _, seg := range s.store.segments {
		seg.FFmpeg = filepath.Join(t.TempDir(), "none")
	}
	if f, err := s.Past().At(t.Context(), 0); err != nil || f.Number != 51 || pixelSum(f.Frame) != s.live[51] {
		t.Errorf("without ffmpeg came frame %d (%v), want the last copy", f.Number, err)
	}
}

func TestOfAStreamThatCannotBeFollowedCopiesAreKept(t *testing.T) {
	t.Parallel()
	s := startStream(t, 160, 96)
	s.feed(encode(t, "160x96", 60, "ref=1:fake-interlaced=1"), false)
	wantNumbers(t, s.all(), 1, 26, 51)
}

func TestAReaderThatLeavesEarlyLeavesNoFFmpeg(t *testing.T) {
	t.Parallel()
	s := startStream(t, 160, 90)
	s.feed(encode(t, "160x90", 40, "ref=1"), false)
	wrapper := filepath.Join(t.TempDir(), "ffmpeg")
	script := fmt.Sprintf("#!/bin/sh\necho $$ >>\"$0.pids\"\nexec %q \"$@\"\n", need.Program(t, "ffmpeg"))
	syscall.ForkLock.RLock() // A fork that shared the open file would keep it from being run.
	err := os.WriteFile(wrapper, []byte(script), 0o700)
	if syscall.ForkLock.RUnlock(); err != nil {
		t.Fatal(err)
	}
	for _, seg := range s.store.segments {
		seg.FFmpeg = wrapper
	}
	for range s.Past().Frames(t.Context(), -Span, 0) {
		break
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range s.Past().Frames(ctx, -Span, 0) {
		cancel()
	}
	pids, _ := os.ReadFile(wrapper + ".pids")
	if !errors.Is(last, context.Canceled) || len(bytes.Fields(pids)) != 2 {
		t.Errorf("a cancelled reader got %v, and the ffmpegs were %s", last, pids)
	}
	for _, word := range strings.Fields(string(pids)) {
		if pid, _ := strconv.Atoi(word); syscall.Kill(pid, 0) == nil {
			t.Errorf("ffmpeg %d is left", pid)
		}
	}
}
