package pause

import (
	"slices"
	"time"

	"oriel/hands/video"
)

const (
	patience = time.Second             // a press that has shown nothing for this long did nothing
	deadline = 1500 * time.Millisecond // after this long a press is judged on whatever there is
	slide    = 300 * time.Millisecond  // a menu is given this long to come or go
	silence  = 400 * time.Millisecond  // a longer gap in the frames is no spike of lag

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

	// What the game was doing by itself.
	moving   int    // how many edges moved lately
	haunts   sketch // where things have moved
	arrivals int    // how many new details a frame usually brings

	// Where play may have ended: before the greatest burst of new details, before the latest burst,
	// and before the last frame that moved as the game does.
	best, burst, stop moment
	ranOn             bool      // the camera went on sweeping behind the known menu
	left              time.Time // when the menu began to go
}

// A moment is a candidate for the last live frame.
type moment struct {
	frame video.Frame
	view  *view
	seen  time.Time     // when it was last on the screen
	gap   time.Duration // for which nothing was seen after it
	until time.Time     // the end of the change that followed it
	score int
	dims  bool
}

func (s *screen) present() moment { return moment{frame: s.frame, view: s.newest(), seen: s.seen} }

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
	p.hadMenu, p.hadCue = j.shows(j.Menu), j.cueTrue()
	played := j.seen.Sub(j.since)
	from := j.seen.Add(-min(played, slide))
	p.moving, p.haunts = len(moved(j.at(from), p.before)), j.motion(j.seen, min(played, patience))
	counts := []int{0}
	for t := j.seen; t.Add(-beat / 2).After(from); t = t.Add(-beat / 2) {
		counts = append(counts, len(arrived(j.at(t.Add(-beat/2)), j.at(t))))
	}
	slices.Sort(counts)
	p.arrivals = counts[len(counts)*2/3]
}

// follow looks at the step to the newest frame from the one before it.
func (j *Judge) follow(p *press, previous moment) {
	now := j.newest()
	previous.until = now.at
	step := len(moved(previous.view, now))
	if step > min(max(specks, p.moving/8), small) {
		p.stop.set(previous)
	}
	if min(step, p.moving) > len(p.before.details())/2 { // The camera is still sweeping, so whatever came was scenery.
		p.best.set(moment{})
		p.burst.set(moment{})
		p.ranOn = p.ranOn || j.Menu.Edges.shownIn(previous.view) && j.shows(j.Menu)
	}
	ago := func(d time.Duration) *view { return j.at(now.at.Add(-min(d, now.at.Sub(p.before.at)))) }
	count, dims, lull := len(arrived(ago(beat/2), now)), dimmed(ago(beat), now), now.at.Sub(p.burst.until)
	// A burst is a run of frames that bring about as much as each other, or a dimming and what follows it.
	switch burst := &p.burst; {
	case count < few+2*p.arrivals && !dims:
		return
	case burst.dims && lull <= slide:
	case dims || lull > settle || count > 4*burst.score || count > 2*burst.score && lull > beat/2:
		burst.set(previous)
		burst.dims = dims
	case count < burst.score/4:
		return
	}
	p.burst.until, p.burst.score = now.at, max(p.burst.score, count)
	if p.burst.score >= p.best.score || p.burst.dims && !p.best.dims {
		p.best.set(p.burst)
	}
}
