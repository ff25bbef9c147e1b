package engine

import (
	"cmp"
	"context"

	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/intake"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/replay"
	"oriel/engine/internal/sessionlog"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/internal/wording"
	"oriel/engine/kind"
)

// Replay says which replay to save.
type Replay = replay.Request

// SaveReplay cuts the last seconds of the watch or of play, while it goes on recording.
func (e *Engine) SaveReplay(ctx context.Context, by Actor, r Replay) (result Result, err error) {
	defer func() { err = e.logRefusal(by, kind.Refused, wording.SavingReplay.OnWords(r.Instruction), err) }()
	seconds, err := r.Length(e.gate.Settings())
	if err := cmp.Or(err, e.unpaused(by)); err != nil {
		return Result{}, err
	}
	cut, err := replay.Cutter{Play: e.play, Feed: e.feed, Eyes: e.eyes, Files: e.files}.Begin(e.gate.Settings())
	if err != nil {
		return Result{}, err
	}
	defer cut.Close()
	var grant gate.Grant
	pressed := by.who.May(access.Manage)
	publish := r.Publish && (pressed || text.Fold(r.Instruction) != "")
	if publish && !pressed {
		grant, err = e.admit(by, Open{Instruction: r.Instruction}, intake.Publishing(cut.Camera), func(*gate.Locked, gate.Grant) error { return nil })
		if err != nil {
			return Result{}, err
		}
		defer e.gate.Return(grant)
	}
	if err := cut.Make(ctx, by.who, seconds, publish, grant.Grounds); err != nil {
		return Result{}, err
	}
	if !publish {
		return e.keepReplay(by, cut, cut.Draft, grant, wording.SavedDraft(cut.Draft.Seconds, cut.Draft.Eye))
	}
	err = e.files.IntoClips(ctx, cut.Draft, func(clip info.Recording) (err error) {
		result, err = e.keepReplay(by, cut, clip, grant, wording.PublishedReplay(clip.Seconds, clip.Eye, grant.Grounds))
		return err
	})
	return result, err
}

func (e *Engine) keepReplay(by Actor, cut *replay.Cut, r info.Recording, grant gate.Grant, detail string) (Result, error) {
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		r.ID = tx.AddRecording(r)
		e.spend(tx, grant, "")
		tx.AddActivity(by.row(kind.Replay, detail))
		if grant.WordID != 0 {
			return cut.Answer(r, detail), e.gate.Overtaken(grant.Mark)
		}
		return cut.Answer(r, detail), nil
	})
}

// Publish is the owner's press that turns a draft into a clip.
func (e *Engine) Publish(by Actor, id int64) (result Result, err error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	err = e.files.Change(id, func(draft info.Recording) error {
		if draft.Kind != recordings.Draft {
			return wording.NotADraft(draft.Kind)
		}
		return e.files.IntoClips(e.life, draft, func(clip info.Recording) (err error) {
			result, err = e.commit(by, func(tx *store.Tx) (Result, error) {
				row := by.row(kind.Replay, wording.PublishedDraft(draft.Eye, draft.StartedAt.Time))
				tx.SetRecordingKind(id, recordings.Clip)
				tx.SetRecordingLength(id, clip.Seconds)
				tx.AddActivity(row)
				return Result{ID: record.ID(id), Summary: row.Detail}, nil
			})
			return err
		})
	})
	return result, err
}

// DeleteRecording removes a recording and its file.
func (e *Engine) DeleteRecording(by Actor, id int64) (result Result, err error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	err = e.files.Change(id, func(r info.Recording) error {
		if r.EndedAt.IsZero() {
			return wording.StillRecording()
		}
		// The file goes first, since on a full disk that is what lets the row be written.
		if err := e.files.Remove(r); err != nil {
			return err
		}
		result = e.tightenAndWait(by, func(t *tightening) Result {
			row := by.row(kind.Replay, wording.DeletedRecording(r.Kind, r.Eye, r.StartedAt.Time))
			t.Write(func(tx *store.Tx) { tx.DeleteRecording(id) })
			t.AddRow(row)
			return Result{Summary: row.Detail}
		})
		return nil
	})
	return result, err
}

// stopRecordingPlay ends the recording of the open session, also one that waits for room. That recording is the owner's, so an agent's stop leaves it.
func (s *stop) stopRecordingPlay() {
	switch {
	case !sessionlog.Recorded(s.play.Current(), s.gate.Settings(), s.feed):
	case s.by.who.IsAgent():
		s.did.Recording = wording.LeftRecordingPlay
	default:
		session := s.play.OpenID()
		s.feed.StopRecording(session)
		s.did.Recording = wording.StoppedRecordingPlay
		s.AddRow(s.by.who.EndRow(session, kind.Recording, stoprules.StopPressed, string(s.did.Recording)))
	}
}

// tellIfOwners warns the owner when an agent has ended a watch that he began. Anyone may close a camera, so that is not refused.
func (t *tightening) tellIfOwners(ended *eyes.Watch) {
	if t.by.who.IsAgent() && ended.Grounds == wording.OnPress {
		t.setAlert(ended.Eye, eyes.WatchLost, wording.WatchEndedByAgent)
	}
}
