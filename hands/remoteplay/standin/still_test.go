package standin

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"oriel/hands/need"
)

func TestEveryKindOfStillFrameDecodesToItsPicture(t *testing.T) {
	f := format{640, 360, 30}
	s, stream := &still{format: f}, stillHeader(f)
	var want []byte
	for n := range 300 { // past the wrap of the frame numbers
		lit := n%7 < 3
		s.marked, s.intra = func() bool { return lit }, n%100 == 50
		lost := n%20 >= 17
		if n%20 == 0 {
			s.referBack(4)
		}
		luma := markLuma(lit)
		if n == 0 || s.intra {
			luma = 128
		}
		if frame, _ := s.next(); !lost { // a still cannot fail
			stream, want = append(stream, frame...), append(want, luma)
		}
	}
	ffmpeg := exec.Command(need.Program(t, "ffmpeg"), strings.Fields(
		"-v error -f h264 -i pipe:0 -vf extractplanes=y,crop=2:1:63:63 -fps_mode passthrough -f rawvideo pipe:1")...)
	var complaints bytes.Buffer
	ffmpeg.Stdin, ffmpeg.Stderr = bytes.NewReader(stream), &complaints
	got, err := ffmpeg.Output()
	if err != nil || complaints.Len() > 0 || len(got) != 2*len(want) {
		t.Fatalf("%d pictures of %d: %v: %s", len(got)/2, len(want), err, &complaints)
	}
	for n, luma := range want {
		if got[2*n] != luma || got[2*n+1] != 128 {
			t.Fatalf("picture %d has %v at the mark's edge, want %d and grey", n, got[2*n:2*n+2], luma)
		}
	}
}
