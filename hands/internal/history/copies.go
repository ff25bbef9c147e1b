package history

import (
	"bytes"
	"crypto/subtle"
	"hash/crc32"
	"io"
	"math/bits"

	"github.com/klauspost/compress/zstd"

	"oriel/hands/video"
)

// A packer compresses a segment's copies without loss, as one zstd stream that is flushed after each.
// A drawn frame is mostly the one before it, moved about, so its window reaches that far back.
// A decoded picture has no exact repeats, and only its rows are alike, so each is XORed with the one above.
type packer struct {
	encoder *zstd.Encoder
	window  int
	packed  bytes.Buffer
	row     []byte
}

const decodedWindow = 64 << 10

// pack returns bytes that last until the next call. The first copy of a segment starts a new stream.
func (p *packer) pack(origin video.Origin, first bool) []byte {
	window, level := decodedWindow, zstd.SpeedFastest
	if origin.Syntax == nil {
		window, level = max(1<<bits.Len(uint(len(origin.Picture))), window), zstd.SpeedDefault
	}
	if window != p.window {
		// Neither these options nor a write to a buffer can fail.
		p.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithWindowSize(window),
			zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
		p.window = window
	}
	if p.packed.Reset(); first {
		p.encoder.Reset(&p.packed)
	}
	if origin.Syntax == nil {
		_, _ = p.encoder.Write(origin.Picture)
	} else {
		width := origin.Coded().X
		p.row = append(p.row[:0], origin.Picture[:width]...)
		_, _ = p.encoder.Write(p.row)
		for at := width; at < len(origin.Picture); at += width {
			subtle.XORBytes(p.row, origin.Picture[at:][:width], origin.Picture[at-width:at])
			_, _ = p.encoder.Write(p.row)
		}
	}
	_ = p.encoder.Flush()
	return p.packed.Bytes()
}

// An unpacker reads a segment's copies in order. The zero value is ready, and needs no closing.
type unpacker struct {
	decoder *zstd.Decoder
	format  video.Format
	picture []byte
}

// start begins on the copies among some entries, given their segment's bytes.
func (u *unpacker) start(format video.Format, entries []entry, data []byte) {
	var pieces []io.Reader
	for _, e := range entries {
		if e.kind == copied {
			pieces = append(pieces, bytes.NewReader(data[e.start:e.end]))
		}
	}
	if u.decoder == nil {
		u.decoder, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1)) // with this option it starts no goroutine
	}
	_ = u.decoder.Reset(io.MultiReader(pieces...)) // a fault shows when it is read
	if u.format != format {
		u.format, u.picture = format, make([]byte, format.PictureBytes())
	}
}

// of gives the picture of the next entry that is not coded, or nil if it is not as it was live.
func (u *unpacker) of(e entry) []byte {
	if e.kind == copied {
		u.next()
	}
	if crc32.ChecksumIEEE(u.picture) != e.sum {
		return nil
	}
	return u.picture
}

// next returns the next copy unchecked. It lasts until the next call.
func (u *unpacker) next() []byte {
	_, _ = io.ReadFull(u.decoder, u.picture)
	if width := u.format.Coded().X; u.format.Syntax != nil {
		for at := width; at < len(u.picture); at += width {
			row := u.picture[at:][:width]
			subtle.XORBytes(row, row, u.picture[at-width:at])
		}
	}
	return u.picture
}
