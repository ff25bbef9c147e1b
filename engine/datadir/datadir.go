// Package datadir works on a data folder without starting an engine: it asks who holds the folder,
// checks it, and backs up or restores its database.
package datadir

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"oriel/engine/internal/store"
)

// errLocked says that another Oriel holds the data folder.
var errLocked = errors.New("another Oriel is running on this data folder")

const lockFile = "oriel.lock"

// Lock makes the folder if need be, and keeps every other Oriel out of it.
func Lock(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if held, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !held {
		return nil, fmt.Errorf("%s: %w", dir, errLocked)
	}
	return lock, nil
}

// Running reports whether an Oriel holds the data folder, whether or not it answers.
func Running(dir string) (bool, error) {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	return !free, err
}

// Backup copies the database in dir to a new file. It only reads, so it works beside a running Oriel.
func Backup(ctx context.Context, dir, file string) error {
	if err := checkIdleFiles(dir); err != nil {
		return err
	}
	return store.Backup(ctx, dir, file)
}

// checkIdleFiles checks the database's files, unless a running Oriel is watching them itself.
func checkIdleFiles(dir string) error {
	if running, err := Running(dir); running || err != nil {
		return err
	}
	return store.CheckFiles(dir)
}

// Restore puts a backup in place of the database, and returns the folder that keeps the old one.
func Restore(ctx context.Context, dir, file string) (kept string, err error) {
	lock, err := Lock(dir)
	if errors.Is(err, errLocked) {
		return "", fmt.Errorf("an Oriel is running on %s: shut it down first", dir)
	} else if err != nil {
		return "", err
	}
	defer lock.Close()
	return store.Restore(ctx, dir, file)
}
