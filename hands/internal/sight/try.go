package sight

import (
	"context"
	"fmt"
	"slices"
	"time"

	"oriel/hands/cue"
	"oriel/hands/video"
	"oriel/hands/wire"
)

// longestTry is how long a live look reads, for cues that take time to come true.
const longestTry = 2 * time.Second

// A trial is the reading of cues for a look, from any source.
type trial struct {
	cues    []cue.Cue
	reader  *cue.Reader
	frame   video.Frame // This is the last frame that was read, held. Its Image is nil if the last moment was not trusted.
	results []wire.Tried
	wasTrue [cue.MaxCues]bool
}

func newTrial(cues []cue.Cue) trial {
	var turns cue.Arming
	for i := range cues {
		turns[i] = 1
	}
	reader := cue.NewReader(cues)
	reader.Arm(turns)
	return trial{cues: cues, reader: reader}
}

// delay is the time for which the cues must be read before all of them can be true.
func (t *trial) delay() (delay time.Duration) {
	for _, c := range t.cues {
		delay = max(delay, c.Delay())
	}
	return delay
}

// compares reports whether a cue asks what has changed since an earlier frame.
func (t *trial) compares() bool {
	return slices.ContainsFunc(t.cues, func(c cue.Cue) bool {
		return slices.ContainsFunc(c.Leaves(), func(leaf cue.Cue) bool { return leaf.Describe().Compares })
	})
}

// compareWith makes a held frame, if there is one, the baseline of changed, and releases it.
func (t *trial) compareWith(before video.Frame) {
	defer before.Release()
	if before.Image != nil && !before.Damaged {
		t.reader.Read(cue.Moment{Frame: before.Image, Time: before.Arrived})
		t.reader.Interrupt()
	}
}

// run reads each moment until enough says so.
func (t *trial) run(moments source, enough func(moment, cue.Readings) bool) {
	for now := range moments {
		readings := now.read(t.reader)
		t.frame.Release()
		if t.frame = (video.Frame{}); now.trusted {
			t.frame = now.frame.Hold()
		}
		for i, reading := range readings.Cues {
			if i == len(t.results) {
				t.results = append(t.results, wire.Tried{Low: reading.Value})
			}
			r := &t.results[i]
			r.Reading, r.Ranges = reading, cue.Widen(r.Ranges, reading.Parts)
			r.Low, r.High = min(r.Low, reading.Value), max(r.High, reading.Value)
		}
		if enough(now, readings) {
			break
		}
	}
}

// runLive is run on the live stream. The page is shown the cues if they are read for a while.
func (m *Monitor) runLive(ctx context.Context, t *trial, timeout time.Duration, enough func(moment) bool) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	live := liveReport{m: m, sent: time.Now()}
	defer live.end()
	t.run(m.live(ctx, newSubscriber()), func(now moment, readings cue.Readings) bool {
		if now.trusted {
			live.offer(t.reader, readings)
		}
		return enough(now)
	})
	if t.frame.Image == nil {
		t.results = nil
	}
}

// try reads cues on the newest frame, and for as long as still_ms and for_ms need. changed compares with the last picture.
func (m *Monitor) try(ctx context.Context, cues []cue.Cue) trial {
	t := newTrial(cues)
	if t.compares() {
		t.compareWith(m.pictures.newest())
	}
	var first time.Time
	m.runLive(ctx, &t, cue.BlindAfter+longestTry, func(now moment) bool {
		if first.IsZero() && now.trusted {
			first = now.Time
		}
		return now.blind || now.trusted && now.Time.Sub(first) >= min(t.delay(), longestTry)
	})
	t.explain(t.frame)
	return t
}

// awaitCue reads a cue until it is true, or the time is up. After an input, changed compares with
// the screen before it, and nothing counts until the screen shows the end of its steps.
func (m *Monitor) awaitCue(ctx context.Context, c cue.Cue, after *Effect, timeout time.Duration) trial {
	t, deadline := newTrial([]cue.Cue{c}), time.Now().Add(timeout)
	if after != nil {
		var before video.Frame
		m.locked(func() { before, after.before = after.before, video.Frame{} })
		t.compareWith(before)
		after.await(ctx, timeout, "")
	}
	m.runLive(ctx, &t, max(time.Until(deadline), rereadEvery), func(now moment) bool { return now.trusted && t.results[0].True })
	return t
}

// explain adds to each result the main colours of its box in a frame, or the readings of the cues that it combines.
func (t *trial) explain(frame video.Frame) {
	for i := range t.results {
		if c := t.cues[i]; c.Combines() {
			t.results[i].Marks = t.reader.Parts(i)
		} else if !c.Describe().Boxless {
			t.results[i].Colors = cue.MainColors(frame.Image, c.Area())
		}
	}
}

// outlines show each cue's box under its number and value, and what it found.
func (t *trial) outlines() (outlines []video.Outline) {
	for i := range t.results {
		for _, mark := range t.reader.Parts(i) {
			if mark.Box == nil {
				continue
			}
			outline := video.Outline{Box: *mark.Box, Label: fmt.Sprintf("%d: %.2g", i+1, mark.Value), Lit: mark.True, Cross: mark.At}
			if mark.Match != nil {
				outline.Cross = nil // It would hide what was found.
				outlines = append(outlines, video.Outline{Box: *mark.Match, Lit: mark.True})
			}
			outlines = append(outlines, outline)
		}
	}
	return outlines
}
