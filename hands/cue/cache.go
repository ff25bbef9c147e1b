package cue

import "sync"

// A cache keeps what is costly to make, until the sizes add up to its limit. It then forgets
// entries at random. What it keeps is shared between goroutines, so nobody may change it.
type cache[K comparable, V any] struct {
	limit int

	mu      sync.Mutex
	size    int
	entries map[K]cached[V]
}

type cached[V any] struct {
	value V
	size  int
}

// get holds no lock while it builds, so two callers may both build the same value.
func (c *cache[K, V]) get(key K, build func() (size int, value V)) V {
	c.mu.Lock()
	entry, found := c.entries[key]
	c.mu.Unlock()
	if found {
		return entry.value
	}
	entry.size, entry.value = build()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[K]cached[V]{}
	}
	c.size += entry.size - c.entries[key].size
	c.entries[key] = entry
	for key, old := range c.entries {
		if c.size <= c.limit {
			break
		}
		delete(c.entries, key)
		c.size -= old.size
	}
	return entry.value
}
