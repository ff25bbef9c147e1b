package engine

import (
	"context"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	// completeLimit is how much longer than MaxWait steps that are over may take to give their picture and to pause.
	completeLimit = 5 * time.Second
	// lastWordLimit is how long an answer waits to learn where the end of the session cut its steps.
	lastWordLimit = 300 * time.Millisecond
)

// An inputAnswer gathers what the sender of an input is told about it.
type inputAnswer struct {
	e       *Engine
	by      Actor
	session *session.Session
	sent    *session.Input

	earlier     *session.Progress
	interrupted bool        // by coaching
	said        wording.Run // in the last answer
}

// started answers for an input that has just been sent.
func (e *Engine) started(by Actor, s *session.Session, sent *session.Input) Result {
	r := inputAnswer{e: e, by: by, session: s, sent: sent, earlier: s.News().Earlier(sent)}
	return r.answer(s.Progress(sent), nil, nil)
}

// atOnce completes the answer of started for a caller who does not wait for the steps.
func (e *Engine) atOnce(ctx context.Context, by Actor, s *session.Session, sent *session.Input, started Result) (Result, error) {
	r := inputAnswer{e: e, by: by, session: s, sent: sent}
	if err := r.dropped(); err != nil || !sent.LookNow {
		return started, err
	}
	seen, err := e.see(ctx, s, wire.Look{View: sent.View}, true)
	r.earlier = s.News().Earlier(sent)
	return r.answer(s.Progress(sent), seen, err), nil
}

func (r *inputAnswer) dropped() error {
	if r.session.Progress(r.sent).Ending != wire.RanDropped {
		return nil
	}
	r.session.News().Tell(r.sent)
	return session.InputDropped()
}

// follow waits for the steps, their picture and their pause, or for coaching that is newer than a message.
func (e *Engine) follow(ctx context.Context, by Actor, s *session.Session, sent *session.Input, coached int64) (Result, error) {
	r := &inputAnswer{e: e, by: by, session: s, sent: sent}
	over := func() bool { return changes.Closed(r.sent.Complete()) || changes.Closed(r.session.Ended()) }
	r.e.changes.Until(ctx, session.MaxWait-time.Since(r.sent.Began), func() bool {
		r.interrupted = !over() && r.e.knownTo(r.by).Coaching > coached
		return r.interrupted || over()
	})
	switch {
	case changes.Closed(r.session.Ended()):
		changes.Await(lastWordLimit, r.sent.Done(), r.sent.Complete())
	case changes.Closed(r.sent.Done()) && (!r.interrupted || r.sent.Until == nil):
		r.interrupted = false
		r.e.changes.Until(ctx, max(completeLimit, session.MaxWait-time.Since(r.sent.Began)), over)
	}
	if err := r.dropped(); err != nil {
		return Result{}, err
	}
	r.earlier = r.session.News().Earlier(r.sent)
	return r.tell(ctx, true), nil
}

// tell answers with all that is known of the input. With soFar, steps that are still running give a picture too.
// The steps ran, so a picture that cannot be had refuses nothing: the answer says why there is none.
func (r *inputAnswer) tell(ctx context.Context, soFar bool) Result {
	progress := r.session.News().Tell(r.sent)
	switch {
	case progress.NoPicture != nil:
		return r.answer(progress, nil, progress.NoPicture)
	case progress.Seen != nil:
		return r.answer(progress, r.e.seenOf(r.session, *progress.Seen, true), nil)
	case soFar && r.sent.Look:
		seen, err := r.e.see(ctx, r.session, wire.Look{View: r.sent.View, After: r.sent.ID, SoFar: true}, true)
		return r.answer(progress, seen, err)
	}
	return r.answer(progress, nil, nil)
}

// answer makes the answer to an input, with its one status line.
func (r *inputAnswer) answer(progress session.Progress, seen *seen, noPicture error) Result {
	view := r.session.View()
	said := wording.Played{
		Run: progress.Run, Screen: progress.Ran.Screen, Now: view.Now,
		Pausing: progress.Pausing, Interrupted: r.interrupted, Waits: r.sent.Wait,
	}
	r.said = said.Run
	data := &info.Played{
		Session: record.ID(view.ID), Ending: said.Ending, RanMS: said.Elapsed.Milliseconds(), Step: said.Step, Round: said.Round, Rounds: said.Rounds,
		Paused: view.Pause.State == wire.GamePaused, Pause: info.PauseOf(view.Pause),
		Pad: view.Held.Step(), LatencyMS: progress.LatencyMS, SecondsLeft: int(view.Left.Seconds()), Report: progress.Report.Short(),
	}
	result := Result{ID: data.Session, Data: data}
	switch {
	case view.End != nil && (said.Ending != wire.RanDone || said.PauseFailure != ""):
		said.End = new(view.End.Why())
		data.Ending, data.Pad, data.SecondsLeft, data.LastEnd = code.SessionEnded, pad.Step{}, 0, view.End
	case said.Ending == wording.StillRunning:
		data.RemainingMS = max(said.Length-said.Elapsed, 0).Milliseconds()
	}
	if r.interrupted {
		data.Woke = presence.WokeByDad
	}
	if before := r.earlier; before != nil {
		said.HeldBackBefore = before.Report.HeldBack
		data.Earlier = &info.Earlier{Ending: before.Ending, RanMS: before.Elapsed.Milliseconds(), Report: before.Report.Short()}
	}
	if view.Unconfirmed {
		data.Release = store.Unconfirmed
	}
	if seen != nil {
		said.Sight, data.Sight, result.Image = &seen.Sight, &seen.Sight, seen.image
		if r.sent.Until != nil && len(seen.cues) == 1 {
			data.Cue = session.RangeOf(r.sent.Until.String(), seen.cues[0])
		}
		if seen.screen != "" {
			said.Screen = seen.screen
		}
	} else if noPicture != nil {
		data.NoPicture = new(code.Explain(noPicture, text.Reader{}))
		said.NoPicture = data.NoPicture.Code
	}
	data.Screen, result.Summary = said.Screen, said.Summary().For(r.e.reader(r.by))
	return result
}
