package movie

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// UnfinishedClip begins the name of a clip's file while it is being written. Only a crash leaves one.
const UnfinishedClip = ".clip-"

// keySlack is how far a clip's start may move to fall on a key frame.
const keySlack = 2 * time.Second

// A Clip is a stretch of a file, which Save makes a file of its own.
type Clip struct {
	// BytesPerSecond is how fast the recording that it was cut from has grown.
	BytesPerSecond int64

	x      index
	source string
	sound  io.ReaderAt // where that is not the source's
}

// Last is the end of the recording. length is at most LongestCut.
func (w *Writer) Last(length time.Duration) (Clip, error) {
	whole := w.Length()
	if whole == 0 {
		return Clip{}, errors.New("nothing has been recorded yet")
	}
	x := *w.written.Load()
	x.picture = x.picture.from(x.picture.end() - toTicks(length, x.picture.rate))
	x.sound.runs = x.sound.since(x.picture.start())
	return Clip{x: x, source: w.file.Name(), BytesPerSecond: int64(float64(x.size) / max(whole.Seconds(), 1))}, nil
}

// from begins at the key frame nearest to want. A still screen may have none near. Then it begins at
// want itself, with the frame that was on screen, and hides those that are needed to decode that one.
func (t track) from(want int64) track {
	off := func(i int) int64 { return max(t.runs[i].at-want, want-t.runs[i].at) }
	nearest, key, shown := 0, 0, 0
	for i, r := range t.runs {
		if r.key && off(i) < off(nearest) {
			nearest = i
		}
		if r.at <= want {
			shown = i
			if r.key {
				key = i
			}
		}
	}
	if want <= t.runs[0].at || off(nearest) <= toTicks(keySlack, t.rate) {
		t.runs = t.runs[nearest:]
		return t
	}
	t.until = t.end()
	t.runs, shown = slices.Clone(t.runs[key:]), shown-key
	samples, at, i := slices.Clone(t.runs[shown].samples), t.runs[shown].at, 0
	for ; i+1 < len(samples) && at+int64(samples[i].duration) <= want; i++ {
		at += int64(samples[i].duration)
	}
	// Players drop a frame that begins before the start, so it is moved there, and those before it follow.
	samples[i].duration = uint32(max(1, at+int64(samples[i].duration)-want))
	t.runs[shown].samples = samples
	for j := range shown + 1 {
		t.runs[j].at += want - at
	}
	t.hidden = want - t.runs[0].at
	return t
}

// since leaves out the samples that begin before start.
func (t track) since(start time.Duration) []run {
	for i, r := range t.runs {
		for len(r.samples) > 0 && r.at < toTicks(start, t.rate) {
			r.at, r.offset, r.samples = r.at+int64(r.samples[0].duration), r.offset+int64(r.samples[0].size), r.samples[1:]
		}
		if len(r.samples) > 0 {
			return slices.Concat([]run{r}, t.runs[i+1:])
		}
	}
	return nil
}

// Length is how long it plays.
func (c Clip) Length() time.Duration { return c.x.picture.length() }

// Frames says when each is shown.
func (c Clip) Frames() (times []time.Duration) {
	t := c.x.picture
	for _, r := range t.runs {
		for _, s := range r.samples {
			if at := r.at - t.runs[0].at - t.hidden; at >= 0 {
				times = append(times, toDuration(at, t.rate))
			}
			r.at += int64(s.duration)
		}
	}
	return times
}

// Bytes is the size of its picture and sound.
func (c Clip) Bytes() (n int64) {
	for _, r := range slices.Concat(c.x.picture.runs, c.x.sound.runs) {
		n += r.bytes()
	}
	return n
}

// Save writes it to path. It keeps the floor of free space, and leaves nothing behind when it fails.
func (c Clip) Save(ctx context.Context, path string, space Space) error {
	source, err := os.Open(c.source)
	if err != nil {
		return err
	}
	defer source.Close()
	if c.sound == nil {
		c.sound = source
	}
	x, pieces := c.x.packed(source, c.sound)
	front, err := x.front()
	if err != nil {
		return err
	}
	if err := space.Check(path, uint64(int64(len(front))+x.size)); err != nil {
		return err
	}
	return diskError(save(ctx, path, front, pieces))
}

// packed lays the runs end to end, in the order of their times, and gives their bytes in that order.
func (x index) packed(pictures, sound io.ReaderAt) (_ index, pieces []*io.SectionReader) {
	x.size, x.picture.runs, x.sound.runs = 0, slices.Clone(x.picture.runs), slices.Clone(x.sound.runs)
	place := func(runs []run, from io.ReaderAt) []run {
		pieces = append(pieces, io.NewSectionReader(from, runs[0].offset, runs[0].bytes()))
		runs[0].offset, x.size = x.size, x.size+runs[0].bytes()
		return runs[1:]
	}
	for p, s := x.picture.runs, x.sound.runs; len(p)+len(s) > 0; {
		if len(s) == 0 || len(p) > 0 && p[0].at*x.sound.rate <= s[0].at*x.picture.rate {
			p = place(p, pictures)
		} else {
			s = place(s, sound)
		}
	}
	return x, pieces
}

func save(ctx context.Context, path string, front []byte, pieces []*io.SectionReader) error {
	file, err := os.CreateTemp(filepath.Dir(path), UnfinishedClip+"*")
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<20)
	_, err = out.Write(front)
	for i := 0; i < len(pieces) && err == nil; i++ {
		_, err = io.CopyN(out, pieces[i], pieces[i].Size())
		err = errors.Join(err, ctx.Err())
	}
	err = errors.Join(err, out.Flush(), file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
