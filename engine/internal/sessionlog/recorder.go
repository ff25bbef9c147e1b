package sessionlog

import (
	"context"
	"time"

	"oriel/engine/internal/access"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/feed"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/session"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

const (
	// againAfter is the pause after a failure. It doubles with each file that was begun, up to a minute,
	// so that a fault which comes and goes cannot fill the folder.
	againAfter   = time.Second
	maxDoublings = 6
	// roomToResume must be free above the floor, or a recording would stop again at once.
	roomToResume = 32 << 20
)

// A Recorder keeps the picture and sound of play.
type Recorder struct {
	Changes *changes.Broadcast
	Gate    *gate.Gate
	Record  *record.Record
	Play    *session.Slot
	Feed    *feed.Hub
	Files   *recordings.Files
}

// Recorded reports whether a session, which may be nil, is to be recorded now.
func Recorded(s *session.Session, values settings.Values, hub *feed.Hub) bool {
	if s == nil || s.Purpose != "" || !values.RecordPlay {
		return false
	}
	view := s.View()
	return view.Open && !hub.Recording(view.ID).Stopped
}

// Run records each session for as long as it is Recorded.
func (r Recorder) Run(life context.Context) {
	for life.Err() == nil {
		s := r.Play.Current()
		wanted := func() bool { return r.Play.Current() == s && Recorded(s, r.Gate.Settings(), r.Feed) }
		if !wanted() {
			r.Changes.Await(life, func() bool { return wanted() || r.Play.Current() != s })
			continue
		}
		ctx, stop := context.WithCancel(life)
		go func() {
			defer stop()
			r.Changes.Await(ctx, func() bool { return !wanted() })
		}()
		r.keepRecording(ctx, s.View().ID, s.Title)
		<-ctx.Done()
		r.Feed.NoteRecording(s.View().ID, feed.Break{})
	}
}

// keepRecording begins a new file after each failure. The log hears of each cause once.
func (r Recorder) keepRecording(ctx context.Context, session int64, title string) {
	var broke feed.Break
	var told string
	for files := 0; ctx.Err() == nil; {
		begun, err := r.recordFile(ctx, session, title, broke)
		if err == nil {
			return
		}
		if begun {
			files, told = files+1, ""
		}
		if told == "" {
			broke = feed.Break{BrokeAt: time.Now()}
		}
		if why := wording.Explain(err, access.Oriel.Reader(r.Gate.Settings())); why.Code != told {
			told, broke.Trouble = why.Code, why.Reason
			r.Record.QueueRow(access.Oriel.EndRow(session, kind.Recording, why.Code, wording.NotRecordingPlay(why.Reason)))
			r.Feed.NoteRecording(session, broke)
		}
		changes.Await(againAfter<<min(files, maxDoublings), ctx.Done())
	}
}

// recordFile reports whether its file got on the record.
func (r Recorder) recordFile(ctx context.Context, session int64, title string, after feed.Break) (begun bool, _ error) {
	if checkup.FFmpegPath() == "" {
		return false, wording.FeedNeedsFFmpeg()
	}
	file, err := r.Files.NewPending(recordings.Play, title, access.Oriel.Label)
	if err != nil {
		return false, err
	}
	defer r.Files.Resolve(file)
	path, space := r.Files.Path(file), r.Files.Space()
	if after.Trouble != "" {
		if err := space.Check(path, roomToResume); err != nil {
			return false, recordings.Trouble(err)
		}
	}
	var id int64
	length, err := r.Feed.Record(ctx, session, path, space, func(first time.Time) error {
		file.Session, file.StartedAt = session, store.At(first)
		detail, resumed := wording.RecordingPlay, feed.Break{}
		if after.Trouble != "" {
			detail, resumed = wording.RecordingPlayAgain(first.Sub(after.BrokeAt)), feed.Break{BrokeAt: after.BrokeAt, ResumedAt: first}
		}
		err := r.Record.Write(func(tx *store.Tx) error {
			added := tx.AddRecording(file)
			tx.AddActivity(access.Oriel.SessionRow(session, kind.Recording, detail))
			tx.OnCommit(func() { id = added })
			return nil
		})
		if err != nil {
			return wording.StoreFault(err)
		}
		r.Feed.NoteRecording(session, resumed)
		return nil
	})
	if id != 0 {
		reason, at := stoprules.Closed, store.Now()
		if err != nil {
			reason = wording.Explain(err, wording.Reader{}).Code
		} else if r.Feed.Recording(session).Stopped {
			reason = stoprules.StopPressed
		}
		r.Record.Queue(r.Files.End(id, at, reason, length.Seconds()))
	}
	return id != 0, err
}
