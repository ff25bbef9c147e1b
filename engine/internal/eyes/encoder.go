package eyes

import (
	"io"
	"strings"
	"time"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/mpeg4audio"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"

	"oriel/engine/internal/movie"
	"oriel/hands/video"
	"oriel/hands/video/nal"
)

// encodeArgs make H.264 and AAC, with a key frame every second for a clip to start on.
var encodeArgs = strings.Fields(`-probesize 32 -analyzeduration 1 -threads 1 -f matroska -i pipe:0
	-c:v libx264 -preset ultrafast -tune zerolatency -crf 23 -maxrate 8M -bufsize 8M
	-force_key_frames expr:isnan(prev_forced_t)+gte(t,prev_forced_t+0.95)
	-fps_mode vfr -enc_time_base:v 1:1000
	-pix_fmt yuv420p ` + video.TagColours + `
	-c:a aac -b:a 128k -af aresample=async=1:first_pts=0 -max_interleave_delta 200000
	-f mpegts -pes_payload_size 0 -omit_video_pes_length 0 -flush_packets 1 pipe:1`)

const aacRate = 48000

// soundCodec is what encodeArgs make of a stream's sound.
func (l layout) soundCodec() codecs.Codec {
	if !l.sound {
		return nil
	}
	return movie.AAC
}

// copyEncoded writes an encoder's output until that ends, and returns only the file's errors.
func copyEncoded(file *movie.Writer, output io.Reader, onFrame func()) (failed error) {
	stream := &mpegts.Reader{R: output}
	if stream.Initialize() != nil {
		return nil //nolint:nilerr // the encoder ended, and says why itself
	}
	var clock mpegts.TimeDecoder
	clock.Initialize()
	at := func(ticks int64) time.Duration { return time.Duration(clock.Decode(ticks)) * time.Millisecond / 90 }
	for _, track := range stream.Tracks() {
		if track.Codec.IsVideo() {
			nal.OnPicture(stream, track, func(ticks int64, units [][]byte) error {
				failed = file.WriteFrame(at(ticks), units)
				onFrame()
				return failed
			})
			continue
		}
		stream.OnDataMPEG4Audio(track, func(ticks int64, packets [][]byte) error {
			for i, packet := range packets {
				failed = file.WriteSound(at(ticks)+time.Duration(i)*mpeg4audio.SamplesPerAccessUnit*time.Second/aacRate, packet)
			}
			return failed
		})
	}
	for stream.Read() == nil {
	}
	return failed
}
