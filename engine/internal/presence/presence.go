// Package presence knows which of the agents' conversations are there: when
// each last called, and what it has yet to be told.
package presence

import (
	"sync"
	"time"

	"oriel/hands/wire"
)

// maxCallers bounds the conversations that are remembered. One that is forgotten counts as silent.
const maxCallers = 1000

// Agents is safe for concurrent use.
type Agents struct {
	clock wire.Clock

	mu      sync.Mutex
	callers map[string]*caller
	anyone  caller
}

type caller struct {
	waiting   int // calls under way
	last      time.Duration
	left      bool
	notice    string
	previewed bool
	known     *Known // nil before its first answer
}

func New(clock wire.Clock) *Agents { return &Agents{clock: clock, callers: map[string]*caller{}} }

// Call notes a call. The conversation does not count as silent until done is called.
func (a *Agents) Call(conversation string) (done func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	c := a.callers[conversation]
	if c == nil {
		a.makeRoom()
		c = &caller{}
		a.callers[conversation] = c
	}
	c.left = false
	c.waiting++
	a.anyone.waiting++
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		c.waiting--
		a.anyone.waiting--
		c.last, a.anyone.last = a.clock(), a.clock()
	}
}

func (a *Agents) makeRoom() {
	if len(a.callers) < maxCallers {
		return
	}
	var oldest string
	for name, c := range a.callers {
		if c.waiting == 0 && (oldest == "" || c.last < a.callers[oldest].last) {
			oldest = name
		}
	}
	delete(a.callers, oldest)
}

// Silent is how long a conversation has made no call. For "" it is how long no agent has.
func (a *Agents) Silent(conversation string) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	c := a.callers[conversation]
	switch {
	case conversation == "":
		c = &a.anyone
	case c == nil:
		return a.clock()
	}
	if c.waiting > 0 {
		return 0
	}
	return a.clock() - c.last
}

// There reports whether a conversation has called within the limit, and has not left since.
func (a *Agents) There(conversation string, limit time.Duration) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	c := a.callers[conversation]
	return c != nil && !c.left && (c.waiting > 0 || a.clock()-c.last < limit)
}

// Leave notes that a conversation's client is gone.
func (a *Agents) Leave(conversation string) {
	a.change(conversation, func(c *caller) { c.left = true })
}

// Tell keeps a sentence for a conversation's next answer.
func (a *Agents) Tell(conversation, notice string) {
	a.change(conversation, func(c *caller) { c.notice, c.previewed = notice, false })
}

// TakeNotice returns what Tell kept. A preview gets it only once, and leaves it for the next answer.
func (a *Agents) TakeNotice(conversation string, preview bool) (notice string) {
	a.change(conversation, func(c *caller) {
		if !preview {
			notice, c.notice = c.notice, ""
		} else if !c.previewed {
			notice, c.previewed = c.notice, true
		}
	})
	return notice
}

func (a *Agents) change(conversation string, f func(*caller)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if c := a.callers[conversation]; c != nil {
		f(c)
	}
}
