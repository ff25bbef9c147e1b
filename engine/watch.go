package engine

import (
	"fmt"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/stoprules"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

// StartWatch opens an eye and records it, on the owner's word or press.
func (e *Engine) StartWatch(by Actor, o Open) (result Result, err error) {
	defer func() {
		err = e.logRefusal(by, kind.OpenRefused, "recording "+text.Quote(o.Eye)+onWords(o.Instruction), err)
	}()
	eye, ffmpeg, unusable := e.findEye(o.Eye)
	name := eye.Name
	var file info.Recording
	if unusable == nil {
		file, unusable = e.files.New(recordings.Watch, name, by.String())
	}
	var watch *eyes.Watch
	grant, err := e.admit(by, o, askToRecord(eye.Camera), func(_ *gate.Locked, grant gate.Grant) (err error) {
		if playing := e.play.Current(); playing != nil {
			return code.Refusef(code.AlreadyOpen, "%s is being played, and a watch cannot start during play.",
				text.Quote(playing.Title))
		} else if unusable != nil {
			return unusable
		}
		watch, err = e.eyes.BeginWatch(eye, e.eyeHold(by, grant))
		return err
	})
	if err != nil {
		return Result{}, err
	}
	defer e.gate.Return(grant)
	err = e.files.MarkPending(file)
	defer e.files.Resolve(file)
	if err == nil {
		err = e.record.WriteRow(by.row(kind.Connecting,
			fmt.Sprintf("Began opening %s to record it%s.", name, grant.Grounds.Clause())))
	}
	if err == nil {
		err = watch.Record(ffmpeg, e.files.Path(file), e.files.SpaceFloor)
	}
	if err == nil {
		result, err = e.commit(by, func(tx *store.Tx) (Result, error) { return e.recordWatch(tx, by, watch, grant, file) })
	}
	if err != nil {
		watch.Abandon()
		e.changes.Notify()
		return Result{}, err
	}
	e.tightenAsOriel(func(t *tightening) { t.setAlert(name, eyes.WatchLost, "") })
	e.attendWatch(watch)
	return result, nil
}

func (e *Engine) recordWatch(tx *store.Tx, by Actor, watch *eyes.Watch, grant gate.Grant, file info.Recording) (Result, error) {
	if e.eyes.Watch() != watch {
		return Result{}, stoprules.Overtaken()
	}
	file.Grounds, file.Words = watch.Grounds, watch.Words
	id := tx.AddRecording(file)
	e.spend(tx, grant, record.ID(id))
	tx.AddActivity(by.row(kind.WatchStarted, fmt.Sprintf("Began recording %s for up to %s%s.",
		watch.Eye, text.Count(grant.Minutes, "minute"), grant.Grounds.Clause())))
	tx.OnCommit(func() { watch.Logged(id) })
	data := info.EyeOpened{Eye: watch.Eye, ExpiresAt: watch.ExpiresAt}
	summary := fmt.Sprintf("Recording %s until %s at the latest.", watch.Eye, text.ClockTime(watch.ExpiresAt.Time))
	return Result{ID: record.ID(id), Summary: summary, Data: data}, nil
}

// attendWatch completes the watch's record when it ends, for whatever reason.
func (e *Engine) attendWatch(watch *eyes.Watch) {
	watch.Attend(func(why *code.Refusal) {
		e.tightenAsOriel(func(t *tightening) {
			if e.eyes.Watch() == watch {
				t.endWatch(stoprules.End{Reason: why.Code, Detail: why.Reason})
				t.setAlert(watch.Eye, eyes.WatchLost, why.Reason)
			}
		})
	}, func(at store.Time, reason string, seconds float64) {
		e.record.Queue(e.files.End(watch.ID(), at, reason, seconds))
	})
}

// endWatch stops the recording, and reports whether there was one.
func (t *tightening) endWatch(why stoprules.End) bool {
	watch := t.eyes.Watch()
	if watch == nil {
		return false
	}
	row := t.by.who.EndRow(0, kind.WatchEnded, why.Reason, why.Watch(watch.Eye))
	done, ended := watch.End(why.Reason, row.At)
	if ended {
		t.WaitFor(done)
		t.AddRow(row)
		t.tellIfOwners(watch)
	}
	return ended
}

// StopWatch stops whatever is recording. The eye closes too, unless it was opened on its own.
func (e *Engine) StopWatch(by Actor) Result {
	return e.stop(by, stopWatch, func(s *stop) {
		s.did.EndedWatch = s.endWatch(s.pressed())
		s.stopRecordingPlay()
	})
}

// tellIfOwners warns the owner when an agent has ended a watch that he began. Anyone may close a
// camera, so it is not refused.
func (t *tightening) tellIfOwners(ended *eyes.Watch) {
	if t.by.who.IsAgent() && ended.Grounds == consent.OnPress {
		t.setAlert(ended.Eye, eyes.WatchLost, "The agent stopped it. What was recorded until then is kept.")
	}
}
