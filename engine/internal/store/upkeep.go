package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jmoiron/sqlx"

	"oriel/engine/internal/text"
)

// inspect runs f on the store in dir without taking part in its writes.
func inspect(dir string, f func(*sqlx.DB) error) error {
	path := filepath.Join(dir, File)
	if info, err := os.Stat(path); err != nil {
		return err
	} else if info.Size() == 0 {
		return explain(path, errEmpty) // SQLite would delete the write-ahead log beside it
	}
	db := connect(path, "mode=ro&_pragma=busy_timeout(5000)")
	return errors.Join(f(db), db.Close())
}

// Backup copies the store in dir to a new file that only its owner can read.
func Backup(ctx context.Context, dir, file string) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s already exists, and a backup never replaces a file", file)
	}
	return inspect(dir, func(db *sqlx.DB) error { return copyTo(ctx, db, file) })
}

func copyTo(ctx context.Context, db *sqlx.DB, file string) error {
	// SQLite makes the copy readable by all, so it is made in a private folder.
	return inScratch(filepath.Dir(file), "backup", func(private string) error {
		draft := filepath.Join(private, File)
		if _, err := db.ExecContext(ctx, `VACUUM INTO ?`, draft); err != nil {
			return err
		}
		if err := errors.Join(os.Chmod(draft, 0o600), syncPath(draft)); err != nil {
			return err
		}
		return os.Rename(draft, file)
	})
}

// Verify runs SQLite's integrity check on the store in dir.
func Verify(ctx context.Context, dir string) error {
	return inspect(dir, func(db *sqlx.DB) error { return checkIntegrity(ctx, db, "integrity_check") })
}

func checkIntegrity(ctx context.Context, db *sqlx.DB, pragma string) error {
	var findings []string
	if err := db.SelectContext(ctx, &findings, `PRAGMA `+pragma+`(3)`); err != nil {
		return err
	}
	if report := strings.Join(findings, "; "); report != "ok" {
		return fmt.Errorf("%w (%s)", errDamaged, text.Clip(text.Line(report), 200))
	}
	return nil
}
