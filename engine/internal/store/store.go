// Package store owns the SQLite file: its format, its queries, and the one
// line in which every write waits its turn.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/jmoiron/sqlx"
)

// File is the database's name in the data folder.
const File = "oriel.db"

const (
	// A lock held by another program is borne for a second; after that a write has failed.
	readPragmas  = "mode=rw&_pragma=busy_timeout(1000)&_pragma=query_only(1)"
	writePragmas = "mode=rw&_pragma=busy_timeout(1000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=fullfsync(1)&_pragma=foreign_keys(1)&_pragma=secure_delete(1)&_txlock=immediate"
	maxReaders = 4
	// A database of up to so many bytes is checked before the start, and a larger one just after.
	checkedAtStart = 16 << 20
)

// DB is an open store. Reads never wait for a write. Writes take turns, and the queued ones go first,
// so the log keeps the order of events.
type DB struct {
	Reader
	reads, writes *sqlx.DB
	file          *file
	pending       pending
	used          usedIDs
	commits       atomic.Int64
	changed       func()

	turn       chan struct{}
	wake       chan struct{} // signalled when a write is queued
	unindexed  chan struct{} // signalled when there are rows enough to index
	chores     sync.WaitGroup
	stopChores context.CancelFunc

	mu      sync.Mutex // never held over I/O
	queue   []queuedWrite
	trouble error
}

// Reader holds the queries, for the store itself and for a transaction.
type Reader struct{ q sqlx.Queryer }

// Open opens or makes the store in dir, whose lock the caller holds. changed is called after each commit,
// and when writes begin or cease to fail.
func Open(ctx context.Context, dir string, changed func()) (*DB, error) {
	sweep(dir)
	if _, err := completeRestore(dir, os.Rename); err != nil {
		return nil, err
	}
	db, err := openInPlace(ctx, dir, changed)
	if release(dir, err) {
		return openInPlace(ctx, dir, changed)
	}
	return db, err
}

func openInPlace(ctx context.Context, dir string, changed func()) (*DB, error) {
	path := filepath.Join(dir, File)
	if err := CheckFiles(dir); err != nil {
		return nil, err
	}
	if err := create(path); err != nil {
		return nil, err
	}
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	reads := connectWhile(file.inPlace, path, readPragmas, maxReaders)
	db := &DB{
		Reader: Reader{reads}, reads: reads, writes: connectWhile(file.inPlace, path, writePragmas, 1), file: file, changed: changed,
		turn: make(chan struct{}, 1), wake: make(chan struct{}, 1), unindexed: make(chan struct{}, 1),
	}
	small := file.opened.Size() <= checkedAtStart
	if err := db.prepare(ctx, small); err != nil {
		return nil, errors.Join(explain(path, err), db.reads.Close(), db.writes.Close(), file.Close())
	}
	ctx, db.stopChores = context.WithCancel(context.WithoutCancel(ctx))
	db.chores.Go(func() { db.keepFlushing(ctx) })
	db.chores.Go(func() {
		if !small {
			db.checkPages(ctx)
		}
		db.keepIndexing(ctx)
	})
	return db, nil
}

func (db *DB) prepare(ctx context.Context, check bool) error {
	if check {
		if err := checkIntegrity(ctx, db.reads, "quick_check"); err != nil {
			return err
		}
	}
	if err := migrate(ctx, db.file.path, db.reads, db.writes, migrations); err != nil {
		return err
	}
	if err := db.file.follow(db.writes); err != nil {
		return err
	}
	if err := db.used.load(db.Reader); err != nil {
		return err
	}
	return db.requeuePending()
}

// checkPages reads a large database through, and ends all writing if it is damaged.
func (db *DB) checkPages(ctx context.Context) {
	if err := checkIntegrity(ctx, db.reads, "quick_check"); isDamage(err) {
		db.file.damage.Store(new(explain(db.file.path, err)))
		db.Queue(func(*Tx) {}) // its failure raises the warning
	}
}

// Close tries once more to write what is queued, and reports what could not be.
func (db *DB) Close() error {
	db.stopChores()
	db.chores.Wait()
	db.turn <- struct{}{}
	defer func() { <-db.turn }()
	err := db.flush()
	if err != nil {
		err = fmt.Errorf("some rows could not be written: %w", err)
	}
	err = errors.Join(err, db.SaveFacts())
	if db.file.overwritten() {
		return err // closing would play the old write-ahead log into the new content
	}
	defer reserve(filepath.Dir(db.file.path))
	return errors.Join(err, db.reads.Close(), db.writes.Close(), db.file.Close())
}

// create makes a new database under another name first, so that no crash leaves an empty oriel.db.
func create(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := path + ".new"
	if err := os.WriteFile(draft, nil, 0o600); err != nil { // SQLite gives its journal files the same mode
		return err
	}
	db := connect(draft, writePragmas)
	if err := errors.Join(db.Ping(), db.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// value reads a single value, which is zero if there is no row.
func value[T any](r Reader, query string, args ...any) (T, error) {
	v, _, err := one[T](r, query, args...)
	return v, err
}

// one reads a single row, and says whether there was one.
func one[T any](r Reader, query string, args ...any) (row T, found bool, err error) {
	err = sqlx.Get(r.q, &row, query, args...)
	if errors.Is(err, sql.ErrNoRows) {
		return row, false, nil
	}
	return row, err == nil, err
}

func all[T any](r Reader, query string, args ...any) ([]T, error) {
	rows := []T{}
	err := sqlx.Select(r.q, &rows, query, args...)
	return rows, err
}

// keyed reads one page of a table whose query takes an upper id and a limit last.
func keyed[T any](r Reader, query string, id func(T) int64, before int64, limit int, args ...any) ([]T, int64, error) {
	rows, err := all[T](r, query, append(args, cmp.Or(before, math.MaxInt64), limit+1)...)
	if len(rows) > limit {
		return rows[:limit], id(rows[limit-1]), err
	}
	return rows, 0, err
}
