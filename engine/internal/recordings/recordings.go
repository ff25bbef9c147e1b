// Package recordings owns the files of watches, play, drafts and clips, and keeps them
// in step with their rows.
//
// A file and its row cannot commit together, so a file is marked as pending while
// the two may disagree. Only marked files are ever cleared away: one that the
// record merely does not know, as after a backup was restored, is still the owner's.
package recordings

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"oriel/engine/code"
	"oriel/engine/internal/movie"
	"oriel/engine/internal/store"
)

// The kinds of recording.
const (
	Watch = "watch"
	Play  = "play"
	Draft = "draft"
	Clip  = "clip"
)

const (
	// maxEach is the most of each kind. Nothing is deleted to make room; the owner does that.
	maxEach       = 1000
	pendingPrefix = ".pending-"
	// leastFloor is kept free whatever the floor is set to, since play stops when it cannot be logged.
	leastFloor = 32 << 20
)

var folders = map[string]string{Watch: "recordings", Play: "sessions", Draft: "drafts", Clip: "clips"}

// Files are the recordings in one data folder.
type Files struct {
	Dir        string
	Store      store.Reader
	SpaceFloor uint64 // free bytes at which recording stops

	free      func(dir string) (uint64, error) // measures free space; only tests set it
	unwritten sync.Map                         // the ends that the store has yet to take, by id
	mu        sync.Mutex                       // held while a stored recording is changed
}

// Folder is where one kind is kept.
func (f *Files) Folder(kind string) string { return filepath.Join(f.Dir, folders[kind]) }

// Path is where a recording's file is.
func (f *Files) Path(r store.Recording) string { return filepath.Join(f.Folder(r.Kind), r.File) }

// Find reads one recording's row.
func (f *Files) Find(id int64) (store.Recording, error) {
	r, found, err := f.Store.Recording(id)
	if err == nil && !found {
		err = code.Refusef(code.NotFound, "There is no such recording.")
	}
	return f.withEnds(r)[0], err
}

// Change runs change on a stored recording, while no other is changed.
func (f *Files) Change(id int64, change func(store.Recording) error) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	r, err := f.Find(id)
	if err != nil {
		return err
	}
	return change(r)
}

// New names a new file, makes its folder, and refuses if there are too many of its kind.
func (f *Files) New(kind, eye, madeBy string) (store.Recording, error) {
	r := store.Recording{Kind: kind, Eye: eye, MadeBy: madeBy, StartedAt: store.Now()}
	r.File = r.StartedAt.Local().Format("2006-01-02-150405-") + strings.ToLower(rand.Text()[:6]) + ".mp4"
	return r, f.makeRoom(kind)
}

func (f *Files) makeRoom(kind string) error {
	if n, err := f.Store.CountRecordings(kind); err != nil {
		return code.StoreFault(err)
	} else if n >= maxEach {
		return withWayToMakeRoom(code.Refusef(code.TooMany, "There are %d %s already.", maxEach, folders[kind]))
	}
	return Trouble(os.MkdirAll(f.Folder(kind), 0o700))
}

// Space is the room that a recording of play, or a clip, must leave.
func (f *Files) Space() movie.Space {
	return movie.Space{Floor: max(f.SpaceFloor, leastFloor), Free: f.free}
}

// Trouble words a failure to write a file, unless it is a refusal already.
func Trouble(err error) error {
	switch {
	case err == nil || code.IsRefusal(err):
		return err
	case errors.Is(err, movie.ErrNoSpace):
		return code.Refusef(code.NoSpace, "There is no room: %s.", err)
	case errors.Is(err, syscall.ENOSPC):
		return withWayToMakeRoom(code.Refusef(code.NoSpace, "The disk is full."))
	case errors.Is(err, fs.ErrExist): // MkdirAll returns this for a link that leads nowhere
		return code.Refusef(code.FolderUnusable,
			"A folder for recordings is a file, or a link to a disk that is not there (%s).", err)
	case errors.Is(err, syscall.EXDEV):
		return code.Refusef(code.FolderUnusable, "The drafts and clips folders are on different disks, and must be on one.")
	}
	return code.Refusef(code.FolderUnusable, "Oriel cannot write in its folder: %s.", err)
}

func (f *Files) pendingMark(r store.Recording) string {
	return filepath.Join(f.Folder(r.Kind), pendingPrefix+r.File)
}

// MarkPending marks a file as not yet on the record. Resolve must follow.
func (f *Files) MarkPending(r store.Recording) error {
	return Trouble(os.WriteFile(f.pendingMark(r), nil, 0o600))
}

// Resolve removes a pending file unless the record has it. After a failure the mark stays, for the
// next start.
func (f *Files) Resolve(r store.Recording) {
	kept, err := f.Store.HasRecording(r.Kind, r.File)
	if err == nil && !kept {
		err = remove(f.Path(r))
	}
	if err == nil {
		err = remove(f.pendingMark(r))
	}
	if err != nil {
		slog.Error("an unfinished recording was not cleared away", "err", err)
	}
}

// ClearLeftovers removes what a crash left half made.
func (f *Files) ClearLeftovers() {
	for kind := range folders {
		entries, _ := os.ReadDir(f.Folder(kind)) // there is none before the first recording
		for _, entry := range entries {
			file, pending := strings.CutPrefix(entry.Name(), pendingPrefix)
			if pending || strings.HasPrefix(file, movie.UnfinishedClip) {
				f.Resolve(store.Recording{Kind: kind, File: file})
			}
		}
	}
}

// Remove deletes a recording's file.
func (f *Files) Remove(r store.Recording) error { return Trouble(remove(f.Path(r))) }

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// NewPending is New and MarkPending. Resolve must follow.
func (f *Files) NewPending(kind, eye, madeBy string) (store.Recording, error) {
	r, err := f.New(kind, eye, madeBy)
	if err != nil {
		return r, err
	}
	return r, f.MarkPending(r)
}

// Open opens a recording's file for a player. A size above 0 ignores what was recorded past it.
func (f *Files) Open(r store.Recording, size int64) (io.ReadSeekCloser, error) {
	file, err := movie.Open(f.Path(r), size)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, code.Refusef(code.NotFound, "That recording's file is no longer in Oriel's folder.")
	}
	return file, err
}
