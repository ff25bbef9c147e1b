package history

import (
	"slices"
	"testing"

	"oriel/hands/need"
	"oriel/hands/remoteplay"
	"oriel/hands/remoteplay/standin"
)

// The stand-in's header and slices are a console's, and it mends a loss from an older reference with no key frame.
func TestAConsolesStreamComesBackAcrossItsRepairs(t *testing.T) {
	t.Parallel()
	console, units, taken := standin.ForTest(t, standin.Config{}), make(chan remoteplay.Unit, 70), 0
	conn, err := remoteplay.Dial(t.Context(), remoteplay.Options{Console: console.Credentials(), Height: 360, FPS: 60,
		Video: func(unit remoteplay.Unit) {
			if taken++; taken%30 == 10 {
				console.LoseFrames(2)
			}
			if taken <= cap(units) {
				units <- unit
			}
		}})
	if err != nil {
		t.Fatal(err)
	}
	need.Eventually(t, "the units have come", func() bool { return len(units) == cap(units) })
	conn.Close()

	s := startStream(t, 640, 360)
	var good []uint64
	for range cap(units) {
		unit := <-units
		if s.feed([][]byte{unit.Data}, unit.Damaged); !unit.Damaged {
			good = append(good, s.number)
		}
	}
	frames := s.all()
	wantNumbers(t, frames, good...)
	if n := s.copies(); n > 10 || !slices.ContainsFunc(frames, func(f Frame) bool { return f.Gap }) {
		t.Errorf("%d frames are kept as copies, or none follows a gap", n)
	}
}
