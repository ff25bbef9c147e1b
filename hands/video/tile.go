package video

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
)

const (
	// MaxMoments is how many moments of its steps an input may ask for.
	MaxMoments = 6
	// MaxTiles is how many images one picture can show.
	MaxTiles = 40

	usualSheetWidth = 1282 // This holds two tiles of 640 pixels, or three of 426.
	maxSheetAspect  = 2.5  // A picture that is wider than this, for its height, is a strip.

	// A tile is at its best with the pixels of a default look, and is legible down to a share of that width.
	// A caller who names a width may go down to a smaller share.
	tilePixels             = 640 * 360
	legible, barelyLegible = 0.66, 0.498

	tileGap       = 2
	labelWidth    = 26 * glyphWidth
	maxLabelLines = 3

	black, white, noColour = 16, 235, 128
)

// A Tile is one image of several.
type Tile struct {
	Image   *image.YCbCr
	Label   string
	Overlay Overlay
	// Shows is set if the image is only that box of a frame. Such a detail is not cropped again.
	Shows *[4]float64
}

// Tiles shows images in one picture, left to right and then down, each under its label.
// The view's crop applies to each frame, and its width is that of the whole picture,
// unless that would leave the tiles too small to read.
func Tiles(tiles []Tile, v View) (Picture, error) {
	if len(tiles) == 0 || len(tiles) > MaxTiles {
		return Picture{}, fmt.Errorf("a picture takes 1 to %d tiles, not %d", MaxTiles, len(tiles))
	}
	sources, parts := make([]planes, len(tiles)), make([]Part, len(tiles))
	for i, tile := range tiles {
		view := v
		if tile.Shows != nil {
			view.Crop = nil
		}
		var err error
		if sources[i], parts[i].Shows, err = view.source(tile.Image); err != nil {
			return Picture{}, err
		}
		if tile.Shows != nil {
			parts[i].Shows = *tile.Shows
		}
	}
	best := bestLayout(tiles, sources)
	if v.Width != 0 { // It changes the tiles' size, and never their arrangement.
		least := int(float64(best.cell) * min(barelyLegible/best.scale, 1))
		best = layOut(tiles, sources, best.columns, max(cellWidth(v.Width, best.columns), least, labelWidth), true)
	}
	sheet := scratch.take(best.size)
	defer sheet.release()
	fill(sheet.image.Y, black)
	fill(sheet.image.Cb, noColour)
	fill(sheet.image.Cr, noColour)
	for i, in := range best.places {
		parts[i].In = in
		for n, line := range best.labels[i] {
			write(sheet.planes(), in.Min.Add(image.Pt(4, (n-len(best.labels[i]))*glyphHeight-1)), line, plain)
		}
		resize(part(sheet.planes(), in), sources[i])
		tiles[i].Overlay.draw(part(sheet.planes(), in), parts[i].Shows)
	}
	return v.compress(sheet.planes(), parts), nil
}

// A layout is one way to place tiles. Every corner is even, since a colour sample starts there.
type layout struct {
	columns, cell int // No tile is wider than cell.

	size   image.Point
	places []image.Rectangle
	labels [][]string // Each tile's label is broken into lines.
	scale  float64    // This is the smallest tile's width, as a share of its best.
}

// bestLayout takes the most columns in which the tiles are legible and make no strip.
// If there is no such layout, it takes the one with the largest tiles.
func bestLayout(tiles []Tile, sources []planes) (best layout) {
	for rows := len(tiles); rows > 0; rows-- {
		columns := (len(tiles) + rows - 1) / rows
		cell := cellWidth(usualSheetWidth, columns)
		if cell < labelWidth {
			break
		}
		l := layOut(tiles, sources, columns, cell, false)
		strip := float64(l.size.X) > maxSheetAspect*float64(l.size.Y)
		if best.places == nil || best.size.Y > maxSide || !strip && l.scale >= min(legible, best.scale) {
			best = l
		}
	}
	return best
}

func cellWidth(sheet, columns int) int { return (sheet+tileGap)/columns - tileGap }

// layOut places tiles in cells of at most that width, and shrinks them until the picture is not too tall.
// With stretch, a tile fills its cell even if it needs less.
func layOut(tiles []Tile, sources []planes, columns, cell int, stretch bool) layout {
	for tallest := max(cell, defaultWidth); ; tallest -= 1 + tallest/32 {
		l, pitch := layout{columns: columns, scale: 1}, labelWidth
		for _, src := range sources {
			size := sizeOf(src)
			ideal := fit(size, min(int(math.Sqrt(float64(tilePixels*size.X/size.Y))), usualSheetWidth), defaultWidth)
			if stretch {
				size = fit(size, cell&^1, tallest)
			} else {
				size = fit(size, min(cell, ideal.X+1)&^1, tallest)
			}
			l.places = append(l.places, image.Rectangle{Max: size})
			l.scale, pitch = min(l.scale, float64(size.X)/float64(ideal.X)), max(pitch, (size.X+1)&^1)
		}
		for _, tile := range tiles {
			l.labels = append(l.labels, wrap(tile.Label, (pitch-4)/glyphWidth, tallest > 4*glyphHeight))
		}
		for first := 0; first < len(tiles); first += columns {
			end := min(first+columns, len(tiles))
			lines := len(slices.MaxFunc(l.labels[first:end], func(a, b []string) int { return len(a) - len(b) }))
			top := l.size.Y + lines*glyphHeight + tileGap
			for i := first; i < end; i++ {
				l.places[i] = l.places[i].Add(image.Pt((i-first)*(pitch+tileGap), top))
				l.size.Y = max(l.size.Y, (l.places[i].Max.Y+1)&^1)
			}
		}
		l.cell, l.size.X = pitch, columns*(pitch+tileGap)-tileGap
		if l.size.Y <= maxSide {
			return l
		}
	}
}

// wrap breaks a label between words into lines of at most so many letters, and drops what has no room.
func wrap(label string, letters int, roomy bool) (lines []string) {
	for len(label) > letters && roomy && len(lines) < maxLabelLines-1 {
		end := strings.LastIndex(label[:letters+1], " ")
		if end <= 0 {
			end = letters
		}
		lines, label = append(lines, label[:end]), strings.TrimLeft(label[end:], " ")
	}
	return append(lines, label[:min(len(label), letters)])
}

func fill(samples []byte, level byte) {
	samples[0] = level
	for n := 1; n < len(samples); n *= 2 {
		copy(samples[n:], samples[:n])
	}
}
