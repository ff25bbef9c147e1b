// Package vector owns the innermost loops over pixels. Each has a Go version,
// which says what it does, and on amd64 and arm64 one in the vector instructions
// that every such processor has.
package vector

// lanes is how many samples the vector versions take at a time.
const lanes = 16

// Halve sets each sample of out to the mean of the 2×2 samples that it covers in two rows.
// A last odd column stands for two.
func Halve(out, upper, lower []byte) {
	lower = lower[:len(upper)]
	done := halveBlocks(out[:min(len(out), len(upper)/2)&^(lanes-1)], upper, lower)
	halve(out[done:], upper[2*done:], lower[2*done:])
}

//go:norace
func halve(out, upper, lower []byte) {
	for x := range out {
		l, r := 2*x, min(2*x+1, len(upper)-1)
		out[x] = byte((int(upper[l]) + int(upper[r]) + int(lower[l]) + int(lower[r]) + 2) / 4)
	}
}

// A Range is the colours from Low to High in each of Y, Cb and Cr.
type Range struct {
	Low, High [3]byte
	Cap       byte // A miss counts for at most this, which may be up to 85.
	Flip      byte // It is 0, or else Cap, to count Cap less the miss. Cap+1 must then be a power of two.
}

// Miss is how far a colour lies outside the range, summed over its three parts.
func (r *Range) Miss(y, cb, cr byte) int {
	miss := outside(y, r.Low[0], r.High[0]) + outside(cb, r.Low[1], r.High[1]) + outside(cr, r.Low[2], r.High[2])
	return min(miss, int(r.Cap)) ^ int(r.Flip)
}

func outside(v, low, high byte) int { return max(int(low)-int(v), int(v)-int(high), 0) }

// AddMisses adds to each sum the Miss of the colour at the same place.
func AddMisses(sums []uint16, y, cb, cr []byte, r *Range) {
	n := len(sums)
	y, cb, cr = y[:n], cb[:n], cr[:n]
	done := addMissBlocks(sums[:n&^(lanes-1)], y, cb, cr, r)
	addMisses(sums[done:], y[done:], cb[done:], cr[done:], r)
}

//go:norace
func addMisses(sums []uint16, y, cb, cr []byte, r *Range) {
	for i := range sums {
		sums[i] += uint16(r.Miss(y[i], cb[i], cr[i]))
	}
}

// Contrast is half of a less b, around 128, so that a Range can hold it.
func Contrast(a, b byte) byte { return byte((int(a) - int(b) + 256) / 2) }

// AddContrastMisses adds to each sum the Miss of the Contrast between the colour at the same place and that so far ahead of it.
func AddContrastMisses(sums []uint16, y, cb, cr []byte, ahead int, r *Range) {
	n := len(sums)
	_, _, _ = y[ahead:][:n], cb[ahead:][:n], cr[ahead:][:n]
	done := addContrastBlocks(sums[:n&^(lanes-1)], y, cb, cr, r, ahead)
	addContrastMisses(sums[done:], y[done:], cb[done:], cr[done:], ahead, r)
}

//go:norace
func addContrastMisses(sums []uint16, y, cb, cr []byte, ahead int, r *Range) {
	for i := range sums {
		sums[i] += uint16(r.Miss(Contrast(y[i], y[i+ahead]), Contrast(cb[i], cb[i+ahead]), Contrast(cr[i], cr[i+ahead])))
	}
}

// SumEights sets each sum to that of a block of samples, eight wide and rows high, along the top of pix.
// Rows lie stride apart, and there are 1 to 32.
func SumEights(sums []uint16, pix []byte, stride, rows int) {
	if len(sums) == 0 {
		return
	}
	pix = pix[:(rows-1)*stride+8*len(sums)]
	done := sumEightBlocks(sums[:len(sums)&^1], pix, stride, rows)
	sumEights(sums[done:], pix[8*done:], stride, rows)
}

//go:norace
func sumEights(sums []uint16, pix []byte, stride, rows int) {
	for i := range sums {
		sums[i] = 0
		for y := range rows {
			for _, sample := range pix[y*stride+8*i:][:8] {
				sums[i] += uint16(sample)
			}
		}
	}
}
