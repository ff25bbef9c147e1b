package standin

import (
	"bytes"
	"math/rand/v2"

	"oriel/hands/remoteplay/internal/message"
	"oriel/hands/video/nal"
)

// A still writes H.264 of a grey picture directly. It reaches the bitrate with blocks of raw
// samples, in places that no two frames share. A key frame predicts the other blocks from their
// neighbours, and the frames after it skip them.
type still struct {
	format
	salt   uint16 // makes this stream differ from the last one
	frames uint

	// What the next frame is to be.
	intra bool
	back  uint // how far back its reference is, if not the frame before

	marked func() bool // nil for no mark
	mark   []byte      // the mark's samples in the frame before; nil if it has none
}

const (
	references      = 9 // as a console keeps
	frameNumberBits = 7
	rawSize         = 384 // bytes of a block's samples

	// A key frame is as large as keyShare others, and at any quality has more slices than some
	// libraries take.
	keyShare, leastKeySize = 4, 100_000
)

var rawGrey, rawLit, rawDark = rawBlock(128), rawBlock(markLuma(true)), rawBlock(markLuma(false))

func newNAL(header byte) *nal.Writer {
	return &nal.Writer{Bytes: append(make([]byte, 0, 2*SliceSize), header)}
}

func rawBlock(luma byte) []byte {
	return append(bytes.Repeat([]byte{luma}, 256), bytes.Repeat([]byte{128}, rawSize-256)...)
}

// referBack reports whether the next frame can be predicted from one so far back.
func (s *still) referBack(frames uint) bool {
	if frames > min(references, s.frames) {
		return false
	}
	s.back, s.mark = frames, nil
	return true
}

func (f format) blocks() (across, down int) { return (f.width + 15) / 16, (f.height + 15) / 16 }

// stillHeader has the fields of a captured header.
func stillHeader(f format) []byte {
	across, down := f.blocks()
	sps := newNAL(0x67)
	sps.Fixed(24, 77<<16|0x40<<8|50)                // Main, level 5
	sps.Golomb(0, frameNumberBits-4, 2, references) // id; frame numbers; pictures in decoding order
	sps.Fixed(1, 0)
	sps.Golomb(uint(across-1), uint(down-1))
	sps.Fixed(3, 0b111) // frames only, direct 8x8, cropped
	sps.Golomb(0, uint(16*across-f.width)/2, 0, uint(16*down-f.height)/2)
	sps.Fixed(11, 0b1_1_00000001_0) // square pixels
	sps.Fixed(6, 0b1_101_0_1)       // limited range
	sps.Fixed(24, 0x010101)         // BT.709
	sps.Fixed(2, 0b0_1)             // timing
	sps.Fixed(32, 2002)
	sps.Fixed(32, uint(4000*f.fps))
	sps.Fixed(6, 0b1_000_1_0)
	sps.Golomb(2, 1, 14, 14, 0, references) // limits; no reordering
	sps.Fixed(1, 1)

	pps := newNAL(0x68)
	pps.Golomb(0, 0)
	pps.Fixed(2, 0b1_0) // CABAC
	pps.Golomb(0, 0, 0)
	pps.Fixed(3, 0)
	pps.Golomb(0, 0, 0)
	pps.Fixed(4, 0b100_1) // slices control the deblocking
	return pps.AppendTo(sps.AppendTo(nil))
}

func (s *still) next() (frame []byte, _ error) {
	s.intra = s.intra || s.frames == 0
	luck := rand.New(rand.NewPCG(uint64(s.salt), uint64(s.frames)))
	blocks := s.plan(luck)
	for at := 0; at < len(blocks); {
		slice, first := newCABAC(s.sliceHeader(at)), at
		for limit, last := SliceSize-luck.IntN(rawSize), false; !last; {
			s.writeBlock(slice, blocks, first, at)
			at++
			last = len(slice.Bytes) > limit || at == len(blocks)
			slice.stop(last)
		}
		frame = slice.AppendTo(frame)
	}
	s.frames, s.intra, s.back = s.frames+1, false, 0
	return frame, nil
}

// plan gives the samples of each block that is to be raw.
func (s *still) plan(luck *rand.Rand) [][]byte {
	across, down := s.blocks()
	blocks, mean := make([][]byte, across*down), message.Bitrates[s.height]*1000/8/s.fps
	size := mean/2 + luck.IntN(mean)
	if s.intra {
		size, s.mark = max(keyShare*mean, leastKeySize), nil
	}
	for raw := size / rawSize; raw > 0; {
		if at := luck.IntN(len(blocks)); blocks[at] == nil {
			blocks[at], raw = rawGrey, raw-1
		}
	}
	if s.marked == nil || s.intra {
		return blocks
	}
	before, side := s.mark, MarkSide/16
	s.mark = rawDark
	if s.marked() {
		s.mark = rawLit
	}
	for i := range side * side {
		if at := i/side*across + i%side; blocks[at] != nil || !bytes.Equal(s.mark, before) {
			blocks[at] = s.mark
		}
	}
	return blocks
}

func (s *still) sliceHeader(first int) *nal.Writer {
	const predicted, intra, toQuantiser0, noDeblocking = 5, 7, 52, 1
	header, kind := byte(0x41), uint(predicted)
	if s.frames == 0 {
		header = 0x65
	}
	if s.intra {
		kind = intra
	}
	slice := newNAL(header)
	slice.Golomb(uint(first), kind, 0)
	slice.Fixed(frameNumberBits, s.frames)
	switch {
	case s.frames == 0:
		slice.Golomb(uint(s.salt % 2))
		slice.Fixed(1, 0)
	case s.intra:
	case s.back > 0:
		slice.Fixed(2, 1)
		slice.Golomb(0, s.back-1, 3) // the list starts so many frames back; no other change to it
	default:
		slice.Fixed(2, 0)
	}
	slice.Fixed(1, 0)
	if !s.intra {
		slice.Golomb(0) // the first set of contexts
	}
	slice.Golomb(toQuantiser0, noDeblocking)
	return slice
}

// writeBlock chooses contexts by the blocks to the left and above, as far as those are in the slice.
//
//go:norace
func (s *still) writeBlock(slice *cabac, blocks [][]byte, first, at int) {
	across, _ := s.blocks()
	var present, raw, residue int
	for i, neighbour := range [...]int{at - 1, at - across} {
		switch {
		case neighbour < first || i == 0 && at%across == 0:
			residue += 1 << i
		case blocks[neighbour] != nil:
			present, raw, residue = present+1, raw+1, residue+1<<i
		default:
			present++
		}
	}
	samples := blocks[at]
	if s.intra {
		slice.code(ctxIntraType+present, true)
	} else {
		slice.code(ctxSkip+raw, samples == nil)
		if samples == nil {
			return
		}
		slice.code(ctxIntraInPredicted, true)
		slice.code(ctxIntraTypeInPredicted, true)
	}
	slice.stop(samples != nil)
	if samples != nil {
		slice.Bytes = append(slice.Bytes, samples...)
		return
	}
	for _, context := range [...]int{ctxLumaCoded, ctxChromaCoded, ctxModeHigh, ctxModeLow, ctxChromaMode, ctxQuantiser, ctxHasResidue + residue} {
		slice.code(context, context == ctxModeHigh) // 16x16 DC prediction, and nothing to add to it
	}
}

func (*still) close() {}
