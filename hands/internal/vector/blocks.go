//go:build amd64 || arm64

package vector

// Each of these fills its first argument, whose length suits it, and returns that length.

//go:noescape
func halveBlocks(out, upper, lower []byte) int

//go:noescape
func addMissBlocks(sums []uint16, y, cb, cr []byte, r *Range) int

//go:noescape
func addContrastBlocks(sums []uint16, y, cb, cr []byte, r *Range, ahead int) int

//go:noescape
func sumEightBlocks(sums []uint16, pix []byte, stride, rows int) int
