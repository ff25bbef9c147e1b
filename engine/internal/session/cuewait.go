package session

import (
	"context"

	"oriel/engine/internal/changes"
	"oriel/engine/internal/presence"
	"oriel/engine/internal/trace"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// A CueWait has the hands read one cue while nothing is pressed. A nil one never has a Result.
type CueWait struct {
	Stop  context.CancelFunc
	label string
	done  chan struct{}
	seen  wire.Seen
	err   error
}

// WaitForCue takes the look once the cue is true, or its timeout has passed.
func (l *Looks) WaitForCue(ctx context.Context, book pad.Playbook, until cue.Cue, look wire.Look) (*CueWait, error) {
	whole, err := book.Resolve(until)
	if err != nil {
		return nil, refuseMistake(cue.Within(err, "until"))
	}
	if err := l.readyCues(ctx, []cue.Cue{whole}, book); err != nil {
		return nil, err
	}
	look.UntilCue = &whole
	w := &CueWait{label: whole.String(), done: make(chan struct{})}
	ctx, w.Stop = context.WithCancel(ctx)
	go func() {
		w.seen, w.err = l.Look(ctx, look)
		close(w.done)
		l.link.slot.Changes.Notify()
	}()
	return w, nil
}

// Result is nil while the hands are still reading.
func (w *CueWait) Result() (*wire.Seen, error) {
	switch {
	case w == nil || !changes.Closed(w.done):
		return nil, nil
	case w.err != nil:
		return nil, w.err
	}
	return &w.seen, nil
}

// Range is what a wait that has its Result read, and where its cue was true.
func (w *CueWait) Range() (*trace.Range, *[2]float64) {
	if len(w.seen.Cues) == 0 {
		return nil, nil
	}
	return RangeOf(w.label, w.seen.Cues[0]), w.seen.Cues[0].At
}

// RangeOf is what a cue read while a picture waited for it.
func RangeOf(label string, read wire.Tried) *trace.Range {
	return new(trace.NewRange(label, "until", read.Low, read.High).With(read.Ranges, read.Mirrored))
}

// Wakes says what in the session ends a conversation's wait, if anything does.
func (ts *Turns) Wakes(conversation string, cueWait *CueWait) string {
	if cueWait == nil {
		if _, due := ts.Untold(conversation); due {
			return presence.WokePlayed
		}
		return ""
	}
	switch seen, err := cueWait.Result(); {
	case seen != nil && !seen.TimedOut:
		return presence.WokeByCue
	case seen != nil || err != nil:
		return presence.WokeByTime
	}
	return ""
}
