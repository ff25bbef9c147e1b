package pause

import (
	"slices"
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
)

const (
	remembered = 2 * time.Second
	cueStands  = 500 * time.Millisecond // A reading is used for this long.
)

// A screen is what the last two seconds have shown.
type screen struct {
	views    []*view     // The oldest is first.
	frame    video.Frame // The newest frame is held.
	seen     time.Time   // That frame was last known to be on the screen then.
	regained time.Time   // Frames last came again after a gap then.

	reading           cue.Reading
	read, cueWasFalse time.Time
	cueLies           bool // The cue has been true ever since the game was seen to run with it true.
	cueLied           bool // It has done that at some time in this session.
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

// busy reports whether more than a cursor is moving, and has been for longer than one change takes.
func (s *screen) busy(t time.Time) bool {
	return len(s.motion(t, beat)) > small && len(s.motion(t.Add(-settle), beat)) > small
}

// unrest is the least by which three recent looks of the screen differ. A blinking cursor has only two.
func (s *screen) unrest(t time.Time) int {
	return min(len(s.motion(t, slide)), len(s.motion(t.Add(-slide), slide)), len(s.motion(t, 2*slide)))
}

func (s *screen) restless(t time.Time) bool { return s.unrest(t) > few/2 }

// sweeping reports whether as much is moving as when the camera does, which is more than behind a menu.
func (s *screen) sweeping(t time.Time) bool {
	most := len(s.at(t).details()) / 2
	return len(s.motion(t, beat)) > most && len(s.motion(t.Add(-settle), beat)) > most
}

func (v *view) colour() int { return abs(v.tone[1]-128) + abs(v.tone[2]-128) }

// glaring reports whether a flash may be too strong for a menu to show through it.
func (v *view) glaring() bool { return v.colour() >= glare }

// flashed reports whether the whole picture is brighter or more coloured than it lately was.
func (s *screen) flashed() bool {
	const much = 8
	now := s.newest()
	return now.glaring() || slices.ContainsFunc(s.views, func(v *view) bool {
		return now.tone[2] > v.tone[2]+much || now.colour() > v.colour()+much || now.tone[0] > v.tone[0]+4*much
	})
}

// fading reports whether the light is changing.
func (s *screen) fading(t time.Time) bool {
	now := s.at(t).tone
	return slices.ContainsFunc(s.views, func(v *view) bool {
		return t.Sub(v.at) < settle && abs(now[0]-v.tone[0])+abs(now[1]-v.tone[1])+abs(now[2]-v.tone[2]) > 2
	})
}

func (s *screen) hasCue() bool { return !s.read.IsZero() && s.seen.Sub(s.read) <= cueStands }

func (s *screen) cueTrue() bool { return s.hasCue() && s.reading.True && !s.cueLies }

func (s *screen) cueFalse() bool { return s.hasCue() && !s.reading.True }
