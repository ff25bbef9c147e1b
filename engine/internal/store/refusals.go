package store

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"

	"oriel/engine/internal/text"
)

// These are the conditions of the indexes of refusals, to the letter.
const (
	refusalRow  = `(kind GLOB '*refused' OR kind = 'recording' AND code NOT IN ('', 'stop_pressed'))`
	refusedCall = `outcome IN ('refused', 'failed')`
)

// A cursor over both rows and receipts has the row's id in its low bits, and the receipt's above them.
const cursorBits = 32

// withRefusedCalls is ActivityPage for the filters that also pick refused calls. The two lists are merged by time.
func (r Reader) withRefusedCalls(f Filter, before int64, limit int) (page []Activity, next int64, err error) {
	rows, _, rowsErr := r.rowPage(f, before&(1<<cursorBits-1), limit+1)
	calls, callsErr := r.refusedCalls(f, before>>cursorBits, limit+1)
	if err := cmp.Or(rowsErr, callsErr); err != nil {
		return nil, 0, err
	}
	page = []Activity{}
	for len(page) < limit && len(rows)+len(calls) > 0 {
		if len(calls) == 0 || len(rows) > 0 && rows[0].newerThan(calls[0]) {
			page, rows = append(page, rows[0]), rows[1:]
		} else {
			page, calls = append(page, calls[0]), calls[1:]
		}
	}
	if len(rows)+len(calls) == 0 {
		return page, 0, nil
	}
	nextRow, nextCall := int64(1), int64(1) // before which there is nothing
	if len(rows) > 0 {
		nextRow = rows[0].ID + 1
	}
	if len(calls) > 0 {
		nextCall = calls[0].Receipt + 1
	}
	return page, nextCall<<cursorBits | nextRow, nil
}

func (a Activity) newerThan(b Activity) bool {
	return cmp.Or(a.At.Compare(b.At.Time), cmp.Compare(a.Receipt, b.Receipt)) > 0
}

// refusedCalls finds what the rows alone do not show. A call that was refused without a row, as for a mistake in its
// arguments, is told as one, under its receipt's id made negative. One that has a row is found by what it was sent with.
func (r Reader) refusedCalls(f Filter, before int64, limit int) ([]Activity, error) {
	picks, args := f.conditions()
	unsearched := f
	unsearched.Text = ""
	fits, fitArgs := unsearched.conditions()
	found, foundArgs := ReceiptFilter{Text: f.Text, Owner: f.Owner}.search()
	polled, _ := json.Marshal(f.Polled) // strings always encode
	rowless := f.Session == 0 && (f.Kind == "" || f.Refusals)
	calls, err := all[Activity](r, `SELECT coalesce(own, -id) AS id, id AS receipt, at, actor, code, 'refused' AS kind,
			'Was refused ' || iif(action = '', 'a call', action) || ' (' || code || '). ' || summary AS detail,
			iif(action IN (SELECT value FROM json_each(?)), 0, repeats) AS repeats
		FROM (SELECT *, (SELECT min(id) FROM activity INDEXED BY activity_refusals_by_receipt WHERE receipt = receipts.id AND `+refusalRow+`) AS own
			FROM receipts INDEXED BY receipts_refused WHERE `+refusedCall+` AND id < ?) AS call
		WHERE iif(own IS NULL, ? AND (? = '' OR instr(fold(actor) || ' (', ? || ' (') = 1),
				EXISTS (SELECT 1 FROM activity WHERE id = own`+fits+`) AND NOT EXISTS (SELECT 1 FROM activity WHERE id = own`+picks+`))
			AND `+found+` ORDER BY call.id DESC LIMIT ?`,
		slices.Concat([]any{string(polled), cmp.Or(before, math.MaxInt64), rowless, f.Who, text.Fold(f.Who)}, fitArgs, args, foundArgs, []any{limit})...)
	for i, call := range calls {
		if call.ID > 0 && err == nil {
			calls[i], err = value[Activity](r, `SELECT *, `+refusalRepeats+` FROM activity WHERE id = ?`, call.ID)
		}
	}
	return calls, err
}
