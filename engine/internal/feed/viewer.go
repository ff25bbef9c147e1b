package feed

import (
	"context"
	"errors"
	"slices"
	"time"

	"oriel/hands/wire"
)

// maxBehind is how many pieces may wait for a viewer, which is about five seconds.
const maxBehind = 768

// probeEnds are the numbers of pictures after which a player may have finished probing a stream: 20
// or 40 for OBS, and five seconds of them for ffmpeg. One that is set not to buffer throws those
// away, the key frame too.
var probeEnds = []int{24, 48, 165, 330}

// Why a viewer's stream ends.
var (
	ErrEnded = errors.New("the session ended")
	ErrSlow  = errors.New("the viewer could not keep up")
)

// A Piece is one picture or one packet of sound. Viewers share it, so none may change it.
type Piece struct {
	At      time.Duration // rises from picture to picture, and from sound to sound
	Came    time.Time
	Picture [][]byte // H.264 NAL units
	Key     bool     // an IDR picture with its parameter sets
	Sound   []byte   // wire.SoundSpan of Opus
}

// Needs say what a viewer takes.
type Needs struct {
	Picture, Sound bool
	KeyEvery       time.Duration // the longest wait between key frames; with 0 only the first is needed
	Patient        bool          // when it falls behind it skips to a later key frame, and is not dropped
	Probes         bool          // it needs a key frame again at each of probeEnds
	Counted        bool
}

// A Viewer gets one session's stream, from a key frame on.
type Viewer struct {
	Needs
	hub   *Hub
	queue chan Piece
	ctx   context.Context
	end   context.CancelCauseFunc

	// The rest is under the hub's lock.
	started, following bool
	track              wire.Track // whether it follows the console's pictures or the re-encoded ones
	lastKey            time.Time
	lastAt             time.Duration
	pictures           int       // how many it has taken
	probed             bool      // one of probeEnds has passed since the last key frame
	passedSince        time.Time // when the console first sent another picture in place of a needed key frame
}

// Join adds a viewer, which waits for a session if there is none. Leave must follow.
func (h *Hub) Join(ctx context.Context, needs Needs) *Viewer {
	v := &Viewer{Needs: needs, hub: h, queue: make(chan Piece, maxBehind)}
	v.ctx, v.end = context.WithCancelCause(ctx)
	h.with(func() {
		if h.viewers == nil {
			h.viewers = map[*Viewer]bool{}
		}
		h.viewers[v] = true
	})
	if v.Counted {
		h.Changes.Notify()
	}
	return v
}

// Leave ends the stream.
func (v *Viewer) Leave() { v.hub.with(func() { v.hub.drop(v, context.Canceled) }) }

// Next waits for a piece. Once the stream has ended it gives none of those that were still waiting.
func (v *Viewer) Next() (Piece, error) {
	select {
	case piece := <-v.queue:
		return piece, context.Cause(v.ctx)
	case <-v.ctx.Done():
		return Piece{}, context.Cause(v.ctx)
	}
}

// Waiting reports whether Next has a piece ready.
func (v *Viewer) Waiting() bool { return len(v.queue) > 0 }

func (v *Viewer) lose() { v.following = false }

func (v *Viewer) needsKey(now time.Time) bool {
	return v.Picture && (!v.following || v.probed || v.KeyEvery > 0 && now.Sub(v.lastKey) >= v.KeyEvery)
}

func (v *Viewer) overdue(now time.Time) bool {
	return !v.passedSince.IsZero() && now.Sub(v.passedSince) >= codeAfter
}

func (v *Viewer) want(now time.Time) wire.Want {
	want := wire.WantMedia
	if v.needsKey(now) {
		want |= wire.WantKey
	}
	if v.track == wire.TrackCoded || v.overdue(now) {
		want |= wire.WantCoded
	}
	return want
}

// takes reports whether a piece belongs in the stream, and may move its time. A viewer prefers the
// console's own pictures, and follows the re-encoded ones only until the console sends a key frame.
func (v *Viewer) takes(track wire.Track, piece *Piece) bool {
	switch {
	case piece.Sound != nil:
		return v.Sound && (v.started || !v.Picture)
	case piece.Picture == nil || !v.Picture:
		return false
	case piece.Key && (track == wire.TrackPicture || v.track == track || v.overdue(piece.Came)):
		v.started, v.following, v.track, v.lastKey, v.passedSince = true, true, track, piece.Came, time.Time{}
		v.probed = false
	case track == wire.TrackPicture && v.passedSince.IsZero() && v.needsKey(piece.Came):
		v.passedSince = piece.Came
	}
	if !v.following || track != v.track {
		return false
	}
	v.pictures++
	v.probed = v.probed || v.Probes && slices.Contains(probeEnds, v.pictures)
	v.lastAt = max(piece.At, v.lastAt+time.Millisecond)
	piece.At = v.lastAt
	return true
}
