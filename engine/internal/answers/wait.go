package answers

import (
	"context"
	"errors"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
	"oriel/hands/cue"
	"oriel/hands/wire"
)

// Wait is one call of Teller.Wait.
type Wait struct {
	For   time.Duration // at most MaxWait
	Until *cue.Cue
	Look  bool
}

// Wait presses nothing. It returns as soon as there is news for the agent.
func (t *Teller) Wait(ctx context.Context, who access.Identity, w Wait) (record.Result, error) {
	began, limit := time.Now(), min(w.For, session.MaxWait)
	s, _ := t.Play.Open()
	var cueWait *session.CueWait
	if s != nil && w.Until != nil {
		book, err := t.Games.Book(s.Title)
		if err == nil {
			cueWait, err = s.WaitForCue(ctx, book, *w.Until, wire.Look{Blank: !w.Look, Timeout: limit})
		}
		if err != nil {
			return record.Result{}, err
		}
		defer cueWait.Stop()
		limit += time.Second // the hands keep its time, and then say how near it came
	}
	known, woke := t.Agents.Known(who.Conversation, t.KnownTo(who)), ""
	t.Changes.Until(ctx, limit, func() bool {
		now := t.KnownTo(who)
		woke, known.Manual = known.Wakes(now), now.Manual
		if woke == "" && s != nil && !now.Manual && s.Owner().WasTakenOver(who.Conversation) { // all of it fell between two calls
			woke = wording.WokeByReturn
		}
		if woke == "" && s != nil {
			woke = s.News().Wakes(who.Conversation, cueWait)
		}
		return woke != "" || t.Life.Err() != nil
	})
	if woke == "" {
		woke = wording.WokeByTime
	}
	return t.waited(ctx, who, w, wording.Waited{Woke: woke, After: time.Since(began)}, cueWait)
}

func (t *Teller) waited(ctx context.Context, who access.Identity, w Wait, said wording.Waited, cueWait *session.CueWait) (record.Result, error) {
	data := &info.Waited{Woke: said.Woke, WaitedMS: said.After.Milliseconds(), Mode: info.ModePlay}
	said.Manual = t.Gate.Stands(gate.Manual)
	if said.Manual {
		data.Mode = info.ModeManual
	}
	result := record.Result{Data: data}
	s, err := t.Play.Open()
	if said.Woke == wording.WokeEnded || err != nil && (said.Woke == wording.WokeOpened || said.Woke == wording.WokeByCue || said.Woke == wording.WokePlayed) {
		data.Woke, data.LastEnd = wording.WokeEnded, t.Play.LastEnd()
		said.Woke, said.End = wording.WokeEnded, new(data.LastEnd.Why())
	}
	if err != nil || said.End != nil {
		result.Summary = said.Summary().For(t.reader(who))
		return result, nil
	}
	var picture *seen
	if got, err := cueWait.Result(); errors.As(err, new(*wording.Refusal)) && !wording.Is(err, code.NoFrame) {
		return record.Result{}, err
	} else if got != nil {
		data.Cue, data.At = cueWait.Range()
		said.Cue = data.Cue
		if w.Look {
			picture = t.seenOf(s, *got, true)
		}
	}
	if in, _ := s.News().Untold(who.Conversation); in != nil {
		r := &run{Teller: t, who: who, session: s, sent: in}
		played := r.tell(ctx, false)
		said.Run, data.HeldBack = &r.said, r.said.Report.HeldBack
		data.Played, said.Played, result.Image = played.Data.(*info.Played), played.Summary, played.Image
	}
	if picture == nil && (w.Look && (result.Image == nil || said.Woke != wording.WokePlayed) || said.Woke == wording.WokeByReturn) {
		picture, _ = t.see(ctx, s, wire.Look{}, true) // the news stands without a picture
	}
	if picture != nil {
		said.Sight, data.Sight, result.Image = &picture.Sight, &picture.Sight, picture.image
	}
	view := s.View()
	said.Title, said.Now = s.Title, view.Now
	data.Session, data.SecondsLeft = record.ID(view.ID), int(view.Left.Seconds())
	result.ID, result.Summary = data.Session, said.Summary().For(t.reader(who))
	if helped, sentence := t.takeover(who); helped != nil {
		data.Takeover, result.Summary = helped, text.Clip(sentence+" "+result.Summary, record.MaxSummary)
	}
	return result, nil
}
