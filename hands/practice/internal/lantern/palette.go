package lantern

import (
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/paint"
)

// Only the hero is red and only the next thing to reach is mint, so that either
// can be found at a glance, even in a small, lossy picture.
var (
	red  = paint.RGB(0xe8443f)
	mint = paint.RGB(0x62f5c4)

	ink    = paint.RGB(0x12132b)
	night  = paint.RGB(0x1d2148)
	slate  = paint.RGB(0x3b4072)
	stone  = paint.RGB(0x565a8a)
	haze   = paint.RGB(0xb4b5dc)
	cream  = paint.RGB(0xfff3d6)
	amber  = paint.RGB(0xffc457)
	brass  = paint.RGB(0xb98d4e)
	timber = paint.RGB(0x6a5358)
	bark   = paint.RGB(0x3c2f42)
	pine   = paint.RGB(0x172c3c)
	moss   = paint.RGB(0x27464a)
	leaf   = paint.RGB(0x3a5f57)
	water  = paint.RGB(0x2a3f7c)
	lilac  = paint.RGB(0x9d8fd6)
)

var style = game.Style{Ink: ink, Slate: slate, Haze: haze, Cream: cream, Amber: amber}
