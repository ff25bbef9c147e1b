package store

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"oriel/engine/internal/text"
)

const (
	turnLimit  = 2 * time.Second // the longest a write waits behind others
	retryEvery = 250 * time.Millisecond
	// maxQueued bounds the receipts and refusals that wait for a failing store.
	// Rows that tell of a change are never dropped: while the store fails
	// nothing loosens, so only so many of them can arise.
	maxQueued = 10_000
)

// A queued write is about something that has already happened.
type queuedWrite struct {
	write   func(*Tx)
	facts   map[string]string
	written chan struct{}
}

// Write commits change now, or fails having changed nothing.
func (db *DB) Write(change func(*Tx) error) error {
	select {
	case db.turn <- struct{}{}:
		defer func() { <-db.turn }()
	case <-time.After(turnLimit):
		return errors.New("the store did not take the write in time")
	}
	if err := db.flush(); err != nil {
		return err
	}
	if err := db.transact(change); err != nil {
		return err
	}
	db.changed()
	return nil
}

// Flush writes what is queued now, or says why it cannot.
func (db *DB) Flush() error { return db.Write(func(*Tx) error { return nil }) }

// Queue takes a write and retries it until it commits, which closes the channel. One that
// no store could take is dropped, and a row says so. It never blocks. write may run more than once.
func (db *DB) Queue(write func(*Tx)) <-chan struct{} { return db.QueueFacts(nil, write) }

// QueueFacts is Queue for a write that comes with facts which must outlive
// a restart even if the database cannot be written. See SaveFacts.
func (db *DB) QueueFacts(facts map[string]string, write func(*Tx)) <-chan struct{} {
	queued := queuedWrite{write, facts, make(chan struct{})}
	db.mu.Lock()
	db.queue = append(db.queue, queued)
	db.mu.Unlock()
	signal(db.wake)
	return queued.written
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// QueueFull reports that no more should be queued for calls that changed nothing.
func (db *DB) QueueFull() bool { return len(db.queued()) >= maxQueued }

// queued lists the writes that wait now. The list stays as it is, since the queue only grows or is replaced.
func (db *DB) queued() []queuedWrite {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.queue
}

// Flushed is closed once all that is queued now has been written.
func (db *DB) Flushed() <-chan struct{} {
	if queue := db.queued(); len(queue) > 0 {
		return queue[len(queue)-1].written
	}
	flushed := make(chan struct{})
	close(flushed)
	return flushed
}

// Commits counts the commits that have changed a row since the store opened.
func (db *DB) Commits() int64 { return db.commits.Load() }

// Trouble is why queued writes are failing, or nil.
func (db *DB) Trouble() error {
	db.mu.Lock()
	defer db.mu.Unlock()
	return db.trouble
}

func (db *DB) keepFlushing(ctx context.Context) {
	var retry <-chan time.Time
	for {
		wake := db.wake
		if retry != nil {
			wake = nil // new writes do not hurry a failing store
		}
		select {
		case <-wake:
		case <-retry:
		case <-ctx.Done():
			return
		}
		db.turn <- struct{}{}
		retry = nil
		if db.flush() != nil {
			retry = time.After(retryEvery)
		}
		<-db.turn
	}
}

// flush writes the whole queue in one transaction. The caller holds the turn.
func (db *DB) flush() error {
	due := db.queued()
	if len(due) == 0 {
		return nil
	}
	err := db.writeQueued(due)
	db.mu.Lock()
	turned := (db.trouble == nil) != (err == nil)
	db.trouble = err
	if err == nil {
		db.queue = slices.Clone(db.queue[len(due):])
		for _, queued := range due {
			close(queued.written)
		}
	}
	db.mu.Unlock()
	switch {
	case turned && err != nil:
		slog.Error("the store cannot be written; stops still work, and their rows will follow", "err", err)
	case turned:
		slog.Info("the store can be written again")
	}
	if turned || err == nil {
		db.changed()
	}
	if len(factsOf(due)) > 0 {
		// Within the turn, so that no later write can lift a stop that is still noted as pending.
		if err := db.SaveFacts(); err != nil {
			slog.Error("the pending facts could not be saved", "err", err)
		}
	}
	return err
}

// writeQueued commits the writes together. Only when one is bad does each get a savepoint, which would slow every input.
func (db *DB) writeQueued(due []queuedWrite) error {
	each := func(run func(*Tx, func(*Tx))) error {
		return db.transact(func(tx *Tx) error {
			for key, value := range factsOf(due) {
				tx.PutFact(key, value)
			}
			for _, queued := range due {
				tx.unlinked = nil
				run(tx, queued.write)
			}
			return nil
		})
	}
	err := each(func(tx *Tx, write func(*Tx)) { write(tx) })
	if err == nil || isStoreFault(err) {
		return err
	}
	return each(func(tx *Tx, write func(*Tx)) {
		if fault := tx.attempt(write); fault != nil {
			tx.AddActivity(ownRow("write_lost", "Something could not be put on the record, and was left out: "+text.Clip(text.Line(fault.Error()), 300)))
			tx.OnCommit(func() { slog.Error("a queued write was dropped", "err", fault) })
		}
	})
}

func (db *DB) transact(change func(*Tx) error) error {
	if err := db.file.usable(db.writes); err != nil {
		return err
	}
	sqlTx, err := db.writes.Beginx()
	if err != nil {
		return err
	}
	defer func() { _ = sqlTx.Rollback() }() // does nothing after a commit
	tx := &Tx{Reader: Reader{sqlTx}, tx: sqlTx, used: &db.used}
	tx.Fail(change(tx))
	if tx.wrote {
		db.file.count(tx)
	}
	if tx.err != nil {
		return tx.err
	}
	if err := sqlTx.Commit(); err != nil {
		return err
	}
	if tx.wrote {
		db.commits.Add(1)
	}
	for _, f := range tx.committed {
		f()
	}
	if tx.indexDue {
		signal(db.unindexed)
	}
	return nil
}
