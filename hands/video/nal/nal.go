// Package nal owns the syntax of H.264: splitting a picture into its NAL units, reading their
// headers, and writing units. A console begins a slice about every 1,400 bytes, so a picture has
// hundreds, and mediacommon's readers refuse any with over 50. Its writers have no such limit.
package nal

import (
	"bytes"

	"github.com/bluenviron/mediacommon/v2/pkg/formats/mpegts"
)

// MaxUnits is twice what a 1080p picture has with a slice for every block.
const MaxUnits = 1 << 14

// Split returns the units of one picture in Annex B, which share its memory. None is empty.
// It returns nil for what does not begin with a start code, or has over MaxUnits.
func Split(picture []byte) (units [][]byte) {
	begun := false
	for part := range bytes.SplitSeq(picture, []byte{0, 0, 1}) {
		// No unit ends in a zero, so those are padding or the first byte of a long start code.
		if unit := bytes.TrimRight(part, "\x00"); len(unit) > 0 {
			if !begun || len(units) == MaxUnits {
				return nil
			}
			units = append(units, unit)
		}
		begun = true
	}
	return units
}

// OnPicture stands in for r.OnDataH264, for a track whose pictures are in the order of showing.
func OnPicture(r *mpegts.Reader, track *mpegts.Track, take func(ticks int64, units [][]byte) error) {
	const delimiter = 9
	// This callback is given a track's bytes unread, whatever the codec.
	r.OnDataMPEG4Video(track, func(ticks int64, picture []byte) error {
		units := Split(picture)
		if len(units) > 0 && units[0][0] == delimiter {
			units = units[1:]
		}
		if len(units) == 0 {
			return nil
		}
		return take(ticks, units)
	})
}
