package av

import "bytes"

// bits reads the body of a NAL unit. Past its end it gives zeros, and is short.
type bits struct {
	data  []byte
	at    int
	short bool
}

func newBits(escaped []byte) *bits {
	return &bits{data: bytes.ReplaceAll(escaped, []byte{0, 0, 3}, []byte{0, 0})}
}

func (b *bits) flag() bool {
	if b.at >= 8*len(b.data) {
		b.short = true
		return false
	}
	set := b.data[b.at/8]<<(b.at%8)&0x80 != 0
	b.at++
	return set
}

func (b *bits) fixed(width int) (value int) {
	for range width {
		value <<= 1
		if b.flag() {
			value++
		}
	}
	return value
}

func (b *bits) golomb() int {
	const longest = 30
	zeros := 0
	for ; !b.flag(); zeros++ {
		if b.short || zeros == longest {
			b.short = true
			return 0
		}
	}
	return 1<<zeros - 1 + b.fixed(zeros)
}

func (b *bits) skipGolombs(n int) {
	for ; n > 0 && !b.short; n-- {
		b.golomb()
	}
}
