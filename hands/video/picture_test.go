package video

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// jpegColour takes a frame's colour to JPEG's by way of RGB, from the two standards' definitions.
func jpegColour(c color.YCbCr) [3]float64 {
	y, cb, cr := (float64(c.Y)-16)/219, (float64(c.Cb)-128)/224, (float64(c.Cr)-128)/224
	r, b := y+1.5748*cr, y+1.8556*cb
	g := (y - 0.2126*r - 0.0722*b) / 0.7152
	y = 0.299*r + 0.587*g + 0.114*b
	level := func(v float64) float64 { return min(max(v, 0), 255) }
	return [3]float64{level(255 * y), level(128 + 255*(b-y)/1.772), level(128 + 255*(r-y)/1.402)}
}

// psnr compares a JPEG with the part of a frame that starts at corner, in decibels.
func psnr(t *testing.T, data []byte, frame *image.YCbCr, corner image.Point) float64 {
	t.Helper()
	got, sum := decodeJPEG(t, data), 0.0
	for y := range got.Rect.Dy() {
		for x := range got.Rect.Dx() {
			c, want := got.YCbCrAt(x, y), jpegColour(frame.YCbCrAt(corner.X+x, corner.Y+y))
			for i, level := range [3]byte{c.Y, c.Cb, c.Cr} {
				sum += (float64(level) - want[i]) * (float64(level) - want[i])
			}
		}
	}
	return 10 * math.Log10(255*255*3*float64(got.Rect.Dx()*got.Rect.Dy())/sum)
}

func mustEncode(t *testing.T, img *image.YCbCr, v View) Picture {
	t.Helper()
	p, err := Encode(img, v)
	if err != nil {
		t.Fatal(err)
	}
	if c, err := jpeg.DecodeConfig(bytes.NewReader(p.JPEG)); err != nil || c.Width != p.Width || c.Height != p.Height {
		t.Fatalf("said %d×%d, but the header says %d×%d (%v)", p.Width, p.Height, c.Width, c.Height, err)
	}
	return p
}

func TestConsoleColoursComeOutRight(t *testing.T) {
	for want, c := range map[color.RGBA]color.YCbCr{
		{0, 0, 0, 255}: {16, 128, 128}, {255, 255, 255, 255}: {235, 128, 128}, {128, 128, 128, 255}: {126, 128, 128},
		{255, 0, 0, 255}: {63, 102, 240}, {0, 255, 0, 255}: {173, 42, 26}, {0, 0, 255, 255}: {32, 240, 118},
	} {
		img := blank(32, 32, c.Y)
		fill(img.Cb, c.Cb)
		fill(img.Cr, c.Cr)
		look := mustEncode(t, img, View{}).JPEG
		small, err := Thumbnail(look)
		if err != nil {
			t.Fatal(err)
		}
		for _, data := range [][]byte{look, small} {
			got := color.RGBAModel.Convert(decodeJPEG(t, data).At(9, 9)).(color.RGBA)
			if max(distance(got.R, want.R), distance(got.G, want.G), distance(got.B, want.B)) > 4 {
				t.Errorf("%v came out as %v, want %v", c, got, want)
			}
		}
	}
}

func TestEveryPixelSurvivesAtOddSizes(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {2, 3}, {15, 17}, {16, 16}, {33, 9}, {127, 65}, {1999, 209}} {
		img := noise(size.X, size.Y)
		if size.X > 1000 { // in several restart intervals, and within maxBytes
			img = waves(size.X, size.Y)
		}
		if db := psnr(t, mustEncode(t, img, View{Crop: &[4]float64{0, 0, 1, 1}, Quality: 100}).JPEG, img, image.Point{}); db < 50 {
			t.Errorf("%v: %.1f dB", size, db)
		}
	}
}

func TestStarkestPatternsDoNotOverflow(t *testing.T) {
	img := blank(128, 128, 0)
	for _, p := range planesOf(img) {
		for y := range p.H {
			for x := range p.W { // each block is the sign of one cosine of the transform
				u, v := float64(x/8%8*(x%8*2+1)), float64(y/8%8*(y%8*2+1))
				if math.Cos(u*math.Pi/16)*math.Cos(v*math.Pi/16) > 0 {
					p.Row(y)[x] = 255
				}
			}
		}
	}
	for quality, least := range map[int]float64{100: 40, 80: 25, 1: 10} {
		if db := psnr(t, mustEncode(t, img, View{Quality: quality}).JPEG, img, image.Point{}); db < least {
			t.Errorf("quality %d: %.1f dB", quality, db)
		}
	}
}

func TestScalingKeepsThePicture(t *testing.T) {
	img := waves(642, 362)
	for _, width := range []int{100, 213, 321, 500, 700} {
		p := mustEncode(t, img, View{Width: width, Quality: 95})
		if db := psnr(t, p.JPEG, waves(p.Width, p.Height), image.Point{}); p.Width != width || db < 44 {
			t.Errorf("width %d: got %d wide at %.1f dB", width, p.Width, db)
		}
	}
}

func TestShrinkingAveragesFineDetail(t *testing.T) {
	img := blank(640, 64, black)
	for x := 0; x < 640; x += 2 {
		paint(img, x, 0, 1, 64, white)
	}
	for x, level := range decodeJPEG(t, mustEncode(t, img, View{Width: 130}).JPEG).Y[:130] {
		if distance(level, 128) > 3 {
			t.Fatalf("stripes became %d at %d, want an even grey", level, x)
		}
	}
}

func TestCropsAreAtSourceResolution(t *testing.T) {
	img := noise(1280, 720)
	for crop, want := range map[[4]float64]image.Rectangle{
		{0.5, 0.25, 0.1, 0.1}:        image.Rect(640, 180, 768, 252),
		{0.9, 0.9, 0.11, 0.11}:       image.Rect(1152, 648, 1280, 720),
		{0.0024, 0, 0.0039, 0.01}:    image.Rect(2, 0, 8, 7),
		{0, 0, 1e-9, 1e-9}:           image.Rect(0, 0, 1, 1),
		{0.9999, 0.9999, 1e-4, 1e-4}: image.Rect(1278, 718, 1280, 720),
	} {
		p := mustEncode(t, img, View{Crop: &crop, Quality: 100})
		if db := psnr(t, p.JPEG, img, want.Min); image.Pt(p.Width, p.Height) != want.Size() || db < 50 {
			t.Errorf("%v: %d×%d at %.1f dB, want %v", crop, p.Width, p.Height, db, want)
		}
	}
}

func TestPicturesStayWithinTheirLimits(t *testing.T) {
	stark := noise(640, 360)
	for _, p := range planesOf(stark) {
		for i := range p.Pix {
			p.Pix[i] = p.Pix[i] >> 7 * 255
		}
	}
	for name, c := range map[string]struct {
		img          *image.YCbCr
		view         View
		w, h, within int
	}{
		"noise":         {noise(1280, 720), View{}, 640, 360, 60_000},
		"stark noise":   {stark, View{}, 640, 360, 60_000},
		"upright noise": {noise(640, 1136), View{}, 640, 1136, 60_000},
		"best quality":  {noise(1280, 720), View{Width: 1280, Quality: 100}, 1280, 720, 700_000},
		"small frame":   {stark.SubImage(image.Rect(0, 0, 320, 180)).(*image.YCbCr), View{}, 320, 180, 60_000},
		"tall sliver":   {stark, View{Width: 2000, Crop: &[4]float64{0, 0, 0.01, 1}}, 33, 1980, 60_000},
		"wide frame":    {blank(3840, 16, 99), View{Crop: &[4]float64{0, 0, 1, 1}}, 2000, 8, 60_000},
	} {
		p := mustEncode(t, c.img, c.view)
		if p.Width != c.w || p.Height != c.h || len(p.JPEG) > c.within {
			t.Errorf("%s: %d×%d in %d bytes, want %d×%d within %d", name, p.Width, p.Height, len(p.JPEG), c.w, c.h, c.within)
		}
		if strings.Contains(name, "noise") && len(p.JPEG) < c.within/2 {
			t.Errorf("%s: only %d bytes, so more quality was given up than the limit asks", name, len(p.JPEG))
		}
	}
}

func TestBadViewsNameTheirField(t *testing.T) {
	for field, views := range map[string][]View{
		"width":   {{Width: -1}, {Width: 15}, {Width: 2001}},
		"quality": {{Quality: -1}, {Quality: 101}},
		"crop": {
			{Crop: &[4]float64{}}, {Crop: &[4]float64{100, 100, 200, 50}}, {Crop: &[4]float64{0.5, 0, 0.6, 1}},
			{Crop: &[4]float64{-0.1, 0, 1, 1}}, {Crop: &[4]float64{0, math.NaN(), 1, 1}}, {Crop: &[4]float64{0, 1, 1, 0.001}},
		},
	} {
		for _, v := range views {
			if _, err := Encode(blank(16, 16, 0), v); err == nil || !strings.HasPrefix(err.Error(), field) {
				t.Errorf("%+v: got %v, want an error about %s", v, err, field)
			}
		}
	}
	if err := errors.Join(View{Width: 16, Quality: 1}.Check(), View{Width: 2000, Quality: 100}.Check()); err != nil {
		t.Error(err)
	}
}

func tile(frames []*image.YCbCr, labels []string, v View) (Picture, error) {
	var tiles []Tile
	for i, frame := range frames {
		tiles = append(tiles, Tile{Image: frame, Label: labels[i], Overlay: Overlay{Grid: v.Crop != nil}})
	}
	return Tiles(tiles, v)
}

func TestTilesAreInOrderUnderTheirLabels(t *testing.T) {
	var frames []*image.YCbCr
	for n, want := range []image.Point{{640, 378}, {640, 756}, {1282, 756}, {1282, 756}, {1282, 516}, {1282, 516}} {
		frames = append(frames, blank(64, 36, byte(40+30*n)))
		p, err := tile(frames, strings.Split("0 ms,120 ms,240 ms,360 ms,480 ms,600 ms", ",")[:n+1], View{})
		if err != nil || image.Pt(p.Width, p.Height) != want {
			t.Fatalf("%d moments: %d×%d (%v), want %v", n+1, p.Width, p.Height, err, want)
		}
		if n != 4 {
			continue
		}
		got := decodeJPEG(t, p.JPEG)
		for i, frame := range append(frames, blank(2, 2, black)) {
			x, y := i%3*428, i/3*258
			if level := got.YCbCrAt(x+200, y+130).Y; math.Abs(float64(level)-jpegColour(frame.YCbCrAt(0, 0))[0]) > 2 {
				t.Errorf("tile %d has level %d", i, level)
			}
			label := Frame{Image: got.SubImage(image.Rect(x, y+2, x+60, y+14)).(*image.YCbCr)}
			if label.Black() != (i == 5) {
				t.Errorf("tile %d: label missing or misplaced", i)
			}
		}
	}
	if _, err := Tiles(slices.Repeat([]Tile{{Image: frames[0]}}, MaxTiles+1), View{}); err == nil {
		t.Error("too many tiles were accepted")
	}
	for _, v := range []View{{Width: 16}, {Width: 333}, {Width: 2000, Crop: &[4]float64{0, 0, 0.01, 1}}} {
		if p, err := tile(frames, make([]string, 6), v); err != nil || p.Width > max(v.Width, 3*320) || p.Height > 2000 {
			t.Errorf("%+v: %d×%d (%v)", v, p.Width, p.Height, err)
		}
	}
}

func TestThumbnail(t *testing.T) {
	small, err := Thumbnail(mustEncode(t, waves(1280, 720), View{Width: 1280}).JPEG)
	if err != nil {
		t.Fatal(err)
	}
	if size, db := decodeJPEG(t, small).Rect.Size(), psnr(t, small, waves(640, 360), image.Point{}); size != image.Pt(640, 360) || db < 40 {
		t.Errorf("%v at %.1f dB", size, db)
	}
	busy := mustEncode(t, noise(640, 640), View{}).JPEG
	if small, err := Thumbnail(busy); err != nil || len(small) > thumbnailBytes {
		t.Errorf("noise: %d bytes (%v)", len(small), err)
	}
	for _, bad := range [][]byte{nil, []byte("not a picture"), busy[:len(busy)/2]} {
		if _, err := Thumbnail(bad); err == nil {
			t.Errorf("%d bad bytes were accepted", len(bad))
		}
	}
}

func TestBlack(t *testing.T) {
	f := Frame{Image: blank(640, 360, 19)}
	if !f.Black() {
		t.Error("a dark frame is not black")
	}
	if paint(f.Image, 600, 340, 12, 12, 90); f.Black() {
		t.Error("a frame with a loading spinner is black")
	}
}

func TestLatestKeepsItsOwnCopyAndEncodesOnce(t *testing.T) {
	var latest Latest
	if _, err := latest.Look(View{}); !errors.Is(err, ErrNoFrame) {
		t.Fatalf("before a frame: %v", err)
	}
	f := Frame{Image: blank(64, 36, black), Arrived: time.Unix(7, 0), Damaged: true}
	latest.Put(f)
	fill(f.Image.Y, white)
	first, _ := latest.Look(View{Crop: &[4]float64{0, 0, 1, 0.5}})
	again, _ := latest.Look(View{Crop: &[4]float64{0, 0, 1, 0.5}})
	whole, _ := latest.Look(View{})
	if !first.Black || first.Arrived != f.Arrived || &first.JPEG[0] != &again.JPEG[0] || whole.Height != 36 {
		t.Errorf("got %+v, then %+v", first, whole)
	}
	latest.Put(f)
	if next, _ := latest.Look(View{}); next.Black {
		t.Error("a look showed the frame before")
	}
}

func TestLooksAreNeverTornByNewFrames(t *testing.T) {
	var (
		latest  Latest
		frames  freeList
		lookers sync.WaitGroup
	)
	put := func(level byte) {
		b := frames.take(image.Pt(160, 96))
		defer b.release()
		fill(b.pix, noColour)
		fill(b.image.Y, level)
		latest.Put(Frame{Image: &b.image, Arrived: time.Unix(int64(level), 0), shared: b})
	}
	put(black)
	for range 3 {
		lookers.Go(func() {
			for range 30 {
				shot, _ := latest.Look(View{Width: 100})
				if db := psnr(t, shot.JPEG, blank(100, 60, byte(shot.Arrived.Unix())), image.Point{}); db < 45 {
					t.Errorf("a look at frame %d shows another: %.1f dB", shot.Arrived.Unix(), db)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { lookers.Wait(); close(done) }()
	for level := byte(0); ; level += 37 {
		select {
		case <-done:
			return
		default:
			put(level)
		}
	}
}
