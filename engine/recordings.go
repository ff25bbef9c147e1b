package engine

import (
	"fmt"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/store"
	"oriel/engine/kind"
)

// Publish is the owner's press that turns a draft into a clip.
func (e *Engine) Publish(by Actor, id int64) (result Result, err error) {
	if err := by.mustBeDad(); err != nil {
		return Result{}, err
	}
	err = e.files.Change(id, func(draft info.Recording) error {
		if draft.Kind != recordings.Draft {
			return code.Refusef(code.BadArgs, "Only a draft can be published, and that is a %s.", draft.Kind)
		}
		return e.files.IntoClips(e.life, draft, func(clip info.Recording) (err error) {
			result, err = e.commit(by, func(tx *store.Tx) (Result, error) {
				row := by.row(kind.Replay, "Published "+describeRecording(draft)+" as a clip.")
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
			return code.Refusef(code.WatchRecording, "That is still recording. Stop it first.")
		}
		// The file goes first, since on a full disk that is what lets the row be written.
		if err := e.files.Remove(r); err != nil {
			return err
		}
		result = e.tightenAndWait(by, func(t *tightening) Result {
			t.Write(func(tx *store.Tx) { tx.DeleteRecording(id) })
			return t.log(kind.Replay, "Deleted "+describeRecording(r)+".")
		})
		return nil
	})
	return result, err
}

// describeRecording names a recording within the sentence of a row.
func describeRecording(r info.Recording) string {
	if r.Kind == recordings.Play {
		r.Kind = "recording"
	}
	return fmt.Sprintf("the %s of %s from %s", r.Kind, r.Eye, r.StartedAt.Local().Format(time.DateTime))
}
