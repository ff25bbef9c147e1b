// Package container owns the containers in which a session's picture and sound
// leave Oriel: MPEG-TS for the feed, and fragmented MP4 for the page.
package container

import (
	"bytes"
	"io"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts/codecs"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts/substructs"

	"oriel/engine"
	"oriel/hands/wire"
)

const (
	pictureRate = 90000
	// tsStart keeps the first times above zero: the stream's own clock runs a little behind them, and
	// so may sound.
	tsStart = 2 * time.Second
	// longestFill is the longest gap in the sound that is filled. A player closes up a short gap, and
	// its sound then leads.
	longestFill = time.Second
	// leap is a jump in time so long that a player skips it. One that waited it out would be behind
	// again. OBS skips a gap of 3 s, ffmpeg one of 10 s and VLC one of 60 s.
	leap = 65 * time.Second
)

func ticks(d time.Duration, rate int64) int64 { return d.Microseconds() * rate / 1e6 }

// A TS writes one viewer's pieces as MPEG-TS.
type TS struct {
	writer                mpegts.Writer
	picture, sound        mpegts.Track
	zero, last, nextSound time.Duration
	begun, flowing        bool
}

// NewTS writes nothing before the first piece, which has the time zero.
func NewTS(w io.Writer) (*TS, error) {
	ts := &TS{}
	ts.picture.Codec, ts.sound.Codec = &codecs.H264{}, &codecs.Opus{Desc: &substructs.OpusAudioDescriptor{ChannelConfigCode: 2}}
	ts.writer = mpegts.Writer{W: w, Tracks: []*mpegts.Track{&ts.picture, &ts.sound}}
	return ts, ts.writer.Initialize()
}

// Filler is a null packet, which every player passes over.
func Filler() []byte {
	return append([]byte{0x47, 0x1F, 0xFF, 0x10}, bytes.Repeat([]byte{0xFF}, 184)...)
}

// Begun reports whether a piece has been written.
func (ts *TS) Begun() bool { return ts.begun }

// Break makes the times leap before the next piece, which may be on another session's clock.
func (ts *TS) Break() { ts.flowing = false }

// Write adds a piece.
func (ts *TS) Write(piece engine.Piece) error {
	if !ts.flowing {
		var elapsed time.Duration
		if ts.begun {
			elapsed = ts.last - ts.zero + leap
		}
		ts.zero, ts.nextSound, ts.flowing = piece.At-elapsed, piece.At, true
	}
	ts.last, ts.begun = piece.At, true
	if piece.Picture != nil {
		return ts.writer.WriteH264(&ts.picture, ts.stamp(piece.At), ts.stamp(piece.At), piece.Picture)
	}
	if piece.At-ts.nextSound > longestFill {
		ts.nextSound = piece.At
	}
	for ; ts.nextSound <= piece.At; ts.nextSound += wire.SoundSpan {
		packet := piece.Sound
		if ts.nextSound+wire.SoundSpan <= piece.At {
			packet = []byte(wire.Silence)
		}
		if err := ts.writer.WriteOpus(&ts.sound, ts.stamp(ts.nextSound), [][]byte{packet}); err != nil {
			return err
		}
	}
	return nil
}

func (ts *TS) stamp(at time.Duration) int64 { return ticks(at-ts.zero+tsStart, pictureRate) }
