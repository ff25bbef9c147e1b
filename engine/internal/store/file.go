package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/jmoiron/sqlx"
)

// SQLite plays any write-ahead log into the database beside it, and writes on to a file that has
// been deleted. So Oriel counts its commits in the header's user_version: a database belongs
// with a log, and with a running Oriel, only if its count is one that they have passed through.
// The layouts are those of SQLite's file format.
const (
	walSuffix       = "-wal"
	shmSuffix       = "-shm"
	walHeaderSize   = 32
	frameHeaderSize = 24
)

// A header is the start of a database's first page.
type header [100]byte

func (h *header) isSQLite() bool { return bytes.HasPrefix(h[:], []byte("SQLite format 3\x00")) }
func (h *header) usesWAL() bool  { return h[18] == 2 } // a backup does not
func (h *header) commits() int32 { return int32(binary.BigEndian.Uint32(h[60:])) }

// CheckFiles refuses a database that SQLite would take for a new one, or spoil with another's log.
// It is for a folder on which no Oriel runs.
func CheckFiles(dir string) error {
	if _, found := restoring(dir); found {
		return &FileError{"A restore in " + dir + " was cut short", "Start Oriel, which completes it."}
	}
	path := filepath.Join(dir, File)
	frames, counts, err := readWAL(path + walSuffix)
	if err != nil {
		return err
	}
	f, err := os.Open(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && frames > 0:
		return &FileError{fmt.Sprintf("%s is missing, though its %s file is there", path, walSuffix), "Put it back, if it was moved. Or: " + RestoreRemedy}
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	}
	defer f.Close()
	var h header
	switch n, err := f.ReadAt(h[:], 0); {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case n == 0:
		return explain(path, errEmpty)
	case !h.isSQLite():
		return explain(path, fmt.Errorf("%w, or not a database", errDamaged))
	case frames > 0 && !h.usesWAL(), len(counts) > 0 && (h.commits() < slices.Min(counts)-1 || h.commits() > slices.Max(counts)):
		return &FileError{
			fmt.Sprintf("%s was put beside the %s file of another database, which would damage it", path, walSuffix),
			"To use this database, move " + File + walSuffix + " and " + File + shmSuffix + " away. Next time, `oriel restore` does that for you.",
		}
	}
	return nil
}

// readWAL counts the frames in a write-ahead log, and lists the commit count in each copy of the first page.
func readWAL(path string) (frames int, counts []int32, err error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil, nil
	} else if err != nil {
		return 0, nil, err
	}
	defer f.Close()
	var head [walHeaderSize]byte
	var frame [frameHeaderSize + len(header{})]byte
	_, err = f.ReadAt(head[:], 0)
	pageSize, salt := int64(binary.BigEndian.Uint32(head[8:])), head[16:24]
	for ; err == nil; frames++ {
		_, err = f.ReadAt(frame[:], walHeaderSize+int64(frames)*(frameHeaderSize+pageSize))
		if err != nil || !bytes.Equal(frame[8:16], salt) { // another salt marks what is left of an earlier round
			break
		}
		if page := (*header)(frame[frameHeaderSize:]); binary.BigEndian.Uint32(frame[:]) == 1 && page.isSQLite() {
			counts = append(counts, page.commits())
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return frames, counts, err
}

// A file is the open database, as the file system sees it.
type file struct {
	*os.File // open until SQLite has closed: closing any descriptor drops the process's locks
	path     string
	opened   fs.FileInfo
	damage   atomic.Pointer[error]

	// Whoever holds the writer's turn owns the rest.
	wal     fs.FileInfo
	commits int32  // so far
	stored  int32  // the count last seen in the file itself, which lags behind the log
	rescued string // the copy made once the file was gone
}

func openFile(path string) (*file, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	opened, err := f.Stat()
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &file{File: f, path: path, opened: opened}, nil
}

// follow notes how things stand once SQLite has the file open.
func (f *file) follow(writes *sqlx.DB) (err error) {
	if err := writes.Get(&f.commits, `PRAGMA user_version`); err != nil {
		return err
	}
	var h header
	if _, err := f.ReadAt(h[:], 0); err != nil {
		return err
	}
	f.stored = h.commits()
	f.wal, err = os.Stat(f.path + walSuffix)
	return err
}

// count makes a transaction the next commit.
func (f *file) count(tx *Tx) {
	tx.exec(fmt.Sprintf(`PRAGMA user_version = %d`, f.commits+1))
	tx.OnCommit(func() { f.commits++ })
}

func stillThere(path string, was fs.FileInfo) bool {
	now, err := os.Stat(path)
	return err == nil && os.SameFile(now, was)
}

// inPlace fails once the path leads elsewhere, where a new connection would mix two databases.
func (f *file) inPlace() error {
	if stillThere(f.path, f.opened) {
		return nil
	}
	return &FileError{f.path + " was deleted, moved or replaced while Oriel ran", RestoreRemedy}
}

// overwritten reports that something other than SQLite has written into the file, as cp does.
func (f *file) overwritten() bool {
	var h header
	_, err := f.ReadAt(h[:], 0)
	// A commit that failed late may have counted all the same.
	if errors.Is(err, io.EOF) || err == nil && (!h.usesWAL() || h.commits()-f.stored < 0 || h.commits()-f.commits > 1) {
		return true
	} else if err == nil {
		f.stored = h.commits()
	}
	return false
}

// usable says why a commit would be lost or do harm. What SQLite still holds of a file that is gone, it copies.
func (f *file) usable(writes *sqlx.DB) error {
	if damage := f.damage.Load(); damage != nil {
		return *damage
	}
	if f.overwritten() {
		return &FileError{f.path + " was overwritten while Oriel ran", RestoreRemedy}
	}
	if f.inPlace() == nil && stillThere(f.path+walSuffix, f.wal) {
		return nil
	}
	gone := &FileError{f.path + " or its " + walSuffix + " file was deleted, moved or replaced while Oriel ran", RestoreRemedy}
	if f.rescued == "" {
		rescued := f.path + ".rescued-" + stamp()
		if err := copyTo(context.Background(), writes, rescued); err != nil {
			slog.Debug("the database could not be rescued", "err", err)
			return gone
		}
		f.rescued = rescued
	}
	gone.Remedy = "All that it held is in " + f.rescued + ". Shut Oriel down, and run `oriel restore` on that file or on a backup."
	return gone
}
