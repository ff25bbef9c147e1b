package engine

import (
	"cmp"
	"errors"
	"io/fs"
	"log/slog"
	"math"
	"os"

	"oriel/engine/internal/access"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
	"oriel/hands/wire"
)

var crash = stoprules.End{Reason: stoprules.EngineStopped, Detail: store.EndedByCrash}

// closeCrashed closes the record of all that a crash left open. It resumes nothing.
// Its rows are only queued, so that Oriel also starts on a disk that is still full.
func (e *Engine) closeCrashed() {
	e.files.ClearLeftovers()
	e.record.Queue(func(tx *store.Tx) {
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
	_ = e.record.Flush() // a failure shows as the store's trouble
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
	tx.SetGame(s.ID, text.When(len(latencies) > 0, cmp.Or(s.Game, wire.GameRunning)))
	tx.SealSession(s.ID, store.Unconfirmed, measured.Summary(len(latencies)))
	tx.AddActivity(oriel.sessionRow(s.ID, kind.Unconfirmed,
		"The hands let go by themselves when Oriel stops, but it was not there to hear them confirm it."))
}

// closeRecordings closes the rows of recordings that a crash cut short, and warns of each watch among
// them. It leaves the slow work on their files to mendRecordings.
func (e *Engine) closeRecordings() error {
	cut, err := e.record.UnendedRecordings()
	for _, r := range cut {
		length, _ := movie.Length(e.files.Path(r)) // an empty file is closed too
		r.Seconds, r.EndedAt = length.Seconds(), store.Now()
		if file, err := os.Stat(e.files.Path(r)); err == nil {
			r.EndedAt = store.At(file.ModTime())
		}
		if r.Kind == recordings.Watch {
			e.eyes.SetAlert(e.eyes.Formerly(r.Eye), eyes.WatchLost,
				"Oriel stopped unexpectedly while it recorded. What was recorded until then is kept.")
		}
		end := e.files.End(r.ID, r.EndedAt, crash.Reason, r.Seconds)
		e.record.Queue(func(tx *store.Tx) {
			end(tx)
			if r.Kind == recordings.Watch {
				e.eyes.SaveAlerts(tx)
				tx.AddActivity(crashRow(0, kind.WatchEnded, crash.Watch(r.Eye)))
			}
		})
	}
	if len(cut) > 0 {
		_ = e.record.Flush() // a failure shows as the store's trouble
	}
	return err
}

// mendRecordings finishes, in the background, the files of recordings that a crash cut short. A
// player that opens one earlier gets the same video, after a wait. The next start does the rest.
func (e *Engine) mendRecordings() {
	cut, err := e.record.RecordingsEndedBy(crash.Reason)
	if err != nil {
		slog.Warn("the recordings that a crash cut short were not listed", "err", err)
	}
	for _, recording := range cut {
		length, err := movie.Mend(e.life, e.files.Path(recording), e.files.Space())
		switch {
		case e.life.Err() != nil:
			return
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			slog.Warn("a recording that a crash cut short was not mended", "file", recording.File, "err", err)
		}
		if length > 0 && math.Abs(length.Seconds()-recording.Seconds) > 1 {
			e.record.Queue(func(tx *store.Tx) { tx.SetRecordingLength(recording.ID, length.Seconds()) })
		}
	}
}
