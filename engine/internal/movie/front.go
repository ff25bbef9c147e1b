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
// Eight hours take 40 MB of tables, so they are written once, where they stay.
func (x index) front() ([]byte, error) {
	const rest = 16 << 10 // for all the other boxes
	out := seekablebuffer.Buffer{Buffer: *bytes.NewBuffer(make([]byte, 0, rest+x.picture.tablesBound()+x.sound.tablesBound()))}
	_, _ = out.Write(box("ftyp", []byte("isom\x00\x00\x02\x00isomiso2avc1mp41"))) // a buffer takes every write
	offsets, err := x.writeMovieBox(&out)
	front := be.AppendUint64(append(append(out.Bytes(), numbers(1)...), "mdat"...), uint64(16+x.size))
	for _, table := range offsets {
		for offset := range slices.Chunk(front[table.from:table.to], 8) {
			be.PutUint64(offset, be.Uint64(offset)+uint64(len(front)))
		}
	}
	return front, err
}

type stretch struct{ from, to int }

// writeMovieBox copies a header's moov, with the lengths and sample tables filled in.
// It says where in out the chunks' offsets are, which do not yet count the front itself.
func (x index) writeMovieBox(out *seekablebuffer.Buffer) (offsets []stretch, _ error) {
	const movieRate = 1000
	entries, model, err := x.entries()
	if err != nil {
		return nil, err
	}
	w, header := mp4.NewWriter(out), bytes.NewReader(model)
	tracks := []track{x.picture, x.sound} // the picture's is always the first
	var t track
	_, err = mp4.ReadBoxStructure(header, func(h *mp4.ReadHandle) (any, error) {
		extra := func() {}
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
			extra = func() {
				_, _ = out.Write(t.appendTables(out.AvailableBuffer(), t.id == x.picture.id))
				offsets = append(offsets, stretch{out.Len() - 8*len(t.runs), out.Len()})
			}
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
	return offsets, err
}

// rewrite writes a box anew: its payload, its children and what extra writes inside it, and after behind it.
func rewrite(w *mp4.Writer, h *mp4.ReadHandle, payload mp4.IBox, extra func(), after []byte) error {
	if _, err := w.StartBox(&mp4.BoxInfo{Type: h.BoxInfo.Type}); err != nil {
		return err
	}
	if _, err := mp4.Marshal(w, payload, h.BoxInfo.Context); err != nil {
		return err
	}
	if _, err := h.Expand(); err != nil {
		return err
	}
	extra()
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

// tablesBound is the most that appendTables adds, but for the tables' heads.
func (t track) tablesBound() (n int) {
	for _, r := range t.runs {
		n += 24 + 12*len(r.samples)
	}
	return n
}

// appendTables adds the sample tables of ISO/IEC 14496-12, 8.6 and 8.7, with a chunk for each run and the chunks' offsets last.
// They have millions of rows, which go-mp4 would take seconds to write.
func (t track) appendTables(b []byte, picture bool) []byte {
	var keys, chunks, offsets []uint32
	var samples uint32
	formats, end, start := t.usedFormats(), t.end(), len(b)
	b = append(b, table("stts", 0, nil)...)
	rows := len(b)
	for i, r := range t.runs {
		if r.key {
			keys = append(keys, samples+1)
		}
		if i == 0 || len(r.samples) != len(t.runs[i-1].samples) || r.format != t.runs[i-1].format {
			chunks = append(chunks, uint32(i+1), uint32(len(r.samples)), uint32(1+slices.Index(formats, r.format)))
		}
		offsets, samples = append(offsets, uint32(r.offset>>32), uint32(r.offset)), samples+uint32(len(r.samples))
		next := end
		if i+1 < len(t.runs) {
			next = t.runs[i+1].at
		}
		for j, s := range r.samples {
			if j == len(r.samples)-1 {
				s.duration = uint32(max(1, int64(s.duration)+next-r.end()))
			}
			if last := b[len(b)-8:]; len(b) > rows && be.Uint32(last[4:]) == s.duration {
				be.PutUint32(last, be.Uint32(last)+1)
			} else {
				b = be.AppendUint32(be.AppendUint32(b, 1), s.duration)
			}
		}
	}
	be.PutUint32(b[start:], uint32(len(b)-start))
	be.PutUint32(b[rows-4:], uint32((len(b)-rows)/8))
	if picture {
		b = append(b, table("stss", len(keys), numbers(keys...))...)
	}
	b = append(b, table("stsc", len(chunks)/3, numbers(chunks...))...)
	b = append(b, slices.Concat(numbers(20+4*samples), []byte("stsz"), numbers(0, 0, samples))...)
	for _, r := range t.runs {
		for _, s := range r.samples {
			b = be.AppendUint32(b, s.size)
		}
	}
	return append(b, table("co64", len(t.runs), numbers(offsets...))...)
}

func table(name string, rows int, body []byte) []byte {
	return box(name, numbers(0, uint32(rows)), body)
}

func box(name string, parts ...[]byte) []byte {
	b := slices.Concat(append([][]byte{numbers(0), []byte(name)}, parts...)...)
	be.PutUint32(b, uint32(len(b)))
	return b
}

func numbers(values ...uint32) []byte {
	b, _ := binary.Append(nil, be, values)
	return b
}
