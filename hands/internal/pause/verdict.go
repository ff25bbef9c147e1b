package pause

import "time"

// A verdict is what a press did. Its state is empty while that is not known. A state other
// than Unsure is evidence for another press, if it is not the one that was wanted.
type verdict struct {
	state State
	did   string
}

// judge closes the press if its effect is known by t.
func (j *Judge) judge(t time.Time) {
	p := j.press
	if p.before == nil {
		return
	}
	if j.justResumed(p) { // The menu that was there is the one that was going.
		p.hadMenu, p.hadCue = p.hadMenu && j.shows(j.Menu), p.hadCue && j.cueTrue()
	}
	e, decide := j.effectOf(p, t), j.entering
	if j.Marks.Edges.shownIn(p.before) {
		decide = j.leaving
	} else if p.goal == Running {
		decide = j.leavingUnmarked
	}
	if v := decide(p, e, t); v.state != "" {
		j.dropPress()
		j.Believed = p.prior
		j.believe(v.state, v.did)
	}
}

func (j *Judge) justResumed(p *press) bool {
	return p.prior.State == Running && p.first.Sub(j.resumed) < slide
}

// mark keeps what is needed to see the pause end.
func (j *Judge) mark(e effect, state State, did string) verdict {
	gradual := e.end.until.Sub(e.end.seen)-e.end.gap > beat
	animated := !e.still && len(j.motion(j.seen, beat)) > small
	j.live, j.Marks = e.end.view, marks{Edges: e.came, Animated: animated, clean: e.clean, gradual: gradual}
	if j.goal == Paused && e.changed {
		j.picture.set(e.end)
	}
	return verdict{state, did}
}

// entering judges a press that should bring up the menu. The first case that holds decides.
func (j *Judge) entering(p *press, e effect, t time.Time) verdict {
	rest := t.Sub(e.end.until)
	// A card after a death looks like a menu that fills the screen, and only timing speaks for the menu.
	same := e.kept > sameScene
	likely := !j.denied() && (e.onTime && (same || !p.repeated) || e.appeared && same && !e.early && e.age < patience)
	// A press that skips a cutscene changes the picture too, so a moving menu must lie over the scene.
	overlaid := likely && e.onTime && !e.uncovered && e.kept > intactScene && len(e.came) >= small && rest > slide
	// A new scene that moved for a while before it stopped is a cut, and no menu.
	prompt := e.kept > intactScene || rest < silence || !t.Equal(j.seen)
	// The known menu may look different in another place, so its absence never outweighs something new.
	ignored := !e.appeared && (j.denied() && !e.goesOn || e.goesOn && !e.stayed) && (j.Menu.Edges == nil || j.denied())
	unnamed := (p.hadMenu || p.hadCue) && !j.named()
	setRunning := unnamed && e.changed && (p.moving <= specks || e.uncovered) || e.uncovered && !e.named && j.restless(t)
	switch {
	case e.blank && e.age < deadline:
	case e.blank:
		return j.mark(e, Unsure, "The screen went blank")
	case setRunning && !j.justResumed(p) && (p.goal == "" || e.age > j.window()):
		return verdict{Running, "The game had been paused, and the press set it running"}
	case p.ranOn:
		return j.mark(e, Unsure, "The menu came up, but the game goes on behind it")
	case e.named && e.still:
		return j.mark(e, Paused, "The menu came up and the screen stopped")
	case e.named && !(e.goesOn && j.sweeping(t)) && (e.appeared && rest > settle || t.Sub(p.burst.until) > slide):
		return j.mark(e, Paused, "The menu came up, with motion in or behind it")
	case j.fading(t) && e.age < deadline: // A change of light may pass for a menu, or hide one from the cue.
	case likely && e.appeared && e.still && !e.uncovered && prompt:
		return j.mark(e, Paused, "Something came up and the screen stopped")
	case likely && e.halted && prompt:
		return j.mark(e, Paused, "The screen stopped at the press")
	case overlaid && !e.still && !j.sweeping(t):
		return j.mark(e, Paused, "Something came up and stayed, with motion behind it")
	case p.goal == "" && j.overdue(p, e) && !e.appeared && !(e.still && e.changed):
		return verdict{p.prior.State, "The pause button brought up no menu"}
	case e.age < patience:
	case e.dimmed:
		return j.mark(e, Unsure, "The screen dimmed, but showed no menu for certain")
	case !e.named && ignored && j.unrest(t) > max(few/2, p.moving/40):
		j.cueLies = j.reading.True
		return verdict{Running, "The screen went on moving, and no menu came up"}
	case e.age < deadline && j.hasCue():
	case e.bare && (j.denied() || j.cueFalse()):
		return verdict{Running, "Nothing came up on the screen"}
	case !e.changed:
		return j.mark(e, Unsure, "The screen was still already, and did not change")
	case e.still:
		return j.mark(e, Unsure, "The screen stopped, but perhaps not for the press")
	default:
		return j.mark(e, Unsure, "The screen changed, but kept moving")
	}
	return verdict{}
}

// overdue reports whether the press should have shown by now, and nothing is in the midst of coming.
func (j *Judge) overdue(p *press, e effect) bool {
	return e.age > j.window()+settle && j.seen.Sub(p.burst.until) > slide
}

const pausedInstead = "The game had been running, and the press paused it"

// leaving judges a press on a menu that was seen to come.
func (j *Judge) leaving(p *press, e effect, t time.Time) verdict {
	now, edges := j.newest(), j.Marks.Edges
	gone := edges.likeness(now) < edges.likeness(p.before)*0.7 && !now.blank()
	if gone && p.left.IsZero() {
		p.left = t
	}
	stayed := len(moved(p.before, now)) <= 2*small || j.Marks.Animated && edges.likeness(now) > 0.9
	switch {
	case gone && j.sceneIsBack():
		// Only a pause gives back the scene that it covered, so what went is the game's menu.
		if went := edges.within(moved(now, p.before)); p.hadMenu {
			j.Menu.Animated = j.Menu.Animated || j.Marks.Animated
		} else if len(went) >= 2*few && j.Marks.clean {
			j.Menu = marks{Edges: went, Animated: j.Marks.Animated}
		}
		return verdict{Running, "The menu went away, and the scene is back"}
	case gone && (!j.named() && (!j.Marks.gradual || t.Sub(p.left) >= beat) || e.age >= patience && j.restless(t)):
		return verdict{Running, "The menu went away"}
	case gone && e.age >= patience:
		return j.mark(e, Paused, "One menu gave way to another")
	case gone:
	case !j.Marks.Animated && !e.covered && !j.shows(j.Menu) && j.busy(t) && !j.fading(t):
		return verdict{Running, "The still picture has begun to move"} // The marks were scenery.
	case e.appeared && e.covered && !p.hadMenu && (e.named || e.still) && !e.early && e.age > j.window():
		return j.mark(e, Paused, pausedInstead)
	case p.hadCue && j.cueFalse() && e.onTime && e.age >= patience && !j.flashed():
		return verdict{Running, "The paused picture gave way to the game"} // The marks were scenery.
	case p.prior.State == Paused && e.age >= patience && stayed:
		return verdict{Paused, "The menu stayed"}
	case p.prior.State != Paused && j.overdue(p, e), e.age >= deadline:
		return verdict{Unsure, "The screen did not go back to the game"}
	}
	return verdict{}
}

// leavingUnmarked judges a resume where the pause was not seen to bring anything.
func (j *Judge) leavingUnmarked(p *press, e effect, t time.Time) verdict {
	calm, proven := p.moving <= small, p.prior.State == Paused && j.live != nil
	covered := e.appeared && e.covered && (e.still || j.overdue(p, e))
	stopped := e.halted || e.appeared && e.still && !calm && e.kept > sameScene
	switch {
	case e.named, !proven && (covered || stopped):
		return j.mark(e, Paused, pausedInstead)
	case (e.blank || e.covered && !proven || !p.hadCue && j.cueTrue()) && e.age < patience && !j.overdue(p, e):
	case p.hadCue && j.cueFalse(), e.uncovered, calm && len(moved(p.before, j.newest())) > small:
		return verdict{Running, "The paused picture gave way to the game"}
	case p.hadCue && !j.restless(t) && e.age < patience:
	case p.hadCue && !j.restless(t):
		j.cueLied = true // It may have, since a menu would have gone.
		return verdict{Paused, "The screen did not change"}
	case j.overdue(p, e) || e.age >= patience:
		return verdict{Unsure, "The screen showed no menu going"}
	}
	return verdict{}
}
