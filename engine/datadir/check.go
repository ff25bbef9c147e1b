package datadir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/sys/unix"

	"oriel/engine/info"
	"oriel/engine/internal/store"
)

// Check checks a data folder and, where it has one that can be used, its database. It only reads.
func Check(ctx context.Context, dir string) []info.Check {
	if spoiled, ok := errors.AsType[*store.FileError](checkIdleFiles(dir)); ok {
		return []info.Check{info.Failed("database", spoiled.Problem+".", spoiled.Remedy)}
	}
	folder := info.Passed("data folder", dir+" is private.")
	// The file is not opened, since closing any descriptor of it would drop SQLite's locks on it.
	switch err := unix.Access(filepath.Join(dir, store.File), unix.R_OK|unix.W_OK); {
	case errors.Is(err, fs.ErrNotExist):
		return []info.Check{info.Warned(folder.Name, dir+" holds no Oriel data yet.", "`oriel serve` makes it.")}
	case err != nil:
		return []info.Check{info.Failed(folder.Name, fmt.Sprintf("%s cannot be used: %s.", dir, err),
			"Run Oriel as the account that owns that folder, or name another with --data.")}
	}
	for _, name := range []string{".", store.File, "relay"} {
		path := filepath.Join(dir, name)
		if stat, err := os.Stat(path); err == nil && stat.Mode().Perm()&0o077 != 0 {
			folder = info.Failed(folder.Name, fmt.Sprintf("%s is open to other accounts (mode %04o).", path, stat.Mode().Perm()),
				"Run: chmod -R go-rwx "+shellescape.Quote(dir))
			break
		}
	}
	database := info.Passed("database", "It passes SQLite's integrity check.")
	if err := store.Verify(ctx, dir); err != nil {
		database = info.Failed(database.Name, "It fails SQLite's integrity check: "+err.Error()+".", store.RestoreRemedy)
	}
	return []info.Check{folder, database}
}
