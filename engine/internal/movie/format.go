package movie

import (
	"bytes"
	"io"
	"math"
	"slices"

	"github.com/bluenviron/mediacommon/v2/pkg/codecs/h264"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4/seekablebuffer"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/mp4/codecs"
)

// The two kinds of sample entry for H.264 (ISO/IEC 14496-15, 5.4.2). Every player takes the first, within which
// parameter sets may not change, so an ordinary file has one for each format. A recording's header
// is written before its formats are known, and takes the second kind once there are two.
const fixedEntry, changingEntry = "avc1", "avc3"

// A format is a pair of parameter sets. It changes with the picture's size, and with who coded it.
type format struct {
	sps, pps []byte
	pixels   int
}

// noteFormat finds or adds one. It reports false for one that cannot be read, and past the 256th.
func (x *index) noteFormat(sps, pps []byte) (uint8, bool) {
	if i := slices.IndexFunc(x.formats, func(f format) bool { return bytes.Equal(f.sps, sps) && bytes.Equal(f.pps, pps) }); i >= 0 {
		return uint8(i), true
	}
	var parsed h264.SPS
	if len(pps) == 0 || len(x.formats) > math.MaxUint8 || parsed.Unmarshal(sps) != nil {
		return 0, false
	}
	x.formats = append(x.formats, format{sps, pps, parsed.Width() * parsed.Height()})
	return uint8(len(x.formats) - 1), true
}

// readFrameStart reads a frame only as far as its first slice, of which there may be hundreds.
func readFrameStart(frame *io.SectionReader) (sps, pps []byte, key bool) {
	const maxUnits, maxSet = 32, 4096
	var head [5]byte // a unit's size, and its first byte
	for at, n := int64(0), 0; n < maxUnits; n++ {
		if _, err := frame.ReadAt(head[:], at); err != nil {
			break
		}
		size := int64(be.Uint32(head[:]))
		unit := io.NewSectionReader(frame, at+4, min(size, maxSet))
		switch kind := h264.NALUType(head[4] & 0x1F); kind {
		case h264.NALUTypeIDR, h264.NALUTypeNonIDR:
			return sps, pps, kind == h264.NALUTypeIDR
		case h264.NALUTypeSPS:
			sps, _ = io.ReadAll(unit) // one that is cut short does not parse
		case h264.NALUTypePPS:
			pps, _ = io.ReadAll(unit)
		}
		at += 4 + size
	}
	return nil, nil, false
}

// header is the ftyp and moov of a file in fragments whose picture has that format.
func (x index) header(f format) ([]byte, error) {
	header := fmp4.Init{Tracks: []*fmp4.InitTrack{{ID: int(x.picture.id), TimeScale: uint32(x.picture.rate), Codec: &codecs.H264{SPS: f.sps, PPS: f.pps}}}}
	if x.soundCodec != nil {
		header.Tracks = append(header.Tracks, &fmp4.InitTrack{ID: int(x.sound.id), TimeScale: uint32(x.sound.rate), Codec: x.soundCodec})
	}
	var b seekablebuffer.Buffer
	err := header.Marshal(&b)
	return b.Bytes(), err
}

// entryAt is where the picture's sample entry begins in a header: behind the name, flags and count of its table.
func entryAt(header []byte) int { return bytes.Index(header, []byte("stsd")) + 12 }

// usedFormats lists the picture's, in the order in which they first show.
func (t track) usedFormats() (used []uint8) {
	for _, r := range t.runs {
		if !slices.Contains(used, r.format) {
			used = append(used, r.format)
		}
	}
	return used
}

// entries is the picture's table of sample entries. The header that it returns too is that of its largest format.
func (x index) entries() (stsd, header []byte, _ error) {
	used, most := x.picture.usedFormats(), -1
	for _, i := range used {
		own, err := x.header(x.formats[i])
		if err != nil {
			return nil, nil, err
		}
		entry := own[entryAt(own):]
		stsd = append(stsd, entry[:be.Uint32(entry)]...)
		if x.formats[i].pixels > most {
			header, most = own, x.formats[i].pixels
		}
	}
	return table("stsd", len(used), stsd), header, nil
}
