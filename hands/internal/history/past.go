package history

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"oriel/hands/video"
)

// ErrEmpty is the answer when no frame is kept of the time that was asked for.
var ErrEmpty = errors.New("no frame of that time is kept")

const (
	// RepeatEvery is how often Frames repeats a still picture, since time or rumble alone can make a cue true.
	RepeatEvery = 50 * time.Millisecond
	// Over a stretch of up to exactStretch, a spread's frames are evenly spaced. Over a longer one
	// each may move to a copy nearby, which needs no decoding.
	exactStretch = 3 * time.Second
)

// A Frame is a frame of the past, with the same pixels, arrival and number as it had live.
type Frame struct {
	video.Frame
	At     time.Duration // when it was shown, on its Past's clock
	Rumble float64       // the highest level since the frame before
	Repeat bool          // it is the frame before again, because the console sent nothing
	Gap    bool          // frames just before it are missing
}

// A Past is what a history held at one moment. Its clock counts play, with the pauses cut out:
// it reads 0 at the newest frame, and is negative before that.
type Past struct {
	Oldest time.Duration // at most Span ago

	history  *History
	timeline timeline
	newest   time.Time
	places   []place       // oldest first
	quiet    time.Duration // how long the console has sent nothing since the newest frame
}

// A place says where a frame of play is kept.
type place struct {
	segment *segment
	entries []entry // of the segment, up to this frame
	at      time.Duration
}

func (p place) entry() entry { return p.entries[len(p.entries)-1] }

// Past includes every frame that has been given to Keep, and may wait a moment for the last to be stored.
func (h *History) Past() *Past {
	current := h.flush()
	p := &Past{history: h, timeline: h.snapshot()}
	h.store.mu.Lock()
	for _, seg := range h.store.segments {
		for i, e := range seg.entries {
			if !p.timeline.hides(e.arrived) {
				p.places, p.newest = append(p.places, place{segment: seg, entries: seg.entries[:i+1]}), e.arrived
			}
		}
	}
	h.store.mu.Unlock()
	for i, place := range p.places {
		p.places[i].at = p.Offset(place.entry().arrived)
	}
	if !p.Empty() {
		p.places = p.places[p.index(-Span):]
		p.Oldest = max(p.places[0].at, -Span)
		if quiet := p.Offset(time.Now()); current && quiet >= stillAfter {
			p.quiet = quiet
		}
	}
	return p
}

// Empty reports whether there is no frame of play.
func (p *Past) Empty() bool { return len(p.places) == 0 }

// Offset reads the Past's clock at a time of day. A time within a pause reads as the pause's end.
func (p *Past) Offset(t time.Time) time.Duration { return p.timeline.played(p.newest, t) }

// Played reports whether a time of day lies outside the pauses, including one that is going on.
func (p *Past) Played(t time.Time) bool { return !p.timeline.hides(t) }

// index finds the frame that was on the screen at a time, or else the oldest.
func (p *Past) index(at time.Duration) int {
	return max(sort.Search(len(p.places), func(i int) bool { return p.places[i].at > at })-1, 0)
}

// At gives the frame that was on the screen at a time, or the oldest for an earlier time. If that
// cannot be made again exactly, it gives the nearest copy. The frame is the caller's to keep.
func (p *Past) At(ctx context.Context, at time.Duration) (Frame, error) {
	frames, err := p.Spread(ctx, at, at, 1)
	if err != nil {
		return Frame{}, err
	}
	return frames[0], nil
}

// Spread gives up to n frames over a stretch, oldest first and none twice. The last is the one at
// its end. They are the caller's to keep.
func (p *Past) Spread(ctx context.Context, from, to time.Duration, n int) ([]Frame, error) {
	if p.Empty() {
		return nil, ErrEmpty
	}
	wanted, found := p.spaced(from, to, n, exactStretch), map[int]Frame{}
	err := p.collect(ctx, wanted, found)
	for i, index := range wanted {
		if _, ok := found[index]; !ok {
			wanted[i] = p.nearestCopy(p.places[index].at, p.places[0].at)
		}
	}
	if err = errors.Join(err, p.collect(ctx, wanted, found)); len(found) == 0 || ctx.Err() != nil {
		return nil, cmp.Or(ctx.Err(), err, ErrEmpty)
	}
	frames := slices.Collect(maps.Values(found))
	slices.SortFunc(frames, func(a, b Frame) int { return cmp.Compare(a.At, b.At) })
	return frames, nil
}

// Spaced gives the arrivals of up to n evenly spaced frames, oldest first. With them a reader of
// Frames picks its own spread, and decodes nothing twice. The Past must not be empty.
func (p *Past) Spaced(from, to time.Duration, n int) (arrivals []time.Time) {
	for _, index := range p.spaced(from, to, n, Span) {
		arrivals = append(arrivals, p.places[index].entry().arrived)
	}
	return arrivals
}

// spaced finds n frames over a stretch, including the one at its end. If the stretch is longer
// than exact, the others may each move to a copy nearby.
func (p *Past) spaced(from, to time.Duration, n int, exact time.Duration) []int {
	to = min(to, 0)
	from = min(max(from, p.Oldest), to)
	var wanted []int
	for i := range n - 1 {
		spacing := (to - from) / time.Duration(n-1)
		at := from + spacing*time.Duration(i)
		index := p.index(at)
		if near := p.nearestCopy(at, from); to-from > exact && (p.places[near].at-at).Abs() < spacing/2 {
			index = near
		}
		wanted = append(wanted, index)
	}
	return slices.Compact(append(wanted, p.index(to)))
}

// nearestCopy finds the frame nearest to a time, among those from earliest on that begin a segment.
// With none, it finds the frame of that time.
func (p *Past) nearestCopy(at, earliest time.Duration) int {
	best, distance := p.index(at), time.Duration(math.MaxInt64)
	for i, place := range p.places {
		if d := (place.at - at).Abs(); len(place.entries) == 1 && place.at >= earliest && d < distance {
			best, distance = i, d
		}
	}
	return best
}

// collect adds the wanted frames to found, each with pixels of its own.
func (p *Past) collect(ctx context.Context, wanted []int, found map[int]Frame) error {
	wanted = slices.Compact(slices.Sorted(slices.Values(wanted)))
	wanted = slices.DeleteFunc(wanted, func(i int) bool { return found[i].Image != nil })
	return p.rebuild(ctx, wanted, func(index int, frame Frame) bool {
		frame.Frame = frame.Clone()
		frame.Number, frame.Rumble = p.places[index].entry().number, p.timeline.strongest(frame.Arrived, RepeatEvery)
		found[index] = frame
		return true
	})
}

// Frames gives every frame of a stretch of at most Span in order, starting with the one that was on
// the screen at from. The stretch may go on past the newest frame, as long as that has stood since.
// A frame's pixels last until the next is given. An error comes last, with no frame.
func (p *Past) Frames(ctx context.Context, from, to time.Duration) iter.Seq2[Frame, error] {
	return func(yield func(Frame, error) bool) {
		if p.Empty() {
			yield(Frame{}, ErrEmpty)
			return
		}
		from = min(max(from, p.Oldest), p.quiet)
		var wanted []int
		for i, last := p.index(from), p.index(max(from, to)); i <= last; i++ {
			wanted = append(wanted, i)
		}
		expected, before, going := wanted[0], from-RepeatEvery, true
		err := p.rebuild(ctx, wanted, func(index int, frame Frame) bool {
			shown, until := frame.At, p.stillUntil(index)
			frame.Gap, expected = index != expected || frame.Gap && index != wanted[0], index+1
			if until > shown { // a stretch that begins on a still picture begins on time
				frame.At = max(shown, from)
			}
			for {
				frame.Rumble = p.timeline.strongest(frame.Arrived.Add(frame.At-shown), min(frame.At-before, stillAfter))
				going, before = yield(frame, nil), frame.At
				frame.At, frame.Repeat, frame.Gap = frame.At+RepeatEvery, true, false
				if !going || frame.At >= until || frame.At > min(to, from+Span) {
					return going
				}
			}
		})
		if err != nil && going {
			yield(Frame{}, err)
		}
	}
}

// stillUntil is when a frame left the screen, if the console sent nothing for a while after it.
// Otherwise it is the frame's own time.
func (p *Past) stillUntil(index int) time.Duration {
	at := p.places[index].at
	if index == len(p.places)-1 {
		return p.quiet
	}
	if next := p.places[index+1]; !next.entry().gap && next.at-at >= stillAfter {
		return next.at
	}
	return at
}
