package history

import (
	"slices"
	"sync"
	"syscall"
	"time"

	"oriel/hands/video"
	"oriel/hands/video/nal"
)

const (
	// These cap the bytes that are kept, whatever the bit rate. Past them the history grows shorter.
	// The small one is for streams of up to 720p, and the large one for 1080p and for drawn frames.
	smallCap, largeCap = 55_000_000, 120_000_000
	blockSize          = 16 << 10

	// A pause may be told pauseLateness after it began without costing any play, if there is room.
	// Its end may be told resumeLateness afterwards.
	pauseLateness, resumeLateness = 5 * time.Second, 2 * time.Second
)

// A segment is a run of frames that can be made again from its own bytes alone.
type segment struct {
	video.Format
	entries []entry // are never changed, so a reader may share them
	blocks  [][]byte
}

// An entry is one frame of a segment.
type entry struct {
	arrived    time.Time
	number     uint64
	sum        uint32 // of its picture
	kind       kind
	gap        bool       // frames just before it are missing
	start, end int        // of its bytes in the segment
	header     nal.Header // of its unit, if it had one
}

// A kind says what an entry's bytes are.
type kind uint8

const (
	copied    kind = iota // the next picture in the segment's compressed stream of copies
	coded                 // the console's unit
	unchanged             // none, since the picture is the copy before
)

func (s *segment) began() time.Time { return s.entries[0].arrived }

func (s *segment) size() int {
	if len(s.entries) == 0 {
		return 0
	}
	return s.entries[len(s.entries)-1].end
}

// A store holds the segments' bytes outside the Go heap, where they would cost the garbage
// collector's headroom as well. The system backs only the blocks that have been used.
type store struct {
	mu       sync.Mutex
	segments []*segment // oldest first
	mapped   []byte
	touched  int      // how many bytes of mapped have been made into blocks
	free     [][]byte // the blocks that no segment has now
}

func capFor(format video.Format) int {
	if format.Syntax != nil && format.Coded().Y <= 720 {
		return smallCap
	}
	return largeCap
}

// add appends a frame to a segment, which is the newest or a new one. It drops the oldest segments
// to make room, and returns false if there is none even then.
func (s *store) add(to *segment, e entry, data []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mapped == nil {
		s.mapped, _ = syscall.Mmap(-1, 0, largeCap, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	}
	e.start, e.end = to.size(), to.size()+len(data)
	needed := (e.end+blockSize-1)/blockSize - len(to.blocks)
	for s.touched+(needed-len(s.free))*blockSize > min(capFor(to.Format), len(s.mapped)) {
		if len(s.segments) == 0 || s.segments[0] == to {
			return false
		}
		s.shorten(s.segments[0], 0)
	}
	for range needed {
		if len(s.free) == 0 {
			s.free, s.touched = append(s.free, s.mapped[s.touched:][:blockSize]), s.touched+blockSize
		}
		to.blocks, s.free = append(to.blocks, s.free[len(s.free)-1]), s.free[:len(s.free)-1]
	}
	for at := e.start; at < e.end; {
		at += copy(to.blocks[at/blockSize][at%blockSize:], data[at-e.start:])
	}
	if to.entries = append(to.entries, e); len(to.entries) == 1 {
		s.segments = append(s.segments, to)
	}
	return true
}

// shorten leaves a segment its first n entries, and drops it if that is none. The caller holds s.mu.
func (s *store) shorten(seg *segment, n int) {
	seg.entries = seg.entries[:n]
	blocks := (seg.size() + blockSize - 1) / blockSize
	seg.blocks, s.free = seg.blocks[:blocks], append(s.free, seg.blocks[blocks:]...)
	s.segments = slices.DeleteFunc(s.segments, func(other *segment) bool { return len(other.entries) == 0 })
}

// trim drops the frames of pauses, and the play that is too old. It leaves the newest segment alone.
func (s *store) trim(t timeline, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := len(s.segments) - 2; i >= 0; i-- {
		seg := s.segments[i]
		n := len(seg.entries)
		for n > 0 && t.hides(seg.entries[n-1].arrived) && now.Sub(seg.entries[n-1].arrived) > resumeLateness {
			n--
		}
		if n < len(seg.entries) {
			s.shorten(seg, n)
		}
	}
	for len(s.segments) > 1 && t.played(s.segments[1].began(), now) > Span+pauseLateness {
		s.shorten(s.segments[0], 0)
	}
}

// oldest is when the oldest frame arrived, or zero.
func (s *store) oldest() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.segments) == 0 {
		return time.Time{}
	}
	return s.segments[0].began()
}

// load copies the first bytes of a segment into a buffer. It returns nil if they have been dropped.
func (s *store) load(seg *segment, size int, buffer []byte) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if size > seg.size() {
		return nil
	}
	buffer = slices.Grow(buffer[:0], size)[:size]
	for at := 0; at < size; at += blockSize {
		copy(buffer[at:], seg.blocks[at/blockSize])
	}
	return buffer
}

func (s *store) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.segments) > 0 {
		s.shorten(s.segments[0], 0)
	}
	_ = syscall.Munmap(s.mapped) // this fails only if nothing was ever mapped
}
