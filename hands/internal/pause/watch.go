package pause

import (
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
)

// See takes a frame that is held during the call, and that shows how things stand at now. The
// same frame may come again while the console sends nothing. The reading is nil without a cue.
func (j *Judge) See(frame video.Frame, reading *cue.Reading, now time.Time) {
	if frame.Damaged {
		return
	}
	p, fresh := j.press, j.views == nil || !frame.Arrived.Equal(j.frame.Arrived) || frame.Number != j.frame.Number
	if fresh {
		now = frame.Arrived
	}
	following := p != nil && j.views != nil && now.After(p.first.Add(j.least/2))
	if following && p.before == nil {
		j.study(p)
	}
	if following && j.presses == 1 && j.goal == Paused && j.views[len(j.views)-1].at.Sub(p.first) <= j.longest {
		j.picture.set(moment{frame: j.frame, view: j.newest()}) // the steps ended here, if no pause follows
	}
	if fresh && following {
		previous := moment{frame: j.frame.Hold(), view: j.newest(), gap: max(now.Sub(j.seen), 0)}
		j.add(frame)
		j.follow(p, previous)
		previous.frame.Release()
	} else if fresh {
		j.add(frame)
	}
	if now.After(j.seen) {
		j.seen = now
	}
	if reading != nil {
		j.reading, j.read = *reading, j.seen
		if !reading.True {
			j.cueLies, j.cueWasFalse = false, j.seen
		}
	}
	if p != nil {
		j.judge(j.seen)
	} else if j.presses == 0 && !j.told {
		j.check()
	}
}

// check holds the belief against the screen while no press is being judged.
func (j *Judge) check() {
	now, t, state := j.newest(), j.seen, j.Believed.State
	become := func(state State, did string) { j.believe(j.belief(state, did)) }
	switch {
	case j.Marks.Edges.shownIn(now):
		if state == Unsure && j.named() && j.still(t, settle) {
			become(Paused, "The menu is up and the screen has stopped")
		}
	case j.Menu.Edges.shownIn(now):
		if j.still(t, settle) || j.Menu.Animated && t.Sub(j.since) > slide && len(j.motion(t, slide)) < broad {
			j.Marks = j.Menu
			become(Paused, "The game's pause menu is on the screen")
		}
	case state == Running:
		if !j.cueTrue() {
			return
		}
		if j.still(t, 2*slide) && j.denied() {
			become(Unsure, "The screen has stopped, but does not show the usual menu")
		} else if j.still(t, 2*slide) {
			become(Paused, "The screen has stopped")
		} else if t.Sub(j.cueWasFalse) > cueStands && j.restless(t) {
			j.cueLies = !j.touched.IsZero() || len(j.motion(t, slide)) > broad
		}
	case len(now.details()) < few:
	case j.Marks.Edges != nil && !j.cueTrue() && (j.touched.IsZero() && j.live == nil || j.sceneIsBack()),
		j.cueFalse() && j.Marks.Edges == nil && state == Paused:
		become(Running, "The menu is no longer on the screen")
	case j.restless(t) && (!j.cueTrue() && (j.Marks.Edges != nil || state == Unsure || j.touched.IsZero()) && !j.Marks.Animated ||
		len(j.motion(t, slide)) > broad):
		become(Running, "The screen has left the paused view, and is moving")
	case state == Paused && j.Marks.Edges != nil && !j.cueTrue() && t.Sub(j.touched) > deadline:
		become(Unsure, "The screen has left the paused view")
	}
}
