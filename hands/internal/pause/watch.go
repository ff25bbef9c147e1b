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
	case j.shows(j.Menu):
		// A moving scene may match a few edges by chance, so only a large menu is believed over one.
		overMotion := j.Menu.Animated && len(j.Menu.Edges) > 2*small && !j.sweeping(t)
		// The menu may still be going after a resume, and some games play on behind theirs.
		if !j.shows(j.Marks) && t.Sub(j.resumed) > slide && (!j.busy(t) || overMotion) {
			j.Marks = j.Menu
			return verdict{Paused, "The game's pause menu is on the screen"}
		}
	case j.Believed.State == Running:
		return j.checkRunning(t)
	case !j.newest().blank():
		return j.checkPaused(t)
	}
	return verdict{}
}

// checkRunning believes a true cue only once the screen has stopped, and never one that has been wrong.
func (j *Judge) checkRunning(t time.Time) verdict {
	j.cueLied = j.cueLied || j.cueLies
	switch {
	case !j.cueTrue():
	case t.Sub(j.cueWasFalse) > cueStands && j.restless(t):
		j.cueLies = !j.touched.IsZero() || j.sweeping(t) // A session may open on a menu that moves.
	case !j.cueLied && !j.denied() && j.still(t, 2*slide):
		return verdict{Paused, "The screen has stopped"}
	}
	return verdict{}
}

// checkPaused looks for signs that a game has left its pause, or was never in one.
func (j *Judge) checkPaused(t time.Time) verdict {
	now, marked, paused := j.newest(), j.Marks.Edges != nil, j.Believed.State == Paused
	rest := j.Marks.Edges.keptIn(now, now)
	switch {
	case !j.Marks.Animated && t.Sub(j.judged) > 2*slide && j.busy(t) && j.unrest(t) > 3*small:
		j.cueLies = j.reading.True
		return verdict{Running, "The still picture has begun to move"}
	case j.shows(j.Marks):
		// Motion behind a menu neither swings the camera nor leads to another scene.
		if paused && j.live != nil && !j.cueTrue() &&
			(j.sweeping(t) || t.Sub(j.live.at) > patience && j.restless(t) && j.live.details().likeness(now) < sameScene) {
			return verdict{Unsure, "What came up may be no menu, since things go on moving"}
		}
	case j.inMenu && len(rest) >= max(few, len(j.Marks.Edges)/4) && !j.sceneIsBack():
		j.Marks.Edges = rest // A cursor has moved, and the rest of the menu is still there.
	case j.told: // The agent's word stands, since nothing is known of this menu.
	case j.cueLied && j.live == nil && !marked && len(j.motion(t, slide)) > 3*small:
		j.cueLies = j.reading.True // Only a doubtful cue spoke for this pause, so one change is enough.
		return verdict{Running, "The screen has changed, and shows no menu"}
	case j.cueTrue(): // Another page of the menu may be open.
	case marked && (j.live == nil && !j.inMenu || j.sceneIsBack()), !marked && paused && j.cueFalse() && !j.flashed():
		return verdict{Running, "The menu is no longer on the screen"}
	case !marked && (j.sweeping(t) || !paused && j.restless(t)):
		return verdict{Running, "The screen is moving, and shows no menu"}
	case marked && (!j.inMenu || j.busy(t)): // After a button in the menu, a still picture may be another page.
		return verdict{Unsure, "The screen has left the paused view"}
	}
	return verdict{}
}
