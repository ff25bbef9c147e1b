package video

import "math"

// lifted gives each level of brightness its lifted level, and the gain for its colour in sixteenths.
// The curve is fixed, so that tiles can be compared, and starts gently, so that black stays black.
var lifted = func() (table [256]struct{ level, gain int }) {
	curve := func(share float64) float64 { return math.Pow(share+0.004, 0.4) }
	for level := range table {
		from := float64(min(max(level, black), white)-black) / (white - black)
		to := (curve(from) - curve(0)) / (curve(1) - curve(0))
		table[level].level = black + int(math.Round(to*(white-black)))
		table[level].gain = int(16 * math.Pow((to+0.01)/(from+0.01), 0.6))
	}
	return table
}()

// brighten lifts the shadows. Colour is lifted with them, or they would turn grey.
//
//go:norace
func brighten(p planes) {
	for _, colour := range p[1:] {
		for y := range colour.H {
			luma, row := p[0].Row(2*y), colour.Row(y)
			for x, sample := range row {
				row[x] = byte(min(max(noColour+(int(sample)-noColour)*lifted[luma[2*x]].gain/16, 16), 240))
			}
		}
	}
	for y := range p[0].H {
		row := p[0].Row(y)
		for x, level := range row {
			row[x] = byte(lifted[level].level)
		}
	}
}
