package session

import (
	"cmp"
	"slices"
	"time"

	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	keptLines  = 5
	keptMoves  = 32
	keptHidden = 100 // So many hidden lines are remembered. An older one could be said on air again.
)

// A Caption is something said that may go on air.
type Caption struct {
	ID   int64
	Text string
	Said time.Duration // It is a reading of the session's clock.
}

// Moves are the controller's last states, so that whoever looks only now and then misses no tap.
type Moves struct {
	Count int
	last  [keptMoves]pad.State
}

// Since lists the states that came after the first count, as far as they are kept.
func (m *Moves) Since(count int) (states []pad.State) {
	for i := max(count, m.Count-keptMoves, 0); i < m.Count; i++ {
		states = append(states, m.last[i%keptMoves])
	}
	return states
}

// Held is the newest state.
func (m *Moves) Held() pad.State { return m.last[(m.Count+keptMoves-1)%keptMoves] }

// An Audience is what a session keeps for those who watch.
type Audience struct {
	Previous, Line Caption // The agent said these last. One that was hidden is empty.
	Coaching       Caption // The owner said this last in the session, unless it was hidden or withdrawn.
	Moves          Moves
}

// A Line is one thing that the agent said to the audience.
type Line struct {
	At   store.Time
	Text string
}

// A Reflex is the last one that fired.
type Reflex struct {
	At    time.Time
	What  string
	Cue   string // It is empty if the cue has no name.
	Count int    // So many reflexes have fired in the session.
}

// A Show is what the audience can know of the agent's mind. Nobody changes its slices.
type Show struct {
	Goal       string     `json:"goal,omitempty"`
	Lines      []Line     `json:"-"` // Only the last few are kept, and the oldest comes first.
	Marks      []cue.Mark `json:"-"` // These cues are being read, and have their live values.
	Reflex     Reflex     `json:"-"`
	AnsweredAt time.Time  `json:"-"` // An agent's call last returned then. It is zero before the first.
}

// A Broadcast owns what a session shows to those who watch. None of it bears on play.
type Broadcast struct {
	slot *Slot

	lock
	show     Show
	markedBy uint64 // show.Marks belong to this turn.
	aired    Audience
	captions int64
	hidden   []string // These lines are kept as text.Fold gives them.
}

func (b *Broadcast) change(do func()) {
	b.locked(do)
	b.slot.Changes.Notify()
}

// Audience reads what may go on air.
func (b *Broadcast) Audience() (aired Audience) {
	b.locked(func() { aired = b.aired })
	return aired
}

func (b *Broadcast) showMove(state pad.State) {
	b.locked(func() {
		if m := &b.aired.Moves; state != m.Held() {
			m.last[m.Count%keptMoves] = state
			m.Count++
		}
	})
}

// showMarks keeps the last word of a program that was taken over from wiping out its successor's cues.
func (b *Broadcast) showMarks(live wire.Live) {
	b.change(func() {
		if len(live.Marks) > 0 || live.Input == b.markedBy {
			b.show.Marks, b.markedBy = live.Marks, live.Input
		}
	})
}

func (b *Broadcast) showReflex(reflex *Reflex) {
	if reflex != nil {
		b.change(func() {
			reflex.Count = b.show.Reflex.Count + 1
			b.show.Reflex = *reflex
		})
	}
}

// say airs a line of the agent's. Agents repeat themselves, so one that was hidden stays hidden.
func (b *Broadcast) say(line, goal string) {
	b.change(func() {
		if b.show.Goal = cmp.Or(goal, b.show.Goal); line == "" {
			return
		}
		b.show.Lines = slices.Concat(b.show.Lines[max(len(b.show.Lines)-keptLines+1, 0):], []Line{{store.Now(), line}})
		switch {
		case slices.Contains(b.hidden, text.Fold(line)):
		case line == b.aired.Line.Text:
			b.aired.Line.Said = b.slot.Clock()
		default:
			b.captions++
			b.aired.Previous, b.aired.Line = b.aired.Line, Caption{b.captions, line, b.slot.Clock()}
		}
	})
}

// Answered notes that an agent's call has returned.
func (b *Broadcast) Answered() { b.change(func() { b.show.AnsweredAt = time.Now() }) }

// Coach airs the owner's coaching.
func (b *Broadcast) Coach(id int64, message string) {
	b.change(func() { b.aired.Coaching = Caption{id, text.Line(message), b.slot.Clock()} })
}

// WithdrawCoaching takes that message off the air, if it is on.
func (b *Broadcast) WithdrawCoaching(id int64) {
	b.locked(func() {
		if b.aired.Coaching.ID == id {
			b.aired.Coaching = Caption{}
		}
	})
}

// HideCaptions takes all that has been said off the air, and returns the last of it, if any. The
// line before goes too, so a press that comes just after a new line still hides the one it meant.
func (b *Broadcast) HideCaptions() (last string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range []Caption{b.aired.Coaching, b.aired.Previous, b.aired.Line} {
		if c.Text != "" {
			last = c.Text
			b.hidden = append(b.hidden[max(len(b.hidden)-keptHidden+1, 0):], text.Fold(c.Text))
		}
	}
	b.aired = Audience{Moves: b.aired.Moves}
	return last
}
