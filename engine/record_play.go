package engine

import (
	"context"
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/feed"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/session"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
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

// recorded reports whether a session, which may be nil, is to be recorded now.
func (p *parts) recorded(s *session.Session, values info.Values) bool {
	if s == nil || s.Purpose != "" || !values.RecordPlay {
		return false
	}
	view := s.View()
	return view.Open && !p.feed.Recording(view.ID).Stopped
}

// recordPlay records each session for as long as it is to be recorded.
func (e *Engine) recordPlay() {
	for e.life.Err() == nil {
		s := e.play.Current()
		wanted := func() bool { return e.play.Current() == s && e.recorded(s, e.Values()) }
		if !wanted() {
			e.changes.Await(e.life, func() bool { return wanted() || e.play.Current() != s })
			continue
		}
		ctx, stop := context.WithCancel(e.life)
		go func() {
			defer stop()
			e.changes.Await(ctx, func() bool { return !wanted() })
		}()
		e.keepRecording(ctx, s.View().ID, s.Title)
		<-ctx.Done()
		e.feed.NoteRecording(s.View().ID, feed.Break{})
	}
}

// keepRecording begins a new file after each failure. The log hears of each cause once.
func (e *Engine) keepRecording(ctx context.Context, session int64, title string) {
	var broke feed.Break
	var told string
	for files := 0; ctx.Err() == nil; {
		begun, err := e.recordFile(ctx, session, title, broke)
		if err == nil {
			return
		}
		if begun {
			files, told = files+1, ""
		}
		if told == "" {
			broke = feed.Break{BrokeAt: time.Now()}
		}
		if why := code.Explain(err, e.reader(oriel)); why.Code != told {
			told, broke.Trouble = why.Code, why.Reason
			e.record.QueueRow(access.Oriel.EndRow(session, kind.Recording, why.Code,
				text.Sentences("Play goes on, but it is not being recorded.", why.Reason, triesAgain)))
			e.feed.NoteRecording(session, broke)
		}
		changes.Await(againAfter<<min(files, maxDoublings), ctx.Done())
	}
}

// recordFile records one file, and reports whether it got on the record.
func (e *Engine) recordFile(ctx context.Context, session int64, title string, after feed.Break) (begun bool, _ error) {
	if eyes.FFmpegPath() == "" {
		return false, feedNeedsFFmpeg()
	}
	file, err := e.files.NewPending(recordings.Play, title, access.Oriel.Label)
	if err != nil {
		return false, err
	}
	defer e.files.Resolve(file)
	path, space := e.files.Path(file), e.files.Space()
	if after.Trouble != "" {
		if err := space.Check(path, roomToResume); err != nil {
			return false, recordings.Trouble(err)
		}
	}
	var id int64
	length, err := e.feed.Record(ctx, session, path, space, func(first time.Time) error {
		file.Session, file.StartedAt = session, store.At(first)
		detail, resumed := "Began to record the session.", feed.Break{}
		if after.Trouble != "" {
			detail = fmt.Sprintf("Play is being recorded again, after a gap of %.0f s.", first.Sub(after.BrokeAt).Seconds())
			resumed = feed.Break{BrokeAt: after.BrokeAt, ResumedAt: first}
		}
		err := e.record.Write(func(tx *store.Tx) error {
			added := tx.AddRecording(file)
			tx.AddActivity(oriel.sessionRow(session, kind.Recording, detail))
			tx.OnCommit(func() { id = added })
			return nil
		})
		if err != nil {
			return code.StoreFault(err)
		}
		e.feed.NoteRecording(session, resumed)
		return nil
	})
	if id != 0 {
		reason, at := stoprules.Closed, store.Now()
		if err != nil {
			reason = code.Explain(err, text.Reader{}).Code
		} else if e.feed.Recording(session).Stopped {
			reason = stoprules.StopPressed
		}
		e.record.Queue(e.files.End(id, at, reason, length.Seconds()))
	}
	return id != 0, err
}

// stopRecordingPlay ends the recording of the open session, even while that waits for free space. The
// recording is the owner's, so an agent's stop leaves it running.
func (s *stop) stopRecordingPlay() {
	switch {
	case !s.recorded(s.play.Current(), s.gate.Settings()):
	case s.by.who.IsAgent():
		s.did.Recording = "No watch was recording. The recording of play stays on, and only " + text.Owner + " stops that."
	default:
		session := s.play.OpenID()
		s.feed.StopRecording(session)
		s.did.Recording = "Stopped recording play, for the rest of this session. Play goes on."
		s.AddRow(s.by.who.EndRow(session, kind.Recording, stoprules.StopPressed, s.did.Recording))
	}
}
