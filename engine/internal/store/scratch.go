package store

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/gofrs/flock"
)

var scratchName = regexp.MustCompile(`^\.oriel-(backup|restore)-\d+$`)

// inScratch runs f in a new private folder within dir, and removes that afterwards. The folder is locked
// meanwhile, which tells it from one that a killed process has left.
func inScratch(dir, purpose string, f func(folder string) error) error {
	sweep(dir)
	folder, err := os.MkdirTemp(dir, ".oriel-"+purpose+"-")
	if err != nil {
		return err
	}
	lock := lockOn(folder)
	defer lock.Close()
	defer os.RemoveAll(folder)
	_ = lock.Lock()                                    // where a folder cannot be locked, nothing sweeps it either
	if _, err := os.Stat(folder); os.IsNotExist(err) { // it was swept just before the lock
		return inScratch(dir, purpose, f)
	}
	return f(folder)
}

func lockOn(folder string) *flock.Flock { return flock.New(folder, flock.SetFlag(os.O_RDONLY)) }

// sweep removes what killed backups, migrations and restores have left in dir. What it cannot remove does no harm.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() || !scratchName.MatchString(entry.Name()) {
			continue
		}
		lock := lockOn(filepath.Join(dir, entry.Name()))
		if abandoned, _ := lock.TryLock(); abandoned {
			_ = os.RemoveAll(lock.Path())
		}
		_ = lock.Close()
	}
}
