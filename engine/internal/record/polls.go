package record

import (
	"sync"

	"oriel/engine/internal/store"
)

// maxPolls bounds the callers whose polls are being counted.
const maxPolls = 1000

// polls counts the polled reads that repeat their caller's last outcome.
type polls struct {
	mu   sync.Mutex
	last map[string]*store.Poll
}

// count returns the write that stores a polled read's receipt. For a repeat it returns nil.
func (p *polls) count(c *Serving, a Answer, line store.Receipt) func(*store.Tx) {
	next := &store.Poll{Caller: line.Actor + "\n" + line.Action, Outcome: a.Outcome + " " + a.Code + " " + a.ID}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch last := p.last[next.Caller]; {
	case last != nil && last.Outcome == next.Outcome:
		last.Repeats++
		c.receipt.Store(last.Receipt)
		return nil
	case last != nil:
		line.Repeats = last.Repeats
	case len(p.last) >= maxPolls:
		delete(p.last, oldest(p.last).Caller)
	}
	p.last[next.Caller] = next
	return func(tx *store.Tx) {
		id := c.add(tx, line)
		p.mu.Lock()
		defer p.mu.Unlock()
		next.Receipt = id
	}
}

func oldest(polls map[string]*store.Poll) (first *store.Poll) {
	for _, p := range polls {
		if first == nil || p.Receipt < first.Receipt {
			first = p
		}
	}
	return first
}

// save carries the repeat counts over a clean restart.
func (p *polls) save(tx *store.Tx) {
	var list []store.Poll
	p.mu.Lock()
	for _, poll := range p.last {
		list = append(list, *poll)
	}
	p.mu.Unlock()
	tx.SetPolls(list)
}

// Load takes back what Close saved.
func (r *Record) Load() error {
	saved, err := r.Polls()
	for _, poll := range saved {
		r.polls.last[poll.Caller] = &poll
	}
	r.Queue(func(tx *store.Tx) { tx.SetPolls(nil) }) // or else a crash would bring the old counts back
	return err
}
