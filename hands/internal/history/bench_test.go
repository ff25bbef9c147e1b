//go:build bench

package history

import (
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"testing"
	"time"

	"oriel/hands/need"
	"oriel/hands/video"
	"oriel/hands/video/nal"
)

var feedTo = flag.String("feed", "", `for app/bench: decode 720p from stdin, and give the frames to "history" or to "nothing"`)

// TestFed is a process for app/bench to measure. Oriel has no switch that turns its history off,
// so the cost is the difference between two of these.
func TestFed(t *testing.T) {
	if *feedTo == "" {
		t.Skip("app/bench runs it")
	}
	debug.SetGCPercent(25) // as in the hands
	fellBehind := func() { fmt.Fprintln(os.Stderr, "fell behind") }
	var latest video.Latest
	take := latest.Put
	if *feedTo == "history" {
		h := New()
		defer h.Close()
		take = func(frame video.Frame) {
			if h.Keep(frame); h.missed.Load() {
				fellBehind()
			}
		}
	}
	decoder := video.NewDecoder(need.Program(t, "ffmpeg"), 1280, 720, take, fellBehind)
	defer decoder.Close()
	// IVF has a header of 32 bytes, and one of 12 before each unit that begins with its length.
	header := make([]byte, 32)
	_, err := io.ReadFull(os.Stdin, header)
	for err == nil {
		if _, err = io.ReadFull(os.Stdin, header[:12]); err == nil {
			unit := make([]byte, binary.LittleEndian.Uint32(header))
			_, err = io.ReadFull(os.Stdin, unit)
			decoder.Feed(unit, nal.ParseSyntax(unit) != nil, false, time.Now())
		}
	}
}
