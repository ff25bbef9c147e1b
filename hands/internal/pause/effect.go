package pause

import "time"

// An effect is what the screen has done since a press, as far as has been seen.
type effect struct {
	age   time.Duration // It has been watched for this long.
	end   moment        // This is the likeliest last live frame.
	came  sketch        // These details came after that, and have stayed.
	clean bool          // Few of them can be scenery.
	kept  float64       // The screen is still so much like that frame.

	changed  bool // Something has moved or come.
	early    bool // That began before the press could have shown.
	onTime   bool // That began while the press could be its cause.
	appeared bool // Far more came than the game was bringing by itself.
	named    bool // The known menu came, or the cue came true with the change.
	halted   bool // Much was moving, and it all stopped at once.
	goesOn   bool // Things still move where they did before.
	stayed   bool // Many details have come since the press, and stand still.
	bare     bool // Nothing has come.

	still, blank, dimmed bool
	covered, uncovered   bool // The same scene has gained, or lost, many details.
}

const (
	sameScene   = 0.4 // Two views of one scene are at least so alike, though a menu covers much of one.
	intactScene = 0.7 // A cut within a game, which keeps its gauges and its ground, leaves less alike.
)

// effectOf weighs the frames up to t, which is later than j.seen only if the console has fallen silent.
func (j *Judge) effectOf(p *press, t time.Time) effect {
	now := j.newest()
	e := effect{age: min(j.seen.Sub(p.last), j.seen.Sub(j.regained)), end: moment{view: p.before}, still: j.still(t, settle)}
	if p.stop.view != nil {
		e.end = p.stop
	}
	if best := p.best; best.view != nil {
		came := arrived(best.view, now).keptIn(j.at(t.Add(-settle)), now)
		if !e.still { // Some may have drifted there since.
			came = came.within(arrived(best.view, j.at(best.until.Add(beat/2))))
		}
		if len(came) >= max(few, best.score/4) && came.likeness(p.before) < intactScene {
			e.end, e.came, e.appeared = best, came, true
		}
	}
	e.kept = e.end.view.details().likeness(now)
	e.changed = e.end.frame.Image != nil
	e.early = e.changed && !j.justResumed(p) && e.end.seen.Add(e.end.gap).Sub(p.first) < min(j.least, settle)/2
	e.onTime = e.changed && !e.early && e.end.seen.Sub(p.last) <= j.window()
	e.blank = now.blank() && !p.before.blank()

	menuCame := !p.hadMenu && j.Menu.Edges.shownIn(now) && j.Menu.Edges.shownIn(j.at(t.Add(-settle)))
	cueCame := !p.hadCue && j.cueTrue() && j.cueWasFalse.Sub(e.end.until) < slide && t.Sub(j.cueWasFalse) > beat
	e.named = menuCame || cueCame && (e.onTime || e.early || e.appeared && !j.denied())
	if e.clean = len(e.came) > 4*p.arrivals; menuCame && !e.clean {
		e.came = j.Menu.Edges
	}

	// Video that is cut off looks like a halt, so only frames that were seen can show one.
	rest := j.seen.Sub(e.end.until)
	e.halted = e.still && e.onTime && p.moving > 3*small && rest > slide && rest < patience && !j.cueFalse() &&
		len(j.motion(j.seen, rest-beat/2)) <= max(specks, min(p.moving/40, small/2))
	fresh := arrived(p.before, now)
	brought, taken := len(fresh), len(arrived(now, p.before))
	e.stayed = len(fresh.keptIn(j.at(t.Add(-slide)), now)) > small+brought/4
	e.bare = (brought < few/2 || !e.changed) && !now.glaring()
	if e.dimmed = dimmed(p.before, now); e.kept > sameScene {
		e.goesOn = j.motion(t, slide).near(p.haunts) > max(specks, p.moving/5)
		e.covered = brought > few+2*taken
		lifted := !e.dimmed && taken > small+2*brought || dimmed(now, p.before)
		e.uncovered = lifted && (p.moving <= small || p.hadMenu || p.hadCue)
	}
	return e
}

// named reports whether the known menu is on the screen, or the cue says that one is.
func (j *Judge) named() bool { return j.shows(j.Menu) || j.cueTrue() }

// denied reports whether the known menu is missing, or else the cue is false with no flash to excuse it.
func (j *Judge) denied() bool {
	if j.Menu.Edges != nil {
		return j.views == nil || j.Menu.Edges.likeness(j.newest()) < 0.25
	}
	return j.cueFalse() && !j.flashed()
}

func (j *Judge) shows(m marks) bool { return j.views != nil && m.Edges.shownIn(j.newest()) }

// sceneIsBack reports whether the place of the menu shows what it did before the pause.
func (j *Judge) sceneIsBack() bool {
	now, edges := j.newest(), j.Marks.Edges
	return j.live != nil && arrived(j.live, now).near(edges) <= len(edges)/2 && j.live.details().likeness(now) > sameScene
}
