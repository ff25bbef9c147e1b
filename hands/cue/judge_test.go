package cue

import (
	"image"
	"math"
	"slices"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

var (
	slate = shadeOf(0x50, 0x68, 0x80)
	blue  = shadeOf(0x20, 0x60, 0xc0)
)

// A symbol says whether a point, measured from its middle, is ink.
type symbol func(x, y float64) bool

func cross(x, y float64) bool  { return math.Abs(x) < 6 && math.Abs(math.Abs(x)-math.Abs(y)) < 1.1 }
func circle(x, y float64) bool { return math.Abs(math.Hypot(x, y)-6) < 0.8 }
func square(x, y float64) bool { return math.Abs(max(math.Abs(x), math.Abs(y))-5.4) < 0.8 }
func delta(x, y float64) bool  { return math.Abs(max(y, 0.87*math.Abs(x)-y/2)-3.6) < 0.8 }
func left(x, y float64) bool   { return max(x, 0.87*math.Abs(y)-x/2) < 4 }
func right(x, y float64) bool  { return left(-x, y) }

// label is text in a real font, 14 high.
func label(t *testing.T, text string) symbol {
	const scale = 4
	bold, err := opentype.Parse(gobold.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(bold, &opentype.FaceOptions{Size: 14 * scale, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	ink := image.NewAlpha(image.Rect(-30*scale, -12*scale, 30*scale, 12*scale))
	(&font.Drawer{Dst: ink, Src: image.Opaque, Face: face, Dot: fixed.Point26_6{X: -font.MeasureString(face, text) / 2, Y: fixed.I(5 * scale)}}).DrawString(text)
	return func(x, y float64) bool {
		return ink.AlphaAt(int(math.Floor(x*scale)), int(math.Floor(y*scale))).A > 127
	}
}

// A button is a symbol on a disc, or on a bar with round ends that is so much wider.
type button struct {
	symbol    symbol
	wider     float64
	fill, ink shade
}

func (b button) at(cx, cy float64) paint {
	return func(x, y float64) (shade, bool) {
		x, y = x-cx, y-cy
		if y < -12 || y > 12 || math.Hypot(max(math.Abs(x)-b.wider/2, 0), y) > 12 {
			return shade{}, false
		}
		if b.symbol(x, y) {
			return b.ink, true
		}
		return b.fill, true
	}
}

// grid shows things in rows of cells 80 by 40, each at another fraction of a pixel.
func grid(rows [][]button) paint {
	return func(x, y float64) (shade, bool) {
		row, column := int(y/40), int(x/80)
		if row >= len(rows) || column >= len(rows[row]) {
			return shade{}, false
		}
		return rows[row][column].at(cell(row, column))(x, y)
	}
}

func cell(row, column int) (x, y float64) {
	return 40 + float64(column)*80.43 + float64(row)*0.7, 20 + float64(row)*40.3 + float64(column)*0.37
}

func smooth(p paint) paint {
	return func(x, y float64) (sum shade, _ bool) {
		for i := range 4 {
			s, ok := p(x+float64(i%2)/2-0.25, y+float64(i/2)/2-0.25)
			if !ok {
				s = slate
			}
			sum = sum.plus(s.times(0.25))
		}
		return sum, true
	}
}

func washed(p paint, with shade, strength float64) paint {
	return func(x, y float64) (shade, bool) {
		s, ok := p(x, y)
		return s.plus(with.minus(s).times(strength)), ok
	}
}

func mirrored(p paint, about float64) paint {
	return func(x, y float64) (shade, bool) { return p(2*about-x, y) }
}

func TestWhatDiffersInsideASharedOutlineDecides(t *testing.T) {
	t.Parallel()
	// Each row has a button, its twin, and then others that must not pass for it.
	row := func(wider float64, fill shade, symbols ...symbol) (buttons []button) {
		for _, s := range slices.Insert(symbols, 0, symbols[0]) {
			buttons = append(buttons, button{s, wider, fill, white})
		}
		dull := func(s shade) shade { return shade{60 + s[0]/3, 128, 128} }
		return append(buttons, button{symbols[0], wider, dull(fill), dull(white)}, button{symbols[0], wider, fill, shade{130, 128, 128}})
	}
	rows := [][]button{
		row(0, coal, cross, circle, square, delta), row(0, coal, circle, square, cross), row(0, coal, left, right),
		row(30, blue, label(t, "YES"), label(t, "NO")), row(36, navy, label(t, "Save"), label(t, "Load"), label(t, "Same")),
		row(10, coal, label(t, "L1"), label(t, "R1"), label(t, "L2")), row(0, blue, label(t, "3"), label(t, "8"), label(t, "5")),
		row(44, blue, label(t, "Slot 1"), label(t, "Slot 2")), row(0, coal, label(t, "b"), label(t, "d")),
	}
	frames := map[int]*image.YCbCr{}
	for height, sheet := range map[int]paint{360: smooth(grid(rows)), 720: grid(rows), 1080: grid(rows)} {
		frames[height] = throughH264(t, []*image.YCbCr{render(height, plain(slate), sheet)})[0]
	}
	for _, heights := range [][2]int{{360, 360}, {720, 720}, {1080, 1080}, {720, 360}} {
		for i, buttons := range rows {
			for _, room := range []float64{0, 4} {
				x, y := cell(i, 0)
				w, h := 24+buttons[0].wider+2*room, 24+2*room
				c := like(t, frames[heights[0]], boxAt(x-w/2, y-h/2, w, h))
				// A box from the twin on holds them all, and one from the next on holds only the others.
				all, others := c, c
				all.Box, others.Box = new(boxAt(80, float64(i)*40, 560, 40)), new(boxAt(160, float64(i)*40, 480, 40))
				got := arm(t, all, others).see(frames[heights[1]])
				if x, y = cell(i, 1); !got[0].True || !near(got[0].At, x, y, 1.5) || got[1].True {
					t.Errorf("%v, row %d, room %v: its twin is %v at %v, and another %v at %v", heights, i, room, got[0].Value, got[0].At, got[1].Value, got[1].At)
				}
			}
		}
	}
}

func TestATightPatchIsFoundAmongLookAlikesAtAnyParity(t *testing.T) {
	t.Parallel()
	rows := make([][]button, 5)
	for i, letter := range "ABCDEFGHJKLMNPQRSTUVWXYZ23456789?%&" {
		rows[i/7] = append(rows[i/7], button{label(t, string(letter)), 0, coal, white})
	}
	faint := func(x, y float64) (shade, bool) {
		return red.plus(shade{4 * math.Sin(x/3+y/5)}), x >= 301 && x < 333 && y >= 281 && y < 302
	}
	frame := throughH264(t, []*image.YCbCr{render(720, plain(slate), grid(rows), faint)})[0]
	crops := []Box{boxAt(301, 281, 32, 21), boxAt(301.5, 281.5, 31, 20)}
	for i := 0; i < 35; i += 2 {
		x, y := cell(i/7, i%7)
		crops = append(crops, boxAt(x-12, y-12, 24, 24))
	}
	for _, crop := range crops {
		c := like(t, frame, crop)
		Patches(c)[0].Crop[0], Patches(c)[0].Crop[1] = 0.9, 0.9 // so that it must be searched for
		if got := arm(t, c).see(frame)[0]; !got.True || !near(got.At, (crop[0]+crop[2]/2)*640, (crop[1]+crop[3]/2)*360, 2) {
			t.Errorf("%.3f: %v at %v", crop, got.Value, got.At)
		}
	}
}

// knight faces right, with a sword.
func knight(cx, cy float64, body shade) paint {
	parts := []paint{
		block(cx+1, cy-12, 2, 2, coal), block(cx-5, cy-15, 10, 9, shadeOf(0xf0, 0xc8, 0xa0)), block(cx-7, cy-6, 14, 14, body),
		block(cx+7, cy-4, 9, 3, white), block(cx-6, cy+8, 4, 7, coal), block(cx+2, cy+8, 4, 7, coal),
	}
	return func(x, y float64) (shade, bool) {
		for i := 0; i < len(parts) && math.Abs(x-cx) < 17; i++ {
			if s, ok := parts[i](x, y); ok {
				return s, true
			}
		}
		return shade{}, false
	}
}

func TestACreatureIsFoundUnderATintAndFacingEitherWay(t *testing.T) {
	t.Parallel()
	blob := func(cx, cy float64, body shade) paint { // it has no pattern at all
		return func(x, y float64) (shade, bool) {
			x, y = x-cx, y-cy
			return body, math.Abs(x) < 13 && math.Abs(y) < 14 && (x < -1 || y > 2)
		}
	}
	flash := shadeOf(255, 0, 0)
	cases := []struct {
		name         string
		body, with   shade
		strength     float64
		turned, want bool
	}{
		{"as it was cut", moss, flash, 0, false, true}, {"a red flash", moss, flash, 0.3, false, true},
		{"turned", moss, flash, 0, true, true}, {"turned in a flash", moss, flash, 0.4, true, true},
		{"a white flash", moss, white, 0.3, false, true},
		{"another colour", blue, flash, 0, false, false}, {"greyed out", moss, shade{110, 128, 128}, 0.7, false, false},
	}
	for height, figure := range map[int]func(x, y float64, body shade) paint{360: knight, 540: blob, 720: knight} {
		layers := []paint{scenery(0)}
		for i, c := range cases {
			x := 45 + 90.3*float64(i)
			p := washed(figure(x, 200, c.body), c.with, c.strength)
			if c.turned {
				p = mirrored(p, x)
			}
			layers = append(layers, func(px, py float64) (shade, bool) {
				if math.Abs(py-200) > 16 {
					return shade{}, false
				}
				return p(px, py)
			})
		}
		frame := throughH264(t, []*image.YCbCr{render(height, layers...)})[0]
		patch := like(t, frame, boxAt(25, 180, 40, 40))
		for i, c := range cases {
			patch.Box = new(boxAt(90*float64(i), 150, 90, 100))
			same := patch
			same.Ask = Like{patch.Describe().Patches, "Same"}
			got := arm(t, patch, same).see(frame)
			if got[0].True != c.want || c.want && (got[0].Mirrored != c.turned || !near(got[0].At, 45+90.3*float64(i), 200, 2)) || got[1].Mirrored {
				t.Errorf("%dp, %s: %+v at %v, and facing the same way %+v", height, c.name, got[0], got[0].At, got[1])
			}
		}
	}
}

func TestAWholeScreenFlashHidesNeitherPromptNorCreature(t *testing.T) {
	t.Parallel()
	screen := func(with shade, strength, x float64) *image.YCbCr {
		return render(360, washed(scenery(x), with, strength), washed(imp(x, 200, moss, 0), with, strength), washed(button{cross, 0, coal, white}.at(x, 80), with, strength))
	}
	frames := throughH264(t, []*image.YCbCr{screen(white, 0, 100), screen(shadeOf(255, 0, 0), 0.3, 333), screen(shadeOf(0, 80, 255), 0.35, 211), screen(shadeOf(255, 220, 0), 0.2, 500)})
	r := arm(t, like(t, frames[0], boxAt(81, 181, 38, 40)), like(t, frames[0], boxAt(85, 65, 30, 30)))
	for i, x := range []float64{333, 211, 500} {
		if got := r.see(frames[i+1]); !got[0].True || !near(got[0].At, x, 201, 2) || !got[1].True || !near(got[1].At, x, 80, 2) {
			t.Errorf("flash %d: %v at %v, and %v at %v", i, got[0].Value, got[0].At, got[1].Value, got[1].At)
		}
	}
}

// coded shows each paint on slate at 360p, as a console would send it.
func coded(t *testing.T, paints ...paint) []*image.YCbCr {
	var frames []*image.YCbCr
	for _, p := range paints {
		frames = append(frames, render(360, plain(slate), p))
	}
	return throughH264(t, frames)
}

func TestAGreyedButtonAndALiveOneDifferWhicheverWasCut(t *testing.T) {
	t.Parallel()
	sky, yes := shadeOf(124, 178, 232), label(t, "YES")
	half := func(a, b shade) shade { return a.plus(b).times(0.5) }
	dim := func(s shade) shade { return s.times(0.65).plus(shadeOf(0, 0, 0).times(0.35)) }
	pairs := [][]button{
		{{cross, 0, coal, white}, {cross, 0, dim(coal), dim(white)}}, {{yes, 30, blue, white}, {yes, 30, dim(blue), dim(white)}},
		{{yes, 30, blue, white}, {yes, 30, blue, half(blue, white)}}, {{yes, 30, coal, sky}, {yes, 30, coal, shade{sky[0], 128, 128}}},
	}
	frame := coded(t, smooth(grid(pairs)))[0]
	for i, pair := range pairs {
		for from, b := range pair {
			x, y := cell(i, from)
			c := like(t, frame, boxAt(x-15-b.wider/2, y-15, 30+b.wider, 30))
			other := c
			other.Box = new(boxAt(80*float64(1-from), 40*float64(i), 80, 40))
			if got := arm(t, c, other).see(frame); !got[0].True || got[1].True {
				t.Errorf("pair %d, cut from %d: itself %v, and the other %v", i, from, got[0].Value, got[1].Value)
			}
		}
	}
}

func TestAShortWordOnALargeButtonDecides(t *testing.T) {
	t.Parallel()
	plate := func(x, y float64, word string) paint {
		parts := []paint{lettering(x+53, y+19, word, white), block(x+2, y+2, 118, 47, navy), block(x, y, 122, 51, white)}
		return func(px, py float64) (s shade, ok bool) {
			for i := 0; i < len(parts) && !ok; i++ {
				s, ok = parts[i](px, py)
			}
			return s, ok
		}
	}
	frames := coded(t, plate(101, 100, "1"), plate(400, 211, "1"), washed(smooth(plate(300, 50, "1")), shadeOf(255, 0, 0), 0.3), plate(101, 100, "7"))
	for _, room := range []float64{0, 9} {
		c := like(t, frames[0], boxAt(101-room, 100-room, 122+2*room, 51+2*room))
		for i, frame := range frames {
			if got := arm(t, c).see(frame)[0]; got.True != (i < 3) {
				t.Errorf("room %v, frame %d: %v", room, i, got.Value)
			}
		}
	}
}

func TestShadowedWordsDifferFromEachOtherAndFromScenery(t *testing.T) {
	t.Parallel()
	word := func(x, y float64, text string) paint {
		ink, shadow := lettering(x, y, text, white), lettering(x+2, y+1, text, coal)
		return func(px, py float64) (shade, bool) {
			if s, ok := ink(px, py); ok {
				return s, true
			}
			return shadow(px, py)
		}
	}
	gravel := func(x, y float64) (shade, bool) {
		return shade{125 + 45*math.Sin(x/1.3+4*math.Sin(y/2.1)), 135, 122}, true
	}
	frames := coded(t, word(200, 100, "Abort Level"), word(301, 203, "Abort Level"), word(184, 100, "Restart Level"), word(200, 100, "Start Level"), gravel)
	for _, room := range []float64{0, 5} {
		c := like(t, frames[0], boxAt(200-room, 102-room, 90+2*room, 13+2*room))
		for i, frame := range frames {
			if got := arm(t, c).see(frame)[0]; got.True != (i < 2) {
				t.Errorf("room %v, frame %d: %v", room, i, got.Value)
			}
		}
	}
}

// blocky is pixel art in cells of 8, with a letter for each colour.
func blocky(left, top float64, rows ...string) paint {
	colours := map[byte]shade{'o': shadeOf(240, 130, 30), 'k': coal, 'm': moss, 'w': white}
	return func(x, y float64) (shade, bool) {
		column, row := int(math.Floor((x-left)/8)), int(math.Floor((y-top)/8))
		if row < 0 || row >= len(rows) || column < 0 || column >= len(rows[row]) {
			return shade{}, false
		}
		s, ok := colours[rows[row][column]]
		return s, ok
	}
}

func TestASpriteThatLooksLikeASignStillTurnsAndFlashes(t *testing.T) {
	t.Parallel()
	for _, art := range [][]string{
		{"kk    ", " ooo  ", " ooook", " ooook", " ooo  ", "kk    "}, {"   m  ", "   mm ", "mmmmmm", "mmmmmm", "   mm ", "   m  "},
		{"okkoko", "kokkoo", "ookoko", "kokook", "okookk", "kkokoo"}, {"kkkkkk", "kkkkwk", "kkkkkk", "kkkkkk", "kkkkkk", "kkkkkk"},
	} {
		frames := coded(t, blocky(100, 100, art...), washed(mirrored(blocky(401, 200, art...), 425), shadeOf(255, 0, 0), 0.3))
		r := arm(t, like(t, frames[0], boxAt(100, 100, 48, 48)), like(t, frames[0], boxAt(93, 93, 62, 62)))
		for i, got := range r.see(frames[1]) {
			if !got.True || !got.Mirrored || !near(got.At, 425, 224, 2) {
				t.Errorf("%q, patch %d: %+v at %v", art, i, got, got.At)
			}
		}
	}
}

func TestATextureIsFoundWhereItWasCutAndNotInItsMeanColour(t *testing.T) {
	t.Parallel()
	grain := func(left, top, side float64) paint {
		return func(x, y float64) (shade, bool) {
			noise := math.Mod(math.Abs(43758*math.Sin(math.Floor((x-left)/2)*12.99+math.Floor((y-top)/2)*78.23)), 1)
			return shade{60 + 130*noise, 128, 128}, x >= left && x < left+side && y >= top && y < top+side
		}
	}
	for _, side := range []float64{44, 81, 105} {
		frames := coded(t, grain(101, 103, side), block(101, 103, side, side, shade{125, 128, 128}))
		r := arm(t, like(t, frames[0], boxAt(101, 103, side, side)), like(t, frames[0], boxAt(90, 92, side+22, side+22)))
		for i, frame := range frames {
			if got := r.see(frame); got[0].True != (i == 0) || got[1].True != (i == 0) {
				t.Errorf("%v across, frame %d: %v and %v", side, i, got[0].Value, got[1].Value)
			}
		}
	}
}

func TestASignFacesEitherWayOnlyIfAsked(t *testing.T) {
	c := like(t, render(360, plain(slate), button{left, 0, coal, white}.at(100, 100)), boxAt(85, 85, 30, 30))
	either, err := parse(t, `{"name": "back", "facing": "either"}`).Resolve(map[string]Cue{"back": c})
	if err != nil {
		t.Fatal(err)
	}
	if got := arm(t, c, either).see(render(360, plain(slate), button{right, 0, coal, white}.at(300, 200))); got[0].True || !got[1].True || !got[1].Mirrored {
		t.Errorf("%+v", got)
	}
}

func TestAPatchKeepsToOneOfTwoEqualThings(t *testing.T) {
	r := arm(t, like(t, render(360, plain(slate), imp(100, 100, moss, 0)), boxAt(81, 81, 38, 40)))
	r.see(render(360, plain(slate), imp(520, 200, moss, 0)))
	// The one that it has strides quickly, and so matches less well than the newcomer.
	for i := range 5 {
		x := 520 - 11*float64(i)
		if got := r.see(render(360, plain(slate), imp(120, 100, moss, 0), imp(x, 200, moss, i+1)))[0]; !got.True || !near(got.At, x, 201, 3) {
			t.Errorf("frame %d: %v at %v", i, got.Value, got.At)
		}
	}
	if got := r.see(render(360, plain(slate), imp(120, 100, moss, 0)))[0]; !near(got.At, 120, 101, 3) {
		t.Errorf("once it has gone: %v", got.At)
	}
}
