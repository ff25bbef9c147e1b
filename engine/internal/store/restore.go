package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"oriel/engine/internal/text"
)

// A checked backup waits under this name and a stamp until it is in place. The one rename that gives it that name decides
// the restore: killed before it, nothing has changed, and killed after it, whoever next takes the folder completes it.
const restoringPrefix = File + ".restoring-"

// A renamer is os.Rename. Tests look at what a kill would leave at each of its calls.
type renamer func(from, to string) error

// Restore puts a checked copy of backup in place of the database in dir, whose lock the caller
// holds. It returns the folder to which it moved what was there, if anything was.
func Restore(ctx context.Context, dir, backup string) (kept string, err error) {
	return restore(ctx, dir, backup, os.Rename)
}

func restore(ctx context.Context, dir, backup string, rename renamer) (kept string, err error) {
	err = inScratch(dir, "restore", func(private string) error {
		draft := filepath.Join(private, File)
		if err := copyFile(backup, draft); err != nil {
			return err
		}
		// A database that was copied or set aside, not backed up, has its last commits in its log.
		if err := copyFile(backup+walSuffix, draft+walSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := checkBackup(ctx, draft, filepath.Base(backup)); err != nil {
			return fmt.Errorf("%s cannot be restored, and nothing was changed: %w", backup, err)
		}
		if _, err := completeRestore(dir, rename); err != nil { // an earlier one
			return err
		}
		return rename(draft, filepath.Join(dir, restoringPrefix+stamp()))
	})
	if err != nil {
		return "", err
	}
	return completeRestore(dir, rename)
}

// restoring gives the stamp of a restore that is decided and not complete.
func restoring(dir string) (stamp string, found bool) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read fails whatever comes next
	for _, entry := range entries {
		if stamp, found := strings.CutPrefix(entry.Name(), restoringPrefix); found {
			return stamp, true
		}
	}
	return "", false
}

// completeRestore can be cut short and begun again at any point. Each step is on the disk before the next.
func completeRestore(dir string, rename renamer) (kept string, err error) {
	decided, found := restoring(dir)
	if !found {
		return "", nil
	}
	if err := syncPath(dir); err != nil {
		return "", err
	}
	kept, err = setAside(dir, filepath.Join(dir, "replaced-"+decided), rename)
	if err == nil {
		err = rename(filepath.Join(dir, restoringPrefix+decided), filepath.Join(dir, File))
	}
	if err != nil {
		return kept, fmt.Errorf("the restore is not complete, and the next start will try again: %w", err)
	}
	return kept, syncPath(dir)
}

// checkBackup leaves the draft as one sound file, with a row that tells of the restore.
func checkBackup(ctx context.Context, draft, name string) (err error) {
	if CheckFiles(filepath.Dir(draft)) != nil {
		return errors.New("it is empty, is not a database, or lies beside another database's " + walSuffix + " file")
	}
	db := connect(draft, writePragmas)
	defer func() { err = errors.Join(err, db.Close(), syncPath(draft)) }()
	if err := checkIntegrity(ctx, db, "integrity_check"); err != nil {
		return err
	}
	provider, err := steps(db, migrations)
	if err != nil {
		return err
	}
	if found, _, err := format(db, provider); err != nil {
		return err
	} else if found == 0 {
		return errEmpty
	}
	if _, err := provider.Up(ctx); err != nil {
		return err
	}
	sqlTx, err := db.Beginx()
	if err != nil {
		return err
	}
	tx := &Tx{Reader: Reader{sqlTx}, tx: sqlTx}
	tx.DeleteSignIns("") // a browser that has signed out since must not be let back in
	tx.AddActivity(ownRow("restored", "Restored the database from “"+text.Clip(text.Line(name), 200)+"”, which signed every browser out."))
	if err := errors.Join(tx.err, sqlTx.Commit()); err != nil {
		return err
	}
	_, err = db.Exec(`PRAGMA journal_mode = DELETE`) // unlike closing, it fails if the log cannot be played in
	return err
}

// setAside moves the database's files into a folder, and returns that if there were any.
func setAside(dir, folder string, rename renamer) (kept string, err error) {
	for _, name := range []string{File, File + walSuffix, File + shmSuffix} {
		if _, err := os.Lstat(filepath.Join(dir, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil { // someone has put a file back since a kill
			folder += "+"
		}
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return kept, err
		}
		kept = folder
		if err := errors.Join(rename(filepath.Join(dir, name), filepath.Join(folder, name)), syncPath(folder), syncPath(dir)); err != nil {
			return kept, err
		}
	}
	return kept, nil
}

func copyFile(from, to string) error {
	if info, err := os.Stat(from); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", from)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
