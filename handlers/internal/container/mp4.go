package container

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4/seekablebuffer"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"

	"oriel/engine"
	"oriel/hands/wire"
)

const (
	soundRate                   = 48000
	shortestFrame, longestFrame = time.Second / 60, time.Second / 10
)

var be = binary.BigEndian

// An MP4 turns pictures, or else sound, into messages for the page's player. Its zero value is ready.
// A message is the piece's true time in ms (4 bytes, big-endian) and one fragment. The fragments'
// own times have no gaps, since a browser stops at one.
type MP4 struct {
	sps, pps   []byte
	begun      bool
	count      uint32
	next       uint64
	last, span time.Duration // when the last picture came, and how long one lasts
}

// Message also gives the media type whenever the message begins with a new header.
func (m *MP4) Message(piece engine.Piece) (mediaType string, message []byte, err error) {
	sample := &fmp4.Sample{Payload: piece.Sound, Duration: uint32(ticks(wire.SoundSpan, soundRate))}
	track := fmp4.InitTrack{ID: 1, TimeScale: soundRate, Codec: &codecs.Opus{ChannelCount: 2}}
	switch {
	case piece.Picture != nil:
		sample = &fmp4.Sample{Duration: uint32(ticks(m.guessSpan(piece.At), pictureRate)), IsNonSyncSample: !piece.Key}
		sample.Payload, err = h264.AVCC(piece.Picture).Marshal()
		if err != nil {
			return "", nil, err
		}
		if piece.Key && m.takeParameters(piece.Picture) {
			if len(m.sps) < 4 {
				return "", nil, errors.New("the picture's SPS is cut short")
			}
			mediaType = fmt.Sprintf(`video/mp4; codecs="avc1.%x"`, m.sps[1:4])
			track.TimeScale, track.Codec = pictureRate, &codecs.H264{SPS: m.sps, PPS: m.pps}
		}
	case !m.begun:
		mediaType = `audio/mp4; codecs="opus"`
	}
	message = be.AppendUint32(make([]byte, 0, 128+len(sample.Payload)), uint32(piece.At.Milliseconds()))
	if mediaType != "" {
		var header seekablebuffer.Buffer
		err = (&fmp4.Init{Tracks: []*fmp4.InitTrack{&track}}).Marshal(&header)
		message = append(message, header.Bytes()...)
	}
	m.begun, m.count = true, m.count+1
	message = appendFragment(message, m.count, m.next, sample)
	m.next += uint64(sample.Duration)
	return mediaType, message, err
}

// appendFragment writes one sample of track 1 (ISO/IEC 14496-12, 8.8), since the library takes too
// much CPU for 160 a second. The page's player rewrites the start and duration at fixed offsets.
func appendFragment(b []byte, number uint32, start uint64, sample *fmp4.Sample) []byte {
	const (
		moofSize, boxHeader = 100, 8
		offsetsFromMoof     = 0x020000
		wideTime            = 1 << 24
		runFields           = 0x701 // the data's offset; each sample's duration, size and flags
		nonSync             = 1 << 16
	)
	box := func(size int, name string, fields ...uint32) {
		b = append(be.AppendUint32(b, uint32(size)), name...)
		for _, field := range fields {
			b = be.AppendUint32(b, field)
		}
	}
	var flags uint32
	if sample.IsNonSyncSample {
		flags = nonSync
	}
	box(moofSize, "moof")
	box(16, "mfhd", 0, number)
	box(76, "traf")
	box(16, "tfhd", offsetsFromMoof, 1)
	box(20, "tfdt", wideTime, uint32(start>>32), uint32(start))
	box(32, "trun", runFields, 1, moofSize+boxHeader, sample.Duration, uint32(len(sample.Payload)), flags)
	box(boxHeader+len(sample.Payload), "mdat")
	return append(b, sample.Payload...)
}

// guessSpan estimates how long a picture will last. Waiting for the next would delay it by a frame.
func (m *MP4) guessSpan(at time.Duration) time.Duration {
	const smoothing = 8
	if m.begun {
		m.span += (min(at-m.last, longestFrame) - m.span) / smoothing
	} else {
		m.span = shortestFrame
	}
	m.last = at
	return m.span
}

// takeParameters reports whether a picture brings other parameter sets than those before.
func (m *MP4) takeParameters(units [][]byte) (changed bool) {
	for _, unit := range units {
		switch h264.NALUType(unit[0] & 0x1F) {
		case h264.NALUTypeSPS:
			changed, m.sps = changed || !bytes.Equal(unit, m.sps), unit
		case h264.NALUTypePPS:
			changed, m.pps = changed || !bytes.Equal(unit, m.pps), unit
		}
	}
	return changed
}
