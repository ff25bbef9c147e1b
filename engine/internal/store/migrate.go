package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/pressly/goose/v3"

	inGo "oriel/engine/internal/store/migrations"
)

//go:embed migrations/*.sql
var migrations embed.FS

var errForeign = errors.New("it is not Oriel's database")

func steps(db *sqlx.DB, files fs.FS) (*goose.Provider, error) {
	files, err := fs.Sub(files, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectSQLite3, db.DB, files, goose.WithGoMigrations(inGo.Twins()))
}

// migrate brings an older format up to date, after a backup. It reads the
// format on a connection that cannot write, so a newer one stays untouched.
func migrate(ctx context.Context, path string, reads, writes *sqlx.DB, files fs.FS) error {
	provider, err := steps(writes, files)
	if err != nil {
		return err
	}
	found, newest, err := format(reads, provider)
	if err != nil || found == newest {
		return err
	}
	kept := fmt.Sprintf("%s.format%d-%s", path, found, stamp())
	if found > 0 {
		if err := Backup(ctx, filepath.Dir(path), kept); err != nil {
			return fmt.Errorf("backing up before the upgrade: %w", err)
		}
	}
	if _, err = provider.Up(ctx); err == nil {
		return nil
	}
	// A service tries again and again, and a copy for each try would take whatever room the owner makes.
	if now, _, formatErr := format(reads, provider); formatErr == nil && now == found {
		_ = os.Remove(kept) // one that stays does no other harm
	}
	return err
}

// format is 0 for a database with no tables. It refuses one that this Oriel cannot use.
func format(db *sqlx.DB, provider *goose.Provider) (found, newest int64, err error) {
	sources := provider.ListSources()
	newest = sources[len(sources)-1].Version
	var tables, versioned int
	err = db.QueryRow(`SELECT count(*), count(*) FILTER (WHERE name = 'goose_db_version') FROM sqlite_schema`).Scan(&tables, &versioned)
	if err != nil || tables == 0 {
		return 0, newest, err
	} else if versioned == 0 {
		return 0, newest, errForeign
	}
	err = db.Get(&found, `SELECT coalesce(max(version_id), 0) FROM goose_db_version`)
	if found > newest {
		err = fmt.Errorf("it was written by a newer Oriel (format %d; this one knows up to %d) and was left untouched: install the newer Oriel again", found, newest)
	}
	return found, newest, err
}

// stamp is the time as part of a file's name.
func stamp() string { return time.Now().UTC().Format("20060102T150405.000") }
