package sight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/history"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	maxPastLooks = 2 // So many may decode at once, since each holds up to nine frames.
	usualMoments = 6
	maxTruths    = 12
	// A time this far past the last frame of play still means that frame.
	timeSlack = 100 * time.Millisecond
)

var errNoPast = &wire.Failure{Code: "no_frame", Reason: "No play of that time is kept. Look without at_ms, from_ms and to_ms."}

// A pastLook is one look at the history. Its times are on the history's clock, unless they are called asked.
type pastLook struct {
	*history.Past
	m     *Monitor
	now   time.Time
	began time.Time // The steps of the agent's last input began then. It is zero before her first.
}

// seePast answers a look at one frame of the past, or at a stretch.
func (m *Monitor) seePast(ctx context.Context, look wire.Look, seen *wire.Seen) error {
	p := pastLook{Past: m.History.Past(), m: m, now: time.Now(), began: m.stepsBefore(time.Now())}
	from, to, err := p.stretch(*look.Past)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(look.Timeout, longestWait))
	defer cancel()
	select {
	case m.pastLooks <- struct{}{}:
		defer func() { <-m.pastLooks }()
	case <-ctx.Done():
		return &wire.Failure{Code: "too_many_looks", Reason: "Other looks back are still being read. Look again when they have been answered."}
	}
	s, err := p.sheet(ctx, look, from, to, seen)
	switch {
	case ctx.Err() != nil:
		return errors.New("that took too long to read. Ask for a shorter stretch, or fewer cues")
	case err != nil:
		return errNoPast
	}
	seen.Sight, seen.Kept = wire.SightPast, -p.Oldest
	seen.Arrived = m.Clock() - time.Since(s.tiles[len(s.tiles)-1].Arrived)
	return m.show(look, s, seen)
}

// stepsBefore is when the steps began of the last input before a time, or zero.
func (m *Monitor) stepsBefore(at time.Time) time.Time {
	if e := m.newestEffect(func(e *Effect) bool { return !e.started.After(at) }); e != nil {
		return e.started
	}
	return time.Time{}
}

// stretch puts the asked times on the history's clock. A stretch is cut to what is kept, unless none of it is.
func (p pastLook) stretch(asked wire.Past) (from, to time.Duration, err error) {
	switch {
	case p.Empty():
		return 0, 0, errNoPast
	case p.began.IsZero() && max(asked.From, asked.To) >= 0:
		return 0, 0, p.refuse("A time of 0 or more counts from your last input, and there has been none.")
	}
	from, to = p.offset(asked.From), p.offset(asked.To)
	start := p.began.Add(asked.From - timeSlack)
	withinPause := from == to && !p.Played(start) && !p.Played(start.Add(timeSlack))
	switch {
	case to < p.Oldest, asked.From >= 0 && start.After(p.now):
		return 0, 0, p.refuse("That time is not kept.")
	case asked.From >= 0 && withinPause:
		return 0, 0, p.refuse("The game was paused then, so that time is not kept.")
	case from > to && asked.To != -time.Millisecond:
		return 0, 0, p.refuse("from_ms must come before to_ms.")
	}
	return from, to, nil
}

// offset gives the end of the asked millisecond, so that a time from an answer leads back to its frame.
func (p pastLook) offset(asked time.Duration) time.Duration {
	switch {
	case asked == -time.Millisecond: // A still screen shows the newest frame for as long as the console sends no other.
		return p.Offset(p.now)
	case asked < 0:
		return asked + time.Millisecond
	}
	return p.Offset(p.began.Add(asked + time.Millisecond - 1))
}

// back gives a stamp as the agent counts it back from the newest frame, which is at -1 ms.
func (p pastLook) back(stamp time.Time) time.Duration {
	return min(max(p.Offset(stamp), p.Oldest), 0).Truncate(time.Millisecond) - time.Millisecond
}

// refuse adds what is kept to a reason.
func (p pastLook) refuse(reason string) error {
	reason += fmt.Sprintf(" The history has %d to -1 ms, counted back from its newest frame", p.Oldest.Milliseconds()-1)
	if zero := p.Offset(p.began); !p.began.IsZero() && zero < 0 {
		reason += fmt.Sprintf(", and %d to %d ms of your last input", max(p.Oldest-zero, 0).Milliseconds(), -zero.Milliseconds())
	}
	return errors.New(reason + ".")
}

// sheet gives the tiles of a stretch, and tries the look's cues along it.
func (p pastLook) sheet(ctx context.Context, look wire.Look, from, to time.Duration, seen *wire.Seen) (s sheet, err error) {
	s.clock = p.back
	if look.Past.From >= 0 {
		s.clock = since(p.began)
	}
	add := func(frame video.Frame) {
		s.tiles = append(s.tiles, tile{Frame: frame, held: new(p.m.held.at(frame.Arrived)), values: make([]float64, len(look.Cues))})
	}
	moments := cmp.Or(look.Moments, usualMoments)
	if len(look.Cues) == 0 {
		frames, err := p.Spread(ctx, from, to, moments)
		for _, frame := range frames {
			add(frame.Frame)
		}
		return s, err
	}
	t, due := newTrial(look.Cues), p.Spaced(from, to, moments)
	single := look.Past.From == look.Past.To
	if single && t.compares() { // As in abort_if, changed compares with the start of the input that was in force.
		start := p.began
		if look.Past.From < 0 {
			start = p.m.stepsBefore(due[0])
		}
		before, err := p.At(ctx, p.Offset(start))
		if err != nil {
			return s, err
		}
		t.compareWith(before.Frame)
	}
	if single && t.delay() > 0 {
		from -= t.delay() + 2*rereadEvery
	}
	t.run(p.source(p.Frames(ctx, from, to), &err), func(now moment, readings cue.Readings) bool {
		t.noteTruths(readings, s.clock(now.Time))
		if len(due) > 0 && !now.frame.Arrived.Before(due[0]) {
			add(now.frame.Clone())
			due = slices.DeleteFunc(due, func(at time.Time) bool { return !at.After(now.frame.Arrived) })
		} else if len(due) > 0 {
			return ctx.Err() != nil
		}
		last := &s.tiles[len(s.tiles)-1] // The last tile of all is read for as long as its frame stood.
		for n, result := range t.results {
			last.values[n] = result.Value
		}
		if look.Marks {
			last.outlines = t.outlines()
		}
		return ctx.Err() != nil
	})
	if t.frame.Release(); len(s.tiles) == 0 {
		return s, errNoPast
	}
	t.explain(s.tiles[len(s.tiles)-1].Frame)
	seen.Cues = t.results
	return s, err
}

// source makes the history's frames a source, which is judged as the live stream was. It leaves any error in failed.
func (p pastLook) source(frames iter.Seq2[history.Frame, error], failed *error) source {
	return func(yield func(moment) bool) {
		var before history.Frame
		for frame, err := range frames {
			if *failed = err; err != nil {
				return
			}
			now := p.m.momentOf(frame.Frame, frame.Arrived.Add(frame.At-p.Offset(frame.Arrived)), false)
			now.Repeat, now.Rumble = frame.Repeat, frame.Rumble
			paused := before.Image != nil && frame.Arrived.Sub(before.Arrived) != p.Offset(frame.Arrived)-p.Offset(before.Arrived)
			if (frame.Gap || paused) && !yield(moment{}) || !yield(now) {
				return
			}
			before = frame
		}
	}
}

// noteTruths extends the spans of time in which each cue was true. When there is no room for another, the last one grows.
func (t *trial) noteTruths(readings cue.Readings, at time.Duration) {
	for i, reading := range readings.Cues {
		r := &t.results[i]
		if reading.True && !t.wasTrue[i] {
			if r.Times++; r.Times <= maxTruths {
				r.Truths = append(r.Truths, [2]time.Duration{at, at})
			}
		}
		if t.wasTrue[i] = reading.True; reading.True {
			r.Truths[len(r.Truths)-1][1] = at
		}
	}
}
