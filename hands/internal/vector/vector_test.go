package vector

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// samples are mostly extremes, where a sum would overflow.
func samples(random *rand.Rand, n int) []byte {
	pix := make([]byte, n+1)[1:] // unaligned
	for i := range pix {
		pix[i] = []byte{0, 255, 255, byte(random.Uint32()), byte(random.Uint32())}[random.IntN(5)]
	}
	return pix
}

func TestVectorCodeEqualsGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 300 {
		upper, lower := samples(random, n), samples(random, n)
		got, want := make([]byte, (n+1)/2), make([]byte, (n+1)/2)
		Halve(got, upper, lower)
		halve(want, upper, lower)
		if !slices.Equal(got, want) {
			t.Fatalf("Halve of %d: %v, want %v", n, got, want)
		}

		r := Range{Cap: []byte{15, 63, 85}[n%3], Flip: []byte{15, 0, 0}[n%3]}
		for i := range r.Low {
			a, b := byte(random.Uint32()), byte(random.Uint32())
			r.Low[i], r.High[i] = min(a, b), max(a, b)
		}
		cr, sums, wantSums := samples(random, n), slices.Repeat([]uint16{250}, n), slices.Repeat([]uint16{250}, n)
		AddMisses(sums, upper, lower, cr, &r)
		addMisses(wantSums, upper, lower, cr, &r)
		if !slices.Equal(sums, wantSums) {
			t.Fatalf("AddMisses of %d with %+v: %v, want %v", n, r, sums, wantSums)
		}

		ahead := n % 37
		y, cb, cr := samples(random, n+ahead), samples(random, n+ahead), samples(random, n+ahead)
		AddContrastMisses(sums, y, cb, cr, ahead, &r)
		addContrastMisses(wantSums, y, cb, cr, ahead, &r)
		if !slices.Equal(sums, wantSums) {
			t.Fatalf("AddContrastMisses of %d with %+v: %v, want %v", n, r, sums, wantSums)
		}

		rows, stride := 1+n%32, 8*n+n%5
		pix := samples(random, (rows-1)*stride+8*n)
		SumEights(sums, pix, stride, rows)
		sumEights(wantSums, pix, stride, rows)
		if !slices.Equal(sums, wantSums) {
			t.Fatalf("SumEights of %d by %d: %v, want %v", n, rows, sums, wantSums)
		}
	}
}
