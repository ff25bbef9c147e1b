package rig

import (
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"

	"oriel/hands/need"
)

var feedAddress = regexp.MustCompile(`http://[^<>\s]+/feed\.ts\?key=\w+`)

// FeedAddress makes a feed key, and returns the address that Access shows for it.
func (o *Oriel) FeedAddress() string {
	o.t.Helper()
	address := feedAddress.FindString(o.Press("/faces", "name", "OBS", "scope", "feed").Body)
	if address == "" {
		o.t.Fatal("Access shows no address for the feed")
	}
	return address
}

// OpenFeed asks for the feed, which stays open until it is closed or the test ends.
func OpenFeed(t testing.TB, address string) io.ReadCloser {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	resp, err := (&http.Transport{ResponseHeaderTimeout: patience, DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	if resp.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(resp.Body)
		t.Fatalf("the feed answered %d: %s", resp.StatusCode, said)
	}
	return resp.Body
}

var onset = regexp.MustCompile(`(black|silence)_(start|end): ?([-\d.]+)`)

// ToneAfterMark has ffmpeg play a file with the stand-in's tone and mark, and returns how long after
// each flash its beep began. A flash with no beep within half a second is left out. The grey of a
// key frame, which has no mark, is no flash.
func ToneAfterMark(t testing.TB, file string) (offsets []time.Duration) {
	t.Helper()
	said, err := exec.Command(need.Program(t, "ffmpeg"), "-nostdin", "-nostats", "-copyts", "-i", file,
		"-vf", "crop=iw/40:iw/40:0:0,blackdetect=d=0.4:pix_th=0.75", "-af", "silencedetect=n=-30dB:d=0.4", "-fps_mode", "passthrough", "-f", "null", "-").CombinedOutput()
	if err != nil {
		t.Fatalf("ffmpeg cannot play %s: %v\n%s", file, err, said)
	}
	ends := map[string][]time.Duration{}
	for _, match := range onset.FindAllStringSubmatch(string(said), -1) {
		if seconds, err := strconv.ParseFloat(match[3], 64); err == nil && match[2] == "end" {
			ends[match[1]] = append(ends[match[1]], time.Duration(seconds*float64(time.Second)))
		}
	}
	flashes := ends["black"]
	for _, flash := range flashes[:max(len(flashes)-1, 0)] { // the last may be only the end of the file
		for _, beep := range ends["silence"] {
			if (beep - flash).Abs() < time.Second/2 {
				offsets = append(offsets, beep-flash)
				break
			}
		}
	}
	return offsets
}
