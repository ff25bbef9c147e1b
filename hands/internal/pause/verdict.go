package pause

import "time"

// A finding is what a press did. Its State is empty while that is not known.
type finding struct {
	state State
	did   string
	again bool // it is evidence for another press, if the state is not the one wanted
}

// judge closes the press if its effect is known by t, which is later than j.seen only in a silence.
func (j *Judge) judge(t time.Time) {
	p := j.press
	var found finding
	switch {
	case p.before == nil:
	case j.Marks.Edges.shownIn(p.before):
		found = j.judgeLeaving(p, t)
	default:
		found = j.judgeEntering(p, t)
	}
	if found.state == "" && t.Sub(p.last) > deadline+silence {
		found = finding{Unsure, "Too little video came after the press", false}
	}
	if found.state != "" {
		j.dropPress()
		j.again = found.again && j.presses > 0
		j.believe(j.belief(found.state, found.did))
	}
}

// named reports whether the known menu is on the screen, or else the cue says that one is.
func (j *Judge) named() bool {
	return j.views != nil && j.Menu.Edges.shownIn(j.newest()) || j.cueTrue()
}

// denied reports whether the known menu is missing, or else the cue is false with no flash to excuse it.
func (j *Judge) denied() bool {
	if j.Menu.Edges != nil {
		return !j.Menu.Edges.shownIn(j.newest())
	}
	return j.cueFalse() && !j.flashed()
}

// judgeEntering says what a press did to a game whose menu had not been seen to come.
func (j *Judge) judgeEntering(p *press, t time.Time) finding {
	now, age := j.newest(), j.seen.Sub(p.last)
	end, came, appeared := j.ending(p, t)
	var (
		scene     = end.view.details()
		sameScene = scene.likeness(now) > 0.4
		blank     = len(now.details()) < few && len(p.before.details()) >= few
		changed   = end.frame.Image != nil
		onTime    = changed && end.view.at.Sub(p.last) <= j.window()
		still     = j.still(t, settle)
		stopped   = still && onTime && len(p.moving) > 4*few && sameScene && t.Equal(j.seen)
		motion    = j.motion(t, slide)
		goesOn    = sameScene && motion.near(p.moving) > max(specks, len(p.moving)/5)
		menuCame  = !p.hadMenu && j.Menu.Edges.shownIn(now)
		named     = menuCame || !p.hadCue && j.cueTrue()
		animated  = !still && (appeared || menuCame) && t.Sub(end.until) > settle
		// The card after a death looks like a menu that fills the screen. Only timing speaks for the menu.
		likely = !j.denied() && (onTime && (sameScene || !p.repeated) || appeared && sameScene && age < patience)

		brought, taken = len(arrived(p.before, now)), len(arrived(now, p.before))
		wasNamed       = p.hadMenu || p.hadCue
		uncovered      = sameScene && taken > few+2*brought && (p.wasStill || wasNamed)
		covered        = sameScene && (brought > few+2*taken || !p.wasStill && p.prior.State == Running)
	)
	found := finding{state: Paused, again: true}
	switch {
	case blank && age < deadline: // a black screen is on its way to something else
		return finding{}
	case changed && wasNamed && !j.named() && (p.wasStill || uncovered),
		uncovered && !named && (p.goal == Running || j.restless(t)),
		p.goal == Running && changed && p.wasStill && !named && !covered && (!wasNamed || j.restless(t)):
		return finding{Running, "The paused picture gave way to the game", true}
	case blank:
		found = finding{Unsure, "The screen went blank", false}
	case still && named && changed:
		found.did = "The menu came up and the screen stopped"
	case still && appeared && likely && !uncovered:
		found.did = "Something came up and the screen stopped"
	case stopped && likely:
		found.did = "The screen stopped at the press"
	case animated && named && (!goesOn || len(motion) < broad), animated && likely && onTime && !goesOn:
		found.did = "A menu came up, with motion in or behind it"
	case p.goal != Paused && !appeared && age > j.window()+settle && (p.goal == Running || !still || !changed) && !j.cueTrue():
		if p.goal == "" {
			return finding{p.prior.State, "The pause button brought up no menu", false}
		}
		return finding{Unsure, "The screen showed no menu going", false}
	case age < patience:
		return finding{}
	case j.restless(t) && !named && (goesOn && !appeared || j.denied() && (goesOn || !appeared)):
		j.cueLies = j.cueTrue()
		found = finding{Running, "The screen went on moving, and no menu came up", true}
	case age < deadline:
		return finding{}
	case !changed && p.prior.State == Paused && wasNamed:
		found.did = "The screen did not change"
	case !changed && (j.denied() || j.cueFalse()):
		found = finding{Running, "The screen did not change, and shows no menu", true}
	case !changed:
		found = finding{Unsure, "The screen was still already, and did not change", false}
	case still:
		found = finding{Unsure, "The screen stopped, but perhaps not for the press", false}
	default:
		found = finding{Unsure, "The screen changed, but kept moving", false}
	}
	if p.goal == Running && found.state == Paused && changed && !named && !covered && p.wasStill == sameScene {
		return finding{Running, "The paused picture gave way to the game", false}
	}
	j.live, j.Marks = end.view, marks{came, !still}
	if found.state != Running && changed && j.goal == Paused {
		j.picture.set(end)
	}
	return found
}

// judgeLeaving says what a press did to a game whose menu was on the screen.
func (j *Judge) judgeLeaving(p *press, t time.Time) finding {
	now, age, edges := j.newest(), j.seen.Sub(p.last), j.Marks.Edges
	gone := !edges.shownIn(now) && len(now.details()) >= few
	if gone && p.left.IsZero() {
		p.left = now.at
	}
	switch {
	case gone && j.sceneIsBack():
		j.Menu = j.Marks // only a pause gives back the scene that it covered
		return finding{Running, "The menu went away, and the scene is back", true}
	case gone && !j.named() && (j.live == nil || t.Sub(p.left) >= slide):
		return finding{Running, "The menu went away", true}
	case p.prior.State != Paused && !gone && age > j.window()+settle:
		return finding{Unsure, "The screen did not go back to the game", false}
	case age < patience:
	case gone && j.named() && !j.restless(t):
		j.Marks.Edges = moved(p.before, now).keptIn(j.at(t.Add(-settle)), now)
		return finding{Paused, "One menu gave way to another", true}
	case gone:
		return finding{Running, "The menu went away", true}
	case edges.likeness(now) > edges.likeness(p.before)-0.1 && j.motion(t, slide).near(edges) < len(edges)/2:
		return finding{Paused, "The menu stayed", true}
	case age >= deadline:
		return finding{Unsure, "The screen did not go back to the game", false}
	}
	return finding{}
}

func (j *Judge) sceneIsBack() bool {
	now := j.newest()
	return j.live != nil && len(arrived(j.live, now)) <= len(j.Marks.Edges)/3 && j.live.details().likeness(now) > 0.4
}
