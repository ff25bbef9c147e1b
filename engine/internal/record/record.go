// Package record owns how things get on the record: a change with its rows, the
// receipt of each call, request ids, and rows that are still to be written.
package record

import (
	"strconv"
	"sync"
	"time"

	"oriel/engine/code"
	"oriel/engine/internal/changes"
	"oriel/engine/internal/store"
)

// writeWait is how long an answer waits for a row that nothing depends on.
const writeWait = 300 * time.Millisecond

// A Record is the store, with what is remembered between calls.
type Record struct {
	*store.DB
	changes  *changes.Broadcast
	requests sync.Map // each *request by its requestKey, from its first use until the store has its final answer
	polls    polls
	refusals *refusals
}

// New takes charge of an open store.
func New(db *store.DB, changed *changes.Broadcast) *Record {
	return &Record{DB: db, changes: changed, refusals: newRefusals(), polls: polls{last: map[string]*store.Poll{}}}
}

// Close writes what is still queued, and closes the store.
func (r *Record) Close() error {
	r.writeRepeats()
	r.Queue(r.polls.save)
	return r.DB.Close()
}

// A Result is what a method of the engine has to say.
type Result struct {
	ID      string
	Summary string
	Draft   bool
	Data    any
	Image   *Image
}

// Commit makes a change that loosens: the change, its rows, and the receipt and
// request id of the call commit together, or nothing happens. call is nil outside Serve.
func (r *Record) Commit(call *Serving, change func(*store.Tx) (Result, error)) (result Result, err error) {
	var refused error
	err = r.Write(func(tx *store.Tx) error {
		result, refused = change(tx)
		if refused == nil {
			call.enter(tx, result)
		}
		return refused
	})
	if code.IsRefusal(refused) {
		return Result{}, refused
	} else if err != nil {
		return Result{}, code.StoreFault(err)
	}
	if call != nil {
		call.logged = true
	}
	return result, nil
}

// WriteRow writes a row and waits for it, for when nothing may be touched until it is logged.
func (r *Record) WriteRow(row store.Activity) error {
	return code.StoreFault(r.Write(func(tx *store.Tx) error { tx.AddActivity(row); return nil }))
}

// QueueRow logs something that has already happened.
func (r *Record) QueueRow(row store.Activity) <-chan struct{} {
	return r.Queue(func(tx *store.Tx) { tx.AddActivity(row) })
}

// OfferRow logs something that changed nothing, unless too many rows wait for a failing store.
func (r *Record) OfferRow(row store.Activity) {
	if !r.QueueFull() {
		r.QueueRow(row)
	}
}

// Current returns the records, after waiting briefly for the rows that are still queued.
func (r *Record) Current() store.Reader {
	r.writeRepeats()
	if r.Trouble() == nil {
		changes.Await(writeWait, r.Flushed())
	}
	return r.Reader
}

// ID is an id as the door gives it; 0 is none.
func ID(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}
