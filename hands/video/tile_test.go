package video

import (
	"image"
	"slices"
	"strings"
	"testing"
)

func TestTilesAreLegibleWhateverTheirNumberCropAndWidth(t *testing.T) {
	frame := blank(1280, 720, 90)
	thin, tall := &[4]float64{0, 0.9, 1, 0.1}, &[4]float64{0, 0, 0.1, 1}
	for _, c := range []struct {
		view  View
		least image.Point // No tile may be smaller.
	}{
		{View{}, image.Pt(426, 240)}, {View{Width: 16}, image.Pt(318, 179)}, {View{Width: 400}, image.Pt(318, 179)},
		{View{Width: 640}, image.Pt(318, 179)}, {View{Width: 2000}, image.Pt(426, 240)},
		{View{Crop: thin}, image.Pt(1280, 72)}, {View{Crop: thin, Width: 200}, image.Pt(638, 36)}, {View{Crop: tall}, image.Pt(100, 560)},
	} {
		for _, n := range []int{2, 3, 5, 9, 14} {
			p, err := Tiles(slices.Repeat([]Tile{{Image: frame, Label: "1200 ms  step 2 round 3"}}, n), c.view)
			if err != nil {
				t.Fatal(err)
			}
			size := p.Parts[0].In.Size()
			if size.X < c.least.X || size.Y < c.least.Y || max(p.Width, p.Height) > maxSide || c.view.Crop != thin && 5*p.Width > 13*p.Height {
				t.Errorf("%d tiles, %d wide, cropped to %v: each is %v in %d×%d", n, c.view.Width, c.view.Crop, size, p.Width, p.Height)
			}
		}
	}
}

func TestWidthChangesTheSizeOfTilesAndNotTheirArrangement(t *testing.T) {
	frame := blank(320, 180, 90)
	for n, columns := range map[int]int{2: 1, 3: 2, 4: 2, 5: 3, 9: 3} {
		for _, width := range []int{0, 100, 720, 800, 1300} {
			p, err := Tiles(slices.Repeat([]Tile{{Image: frame}}, n), View{Width: width})
			if err != nil {
				t.Fatal(err)
			}
			across := slices.IndexFunc(p.Parts, func(part Part) bool { return part.In.Min.Y > p.Parts[0].In.Min.Y })
			if want := max(width, 320*columns); across != columns || width != 0 && (p.Width > want || p.Width < want-6) {
				t.Errorf("%d tiles at width %d are %d across in %d×%d", n, width, across, p.Width, p.Height)
			}
		}
	}
}

func TestALongLabelGoesOnAboveItsOwnTile(t *testing.T) {
	const label = "1200 ms  holding cross + r2 + left stick up-left 80% + right stick right 40%"
	src := planesOf(blank(64, 36, 90))
	l := bestLayout(slices.Repeat([]Tile{{Label: label}}, 9), slices.Repeat([]planes{src}, 9))
	if lines := l.labels[3]; strings.Join(lines, " ") != label || l.places[3].Min.Y-l.places[0].Max.Y < len(lines)*glyphHeight {
		t.Errorf("%q lies between %v and %v", lines, l.places[0], l.places[3])
	}
}

func TestFramesAreAlikeDespiteNoiseButNotDespiteADigit(t *testing.T) {
	a, b := Frame{Image: blank(1280, 720, 90)}, Frame{Image: blank(1280, 720, 90)}
	for i := range b.Image.Y {
		b.Image.Y[i] += byte(i * 7 % 13)
	}
	if !Alike(a, b, whole) {
		t.Error("noise makes them differ")
	}
	paint(b.Image, 1200, 30, 2, 10, 220)
	if Alike(a, b, whole) || !Alike(a, b, [4]float64{0, 0, 0.5, 1}) {
		t.Error("a stroke is missed, or counts outside the box")
	}
	a, b = Frame{Image: blank(1280, 720, 20)}, Frame{Image: blank(1280, 720, 20)}
	if paint(b.Image, 600, 300, 40, 80, 27); Alike(a, b, whole) {
		t.Error("a dim shape in the dark is missed")
	}
}
