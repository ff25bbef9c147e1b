package eyes

import (
	"bytes"
	"encoding/hex"
	"io"
	"mime/multipart"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func unhex(text string) []byte {
	b, _ := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	return b
}

// A 2×2 track; a cluster at 1000 ms; a simple block 5 ms into it; a block in a group 1 ms before it.
var tinyMatroska = unhex("18538067 FF 1654AE6B 8A AE 88 E0 86 B08102 BA8102 1F43B675 9E E7 82 03E8" +
	"A3 8A 81 0005 80 010203040506 A0 8C A1 8A 81 FFFF 00 0708090A0B0C")

func timesAndReds(stream []byte) (times []int64, reds []byte) {
	r := bytes.NewReader(stream)
	layout, err := readLayout(r)
	for err == nil {
		var packets []packet
		packets, err = readCluster(r)
		for _, p := range packets {
			if image, err := layout.image(p); err == nil {
				times, reds = append(times, p.ms), append(reds, image.Cr...)
			}
		}
	}
	return times, reds
}

func TestMatroskaBlocksOfBothKinds(t *testing.T) {
	if times, reds := timesAndReds(tinyMatroska); !slices.Equal(times, []int64{1005, 999}) || !bytes.Equal(reds, []byte{6, 12}) {
		t.Errorf("frames at %v with Cr %v", times, reds)
	}
}

func TestPicturesAreFoundWhateverLiesBetween(t *testing.T) {
	whole := unhex("FFD8 FFE1 0008 FFD8FFDBFFD9 FFDA 0002 12 FF00 FFD0 34 FFD9") // with a thumbnail, a stuffed FF and a restart
	endless := whole[:len(whole)-2]
	stream := slices.Concat([]byte("junk\xFF"), whole, []byte("\n--x\n"), endless, whole, whole[:9])
	var got bytes.Buffer
	reframe(&got, iotest.OneByteReader(bytes.NewReader(stream)))
	parts := multipart.NewReader(io.MultiReader(&got, strings.NewReader("--frame--")), "frame")
	for _, want := range [][]byte{whole, endless, whole} {
		part, err := parts.NextPart()
		must(t, err)
		if picture, _ := io.ReadAll(part); !bytes.Equal(picture, want) {
			t.Errorf("got %x, want %x", picture, want)
		}
	}
	if _, err := parts.NextPart(); err == nil {
		t.Error("half a picture was passed on")
	}
}

func TestFeedKeepsOneTimelineWhenACamerasClockJumps(t *testing.T) {
	f := encoderFeed{queue: make(chan packet, maxQueuedPackets)}
	f.listening.Store(true)
	began := time.Now()
	var got []int64
	for i, ms := range []int64{5000, 5090, 0, 110, 9e6, 9e6 + 100} {
		f.offer(packet{track: videoTrack, ms: ms}, layout{connection: 1}, began.Add(time.Duration(i)*100*time.Millisecond))
		got = append(got, f.frameMS)
	}
	if want := []int64{0, 90, 190, 300, 400, 500}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzStreams(f *testing.F) {
	f.Add(tinyMatroska)
	f.Add(unhex("FFD8 FFE1 0004 FFD9 FFD9"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		timesAndReds(stream)
		var whole, trickled bytes.Buffer
		reframe(&whole, bytes.NewReader(stream))
		reframe(&trickled, iotest.OneByteReader(bytes.NewReader(stream)))
		if !bytes.Equal(whole.Bytes(), trickled.Bytes()) {
			t.Errorf("%x is split by how it arrives", stream)
		}
	})
}
