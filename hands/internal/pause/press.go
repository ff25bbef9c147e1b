package pause

import (
	"slices"
	"time"

	"oriel/hands/video"
)

// A press is one use of the pause or the resume button, whose effect is awaited.
type press struct {
	first, last time.Time // Its buttons went down between these.
	goal        State     // It is empty if the judge did not order the press.
	repeated    bool
	prior       Belief

	// These say what the screen was doing by itself. They are set once before is.
	before          *view
	hadMenu, hadCue bool
	moving          int    // So many edges moved lately.
	haunts          sketch // Things have moved in these places.
	arrivals        int    // A frame usually brings so many new details.

	// Play may have ended before the greatest burst of new details, before the latest burst,
	// or before the last frame that moved as the game does.
	best, burst, stop moment

	swept time.Time // The camera swept without a break until then.
	ranOn bool      // The camera went on sweeping behind the known menu.
	left  time.Time // The marks were first missed then.
}

// A moment is a candidate for the last live frame. It holds its frame.
type moment struct {
	frame video.Frame
	view  *view
	seen  time.Time     // It was last on the screen then.
	gap   time.Duration // Nothing was seen for this long after that.
	until time.Time     // The change that followed it lasted until then.
	score int           // One frame of that change brought so many details.
	dims  bool          // The change began with a dimming.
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
	p.swept = j.seen
	played := j.seen.Sub(j.resumed)
	p.before, p.hadMenu, p.hadCue = j.newest(), j.shows(j.Menu), j.cueTrue()
	p.moving, p.haunts = len(j.motion(j.seen, min(played, slide))), j.motion(j.seen, min(played, patience))
	counts := []int{0}
	for ago := beat / 2; ago < min(played, slide); ago += beat / 2 {
		counts = append(counts, len(arrived(j.at(j.seen.Add(-ago)), j.at(j.seen.Add(beat/2-ago)))))
	}
	slices.Sort(counts)
	p.arrivals = counts[len(counts)*2/3]
}

// follow looks at the step from the previous frame to the newest.
func (j *Judge) follow(p *press, previous moment) {
	now := j.newest()
	previous.until = now.at
	step := len(moved(previous.view, now))
	if step > min(max(specks, p.moving/8), small) {
		p.stop.set(previous)
	}
	// While the camera goes on sweeping, whatever came was scenery.
	if min(step, p.moving) > len(p.before.details())/2 && now.at.Sub(p.swept) <= beat {
		p.swept = now.at
		p.best.set(moment{})
		p.burst.set(moment{})
		p.ranOn = p.ranOn || j.Menu.Edges.shownIn(previous.view) && j.shows(j.Menu)
	}
	ago := func(d time.Duration) *view { return j.at(now.at.Add(-min(d, now.at.Sub(p.before.at)))) }
	count, dims, lull := len(arrived(ago(beat/2), now)), dimmed(ago(beat), now), now.at.Sub(p.burst.until)
	// A burst is a run of frames that bring about as much as each other, or a dimming and its sequel.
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
