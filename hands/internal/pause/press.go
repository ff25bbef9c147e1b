package pause

import (
	"time"

	"oriel/hands/video"
)

const (
	patience = time.Second             // a press that has shown nothing for this long did nothing
	deadline = 1500 * time.Millisecond // after this long a press is judged on whatever there is
	slide    = 300 * time.Millisecond  // a menu is given this long to come or go
	silence  = 400 * time.Millisecond  // a longer gap in the frames is no spike of lag

	broad = cells / 10 // edges that move when the camera does, and not when a menu twinkles
)

// A press is one use of the pause or the resume button, whose effect is awaited.
type press struct {
	first, last time.Time // when its buttons went down
	goal        State     // empty if the judge did not order it
	repeated    bool
	prior       Belief
	before      *view // nil until there has been a frame
	hadMenu     bool
	hadCue      bool
	wasStill    bool

	// What the game was doing by itself.
	moving   sketch
	arrivals int // the most new details in a frame

	// Where play may have ended: before the greatest burst of new details, before the latest burst,
	// and before the last frame that moved as the game does.
	best, burst, stop moment
	left              time.Time // when the menu began to go
}

// A moment is a candidate for the last live frame.
type moment struct {
	frame video.Frame
	view  *view
	gap   time.Duration // for which nothing was seen after it
	until time.Time     // the end of the change that followed it
	score int
}

func (m *moment) set(to moment) {
	to.frame = to.frame.Hold()
	m.frame.Release()
	*m = to
}

func (j *Judge) dropPress() {
	if p := j.press; p != nil {
		p.best.frame.Release()
		p.burst.frame.Release()
		p.stop.frame.Release()
	}
	j.press = nil
}

// study notes what the screen was doing up to the last frame that the press cannot have touched.
func (j *Judge) study(p *press) {
	p.before = j.newest()
	p.hadMenu, p.hadCue, p.wasStill = j.Menu.Edges.shownIn(p.before), j.cueTrue(), j.still(j.seen, slide)
	from := j.seen.Add(-slide)
	if from.Before(j.since) {
		from = j.since
	}
	p.moving = moved(j.at(from), p.before)
	for t := j.seen; t.Add(-beat / 2).After(from); t = t.Add(-beat / 2) {
		p.arrivals = max(p.arrivals, len(arrived(j.at(t.Add(-beat/2)), j.at(t))))
	}
}

// follow looks at the step to the newest frame from the one before it.
func (j *Judge) follow(p *press, previous moment) {
	now := j.newest()
	previous.until = now.at
	if len(moved(previous.view, now)) > max(specks, len(p.moving)/8) {
		p.stop.set(previous)
	}
	if count := len(arrived(j.at(now.at.Add(-beat/2)), now)); count >= few+2*p.arrivals {
		if now.at.Sub(p.burst.until) > beat {
			p.burst.set(previous)
		}
		p.burst.until, p.burst.score = now.at, max(p.burst.score, count)
		if p.burst.score >= p.best.score {
			p.best.set(p.burst)
		}
	}
}

// ending is the likeliest last live frame, and the details that came after it and have stayed.
func (j *Judge) ending(p *press, t time.Time) (end moment, came sketch, appeared bool) {
	steady := func(m moment) sketch { return arrived(m.view, j.newest()).keptIn(j.at(t.Add(-settle)), j.newest()) }
	if p.best.view != nil {
		if came = steady(p.best); len(came) >= max(few, p.best.score/4) {
			return p.best, came, true
		}
	}
	if p.stop.view == nil {
		return moment{view: p.before}, nil, false
	}
	return p.stop, steady(p.stop), false
}
