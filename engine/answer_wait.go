package engine

import (
	"context"
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/text"
	"oriel/hands/cue"
	"oriel/hands/wire"
)

// Wait is one call of Engine.Wait.
type Wait struct {
	For   time.Duration // at most MaxWait
	Until *cue.Cue
	Look  bool
}

// Wait presses nothing. It returns as soon as there is news for the agent.
func (e *Engine) Wait(ctx context.Context, by Actor, w Wait) (Result, error) {
	began, limit := time.Now(), min(w.For, session.MaxWait)
	s, _ := e.play.Open()
	var cueWait *session.CueWait
	if s != nil && w.Until != nil {
		book, err := e.games.Book(s.Title)
		if err == nil {
			cueWait, err = s.Looks.WaitForCue(ctx, book, *w.Until, wire.Look{Blank: !w.Look, Timeout: limit})
		}
		if err != nil {
			return Result{}, err
		}
		defer cueWait.Stop()
		limit += time.Second // the hands time the wait, and then say how near the cue came
	}
	known, woke := e.agents.Known(by.who.Conversation, e.knownTo(by)), ""
	e.changes.Until(ctx, limit, func() bool {
		now := e.knownTo(by)
		woke, known.Manual = known.Wakes(now), now.Manual
		// A takeover may have begun and ended between two calls.
		if woke == "" && s != nil && !now.Manual && s.Takeovers.Untold(by.who.Conversation) {
			woke = presence.WokeByReturn
		}
		if woke == "" && s != nil {
			woke = s.Turns.Wakes(by.who.Conversation, cueWait)
		}
		return woke != "" || e.life.Err() != nil
	})
	if woke == "" {
		woke = presence.WokeByTime
	}
	data := &info.Waited{Woke: woke, WaitedMS: time.Since(began).Milliseconds(), Mode: info.ModePlay}
	if e.gate.Stands(gate.Manual) {
		data.Mode = info.ModeManual
	}
	s, err := e.play.Open()
	switch inSession := woke == presence.WokeOpened || woke == presence.WokeByCue || woke == presence.WokePlayed; {
	case woke == presence.WokeEnded || err != nil && inSession:
		data.Woke, data.LastEnd = presence.WokeEnded, e.play.LastEnd()
		return Result{Data: data, Summary: code.Explain(data.LastEnd.Refusal(), e.reader(by)).Reason}, nil
	case err != nil:
		line := text.StatusLine(whyWoken(data, ""), "no play session is open", text.When(data.Mode == info.ModeManual, inManual))
		return Result{Data: data, Summary: e.summary(by, line)}, nil
	}
	return e.waitedInSession(ctx, by, s, w, data, cueWait)
}

func (e *Engine) waitedInSession(
	ctx context.Context, by Actor, s *session.Session, w Wait, data *info.Waited, cueWait *session.CueWait,
) (Result, error) {
	var picture *seen
	if got, err := cueWait.Result(); code.IsRefusal(err) && !code.Is(err, code.NoFrame) {
		return Result{}, err
	} else if got != nil {
		data.Cue, data.At = cueWait.Range()
		if w.Look {
			picture = e.seenOf(s, *got, true)
		}
	}
	var result Result
	last := playCall{e: e, by: by, session: s}
	if last.sent, _ = s.Turns.Untold(by.who.Conversation); last.sent != nil {
		result = last.tell(ctx, false)
		data.Played, data.HeldBack = result.Data.(*info.Played), last.said.Report.HeldBack
	}
	played := data.Woke == presence.WokePlayed
	if picture == nil && (w.Look && (result.Image == nil || !played) || data.Woke == presence.WokeByReturn) {
		picture, _ = e.see(ctx, s, wire.Look{}, true) // the news stands without a picture
	}
	if picture != nil {
		data.Sight, result.Image = &picture.Sight, picture.image
	}
	view := s.View()
	data.Session, data.SecondsLeft, data.Pause = record.ID(view.ID), int(view.Left.Seconds()), info.PauseOf(view)
	result.ID, result.Data = data.Session, data
	if !played || data.Played == nil {
		result.Summary = e.summary(by, last.said.heldBack(), text.StatusLine(
			whyWoken(data, s.Title), last.said.soFar(), last.said.skipped(), last.said.fired(), standing(view),
			text.When(data.Mode == info.ModeManual, inManual), data.Phrase(), text.TimeLeft(view.Left, true), data.Reminding()))
	}
	if helped, sentence := e.tellTakeover(by); helped != nil {
		data.Takeover, result.Summary = helped, text.Clip(sentence+" "+result.Summary, record.MaxSummary)
	}
	return result, nil
}

func whyWoken(w *info.Waited, title string) string {
	switch w.Woke {
	case presence.WokeByDad:
		return text.Owner + " said something"
	case presence.WokeByReturn:
		return text.Owner + " handed the controls back"
	case presence.WokeOpened:
		return "Play is open: " + text.Quote(title)
	case presence.WokeByCue:
		why := fmt.Sprintf("The cue came true after %d ms", w.WaitedMS)
		if w.Cue != nil && w.Cue.By() != "" {
			why += ", by " + w.Cue.By()
		}
		return why
	}
	why := fmt.Sprintf("Waited %.3g s", float64(w.WaitedMS)/1000)
	if w.Cue != nil {
		why += fmt.Sprintf(", and the cue never came true, reading %.2g to %.2g", w.Cue.Lowest, w.Cue.Highest)
	}
	return why
}
