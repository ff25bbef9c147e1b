package engine

import (
	"context"

	"oriel/engine/code"
	"oriel/engine/internal/eyes"
	"oriel/engine/internal/feed"
	"oriel/hands/wire"
)

type (
	// A Viewer gets the picture and sound of one session.
	Viewer = feed.Viewer
	// Needs say what a Viewer takes.
	Needs = feed.Needs
	// A Piece is one picture, or one packet of sound.
	Piece = feed.Piece
)

// ErrSlowViewer ends the stream of a viewer that has let its queue fill.
var ErrSlowViewer = feed.ErrSlow

// View joins the open session's stream, or the next one's. The caller has checked who may, and must
// Leave.
func (e *Engine) View(ctx context.Context, needs Needs) (*Viewer, error) {
	if eyes.FFmpegPath() == "" {
		return nil, feedNeedsFFmpeg()
	}
	if needs.Counted {
		e.tick(feedWatched)
	}
	return e.feed.Join(ctx, needs), nil
}

func feedNeedsFFmpeg() *code.Refusal {
	return code.Refusef(code.FFmpegMissing, "The feed needs ffmpeg, which is not installed. %s", wire.InstallFFmpeg)
}
