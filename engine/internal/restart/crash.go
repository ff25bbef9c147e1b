package restart

import (
	"oriel/engine/internal/access"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

var crash = wording.End{Reason: stoprules.EngineStopped, Detail: store.EndedByCrash}

// closeCrashed closes the record of all that a crash left open. It resumes nothing.
// Its rows are only queued, so that Oriel also starts on a disk that is still full.
func closeCrashed(r *record.Record, files *recordings.Files) {
	files.ClearLeftovers()
	r.Queue(func(tx *store.Tx) {
		sessions, err := tx.UnsealedSessions()
		tx.Fail(err)
		for _, s := range sessions {
			closeCrashedSession(tx, s)
		}
		open, err := tx.OpenEyes()
		tx.Fail(err)
		for _, name := range open {
			tx.SetEyeOpen(name, false)
			tx.AddActivity(crashRow(0, kind.EyesClosed, crash.Eye(name)))
		}
	})
	_ = r.Flush() // a failure shows as the store's trouble
}

func crashRow(session int64, rowKind, detail string) store.Activity {
	return access.Oriel.EndRow(session, rowKind, crash.Reason, detail)
}

func closeCrashedSession(tx *store.Tx, s store.Session) {
	if s.EndedAt.IsZero() {
		last, err := tx.LastKnownOpen(s)
		tx.Fail(err)
		s.EndedAt = last
		tx.EndSession(s.ID, s.EndedAt, access.Oriel.Label, crash.Reason, crash.Detail)
		tx.AddActivity(crashRow(s.ID, kind.PlayEnded, crash.Play(s.Title, s.Console)))
	}
	latencies, err := tx.Latencies(s.ID)
	tx.Fail(err)
	var measured session.Samples
	for _, ms := range latencies {
		if ms != nil {
			measured.Add(*ms)
		}
	}
	tx.SealSession(s.ID, store.Unconfirmed, measured.Summary(len(latencies)))
	tx.AddActivity(access.Oriel.SessionRow(s.ID, kind.Unconfirmed, wording.UnconfirmedCrash))
}
