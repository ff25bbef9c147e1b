package session

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"time"

	"oriel/engine/internal/changes"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	menuSettles = time.Second // the longest wait for the view that follows a pause
	glimpseSize = 160         // pixels across
	noiseLevels = 20          // of luma, which coding alone does not exceed
	sameShare   = 0.002       // of a view: with less changed it is the same,
	leftShare   = 0.15        // and with more it has been left
)

// CheckPause holds the belief against the screen: the playbook's cue corrects it, and without one it may come into doubt.
// Nothing is checked while steps run, or their pause is yet to come.
func (s *Session) CheckPause(ctx context.Context, book pad.Playbook) {
	var idle bool
	var view *image.YCbCr
	var sent uint64
	s.with(func(st *state) { idle, view, sent = st.idle(), st.pauseView, st.inputIDs })
	switch paused := book.Paused(); {
	case !idle || s.Purpose != "":
	case paused != nil:
		s.readPaused(ctx, *paused, sent)
	case view != nil:
		share, known := changedShare(view, s.glimpse(ctx))
		s.with(func(st *state) {
			if known && share > leftShare && st.pauseView == view {
				st.pauseDoubt = LeftPauseView
			}
		})
	}
}

func (st *state) idle() bool {
	if st.pauseIn != nil {
		return st.pauseIn.ran != nil
	}
	return st.last == nil || changes.Closed(st.last.complete)
}

// readPaused believes the cue, unless the frame cannot be trusted or an input has been sent since that count.
func (s *Session) readPaused(ctx context.Context, paused cue.Cue, sent uint64) {
	seen, err := s.Preview(ctx, wire.Look{Blank: true, Cues: []cue.Cue{paused}})
	s.with(func(st *state) {
		if err == nil && len(seen.Cues) == 1 && st.inputIDs == sent {
			st.paused, st.pauseView, st.pauseDoubt = seen.Cues[0].True, nil, ""
			st.notify()
		}
	})
}

// watchPause keeps the view that follows a pause which no cue confirms.
func (s *Session) watchPause(pause *Input, before *image.YCbCr) {
	seen, err := s.Preview(context.Background(), wire.Look{View: video.View{Width: glimpseSize}, After: pause.ID, Until: wire.UntilSettled, Timeout: menuSettles})
	view := glimpseOf(seen)
	share, known := changedShare(before, view)
	s.with(func(st *state) {
		switch {
		case err != nil || st.pauseIn != pause || !st.paused:
		case seen.TimedOut:
			st.pauseDoubt = MovingAfterPause
		case seen.Screen == wire.ScreenUnchanged, seen.Screen == wire.ScreenUnknown && known && share < sameShare:
			st.pauseDoubt = PauseChangedNothing
		default:
			st.pauseView = view
		}
	})
}

func (s *Session) glimpse(ctx context.Context) *image.YCbCr {
	seen, _ := s.Preview(ctx, wire.Look{View: video.View{Width: glimpseSize}}) // no picture is no evidence
	return glimpseOf(seen)
}

// glimpseOf is nil for a picture that cannot be trusted.
func glimpseOf(seen wire.Seen) *image.YCbCr {
	if seen.Sight != wire.SightLive && seen.Sight != wire.SightStill && seen.Sight != wire.SightBlack {
		return nil
	}
	decoded, _ := jpeg.Decode(bytes.NewReader(seen.JPEG))
	glimpse, _ := decoded.(*image.YCbCr)
	return glimpse
}

func changedShare(a, b *image.YCbCr) (share float64, known bool) {
	if a == nil || b == nil || a.Rect != b.Rect {
		return 0, false
	}
	var changed int
	for y := range a.Rect.Dy() {
		for x := range a.Rect.Dx() {
			p, q := a.Y[a.YOffset(x, y)], b.Y[b.YOffset(x, y)]
			if max(p, q)-min(p, q) > noiseLevels {
				changed++
			}
		}
	}
	return float64(changed) / float64(a.Rect.Dx()*a.Rect.Dy()), true
}

// A PauseDoubt is what speaks against the belief that the game is paused.
type PauseDoubt string

const (
	PauseChangedNothing PauseDoubt = "the pause changed nothing"
	MovingAfterPause    PauseDoubt = "the screen kept moving"
	PauseUnfinished     PauseDoubt = "the pause was cut short"
	LeftPauseView       PauseDoubt = "the screen has changed since"
)

// A PauseFailure is why a pause that was asked for did not come about.
type PauseFailure string

const (
	PauseCutShort PauseFailure = "the controller was let go first"
	PauseRefused  PauseFailure = "the macro pause was blocked or not sent"
	PauseBlind    PauseFailure = "there was no trustworthy frame"
	PauseTimedOut PauseFailure = "the macro pause ran, but its cue never came true"
	PauseReplaced PauseFailure = "another play took over"
)

// Pausing is what became of an input's resume and pause.
type Pausing struct {
	Resumed      bool
	ResumeDoubt  PauseDoubt // as it stood before the resume
	PausePending bool
	PauseFailure PauseFailure
	OfferCue     bool // the session's first pause, and no cue confirms it
}
