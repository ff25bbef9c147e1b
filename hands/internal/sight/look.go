package sight

import (
	"cmp"
	"context"
	"errors"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/panics"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	maxLooks    = 64 // So many may be waiting, encoding or on their way out.
	maxEncoders = 2
)

var errFailed = &wire.Failure{Code: "no_frame", Reason: "The hands failed while making this picture. Look again."}

// Look answers on a goroutine of its own, unless ctx ends or the look is cancelled first.
func (m *Monitor) Look(ctx context.Context, look wire.Look) {
	select {
	case m.looks <- struct{}{}:
	default:
		m.Report(wire.Event{Seen: &wire.Seen{ID: look.ID, Failure: &wire.Failure{
			Code: "too_many_looks", Reason: "64 looks are already waiting. Look again when one has been answered.",
		}}})
		return
	}
	wanted, cancel := context.WithCancel(ctx)
	m.cancels.Store(look.ID, &cancel)
	go func() {
		defer func() { <-m.looks }()
		defer cancel()
		defer m.cancels.CompareAndDelete(look.ID, &cancel)
		seen := m.See(wanted, look)
		if wanted.Err() != nil {
			return
		}
		// The slot is held until the picture is out, which bounds the memory behind a blocked stdout.
		select {
		case <-m.Report(wire.Event{Seen: &seen}):
		case <-ctx.Done():
		}
	}()
}

// Cancel ends a look that nobody waits for any more. It gets no answer.
func (m *Monitor) Cancel(id uint64) {
	if cancel, ok := m.cancels.LoadAndDelete(id); ok {
		(*cancel.(*context.CancelFunc))()
	}
}

// See waits for what a look asks, and returns its answer.
func (m *Monitor) See(ctx context.Context, look wire.Look) wire.Seen {
	return answer(look, func(seen *wire.Seen) (err error) {
		if look.Cut != nil {
			seen.Patches, err = m.cut(look.Cut)
			return err
		}
		if err := check(look); err != nil {
			return err
		}
		if look.Past != nil {
			return m.seePast(ctx, look, seen)
		}
		return m.seeLive(ctx, look, seen)
	})
}

// Show answers a look with the last frame before a pause, which the caller holds, and waits for nothing.
// If the pause is in doubt, present adds the newest frame as one more tile, unless that shows the same.
func (m *Monitor) Show(look wire.Look, frame video.Frame, present bool) wire.Seen {
	return answer(look, func(seen *wire.Seen) error {
		if !m.describe(frame, seen) {
			return nil
		}
		after := m.effectOf(look.After)
		if after != nil {
			seen.Screen = after.screenAt(frame.Arrived)
		}
		s := m.sheetFor(look, after, tile{Frame: frame, label: "now"})
		if seen.Paused = !present; present {
			now := m.latest.Hold()
			defer now.Release()
			s.tiles[len(s.tiles)-1].label = "before the pause"
			s.tiles = append(s.tiles, tile{Frame: now, label: "now"})
		}
		return m.show(look, s, seen)
	})
}

// answer turns an error or a panic into the look's refusal.
func answer(look wire.Look, see func(*wire.Seen) error) (seen wire.Seen) {
	var err error = errFailed
	if panics.Survived(func() { err = see(&seen) }); err != nil {
		seen = wire.Seen{Failure: &wire.Failure{Code: "bad_args", Reason: err.Error()}}
		errors.As(err, &seen.Failure) // An error that has a code of its own keeps it.
	}
	seen.ID = look.ID
	return seen
}

func check(look wire.Look) error {
	if look.UntilCue != nil {
		if err := cue.CheckSet([]cue.Cue{*look.UntilCue}); err != nil {
			return err
		}
	}
	return cmp.Or(look.View.Check(), cue.CheckSet(look.Cues))
}

func (m *Monitor) effectOf(input uint64) *Effect {
	return m.newestEffect(func(e *Effect) bool { return input != 0 && e.input == input })
}

func (m *Monitor) seeLive(ctx context.Context, look wire.Look, seen *wire.Seen) error {
	after := m.effectOf(look.After)
	t := m.wait(ctx, look, after, seen)
	if len(look.Cues) > 0 {
		t.frame.Release()
		t = m.try(ctx, look.Cues)
	}
	seen.Cues = t.results
	last := tile{Frame: t.frame, label: "now"}
	if last.Image == nil {
		last.Frame = m.latest.Hold()
	}
	defer last.Release()
	if !m.describe(last.Frame, seen) || look.Blank || ctx.Err() != nil {
		return nil
	}
	if look.Marks {
		last.outlines = t.outlines()
	}
	return m.show(look, m.sheetFor(look, after, last), seen)
}

// describe says in the answer what a frame is worth, and reports whether there is one.
func (m *Monitor) describe(frame video.Frame, seen *wire.Seen) bool {
	var still bool
	m.locked(func() { still = m.calm.Still() })
	switch {
	case frame.Image == nil:
		seen.Sight = cmp.Or(m.Trouble(), wire.SightStalled)
		return false
	case frame.Damaged:
		seen.Sight = wire.SightDamaged
	case frame.Black():
		seen.Sight = wire.SightBlack
	case still && !m.moving.at(frame.Arrived):
		seen.Sight = wire.SightStill
	}
	seen.Sight, seen.Arrived = cmp.Or(m.Trouble(), seen.Sight, wire.SightLive), m.Clock()-time.Since(frame.Arrived)
	return true
}

// sheetFor puts before the last tile those that the input kept, or the recent moments that the look asks for.
func (m *Monitor) sheetFor(look wire.Look, after *Effect, last tile) (s sheet) {
	if after == nil && look.Moments > 0 {
		m.locked(func() {
			if n := len(m.effects); n > 0 && len(m.effects[n-1].tiles) > 0 {
				after = m.effects[n-1] // No answer has carried its tiles.
			}
		})
	}
	s.clock = func(stamp time.Time) time.Duration { return stamp.Sub(last.Arrived) }
	switch {
	case after != nil:
		s = after.takeTiles(last.Frame)
	case look.Moments > 1:
		wanted := func(time.Time) bool { return true }
		if p := (pastLook{Past: m.History.Past()}); p.Played(last.Arrived) { // The menu of a pause that is over is left out.
			s.clock, wanted = p.back, p.Played
		}
		s.tiles = m.recent.mostDifferent(look.Moments-1, last.Frame, wanted)
	}
	s.tiles = append(s.tiles, last)
	return s
}

func (m *Monitor) cut(wanted []cue.Patch) (patches []cue.Patch, err error) {
	m.encoders <- struct{}{}
	defer func() { <-m.encoders }()
	for _, patch := range wanted {
		cut, err := m.pictures.cut(patch)
		if err != nil {
			return nil, err
		}
		patches = append(patches, cut)
	}
	return patches, nil
}
