package movie

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

// A File reads as an ordinary MP4 file with its index in front, which a player starts at once and can seek in.
type File struct {
	*io.SectionReader
	io.Closer
}

// Open opens a clip or a recording, also one that a crash cut short or that is still being written.
// A player asks for ranges of a file that must not change meanwhile, so a size above 0 ignores all past it.
func Open(path string, size int64) (*File, error) {
	file, stored, err := openStored(path, os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	if size > 0 && size < stored.Size() {
		stored = io.NewSectionReader(file, 0, size)
	}
	whole, ok := fromTrailer(stored)
	if !ok {
		switch found, err := scanned.get(context.Background(), path, stored); {
		case err == nil:
			whole = joined{bytes.NewReader(found.front), io.NewSectionReader(file, 0, found.usable)}
		case errors.As(err, new(*fs.PathError)):
			return nil, errors.Join(err, file.Close())
		default: // a clip, or nothing that can be made better
			whole = joined{bytes.NewReader(nil), stored}
		}
	}
	return &File{io.NewSectionReader(whole, 0, whole.front.Size()+whole.data.Size()), file}, nil
}

// joined reads as front followed by data.
type joined struct {
	front interface {
		io.ReaderAt
		Size() int64
	}
	data *io.SectionReader
}

func (j joined) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < j.front.Size() {
		n, err = j.front.ReadAt(p, offset)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
	}
	more, err := j.data.ReadAt(p[n:], offset+int64(n)-j.front.Size())
	return n + more, err
}

// A finished recording ends in a box that players skip: its front, that front's size, and this mark.
const trailerMark = "oriel-1\x00"

func trailer(front []byte) []byte {
	return box("free", front, numbers(uint32(len(front))), []byte(trailerMark))
}

func fromTrailer(file *io.SectionReader) (joined, bool) {
	var end [4 + len(trailerMark)]byte
	endAt := file.Size() - int64(len(end))
	if _, err := file.ReadAt(end[:], endAt); err != nil || string(end[4:]) != trailerMark {
		return joined{}, false
	}
	size := int64(be.Uint32(end[:]))
	start := endAt - size - 8
	_, err := boxSize(file, start, "free")
	return joined{io.NewSectionReader(file, start+8, size), io.NewSectionReader(file, 0, start)}, err == nil
}

// scanned keeps the last few fronts that were made by reading every fragment, since each range opens the file anew.
var scanned scans

type scans struct {
	running singleflight.Group

	mu     sync.Mutex // not held over a scan, so a long recording holds up no other
	recent []scanResult
}

type scanResult struct {
	of     string // the file's size and path
	front  []byte
	usable int64
	torn   bool // all past usable is a piece that a crash tore
	length time.Duration
}

// get lets all who ask at once share one scan. That ends when its file is closed.
func (s *scans) get(ctx context.Context, path string, file *io.SectionReader) (scanResult, error) {
	if err := ctx.Err(); err != nil {
		return scanResult{}, err
	}
	of := fmt.Sprint(file.Size(), " ", path)
	select {
	case done := <-s.running.DoChan(of, func() (any, error) { return s.find(of, file) }):
		return done.Val.(scanResult), done.Err
	case <-ctx.Done():
		return scanResult{}, ctx.Err()
	}
}

func (s *scans) find(of string, file *io.SectionReader) (scanResult, error) {
	const keep = 4
	s.mu.Lock()
	recent := s.recent
	s.mu.Unlock()
	if i := slices.IndexFunc(recent, func(r scanResult) bool { return r.of == of }); i >= 0 {
		return recent[i], nil
	}
	x, torn, err := scan(file)
	if err != nil {
		return scanResult{}, err
	}
	front, err := x.front()
	if err != nil {
		return scanResult{}, err
	}
	found := scanResult{of, front, x.size, torn, x.picture.length()}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent = slices.Concat(s.recent[max(0, len(s.recent)-keep+1):], []scanResult{found})
	return found, nil
}
