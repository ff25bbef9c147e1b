package access

import (
	"sync"
	"time"
)

const (
	tellBurst = 10
	tellEvery = 10 * time.Minute
)

// A Tally picks which refusals get a row, so that strangers cannot fill the record:
// ten at once, and then one in ten minutes. Times are readings of the engine's clock.
type Tally struct {
	mu     sync.Mutex
	whole  time.Duration // when the allowance is whole again
	untold int
}

// Note counts one refusal. If it gets a row, untold is how many got none since the last row.
func (t *Tally) Note(now time.Duration) (tell bool, untold int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.whole-now > (tellBurst-1)*tellEvery {
		t.untold++
		return false, 0
	}
	t.whole = max(t.whole, now) + tellEvery
	untold, t.untold = t.untold, 0
	return true, untold
}
