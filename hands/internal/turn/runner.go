// Package turn carries out the agent's turns: it resumes the game, runs her program, pauses on the
// tick on which that ends, and sends the picture. What is known of the pause, and when to press,
// is decided by package pause.
//
// A turn is a grip.Program, and lives on the grip's goroutine, so that no release can pass one of
// its presses. All that needs pixels is done elsewhere, and comes back through the grip.
package turn

import (
	"context"
	"sync/atomic"
	"time"

	"oriel/hands/internal/grip"
	"oriel/hands/internal/sight"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

// rest is how long a button must be up for a game at 30 frames a second to see it pressed anew.
const rest = 50 * time.Millisecond

// A Past is the history, which leaves out the time that the game spends paused.
type Past interface {
	Pause(lastLive time.Time)
	Resume(firstLive time.Time)
}

// Options are what a Runner works with. Its grip takes the grip.Options, except for Changed.
type Options struct {
	grip.Options
	Sight *sight.Monitor
	Past  Past
}

// A Runner runs the turns of one session.
type Runner struct {
	Options
	Grip *grip.Grip

	ctx      context.Context
	judging  *judging
	pictures atomic.Int32 // So many are being made.

	// The rest belongs to the grip's goroutine.
	held      pad.State
	changedAt time.Time
	lifted    pad.Buttons // These came up in the moments before liftedAt.
	liftedAt  time.Time
	toggles   pad.Buttons // These open and close the menu, going by the latest pause macro.
}

// Start runs a grip, and follows the game's pause, until ctx ends.
func Start(ctx context.Context, options Options) *Runner {
	r := &Runner{Options: options, ctx: ctx, toggles: pad.Options}
	r.judging = newJudging(r)
	options.Changed = r.changed
	r.Grip = grip.Start(ctx, options.Options)
	go r.judging.run(ctx)
	return r
}

// Done closes once the grip has let go for good, and the last belief has been reported.
func (r *Runner) Done() <-chan struct{} { return r.judging.done }

// Play takes a valid turn, which was sent at that reading of the clock.
func (r *Runner) Play(request wire.Turn, sent time.Duration) {
	r.Grip.Play(&turn{Turn: request, r: r, arrived: time.Now()}, request.Epoch, sent)
}

// changed notes each new state of the controller. What the owner presses stays out of the history.
func (r *Runner) changed(state pad.State, driven bool) {
	was, now := r.held.Held(), time.Now()
	if up := was &^ state.Held(); up != 0 {
		if now.Sub(r.liftedAt) >= rest {
			r.lifted = 0
		}
		r.lifted, r.liftedAt = r.lifted|up, now
	}
	r.held, r.changedAt = state, now
	if driven {
		r.touched(state.Held() &^ was)
		state = pad.State{}
	}
	r.Sight.Held(state)
}

// touched tells the judge of buttons that have just gone down outside a pause or a resume.
func (r *Runner) touched(down pad.Buttons) {
	if down != 0 {
		r.judging.touched(r.changedAt, down&r.toggles != 0)
	}
}

// rested reports whether the game would see a press of these buttons as a new one.
func (r *Runner) rested(buttons pad.Buttons) bool {
	return buttons&r.held.Held() == 0 && (buttons&r.lifted == 0 || time.Since(r.liftedAt) >= rest)
}
