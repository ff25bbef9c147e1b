package sight

import (
	"sort"
	"sync"
	"time"
)

// maxChanges covers the history's 30 s even for a stick that moves on every tick.
const maxChanges = 8192

// A timeline remembers the latest changes to a value. It is safe for concurrent use.
type timeline[T comparable] struct {
	mu      sync.Mutex
	changes []change[T]
}

type change[T any] struct {
	at    time.Time
	value T
}

func (t *timeline[T]) note(at time.Time, value T) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := len(t.changes); n > 0 {
		if t.changes[n-1].value == value {
			return
		}
		at = latest(at, t.changes[n-1].at)
	}
	t.changes = append(t.changes[max(len(t.changes)-maxChanges, 0):], change[T]{at, value})
}

// at gives the value at a time, which is the zero value before the oldest change.
func (t *timeline[T]) at(at time.Time) (value T) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if n := sort.Search(len(t.changes), func(i int) bool { return t.changes[i].at.After(at) }); n > 0 {
		value = t.changes[n-1].value
	}
	return value
}
