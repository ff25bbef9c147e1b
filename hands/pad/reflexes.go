package pad

import "time"

// reflexes runs at most one reflex at a time. One that is earlier in the list cuts in on a later one.
type reflexes struct {
	list   []Response
	senses *senses
	note   func(Event)

	fired   [MaxReflexes]int
	ready   [MaxReflexes]time.Duration
	running int // its place in list, while there is a track
	track   *track
}

func (r *reflexes) arm() {
	for i, reflex := range r.list {
		r.senses.arm(reflex.When, part(i+1), "")
	}
}

// see starts the first reflex that a new frame calls for, on a controller in the given state.
func (r *reflexes) see(from State, now time.Duration) {
	if r.track != nil {
		r.track.see(now)
		r.pass(now)
	}
	for i, reflex := range r.list {
		if r.track != nil && i >= r.running {
			return
		}
		if now < r.ready[i] || !r.senses.holds(reflex.When) {
			continue
		}
		r.end(now)
		r.note(Event{Kind: ReflexFired, Cue: reflex.When, Reflex: i + 1})
		r.fired[i]++
		r.running, r.ready[i], r.track = i, now+oneFrame, &track{senses: r.senses, note: r.note, in: part(i + 1)}
		r.track.start(reflex.Moves, from, now)
		r.track.liftFirst(now)
	}
}

func (r *reflexes) pass(now time.Duration) {
	if r.track == nil {
		return
	}
	r.track.pass(now)
	if r.track.over {
		r.end(now)
	}
}

// end asks the running reflex's cue afresh, so that one change on the screen fires it once.
func (r *reflexes) end(now time.Duration) {
	if r.track == nil {
		return
	}
	reflex := r.list[r.running]
	r.track.stop()
	r.track, r.ready[r.running] = nil, max(r.ready[r.running], now+reflex.Cooldown)
	r.senses.disarm(reflex.When)
	if reflex.Times == 0 || r.fired[r.running] < reflex.Times {
		r.senses.arm(reflex.When, part(r.running+1), "")
	}
}

// over lays the running reflex over the sequence's state and its next change.
func (r *reflexes) over(state State, next, now time.Duration) (State, time.Duration) {
	if r.track == nil {
		return state, next
	}
	top, change := r.track.state(now)
	if r.track.started { // before that it may yet turn out to have nothing to do
		state = state.under(top, r.list[r.running].Controls)
	}
	return state, min(next, change)
}
