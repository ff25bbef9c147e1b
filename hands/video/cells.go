package video

import "oriel/hands/internal/vector"

// The size of Cells. The first LumaRows hold luma, and the rest hold Cb on the left and Cr on the right.
const (
	CellColumns = 80
	LumaRows    = 45
	CellRows    = LumaRows + LumaRows/2
)

// Cells are the mean levels of a frame in a fixed grid, whatever its size. Coding noise barely alters them.
type Cells [CellRows * CellColumns]uint8

// Cells measures the frame.
func (f Frame) Cells() *Cells {
	var c Cells
	p := planesOf(f.Image)
	chroma := c[LumaRows*CellColumns:]
	cellMeans(c[:], p[0], CellColumns, LumaRows)
	cellMeans(chroma, p[1], CellColumns/2, LumaRows/2)
	cellMeans(chroma[CellColumns/2:], p[2], CellColumns/2, LumaRows/2)
	return &c
}

// cellMeans reads about eight rows of each cell, however tall it is.
//
//go:norace
func cellMeans(out []uint8, p plane, columns, rows int) {
	sums := make([]uint16, p.W/8)
	if len(sums) == 0 {
		return
	}
	height := max(p.H/rows, 1)
	step := max(height/8, 1)
	width := max(len(sums)/columns, 1)
	scale := 1 << 16 / (8 * width * (height / step))
	for y := range rows {
		vector.SumEights(sums, p.Pix[y*p.H/rows*p.Stride:], step*p.Stride, height/step)
		for x, at := 0, 0; x < columns; x, at = x+1, at+len(sums)<<16/columns {
			total := 0
			for _, sum := range sums[at>>16:][:width] {
				total += int(sum)
			}
			out[y*CellColumns+x] = uint8(total * scale >> 16)
		}
	}
}
