package store

import "github.com/jmoiron/sqlx"

// A Tx is one transaction. Its first failed statement fails it, and the rest
// are skipped, so callers need not check each one.
type Tx struct {
	Reader
	tx        *sqlx.Tx
	used      *usedIDs
	wrote     bool // a row has changed
	indexDue  bool // it has completed a batch of rows for the search index
	err       error
	committed []func()
	unlinked  []int64 // activity rows that the next receipt accounts for
}

// OnCommit runs f if the transaction commits, before any other write begins.
func (t *Tx) OnCommit(f func()) { t.committed = append(t.committed, f) }

// Fail fails the transaction when err is not nil.
func (t *Tx) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// exec returns the id of the row that it inserted, if any.
func (t *Tx) exec(query string, args ...any) (id int64) {
	if t.err != nil {
		return 0
	}
	result, err := t.tx.Exec(query, args...)
	if err == nil {
		changed, _ := result.RowsAffected() // SQLite always knows
		t.wrote = t.wrote || changed > 0
		id, err = result.LastInsertId()
	}
	t.err = err
	return id
}

// insert is exec for a statement that names the row's fields by their columns, as in :title.
func (t *Tx) insert(statement string, row any) (id int64) {
	query, args, err := sqlx.Named(statement, row)
	t.Fail(err)
	return t.exec(query, args...)
}

// attempt runs write, and takes back all that it did if it fails.
func (t *Tx) attempt(write func(*Tx)) error {
	committed := len(t.committed)
	t.exec(`SAVEPOINT attempt`)
	if t.err != nil {
		return nil
	}
	write(t)
	fault := t.err
	if fault != nil && isStoreFault(fault) {
		return nil // the whole transaction has failed
	}
	if fault != nil {
		t.err, t.committed = nil, t.committed[:committed]
		t.exec(`ROLLBACK TO attempt`)
	}
	t.exec(`RELEASE attempt`)
	return fault
}
