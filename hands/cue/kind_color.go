package cue

import (
	"cmp"
	"image"
	"image/color"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"
)

const exampleColor = `{"box": [0.5, 0.3, 0.3, 0.4], "color": "#d02020", "above": 0.05}`

func init() { register(Color{}, exampleColor) }

// Color asks what share of the box is near one colour.
type Color struct {
	Color     string   `json:"color,omitempty" jsonschema:"#rrggbb: the share of the box near it."`
	Tolerance *float64 `json:"tolerance,omitempty" jsonschema:"Of color, 0 to 1: 0.1 (default) is 25 levels of 255."`
}

// defaultTolerance takes in coding noise and mild shading.
const defaultTolerance = 0.1

func (q Color) String() string { return "color " + q.Color }

func (q Color) check() error {
	if _, ok := parseColor(q.Color); !ok {
		return mistake("color", "%s is not a colour as #rrggbb; look with cues gives the main colours of a box", Quote(q.Color))
	}
	return within("tolerance", q.Tolerance, 0, 1)
}

// describe lets a colour be true for any real blob, however large its box is.
func (q Color) describe(box Box) Description {
	const blob = 0.0005 // This is a share of the frame.
	return Description{Color: q.Color, above: min(0.01, blob/(box[2]*box[3])), locates: true}
}

func (q Color) meter(c Cue, _ *scene) meter {
	rgb, _ := parseColor(q.Color)
	return newColorMeter(c.Area(), shadeOf(rgb.R, rgb.G, rgb.B), *cmp.Or(q.Tolerance, new(defaultTolerance)))
}

// parseColor reads #rrggbb, #rgb or a CSS name.
func parseColor(s string) (color.RGBA, bool) {
	if len(s) > MaxName { // A cue is checked at each use of its name, so a long text must cost nothing.
		return color.RGBA{}, false
	}
	s = Fold(s)
	if named, ok := colornames.Map[s]; ok {
		return named, true
	}
	s = strings.TrimPrefix(s, "#")
	if len(s) == 3 {
		s = string([]byte{s[0], s[0], s[1], s[1], s[2], s[2]})
	}
	n, err := strconv.ParseUint(s, 16, 24)
	return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 255}, err == nil && len(s) == 6
}

// colorWeights count a difference in hue for more than one in brightness, which shading brings.
var colorWeights = shade{0.8, 1.3, 1.3}

// mostSamples is about how many a colour cue reads. A larger box skips rows.
const mostSamples = 120_000

// A colorMeter gives the share of a box that is near one colour.
type colorMeter struct {
	box   Box
	far   [3][256]int32 // This is each sample's squared distance, scaled so that the tolerance is nearLimit.
	focus focus
}

const nearLimit = 1 << 10

func newColorMeter(box Box, want shade, tolerance float64) *colorMeter {
	const least = 2 // Rounding alone can move a sample by this many levels.
	m, radius := &colorMeter{box: box}, max(tolerance*255, least)
	for i := range m.far {
		for v := range m.far[i] {
			d := (float64(v) - want[i]) * colorWeights[i] / radius
			m.far[i][v] = int32(d * d * nearLimit)
		}
	}
	return m
}

//go:norace
func (m *colorMeter) measure(s *scene) measurement {
	r := m.box.pixels(s.size)
	l := levelOf(s.frame, r)
	w, h := (l.w+1)/2, (l.h+1)/2
	step, rows := 1+w*h/mostSamples, 0
	s.mask.reset(r.Min.Sub(image.Pt(0, step-1)), image.Pt(2, 2*step))
	for y := 0; y < h; y, rows = y+step, rows+1 {
		m.row(&s.mask, rows, l.y[2*y*l.yStride:][:l.w], l.cb[y*l.cStride:][:w], l.cr[y*l.cStride:][:w])
	}
	return measurement{value: float64(s.mask.cells) / float64(rows*w), at: m.focus.place(s, s.mask.blobs())}
}

// row adds the samples that are near the colour to a mask, as its row y.
//
//go:norace
func (m *colorMeter) row(to *mask, y int, luma, cb, cr []byte) {
	cr = cr[:len(cb)]
	from := -1
	for x, blue := range cb {
		if far := m.far[1][blue] + m.far[2][cr[x]]; far <= nearLimit && far+m.far[0][luma[2*x]] <= nearLimit {
			if from < 0 {
				from = x
			}
		} else if from >= 0 {
			to.add(y, from, x)
			from = -1
		}
	}
	if from >= 0 {
		to.add(y, from, len(cb))
	}
}
