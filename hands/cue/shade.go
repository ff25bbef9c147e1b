package cue

import (
	"image/color"
	"math"
)

// A shade is a colour as video carries it: Y, Cb and Cr, in BT.709's limited range.
type shade [3]float64

func shadeOf(r, g, b uint8) shade { return light{float64(r), float64(g), float64(b)}.shade() }

// A light is a colour as a game draws it: red, green and blue, from 0 to 255.
type light [3]float64

func (l light) shade() shade {
	y := 0.2126*l[0] + 0.7152*l[1] + 0.0722*l[2]
	return shade{16 + y*(219.0/255), 128 + (l[2]-y)*(224/1.8556/255), 128 + (l[0]-y)*(224/1.5748/255)}
}

func (s shade) light() light {
	y, cb, cr := (s[0]-16)*(255.0/219), (s[1]-128)*(255.0/224), (s[2]-128)*(255.0/224)
	return light{y + 1.5748*cr, y - 0.1873*cb - 0.4681*cr, y + 1.8556*cb}
}

func (s shade) rgb() color.NRGBA {
	l := s.light()
	return color.NRGBA{toByte(l[0]), toByte(l[1]), toByte(l[2]), 255}
}

func (s shade) distance(other shade) float64 {
	return math.Abs(s[0]-other[0]) + math.Abs(s[1]-other[1]) + math.Abs(s[2]-other[2])
}

func (s shade) plus(o shade) shade    { return shade{s[0] + o[0], s[1] + o[1], s[2] + o[2]} }
func (s shade) minus(o shade) shade   { return shade{s[0] - o[0], s[1] - o[1], s[2] - o[2]} }
func (s shade) times(k float64) shade { return shade{s[0] * k, s[1] * k, s[2] * k} }
func (s shade) dot(o shade) float64   { return s[0]*o[0] + s[1]*o[1] + s[2]*o[2] }
func (s shade) length() float64       { return math.Sqrt(s.dot(s)) }

func toByte(v float64) byte { return byte(min(max(int(v+0.5), 0), 255)) }

// sharp plays down the hue, which video blurs.
func (s shade) sharp() shade { return shade{s[0], 0.4 * s[1], 0.4 * s[2]} }

// hue is how far a colour is from grey.
func (s shade) hue() float64 { return math.Abs(s[1]-128) + math.Abs(s[2]-128) }
