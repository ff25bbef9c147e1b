// Package changes lets the engine's parts announce that something changed, and
// lets anyone wait for that. Announcing never waits for a listener.
package changes

import (
	"context"
	"sync"
	"time"
)

// A Broadcast wakes any number of waiters. Its zero value is ready.
type Broadcast struct {
	mu   sync.Mutex
	next chan struct{}
}

// Notify wakes all who are waiting.
func (b *Broadcast) Notify() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}

// Next is closed at the next Notify. Take it before reading.
func (b *Broadcast) Next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

// Until tests a condition at each change, and reports whether it came about in time.
func (b *Broadcast) Until(ctx context.Context, limit time.Duration, condition func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return b.Await(ctx, condition)
}

// Await is Until with no limit.
func (b *Broadcast) Await(ctx context.Context, condition func() bool) bool {
	for {
		changed := b.Next()
		if met := condition(); met || ctx.Err() != nil {
			return met
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// Await waits for all of done, but no longer than limit in total.
func Await(limit time.Duration, done ...<-chan struct{}) {
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	for _, d := range done {
		select {
		case <-d:
		case <-timeout.C:
			return
		}
	}
}

// Closed reports whether a channel is closed, without waiting.
func Closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
