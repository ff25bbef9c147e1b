package history

import "oriel/hands/video/nal"

// appendPCM codes a picture as raw samples, under the frame number and order of the unit that it
// stands in for, so that the console's next units can be predicted from it.
//
// The first of a segment comes behind the parameter sets, and is an IDR picture so that ffmpeg
// forgets what it decoded before. The standard wants such a picture's number to be 0, but ffmpeg
// takes any, which spares renumbering every slice that follows.
func appendPCM(stream []byte, syntax *nal.Syntax, header nal.Header, picture []byte, first bool) []byte {
	const intraSlice, noDeblocking, rawBlock, reference = 7, 1, 25, 0x60
	pps := uint(syntax.PPS+1) % 256
	slice := nal.Writer{Bytes: append(make([]byte, 0, len(picture)+len(picture)/64+64), nal.TypeSlice)}
	if first {
		stream = appendPPS(append(stream, syntax.Sets...), syntax, pps)
		slice.Bytes[0] = nal.TypeIDR
	}
	slice.Golomb(0, intraSlice, pps)
	slice.Fixed(syntax.NumberBits, header.Number)
	if first {
		slice.Golomb(0)
	}
	slice.Fixed(syntax.OrderBits, header.Order)
	slice.Golomb(header.Deltas...)
	if first {
		slice.Fixed(1, 0) // the pictures before it are still put out
	}
	if first || header.Reference {
		slice.Bytes[0] |= reference
		slice.Fixed(1, 0) // it is an ordinary short-term reference
	}
	slice.Golomb(0, noDeblocking)

	width, luma := syntax.Coded.X, syntax.Coded.X*syntax.Coded.Y
	square := func(plane []byte, stride, column, row, side int) {
		for y := range side {
			slice.Bytes = append(slice.Bytes, plane[(row*side+y)*stride+column*side:][:side]...)
		}
	}
	for block := range luma / 256 {
		column, row := block%(width/16), block/(width/16)
		slice.Golomb(rawBlock)
		slice.Free = 0
		square(picture, width, column, row, 16)
		square(picture[luma:], width/2, column, row, 8)
		square(picture[luma*5/4:], width/2, column, row, 8)
	}
	slice.Fixed(1, 1)
	return slice.AppendTo(stream)
}

// appendPPS adds a picture parameter set for CAVLC, in which raw samples need no arithmetic coder.
func appendPPS(stream []byte, syntax *nal.Syntax, id uint) []byte {
	pps := nal.Writer{Bytes: []byte{0x60 | nal.TypePPS}}
	pps.Golomb(id, uint(syntax.SPS))
	if syntax.BottomOrder {
		pps.Fixed(2, 0b0_1)
	} else {
		pps.Fixed(2, 0b0_0)
	}
	pps.Golomb(0, 0, 0)   // one slice group, and lists of one reference
	pps.Fixed(3, 0)       // no weights
	pps.Golomb(0, 0, 0)   // the default quantisers
	pps.Fixed(4, 0b100_1) // slices control the deblocking
	return pps.AppendTo(stream)
}
