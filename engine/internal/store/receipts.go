package store

import (
	"encoding/json"
	"regexp"
	"strings"

	"oriel/engine/internal/text"
)

// MaxRequests is how far back, in receipts, a request id is remembered.
const MaxRequests = 100_000

// A Receipt is the record of one call, as the caller made it.
type Receipt struct {
	ID          int64  `db:"id" json:"id,string"`
	At          Time   `db:"at" json:"at"`
	Actor       string `db:"actor" json:"actor"`
	Surface     string `db:"surface" json:"surface,omitempty"`
	Action      string `db:"action" json:"action"`
	RequestID   string `db:"request_id" json:"request_id,omitempty"`
	Publish     bool   `db:"publish" json:"publish,omitempty"`
	Instruction string `db:"instruction" json:"instruction,omitempty"`
	Outcome     string `db:"outcome" json:"outcome"`
	Code        string `db:"code" json:"code,omitempty"`
	Summary     string `db:"summary" json:"summary"`
	Replayed    bool   `db:"replayed" json:"replayed,omitempty"`
	Repeats     int    `db:"repeats" json:"repeats,omitempty"`
	Args        string `db:"args" json:"-"` // as sent; may be long, and not valid JSON
}

// AddReceipt appends a receipt, and links to it the activity rows of the same change.
func (t *Tx) AddReceipt(r Receipt) int64 {
	id := t.insert(`INSERT INTO receipts (at, actor, surface, action, request_id, publish, instruction, outcome,
			code, summary, replayed, repeats, args)
		VALUES (:at, :actor, :surface, :action, :request_id, :publish, :instruction, :outcome,
			:code, :summary, :replayed, :repeats, :args)`, r)
	for _, row := range t.unlinked {
		t.exec(`UPDATE activity SET receipt = ? WHERE id = ?`, id, row)
	}
	t.unlinked = nil
	return id
}

// SetRepeats says how often a refusal came again.
func (t *Tx) SetRepeats(receipt int64, repeats int) {
	t.exec(`UPDATE receipts SET repeats = ? WHERE id = ?`, repeats, receipt)
}

// ReceiptPage pages the receipts, newest first.
func (r Reader) ReceiptPage(before int64, limit int) ([]Receipt, int64, error) {
	return r.FindReceipts(ReceiptFilter{}, before, limit)
}

// A ReceiptFilter picks receipts. Its zero value picks all.
type ReceiptFilter struct {
	Outcome, Text string
	Owner         string // the owner's present name, by which Text finds his calls too
}

// search is the condition of Text. Of long arguments it reads as much as a refused call keeps.
func (f ReceiptFilter) search() (string, []any) {
	sought := text.Fold(f.Text)
	return `(? = '' OR ` + holds(`actor || ' ' || action || ' ' || code || ' ' || summary || ' ' || instruction || ' ' || unescaped(substr(args, 1, 4000))`) + `)`,
		[]any{sought, sought, f.Owner, sought}
}

// FindReceipts pages the receipts that a filter picks, newest first.
func (r Reader) FindReceipts(f ReceiptFilter, before int64, limit int) ([]Receipt, int64, error) {
	found, args := f.search()
	return keyed(r, `SELECT * FROM receipts WHERE ? IN ('', outcome) AND `+found+` AND id < ? ORDER BY id DESC LIMIT ?`,
		func(r Receipt) int64 { return r.ID }, before, limit, append([]any{f.Outcome}, args...)...)
}

var jsonEscapes = regexp.MustCompile(`(?:\\u[[:xdigit:]]{4}|\\["\\/bfnrt])+`)

// unescaped adds to arguments, which need not be whole JSON, how they read with their escapes undone. Many clients send Korean as those.
func unescaped(args string) string {
	if !strings.Contains(args, `\`) {
		return args
	}
	return args + " " + jsonEscapes.ReplaceAllStringFunc(args, func(escapes string) (plain string) {
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &plain) // the pattern admits only what is valid
		return plain
	})
}

// Receipt reads one receipt.
func (r Reader) Receipt(id int64) (Receipt, bool, error) {
	return one[Receipt](r, `SELECT * FROM receipts WHERE id = ?`, id)
}

// A Request is a request id that has been used, with the answer it got.
type Request struct {
	Receipt int64  `db:"receipt"`
	Scope   string `db:"scope"`
	ID      string `db:"request_id"`
	Digest  string `db:"digest"`
	Answer  string `db:"answer"`
}

// AddRequest uses up a request id, and forgets the oldest.
func (t *Tx) AddRequest(r Request) {
	t.used.add(r) // ahead of the commit, so that the filter is never behind the table
	t.insert(`INSERT INTO requests (receipt, scope, request_id, digest, answer)
		VALUES (:receipt, :scope, :request_id, :digest, :answer)`, r)
	if r.Receipt > MaxRequests {
		t.exec(`DELETE FROM requests WHERE receipt <= ?`, r.Receipt-MaxRequests)
	}
}

// SetAnswer replaces the answer that a replay gets.
func (t *Tx) SetAnswer(receipt int64, answer string) {
	t.exec(`UPDATE requests SET answer = ? WHERE receipt = ?`, answer, receipt)
}

// Request finds a used request id.
func (db *DB) Request(scope, id string) (Request, bool, error) {
	if !db.used.mayHold(scope, id) {
		return Request{}, false, nil
	}
	return one[Request](db.Reader, `SELECT * FROM requests WHERE scope = ? AND request_id = ?`, scope, id)
}

// A Poll is the last outcome of one caller's polled read, and how often it has repeated.
type Poll struct {
	Caller  string `db:"caller"`
	Outcome string `db:"outcome"`
	Repeats int    `db:"repeats"`
	Receipt int64  `db:"receipt"` // of the line that is being repeated
}

// SetPolls replaces the saved polls.
func (t *Tx) SetPolls(polls []Poll) {
	t.exec(`DELETE FROM polls`)
	for _, p := range polls {
		t.insert(`INSERT INTO polls (caller, outcome, repeats, receipt) VALUES (:caller, :outcome, :repeats, :receipt)`, p)
	}
}

// Polls reads the saved polls.
func (r Reader) Polls() ([]Poll, error) { return all[Poll](r, `SELECT * FROM polls`) }

// SetReceiptSummary corrects a receipt that was written before its call's outcome was known.
func (t *Tx) SetReceiptSummary(id int64, summary string) {
	t.exec(`UPDATE receipts SET summary = ? WHERE id = ?`, summary, id)
}
