package pause

import "time"

// A verdict is a state and the reason for it. The zero value means that it is too soon to say.
// Any state but Unsure is evidence for another press, if it is not the one that was wanted.
type verdict struct {
	state State
	did   string
}

// judge closes the press if its effect is known by t.
func (j *Judge) judge(t time.Time) {
	p, decide := j.press, j.pausing
	if p.before == nil {
		return
	}
	if p.goal == Running || j.sawPause(p) || j.Marks.Edges.shownIn(p.before) {
		decide = j.resuming
	}
	if v := decide(p, j.effectOf(p, t), t); v.state != "" {
		j.dropPress()
		j.Believed = p.prior
		j.believe(v.state, v.did)
	}
}

// sawPause reports whether the press fell in a pause that was seen to begin.
func (j *Judge) sawPause(p *press) bool { return p.prior.State == Paused && j.live != nil }

// pausing judges a press that should bring up the menu. The first case that holds decides.
func (j *Judge) pausing(p *press, e effect, t time.Time) verdict {
	now, rest := j.newest(), t.Sub(e.lastLive.until)
	// A card after a death can look like any menu, so an unknown one has to come when the press
	// would show, or else lie over the same scene. After an ignored press, timing is not enough.
	plausible := !j.denied() && !e.uncovered &&
		(e.onTime && !p.repeated || e.kept > sameScene && (e.onTime || e.came != nil && !e.early))
	// A new scene that moved for a while before it stopped is a cut, and no menu.
	stopped := e.still && (e.kept > intactScene || rest < silence)
	// A press that skips a cutscene brings a moving picture too, so a moving menu must leave the scene intact.
	overlaid := e.kept > intactScene && len(e.came) >= small && rest > slide && !j.sweeping(t)
	menuWent := (p.hadMenu || p.hadCue) && !j.named() && p.moving <= specks || e.uncovered && !e.named && j.restless(t)

	switch {
	case now.blank() && e.age < deadline: // A menu may yet follow a cut to black.
	case now.blank():
		return j.mark(p, e, Unsure, "The screen went blank")
	case menuWent && e.age > j.window(): // Any sooner, it may be the last resume that sent it away.
		return verdict{Running, "The game had been paused, and the press set it running"}
	case p.ranOn:
		return j.mark(p, e, Unsure, "The menu came up, but the game goes on behind it")

	// The game has paused if a menu has come to rest, or if everything has.
	case e.named && e.still:
		return j.mark(p, e, Paused, "The menu came up and the screen stopped")
	case e.named && (e.came != nil && rest > settle || t.Sub(p.burst.until) > slide):
		return j.mark(p, e, Paused, "The pause menu came up and stayed")
	case j.fading(t) && e.age < deadline: // A change of light may pass for a menu, or hide one from the cue.
	case plausible && stopped && e.came != nil:
		return j.mark(p, e, Paused, "Something came up and the screen stopped")
	case plausible && stopped && e.halted:
		return j.mark(p, e, Paused, "The screen stopped at the press")
	case plausible && overlaid:
		return j.mark(p, e, Paused, "A menu came up over the scene and stayed")

	// The press did nothing if nothing came. An answer that may bring another press waits longer.
	case p.goal == "" && j.overdue(e) && e.came == nil && (!e.still || !e.changed):
		return verdict{p.prior.State, "The pause button brought up no menu"}
	case e.age < patience:
	case j.playsOn(p, e, t):
		j.cueLies = j.reading.True
		return verdict{Running, "The screen went on moving, and no menu came up"}
	case e.age < deadline && j.hasCue(): // A flash may yet clear, and let the cue see the menu.
	case (j.denied() || j.cueFalse()) && !now.glaring() && (!e.changed || len(arrived(p.before, now)) < few/2):
		return verdict{Running, "Nothing came up on the screen"}
	case !e.changed:
		return j.mark(p, e, Unsure, "The screen was still already, and did not change")
	default:
		return j.mark(p, e, Unsure, "The screen changed, but showed no pause for certain")
	}
	return verdict{}
}

// overdue reports whether the press would have shown by now, even after a spike of lag.
func (j *Judge) overdue(e effect) bool { return e.age > j.window()+settle }

// playsOn reports whether the screen keeps moving with no sign of a menu. Menus can move too, so
// either the motion is where it was before, with nothing new standing in front of it, or the
// known menu or the cue says that none is there.
func (j *Judge) playsOn(p *press, e effect, t time.Time) bool {
	now := j.newest()
	if e.came != nil || dimmed(p.before, now) || j.shows(j.Menu) || j.unrest(t) <= max(few/2, p.moving/40) {
		return false
	}
	if e.kept <= sameScene || j.motion(t, slide).near(p.motion) <= max(specks, p.moving/5) {
		return j.denied()
	}
	fresh := arrived(p.before, now)
	return len(fresh.keptIn(j.at(t.Add(-slide)), now)) <= small+len(fresh)/4
}

// mark keeps what is needed to see the pause end, and the picture for the agent.
func (j *Judge) mark(p *press, e effect, state State, did string) verdict {
	j.live = e.lastLive.view
	j.Marks = marks{Edges: e.came, Animated: !e.still && len(j.motion(j.seen, beat)) > small}
	j.Marks.clean = len(e.came) > 4*p.arrivals
	if e.came == nil && j.shows(j.Menu) {
		j.Marks.Edges = j.Menu.Edges
	}
	if j.goal == Paused && e.changed {
		j.picture.set(e.lastLive)
	}
	return verdict{state, did}
}

// resuming judges a press that should take the menu away. The first case that holds decides.
func (j *Judge) resuming(p *press, e effect, t time.Time) verdict {
	now, edges := j.newest(), j.Marks.Edges
	marked, changes := edges.shownIn(p.before), len(moved(p.before, now))
	gone := marked && edges.likeness(now) < edges.likeness(p.before)*0.7
	p.hasty = p.hasty || gone && t.Sub(p.first) < j.soonest()
	// The belief may have been wrong, and then the press is bringing a menu up.
	coming := !j.sawPause(p) && (e.covered || e.still && p.moving > small) || !marked && !p.hadCue && !p.hadMenu && j.named()
	// Without marks, or with marks that were only scenery, any other sign of a menu's going has to do.
	lifted := p.hadCue && j.cueFalse() || e.uncovered
	woke := !j.Marks.Animated && !j.shows(j.Menu) && p.moving <= small && changes > small
	// The resume is pressed again only if the paused picture is as it was, or is still known for a menu.
	unchanged := changes <= 2*small || (j.Marks.Animated || p.hasty) && edges.likeness(now) > 0.9
	stayed := marked && unchanged && p.prior.State == Paused || j.named() && !j.restless(t)

	switch {
	case now.blank() && e.age < patience: // The game may yet follow a cut to black.
	case p.hasty && !j.overdue(e): // Another press sent the menu away, so this one may bring it back.
	case gone && j.sceneIsBack():
		j.learnMenu(p)
		return verdict{Running, "The menu went away, and the scene is back"}
	case gone && (!j.named() || e.age >= patience && j.restless(t)):
		return verdict{Running, "The menu went away"}
	case coming && (e.came != nil || e.halted) && (e.still || j.overdue(e)):
		return j.mark(p, e, Paused, "The game had been running, and the press paused it")
	case (gone || coming) && e.age < patience:
	case lifted && (!marked || j.overdue(e)), woke && (!marked || j.busy(t)):
		return verdict{Running, "The paused picture gave way to the game"}
	case stayed && e.age >= patience:
		j.cueLied = j.cueLied || !marked // Only the cue speaks for this pause, and a menu would have gone.
		return verdict{Paused, "The paused picture stayed"}
	case !stayed && j.overdue(e) && (!marked || e.age >= patience):
		return verdict{Unsure, "The screen showed no menu going"}
	}
	return verdict{}
}

// learnMenu follows a resume that gave the scene back. Only a pause does that, so what went is the game's menu.
func (j *Judge) learnMenu(p *press) {
	if went := j.Marks.Edges.within(moved(j.newest(), p.before)); p.hadMenu {
		j.Menu.Animated = j.Menu.Animated || j.Marks.Animated
	} else if len(went) >= 2*few && j.Marks.clean {
		j.Menu = marks{Edges: went, Animated: j.Marks.Animated}
	}
}
