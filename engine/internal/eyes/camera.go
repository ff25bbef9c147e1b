package eyes

import (
	"context"
	"time"

	"oriel/engine/internal/movie"
	"oriel/hands/video"
)

// A Camera is what a Set needs of a Device. The engine's tests, which run on fake time, have their own.
type Camera interface {
	Look(context.Context, video.View) (video.Picture, error)
	Record(ctx context.Context, path string, floor uint64) (Recorder, error)
	Trouble() error
	SoundTrouble() error
	Close()
}

// A Recorder is what a Watch needs of a Recording.
type Recorder interface {
	Last(length time.Duration) (movie.Clip, error)
	Length() time.Duration
	Stalled() bool
	Stop()
	Done() <-chan struct{}
	Err() error
}

type deviceCamera struct{ *Device }

func (s *Set) openCamera(ffmpeg string, source Source) Camera {
	return deviceCamera{Open(ffmpeg, &s.Pins, source)}
}

func (c deviceCamera) Record(ctx context.Context, path string, floor uint64) (Recorder, error) {
	recording, err := c.Device.Record(ctx, path, floor)
	if err != nil {
		return nil, err
	}
	return recording, nil
}
