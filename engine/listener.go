package engine

import (
	"log/slog"

	"oriel/engine/code"
	"oriel/engine/internal/access"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

// A listener puts on the record what happens in a session without anyone asking.
type listener struct{ e *Engine }

// HandsLost ends a session whose hands have gone. If it never opened, it was only a failed attempt.
func (l listener) HandsLost(s *session.Session, why error, detail string) {
	l.e.tightenAsOriel(func(t *tightening) {
		switch view := s.View(); {
		case l.e.play.Current() != s:
		case !view.Connected:
			s.Fail(why)
		case view.Open && code.Is(why, wire.CodeExpired):
			t.endPlay(stoprules.Because(stoprules.Expired))
		default:
			t.endPlay(stoprules.End{Reason: stoprules.HandsEnded, Detail: detail})
			t.void()
		}
	})
}

func (l listener) HandsGone(s *session.Session) {
	view, warning := s.View(), oriel.row(kind.Unconfirmed, unconfirmed)
	slog.Info("play ended", "session", view.ID, "reason", view.End.Reason, "release", view.End.Release)
	l.e.record.Queue(func(tx *store.Tx) {
		warning.Session = s.Row(tx)
		tx.SealSession(warning.Session, view.End.Release, view.Latency.Latency)
		tx.SetGame(warning.Session, view.End.Game)
		if view.End.Unconfirmed() {
			tx.AddActivity(warning)
		}
	})
}

func (l listener) LinkChanged(session int64, redialing bool) {
	detail := "The link to the console is back."
	if redialing {
		detail = "The link to the console dropped. The hands let go, and are redialling."
	}
	l.e.record.QueueRow(oriel.sessionRow(session, kind.Link, detail))
}

func (l listener) HandsLetGo(session int64, cause, untold string) {
	l.e.noteLetGo(session, cause, untold)
}

// noteLetGo logs a letting go that nobody pressed for, and keeps a notice for the input's sender.
func (p *parts) noteLetGo(session int64, cause, untold string) {
	p.agents.Tell(untold, "Your input was let go, because "+causes[cause]+".")
	p.record.QueueRow(access.Oriel.EndRow(session, kind.LetGo, cause, "The hands let go, because "+causes[cause]+"."))
}

func (l listener) ReleaseChanged(session int64, confirmed bool) {
	row := oriel.sessionRow(session, kind.Unconfirmed, unconfirmed)
	if confirmed {
		row.Kind, row.Detail = kind.Link, "The console has now confirmed that the controller was let go."
	}
	l.e.record.QueueRow(row)
}

func (l listener) InputNoted(row int64, progress session.Progress) {
	detail, summary, fired := account{progress}.row(maxRow), account{progress}.row(record.MaxSummary), progress.Report
	l.e.record.Queue(func(tx *store.Tx) {
		tx.EndInput(row, detail, summary)
		if fired.Count()+len(fired.Cues) > 0 {
			tx.SetFired(row, store.Fired{Report: fired})
		}
	})
}

func (l listener) InputMeasured(row int64, latencyMS float64) {
	l.e.record.Queue(func(tx *store.Tx) { tx.SetLatency(row, latencyMS) })
}

func (l listener) InputSeen(row int64, ageMS float64, thumbnail []byte) {
	if l.e.record.Trouble() == nil {
		l.e.record.Queue(func(tx *store.Tx) { tx.AddThumbnail(row, ageMS, thumbnail) })
	}
}

func (l listener) StillOpen(session int64) <-chan struct{} {
	now := store.Now()
	return l.e.record.Queue(func(tx *store.Tx) { tx.SetStillOpen(session, now) })
}

func (l listener) TakeoverNoted(row int64, cause, detail string) {
	l.e.record.Queue(func(tx *store.Tx) { tx.EndActivity(row, cause, detail) })
}
