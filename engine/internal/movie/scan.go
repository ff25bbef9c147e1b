package movie

import (
	"bytes"
	"errors"
	"io"
	"iter"
)

// maxTableSize bounds a header, or the table that opens a fragment. Real ones take about a kilobyte.
const maxTableSize = 1 << 20

// maxTorn is more than a crash can leave half written: a fragment, or the trailer of eight hours.
const maxTorn = 64 << 20

// Why a recording goes no further.
var (
	errTorn    = errors.New("the file ends within a box")
	errForeign = errors.New("another box comes next")
)

// scan indexes a recording as far as it is whole, and reports whether all that follows is
// a piece that a crash tore. It fails for a file that is not in fragments.
func scan(file *io.SectionReader) (x index, torn bool, _ error) {
	x, err := readHeader(file)
	if err != nil {
		return index{}, false, err
	}
	switch err := x.addFragments(file); {
	case !errors.Is(err, errTorn) && !errors.Is(err, errForeign):
		return index{}, false, err
	case x.picture.length() <= 0:
		return index{}, false, errEmpty
	default:
		return x, errors.Is(err, errTorn) && file.Size()-x.size <= maxTorn, nil
	}
}

func readHeader(file *io.SectionReader) (index, error) {
	ftyp, err := readBox(file, 0, "ftyp")
	if err != nil {
		return index{}, err
	}
	moov, err := readBox(file, int64(len(ftyp)), "moov")
	if err != nil {
		return index{}, err
	}
	return newIndex(append(ftyp, moov...))
}

// addFragments goes on from x.size, and says what stopped it.
func (x *index) addFragments(file *io.SectionReader) error {
	for {
		moof, err := readBox(file, x.size, "moof")
		if err != nil {
			return err
		}
		data, err := boxSize(file, x.size+int64(len(moof)), "mdat")
		if err != nil {
			return err
		}
		x.add(moof, io.NewSectionReader(file, x.size, int64(len(moof))+data))
	}
}

// boxSize fails unless all of a box of that name is at offset.
func boxSize(file *io.SectionReader, offset int64, name string) (int64, error) {
	var head [8]byte
	_, err := file.ReadAt(head[:], offset)
	size, found := int64(be.Uint32(head[:])), string(head[4:])
	switch {
	case errors.Is(err, io.EOF), err == nil && size > file.Size()-offset && (found == name || found == "free"):
		return 0, errTorn
	case err == nil && (found != name || size < int64(len(head))):
		return 0, errForeign
	}
	return size, err
}

func readBox(file *io.SectionReader, offset int64, name string) ([]byte, error) {
	size, err := boxSize(file, offset, name)
	if err != nil {
		return nil, err
	} else if size > maxTableSize {
		return nil, errForeign
	}
	b := make([]byte, size)
	if _, err = file.ReadAt(b, offset); errors.Is(err, io.EOF) {
		err = errTorn
	}
	return b, err
}

// scanEnd indexes only the last fragments, however long the recording is.
func scanEnd(file *io.SectionReader) (index, error) {
	empty, err := readHeader(file)
	for window := int64(1 << 20); err == nil && window <= maxTorn; window *= 4 {
		from := max(0, file.Size()-window)
		end := make([]byte, file.Size()-from)
		_, err = file.ReadAt(end, from)
		for at := 4; at < len(end); at++ {
			i := bytes.Index(end[at:], []byte("moof"))
			if i < 0 {
				break
			}
			at += i
			x := empty
			x.size = from + int64(at) - 4
			if _ = x.addFragments(file); x.picture.end() > 0 { // or those four letters were part of a frame
				return x, nil
			}
		}
	}
	return index{}, errors.Join(err, errEmpty)
}

// add indexes the next fragment, which begins with moof (ISO/IEC 14496-12, 8.8).
// Eight hours have millions of samples, which go-mp4 takes half a minute to read.
func (x *index) add(moof []byte, fragment *io.SectionReader) {
	for name, traf := range children(moof[8:]) {
		if name != "traf" {
			continue
		}
		var usual trackDefaults
		var at int64
		for name, body := range children(traf) {
			f := fields{rest: body}
			switch f.flags = f.next(); name {
			case "tfhd":
				usual = f.trackDefaults()
			case "tfdt":
				if at = int64(f.next()); f.flags>>24 == 1 {
					at = at<<32 | int64(f.next())
				}
			case "trun":
				r := f.run(usual, at)
				within := r.offset
				at, r.offset = r.end(), x.size+within
				switch {
				case len(r.samples) == 0:
				case usual.track == x.picture.id:
					x.addPictures(r, fragment, within)
				case usual.track == x.sound.id && x.sound.rate > 0:
					x.addSound(r)
				}
			}
		}
	}
	x.size += fragment.Size()
}

// children gives the name and body of each box in b.
func children(b []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for len(b) >= 8 {
			size := int(be.Uint32(b))
			if size < 8 || size > len(b) || !yield(string(b[4:8]), b[8:size]) {
				return
			}
			b = b[size:]
		}
	}
}

// fields are the numbers of a box, whose flags say which are there. Past its end they read as zero.
type fields struct {
	flags uint32
	rest  []byte
}

func (f *fields) next() (n uint32) {
	if len(f.rest) >= 4 {
		n, f.rest = be.Uint32(f.rest), f.rest[4:]
	}
	return n
}

func (f *fields) optional(flag, otherwise uint32) uint32 {
	if f.flags&flag == 0 {
		return otherwise
	}
	return f.next()
}

type trackDefaults struct{ track, duration, size, flags uint32 }

func (f *fields) trackDefaults() trackDefaults {
	const baseOffset, entry, duration, size, flags = 0x1, 0x2, 0x8, 0x10, 0x20
	track := f.next()
	for _, skipped := range []uint32{baseOffset, baseOffset, entry} { // the offset has 64 bits
		f.optional(skipped, 0)
	}
	return trackDefaults{track, f.optional(duration, 0), f.optional(size, 0), f.optional(flags, 0)}
}

// run has its offset within the fragment.
func (f *fields) run(usual trackDefaults, at int64) run {
	const (
		offset, firstFlags, duration, size, flags, shift = 0x1, 0x4, 0x100, 0x200, 0x400, 0x800

		notKey     = 0x10000 // among a sample's flags
		maxSamples = 1 << 16
	)
	r := run{at: at, samples: make([]sample, min(f.next(), maxSamples))}
	r.offset = int64(f.optional(offset, 0))
	first := f.optional(firstFlags, usual.flags)
	for i := range r.samples {
		r.samples[i] = sample{f.optional(duration, usual.duration), f.optional(size, usual.size)}
		if own := f.optional(flags, first); i == 0 {
			r.key = own&notKey == 0
		}
		f.optional(shift, 0)
	}
	return r
}
