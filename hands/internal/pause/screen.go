package pause

import (
	"fmt"
	"slices"
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
)

const (
	remembered = 2 * time.Second
	beat       = 100 * time.Millisecond // motion is measured over this long, whatever the frame rate
	settle     = 150 * time.Millisecond // a picture that is still for this long has stopped
	cueStands  = 500 * time.Millisecond // a reading is used for this long
)

// A screen is what the last two seconds have shown.
type screen struct {
	views []*view     // oldest first
	frame video.Frame // the newest
	seen  time.Time   // when that was last known to be on the screen

	reading     cue.Reading
	read        time.Time
	cueWasFalse time.Time
	cueLies     bool // the cue has been true since a moment at which the game was seen to run
}

func (s *screen) add(frame video.Frame) {
	s.frame.Release()
	s.frame = frame.Hold()
	s.views = append(s.views, viewOf(frame))
	for len(s.views) > 1 && frame.Arrived.Sub(s.views[1].at) > remembered {
		s.views = slices.Delete(s.views, 0, 1)
	}
}

// at is the view that was on the screen then, or else the oldest.
func (s *screen) at(t time.Time) *view {
	for _, v := range slices.Backward(s.views) {
		if !v.at.After(t) {
			return v
		}
	}
	return s.views[0]
}

func (s *screen) newest() *view { return s.views[len(s.views)-1] }

// motion lists what moved in the stretch that ended at t.
func (s *screen) motion(t time.Time, stretch time.Duration) sketch {
	return moved(s.at(t.Add(-stretch)), s.at(t))
}

// still reports whether nothing moved in the stretch that ended at t.
func (s *screen) still(t time.Time, stretch time.Duration) bool {
	return t.Sub(s.views[0].at) >= stretch && len(s.motion(t, stretch)) <= specks && len(s.motion(t, stretch/2)) <= specks
}

// restless reports whether things have moved without a break for four beats, which a blinking cursor does not.
func (s *screen) restless(t time.Time) bool {
	for i := range time.Duration(4) {
		if len(s.motion(t.Add(-i*beat), beat)) <= specks {
			return false
		}
	}
	return true
}

// flashed reports whether the whole picture is brighter or more coloured than it lately was.
func (s *screen) flashed() bool {
	const much = 8
	colour := func(v *view) int { return abs(v.tone[1]-128) + abs(v.tone[2]-128) }
	now := s.newest()
	return slices.ContainsFunc(s.views, func(v *view) bool {
		return now.tone[2] > v.tone[2]+much || colour(now) > colour(v)+much || now.tone[0] > v.tone[0]+4*much
	})
}

func (s *screen) hasCue() bool { return !s.read.IsZero() && s.seen.Sub(s.read) <= cueStands }

func (s *screen) cueTrue() bool { return s.hasCue() && s.reading.True && !s.cueLies }

func (s *screen) cueFalse() bool { return s.hasCue() && !s.reading.True }

// belief adds the cue's reading to what the screen did.
func (s *screen) belief(state State, did string) Belief {
	if s.hasCue() {
		did += fmt.Sprintf("; the cue read %t (%.3g)", s.reading.True, s.reading.Value)
	}
	return Belief{state, did + "."}
}
