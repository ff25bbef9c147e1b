package record

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"oriel/engine/code"
	"oriel/engine/internal/store"
)

const (
	maxRefusedArgs = 4000 // characters that a refusal's receipt keeps

	// Refusals past this rate, from all callers, share one receipt for each code.
	refusalRate  = 2 // refusals a second
	refusalBurst = 300

	repeatWindow = time.Minute // a refusal that comes again after this long gets its own receipt
	countEvery   = time.Second // how often the counts of repeats are written
	maxRunKeys   = 1000
	runsPerKey   = 8 // lets a caller that loops over a few refused calls be counted too
)

// refusals counts repeats of a refusal in place of storing them, so a loop cannot fill the disk.
type refusals struct {
	mu      sync.Mutex
	rate    *rate.Limiter
	runs    map[runKey][]*run // newest first
	counted map[*run]bool     // the runs that have grown since their counts were last written
	timer   *time.Timer       // writes those counts; nil if there are none
}

func newRefusals() *refusals {
	return &refusals{rate: rate.NewLimiter(refusalRate, refusalBurst), runs: map[runKey][]*run{}, counted: map[*run]bool{}}
}

// A runKey is a caller and an action. For slow_down it is a caller and the code, and in a flood it is
// the code alone.
type runKey struct{ actor, action, code string }

// A run is one refusal and its repeats.
type run struct {
	likeness [sha256.Size]byte
	last     time.Time
	repeats  int
	receipt  int64 // 0 until it is written
}

// add returns the run that a refusal belongs to, and whether the refusal began that run.
func (rs *refusals) add(line store.Receipt, write func()) (_ *run, first bool) {
	key, now := runKey{actor: line.Actor, action: line.Action}, time.Now()
	likeness := sha256.Sum256(fmt.Appendf(nil, "%q %q %t %q %q", line.Code, line.Summary, line.Publish, line.Instruction, line.Args))
	if line.Code == code.SlowDown { // it is about the caller, whatever was asked
		key, likeness = runKey{actor: line.Actor, code: line.Code}, [sha256.Size]byte{}
	}
	rs.mu.Lock()
	defer rs.mu.Unlock()
	find := func() int {
		return slices.IndexFunc(rs.runs[key], func(r *run) bool { return r.likeness == likeness && now.Sub(r.last) < repeatWindow })
	}
	if find() < 0 && !rs.rate.Allow() {
		key, likeness = runKey{code: line.Code}, [sha256.Size]byte{}
	}
	i := find()
	if i < 0 {
		if len(rs.runs) >= maxRunKeys {
			clear(rs.runs)
		}
		older := rs.runs[key]
		rs.runs[key] = append([]*run{{likeness: likeness, last: now}}, older[:min(len(older), runsPerKey-1)]...)
		return rs.runs[key][0], true
	}
	r := rs.runs[key][i]
	r.repeats++
	r.last, rs.counted[r] = now, true
	if rs.timer == nil {
		rs.timer = time.AfterFunc(countEvery, write)
	}
	return r, false
}

// end forgets an action's runs after a call went through, so the next refusal gets its own receipt.
func (rs *refusals) end(c *Serving) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	delete(rs.runs, runKey{actor: c.Actor, action: c.Action})
}

// leaveRefusal writes a refusal's receipt and rows, or counts it as a repeat.
func (r *Record) leaveRefusal(c *Serving, line store.Receipt) {
	rs := r.refusals
	mine, first := rs.add(line, r.writeRepeats)
	if !first {
		rs.mu.Lock()
		defer rs.mu.Unlock()
		c.receipt.Store(mine.receipt)
		return
	}
	r.queueReceipt(c, func(tx *store.Tx) {
		id := c.add(tx, line)
		rs.mu.Lock()
		defer rs.mu.Unlock()
		mine.receipt = id
		if mine.repeats > 0 { // repeats may have been counted before the receipt existed
			tx.SetRepeats(id, mine.repeats)
		}
	})
}

// writeRepeats queues the counts that have grown.
func (r *Record) writeRepeats() {
	rs := r.refusals
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.timer == nil {
		return
	}
	rs.timer.Stop()
	grown := rs.counted
	rs.timer, rs.counted = nil, map[*run]bool{}
	r.Queue(func(tx *store.Tx) {
		for run := range grown {
			rs.mu.Lock()
			now := *run
			rs.mu.Unlock()
			tx.SetRepeats(now.receipt, now.repeats)
		}
	})
}

// foldsAsRefusal reports whether an answer goes to the count of refusals. A refused poll goes to the
// count of polls, unless it has a row or is a slow_down, which comes and goes in a flood.
func (c *Serving) foldsAsRefusal(a Answer) bool {
	return !a.OK && !a.Replayed && !c.logged && (!c.Polled || c.rows != nil || a.Code == code.SlowDown)
}
