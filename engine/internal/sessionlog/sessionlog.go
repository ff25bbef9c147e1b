// Package sessionlog puts on the record what has happened in a session without anyone asking: its rows, and its
// recording. It decides nothing.
package sessionlog

import (
	"log/slog"

	"oriel/engine/internal/access"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/record"
	"oriel/engine/internal/session"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

// A Log is all of a session.Listener that only writes.
type Log struct {
	Record *record.Record
	Agents *presence.Agents
}

func (l Log) HandsGone(s *session.Session) {
	view, warning := s.View(), access.Oriel.Row(kind.Unconfirmed, wording.Unconfirmed)
	slog.Info("play ended", "session", view.ID, "reason", view.End.Reason, "release", view.End.Release)
	l.Record.Queue(func(tx *store.Tx) {
		warning.Session = s.Row(tx)
		tx.SealSession(warning.Session, view.End.Release, view.Latency.Latency)
		if view.End.Unconfirmed() {
			tx.AddActivity(warning)
		}
	})
}

func (l Log) LinkChanged(session int64, redialing bool) {
	l.Record.QueueRow(access.Oriel.SessionRow(session, kind.Link, wording.LinkRow(redialing)))
}

// HandsLetGo also serves when the engine lets go by its own rules.
func (l Log) HandsLetGo(session int64, cause, untold string) {
	l.Agents.Tell(untold, wording.ToldOfLetGo(cause))
	l.Record.QueueRow(access.Oriel.EndRow(session, kind.LetGo, cause, wording.LetGoBecause(cause)))
}

func (l Log) ReleaseChanged(session int64, confirmed bool) {
	row := access.Oriel.SessionRow(session, kind.Unconfirmed, wording.Unconfirmed)
	if confirmed {
		row.Kind, row.Detail = kind.Link, wording.ConfirmedLate
	}
	l.Record.QueueRow(row)
}

func (l Log) InputNoted(row int64, run wording.Run) {
	detail, fired := run.Row(), run.Report
	l.Record.Queue(func(tx *store.Tx) {
		tx.EndInput(row, detail, text.Clip(detail, record.MaxSummary))
		if fired.Count()+len(fired.Cues) > 0 {
			tx.SetFired(row, store.Fired{Report: fired})
		}
	})
}

func (l Log) InputMeasured(row int64, latencyMS float64) {
	l.Record.Queue(func(tx *store.Tx) { tx.SetLatency(row, latencyMS) })
}

func (l Log) InputSeen(row int64, ageMS float64, thumbnail []byte) {
	if l.Record.Trouble() == nil {
		l.Record.Queue(func(tx *store.Tx) { tx.AddThumbnail(row, ageMS, thumbnail) })
	}
}

func (l Log) StillOpen(session int64) <-chan struct{} {
	now := store.Now()
	return l.Record.Queue(func(tx *store.Tx) { tx.SetStillOpen(session, now) })
}

func (l Log) TakeoverNoted(row int64, cause, detail string) {
	l.Record.Queue(func(tx *store.Tx) { tx.EndActivity(row, cause, detail) })
}
