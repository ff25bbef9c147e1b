package sight

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
	"oriel/hands/wire"
)

const (
	maxLooks    = 64 // waiting, encoding or on their way out
	maxEncoders = 2

	usualWait   = 2 * time.Second // for a look that names no timeout
	longestWait = 30 * time.Second

	frameWait    = 500 * time.Millisecond // with no frame for this long, none is coming
	reactionWait = 250 * time.Millisecond // a game may begin to answer this late, so it has not settled before
	recheckEvery = 50 * time.Millisecond  // time alone can end a wait
)

// Look answers on a goroutine of its own, unless ctx ends or the look is cancelled first.
func (w *Monitor) Look(ctx context.Context, look wire.Look) {
	select {
	case w.looks <- struct{}{}:
	default:
		w.Report(wire.Event{Seen: &wire.Seen{ID: look.ID, Failure: &wire.Failure{
			Code: "too_many_looks", Reason: "64 looks are already waiting. Look again when one has been answered.",
		}}})
		return
	}
	wanted, cancel := context.WithCancel(ctx)
	w.cancels.Store(look.ID, &cancel)
	go func() {
		defer func() { <-w.looks }()
		defer cancel()
		defer w.cancels.CompareAndDelete(look.ID, &cancel)
		seen := w.See(wanted, look)
		if wanted.Err() != nil {
			return
		}
		// The slot is held until the picture is out, which bounds the memory behind a blocked stdout.
		select {
		case <-w.Report(wire.Event{Seen: &seen}):
		case <-ctx.Done():
		}
	}()
}

// Cancel ends a look that nobody waits for any more. It gets no answer.
func (w *Monitor) Cancel(id uint64) {
	if cancel, ok := w.cancels.LoadAndDelete(id); ok {
		(*cancel.(*context.CancelFunc))()
	}
}

// See waits for what a look asks, and returns its answer.
func (w *Monitor) See(ctx context.Context, look wire.Look) wire.Seen {
	return answer(look, func() (wire.Seen, error) { return w.see(ctx, look, w.effect(look.After)) })
}

// Show answers a look with a frame that the caller holds, and waits for nothing. With present,
// the newest frame follows it as one more tile.
func (w *Monitor) Show(look wire.Look, frame video.Frame, present bool) wire.Seen {
	return answer(look, func() (seen wire.Seen, err error) {
		after := w.effect(look.After)
		if after != nil {
			seen.Screen = after.Screen()
		}
		seen.Sight, seen.Arrived = w.sightOf(frame), w.Clock()-time.Since(frame.Arrived)
		tiles := w.tilesFor(look, after, frame, &seen)
		if present {
			tiles = append(tiles, tile{Frame: w.latest.Hold(), label: "now"})
		}
		return seen, w.show(look, tiles, video.Overlay{Grid: look.Grid}, &seen)
	})
}

// answer turns an error or a panic into the look's refusal.
func answer(look wire.Look, see func() (wire.Seen, error)) (seen wire.Seen) {
	var err error
	if !survives(func() { seen, err = see() }) {
		err = errors.New("the hands failed while making this picture. Look again")
	}
	if err != nil {
		seen = wire.Seen{Failure: &wire.Failure{Code: "bad_args", Reason: err.Error()}}
	}
	seen.ID = look.ID
	return seen
}

func (w *Monitor) see(ctx context.Context, look wire.Look, after *Effect) (seen wire.Seen, err error) {
	if look.Cut != nil {
		seen.Patches, err = w.cut(look.Cut)
		return seen, err
	}
	if err := check(look); err != nil {
		return seen, err
	}
	t := w.wait(ctx, look, after, &seen)
	if len(look.Cues) > 0 {
		t.frame.Release()
		t = w.try(ctx, look.Cues)
	}
	seen.Cues = t.results
	frame := t.frame
	if frame.Image == nil {
		frame = w.latest.Hold()
	}
	defer frame.Release()
	if frame.Image == nil || ctx.Err() != nil {
		seen.Sight = cmp.Or(w.Trouble(), wire.SightStalled)
		return seen, nil
	}
	seen.Sight = cmp.Or(w.Trouble(), w.sightOf(frame))
	seen.Arrived = w.Clock() - time.Since(frame.Arrived)
	if look.Blank {
		return seen, nil
	}
	overlay := video.Overlay{Grid: look.Grid}
	if look.Marks {
		overlay.Outlines = t.outlines()
	}
	return seen, w.show(look, w.tilesFor(look, after, frame, &seen), overlay, &seen)
}

func check(look wire.Look) error {
	if look.UntilCue != nil {
		if err := cue.CheckSet([]cue.Cue{*look.UntilCue}); err != nil {
			return err
		}
	}
	return cmp.Or(look.View.Check(), cue.CheckSet(look.Cues))
}

func (w *Monitor) cut(wanted []cue.Patch) (patches []cue.Patch, err error) {
	w.encoders <- struct{}{}
	defer func() { <-w.encoders }()
	for _, patch := range wanted {
		cut, err := w.pictures.cut(patch)
		if err != nil {
			return nil, err
		}
		patches = append(patches, cut)
	}
	return patches, nil
}

// wait lasts until the picture shows what the look asks for. The cueResult is that of UntilCue.
func (w *Monitor) wait(ctx context.Context, look wire.Look, after *Effect, seen *wire.Seen) (t cueResult) {
	timeout := min(cmp.Or(look.Timeout, usualWait), longestWait)
	switch {
	case look.UntilCue != nil:
		var came bool
		t, came = w.awaitCue(ctx, *look.UntilCue, after, timeout)
		seen.TimedOut = !came
	case after == nil:
		w.await(ctx, timeout, func() bool { return !w.arrived.IsZero() })
	case !look.SoFar:
		seen.TimedOut = !after.await(ctx, timeout, look.Until, look.Urgent) && look.Until != ""
	}
	switch {
	case after != nil:
		w.await(ctx, longestLag+frameWait, func() bool { return !after.collecting || after.ended.IsZero() })
		seen.Screen = after.Screen()
	case look.After != 0:
		seen.Screen = wire.ScreenUnknown
	}
	return t
}

// tilesFor gives what the picture is to show. The last is the present frame.
func (w *Monitor) tilesFor(look wire.Look, after *Effect, now video.Frame, seen *wire.Seen) (tiles []tile) {
	if after == nil && look.Recent > 0 {
		after = w.untaken()
	}
	zero := now.Arrived
	switch {
	case after != nil:
		tiles, seen.Tiles, zero = after.takeTiles(now)
	case look.Recent > 1:
		for _, frame := range w.recent.mostDifferent(look.Recent-1, now, time.Time{}) {
			tiles = append(tiles, tile{Frame: frame})
		}
	}
	if len(tiles) == 0 {
		return []tile{{Frame: now}}
	}
	tiles = append(tiles, tile{Frame: now, label: "now"})
	for i, t := range tiles {
		at := t.Arrived.Sub(zero)
		seen.Moments = append(seen.Moments, at)
		tiles[i].label = strings.TrimSpace(fmt.Sprintf("%d ms  %s", at.Milliseconds(), t.label))
		if t.Damaged {
			tiles[i].label += "  damaged"
		}
	}
	return tiles
}

// show encodes the picture, and keeps it if the agent will see it.
func (w *Monitor) show(look wire.Look, tiles []tile, overlay video.Overlay, seen *wire.Seen) error {
	w.encoders <- struct{}{}
	picture, err := w.encode(tiles, look.View, overlay)
	<-w.encoders
	if err != nil {
		return err
	}
	seen.JPEG, seen.Width, seen.Height = picture.JPEG, picture.Width, picture.Height
	if len(tiles) > 1 {
		seen.Places = placesOf(picture)
	}
	if look.Keep != "" {
		seen.Picture = look.Keep
		w.pictures.keep(look.Keep, picture, tiles)
		w.recent.restart(tiles[len(tiles)-1].Frame)
	}
	return nil
}

func (w *Monitor) encode(tiles []tile, view video.View, overlay video.Overlay) (video.Picture, error) {
	switch {
	case len(tiles) > 1:
		sheet := make([]video.Tile, len(tiles))
		for i, t := range tiles {
			sheet[i] = video.Tile{Image: t.Image, Label: t.label, Shows: t.shows}
		}
		return video.Tiles(sheet, view, overlay)
	case overlay.Empty():
		return w.latest.Show(tiles[0].Frame, view)
	}
	return video.EncodeWith(tiles[0].Image, view, overlay)
}

func (w *Monitor) sightOf(frame video.Frame) string {
	switch {
	case frame.Damaged:
		return wire.SightDamaged
	case frame.Black():
		return wire.SightBlack
	case w.motion.Still():
		return wire.SightStill
	}
	return wire.SightLive
}

// await waits until the picture shows the end of the input's steps, and then for what the look asks.
func (e *Effect) await(ctx context.Context, timeout time.Duration, until string, urgent bool) bool {
	w, deadline := e.w, time.Now().Add(timeout)
	var due time.Time
	shown := w.await(ctx, timeout, func() bool {
		if e.ended.IsZero() {
			return false
		}
		due = e.ended.Add(e.lag())
		if urgent && until == "" && w.inMotion() {
			due = e.ended.Add(w.leastLag())
		}
		return e.started.IsZero() || !w.arrived.Before(due) || min(time.Since(due), time.Since(w.observed)) >= frameWait
	})
	if !shown || until == "" {
		return shown
	}
	return w.awaitUnlocked(ctx, time.Until(deadline), func() bool {
		screen := e.Screen()
		if until == wire.UntilSettled {
			return w.motion.Settled() && (screen == wire.ScreenChanged || time.Since(due) >= reactionWait)
		}
		// What moved and then stopped, with no telling why, leaves nothing to wait for.
		return screen == wire.ScreenChanged || screen == wire.ScreenUnknown && w.stillAndStreaming()
	})
}

func (w *Monitor) stillAndStreaming() bool {
	w.mu.Lock()
	streaming := time.Since(w.observed) < frameWait
	w.mu.Unlock()
	return streaming && w.motion.Still()
}

// await asks ready, under mu, at each piece of news until it says yes or the time is up.
func (w *Monitor) await(ctx context.Context, timeout time.Duration, ready func() bool) bool {
	return w.awaitUnlocked(ctx, timeout, func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		return ready()
	})
}

func (w *Monitor) awaitUnlocked(ctx context.Context, timeout time.Duration, ready func() bool) bool {
	for deadline := time.Now().Add(timeout); ; {
		w.mu.Lock()
		if w.news == nil {
			w.news = make(chan struct{})
		}
		news := w.news
		w.mu.Unlock()
		if ready() {
			return true
		}
		left := time.Until(deadline)
		if left <= 0 {
			return false
		}
		select {
		case <-news:
		case <-time.After(min(left, recheckEvery)):
		case <-ctx.Done():
			return false
		}
	}
}
