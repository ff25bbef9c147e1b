package video

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"

	"oriel/hands/video/internal/jpeg420"
)

const (
	thumbnailSide    = 640
	thumbnailQuality = 70
	thumbnailBytes   = 24 << 10
)

// Thumbnail shrinks a picture made by this package to at most 640 pixels a side and 24 KB.
func Thumbnail(picture []byte) ([]byte, error) {
	if isThumbnail(picture) {
		return picture, nil
	}
	img, err := decode(picture, thumbnailSide)
	if err != nil {
		return nil, fmt.Errorf("thumbnail: %w", err)
	}
	return jpeg420.Encode(planesOf(img), thumbnailQuality, thumbnailBytes), nil
}

func isThumbnail(picture []byte) bool {
	const endOfImage = "\xff\xd9"
	size, err := jpeg.DecodeConfig(bytes.NewReader(picture))
	return err == nil && len(picture) <= thumbnailBytes && max(size.Width, size.Height) <= thumbnailSide &&
		bytes.HasSuffix(picture, []byte(endOfImage))
}

// Decode turns a picture made by this package back into a frame's image.
func Decode(picture []byte) (*image.YCbCr, error) { return decode(picture, maxSide) }

// decode also shrinks the picture to at most so many pixels a side.
func decode(picture []byte, side int) (*image.YCbCr, error) {
	config, err := jpeg.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	if config.Width > maxSide || config.Height > maxSide {
		return nil, fmt.Errorf("the picture is over %d pixels a side", maxSide)
	}
	decoded, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	img, ok := decoded.(*image.YCbCr)
	if !ok || img.Rect.Empty() || img.SubsampleRatio != image.YCbCrSubsampleRatio420 {
		return nil, errors.New("the picture is not a 4:2:0 JPEG")
	}
	img = resized(planesOf(img), fit(img.Rect.Size(), min(config.Width, side), side))
	toVideoColour(img)
	return img, nil
}

// toVideoColour takes JPEG's BT.601 full range back to the BT.709 limited range that the encoder expects.
func toVideoColour(img *image.YCbCr) {
	level := func(v int) byte { return byte(min(max((v+2048)>>12, 0), 255)) }
	for y := range img.Rect.Dy() {
		row, cb, cr := img.Y[y*img.YStride:][:img.YStride], img.Cb[y/2*img.CStride:], img.Cr[y/2*img.CStride:]
		for x, luma := range row {
			row[x] = level(black<<12 + 3518*int(luma) - 416*(int(cb[x/2])-noColour) - 748*(int(cr[x/2])-noColour))
		}
	}
	for i := range img.Cb {
		cb, cr := int(img.Cb[i])-noColour, int(img.Cr[i])-noColour
		img.Cb[i], img.Cr[i] = level(noColour<<12+3665*cb+412*cr), level(noColour<<12+270*cb+3689*cr)
	}
}
