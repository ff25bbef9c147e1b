package pause

import "time"

// An effect is what the screen has done since a press, as far as has been seen.
type effect struct {
	age      time.Duration // The screen has been watched for this long since the press.
	lastLive moment        // If the game has paused, its last live frame was most likely this one.
	came     sketch        // Many details came after that frame and have stayed. Otherwise it is nil.
	kept     float64       // The screen is still so much like that frame.

	changed   bool // Something has moved or come.
	early     bool // The change came before the press could have shown.
	onTime    bool // The change came while the press could be its cause.
	still     bool // Nothing moves now.
	halted    bool // Much was moving, and it all stopped at once.
	named     bool // The known menu came, or the cue came true with the change.
	covered   bool // The same scene has gained many details.
	uncovered bool // The same scene has lost many details, or a dimming has lifted.
}

const (
	sameScene   = 0.4 // Two views of one scene are at least so alike, though a menu covers much of one.
	intactScene = 0.7 // A cut within a game, which keeps its gauges and its ground, leaves less alike.
)

// effectOf weighs the frames up to t, which is later than j.seen only if the console has fallen silent.
func (j *Judge) effectOf(p *press, t time.Time) effect {
	now, end := j.newest(), p.stop
	e := effect{age: min(j.seen.Sub(p.last), j.seen.Sub(j.regained)), still: j.still(t, settle)}
	if best := p.best; best.view != nil {
		came := arrived(best.view, now).keptIn(j.at(t.Add(-settle)), now)
		if !e.still { // Scenery may have drifted there since the burst.
			came = came.within(arrived(best.view, j.at(best.until.Add(beat/2))))
		}
		// What could be made out before the press, as under a flash, did not come with it.
		if len(came) >= max(few, best.score/4) && came.likeness(p.before) < intactScene {
			end, e.came = best, came
		}
	}
	if e.changed = end.view != nil; e.changed {
		// Just after a resume nothing is known of the game's own motion, which would pass for an early change.
		e.early = p.first.Sub(j.resumed) >= slide && end.seen.Add(end.gap).Sub(p.first) < j.soonest()
		e.onTime = !e.early && end.seen.Sub(p.last) <= j.window()
	} else {
		end.view = p.before
	}
	e.lastLive, e.kept = end, end.view.details().likeness(now)

	// Video that is cut off looks like a halt too, so only frames that were seen can show one.
	rest := j.seen.Sub(end.until)
	e.halted = p.moving > 3*small && rest > slide && !j.cueFalse() &&
		len(j.motion(j.seen, rest-beat/2)) <= max(specks, min(p.moving/40, small/2))

	// Passing scenery can match the cue, so the cue has to turn with the change and then hold.
	cueCame := !p.hadCue && j.cueTrue() && j.cueWasFalse.Sub(end.until) < slide && t.Sub(j.cueWasFalse) > beat
	e.named = !p.hadMenu && j.shows(j.Menu) || cueCame && (e.onTime || e.came != nil)

	if e.kept > sameScene {
		brought, taken := len(arrived(p.before, now)), len(arrived(now, p.before))
		e.covered = brought > few+2*taken
		// Lively play loses details all the time, so the loss counts only where a menu may have been.
		lifted := !dimmed(p.before, now) && taken > small+2*brought || dimmed(now, p.before)
		e.uncovered = lifted && (p.moving <= small || p.hadMenu || p.hadCue)
	}
	return e
}

// named reports whether the known menu is on the screen, or the cue says that one is.
func (j *Judge) named() bool { return j.shows(j.Menu) || j.cueTrue() }

// denied reports whether the known menu is missing, or else the cue is false with no flash to excuse it.
func (j *Judge) denied() bool {
	if j.Menu.Edges != nil {
		return j.Menu.Edges.likeness(j.newest()) < 0.25
	}
	return j.cueFalse() && !j.flashed()
}

func (j *Judge) shows(m marks) bool { return j.views != nil && m.Edges.shownIn(j.newest()) }

// sceneIsBack reports whether the place of the marks shows what it did before the pause.
func (j *Judge) sceneIsBack() bool {
	return j.live != nil && arrived(j.live, j.newest()).near(j.Marks.Edges) <= len(j.Marks.Edges)/2
}
