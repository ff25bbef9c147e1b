// Package jpeg420 owns the encoding of video frames as baseline JPEG. It takes
// 4:2:0 planes in BT.709 limited range and writes JPEG's BT.601 full range,
// converting on the way into the transform so that colour costs no pass of its own.
// Its loops over pixels are marked go:norace, for the reason that package video gives.
package jpeg420

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// A Plane is one component's samples.
type Plane struct {
	Pix          []byte
	Stride, W, H int
}

// Row returns the samples of row y.
func (p Plane) Row(y int) []byte { return p.Pix[y*p.Stride:][:p.W] }

// An Image is luma, then Cb and Cr at half its size, rounded up.
type Image [3]Plane

// percent is how much the usual quality scale, 1 to 100, enlarges the standard's steps.
func percent(quality int) int {
	if quality < 50 {
		return 5000 / quality
	}
	return 200 - 2*quality
}

// Encode returns a JPEG of at most limit bytes: at this quality if that fits, or else somewhat under the best that does.
// The limit must leave room for the header and 12 bytes for each 16×16 pixels, which is all that the coarsest picture needs.
func Encode(img Image, quality, limit int) []byte {
	const coarsest = 100_000
	for scale := percent(quality); ; {
		out := encode(img, scale)
		if len(out) <= limit || scale == coarsest {
			return out
		}
		// Size falls about as the step grows, to the power of two thirds. Aiming low saves a try, but
		// the fall is steeper at the coarse end, so no try goes more than five times as coarse.
		coarser := min(math.Pow(1.1*float64(len(out))/float64(limit), 1.5), 5)
		scale = min(int(float64(max(scale, 4))*coarser)+1, coarsest)
	}
}

// bandUnits is the least number of 16×16 units worth a goroutine: about half a millisecond of work.
const bandUnits, maxBands = 800, 4

var coders = sync.Pool{New: func() any { return new(coder) }}

func encode(img Image, scale int) []byte {
	luma := newQuantizer(&lumaSteps, scale, 255.0/219, 16+128*219.0/255, lumaDC, lumaAC)
	colour := newQuantizer(&chromaSteps, scale, 255.0/224, 0, chromaDC, chromaAC)
	columns, rows := (img[0].W+15)/16, (img[0].H+15)/16
	wanted := min(max(columns*rows/bandUnits, 1), maxBands)
	bandRows := (rows + wanted - 1) / wanted

	bands := make([]*coder, (rows+bandRows-1)/bandRows)
	var wg sync.WaitGroup
	faults := make([]any, len(bands))
	for i := range bands {
		c := coders.Get().(*coder)
		defer coders.Put(c)
		*c = coder{buf: c.buf}
		bands[i] = c
		work := func() {
			defer func() { faults[i] = recover() }()
			c.band(img, i*bandRows, min((i+1)*bandRows, rows), luma, colour)
		}
		if i < len(bands)-1 {
			wg.Go(work)
		} else {
			work()
		}
	}
	wg.Wait()
	// A panic moves to the caller's goroutine, where it can be recovered.
	if fault := cmp.Or(faults...); fault != nil {
		panic(fault)
	}

	size := 0
	for _, c := range bands {
		size += c.at
	}
	out := appendHeader(make([]byte, 0, 700+size+size/32), img[0].W, img[0].H, columns*bandRows, luma, colour)
	for i, c := range bands {
		if i > 0 {
			out = append(out, 0xff, 0xd0+byte(i-1))
		}
		out = appendStuffed(out, c.finish())
	}
	return append(out, 0xff, 0xd9)
}

// band codes the rows of units from top up to bottom.
//
//go:norace
func (c *coder) band(img Image, top, bottom int, luma, colour *quantizer) {
	var (
		p      pair
		edge   [16 * 16]byte
		cb, cr [8]uint64
	)
	for y := top; y < bottom; y++ {
		for x := 0; x*16 < img[0].W; x++ {
			if len(c.buf)-c.at < maxUnitBytes {
				c.buf = slices.Grow(c.buf[:c.at], 16*maxUnitBytes+c.at)
				c.buf = c.buf[:cap(c.buf)]
			}
			uneven := img[1].words(x*8, y*8, &edge, &cb) | img[2].words(x*8, y*8, &edge, &cr)
			pix, stride := img[0].square(x*16, y*16, 16, &edge)
			for half := range 2 {
				var left, right uint64
				if pix := pix[half*8*stride:]; uneven == 0 && flat(pix, stride) {
					p[0] = 64 * (int64(pix[0])*both + lumaShift(int64(cb[0]), int64(cr[0])))
				} else {
					p.loadLuma(pix, stride, (*[4]uint64)(cb[half*4:]), (*[4]uint64)(cr[half*4:]))
					left, right = luma.survivors(&p)
				}
				c.block(luma, 0, &p, false, left)
				c.block(luma, 0, &p, true, right)
			}
			var blue, red uint64
			if uneven == 0 {
				p[0] = 64 * chroma(cb[0], cr[0])
			} else {
				p.loadChroma(&cb, &cr)
				blue, red = colour.survivors(&p)
			}
			c.block(colour, 1, &p, false, blue)
			c.block(colour, 2, &p, true, red)
		}
	}
}

// square returns size×size samples. Where they overhang the plane, they are built in edge from its last row and column.
func (p *Plane) square(x, y, size int, edge *[256]byte) (pix []byte, stride int) {
	if x+size <= p.W && y+size <= p.H {
		return p.Pix[y*p.Stride+x:], p.Stride
	}
	for i := range size {
		from, to := p.Row(min(y+i, p.H-1)), edge[i*size:][:size]
		for n := copy(to, from[x:]); n < size; n++ {
			to[n] = from[p.W-1]
		}
	}
	return edge[:], size
}

const everyByte = 0x0101010101010101

// words reads a block as one word a row, and returns zero if all its samples are equal.
//
//go:norace
func (p *Plane) words(x, y int, edge *[256]byte, rows *[8]uint64) (uneven uint64) {
	pix, stride := p.square(x, y, 8, edge)
	first := uint64(pix[0]) * everyByte
	for i := range rows {
		rows[i] = binary.LittleEndian.Uint64(pix[i*stride:][:8])
		uneven |= rows[i] ^ first
	}
	return uneven
}

// flat reports whether 16×8 samples are all equal.
//
//go:norace
func flat(pix []byte, stride int) bool {
	first := uint64(pix[0]) * everyByte
	for y := range 8 {
		row := pix[y*stride:][:16]
		if binary.LittleEndian.Uint64(row) != first || binary.LittleEndian.Uint64(row[8:]) != first {
			return false
		}
	}
	return true
}

// appendStuffed follows each 0xff with a zero, so that it is not read as a marker.
func appendStuffed(out, coded []byte) []byte {
	for {
		i := bytes.IndexByte(coded, 0xff)
		if i < 0 {
			return append(out, coded...)
		}
		out = append(append(out, coded[:i+1]...), 0)
		coded = coded[i+1:]
	}
}

func appendHeader(out []byte, w, h, interval int, luma, colour *quantizer) []byte {
	segment := func(marker byte, parts ...[]byte) {
		body := slices.Concat(parts...)
		out = append(binary.BigEndian.AppendUint16(append(out, 0xff, marker), uint16(len(body)+2)), body...)
	}
	out = append(out, 0xff, 0xd8)
	segment(0xe0, []byte("JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"))
	segment(0xdb, []byte{0}, luma.steps[:], []byte{1}, colour.steps[:])
	segment(0xc0, []byte{8, byte(h >> 8), byte(h), byte(w >> 8), byte(w), 3, 1, 0x22, 0, 2, 0x11, 1, 3, 0x11, 1})
	for i, q := range []*quantizer{luma, colour} {
		segment(0xc4, []byte{byte(i)}, q.dc.counts[:], q.dc.symbols, []byte{0x10 | byte(i)}, q.ac.counts[:], q.ac.symbols)
	}
	segment(0xdd, []byte{byte(interval >> 8), byte(interval)})
	segment(0xda, []byte{3, 1, 0x00, 2, 0x11, 3, 0x11, 0, 63, 0})
	return out
}
