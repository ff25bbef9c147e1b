package av

import (
	"bytes"
	"iter"

	"oriel/hands/video/nal"
)

var startCode = []byte{0, 0, 1}

// NALs yields each NAL unit of an Annex B stream with its type. Joined, they are the stream again.
func NALs(stream []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for rest := stream; len(rest) > 0; {
			kind, end := byte(0), len(rest)
			if _, body, _ := bytes.Cut(rest, startCode); len(body) > 0 {
				kind = body[0] & 0x1f
				if next := bytes.Index(body, startCode); next > 0 {
					end = len(rest) - len(body) + next
					if rest[end-1] == 0 { // a start code of four bytes
						end--
					}
				}
			}
			if !yield(kind, rest[:end]) {
				return
			}
			rest = rest[end:]
		}
	}
}

// IsKey reports whether a frame's first slice is an IDR.
func IsKey(frame []byte) bool {
	for kind := range NALs(frame) {
		if kind >= nal.TypeSlice && kind <= nal.TypeIDR {
			return kind == nal.TypeIDR
		}
	}
	return false
}
