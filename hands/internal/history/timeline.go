package history

import (
	"slices"
	"sort"
	"time"
)

const (
	// pauseWidth is the play time between the frames on either side of a pause, so that no two share a time.
	pauseWidth = time.Second / 60
	// maxRumbles is over twice the changes of level that haptics can make in a Span.
	maxRumbles = 1 << 13
)

// A timeline is what happened beside the frames: the pauses and the rumble, oldest first.
type timeline struct {
	pauses  []pause
	rumbles []rumble // only ever appended to or shortened from the front, so clones share it
}

// A pause lies strictly between two arrivals. Its end is zero while it lasts.
type pause struct{ from, to time.Time }

type rumble struct {
	at    time.Time
	level float64
}

func (t timeline) clone() timeline { return timeline{slices.Clone(t.pauses), t.rumbles} }

func (t timeline) paused() bool { return len(t.pauses) > 0 && t.pauses[len(t.pauses)-1].to.IsZero() }

func (t *timeline) pause(from time.Time) {
	switch last := len(t.pauses) - 1; {
	case t.paused():
	case last >= 0 && from.Before(t.pauses[last].to): // there was no play in between
		t.pauses[last].to = time.Time{}
	default:
		t.pauses = append(t.pauses, pause{from: from})
	}
}

func (t *timeline) resume(to time.Time) {
	switch last := len(t.pauses) - 1; {
	case !t.paused():
	case to.After(t.pauses[last].from):
		t.pauses[last].to = to
	default: // the game never stopped
		t.pauses = t.pauses[:last]
	}
}

func (t *timeline) rumble(at time.Time, level float64) {
	t.rumbles = append(t.rumbles[max(len(t.rumbles)+1-maxRumbles, 0):], rumble{at, level})
}

// forget drops what has no bearing on the time from since on.
func (t *timeline) forget(since time.Time) {
	for len(t.pauses) > 0 && !t.pauses[0].to.IsZero() && t.pauses[0].to.Before(since) {
		t.pauses = t.pauses[1:]
	}
	for len(t.rumbles) > 1 && t.rumbles[1].at.Before(since) {
		t.rumbles = t.rumbles[1:]
	}
}

// hides reports whether a frame that arrived then belongs to a pause.
func (t timeline) hides(at time.Time) bool {
	return slices.ContainsFunc(t.pauses, func(p pause) bool { return at.After(p.from) && (p.to.IsZero() || at.Before(p.to)) })
}

// played is the time from one moment to another with the pauses cut out. It is negative if to is the earlier.
func (t timeline) played(from, to time.Time) time.Duration {
	if to.Before(from) {
		return -t.played(to, from)
	}
	whole := to.Sub(from)
	played := whole
	for _, p := range t.pauses {
		end := whole
		if !p.to.IsZero() {
			end = min(p.to.Sub(from), whole)
		}
		played -= max(end-max(p.from.Add(pauseWidth).Sub(from), 0), 0)
	}
	return played
}

// strongest is the highest level of rumble over a stretch that ends at a time.
func (t timeline) strongest(to time.Time, stretch time.Duration) (level float64) {
	after := sort.Search(len(t.rumbles), func(i int) bool { return t.rumbles[i].at.After(to) })
	for _, r := range slices.Backward(t.rumbles[:after]) {
		if level = max(level, r.level); to.Sub(r.at) >= stretch {
			break
		}
	}
	return level
}
