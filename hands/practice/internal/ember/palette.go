package ember

import (
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/paint"
)

// Only beetles are violet, only wasps are yellow and only the next arch is
// green, so that a colour is enough to watch for any of them.
var (
	violet = paint.RGB(0x9b30f0)
	yellow = paint.RGB(0xffe012)
	green  = paint.RGB(0x2df08c)
	heart  = paint.RGB(0xf23d4f)

	ink     = paint.RGB(0x15182e)
	slate   = paint.RGB(0x3b4266)
	haze    = paint.RGB(0xb4bcd8)
	cream   = paint.RGB(0xfff6e4)
	amber   = paint.RGB(0xffb45c)
	fur     = paint.RGB(0xf26b2a)
	bark    = paint.RGB(0x4d3440)
	timber  = paint.RGB(0x94603f)
	blossom = paint.RGB(0xf9bcc6)
	pine    = paint.RGB(0x2c6b72)
	grass   = paint.RGB(0x5a9c6c)
	rock    = paint.RGB(0x2d2c4d)
)

var style = game.Style{Ink: ink, Slate: slate, Haze: haze, Cream: cream, Amber: amber}
