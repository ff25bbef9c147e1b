package sight

import (
	"context"
	"fmt"
	"slices"
	"time"

	"oriel/hands/cue"
	"oriel/hands/internal/panics"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// These bound the raw frames that are kept, at 3 MB each in 1080p.
const (
	maxTileSets = 2
	maxSnaps    = 8
	maxViews    = 24
	viewPixels  = 1280 * 360 // A larger view is kept smaller.

	// Moments spread over no more than this, so that a call that stops waiting at 25 s has them all.
	momentSpan = 24 * time.Second
)

// A tileSet is what an input keeps for its picture: moments spread evenly over its steps, snaps and collected views.
type tileSet struct {
	open    bool
	tiles   []tile
	moments int // So many are wanted, of which the last is the frame that a plain look would show.
	taken   int // So many have been kept.
	counts  wire.Tiles
	snapped time.Time // The last snap was asked for then.
	failed  bool      // Collecting has panicked, so views are missing.

	collecting     bool
	stopCollecting context.CancelFunc
}

// Snap keeps the frame that shows this moment.
func (e *Effect) Snap(label string) {
	e.m.mu.Lock()
	defer e.m.mu.Unlock()
	e.openTiles()
	e.snapped = time.Now()
	time.AfterFunc(e.m.leastLag(), func() {
		frame := e.m.latest.Hold()
		e.m.mu.Lock()
		defer e.m.mu.Unlock()
		switch {
		case !e.open || frame.Image == nil:
		case e.counts.Snaps == maxSnaps:
			e.counts.Dropped++
		default:
			e.counts.Snaps++
			e.tiles = append(e.tiles, tile{Frame: frame, label: label})
		}
	})
}

// Collect keeps each different, settled view of a box, until the screen shows the end of the steps.
func (e *Effect) Collect(box cue.Box) {
	ctx, cancel := context.WithCancel(context.Background())
	e.m.mu.Lock()
	defer e.m.mu.Unlock()
	e.openTiles()
	e.collecting, e.stopCollecting = true, cancel
	go func() {
		defer cancel()
		ok := panics.Survived(func() { e.collect(e.m.live(ctx, newSubscriber()), box) })
		e.m.locked(func() {
			e.collecting, e.failed = false, !ok
			e.m.announce()
		})
	}()
}

func (e *Effect) collect(moments source, box cue.Box) {
	collector := cue.NewCollector(box)
	for now := range moments {
		var pressed time.Time
		var over bool
		e.m.locked(func() {
			pressed, over = e.m.pressed, !e.ended.IsZero() && time.Since(e.ended) >= e.lag()+cue.SettleTime
		})
		if now.trusted {
			e.keepView(collector.See(now.Moment, pressed), now.frame, box)
		}
		if over {
			return
		}
	}
}

func (e *Effect) keepView(verdict cue.Verdict, frame video.Frame, box cue.Box) {
	if verdict == cue.Skip {
		return
	}
	detail, shows := frame.Detail(box, viewPixels)
	view := tile{Frame: detail, detail: &shows}
	e.m.mu.Lock()
	defer e.m.mu.Unlock()
	last := len(e.tiles) - 1
	for last >= 0 && e.tiles[last].detail == nil {
		last--
	}
	switch {
	case !e.open:
	case e.counts.Views == maxViews && verdict == cue.Add:
		e.counts.Dropped++
	case verdict == cue.Add || last < 0:
		e.counts.Views++
		view.label = fmt.Sprintf("view %d", e.counts.Views)
		e.tiles = append(e.tiles, view)
	case e.counts.Dropped == 0:
		view.label = e.tiles[last].label
		e.tiles[last] = view
	}
}

// openTiles begins to keep tiles, and drops those of older inputs. It needs the Monitor's mu.
func (e *Effect) openTiles() {
	e.open = true
	open := 0
	for _, other := range slices.Backward(e.m.effects) {
		if other.open {
			open++
		}
		if open > maxTileSets {
			other.closeTiles()
		}
	}
}

// closeTiles needs the Monitor's mu.
func (e *Effect) closeTiles() {
	if e.stopCollecting != nil {
		e.stopCollecting()
	}
	e.tileSet = tileSet{}
}

// keepMoment holds the frame if the next moment is due. It needs the Monitor's mu.
func (e *Effect) keepMoment(frame video.Frame) {
	if e.taken >= e.moments-1 {
		return
	}
	due := e.started.Add(min(e.length, momentSpan) * time.Duration(e.taken) / time.Duration(e.moments-1))
	if e.taken > 0 {
		due = due.Add(e.lag())
	}
	if cutShort := !e.ended.IsZero() && due.After(e.ended.Add(e.lag())); !cutShort && !frame.Arrived.Before(due) {
		e.taken++
		e.tiles = append(e.tiles, tile{Frame: frame.Hold()})
	}
}

// takeTiles gives the tiles that come before the last frame of the picture. Steps that are still running go on keeping more.
func (e *Effect) takeTiles(last video.Frame) sheet {
	var set tileSet
	var ended time.Time
	s := sheet{}
	e.m.locked(func() {
		set, ended, s.clock = e.tileSet, e.ended, since(e.started)
		if e.open && e.ended.IsZero() {
			set.counts.More = e.collecting || e.counts.Snaps > 0 || e.taken < e.moments-1
			e.tiles, e.counts = nil, wire.Tiles{}
		} else {
			e.closeTiles()
		}
	})
	s.counts, s.failed = set.counts, set.failed
	s.tiles = slices.DeleteFunc(set.tiles, func(t tile) bool { return t.Arrived.After(last.Arrived) })

	// Steps that a cue ended early have fewer moments than were planned.
	if missing := set.moments - 1 - set.taken; missing > 0 && !ended.IsZero() && len(s.tiles) > 0 {
		s.tiles = append(s.tiles, e.m.recent.mostDifferent(missing, last, s.tiles[0].Arrived.Before)...)
	}
	slices.SortStableFunc(s.tiles, func(a, b tile) int { return a.Arrived.Compare(b.Arrived) })

	// In a moving scene, a tile that was taken as the steps ended differs a little from the last, and still doubles it.
	if n := len(s.tiles); n > 0 && s.tiles[n-1].detail == nil {
		t := &s.tiles[n-1]
		endSnap := t.label != "" && set.counts.Dropped == 0 && ended.Sub(set.snapped).Abs() < nearEnd
		gap := last.Arrived.Sub(t.Arrived)
		t.double = endSnap && gap < lagLimit || gap < min(sampleEvery, s.clock(last.Arrived)/time.Duration(2*n))
	}
	return s
}

// nearEnd is how close to the end of the steps a snap must be to show their result.
const nearEnd = 20 * time.Millisecond
