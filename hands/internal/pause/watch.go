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
	following := p != nil && j.views != nil && now.After(p.first)
	if following && p.before == nil {
		j.study(p)
	}
	if following && j.presses == 1 && j.goal == Paused && j.seen.Sub(p.first) <= j.longest {
		j.picture.set(j.present()) // The steps ended here, if no pause follows.
	}
	if fresh && following {
		previous := j.present()
		previous.gap = max(now.Sub(j.seen), 0)
		defer previous.frame.Hold().Release()
		j.add(frame)
		j.follow(p, previous)
	} else if fresh {
		j.add(frame)
	}
	if now.Sub(j.seen) > silence {
		j.regained = now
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
	} else if j.presses == 0 {
		if v := j.check(j.seen); v.state != "" && v.state != j.Believed.State {
			j.believe(v.state, v.did)
		}
	}
}

// check holds the belief against the screen while no press is being judged.
func (j *Judge) check(t time.Time) verdict {
	switch {
	case j.Believed.State != Running && !j.Marks.Animated && !j.shows(j.Menu) && j.stirs(t):
		j.cueLies = j.reading.True
		return verdict{Running, "The screen has left the paused view, and is moving"}
	case j.shows(j.Marks):
		if (j.shows(j.Menu) || j.cueTrue() && !j.cueLied && !j.denied()) && j.Believed.State == Unsure && j.still(t, 2*slide) {
			return verdict{Paused, "The menu is up and the screen has stopped"}
		}
		if j.named() || j.Believed.State != Paused || j.live == nil {
			break
		}
		if j.sweeping(t) || t.Sub(j.live.at) > patience && j.restless(t) && j.live.details().likeness(j.newest()) < sameScene {
			return verdict{Unsure, "What came up may be no menu, since things go on moving"}
		}
	case j.shows(j.Menu):
		if j.still(t, settle) || t.Sub(j.resumed) > slide && (!j.busy(t) || j.Menu.Animated && !j.sweeping(t)) {
			j.Marks = j.Menu
			return verdict{Paused, "The game's pause menu is on the screen"}
		}
	case j.Believed.State == Running:
		return j.checkCue(t)
	case !j.newest().blank():
		return j.checkLeft(t)
	}
	return verdict{}
}

// stirs reports whether much has gone on moving since the last press had its effect.
func (j *Judge) stirs(t time.Time) bool {
	return t.Sub(j.judged) > 2*slide && j.busy(t) && j.unrest(t) > 3*small && !j.fading(t)
}

// checkCue believes a true cue of a running game only once the screen has stopped.
func (j *Judge) checkCue(t time.Time) verdict {
	j.cueLied = j.cueLied || j.cueLies
	switch {
	case !j.cueTrue():
	case t.Sub(j.cueWasFalse) > cueStands && j.restless(t):
		j.cueLies = !j.touched.IsZero() || j.sweeping(t)
	case j.cueLied || !j.still(t, 2*slide):
	case j.denied():
		return verdict{Unsure, "The screen has stopped, but does not show the usual menu"}
	default:
		return verdict{Paused, "The screen has stopped"}
	}
	return verdict{}
}

// checkLeft judges a screen that does not show the pause, of a game that is not known to run.
func (j *Judge) checkLeft(t time.Time) verdict {
	marked, paused := j.Marks.Edges != nil, j.Believed.State == Paused
	rest := j.Marks.Edges.keptIn(j.newest(), j.newest())
	switch {
	case j.inMenu && len(rest) >= max(few, len(j.Marks.Edges)/4) && !j.sceneIsBack():
		j.Marks.Edges = rest // A cursor has moved.
	case j.sweeping(t) && t.Sub(j.touched) > j.window():
		return verdict{Running, "The screen has left the paused view, and is moving"}
	case !marked && paused && j.live == nil && j.cueLied && !j.told && len(j.motion(t, slide)) > 3*small:
		j.cueLies = j.reading.True
		return verdict{Unsure, "The screen has left the paused view"}
	case j.cueTrue(), j.told:
	case marked && (j.live == nil && !j.inMenu || j.sceneIsBack()), !marked && paused && j.cueFalse() && !j.flashed():
		return verdict{Running, "The menu is no longer on the screen"}
	case marked && !j.Marks.Animated && t.Sub(j.touched) > patience && j.restless(t), !marked && !paused && j.restless(t):
		return verdict{Running, "The screen has left the paused view, and is moving"}
	case marked && paused && (!j.inMenu || t.Sub(j.touched) > j.window()+settle/2 && len(j.motion(t, settle/2)) > small):
		return verdict{Unsure, "The screen has left the paused view"}
	}
	return verdict{}
}
