// Package movie owns the files of recordings: writing H.264 and its sound so that a crash
// loses next to nothing, mending what one left, cutting clips, and opening either for a player.
// It codes nothing again and starts no program.
//
// A recording is fragmented MP4, which plays up to its last whole fragment. Clips,
// and what [Open] gives a player, are ordinary MP4 with the index in front.
package movie

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4/seekablebuffer"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
)

const (
	// fragmentLength is how much is gathered in memory before it is written.
	fragmentLength = 200 * time.Millisecond
	// stillAfter is how far the sound may run ahead of the newest frame before that is taken for a still screen.
	stillAfter = 300 * time.Millisecond
	// A sample that no other follows is written with the length of a short one.
	lastFrame, lastPacket = 10 * time.Millisecond, 20 * time.Millisecond

	pictureID, pictureRate = 1, 90000
	soundID, soundRate     = 2, 48000
)

// A Writer makes one recording. Its writes and Close wait for the disk and belong to one
// goroutine. Length and Last may be called from any, also after Close, and never wait for a write.
type Writer struct {
	space Space
	file  *os.File
	sound codecs.Codec

	sps, pps          []byte
	early             []timedSound  // the last sound from before the first frame came
	zero              time.Duration // the time of the first frame
	pictures, packets gathering
	fragments         uint32
	entryAt           int64 // where the name of the picture's sample entry is
	heldAt            int64 // where the last frame's duration is, while no frame waits behind it
	failed            error
	written           atomic.Pointer[index] // nil before the first key frame
	older             spill
}

type timedSound struct {
	at     time.Duration
	packet []byte
}

// Create makes a new, private file. sound is Opus or AAC at 48 kHz, or nil.
func Create(path string, space Space, sound codecs.Codec) (*Writer, error) {
	if err := space.Check(path, 0); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	return &Writer{
		space: space, file: file, sound: sound,
		pictures: gathering{id: pictureID, rate: pictureRate}, packets: gathering{id: soundID, rate: soundRate},
	}, nil
}

// WriteFrame adds one frame's NAL units, in the order of showing. The recording begins at the
// first key frame that has its SPS and PPS. After an error nothing more is written, and the file plays.
func (w *Writer) WriteFrame(at time.Duration, units [][]byte) error {
	units = w.sift(units)
	key := h264.IsRandomAccess(units)
	if w.failed == nil && w.written.Load() == nil && key && w.sps != nil && w.pps != nil {
		w.zero, w.failed = at, w.writeHeader()
		for _, sound := range w.early {
			_ = w.WriteSound(sound.at, sound.packet) // a failure stays in w.failed
		}
	}
	if w.failed != nil || w.written.Load() == nil || len(units) == 0 {
		return w.failed
	}
	payload, err := h264.AVCC(units).Marshal()
	if err != nil {
		return err
	}
	w.heldAt = 0
	w.pictures.add(at-w.zero, &fmp4.Sample{Payload: payload, IsNonSyncSample: !key})
	if key || w.pictures.full() { // a key frame opens a fragment, so that a clip can start there
		w.failed = w.writeFragment()
	}
	return w.failed
}

// sift notes the parameter sets, and leaves out what MP4 has no use for.
func (w *Writer) sift(units [][]byte) (kept [][]byte) {
	for _, unit := range units {
		if len(unit) == 0 {
			continue
		}
		switch h264.NALUType(unit[0] & 0x1F) {
		case h264.NALUTypeAccessUnitDelimiter:
			continue
		case h264.NALUTypeSPS:
			w.sps = slices.Clone(unit)
		case h264.NALUTypePPS:
			w.pps = slices.Clone(unit)
		}
		kept = append(kept, unit)
	}
	return kept
}

// WriteSound adds one packet, timed on the same clock as the frames. Sound timed before the first frame is dropped.
func (w *Writer) WriteSound(at time.Duration, packet []byte) error {
	const maxEarly = 100
	switch {
	case w.failed != nil || w.sound == nil || len(packet) == 0:
		return w.failed
	case w.written.Load() == nil:
		w.early = append(w.early[max(0, len(w.early)-maxEarly+1):], timedSound{at, slices.Clone(packet)})
		return nil
	case at < w.zero:
		return nil
	}
	w.packets.add(at-w.zero, &fmp4.Sample{Payload: slices.Clone(packet)})
	if w.pictures.newest != nil && at-w.zero > toDuration(w.pictures.newestAt, pictureRate)+stillAfter {
		w.failed = w.holdFrame()
	} else if w.packets.full() {
		w.failed = w.writeFragment()
	}
	return w.failed
}

// holdFrame writes the newest frame without waiting for the next, which on a still screen may never come.
func (w *Writer) holdFrame() error {
	if err := w.writeFragment(); err != nil || w.pictures.newest == nil {
		return err
	}
	// It is alone in its fragment. Its duration follows the moof's head, the mfhd, the traf's head, the tfhd, the tfdt and the trun's head.
	durationAt := w.written.Load().size + 8 + 16 + 8 + 16 + 20 + 20
	w.pictures.end(lastFrame)
	if err := w.writeFragment(); err != nil {
		return err
	}
	w.heldAt = durationAt
	return nil
}

func (w *Writer) writeHeader() error {
	tracks := index{picture: track{id: pictureID, rate: pictureRate}, sound: track{id: soundID, rate: soundRate}, soundCodec: w.sound}
	header, err := tracks.header(format{sps: w.sps, pps: w.pps})
	if err != nil {
		return err
	}
	w.entryAt = int64(entryAt(header)) + 4
	x, err := newIndex(header)
	if err != nil {
		return err
	}
	if err := appendTo(w.file, w.space, header, 0); err != nil {
		return err
	}
	w.written.Store(&x)
	return nil
}

func (w *Writer) writeFragment() error {
	part := fmp4.Part{SequenceNumber: w.fragments + 1, Tracks: slices.Concat(w.pictures.take(), w.packets.take())}
	if part.Tracks == nil {
		return nil
	}
	var b seekablebuffer.Buffer
	if err := part.Marshal(&b); err != nil {
		return err
	}
	before := w.written.Load()
	fragment, after := b.Bytes(), *before
	after.add(fragment[:be.Uint32(fragment)], io.NewSectionReader(bytes.NewReader(fragment), 0, int64(len(fragment))))
	if len(after.formats) > len(before.formats) {
		if _, err := w.file.WriteAt([]byte(changingEntry), w.entryAt); err != nil {
			return diskError(err)
		}
	}
	if err := appendTo(w.file, w.space, fragment, before.size); err != nil {
		return err
	}
	w.fragments++
	after = w.older.trim(after, w.file.Name())
	w.written.Store(&after)
	return nil
}

// appendTo writes all of b at the end of the file, or nothing.
func appendTo(file *os.File, space Space, b []byte, end int64) error {
	if err := space.Check(file.Name(), 0); err != nil {
		return err
	}
	if _, err := file.WriteAt(b, end); err != nil {
		_ = file.Truncate(end)
		return diskError(err)
	}
	return nil
}

// Length is how much has been written so far. Once it is above zero there is something to play.
func (w *Writer) Length() time.Duration {
	if x := w.written.Load(); x != nil && len(x.picture.runs) > 0 {
		return toDuration(x.picture.end(), x.picture.rate)
	}
	return 0
}

// Close writes what was still gathered.
func (w *Writer) Close() error {
	var err error
	if w.failed == nil && w.written.Load() != nil {
		w.packets.end(lastPacket)
		err = w.holdFrame()
	}
	if w.heldAt > 0 { // so that the file as it lies on the disk has as much picture as sound
		picture := w.written.Load().picture
		_, heldErr := w.file.WriteAt(numbers(uint32(picture.end()-picture.runs[len(picture.runs)-1].at)), w.heldAt)
		err = errors.Join(err, diskError(heldErr))
	}
	w.failed = os.ErrClosed
	if w.Length() > 0 {
		w.appendTrailer()
	}
	w.older.close()
	return errors.Join(err, w.file.Close())
}

// appendTrailer may fail: it only spares Open the reading of every fragment.
func (w *Writer) appendTrailer() {
	x, err := w.older.whole(*w.written.Load())
	if err != nil {
		return
	}
	if front, err := x.front(); err == nil {
		_ = appendTo(w.file, w.space, trailer(front), x.size)
	}
}

// A gathering is one track's samples that are not yet written. The newest waits for the next, which gives its duration.
type gathering struct {
	id       int
	rate     int64
	samples  []*fmp4.Sample
	start    int64 // of samples, in ticks
	newest   *fmp4.Sample
	newestAt int64
}

func (g *gathering) add(at time.Duration, sample *fmp4.Sample) {
	ticks := toTicks(at, g.rate)
	if g.newest == nil {
		ticks = max(ticks, g.newestAt)
		g.start = ticks
	} else {
		ticks = max(ticks, g.newestAt+1)
		g.newest.Duration = uint32(ticks - g.newestAt)
		g.samples = append(g.samples, g.newest)
	}
	g.newest, g.newestAt = sample, ticks
}

// end gives the newest sample that length. take must follow.
func (g *gathering) end(length time.Duration) {
	if g.newest != nil {
		g.add(toDuration(g.newestAt, g.rate)+length, nil)
	}
}

func (g *gathering) full() bool {
	const maxSamples = 256 // bounds the memory when the times stand still
	return toDuration(g.newestAt-g.start, g.rate) >= fragmentLength || len(g.samples) >= maxSamples
}

func (g *gathering) take() []*fmp4.PartTrack {
	if len(g.samples) == 0 {
		return nil
	}
	taken := &fmp4.PartTrack{ID: g.id, BaseTime: uint64(g.start), Samples: g.samples}
	g.samples, g.start = nil, g.newestAt
	return []*fmp4.PartTrack{taken}
}

func toTicks(d time.Duration, rate int64) int64 { return (d.Microseconds()*rate + 5e5) / 1e6 }

func toDuration(ticks, rate int64) time.Duration {
	return time.Duration(ticks*1e6/rate) * time.Microsecond
}
