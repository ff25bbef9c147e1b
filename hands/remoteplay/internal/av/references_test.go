package av

import (
	"bytes"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"oriel/hands/need"
	"oriel/hands/video/nal"
)

// x264 modifies its reference lists for weighted prediction, and ffmpeg's own reading of the headers is the judge.
func TestSliceHeadersAreReadAsFFmpegReadsThem(t *testing.T) {
	ffmpeg := need.Program(t, "ffmpeg")
	for _, coding := range []string{"-profile:v main -x264-params bframes=0:weightp=2", "-profile:v high -x264-params cqm=jvt:weightp=2:b-adapt=0:bframes=2"} {
		cmd := exec.Command(ffmpeg, strings.Fields("-nostdin -f lavfi -i testsrc=s=64x64:d=1 -pix_fmt yuv420p -c:v libx264 "+coding+" -bsf:v trace_headers -f h264 pipe:1")...)
		var trace bytes.Buffer
		cmd.Stderr = &trace
		stream, err := cmd.Output()
		if err != nil {
			t.Fatal(err, &trace)
		}
		syntax, headers, modified := nal.ParseSyntax(stream), strings.Split(trace.String(), "Slice Header")[1:], 0
		for kind, unit := range NALs(stream) {
			if kind != nal.TypeSlice && kind != nal.TypeIDR {
				continue
			}
			field := func(name string) int {
				found := regexp.MustCompile(name + `\S* +[01]+ = (\d+)`).FindStringSubmatch(headers[0])
				if found == nil {
					return -1
				}
				n, _ := strconv.Atoi(found[1])
				return n
			}
			want := nal.Header{Back: 1}
			switch sliceType := field("slice_type") % 5; {
			case sliceType == 2:
				want.Intra = true
			case sliceType == 0 && field("modification_of_pic_nums_idc") == 0:
				want.Back = field("abs_diff_pic_num_minus1") + 1
				modified++
			}
			if got := readFrame(syntax, unit); got.Intra != want.Intra || got.Back != want.Back {
				t.Errorf("%s: got %+v for %s", coding, got, headers[0])
			}
			headers = headers[1:]
		}
		if syntax == nil || modified == 0 {
			t.Errorf("%s: %+v, with %d modified lists", coding, syntax, modified)
		}
	}
}

func TestAFrameIsGoodOnlyIfItsReferenceIs(t *testing.T) {
	syntax := &nal.Syntax{NumberBits: 4}
	frames := map[rune]string{ // an IDR, an intra frame, and frames predicted from 1, 2 and 3 back
		'K': "\x65\x88", 'I': "\x61\x88", '1': "\x41\x9a\x02", '2': "\x41\x9a\x0d\x10", '3': "\x41\x9a\x0d\x90",
	}
	for story, want := range map[string]string{
		"1K11": "bggg", "K1-11K1": "ggbbgg", "K1-21": "gggg", "K1--21": "ggbb", "K1-131": "ggbgg", "K-1I13": "gbggb",
	} {
		var r References
		var got string
		for i, c := range story {
			index := uint16(65534 + i)
			if c == '-' {
				r.Lose(index, index)
				continue
			}
			good, _ := r.Take(Frame{Index: index, Data: []byte("\x00\x00\x01" + frames[c])}, syntax)
			got += map[bool]string{true: "g", false: "b"}[good]
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", story, got, want)
		}
	}
}
