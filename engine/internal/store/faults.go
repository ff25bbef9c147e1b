package store

import (
	"errors"
	"fmt"
	"slices"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

var (
	errEmpty   = errors.New("it is empty")
	errDamaged = errors.New("it is damaged")
)

// A FileError says that the database's files cannot be trusted, which no waiting mends.
type FileError struct{ Problem, Remedy string }

func (e *FileError) Error() string { return e.Problem + ". " + e.Remedy }

// RestoreRemedy is what to do about a database that cannot be used.
const RestoreRemedy = "With Oriel shut down, run `oriel restore` on your last backup, which keeps the present files. " +
	"To start with nothing instead, move " + File + " and its -wal and -shm files away."

// explain names the file in an error, and adds the remedy where the file is at fault.
func explain(path string, err error) error {
	if isDamage(err) || errors.Is(err, errEmpty) || errors.Is(err, errForeign) {
		return &FileError{fmt.Sprintf("%s cannot be used: %s", path, err), RestoreRemedy}
	}
	if hasCode(err, codes.SQLITE_FULL, codes.SQLITE_IOERR) {
		return fmt.Errorf("%s: %w. If the disk is full, make room and start again: an upgrade needs about twice that file's size. "+
			"Nothing in it is lost, and any file of a recording can be deleted by hand", path, err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func isDamage(err error) bool {
	return errors.Is(err, errDamaged) || hasCode(err, codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB)
}

// isStoreFault tells a store that cannot be written just now from a write that no store would take.
func isStoreFault(err error) bool {
	if _, ok := errors.AsType[*FileError](err); ok {
		return true
	}
	failed, ok := errors.AsType[*sqlite.Error](err)
	// No trigger of Oriel's refuses a row, so one that does is another program's doing.
	return ok && (failed.Code() == codes.SQLITE_CONSTRAINT_TRIGGER ||
		!hasCode(err, codes.SQLITE_ERROR, codes.SQLITE_CONSTRAINT, codes.SQLITE_MISMATCH, codes.SQLITE_TOOBIG, codes.SQLITE_RANGE))
}

// hasCode looks at SQLite's primary result code.
func hasCode(err error, primary ...int) bool {
	failed, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(primary, failed.Code()&0xff)
}

// FileTrouble gives the problem and its remedy if the files are what keeps the store from being written.
func (db *DB) FileTrouble() string {
	if spoiled, ok := errors.AsType[*FileError](db.Trouble()); ok {
		return spoiled.Error()
	}
	return ""
}
