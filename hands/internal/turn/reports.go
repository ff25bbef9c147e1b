package turn

import (
	"cmp"
	"context"
	"time"

	"oriel/hands/internal/pause"
	"oriel/hands/internal/sight"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	reportAtMostEvery  = 50 * time.Millisecond
	reportAtLeastEvery = 2 * reportAtMostEvery // A long step has no edge to report at, so it is reported this often.

	maxPictures = 64          // So many may be in the making at once.
	leastWait   = time.Second // A picture gets this long, however long the steps took.
)

// reports is what the engine has been told of a turn.
type reports struct {
	ran      wire.Ran // This account was the last to go out.
	heldBack pad.Buttons
	reportAt time.Duration // The next report of progress may go out then. It is zero before the first.

	answered  bool // The end of its steps has been reported.
	lingered  bool // Nothing more is to be said of its program.
	concluded bool // Its Outcome is on its way.

	stopWaiting context.CancelFunc // It ends the wait for the until that comes before a pause.
	waited      wire.Seen          // That wait found this.
}

// Sent does all that can wait until the controller's packet is out.
func (t *turn) Sent(now time.Duration, heldBack pad.Buttons) {
	t.now, t.heldBack = now, t.heldBack|heldBack
	t.stepsSent()
	t.macroSent()
	t.report()
	if t.Pause == nil && t.answered {
		t.conclude()
	}
}

func (t *turn) report() {
	if t.player != nil {
		t.passEvents()
	}
	switch {
	case !t.answered && (t.ending != "" || t.lingering):
		t.answered, t.lingered = true, t.ending != "" || t.Program.Cues == nil && !t.Program.Awaits
		t.r.Report(wire.Event{Ran: t.account(cmp.Or(t.ending, wire.RanDone))})
		if t.effect != nil {
			t.effect.Ended()
		}
		if t.ending == "" && t.Pause != nil {
			t.awaitUntil()
		}
	case !t.lingered && t.ending != "":
		t.lingered = true
		t.r.Report(wire.Event{Ran: t.account(t.ending)})
	case t.stage != over && t.soFarDue():
		t.reportAt = t.now + reportAtMostEvery
		t.r.Report(wire.Event{Ran: t.account("")})
	}
}

// soFarDue holds the first report back until something is on the controller, since an answer waits
// for it.
func (t *turn) soFarDue() bool {
	switch {
	case t.heldBack != t.ran.HeldBack || t.presses != t.ran.Presses:
		return true
	case t.stage != stepping:
		return false
	}
	return t.now >= t.reportAt && (t.reportAt != 0 || !t.player.Waits())
}

func (t *turn) account(ending string) *wire.Ran {
	ran := t.ran
	ran.ID, ran.Ending, ran.HeldBack, ran.Presses = t.ID, ending, t.heldBack, t.presses
	if p := t.player; p != nil {
		ran.Elapsed = cmp.Or(t.endedAt, t.now) - p.start
		ran.Step, ran.Cues, ran.Screen = p.Step(), p.Cues(), t.effect.Screen()
		ran.Round, ran.Rounds = p.Round()
	}
	t.ran = ran
	return &ran
}

// look is the turn's picture, with its wait cut down so that it comes within the caller's time.
// A turn that pauses has its until before that, so the picture does not wait for it again.
func (t *turn) look() wire.Look {
	look := *t.Picture
	if left := t.Within - time.Since(t.arrived); left > 0 {
		look.Timeout = min(look.Timeout, max(left, leastWait))
	}
	if t.effect != nil {
		look.After = t.ID
	}
	if t.effect == nil || t.Pause != nil && t.concluded {
		look.Until, look.UntilCue = "", nil
	}
	return look
}

// awaitUntil ends a program that is to pause once its until has come, or has had its time.
// Blindness ends it too, even if the program reads no cue of its own.
func (t *turn) awaitUntil() {
	look := t.look()
	look.Blank, look.Keep = true, ""
	ctx, cancel := context.WithCancel(t.r.ctx)
	t.stopWaiting = cancel
	go t.r.Sight.Watch(ctx, func(s sight.Sighting) bool {
		if s.Blind {
			t.r.Grip.Call(func() {
				if t.ending == "" {
					t.Part(wire.RanBlind, wire.RanBlind)
				}
			})
		}
		return !s.Blind
	})
	go func() {
		seen := t.r.Sight.See(ctx, look)
		t.r.Grip.Call(func() {
			if t.ending == "" {
				t.waited = seen
				t.player.Finish()
			}
		})
	}()
}

// conclude sends the Outcome once the judge has had its say. The picture is made off the grip's
// goroutine.
func (t *turn) conclude() {
	if t.concluded || t.job != nil {
		return
	}
	t.concluded = true
	outcome, verdict := wire.Outcome{ID: t.ID, Presses: t.presses}, t.verdict
	send := func() {
		verdict.Frame.Release()
		outcome.Pause = t.r.judging.belief()
		if verdict.State != "" {
			outcome.Pause = wire.Pause{State: string(verdict.State), Evidence: verdict.Evidence, Unseen: verdict.Unseen}
		}
		t.r.Report(wire.Event{Outcome: &outcome})
	}
	if t.Picture == nil || t.ending == wire.RanDropped {
		send()
		return
	}
	look, waited, player := t.look(), t.waited, t.player
	toggled := player != nil && t.Program.Held()&t.r.toggles != 0
	go func() {
		outcome.Seen = new(t.r.picture(look, verdict))
		if t.Pause != nil {
			outcome.Seen.TimedOut, outcome.Seen.Cues = waited.TimedOut, waited.Cues
		}
		if player != nil && t.Program.Awaits {
			t.r.Grip.Call(player.Finish)
		}
		if toggled && verdict.State == "" {
			t.r.judging.awaitSettled()
		}
		send()
	}()
}

// picture shows the last live frame of a pause, or without one, waits for what the look asks.
func (r *Runner) picture(look wire.Look, verdict pause.Outcome) wire.Seen {
	defer r.pictures.Add(-1)
	switch {
	case r.pictures.Add(1) > maxPictures:
		return wire.Seen{Failure: &wire.Failure{Code: "too_many_looks", Reason: "64 pictures are already waiting. Look again."}}
	case verdict.Frame.Image == nil:
		return r.Sight.See(r.ctx, look)
	}
	return r.Sight.Show(look, verdict.Frame, verdict.State != pause.Paused)
}
