package movie

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// LongestCut is how much of a recording's index stays in memory. The rest would take 6 MB an hour.
const LongestCut = 6 * time.Minute

// A spill holds the older runs of a recording's index, in a file with no name, until the trailer needs them.
type spill struct {
	file *os.File
	size int64
	done time.Duration // up to when it has been tried
}

// A spilledRun is followed by a duration and a size for each of its samples.
type spilledRun struct {
	Track, Samples uint32
	Offset, At     int64
	Key            bool
	Format         uint8
}

// trim returns the index without what no cut can reach. If that cannot be put aside, it stays.
func (s *spill) trim(x index, recording string) index {
	const batch = 30 * time.Second
	limit := toDuration(x.picture.end(), x.picture.rate) - LongestCut - keySlack
	if limit < s.done+batch {
		return x
	}
	s.done = limit
	pictures := 0
	for i, r := range x.picture.runs {
		if r.key && r.at <= toTicks(limit, x.picture.rate) {
			pictures = i
		}
	}
	sounds := max(slices.IndexFunc(x.sound.runs, func(r run) bool { return r.end() > toTicks(limit, x.sound.rate) }), 0)
	if s.put(recording, x.sound.appendRuns(x.picture.appendRuns(nil, pictures), sounds)) == nil {
		x.picture.runs, x.sound.runs = slices.Clone(x.picture.runs[pictures:]), slices.Clone(x.sound.runs[sounds:])
	}
	return x
}

func (t track) appendRuns(b []byte, count int) []byte {
	for _, r := range t.runs[:count] {
		b, _ = binary.Append(b, be, spilledRun{t.id, uint32(len(r.samples)), r.offset, r.at, r.key, r.format}) // its size is fixed
		for _, s := range r.samples {
			b = be.AppendUint32(be.AppendUint32(b, s.duration), s.size)
		}
	}
	return b
}

func (s *spill) put(recording string, runs []byte) (err error) {
	if s.file == nil {
		s.file, err = os.CreateTemp(filepath.Dir(recording), UnfinishedClip+"*")
		if err != nil {
			return err
		}
		_ = os.Remove(s.file.Name()) // or the next start does
	}
	_, err = s.file.WriteAt(runs, s.size)
	if err == nil {
		s.size += int64(len(runs))
	}
	return err
}

// whole puts the older runs back in front of an index.
func (s *spill) whole(x index) (index, error) {
	older := map[uint32][]run{}
	for in := bufio.NewReader(io.NewSectionReader(s.file, 0, s.size)); ; {
		var head spilledRun
		if err := binary.Read(in, be, &head); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return index{}, err
		}
		pairs := make([]uint32, 2*head.Samples)
		if err := binary.Read(in, be, pairs); err != nil {
			return index{}, err
		}
		r := run{offset: head.Offset, at: head.At, key: head.Key, format: head.Format, samples: make([]sample, head.Samples)}
		for i := range r.samples {
			r.samples[i] = sample{pairs[2*i], pairs[2*i+1]}
		}
		older[head.Track] = append(older[head.Track], r)
	}
	x.picture.runs, x.sound.runs = append(older[x.picture.id], x.picture.runs...), append(older[x.sound.id], x.sound.runs...)
	return x, nil
}

func (s *spill) close() {
	if s.file != nil {
		s.file.Close()
	}
}
