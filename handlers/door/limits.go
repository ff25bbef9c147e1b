package door

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"oriel/engine/code"
)

// No limit here counts or holds back a stop.
const (
	maxCalls = 512 // This many calls may be under way at once.

	callRate   = 200 // Each caller may make this many calls a second.
	callBurst  = 2000
	maxCallers = 1000 // The rates of this many callers are remembered.

	// With more calls than calmCalls under way, answers are slowed to so many a second for each core,
	// so that a stop finds a core free. An agent has up to three calls under way.
	calmCalls       = 4
	floodRatePerCPU = 100

	// Reading a call's arguments costs at most this many bytes of memory.
	costPerByte  = 8
	costPerValue = 256
	cheapCall    = 64 << 10 // A cost up to this is not counted.
	maxCost      = 32 << 20 // All other calls under way share this much.
	costWait     = 5 * time.Second
)

var (
	errCrowded = refusal(code.SlowDown, "%d calls are already under way. Wait for their answers. Stops still work.", maxCalls)
	errTooFast = refusal(code.SlowDown, "That is over %d calls a second. Wait a moment, and do not retry in a loop. Stops still work.", callRate)
	errBusy    = refusal(code.SlowDown, "Too many large calls are under way. Wait for their answers, or send less. Stops still work.")
)

// rates limits how fast each caller calls.
type rates struct {
	mu       sync.Mutex
	byCaller map[string]*rate.Limiter
}

func (rs *rates) allow(caller string) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	limiter := rs.byCaller[caller]
	if limiter == nil {
		if rs.byCaller == nil || len(rs.byCaller) == maxCallers {
			rs.byCaller = map[string]*rate.Limiter{}
		}
		limiter = rate.NewLimiter(callRate, callBurst)
		rs.byCaller[caller] = limiter
	}
	return limiter.Allow()
}

// A share is one call's part of the memory that calls may take.
type share struct {
	of   *semaphore.Weighted
	cost int64
}

func (s *share) take(ctx context.Context, bytes, values int) error {
	cost := int64(bytes*costPerByte + values*costPerValue)
	if cost <= cheapCall {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, costWait)
	defer cancel()
	if s.of.Acquire(ctx, cost) != nil {
		return errBusy
	}
	s.cost = cost
	return nil
}

func (s *share) giveBack() { s.of.Release(s.cost) }
