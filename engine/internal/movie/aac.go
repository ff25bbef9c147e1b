package movie

import (
	"bytes"
	"os"
	"slices"

	"github.com/abema/go-mp4"
	"github.com/bluenviron/mediacommon/v2/pkg/codecs/mpeg4audio"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
)

// AAC is the sound of watches and of published clips.
var AAC = &codecs.MPEG4Audio{Config: mpeg4audio.AudioSpecificConfig{Type: mpeg4audio.ObjectTypeAACLC, SampleRate: soundRate, ChannelConfig: 2}}

// ReadOpusClip reads back the picture of a saved clip whose sound is Opus, for WithAAC. It reports false for any other file.
func ReadOpusClip(path string) (Clip, bool) {
	file, err := os.Open(path)
	if err != nil {
		return Clip{}, false
	}
	defer file.Close()
	found, err := mp4.Probe(file)
	if err != nil || len(found.Tracks) != 2 || found.Tracks[0].Codec != mp4.CodecAVC1 || found.Tracks[1].Codec == mp4.CodecMP4A {
		return Clip{}, false
	}
	picture, sound := found.Tracks[0], found.Tracks[1]
	x := index{picture: track{id: pictureID, rate: int64(picture.Timescale)}}
	if len(picture.EditList) > 0 {
		x.picture.hidden = max(0, picture.EditList[0].MediaTime)
	}
	left := picture.Samples
	for _, chunk := range picture.Chunks {
		if chunk.SamplesPerChunk == 0 || int(chunk.SamplesPerChunk) > len(left) {
			return Clip{}, false
		}
		r := run{offset: int64(chunk.DataOffset), at: x.picture.end(), key: true} // which addPictures looks into
		for _, s := range left[:chunk.SamplesPerChunk] {
			r.samples = append(r.samples, sample{s.TimeDelta, s.Size})
		}
		left = left[chunk.SamplesPerChunk:]
		x.addPictures(r, file, r.offset)
	}
	if x.formats == nil || x.picture.rate == 0 || sound.Timescale == 0 {
		return Clip{}, false
	}
	x.picture.until = x.picture.hidden + int64(sound.Duration)*x.picture.rate/int64(sound.Timescale)
	return Clip{x: x, source: path}, true
}

// WithAAC gives it other sound: AAC in ADTS, from its first moment on, as ffmpeg codes it.
func (c Clip) WithAAC(adts []byte) (Clip, error) {
	const (
		span   = mpeg4audio.SamplesPerAccessUnit
		leadIn = span // ffmpeg's coder puts this before the sound
		perRun = 24   // half a second
	)
	var packets mpeg4audio.ADTSPackets
	if err := packets.Unmarshal(adts); err != nil {
		return Clip{}, err
	}
	var data []byte
	sound, at := track{id: soundID, rate: soundRate, hidden: leadIn}, toTicks(c.x.picture.start(), soundRate)-leadIn
	for some := range slices.Chunk(packets, perRun) {
		r := run{offset: int64(len(data)), at: at}
		for _, packet := range some {
			r.samples, data = append(r.samples, sample{span, uint32(len(packet.AU))}), append(data, packet.AU...)
		}
		sound.runs, at = append(sound.runs, r), r.end()
	}
	c.x.sound, c.x.soundCodec, c.sound = sound, AAC, bytes.NewReader(data)
	return c, nil
}
