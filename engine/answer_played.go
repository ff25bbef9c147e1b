package engine

import (
	"cmp"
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
	"oriel/hands/pad"
	"oriel/hands/wire"
)

const (
	// completeLimit is how far past MaxWait an answer waits for the pause and picture of finished steps.
	completeLimit = 5 * time.Second
	// lastWordLimit is how long an answer waits to learn where the end of the session cut its steps.
	lastWordLimit = 300 * time.Millisecond
)

// answerSoFar answers with what is known of the input now, and leaves its news untold.
func (r *playCall) answerSoFar(seen *seen, noPicture error) Result {
	r.earlier = r.session.Turns.Earlier(r.sent)
	return r.answer(r.session.Turns.Progress(r.sent), seen, noPicture)
}

// follow waits for the steps, their picture and their pause, or for coaching that is newer than a message.
func (r *playCall) follow(ctx context.Context, coached int64) {
	s, sent := r.session, r.sent
	over := func() bool { // A pause that waits for the link is left to a later wait.
		return changes.Closed(sent.Complete) || changes.Closed(s.Ended()) || changes.Closed(sent.Done) && s.View().Redialing
	}
	r.e.changes.Until(ctx, session.MaxWait-time.Since(sent.Began), func() bool {
		r.interrupted = !over() && r.e.knownTo(r.by).Coaching > coached
		return r.interrupted || over()
	})
	switch {
	case changes.Closed(s.Ended()):
		changes.Await(lastWordLimit, sent.Done, sent.Complete)
	case changes.Closed(sent.Done) && (!r.interrupted || sent.Until == nil):
		r.interrupted = false
		r.e.changes.Until(ctx, max(completeLimit, session.MaxWait-time.Since(sent.Began)), over)
	}
	r.earlier = s.Turns.Earlier(sent)
}

// tell answers with all that is known of the input. With soFar, running steps give a picture too.
// A missing picture is no refusal, since the steps ran: the answer says why there is none.
func (r *playCall) tell(ctx context.Context, soFar bool) Result {
	progress := r.session.Turns.Tell(r.sent)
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
func (r *playCall) answer(progress session.Progress, seen *seen, noPicture error) Result {
	view, said := r.session.View(), account{progress}
	if said.beginning() {
		view.Held = pad.State{}
	} else if said.Presses.Resume > 0 && said.Ending != wire.RanTakenOver {
		// The last press of the resume may overlap her first steps.
		view.Held.Buttons &= r.sent.Buttons()
	}
	r.said = said
	data := &info.Played{
		Session: record.ID(view.ID), Ending: said.Ending, RanMS: said.Elapsed.Milliseconds(),
		Step: said.Step, Round: said.Round, Rounds: said.Rounds, Screen: said.Screen,
		Paused: view.Pause.State == wire.GamePaused, Pause: info.PauseOf(view),
		Pad: view.Held.Step(), LatencyMS: said.LatencyMS, SecondsLeft: int(view.Left.Seconds()), Report: said.Report.Short(),
		Woke: text.When(r.interrupted, presence.WokeByDad), Release: text.When(view.Unconfirmed, store.Unconfirmed),
	}
	result := Result{ID: data.Session, Data: data}
	if before := r.earlier; before != nil {
		data.Earlier = &info.Earlier{Ending: before.Ending, RanMS: before.Elapsed.Milliseconds(), Report: before.Report.Short()}
		data.Earlier.Game = text.When(before.Presses.Late != "", before.Pause.State)
	}
	if seen != nil {
		data.Sight, data.Screen, result.Image = &seen.Sight, cmp.Or(seen.screen, data.Screen), seen.image
		data.BeforePause = said.Seen != nil && said.Seen.Paused && data.Paused
		if r.sent.Until != nil && len(seen.cues) == 1 {
			data.Cue = session.RangeOf(r.sent.Until.String(), seen.cues[0])
		}
	} else if noPicture != nil {
		data.NoPicture = new(code.Explain(noPicture, text.Reader{}))
	}
	if end := view.End; end != nil && (said.Ending != wire.RanDone || said.AskedPause && !data.Paused) {
		data.Ending, data.Pad, data.SecondsLeft, data.LastEnd = code.SessionEnded, pad.Step{}, 0, end
		cut := "Cut short" + text.When(said.Step > 0, " "+said.place()) + ": " + said.brief() + "."
		result.Summary = r.e.summary(r.by, said.heldBack(), cut, end.Why().Sentence(), info.GameAtEnd(end.Console, end.Game))
		return result
	}
	if said.Ending == session.StillRunning {
		data.RemainingMS = said.remainingMS()
	}
	result.Summary = r.summary(data, view)
	return result
}

// beginning reports that no step has begun, so whatever is on the controller is not of her steps.
func (r account) beginning() bool { return r.Ending == session.StillRunning && r.Step == 0 }

// summary puts the pause before the picture and the clock, since a long line is cut at its end.
func (r *playCall) summary(data *info.Played, view session.View) string {
	said, running := r.said, r.said.Ending == session.StillRunning
	// A pause that worked is no failure, even if a newer input has resumed the game since.
	failed := said.AskedPause && !running && said.Ending != wire.RanTakenOver && said.Pause.State != wire.GamePaused
	pause := pausePhrase(data.Pause, failed)
	var before, noPicture string
	switch {
	case said.beginning() && !r.sent.StayPaused && (said.Presses.Resume > 0 || data.Paused):
		pause = "resuming first"
	case said.PausePending && view.PausePending:
		pause = "still pausing (call wait)"
	case said.PausePending:
		pause = "NOT paused yet, since until has not come (call wait)"
	case failed && said.Presses.Pause == 0 && said.Presses.Cancelled == "" && data.Pause.Is(wire.GameRunning):
		pause = "NOT paused: the macro pause pressed nothing"
	}
	if r.earlier != nil && r.earlier.Report.HeldBack != nil {
		before = "Your last input had " + text.List(r.earlier.Report.HeldBack) + " held back."
	}
	if data.NoPicture != nil {
		noPicture = "no picture (" + data.NoPicture.Code + "), look again"
	}
	// Around a resume or a pause the screen moves anyway, so doubt about it is no news.
	screen := text.When(data.Screen != wire.ScreenUnknown || said.Presses.Resume+said.Presses.Pause == 0, screenPhrases[data.Screen])
	unreported := running && view.Held == pad.State{} // The hands may not have told of the first step yet.
	return r.e.summary(r.by, before, said.heldBack(),
		text.When(said.Presses.Resume > 0 && !said.Presses.NotResumed && !said.beginning(), "Resumed."),
		text.When(r.interrupted && running, text.Owner+" said something."),
		text.StatusLine(said.opening()+text.When(running && r.sent.Wait, " (call wait for its end)"), pause,
			said.skipped(), said.reflexes(), screen,
			text.When(!unreported, holding(view.Held, view.Unconfirmed)), data.Phrase(), noPicture,
			text.TimeLeft(view.Left, true), data.Reminding()))
}
