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

// longestTry is how long a look reads, for cues that take time to come true.
const longestTry = 2 * time.Second

// A cueResult is the outcome of reading cues for a look.
type cueResult struct {
	frame   video.Frame // held: the last that was read. Its Image is nil if none could be trusted.
	reader  *cue.Reader
	results []wire.Tried
}

// try reads cues on the newest frame, and for as long as still_ms and for_ms need. changed compares with the last picture.
func (w *Monitor) try(ctx context.Context, cues []cue.Cue) cueResult {
	reader := armedReader(cues)
	var delay time.Duration
	var changes bool
	for _, c := range cues {
		delay = max(delay, c.Delay())
		changes = changes || slices.ContainsFunc(c.Leaves(), func(leaf cue.Cue) bool { return leaf.Describe().Compares })
	}
	if changes {
		compareWith(reader, w.pictures.newest())
	}
	var first time.Time
	t := w.read(ctx, reader, cue.BlindAfter+longestTry, func(g glance, _ []cue.Reading) bool {
		if first.IsZero() && g.trusted {
			first = g.Time
		}
		return g.blind || g.trusted && g.Time.Sub(first) >= min(delay, longestTry)
	})
	for i := range t.results {
		if cues[i].Combines() {
			t.results[i].Marks = reader.Parts(i)
		} else if !cues[i].Describe().Boxless {
			t.results[i].Colors = cue.MainColors(t.frame.Image, cues[i].Area())
		}
	}
	return t
}

// awaitCue reads a cue until it is true, or the time is up. After an input, changed
// compares with the screen before it, and nothing counts until the screen shows the end of its steps.
func (w *Monitor) awaitCue(ctx context.Context, c cue.Cue, after *Effect, timeout time.Duration) (t cueResult, came bool) {
	reader, deadline := armedReader([]cue.Cue{c}), time.Now().Add(timeout)
	if after != nil {
		compareWith(reader, after.takeBefore())
		after.await(ctx, timeout, "", false)
	}
	t = w.read(ctx, reader, max(time.Until(deadline), rereadEvery), func(g glance, readings []cue.Reading) bool {
		came = g.trusted && readings[0].True
		return came
	})
	return t, came
}

// compareWith makes a held frame, if there is one, the baseline of changed, and releases it.
func compareWith(reader *cue.Reader, before video.Frame) {
	defer before.Release()
	if before.Image != nil && !before.Damaged {
		reader.Read(cue.Moment{Frame: before.Image, Time: time.Now()})
		reader.Interrupt()
	}
}

func armedReader(cues []cue.Cue) *cue.Reader {
	var turns cue.Arming
	for i := range cues {
		turns[i] = 1
	}
	reader := cue.NewReader(cues)
	reader.Arm(turns)
	return reader
}

// read goes on until enough says so. That gets no readings with a glance that is not trusted.
func (w *Monitor) read(ctx context.Context, reader *cue.Reader, timeout time.Duration, enough func(glance, []cue.Reading) bool) cueResult {
	t, live := cueResult{reader: reader}, liveReport{w: w}
	defer live.end()
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	w.subscribe(ctx, newSubscriber(), func(g glance) bool {
		t.frame.Release()
		t.frame = video.Frame{}
		if !g.trusted {
			g.skip(reader)
			return !enough(g, nil)
		}
		readings := reader.Read(g.Moment)
		t.frame = g.frame.Hold()
		t.note(readings.Cues)
		if g.Time.Sub(began) >= liveEvery {
			live.offer(reader, readings)
		}
		return !enough(g, readings.Cues)
	})
	if t.frame.Image == nil {
		t.results = nil
	}
	return t
}

func (t *cueResult) note(readings []cue.Reading) {
	for i, reading := range readings {
		if i == len(t.results) {
			t.results = append(t.results, wire.Tried{Low: reading.Value})
		}
		result := &t.results[i]
		result.Ranges = cue.Widen(result.Ranges, reading.Parts)
		result.Reading, result.Low, result.High = reading, min(result.Low, reading.Value), max(result.High, reading.Value)
	}
}

// outlines show each cue's box under its number and value, and what it found.
func (t *cueResult) outlines() (outlines []video.Outline) {
	for i := range t.results {
		for _, mark := range t.reader.Parts(i) {
			if mark.Box == nil {
				continue
			}
			outline := video.Outline{Box: *mark.Box, Label: fmt.Sprintf("%d: %.2g", i+1, mark.Value), Lit: mark.True, Cross: mark.At}
			if mark.Match != nil {
				outline.Cross = nil // it would hide what was found
				outlines = append(outlines, video.Outline{Box: *mark.Match, Lit: mark.True})
			}
			outlines = append(outlines, outline)
		}
	}
	return outlines
}
