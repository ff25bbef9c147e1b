package cue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"math"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"

	"oriel/hands/need"
)

// A paint gives the colour at a point of a 640×360 screen, whatever the resolution, or false to show what is behind.
type paint func(x, y float64) (shade, bool)

var (
	red   = shadeOf(0xd0, 0x20, 0x20)
	navy  = shadeOf(0x10, 0x18, 0x40)
	white = shadeOf(0xf8, 0xf8, 0xf8)
	coal  = shadeOf(0x10, 0x10, 0x10)
	moss  = shadeOf(0x40, 0x90, 0x30)
)

func blank(height int) *image.YCbCr {
	return image.NewYCbCr(image.Rect(0, 0, height*16/9, height), image.YCbCrSubsampleRatio420)
}

// render lays each paint over those before it.
//
//go:norace
func render(height int, layers ...paint) *image.YCbCr {
	img, scale := blank(height), 360/float64(height)
	for y := 0; y < height; y += 2 {
		for x := 0; x < img.Rect.Dx(); x += 2 {
			var cb, cr float64
			for corner := range 4 {
				px, py := x+corner%2, y+corner/2
				for i := len(layers) - 1; i >= 0; i-- {
					if s, ok := layers[i]((float64(px)+0.5)*scale, (float64(py)+0.5)*scale); ok {
						img.Y[py*img.YStride+px], cb, cr = toByte(s[0]), cb+s[1], cr+s[2]
						break
					}
				}
			}
			img.Cb[y/2*img.CStride+x/2], img.Cr[y/2*img.CStride+x/2] = toByte(cb/4), toByte(cr/4)
		}
	}
	return img
}

func plain(s shade) paint { return func(_, _ float64) (shade, bool) { return s, true } }

func block(left, top, w, h float64, s shade) paint {
	return func(x, y float64) (shade, bool) { return s, x >= left && x < left+w && y >= top && y < top+h }
}

var lands = [...]shade{shadeOf(0x80, 0xb8, 0xf0), shadeOf(0x30, 0x28, 0x30), shadeOf(0xe0, 0xc8, 0x80), shadeOf(0xf0, 0xf0, 0xf8), shadeOf(0x90, 0x50, 0x30)}

// scenery is bands of sky, cave, sand, snow and brick, all with a texture.
func scenery(scroll float64) paint {
	return func(x, y float64) (shade, bool) {
		x += scroll
		s := lands[int(x+y/3)/150%len(lands)]
		s[0] += float64((uint32(x/7)*7919+uint32(y/5)*104729)*2654435761>>28) - 8
		return s, true
	}
}

// imp is 28 wide, with an outline, two eyes and feet that move with its stride.
func imp(cx, cy float64, body shade, stride int) paint {
	return func(x, y float64) (shade, bool) {
		x, y = x-cx, y-cy
		if x < -15 || x > 15 || y < -15 || y > 16 {
			return shade{}, false
		}
		eye, r := math.Hypot(math.Abs(x+float64(stride%2))-5, y+3), math.Hypot(x, y)
		switch {
		case eye < 1.7:
			return coal, true
		case eye < 4:
			return white, true
		case r < 12.5:
			return body, true
		}
		return coal, r < 14 || y > 11 && math.Abs(math.Abs(x)-5-float64(stride%3)) < 3
	}
}

func lettering(left, top float64, text string, s shade) paint {
	ink := image.NewAlpha(image.Rect(0, 0, 8*len(text), 16))
	(&font.Drawer{Dst: ink, Src: image.Opaque, Face: inconsolata.Bold8x16, Dot: fixed.P(0, 13)}).DrawString(text)
	return func(x, y float64) (shade, bool) {
		return s, x >= left && y >= top && ink.AlphaAt(int(x-left), int(y-top)).A > 127
	}
}

func boxAt(x, y, w, h float64) Box { return Box{x / 640, y / 360, w / 640, h / 360} }

// throughH264 codes frames at half of what Remote Play gives their size, with a key frame in every eight, and decodes them.
func throughH264(t testing.TB, frames []*image.YCbCr) []*image.YCbCr {
	t.Helper()
	ffmpeg := func(input []byte, args string) []byte {
		cmd := exec.Command(need.Program(t, "ffmpeg"), strings.Fields("-loglevel error -threads 1 "+args+" pipe:1")...)
		cmd.Stdin = bytes.NewReader(input)
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("ffmpeg %s: %v", args, err)
		}
		return out
	}
	var raw []byte
	for _, f := range frames {
		raw = append(append(append(raw, f.Y...), f.Cb...), f.Cr...)
	}
	size := frames[0].Rect.Size()
	stream := ffmpeg(raw, fmt.Sprintf("-f rawvideo -pix_fmt yuv420p -r 30 -s %dx%d -i pipe:0 -c:v libx264 -preset superfast -tune zerolatency -threads 1 -g 8 -b:v %d -f h264",
		size.X, size.Y, size.X*size.Y*4))
	raw = ffmpeg(stream, "-f h264 -i pipe:0 -f rawvideo")
	decoded := make([]*image.YCbCr, len(frames))
	for i := range decoded {
		decoded[i] = blank(size.Y)
		for _, plane := range [][]byte{decoded[i].Y, decoded[i].Cb, decoded[i].Cr} {
			raw = raw[copy(plane, raw[:len(plane)]):]
		}
	}
	return decoded
}

func parse(t testing.TB, text string) Cue {
	t.Helper()
	var c Cue
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		t.Fatal(err)
	}
	return c
}

func like(t testing.TB, frame *image.YCbCr, crops ...Box) Cue {
	t.Helper()
	var patches []Patch
	for _, crop := range crops {
		patch, err := Cut(frame, Whole, crop)
		if err != nil {
			t.Fatal(err)
		}
		patches = append(patches, patch)
	}
	return Cue{Ask: Like{Patches: patches}}
}

// A rig reads armed cues on frames that come 40 ms apart.
type rig struct {
	*Reader
	now time.Time
}

func arm(t testing.TB, cues ...Cue) *rig {
	t.Helper()
	if err := CheckSet(cues); err != nil {
		t.Fatal(err)
	}
	var turns Arming
	for i := range cues {
		turns[i] = 1
	}
	r := &rig{NewReader(cues), time.Unix(1, 0)}
	r.Arm(turns)
	return r
}

func (r *rig) see(frame *image.YCbCr) []Reading {
	r.now = r.now.Add(40 * time.Millisecond)
	return r.Read(Moment{Frame: frame, Time: r.now}).Cues
}

func near(at *[2]float64, x, y, pixels float64) bool {
	return at != nil && math.Hypot(at[0]*640-x, at[1]*360-y) <= pixels
}
