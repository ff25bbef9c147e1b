package movie

import (
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
)

var errEmpty = errors.New("it holds nothing to play")

// An index says where every sample of a file lies. Adding to one leaves earlier copies as they were.
type index struct {
	size           int64 // up to the end of the last whole fragment
	picture, sound track
	formats        []format // that the picture has had
	soundCodec     codecs.Codec
}

// A track's times are in ticks.
type track struct {
	id     uint32
	rate   int64 // ticks a second
	runs   []run
	hidden int64 // how much of its start is only there to be decoded
	until  int64 // to when its last sample is held, if that is past its own end
}

// A run is one track's share of a fragment. Its last sample lasts until the next run begins.
type run struct {
	offset  int64
	at      int64
	key     bool  // of its first sample; a key frame always opens a run
	format  uint8 // of a picture, among the index's
	samples []sample
}

type sample struct{ duration, size uint32 }

func (r run) end() int64 {
	for _, s := range r.samples {
		r.at += int64(s.duration)
	}
	return r.at
}

func (r run) bytes() (n int64) {
	for _, s := range r.samples {
		n += int64(s.size)
	}
	return n
}

func (t track) start() time.Duration { return toDuration(t.runs[0].at+t.hidden, t.rate) }

func (t track) end() int64 {
	if len(t.runs) == 0 {
		return t.until
	}
	return max(t.runs[len(t.runs)-1].end(), t.until)
}

// length is how long it plays.
func (t track) length() time.Duration {
	if len(t.runs) == 0 {
		return 0
	}
	return toDuration(t.end()-t.runs[0].at-t.hidden, t.rate)
}

// newIndex takes a recording's ftyp and moov.
func newIndex(header []byte) (index, error) {
	var parsed fmp4.Init
	if err := parsed.Unmarshal(bytes.NewReader(bytes.Replace(header, []byte(changingEntry), []byte(fixedEntry), 1))); err != nil {
		return index{}, err
	}
	x := index{size: int64(len(header))}
	for _, t := range parsed.Tracks {
		if picture, ok := t.Codec.(*codecs.H264); ok {
			x.picture = track{id: uint32(t.ID), rate: int64(t.TimeScale)}
			x.noteFormat(picture.SPS, picture.PPS)
		} else if !t.Codec.IsVideo() {
			x.sound, x.soundCodec = track{id: uint32(t.ID), rate: int64(t.TimeScale)}, t.Codec
		}
	}
	if x.picture.rate == 0 || x.formats == nil {
		return index{}, errEmpty
	}
	return x, nil
}

// addPictures adds a run, whose bytes begin at offset in data. A key frame says there what format it has.
func (x *index) addPictures(r run, data io.ReaderAt, offset int64) {
	if n := len(x.picture.runs); n > 0 {
		r.format = x.picture.runs[n-1].format
	}
	if r.key {
		var sps, pps []byte
		sps, pps, r.key = readFrameStart(io.NewSectionReader(data, offset, int64(r.samples[0].size)))
		if i, ok := x.noteFormat(sps, pps); ok {
			r.format = i
		}
	}
	x.picture.runs = append(x.picture.runs, r)
}

// addSound holds the last picture for as long as there is sound, since a still screen sends no frames.
func (x *index) addSound(r run) {
	x.sound.runs = append(x.sound.runs, r)
	x.picture.until = r.end() * x.picture.rate / x.sound.rate
}
