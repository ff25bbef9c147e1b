package history

import (
	"sync/atomic"
	"testing"

	"oriel/hands/need"
	"oriel/hands/remoteplay"
	"oriel/hands/remoteplay/standin"
)

// The stand-in's header and slices are a console's, and it mends a loss from an older reference with no key frame.
func TestAConsolesStreamComesBackAcrossItsRepairs(t *testing.T) {
	t.Parallel()
	console, units := standin.ForTest(t, standin.Config{}), make(chan remoteplay.Unit, 1000)
	var count atomic.Int32
	s := startStream(t, 640, 360)
	conn, err := remoteplay.Dial(t.Context(), remoteplay.Options{Console: console.Credentials(), Height: 360, FPS: 60,
		Video: func(unit remoteplay.Unit) {
			if count.Add(1) <= int32(cap(units)) {
				units <- unit
			}
		}})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	var good []uint64
	for n := 0; len(good) < 70; n++ {
		if n%30 == 10 {
			console.LoseFrames(2)
		}
		need.Eventually(t, "a unit comes", func() bool { return len(units) > 0 })
		unit := <-units
		if s.feed([][]byte{unit.Data}, unit.Damaged); !unit.Damaged {
			good = append(good, s.number)
		}
	}
	wantNumbers(t, s.all(), good...)
	if n := s.copies(); n > 10 {
		t.Errorf("%d frames are kept as copies", n)
	}
}
