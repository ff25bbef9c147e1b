package grip

import (
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"oriel/hands/wire"
)

// On Linux a Go timer is up to a millisecond late, since the runtime waits in whole ones.
const timerSlack = 1200 * time.Microsecond

// An alarm rings closer to its time than a timer, by sleeping the last stretch
// in the kernel. It may ring for nothing, or not at all, so it only backs up a timer.
type alarm struct {
	rings chan struct{}
	clock wire.Clock
	timer *time.Timer
	at    atomic.Int64
}

func newAlarm(clock wire.Clock) *alarm {
	a := &alarm{rings: make(chan struct{}, 1), clock: clock}
	a.timer = time.AfterFunc(time.Hour, a.ring)
	a.timer.Stop()
	return a
}

func (a *alarm) set(at time.Duration) {
	if early := at - timerSlack - a.clock(); early > 0 {
		a.at.Store(int64(at))
		a.timer.Reset(early)
	}
}

func (a *alarm) ring() {
	if left := time.Duration(a.at.Load()) - a.clock(); left > 0 && left <= timerSlack {
		// If the sleep is cut short, the alarm rings for nothing.
		_, _ = unix.Select(0, nil, nil, nil, new(unix.NsecToTimeval(left.Nanoseconds())))
	}
	select {
	case a.rings <- struct{}{}:
	default:
	}
}
