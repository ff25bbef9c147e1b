package feed

import (
	"context"
	"errors"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"

	"oriel/engine/code"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/recordings"
	"oriel/hands/wire"
)

const (
	// recordKeyEvery is the time between key frames. A cut comes within half of it of its wanted length.
	recordKeyEvery = 3 * time.Second
	// soundLag is how far sound may trail the picture before it counts as missing.
	soundLag = 2 * time.Second
)

// A Recorder writes a session to a file. It is a viewer like any other, so a slow or full disk costs
// only the recording.
type Recorder struct {
	file      *movie.Writer
	nextSound time.Duration
}

// Recording says how one session's recording stands. The zero value means that none has begun.
type Recording struct {
	Recorder *Recorder // nil until the file is on the record
	Stopped  bool      // the owner has stopped it for the rest of the session
	Break

	session int64
	leave   context.CancelFunc // ends the file that is being written
}

// A Break is the last stretch in which a session was not recorded, though it should have been.
type Break struct {
	Trouble            string // why play is not recorded; empty once it is again
	BrokeAt, ResumedAt time.Time
}

// Recording reads how a session's recording stands.
func (h *Hub) Recording(session int64) Recording {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.recording.session != session {
		return Recording{}
	}
	return h.recording
}

// changeRecording changes a session's recording, unless it was stopped or a later session has begun.
func (h *Hub) changeRecording(session int64, change func(*Recording)) (changed bool) {
	defer h.Changes.Notify()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.recording.session < session {
		h.recording = Recording{session: session}
	}
	changed = h.recording.session == session && !h.recording.Stopped
	if changed {
		change(&h.recording)
	}
	return changed
}

// NoteRecording notes a break in a session's recording. The zero Break clears it.
func (h *Hub) NoteRecording(session int64, b Break) {
	h.changeRecording(session, func(r *Recording) { r.Break = b })
}

// StopRecording ends a session's recording for good. Nothing that comes after it reaches a file.
func (h *Hub) StopRecording(session int64) {
	h.changeRecording(session, func(r *Recording) {
		if r.leave != nil {
			r.leave()
		}
		*r = Recording{session: session, Stopped: true}
	})
}

// Record writes a session to a file until it ends, ctx is done, the recording is stopped or an error
// comes. It returns the length. Once the file can be played, it calls begun with its start.
func (h *Hub) Record(
	ctx context.Context, session int64, path string, space movie.Space, begun func(time.Time) error,
) (_ time.Duration, err error) {
	ctx, leave := context.WithCancel(ctx)
	defer leave()
	if !h.changeRecording(session, func(r *Recording) { r.leave = leave }) {
		return 0, nil
	}
	r := &Recorder{}
	r.file, err = movie.Create(path, space, &codecs.Opus{ChannelCount: 2})
	if err != nil {
		return 0, recordings.Trouble(err)
	}
	viewer := h.Join(ctx, Needs{Picture: true, Sound: true, KeyEvery: recordKeyEvery, Patient: true})
	first, err := viewer.Next()
	r.nextSound = first.At
	for piece, told := first, false; err == nil; {
		err = recordings.Trouble(r.write(piece))
		if err == nil && !told && r.file.Length() > 0 {
			told, err = true, begun(first.Came)
			h.changeRecording(session, func(now *Recording) { now.Recorder = r })
		}
		if err == nil {
			piece, err = viewer.Next()
		}
	}
	viewer.Leave()
	h.changeRecording(session, func(now *Recording) { now.Recorder = nil })
	switch closing := r.file.Close(); {
	case errors.Is(err, ErrEnded), errors.Is(err, context.Canceled):
		err = recordings.Trouble(closing)
	case code.Is(err, code.FFmpegMissing): // it quotes ffmpeg, whose words the hands have logged
		err = code.Refusef(code.FFmpegMissing,
			"ffmpeg could not code the picture. It needs libx264; `oriel doctor` and Oriel's log say more.")
	}
	return r.file.Length(), err
}

// write fills every gap in the sound with silence, since a player would close it up and fall out of
// step.
func (r *Recorder) write(piece Piece) error {
	until := piece.At
	if piece.Sound == nil {
		until -= soundLag
	}
	for ; r.nextSound+wire.SoundSpan <= until; r.nextSound += wire.SoundSpan {
		if err := r.file.WriteSound(r.nextSound, []byte(wire.Silence)); err != nil {
			return err
		}
	}
	switch {
	case piece.Sound == nil:
		return r.file.WriteFrame(piece.At, piece.Picture)
	case piece.At < r.nextSound:
		return nil
	}
	r.nextSound += wire.SoundSpan
	return r.file.WriteSound(r.nextSound-wire.SoundSpan, piece.Sound)
}

// Last cuts a clip from the end of the recording, which goes on.
func (r *Recorder) Last(length time.Duration) (movie.Clip, error) { return r.file.Last(length) }
