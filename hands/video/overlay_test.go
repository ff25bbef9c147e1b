package video

import (
	"bytes"
	"image"
	"slices"
	"testing"
)

func TestAnOutlineLiesOnItsBoxOfTheFrameAlsoInACrop(t *testing.T) {
	img := blank(640, 360, 100)
	before := bytes.Clone(img.Y)
	overlay := Overlay{Outlines: []Outline{{Box: [4]float64{0.6, 0.6, 0.2, 0.2}, Lit: true}, {Box: [4]float64{0, 0, 0.1, 0.1}, Label: "outside"}}}
	picture, err := EncodeWith(img, View{Crop: &[4]float64{0.5, 0.5, 0.5, 0.5}, Quality: 95}, overlay)
	if err != nil {
		t.Fatal(err)
	}
	got := decodeJPEG(t, picture.JPEG)
	for at, green := range map[image.Point]bool{{64, 70}: true, {190, 70}: true, {120, 36}: true, {120, 70}: false, {4, 4}: false} {
		if c := got.YCbCrAt(at.X, at.Y); (c.Cr < 60) != green || c.Cr > 140 {
			t.Errorf("at %v it is %v", at, c)
		}
	}
	if !bytes.Equal(img.Y, before) {
		t.Error("the frame was drawn on")
	}
}

func TestRulersMarkRoundFractions(t *testing.T) {
	type tick struct {
		pixel int
		label string
	}
	for span, want := range map[[2]float64][]tick{
		{0, 1}:      {{40, ".2"}, {80, ".4"}, {120, ".6"}, {160, ".8"}},
		{0.52, 0.2}: {{30, ".55"}, {80, ".6"}, {130, ".65"}, {180, ".7"}},
	} {
		var got []tick
		ticks(span[0], span[1], 200, 32, func(pixel int, label string) { got = append(got, tick{pixel, label}) })
		if !slices.Equal(got, want) {
			t.Errorf("%v: %v", span, got)
		}
	}
}

func TestTheMostTilesFitOnePictureWithoutOverlap(t *testing.T) {
	strip, shows := Frame{Image: noise(1280, 720)}.Detail([4]float64{0, 0.7, 1, 0.3}, 1<<20)
	tiles := slices.Repeat([]Tile{{Image: strip.Image, Shows: &shows}, {Image: blank(128, 72, 50)}, {Image: strip.Image, Shows: &shows}, {Image: blank(2, 90, 50)}}, MaxTiles/4)
	picture, err := Tiles(tiles, View{})
	if err != nil || max(picture.Width, picture.Height) > maxSide || len(picture.JPEG) > maxBytes {
		t.Fatalf("%d×%d in %d bytes: %v", picture.Width, picture.Height, len(picture.JPEG), err)
	}
	for i, part := range picture.Parts {
		overlaps := slices.ContainsFunc(picture.Parts[:i], func(other Part) bool { return other.In.Overlaps(part.In) })
		if overlaps || !part.In.In(image.Rect(0, 0, picture.Width, picture.Height)) {
			t.Errorf("tile %d lies at %v", i, part.In)
		}
	}
}
