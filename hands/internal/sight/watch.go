package sight

import (
	"context"
	"slices"
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/video"
)

// A Sighting is the screen at one moment.
type Sighting struct {
	Frame  video.Frame   // It is held only during the call that gets it; Hold keeps it for longer.
	Time   time.Time     // This is the frame's stamp, or a later time at which it is still on the screen.
	Repeat bool          // The frame is that of the sighting before.
	Cues   []cue.Reading // There is one for each cue that is watched.
	Blind  bool          // Nothing could be seen for cue.BlindAfter, or sight failed. Only Time is set.
}

// Watch calls see with each frame that can be trusted, and at least every 50 ms while the picture
// stands still, until see returns false or ctx ends. A slow caller gets the newest frame.
func (w *Monitor) Watch(ctx context.Context, cues []cue.Cue, see func(Sighting) bool) {
	reader := armedReader(cues)
	w.subscribe(ctx, newSubscriber(), func(g glance) bool {
		if !g.trusted {
			g.skip(reader)
			return !g.blind || see(Sighting{Time: g.Time, Blind: true})
		}
		return see(Sighting{Frame: g.frame, Time: g.Time, Repeat: g.Repeat, Cues: reader.Read(g.Moment).Cues})
	})
}

// Lag gives the least and the longest time from a press to its picture, by the latest measurements.
func (w *Monitor) Lag() (least, longest time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.delays) == 0 {
		return 0, usualLag
	}
	return w.leastLag(), min(slices.Max(w.delays), longestLag) + lagMargin
}

// Held notes each change to what the agent holds on the controller. It does not block.
func (w *Monitor) Held(pad.State) {}
