package store

import (
	"crypto/rand"
	"os"
	"path/filepath"

	codes "modernc.org/sqlite/lib"
)

// SQLite cannot even read without room for its -shm file, which it removes on closing. So while the store is closed,
// a file holds that room. Without it Oriel could not start on a disk that has filled, and nobody could delete a recording.
const (
	reserveFile = "oriel.reserve"
	reserveSize = 128 << 10
)

// reserve takes as much of that room as there is.
func reserve(dir string) {
	filling := make([]byte, reserveSize)
	rand.Read(filling) // some file systems give zeros no room
	_ = os.WriteFile(filepath.Join(dir, reserveFile), filling, 0o600)
}

// release gives the room up if err may be for want of it, and reports whether it did.
func release(dir string, err error) bool {
	return hasCode(err, codes.SQLITE_FULL, codes.SQLITE_IOERR, codes.SQLITE_CANTOPEN) && os.Remove(filepath.Join(dir, reserveFile)) == nil
}
