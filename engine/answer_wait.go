package engine

import (
	"context"
	"errors"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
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
			cueWait, err = s.WaitForCue(ctx, book, *w.Until, wire.Look{Blank: !w.Look, Timeout: limit})
		}
		if err != nil {
			return Result{}, err
		}
		defer cueWait.Stop()
		limit += time.Second // the hands keep its time, and then say how near it came
	}
	known, woke := e.agents.Known(by.who.Conversation, e.knownTo(by)), ""
	e.changes.Until(ctx, limit, func() bool {
		now := e.knownTo(by)
		woke, known.Manual = known.Wakes(now), now.Manual
		if woke == "" && s != nil && !now.Manual && s.Owner().WasTakenOver(by.who.Conversation) { // all of it fell between two calls
			woke = presence.WokeByReturn
		}
		if woke == "" && s != nil {
			woke = s.News().Wakes(by.who.Conversation, cueWait)
		}
		return woke != "" || e.life.Err() != nil
	})
	if woke == "" {
		woke = presence.WokeByTime
	}
	return e.waited(ctx, by, w, wording.Waited{Woke: woke, After: time.Since(began)}, cueWait)
}

func (e *Engine) waited(ctx context.Context, by Actor, w Wait, said wording.Waited, cueWait *session.CueWait) (Result, error) {
	data := &info.Waited{Woke: said.Woke, WaitedMS: said.After.Milliseconds(), Mode: info.ModePlay}
	said.Manual = e.gate.Stands(gate.Manual)
	if said.Manual {
		data.Mode = info.ModeManual
	}
	result := Result{Data: data}
	s, err := e.play.Open()
	if said.Woke == presence.WokeEnded || err != nil && (said.Woke == presence.WokeOpened || said.Woke == presence.WokeByCue || said.Woke == presence.WokePlayed) {
		data.Woke, data.LastEnd = presence.WokeEnded, e.play.LastEnd()
		said.Woke, said.End = presence.WokeEnded, new(data.LastEnd.Why())
	}
	if err != nil || said.End != nil {
		result.Summary = said.Summary().For(e.reader(by))
		return result, nil
	}
	var picture *seen
	if got, err := cueWait.Result(); errors.As(err, new(*Refusal)) && !code.Is(err, code.NoFrame) {
		return Result{}, err
	} else if got != nil {
		data.Cue, data.At = cueWait.Range()
		said.Cue = data.Cue
		if w.Look {
			picture = e.seenOf(s, *got, true)
		}
	}
	if in, _ := s.News().Untold(by.who.Conversation); in != nil {
		r := &inputAnswer{e: e, by: by, session: s, sent: in}
		played := r.tell(ctx, false)
		said.Run, data.HeldBack = &r.said, r.said.Report.HeldBack
		data.Played, said.Played, result.Image = played.Data.(*info.Played), played.Summary, played.Image
	}
	if picture == nil && (w.Look && (result.Image == nil || said.Woke != presence.WokePlayed) || said.Woke == presence.WokeByReturn) {
		picture, _ = e.see(ctx, s, wire.Look{}, true) // the news stands without a picture
	}
	if picture != nil {
		said.Sight, data.Sight, result.Image = &picture.Sight, &picture.Sight, picture.image
	}
	view := s.View()
	said.Title, said.Now = s.Title, view.Now
	data.Session, data.SecondsLeft = record.ID(view.ID), int(view.Left.Seconds())
	result.ID, result.Summary = data.Session, said.Summary().For(e.reader(by))
	if helped, sentence := e.tellTakeover(by); helped != nil {
		data.Takeover, result.Summary = helped, text.Clip(sentence+" "+result.Summary, record.MaxSummary)
	}
	return result, nil
}
