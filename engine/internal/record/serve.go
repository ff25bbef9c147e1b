package record

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"log/slog"
	"sync/atomic"

	"oriel/engine/internal/changes"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// The most characters that a receipt keeps of each part of a call.
const (
	MaxRequestID   = 200
	maxSurface     = 100
	maxAction      = 60
	maxInstruction = 500
	maxArgs        = 128 << 10 // the longest sequence fits
)

// A Call is one request at a door, as its receipt will tell it.
type Call struct {
	Action, Surface string
	RequestID       string
	Publish         bool
	Instruction     string
	Args            string // as sent

	Presses bool   // it is input for the controller
	Polled  bool   // a repeat with the same outcome adds no receipt
	Once    bool   // RequestID may be used once
	Meaning string // the arguments in one fixed form, which tells a replay from a reuse
}

// Serving is a call under way. It is nil outside any call, and its methods then do nothing.
type Serving struct {
	Call
	Actor  string // the caller's label
	Scope  string // the conversation in which RequestID must be unique
	Reader text.Reader

	asked   store.Receipt    // the call as its receipt has it
	digest  string           // a hash of the call's meaning; set only with Once
	logged  bool             // its receipt was written together with its change
	rows    []store.Activity // the rows of its refusals, which are written with its receipt
	receipt atomic.Int64
	stored  atomic.Pointer[string] // the answer that a replay would get
}

// Serve runs one call and leaves its receipt. If do commits a change, the receipt commits with it.
func (r *Record) Serve(ctx context.Context, c *Serving, do func() (Result, error)) Answer {
	c.summarize()
	run := func() Answer {
		result, err := do()
		return r.finish(c, NewAnswer(c.Reader, result, err))
	}
	if !c.Once {
		return run()
	}
	claimed, first, err := r.claim(ctx, c)
	switch {
	case err != nil:
		return r.finish(c, NewAnswer(c.Reader, Result{}, err))
	case claimed == nil:
		first.Replayed, first.Image = true, nil
		r.finish(c, first)
		return first
	}
	var a Answer
	defer func() { r.unclaim(c, claimed, a) }()
	a = run()
	return a
}

// finish leaves the receipt, unless it has gone with a change, and names it in the answer.
func (r *Record) finish(c *Serving, a Answer) Answer {
	if (!c.logged || !a.OK) && !r.QueueFull() {
		r.leaveReceipt(c, a)
	}
	if a.OK {
		r.refusals.end(c)
	}
	a.Receipt = ID(c.receipt.Load())
	slog.Debug("call", "action", text.Clip(c.Action, maxAction), "actor", c.Actor, "outcome",
		a.Outcome, "code", a.Code, "receipt", a.Receipt)
	return a
}

func (r *Record) leaveReceipt(c *Serving, a Answer) {
	line := c.line(a)
	if !a.OK {
		line.Args = text.Clip(line.Args, maxRefusedArgs)
	}
	if c.foldsAsRefusal(a) {
		r.leaveRefusal(c, line)
		return
	}
	write := func(tx *store.Tx) { c.add(tx, line) }
	if c.Polled {
		write = r.polls.count(c, a, line)
	}
	if write != nil {
		r.queueReceipt(c, write)
	}
}

// queueReceipt queues the rows of a call's refusals with the write of its receipt, and waits briefly.
func (r *Record) queueReceipt(c *Serving, write func(*store.Tx)) {
	written := r.Queue(func(tx *store.Tx) {
		for _, row := range c.rows {
			tx.AddActivity(row)
		}
		write(tx)
	})
	if r.Trouble() == nil {
		changes.Await(writeWait, written)
	}
}

// LogRefusal leaves a refusal's row, with the call's receipt if there is a call.
func (r *Record) LogRefusal(c *Serving, row store.Activity) {
	if c == nil {
		r.OfferRow(row)
		return
	}
	c.rows = append(c.rows, row)
}

// Join adds the call's receipt to a batch that tells of a change.
func (c *Serving) Join(b *Batch, result Result) {
	if c != nil && !c.logged && b.writes != nil {
		b.Write(func(tx *store.Tx) { c.enter(tx, result) })
		c.logged = true
	}
}

// Amend corrects the summary of a receipt that was written before the outcome was known.
func (r *Record) Amend(c *Serving, summary string) {
	if c != nil && c.logged {
		r.Queue(func(tx *store.Tx) { tx.SetReceiptSummary(c.receipt.Load(), text.Clip(summary, MaxSummary)) })
	}
}

// summarize clips and hashes the call beforehand, so that no transaction is slow for a long call.
func (c *Serving) summarize() {
	c.asked = store.Receipt{
		Actor: c.Actor, Surface: text.Clip(text.Line(c.Surface), maxSurface),
		Action: text.Clip(text.Line(c.Action), maxAction), RequestID: text.Clip(c.RequestID, MaxRequestID),
		Publish: c.Publish, Instruction: text.Clip(text.Clean(c.Instruction), maxInstruction), Args: text.Clip(c.Args, maxArgs),
	}
	if c.Once {
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %t %q %q", c.Action, c.Publish, text.Caseless(c.Instruction), c.Meaning))
		c.digest = hex.EncodeToString(sum[:])
	}
}

func (c *Serving) line(a Answer) store.Receipt {
	line := c.asked
	line.At, line.Outcome, line.Code, line.Summary, line.Replayed = store.Now(), a.Outcome, a.Code, a.Summary, a.Replayed
	return line
}

func (c *Serving) add(tx *store.Tx, line store.Receipt) int64 {
	id := tx.AddReceipt(line)
	tx.OnCommit(func() { c.receipt.CompareAndSwap(0, id) })
	return id
}

// enter adds the receipt of a call that succeeded to the transaction of its first change.
func (c *Serving) enter(tx *store.Tx, r Result) {
	if c == nil || c.receipt.Load() != 0 {
		return
	}
	a := NewAnswer(c.Reader, r, nil)
	id := c.add(tx, c.line(a))
	if c.Once {
		a.Receipt = ID(id)
		stored := a.stored()
		tx.AddRequest(store.Request{Receipt: id, Scope: c.Scope, ID: c.RequestID, Digest: c.digest, Answer: stored})
		tx.OnCommit(func() { c.stored.Store(&stored) })
	}
}
