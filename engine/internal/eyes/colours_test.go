package eyes

import (
	"path/filepath"
	"strings"
	"testing"
)

// Versions of ffmpeg differ in when they convert colours unasked.
func TestARecordingKeepsTheColoursOfEachKindOfCamera(t *testing.T) {
	t.Parallel()
	for name, coding := range map[string]string{
		"untagged.mkv": "-pix_fmt yuv420p -c:v libx264 -bsf:v h264_metadata=matrix_coefficients=2",
		"bt709.mkv":    "-vf scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709",
		"full.mkv":     "-c:v mjpeg -pix_fmt yuvj420p",
		"rgb.mkv":      "-c:v png",
	} {
		path := filepath.Join(t.TempDir(), name)
		run(t, "ffmpeg", append(strings.Fields("-f lavfi -i color=red:s=64x64:r=20:d=1,format=rgb24 "+coding), path)...)
		d := openEye(t, Source{Input: path}, patient)
		r := record(t, d)
		shot := look(t, d)
		d.Close()
		got := run(t, "ffmpeg", "-i", r.path, "-frames:v", "1", "-vf", "format=rgb24,crop=1:1", "-f", "rawvideo", "-")
		if !shows(t, shot, red) || got[0] < 247 || max(got[1], got[2]) > 8 {
			t.Errorf("%s: a look shows red: %v; the recording shows %v", name, shows(t, shot, red), got)
		}
		tags := run(t, "ffprobe", "-show_entries", "stream=color_range,color_space,color_transfer,color_primaries", "-of", "csv", r.path)
		if !strings.HasPrefix(string(tags), "stream,tv,bt709,bt709,bt709") {
			t.Errorf("%s: a player is told %q", name, tags)
		}
	}
}
