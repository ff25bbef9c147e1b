package cue

import (
	"slices"
	"time"
)

const (
	// SettleTime is how long a view must stand to be collected.
	SettleTime = 100 * time.Millisecond

	flicker   = 0.004                  // A prompt that blinks or bobs in this share of a box is no new view.
	typePause = 600 * time.Millisecond // Text that is being typed out pauses no longer than this.
)

// A Verdict is what to do with the view in a frame.
type Verdict int

const (
	Skip    Verdict = iota
	Add             // It is a new view.
	Replace         // It is the last view again, with more in it.
)

// A Collector picks out each different, settled view of a box.
type Collector struct {
	scene         scene
	resting, kept baseline
	moved, keptAt time.Time
	judged        uint64 // This is the serial of the last frame to get a verdict.
}

// NewCollector makes a Collector for one box.
func NewCollector(box Box) *Collector {
	return &Collector{resting: baseline{box: box}, kept: baseline{box: box}}
}

// See takes the next moment. pressed is when a button last went down, after which more text is a new page.
func (c *Collector) See(m Moment, pressed time.Time) Verdict {
	s := &c.scene
	if !m.Repeat || s.serial == 0 {
		s.show(m.Frame)
		if c.resting.measure(s).value > flicker || c.moved.IsZero() {
			c.resting.take(s)
			c.moved = m.Time
		}
	}
	if m.Time.Sub(c.moved) < SettleTime || c.judged == s.serial {
		return Skip
	}
	c.judged = s.serial
	share := c.kept.measure(s).value
	verdict := Add
	switch {
	case c.keptAt.IsZero():
	case share == 0:
		return Skip
	case share <= flicker && !c.kept.onlyGained(s):
		return Skip
	case share <= flicker, pressed.Before(c.keptAt) && c.moved.Sub(c.keptAt) < typePause && share < 0.5 && c.kept.onlyGained(s):
		verdict = Replace
	}
	c.kept.take(s)
	c.keptAt = m.Time
	return verdict
}

// onlyGained reports whether all that stood out from the baseline's background still does.
func (b *baseline) onlyGained(s *scene) bool {
	const ink = 2 * lumaNoise
	now, _ := b.cellsOf(s)
	ground := slices.Sorted(slices.Values(b.cells.y))[len(b.cells.y)/2]
	for i, old := range b.cells.y {
		if apart(old, ground)-apart(now.y[i], ground) > ink {
			return false
		}
	}
	return true
}
