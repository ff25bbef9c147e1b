package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/gate"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
	"oriel/engine/kind"
)

// A Replay says which replay to save.
type Replay struct {
	Seconds     *int // nil is replay_default_seconds
	Publish     bool // on the owner's word or press; otherwise it is a draft
	Instruction string
}

// A replaySource is the recording that is running: that of play, or a watch.
type replaySource struct {
	last   func(length time.Duration) (movie.Clip, error)
	name   string
	camera *consent.Camera // nil for play
	left   time.Duration   // until the recording ends
}

// replaySource finds what is recording. A watch and play exclude each other, so there is no choice.
func (e *Engine) replaySource() (replaySource, error) {
	if s := e.play.Current(); s != nil {
		play := e.feed.Recording(s.View().ID)
		if play.Recorder == nil {
			return replaySource{}, playNotRecorded(e.Values().RecordPlay, play.Stopped, play.Trouble)
		}
		return replaySource{play.Recorder.Last, s.Title, nil, s.View().Left}, nil
	}
	watch := e.eyes.Watch()
	if watch == nil || watch.ID() == 0 {
		return replaySource{}, code.Refusef(code.NoWatch, "Nothing is recording, so there is nothing to cut.").
			ToAgent("A watch starts on " + text.Owner + "'s word, with start_watch.")
	}
	return replaySource{watch.Last, watch.Eye, watch.Camera, time.Until(watch.ExpiresAt.Time)}, nil
}

// SaveReplay cuts the last seconds of the watch or of play, while it goes on recording.
func (e *Engine) SaveReplay(ctx context.Context, by Actor, r Replay) (result Result, err error) {
	defer func() { err = e.logRefusal(by, kind.Refused, "saving a replay"+onWords(r.Instruction), err) }()
	seconds := cmp.Or(r.Seconds, new(e.Values().ReplayDefaultSeconds))
	outOfRange := code.CheckRange("seconds", seconds, settings.MinReplaySeconds, settings.MaxReplaySeconds)
	if err := cmp.Or(outOfRange, e.refuseInManual(by)); err != nil {
		return Result{}, err
	}
	source, err := e.replaySource()
	if err != nil {
		return Result{}, err
	}
	if !e.cutting.TryLock() {
		return Result{}, code.Refusef(code.SlowDown, "Another replay is being cut. Try again in a moment.")
	}
	defer e.cutting.Unlock()
	var grant gate.Grant
	pressed := by.who.May(access.Manage)
	publish := r.Publish && (pressed || text.Fold(r.Instruction) != "")
	if publish && !pressed {
		takeNothing := func(*gate.Locked, gate.Grant) error { return nil }
		grant, err = e.admit(by, Open{Instruction: r.Instruction}, askToPublish(source.camera), takeNothing)
		if err != nil {
			return Result{}, err
		}
		defer e.gate.Return(grant)
	}
	clip, err := source.last(time.Duration(*seconds) * time.Second)
	if err != nil {
		return Result{}, err
	}
	draft, err := e.files.NewPending(recordings.Draft, source.name, by.String())
	if draft.File != "" {
		defer e.files.Resolve(draft) // removes the file unless it got on the record
	}
	path := e.files.Path(draft)
	if err == nil && by.who.IsAgent() && !publish {
		err = e.files.AdmitDraft(clip.Bytes())
	}
	if err == nil && by.who.IsAgent() {
		err = e.files.SpareRecording(path, clip.Bytes(), clip.BytesPerSecond, source.left)
	}
	if err != nil {
		return Result{}, err
	}
	saving, cancel := context.WithTimeout(ctx, MaxWait)
	defer cancel()
	if err := clip.Save(saving, path, e.files.Space()); err != nil {
		return Result{}, recordings.Trouble(err)
	}
	draft.Grounds, draft.Words = grant.Grounds.Kind, grant.Grounds.Words()
	draft.EndedAt, draft.Seconds = store.Now(), clip.Length().Seconds()
	var shown moments
	if by.who.IsAgent() {
		shown = momentsOf(saving, path, clip)
	}
	if !publish {
		return e.keepReplay(by, draft, shown, grant,
			fmt.Sprintf("Saved the last %.0f seconds of %s as a draft.", draft.Seconds, draft.Eye))
	}
	err = e.files.IntoClips(ctx, draft, func(clip info.Recording) (err error) {
		result, err = e.keepReplay(by, clip, shown, grant,
			fmt.Sprintf("Published the last %.0f seconds of %s as a clip%s.", clip.Seconds, clip.Eye, grant.Grounds.Clause()))
		return err
	})
	return result, err
}

func (e *Engine) keepReplay(by Actor, r info.Recording, shown moments, grant gate.Grant, detail string) (Result, error) {
	return e.commit(by, func(tx *store.Tx) (Result, error) {
		r.ID = tx.AddRecording(r)
		e.spend(tx, grant, "")
		tx.AddActivity(by.row(kind.Replay, detail))
		result := Result{
			ID: record.ID(r.ID), Summary: detail + shown.note, Draft: r.Kind == recordings.Draft,
			Data: info.Saved{Recording: r, Path: e.files.Path(r), MomentsMS: shown.ms}, Image: shown.image,
		}
		if grant.WordID != 0 {
			return result, e.gate.Overtaken(grant.Mark)
		}
		return result, nil
	})
}

// moments are the few pictures of a replay that an agent is shown.
type moments struct {
	image *record.Image
	ms    []int64
	note  string
}

func momentsOf(ctx context.Context, path string, cut movie.Clip) moments {
	picture, times, err := eyes.Moments(ctx, eyes.FFmpegPath(), path, cut.Frames())
	if err != nil {
		slog.Warn("a clip's moments were not decoded", "err", err)
		return moments{note: " No picture of it could be made; Oriel's log says why."}
	}
	m := moments{image: jpegImage(picture), note: " The picture shows " + text.Count(len(times), "moment") + " of it."}
	for _, at := range times {
		m.ms = append(m.ms, at.Milliseconds())
	}
	return m
}

// playNotRecorded says why there is nothing to cut in an open session.
func playNotRecorded(on, stopped bool, trouble string) *code.Refusal {
	switch {
	case !on:
		return code.Refusef(code.NoWatch, "Play is not being recorded, since the setting record_play is off.")
	case stopped:
		return code.Refusef(code.NoWatch, "Play is not being recorded, since Stop recording was pressed in this session.")
	case trouble != "":
		return code.Refusef(code.NoWatch, "Play is not being recorded. %s", trouble)
	}
	return code.Refusef(code.NoWatch, "The recording has not begun yet. Try again in a moment.")
}
