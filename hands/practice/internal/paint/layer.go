package paint

import "image"

// A Layer keeps a picture, so that it is painted again only when its size or its key changes.
// The key holds everything else that the picture depends on.
type Layer[K comparable] struct {
	*image.YCbCr
	key K
}

// Update gives the layer the size of another picture. If it is stale, draw paints it on c.
func (l *Layer[K]) Update(c *Canvas, like *image.YCbCr, key K, draw func(*Canvas)) {
	if size := like.Rect.Sub(like.Rect.Min); l.YCbCr == nil || l.Rect != size {
		l.YCbCr = image.NewYCbCr(size, like.SubsampleRatio)
	} else if key == l.key {
		return
	}
	l.key = key
	c.Use(l.YCbCr)
	draw(c)
}
