package movie

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/abema/go-mp4"
	"github.com/bluenviron/mediacommon/v2/pkg/formats/fmp4/seekablebuffer"
)

var be = binary.BigEndian

// front is what makes an ordinary MP4 file of the indexed bytes, when they follow
// it unchanged. (pmp4 would copy every sample, and cannot address more than 4 GB.)
func (x index) front() ([]byte, error) {
	sized, err := x.movieBox(0)
	if err != nil {
		return nil, err
	}
	start := box("ftyp", []byte("isom\x00\x00\x02\x00isomiso2avc1mp41"))
	data := be.AppendUint64(append(numbers(1), "mdat"...), uint64(16+x.size))
	moov, err := x.movieBox(int64(len(start) + len(sized) + len(data)))
	return slices.Concat(start, moov, data), err
}

// movieBox copies a header's moov, with the lengths and sample tables filled in. Every offset is moved by shift.
func (x index) movieBox(shift int64) ([]byte, error) {
	const movieRate = 1000
	entries, model, err := x.entries()
	if err != nil {
		return nil, err
	}
	var out seekablebuffer.Buffer
	w, header := mp4.NewWriter(&out), bytes.NewReader(model)
	tracks := []track{x.picture, x.sound} // the picture's is always the first
	var t track
	_, err = mp4.ReadBoxStructure(header, func(h *mp4.ReadHandle) (any, error) {
		var extra []byte
		switch h.BoxInfo.Type.String() {
		case "ftyp", "mvex", "edts", "stts", "stsc", "stsz", "stco":
			return nil, nil
		case "trak":
			if len(tracks) == 0 || len(tracks[0].runs) == 0 {
				return nil, nil
			}
			t, tracks = tracks[0], tracks[1:]
		case "stsd":
			if t.id != x.picture.id {
				return nil, w.CopyBox(header, &h.BoxInfo)
			}
			_, err := w.Write(entries)
			return nil, err
		case "stbl":
			extra = t.tables(shift, t.id == x.picture.id)
		case "moov", "mdia", "minf", "mvhd", "tkhd", "mdhd":
		default:
			return nil, w.CopyBox(header, &h.BoxInfo)
		}
		payload, _, err := h.ReadPayload()
		if err != nil {
			return nil, err
		}
		var after []byte
		switch b := payload.(type) {
		case *mp4.Mvhd:
			b.Version, b.Timescale, b.DurationV1 = 1, movieRate, uint64(x.picture.length().Milliseconds())
		case *mp4.Mdhd:
			b.Version, b.DurationV1 = 1, uint64(t.end()-t.runs[0].at)
		case *mp4.Tkhd:
			delay := max(0, t.start()-x.picture.start()).Milliseconds()
			b.Version, b.DurationV1 = 1, uint64(delay+t.length().Milliseconds())
			after = edits(uint32(delay), uint32(t.length().Milliseconds()), uint32(t.hidden))
		}
		return nil, rewrite(w, h, payload, extra, after)
	})
	return out.Bytes(), err
}

// rewrite writes a box anew: its payload, its children and extra inside it, and after behind it.
func rewrite(w *mp4.Writer, h *mp4.ReadHandle, payload mp4.IBox, extra, after []byte) error {
	if _, err := w.StartBox(&mp4.BoxInfo{Type: h.BoxInfo.Type}); err != nil {
		return err
	}
	if _, err := mp4.Marshal(w, payload, h.BoxInfo.Context); err != nil {
		return err
	}
	if _, err := h.Expand(); err != nil {
		return err
	}
	if _, err := w.Write(extra); err != nil {
		return err
	}
	if _, err := w.EndBox(); err != nil {
		return err
	}
	_, err := w.Write(after)
	return err
}

// edits is the edit list of a track that begins after the picture does, or whose first ticks are hidden.
func edits(delayMS, lengthMS, hidden uint32) []byte {
	const nothing, normalSpeed = 1<<32 - 1, 1 << 16
	switch {
	case delayMS > 0:
		return box("edts", table("elst", 2, numbers(delayMS, nothing, normalSpeed, lengthMS, hidden, normalSpeed)))
	case hidden > 0:
		return box("edts", table("elst", 1, numbers(lengthMS, hidden, normalSpeed)))
	}
	return nil
}

// tables are the sample tables of ISO/IEC 14496-12, 8.6 and 8.7, with a chunk for each run.
// They have millions of rows, which go-mp4 would take seconds to write.
func (t track) tables(shift int64, picture bool) []byte {
	var durations, keys, chunks, sizes, offsets []uint32
	formats, end := t.usedFormats(), t.end()
	for i, r := range t.runs {
		if r.key {
			keys = append(keys, uint32(len(sizes)+1))
		}
		if i == 0 || len(r.samples) != len(t.runs[i-1].samples) || r.format != t.runs[i-1].format {
			chunks = append(chunks, uint32(i+1), uint32(len(r.samples)), uint32(1+slices.Index(formats, r.format)))
		}
		offsets = append(offsets, uint32((r.offset+shift)>>32), uint32(r.offset+shift))
		next := end
		if i+1 < len(t.runs) {
			next = t.runs[i+1].at
		}
		for j, s := range r.samples {
			if j == len(r.samples)-1 {
				s.duration = uint32(max(1, int64(s.duration)+next-r.end()))
			}
			if n := len(durations); n > 0 && durations[n-1] == s.duration {
				durations[n-2]++
			} else {
				durations = append(durations, 1, s.duration)
			}
			sizes = append(sizes, s.size)
		}
	}
	all := table("stts", len(durations)/2, numbers(durations...))
	if picture {
		all = append(all, table("stss", len(keys), numbers(keys...))...)
	}
	return slices.Concat(all, table("stsc", len(chunks)/3, numbers(chunks...)),
		box("stsz", numbers(0, 0, uint32(len(sizes))), numbers(sizes...)), table("co64", len(t.runs), numbers(offsets...)))
}

func table(name string, rows int, body []byte) []byte {
	return box(name, numbers(0, uint32(rows)), body)
}

func box(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(numbers(uint32(8+len(body))), []byte(name), body)
}

func numbers(values ...uint32) []byte {
	b, _ := binary.Append(nil, be, values)
	return b
}
