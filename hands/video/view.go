package video

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"oriel/hands/video/internal/jpeg420"
)

// A View says how a frame is to be shown.
type View struct {
	Width   int         // With 0 it is 640, or less if the frame is narrower, or a crop's own size.
	Quality int         // It runs from 1 to 100, and 0 picks one that keeps a default look under 60 KB.
	Crop    *[4]float64 // This is x, y, width and height, in fractions of the frame.
}

// The limits of a picture, which are those of the agents that are shown it.
const (
	minWidth = 16
	maxSide  = 2000
	maxBytes = 700_000 // This is under 1 MiB in base64. Quality is lowered to keep within it.

	defaultWidth   = 640
	defaultQuality = 80
	defaultBytes   = 59_000
)

// Check says which field is out of range, and what its range is.
func (v View) Check() error {
	if v.Width != 0 && (v.Width < minWidth || v.Width > maxSide) {
		return fmt.Errorf("width must be %d to %d pixels, not %d", minWidth, maxSide, v.Width)
	}
	if v.Quality < 0 || v.Quality > 100 {
		return fmt.Errorf("quality must be 1 to 100, not %d", v.Quality)
	}
	if v.Crop == nil {
		return nil
	}
	const edge = 1.011 // Thirds that are rounded to two places may add up to 1.01.
	x, y, w, h := v.Crop[0], v.Crop[1], v.Crop[2], v.Crop[3]
	if inside := x >= 0 && y >= 0 && x < 1 && y < 1 && w > 0 && h > 0 && x+w <= edge && y+h <= edge; !inside {
		return fmt.Errorf("crop must be [x, y, width, height] as fractions from 0 to 1 that stay inside the frame, "+
			"such as [0.5, 0, 0.5, 0.25] for the top right corner, not [%g, %g, %g, %g]", x, y, w, h)
	}
	return nil
}

// Encode shows a frame's image as a JPEG.
func Encode(img *image.YCbCr, v View) (Picture, error) { return EncodeWith(img, v, Overlay{}) }

// EncodeWith draws over the picture, and leaves the image as it is.
func EncodeWith(img *image.YCbCr, v View, overlay Overlay) (Picture, error) {
	src, shows, err := v.source(img)
	if err != nil {
		return Picture{}, err
	}
	width := v.Width
	switch {
	case width != 0:
	case v.Crop == nil:
		width = min(src[0].W, defaultWidth)
	case overlay.Grid: // Rulers need room.
		width = max(src[0].W, fit(sizeOf(src), defaultWidth, defaultWidth).X)
	default:
		width = src[0].W
	}
	size := fit(sizeOf(src), width, maxSide)
	if size != sizeOf(src) || !overlay.Empty() {
		scaled := scratch.take(size)
		defer scaled.release()
		resize(scaled.planes(), src)
		src = scaled.planes()
		overlay.draw(src, shows)
	}
	return v.compress(src, []Part{{image.Rectangle{Max: size}, shows}}), nil
}

// whole is the box of all of a frame.
var whole = [4]float64{0, 0, 1, 1}

// source returns the part of an image that the view shows, and exactly which box that is.
func (v View) source(img *image.YCbCr) (src planes, shows [4]float64, err error) {
	if err := v.Check(); err != nil {
		return src, shows, err
	}
	if img == nil || img.Rect.Empty() || img.SubsampleRatio != image.YCbCrSubsampleRatio420 {
		return src, shows, errors.New("the frame is not a 4:2:0 picture")
	}
	src, shows = crop(img, *cmp.Or(v.Crop, &whole))
	return src, shows, nil
}

func crop(img *image.YCbCr, box [4]float64) (planes, [4]float64) {
	w, h := float64(img.Rect.Dx()), float64(img.Rect.Dy())
	left, right := span(box[0], box[2], img.Rect.Dx())
	top, bottom := span(box[1], box[3], img.Rect.Dy())
	shows := [4]float64{float64(left) / w, float64(top) / h, float64(right-left) / w, float64(bottom-top) / h}
	return part(planesOf(img), image.Rect(left, top, right, bottom)), shows
}

// span turns fractions of n pixels into at least one pixel, starting on an even one, where a colour sample starts.
func span(start, length float64, n int) (from, to int) {
	from = min(int(math.Round(start*float64(n))), n-1) &^ 1
	return from, min(max(int(math.Round((start+length)*float64(n))), from+1), n)
}

// fit scales a size to a width, or to less where it would be too wide or too tall.
func fit(size image.Point, width, maxHeight int) image.Point {
	width = max(min(width, maxSide, maxHeight*size.X/size.Y), 1)
	return image.Pt(width, min(max((width*size.Y+size.X/2)/size.X, 1), maxHeight))
}

// compress encodes planes that are already cropped and scaled. Unless the view names a quality,
// a picture may grow beyond a default look's bytes only as its width does, or with tiles as its area does.
func (v View) compress(p planes, parts []Part) Picture {
	size := sizeOf(p)
	quality, limit := v.Quality, maxBytes
	if quality == 0 {
		growth := max(float64(size.X)/defaultWidth, 1)
		growth *= growth
		if len(parts) > 1 {
			growth = max(float64(size.X*size.Y)/tilePixels, 1)
		}
		quality, limit = defaultQuality, min(int(defaultBytes*growth), maxBytes)
	}
	return Picture{JPEG: jpeg420.Encode(p, quality, limit), Width: size.X, Height: size.Y, Parts: parts}
}
