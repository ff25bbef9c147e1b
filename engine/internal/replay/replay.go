// Package replay cuts the last seconds out of whatever is recording, into a draft's file.
package replay

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"oriel/engine/info"
	"oriel/engine/internal/access"
	"oriel/engine/internal/checkup"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/feed"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/record"
	"oriel/engine/internal/recordings"
	"oriel/engine/internal/session"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/store"
	"oriel/engine/internal/wording"
)

// A Request says which replay to save.
type Request struct {
	Seconds     *int // nil is replay_default_seconds
	Publish     bool // on the owner's word or press; otherwise it is a draft
	Instruction string
}

// Length is the seconds to cut.
func (r Request) Length(values settings.Values) (int, error) {
	seconds := cmp.Or(r.Seconds, &values.ReplayDefaultSeconds)
	return *seconds, wording.Between("seconds", seconds, settings.MinReplaySeconds, settings.MaxReplaySeconds)
}

// A Cutter has no state of its own.
type Cutter struct {
	Play  *session.Slot
	Feed  *feed.Hub
	Eyes  *eyes.Set
	Files *recordings.Files
}

// A cuttable is whatever is recording.
type cuttable interface {
	Last(length time.Duration) (movie.Clip, error)
	EndCut()
}

// A Cut is one replay in the making.
type Cut struct {
	Draft  store.Recording // once it is made
	Camera *consent.Camera // nil for a cut of play

	files  *recordings.Files
	source cuttable
	name   string
	left   time.Duration // until the recording ends
	shown  moments
}

// Begin takes the one turn to cut, until Close. It has no choice to make, since a watch and play shut each other out.
func (c Cutter) Begin(values settings.Values) (*Cut, error) {
	if s := c.Play.Current(); s != nil {
		play := c.Feed.Recording(s.View().ID)
		if play.Recorder == nil {
			return nil, wording.PlayNotRecorded(values.RecordPlay, play.Stopped, play.Trouble)
		}
		return &Cut{files: c.Files, source: play.Recorder, name: s.Title, left: s.View().Left}, play.Recorder.BeginCut()
	}
	watch, err := c.Eyes.BeginCut()
	if err != nil {
		return nil, err
	}
	return &Cut{Camera: watch.Camera, files: c.Files, source: watch, name: watch.Eye, left: time.Until(watch.ExpiresAt.Time)}, nil
}

// Close removes the file unless it got on the record.
func (c *Cut) Close() {
	if c.Draft.File != "" {
		c.files.Resolve(c.Draft)
	}
	c.source.EndCut()
}

// Make writes the draft's file, which is to be published at once or kept. An agent is shown some moments of it.
func (c *Cut) Make(ctx context.Context, who access.Identity, seconds int, publish bool, grounds wording.Grounds) error {
	clip, err := c.source.Last(time.Duration(seconds) * time.Second)
	if err != nil {
		return err
	}
	c.Draft, err = c.files.NewPending(recordings.Draft, c.name, who.Label)
	path := c.files.Path(c.Draft)
	if err == nil && who.IsAgent() && !publish {
		err = c.files.AdmitDraft(clip.Bytes())
	}
	if err == nil && who.IsAgent() {
		err = c.files.SpareRecording(path, clip.Bytes(), clip.BytesPerSecond, c.left)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, session.MaxWait)
	defer cancel()
	if err := clip.Save(ctx, path, c.files.Space()); err != nil {
		return recordings.Trouble(err)
	}
	c.Draft.Grounds, c.Draft.Words, c.Draft.EndedAt, c.Draft.Seconds = grounds.Kind, grounds.Words(), store.Now(), clip.Length().Seconds()
	if who.IsAgent() {
		c.shown = momentsOf(ctx, path, clip)
	}
	return nil
}

// Answer tells of the draft or clip that was kept.
func (c *Cut) Answer(kept store.Recording, detail string) record.Result {
	return record.Result{
		ID: record.ID(kept.ID), Summary: detail + c.shown.note, Draft: kept.Kind == recordings.Draft,
		Data: info.Saved{Recording: kept, Path: c.files.Path(kept), MomentsMS: c.shown.ms}, Image: c.shown.image,
	}
}

// moments are a cut as an agent is shown it.
type moments struct {
	image *record.Image
	ms    []int64
	note  string
}

func momentsOf(ctx context.Context, path string, cut movie.Clip) moments {
	picture, times, err := eyes.Moments(ctx, checkup.FFmpegPath(), path, cut.Frames())
	if err != nil {
		slog.Warn("a clip's moments were not decoded", "err", err)
		return moments{note: wording.NoMoments}
	}
	m := moments{image: &record.Image{MIME: "image/jpeg", Bytes: picture.JPEG, Width: picture.Width, Height: picture.Height}, note: wording.ShownMoments(len(times))}
	for _, at := range times {
		m.ms = append(m.ms, at.Milliseconds())
	}
	return m
}
