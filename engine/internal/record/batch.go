package record

import (
	"log/slog"
	"time"

	"oriel/engine/internal/changes"
	"oriel/engine/internal/store"
)

// keepWait is how long an answer waits for a disk that does not respond.
const keepWait = 2 * time.Second

// A Batch collects the writes that record one tightening, and what its answer should wait for.
type Batch struct {
	writes []func(*store.Tx)
	waits  []<-chan struct{}
	facts  map[string]string
	kept   func() bool // set by Submit when there are facts
}

func (b *Batch) Write(f func(*store.Tx))      { b.writes = append(b.writes, f) }
func (b *Batch) WaitFor(c ...<-chan struct{}) { b.waits = append(b.waits, c...) }
func (b *Batch) AddRow(row store.Activity)    { b.Write(func(tx *store.Tx) { tx.AddActivity(row) }) }

// Keep stores a short fact so that it outlives a restart, even if the database is full or locked.
func (b *Batch) Keep(key, value string) {
	if b.facts == nil {
		b.facts = map[string]string{}
	}
	b.facts[key] = value
}

// Wait waits briefly for the batch's rows and for all that WaitFor was given. It reports whether the
// batch's facts would outlive a crash.
func (b *Batch) Wait() (kept bool) {
	changes.Await(writeWait, b.waits...)
	return b.kept == nil || b.kept()
}

// Submit queues a batch as one transaction. It never blocks.
func (r *Record) Submit(b *Batch) {
	if b.writes == nil && b.facts == nil {
		return
	}
	written := r.QueueFacts(b.facts, func(tx *store.Tx) {
		for _, write := range b.writes {
			write(tx)
		}
	})
	if r.Trouble() == nil {
		b.WaitFor(written)
	}
	if b.facts != nil {
		b.kept = r.keep(written)
	}
	r.changes.Notify()
}

// keep saves the queued facts in a file beside the database. The function that it returns waits until
// either that file or the database has them.
func (r *Record) keep(written <-chan struct{}) func() bool {
	saved := make(chan struct{})
	go func() {
		if err := r.SaveFacts(); err != nil {
			slog.Error("a stop could not be saved beside the database", "err", err)
			return
		}
		close(saved)
	}()
	return func() bool {
		select {
		case <-saved:
		case <-written:
		case <-time.After(keepWait):
			return false
		}
		return true
	}
}
