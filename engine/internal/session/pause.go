package session

import (
	"context"
	"image"
	"time"

	"oriel/engine/internal/changes"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// pausing is what Oriel believes of the game, and the pause macro that is on its way.
type pausing struct {
	paused  bool
	pauseIn *Input

	// Where no cue tells.
	pauseView  *image.YCbCr // the screen once it had settled after the pause
	pauseDoubt PauseDoubt
	cueOffered bool
}

// believe starts afresh, with no pause on its way.
func (p *pausing) believe(paused bool) { *p = pausing{paused: paused, cueOffered: p.cueOffered} }

// lookAndPause takes the picture after an input's steps, and then pauses. It does not depend on a caller who waits.
func (s *Session) lookAndPause(in *Input) {
	defer s.with(func(st *state) { st.markComplete(in) })
	select {
	case <-in.done:
	case <-s.ended:
		return
	}
	if s.Progress(in).Ending == wire.RanDropped {
		return
	}
	if in.picture == nil {
		_, _ = s.Preview(context.Background(), wire.Look{Blank: true, After: in.ID, Timeout: afterTimeout}) // only to wait for the steps to show
		s.readPaused(context.Background(), *in.pausedCue, in.ID)
		return
	}
	look := *in.picture
	look.After, look.Urgent = in.ID, in.pause != nil
	if left := MaxWait - time.Since(in.Began); left > 0 { // so that it comes within the call
		look.Timeout = min(look.Timeout, max(left, afterTimeout))
	}
	seen, err := s.Look(context.Background(), look)
	if in.pause == nil && in.pausedCue != nil { // the steps themselves may have paused or resumed
		s.readPaused(context.Background(), *in.pausedCue, in.ID)
	}
	if in.pause != nil && s.pauseAfter(in) && len(seen.Moments) == 0 { // the game ran on through the tries
		if now, err := s.Look(context.Background(), wire.Look{View: look.View}); err == nil {
			now.Screen, now.TimedOut = seen.Screen, seen.TimedOut
			seen = now
		}
	}
	s.with(func(st *state) {
		if in == st.last || in.Wait { // or nobody can ask for it
			in.seen, in.noPicture = &seen, err
		}
	})
}

// pauseAfter pauses the game after an input, unless it is paused, and reports whether the macro timed out.
func (s *Session) pauseAfter(in *Input) (timedOut bool) {
	var before *image.YCbCr
	switch {
	case s.Progress(in).Ending == wire.RanBlind: // there is nothing to see, and no pause follows
	case in.pausedCue != nil:
		s.readPaused(context.Background(), *in.pausedCue, in.ID)
	default:
		before = s.glimpse(context.Background())
	}
	var pause *Input
	s.with(func(st *state) { pause, in.pausing.PauseFailure = st.sendPause(in) })
	if pause == nil {
		return false
	}
	select {
	case <-pause.done:
	case <-s.ended:
	}
	ending := s.Progress(pause).Ending
	if ending == wire.RanDone && in.pausedCue == nil {
		s.watchPause(pause, before)
	}
	s.with(func(st *state) {
		st.holdBack(in, pause.soFar.HeldBack|st.progress(pause).Ran.HeldBack)
		switch ending {
		case wire.RanDone:
		case wire.RanTimedOut:
			in.pausing.PauseFailure = PauseTimedOut
		default:
			in.pausing.PauseFailure = PauseCutShort
		}
		if ending == wire.RanDone && in.pausedCue == nil && st.pauseDoubt == "" {
			in.pausing.OfferCue, st.cueOffered = !st.cueOffered, true
		}
	})
	return ending == wire.RanTimedOut
}

func (st *state) markComplete(in *Input) {
	close(in.complete)
	st.notify()
}

// sendPause is part of the input that asked for it, so whatever let go of that, or took over from it, forbids it.
func (st *state) sendPause(in *Input) (*Input, PauseFailure) {
	switch ending := in.ran.Ending; {
	case st.paused:
		return nil, ""
	case st.last != in:
		return nil, PauseReplaced
	case ending == wire.RanBlind:
		return nil, PauseBlind
	case st.over() || st.latest != in, ending != wire.RanDone && ending != wire.RanAborted && ending != wire.RanTimedOut:
		return nil, PauseCutShort
	}
	pause, err := st.send(Order{Program: *in.pause, epoch: st.epoch})
	if err != nil {
		return nil, PauseRefused
	}
	st.paused, st.pauseIn = true, pause
	return pause, ""
}

// resumeFor drops the order's resume unless the game is paused, and says what the game will then be.
func (st *state) resumeFor(o *Order) (paused bool) {
	paused = o.GameIs == gamePaused || o.GameIs == "" && st.paused
	if !paused {
		o.Program.Resume = nil
	}
	return paused && o.StayPaused
}

// checkPauses refuses an order whose pause or resume the guards forbid, which its sender may not know to be there.
func (st *state) checkPauses(o Order) error {
	blocked := st.guardsInForce().Blocked
	if resume := (pad.Program{Resume: o.Program.Resume}).Held(); resume&blocked != 0 {
		return macroBlocked(pad.ResumeMacro, resume&blocked)
	}
	if o.pause != nil && o.pause.Held()&blocked != 0 {
		return macroBlocked(pad.PauseMacro, o.pause.Held()&blocked)
	}
	return nil
}

// correctPaused undoes the belief in a pause or a resume that never reached the console, or whose cue never came.
func (st *state) correctPaused(in *Input) {
	ran := in.ran
	failed := ran.Ending == wire.RanDropped || ran.Ending == wire.RanTimedOut
	switch {
	case in == st.pauseIn && failed:
		st.paused = false
	case in == st.pauseIn && ran.Ending != wire.RanDone:
		st.pauseDoubt = PauseUnfinished
	case in.Program.Resume != nil && failed && ran.Finished+ran.Step == 0:
		st.paused = true
	}
}

// awaitPause lets a pause macro finish, since a resume cannot undo half of one.
func (s *Session) awaitPause() {
	var pause *Input
	s.with(func(st *state) { pause = st.pauseIn })
	if pause != nil && !changes.Closed(pause.done) {
		changes.Await(pad.LongestPause, pause.done)
	}
}

func (st *state) pausingOf(in *Input) Pausing {
	p := in.pausing
	switch {
	case in.pause == nil || in.ran == nil || changes.Closed(in.complete):
	case st.over():
		p.PauseFailure = PauseCutShort
	default:
		p.PausePending = true
	}
	return p
}

func (st *state) pause() wire.Pause {
	switch {
	case st.paused && st.pauseDoubt != "":
		return wire.Pause{State: wire.GameUnsure, Evidence: string(st.pauseDoubt)}
	case st.paused:
		return wire.Pause{State: wire.GamePaused}
	}
	return wire.Pause{}
}
