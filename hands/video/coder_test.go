package video

import (
	"bytes"
	"context"
	"image"
	"os/exec"
	"strings"
	"testing"
	"time"

	"oriel/hands/need"
)

func TestColoursSurviveCodingAndDecoding(t *testing.T) {
	t.Parallel()
	ffmpeg := need.Program(t, "ffmpeg")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var frames Latest
	fresh, units, ended := make(chan struct{}), make(chan []byte, 1), make(chan error, 1)
	go func() { ended <- Code(ctx, ffmpeg, &frames, fresh, func(unit []byte, _ time.Time) { units <- unit }) }()

	want := [][3]byte{{63, 102, 240}, {173, 42, 26}, {32, 240, 118}, {235, 128, 128}, {16, 128, 128}} // red, green, blue, white and black
	img := image.NewYCbCr(image.Rect(0, 0, 64, 32*len(want)), image.YCbCrSubsampleRatio420)
	for p, plane := range [][]byte{img.Y, img.Cb, img.Cr} {
		for i := range plane {
			plane[i] = want[i*len(want)/len(plane)][p]
		}
	}
	frames.Put(Frame{Image: img})
	var unit []byte
	for unit == nil { // a first frame that is late is left out
		select {
		case fresh <- struct{}{}:
		case unit = <-units:
		case err := <-ended:
			t.Fatal(err)
		}
	}

	// At another size the decoder scales, which is another chance to convert.
	for _, width := range []int{64, 128} {
		got := startDecoder(t, ffmpeg, width, img.Rect.Dy()).decode(unit, 0).Image
		for i, colour := range want {
			c := got.YCbCrAt(width/2, 32*i+16)
			if max(distance(c.Y, colour[0]), distance(c.Cb, colour[1]), distance(c.Cr, colour[2])) > 2 {
				t.Errorf("at a width of %d, %v became %v", width, colour, c)
			}
		}
	}
	probe := exec.Command(need.Program(t, "ffprobe"), strings.Fields("-v error -f h264 -show_entries stream=color_range,color_space,color_transfer,color_primaries -of csv pipe:0")...)
	probe.Stdin = bytes.NewReader(unit)
	if tags, err := probe.Output(); !bytes.HasPrefix(tags, []byte("stream,tv,bt709,bt709,bt709")) {
		t.Errorf("a player is told %q, %v", tags, err)
	}
}
