package video

import (
	"slices"
	"time"
)

// A Change is what the screen did after a Mark. The values are those of the pipe's Screen fields.
type Change string

const (
	Changed   Change = "changed"   // by more than the scene was already moving
	Unchanged Change = "unchanged" // apart from small animations that were running before
	Unknown   Change = "unknown"   // too much was moving, video was lost, or there is no frame to compare
)

const (
	stillAfter   = 500 * time.Millisecond
	settledAfter = 250 * time.Millisecond
	warmUp       = 200 * time.Millisecond // of watching, before a change can be told from what was going on
	inFlight     = 300 * time.Millisecond // an input's effect may be on its way for this long
	answerWithin = time.Second            // a later change is not put down to the input when learning the scene
	openMarks    = 32
)

// Motion watches frames and tells when they change. It judges each region against
// what that part of the picture was doing, so a cursor's step shows beside an animation.
// The zero value is ready, and one goroutine at a time may use it.
type Motion struct {
	Calm
	grid    grid
	regions []region
	moves   []move // of the frame in hand
	marks   []*Mark
	pressed time.Time // of the last press, until a change has answered it

	began   time.Time     // the first frame's arrival, from which the durations count
	now     time.Duration // the last frame's arrival
	damaged bool          // the last frame was
	crowded time.Duration // until when too much has been moving to call the screen unchanged
}

// Calm says how long the picture has been at rest. A copy goes on counting from the last frame that it knew.
// Its times are the clock's, since a frame may be observed well after it arrived.
type Calm struct{ moved, agitated time.Time }

// A move is one region's motion in one frame.
type move struct {
	region int
	energy int32
	around surroundings
}

// A Mark is a moment from which change is judged.
type Mark struct {
	at      time.Time
	change  Change
	first   time.Time // of the changed frame
	decided bool      // later frames can tell no more
}

// Mark notes that an input was sent. Only the newest 32 undecided marks are followed; older ones become Unknown.
func (m *Motion) Mark(at time.Time) *Mark {
	mark := &Mark{at: at, change: Unchanged}
	if m.regions == nil || m.damaged {
		mark.giveUp()
		return mark
	}
	if at.Sub(m.began) < m.crowded {
		mark.change = Unknown
	}
	if len(m.marks) == openMarks {
		m.marks[0].giveUp()
		m.marks = slices.Delete(m.marks, 0, 1)
	}
	m.marks = append(m.marks, mark)
	return mark
}

// Pressed notes a press, whether or not it has a Mark. One sudden change soon after is put
// down to it, so that a walk through a menu is not learned as the scene moving by itself.
func (m *Motion) Pressed(at time.Time) {
	m.pressed = at
}

// Since says what the screen has done since a mark, as far as has been seen.
// With Changed, which is final, it gives the arrival of the first changed frame.
func (m *Motion) Since(mark *Mark) (Change, time.Time) {
	return mark.change, mark.first
}

// Still reports whether nothing at all has moved for half a second.
func (c Calm) Still() bool {
	return !c.moved.IsZero() && time.Since(c.moved) >= stillAfter
}

// Settled reports whether nothing but small idle animation has moved for a quarter of a second.
// That also holds before an input's effect has arrived, so wait for the change first.
func (c Calm) Settled() bool {
	return !c.moved.IsZero() && time.Since(c.agitated) >= settledAfter
}

// Observe takes the next frame, and reports whether anything in it moved. It does not keep the pixels.
func (m *Motion) Observe(f Frame) (moved bool) {
	fresh := m.regions == nil || f.Image.Rect.Size() != m.grid.size
	if fresh {
		m.grid = newGrid(f.Image.Rect.Size())
		m.regions = make([]region, len(m.grid.energy))
		m.began, m.now, m.crowded = f.Arrived, 0, 0
	}
	m.grid.measure(planesOf(f.Image))
	m.advance(max(f.Arrived.Sub(m.began), m.now))

	// Damage, and its repair, change the picture but not the scene.
	blind := fresh || f.Damaged || m.damaged
	m.damaged = f.Damaged
	if blind {
		m.moved, m.agitated = time.Now(), time.Now()
		for _, mark := range m.marks {
			mark.giveUp()
		}
	} else {
		m.judge(f.Arrived)
	}
	m.marks = slices.DeleteFunc(m.marks, func(mark *Mark) bool { return mark.decided })
	return !blind && len(m.moves) > 0
}

func (m *Motion) advance(now time.Duration) {
	if now/habitSlot != m.now/habitSlot {
		for i := range m.regions {
			m.regions[i].forget(m.now, now)
		}
	}
	m.now = now
}

// A finding sums up one frame's moves.
type finding struct {
	sudden   bool // some region moved far more than its surroundings had been
	clear    bool // and not where such things happen by themselves
	unusual  bool // some region moved beyond habit, perhaps carrying on from the frame before
	straying bool // something moved where it has no habit of moving
	crowded  bool
	cut      bool // much of the picture changed at once, after a calm
}

func (m *Motion) survey() (found finding) {
	m.moves = m.moves[:0]
	sudden, abrupt := 0, 0
	for i, energy := range m.grid.energy {
		if energy == 0 {
			continue
		}
		s := m.around(i, m.now)
		m.moves = append(m.moves, move{i, energy, s})
		found.straying = found.straying || m.regions[i].habit == 0
		if exceeds(energy, s.echo) {
			abrupt++
		}
		if exceeds(energy, s.habit) {
			found.unusual = true
			if exceeds(energy, s.echo) {
				sudden++
				found.clear = found.clear || exceeds(energy, s.stray)
			}
		}
	}
	found.sudden, found.crowded, found.cut = sudden > 0, len(m.moves) > len(m.regions)/4, abrupt > len(m.regions)/4
	// In a scene where things keep popping up, or much is moving, only a change of much of the picture stands out.
	if found.clear && (m.now < m.crowded || m.erratic()) {
		found.clear = sudden > len(m.regions)/4
	}
	return found
}

func (m *Motion) judge(arrived time.Time) {
	found := m.survey()
	if len(m.moves) == 0 {
		return
	}
	m.moved = time.Now()
	if found.unusual || found.crowded {
		m.agitated = m.moved
	}
	answer := m.tellMarks(found, arrived)
	// A cut counts even where cuts have become a habit, or a steady walk through menus would keep that habit alive.
	if (found.sudden || found.cut) && arrived.Sub(m.pressed) < answerWithin {
		answer, m.pressed = true, time.Time{}
	}
	if found.crowded && !answer {
		m.crowded = m.now + echoHold
	}
	for _, mv := range m.moves {
		if answer && found.cut {
			mv.around.habit = 0
		}
		m.regions[mv.region].remember(mv.energy, mv.around, m.now, answer)
	}
}

// tellMarks applies a frame's finding to the marks before it, and reports whether the frame answers one of them.
func (m *Motion) tellMarks(found finding, arrived time.Time) (answer bool) {
	contested := false // an earlier input may be the cause
	for _, mark := range m.marks {
		age := arrived.Sub(mark.at)
		switch {
		case age <= 0:
		case found.clear && !contested && mark.at.Sub(m.began) >= warmUp:
			mark.change, mark.first, mark.decided = Changed, arrived, true
			contested = age < inFlight
			answer = answer || age < answerWithin
		case found.clear:
			mark.giveUp()
		case found.unusual || found.straying || found.crowded:
			mark.change = Unknown
		}
	}
	return answer
}

func (mark *Mark) giveUp() { mark.change, mark.decided = Unknown, true }
