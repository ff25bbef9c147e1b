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

	// What the screen was doing by itself is no effect of the press, so study notes it first.
	before          *view
	hadMenu, hadCue bool
	moving          int    // So many edges moved lately.
	motion          sketch // Things moved in these places over the last second.
	arrivals        int    // A frame usually brings so many new details.

	// Play may have ended before the greatest burst of new details, before the latest burst,
	// or before the last frame that moved as the game does.
	best, burst, stop moment

	swept time.Time // The camera swept without a break until then.
	hasty bool      // The marks went before the press could have shown.
	ranOn bool      // The camera went on sweeping behind the known menu.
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
// It looks no further back than the last resume, whose own change was no play.
func (j *Judge) study(p *press) {
	played := j.seen.Sub(j.resumed)
	p.before, p.swept, p.hadMenu, p.hadCue = j.newest(), j.seen, j.shows(j.Menu), j.cueTrue()
	p.moving, p.motion = len(j.motion(j.seen, min(played, slide))), j.motion(j.seen, min(played, patience))
	counts := []int{0}
	for ago := beat / 2; ago < min(played, slide); ago += beat / 2 {
		counts = append(counts, len(arrived(j.at(j.seen.Add(-ago)), j.at(j.seen.Add(beat/2-ago)))))
	}
	slices.Sort(counts)
	p.arrivals = counts[len(counts)*2/3]
}

// follow looks at the step from the previous frame to the newest, for the moment at which play ended.
func (j *Judge) follow(p *press, previous moment) {
	now, burst := j.newest(), &p.burst
	previous.until = now.at
	step := len(moved(previous.view, now))
	if step > min(max(specks, p.moving/8), small) {
		p.stop.set(previous)
	}
	// While the camera goes on sweeping, whatever came was scenery.
	if min(step, p.moving) > len(p.before.details())/2 && now.at.Sub(p.swept) <= beat {
		p.swept = now.at
		p.best.set(moment{})
		burst.set(moment{})
		p.ranOn = p.ranOn || j.Menu.Edges.shownIn(previous.view)
	}
	ago := func(d time.Duration) *view { return j.at(now.at.Add(-min(d, now.at.Sub(p.before.at)))) }
	count, dims, lull := len(arrived(ago(beat/2), now)), dimmed(ago(beat), now), now.at.Sub(burst.until)
	// A menu may fade or slide in over several frames, and they make one burst.
	switch {
	case count < few+2*p.arrivals && !dims: // The game brings that much by itself.
		return
	case burst.dims && lull <= slide: // A dimming and the menu that follows it belong together.
	case dims || lull > settle || count > 2*burst.score: // A new burst begins.
		burst.set(previous)
		burst.dims = dims
	case count < burst.score/4: // The burst is over, and something small moves behind it.
		return
	}
	burst.until, burst.score = now.at, max(burst.score, count)
	if burst.score >= p.best.score {
		p.best.set(*burst)
	}
}
