package video

import (
	"image"

	"oriel/hands/internal/vector"
)

// evenBytes picks four samples of a word, each with a spare byte above it to be summed or weighted in.
const evenBytes = 0x00ff00ff00ff00ff

func sizeOf(p planes) image.Point { return image.Pt(p[0].W, p[0].H) }

// resized is a new image of that size.
func resized(src planes, size image.Point) *image.YCbCr {
	img := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio420)
	resize(planesOf(img), src)
	return img
}

// resize fills dst from src. It halves while it can, since interpolating over a longer way would skip pixels.
func resize(dst, src planes) {
	from, to := sizeOf(src), sizeOf(dst)
	half := image.Pt((from.X+1)/2, (from.Y+1)/2)
	step := interpolate
	switch {
	case to == from:
		step = copyPlane
	case to == half:
		step = halve
	case to.X <= half.X && to.Y <= half.Y:
		between := scratch.take(half)
		defer between.release()
		resize(between.planes(), src)
		resize(dst, between.planes())
		return
	}
	for i := range dst {
		step(dst[i], src[i])
	}
}

func copyPlane(dst, src plane) {
	for y := range dst.H {
		copy(dst.Row(y), src.Row(y))
	}
}

// halve averages each 2×2 samples.
func halve(dst, src plane) {
	for y := range dst.H {
		vector.Halve(dst.Row(y), src.Row(2*y), src.Row(min(2*y+1, src.H-1)))
	}
}

// pairSums adds neighbouring samples into four 16-bit sums.
func pairSums(samples uint64) uint64 { return samples&evenBytes + samples>>8&evenBytes }

// position says where the centre of sample i of n lies among m samples, in 256ths.
func position(i, n, m int) int {
	return min(max((2*i+1)*m*128/n-128, 0), (m-1)*256)
}

// interpolate scales bilinearly.
//
//go:norace
func interpolate(dst, src plane) {
	columns := make([]uint32, dst.W)
	for x := range columns {
		columns[x] = uint32(position(x, dst.W, src.W))
	}
	blended := make([]byte, src.W+1) // The extra sample is the neighbour of the last, and has no weight.
	for y := range dst.H {
		at := position(y, dst.H, src.H)
		blend(blended, src.Row(at>>8), src.Row(min(at>>8+1, src.H-1)), uint64(at&0xff))
		out := dst.Row(y)[:len(columns)]
		for x, at := range columns {
			right := int(blended[int(at>>8)+1])
			left := int(blended[at>>8])
			out[x] = byte(left + ((right-left)*int(at&0xff)+128)>>8)
		}
	}
}

// blend mixes two rows, taking weight 256ths from the lower.
//
//go:norace
func blend(out, upper, lower []byte, weight uint64) {
	const round = 0x0080008000800080
	x := 0
	for ; x+8 <= len(upper); x += 8 {
		a, b := le.Uint64(upper[x:x+8]), le.Uint64(lower[x:x+8])
		even := a&evenBytes*(256-weight) + b&evenBytes*weight + round
		odd := a>>8&evenBytes*(256-weight) + b>>8&evenBytes*weight + round
		le.PutUint64(out[x:x+8], even>>8&evenBytes|odd&^evenBytes)
	}
	for ; x < len(upper); x++ {
		out[x] = byte((uint64(upper[x])*(256-weight) + uint64(lower[x])*weight + 128) >> 8)
	}
}
