package turn

import (
	"strconv"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/sight"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A player is a pad.Player with its own clock, and with sight reading its cues.
type player struct {
	*pad.Player
	start    time.Duration
	follower *sight.Follower // It is nil for a program without cues.
	arming   cue.Arming
	closed   bool
}

func (t *turn) play(program pad.Program, from pad.State) *player {
	p := &player{Player: program.Play(from), start: t.now}
	if program.Cues != nil {
		p.follower = t.r.Sight.Follow(t.ID, program.Cues, func(readings cue.Readings) {
			t.r.Grip.Feed(t, func(now time.Duration) {
				if !p.closed {
					p.See(now-p.start, readings)
				}
			})
		})
	}
	return p
}

func (t *turn) advance(p *player) (pad.State, pad.Phase) {
	state, next, phase := p.Advance(t.now - p.start)
	if next != pad.Never {
		t.wakeAt(p.start + next)
	}
	if arming := p.Arming(); arming != p.arming {
		p.arming = arming
		p.follower.Set(arming)
	}
	return state, phase
}

func (p *player) close() {
	if p.closed = true; p.follower != nil {
		p.follower.Close()
	}
}

// steps is her own program within a turn: its steps, its keep, hold or until, and its reflexes.
type steps struct {
	player    *player // It is nil until the steps begin.
	effect    *sight.Effect
	lingering bool
	ending    string // It is empty until the program is over, or is known never to begin.
	endedAt   time.Duration

	sent    pad.State // The effect last heard of this state of the controller.
	sentAt  time.Time
	movedIn int // This step was the first to move a control.
}

func (t *turn) startSteps() {
	t.effect = t.r.Sight.Begin(t.Turn)
	if t.Program.Collect != nil {
		t.effect.Collect(*t.Program.Collect)
	}
	from := t.r.held
	if t.presses.Resume > 0 {
		from = pad.State{}
		t.effect.FollowsResume(time.Since(t.pressedAt))
	}
	t.player = t.play(t.Program, from)
}

func (t *turn) advanceSteps() (pad.State, pad.Phase) {
	state, phase := t.advance(t.player)
	switch phase {
	case pad.Running:
		t.wakeAt(t.now + reportAtLeastEvery)
	case pad.Lingering:
		t.lingering = true
	case pad.Over:
		t.stop(string(t.player.Ending()))
		t.afterSteps()
		phase = pad.Lingering // The turn itself may go on.
	}
	return state, phase
}

// stop disarms her program for good. Its first ending stands.
func (t *turn) stop(ending string) {
	if t.ending != "" {
		return
	}
	t.ending, t.endedAt = ending, t.now
	t.abandonResume()
	if t.player != nil {
		t.player.close()
	}
	if t.stopWaiting != nil {
		t.stopWaiting()
	}
}

// stepsSent tells sight and the judge what her program has done to the controller.
func (t *turn) stepsSent() {
	was, wasAt := t.sent, t.sentAt
	t.sent, t.sentAt = t.r.held, t.r.changedAt
	if t.stage != stepping {
		return
	}
	now := t.sent
	if t.presses.Resume > 0 && t.movedIn == 0 { // The end of the resume's press is no move of hers.
		resume := t.Resume.Held() &^ t.Program.Held()
		was.Buttons, now.Buttons = was.Buttons&^resume, now.Buttons&^resume
	}
	switch step := t.player.Step(); {
	case now == was || t.answered:
	case t.movedIn == 0:
		t.movedIn = max(step, 1)
		t.effect.Moved(t.sentAt, wasAt)
	case step != t.movedIn && now != pad.State{}:
		t.effect.Stepped(t.sentAt)
	}
	if down := now.Held() &^ was.Held(); down != 0 {
		t.effect.Pressed(t.sentAt)
		t.r.touched(down)
	}
}

// passEvents gives snaps to sight, and all else that the program came across to the engine.
func (t *turn) passEvents() {
	for _, event := range t.player.TakeEvents() {
		label := "step " + strconv.Itoa(event.Step)
		switch {
		case event.Kind != pad.Snapped:
			t.r.Report(wire.Event{Fired: &wire.Fired{ID: t.ID, Event: event}})
		case event.Round != "":
			t.effect.Snap(label + " round " + event.Round)
		default:
			t.effect.Snap(label)
		}
	}
}
