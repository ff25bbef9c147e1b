package restart

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"math"
	"os"

	"oriel/engine/internal/eyes"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

// closeRecordings closes the rows of those that a crash cut short, and warns of each watch among them.
// It takes no longer for a long one, and leaves the files to Mend.
func (p Parts) closeRecordings() error {
	cut, err := p.Record.UnendedRecordings()
	for _, r := range cut {
		length, _ := movie.Length(p.Files.Path(r)) // one that holds nothing is still closed
		r.Seconds, r.EndedAt = length.Seconds(), store.Now()
		if file, err := os.Stat(p.Files.Path(r)); err == nil {
			r.EndedAt = store.At(file.ModTime())
		}
		if r.Kind == recordings.Watch {
			p.Eyes.SetAlert(p.Eyes.Formerly(r.Eye), eyes.WatchLost, wording.WatchEndedByCrash)
		}
		end := p.Files.End(r.ID, r.EndedAt, crash.Reason, r.Seconds)
		p.Record.Queue(func(tx *store.Tx) {
			end(tx)
			if r.Kind == recordings.Watch {
				p.Eyes.SaveAlerts(tx)
				tx.AddActivity(crashRow(0, kind.WatchEnded, crash.Watch(r.Eye)))
			}
		})
	}
	if len(cut) > 0 {
		_ = p.Record.Flush() // a failure shows as the store's trouble
	}
	return err
}

// Mend finishes the files of recordings that this crash or an earlier one cut short, while Oriel
// runs. Until then a player gets the same video, after a wait. What it leaves undone, the next start does.
func Mend(ctx context.Context, r *record.Record, files *recordings.Files) {
	cut, err := r.RecordingsEndedBy(crash.Reason)
	if err != nil {
		slog.Warn("the recordings that a crash cut short were not listed", "err", err)
	}
	for _, recording := range cut {
		length, err := movie.Mend(ctx, files.Path(recording), files.Space())
		switch {
		case ctx.Err() != nil:
			return
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			slog.Warn("a recording that a crash cut short was not mended", "file", recording.File, "err", err)
		}
		if length > 0 && math.Abs(length.Seconds()-recording.Seconds) > 1 {
			r.Queue(func(tx *store.Tx) { tx.SetRecordingLength(recording.ID, length.Seconds()) })
		}
	}
}
