package standin

import "oriel/hands/video/nal"

// The contexts of H.264's clause 9.3 that a still uses. Some are the first of several, which
// neighbours choose among.
const (
	ctxIntraType, ctxLumaCoded, ctxChromaCoded, ctxModeHigh, ctxModeLow = 3, 6, 7, 9, 10
	ctxSkip, ctxIntraInPredicted, ctxIntraTypeInPredicted               = 11, 14, 17
	ctxQuantiser, ctxChromaMode, ctxHasResidue                          = 60, 64, 85
)

// firstStates are the standard's n for each context. At a quantiser of 0 its m plays no part.
var firstStates = [...]int{
	3: -15, 54, 74, 127, 104, 9: 54, 51, 33, 2, 0, 9, 17: 57, 60: 41, 64: 83, 85: 123, 115, 122, 115,
}

// rareSpans and afterRare are the standard's tables 9-44 and 9-45, by state.
var rareSpans = [63][4]uint{
	{128, 176, 208, 240}, {128, 167, 197, 227}, {128, 158, 187, 216}, {123, 150, 178, 205}, {116, 142, 169, 195}, {111, 135, 160, 185}, {105, 128, 152, 175},
	{100, 122, 144, 166}, {95, 116, 137, 158}, {90, 110, 130, 150}, {85, 104, 123, 142}, {81, 99, 117, 135}, {77, 94, 111, 128}, {73, 89, 105, 122},
	{69, 85, 100, 116}, {66, 80, 95, 110}, {62, 76, 90, 104}, {59, 72, 86, 99}, {56, 69, 81, 94}, {53, 65, 77, 89}, {51, 62, 73, 85},
	{48, 59, 69, 80}, {46, 56, 66, 76}, {43, 53, 63, 72}, {41, 50, 59, 69}, {39, 48, 56, 65}, {37, 45, 54, 62}, {35, 43, 51, 59},
	{33, 41, 48, 56}, {32, 39, 46, 53}, {30, 37, 43, 50}, {29, 35, 41, 48}, {27, 33, 39, 45}, {26, 31, 37, 43}, {24, 30, 35, 41},
	{23, 28, 33, 39}, {22, 27, 32, 37}, {21, 26, 30, 35}, {20, 24, 29, 33}, {19, 23, 27, 31}, {18, 22, 26, 30}, {17, 21, 25, 28},
	{16, 20, 23, 27}, {15, 19, 22, 25}, {14, 18, 21, 24}, {14, 17, 20, 23}, {13, 16, 19, 22}, {12, 15, 18, 21}, {12, 14, 17, 20},
	{11, 14, 16, 19}, {11, 13, 15, 18}, {10, 12, 15, 17}, {10, 12, 14, 16}, {9, 11, 13, 15}, {9, 11, 12, 14}, {8, 10, 12, 14},
	{8, 9, 11, 13}, {7, 9, 11, 12}, {7, 9, 10, 12}, {7, 8, 10, 11}, {6, 8, 9, 11}, {6, 7, 9, 10}, {6, 7, 8, 9},
}

var afterRare = [63]uint8{
	0, 0, 1, 2, 2, 4, 4, 5, 6, 7, 8, 9, 9, 11, 11, 12, 13, 13, 15, 15, 16, 16, 18, 18, 19, 19, 21, 21, 22, 22, 23, 24,
	24, 25, 26, 26, 27, 27, 28, 29, 29, 30, 30, 30, 31, 32, 32, 33, 33, 33, 34, 34, 35, 35, 35, 36, 36, 36, 37, 37, 37, 38, 38,
}

// A cabac is the arithmetic coder of one slice.
type cabac struct {
	*nal.Writer
	contexts [len(firstStates)]struct {
		state  uint8
		likely bool
	}
	low, span uint
	undecided int // bits that wait to see whether a carry comes
	begun     bool
}

// newCABAC goes on from a slice's header.
func newCABAC(slice *nal.Writer) *cabac {
	slice.Fixed(slice.Free, 0xff)
	c := &cabac{Writer: slice, span: 510}
	for i, n := range firstStates {
		n = min(max(n, 1), 126)
		c.contexts[i].state, c.contexts[i].likely = uint8(max(63-n, n-64)), n > 63
	}
	return c
}

//go:norace
func (c *cabac) code(context int, bit bool) {
	x := &c.contexts[context]
	rare := rareSpans[x.state][c.span>>6&3]
	c.span -= rare
	if bit == x.likely {
		x.state = min(x.state+1, 62)
	} else {
		c.low, c.span = c.low+c.span, rare
		x.state, x.likely = afterRare[x.state], x.likely != (x.state == 0)
	}
	c.widen()
}

// stop codes whether the arithmetic ends here, as it does before raw samples and at the end of the slice.
//
//go:norace
func (c *cabac) stop(here bool) {
	c.span -= 2
	if here {
		c.low, c.span = c.low+c.span, 2
	}
	c.widen()
	if here {
		c.put(c.low >> 9 & 1)
		c.Fixed(2, c.low>>7&3|1)
		c.Free, c.low, c.span, c.begun = 0, 0, 510, false
	}
}

//go:norace
func (c *cabac) widen() {
	for ; c.span < 256; c.low, c.span = c.low<<1, c.span<<1 {
		switch {
		case c.low < 256:
			c.put(0)
		case c.low >= 512:
			c.low -= 512
			c.put(1)
		default:
			c.low -= 256
			c.undecided++
		}
	}
}

func (c *cabac) put(bit uint) {
	if c.begun {
		c.Fixed(1, bit)
	}
	for c.begun = true; c.undecided > 0; c.undecided-- {
		c.Fixed(1, 1-bit)
	}
}
