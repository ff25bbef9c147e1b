package cue

import (
	"image"
	"slices"
)

const (
	sameShade    = 14   // colours this near are taken for one
	leastFigure  = 0.04 // of the crop; with less, nothing stands out, and all of it counts
	shadeSamples = 500

	// The background spreads smoothly into a colour if its share of the margin is this much of its share of the crop.
	commonAround = 0.25
	// It crosses an edge only into one that is this usual there, and no rarity.
	usualAround, leastAround = 0.8, 0.03
)

// figure says which pixels are the thing that was cropped. The background is
// what reaches in from the margin through colours that are common there, so
// white inside an outline stays part of a figure that stands in snow.
func (c *cutting) figure() []bool {
	var margin []int
	var inner, outer []shade
	for i, s := range c.shades {
		if c.inside(i) {
			inner = append(inner, s)
		} else if c.known[i] {
			margin, outer = append(margin, i), append(outer, s)
		}
	}
	figure := make([]bool, len(c.shades))
	for i := range figure {
		figure[i] = c.inside(i)
	}
	whole := slices.Clone(figure)
	inner, outer = thin(inner, shadeSamples), thin(outer, shadeSamples)
	around, within := make([]float64, len(figure)), make([]float64, len(figure))
	for i, s := range c.shades {
		if figure[i] {
			around[i], within[i] = shareNear(outer, s), shareNear(inner, s)
		}
	}
	c.flood(margin, func(from, to int) bool {
		smooth := c.shades[from].distance(c.shades[to]) <= sameShade
		enter := figure[to] && (smooth && around[to] > commonAround*within[to] || around[to] >= max(usualAround*within[to], leastAround))
		figure[to] = figure[to] && !enter
		return enter
	})
	if c.dropStrays(figure) < int(leastFigure*float64(c.inner.Dx()*c.inner.Dy()))+1 {
		return whole
	}
	return figure
}

// dropStrays clears specks, and pieces that reach in from the crop's edge but not to its middle. It returns how many pixels are left.
func (c *cutting) dropStrays(figure []bool) (left int) {
	const speck = 3
	quarter := c.inner.Size().Div(4)
	middle, within := image.Rectangle{c.inner.Min.Add(quarter), c.inner.Max.Sub(quarter)}, c.inner.Inset(1)
	var pieces [][]int
	seen, largest := make([]bool, len(figure)), 0
	for start := range figure {
		if figure[start] && !seen[start] {
			seen[start] = true
			piece := c.flood([]int{start}, func(_, i int) bool {
				enter := figure[i] && !seen[i]
				seen[i] = true
				return enter
			})
			pieces, largest = append(pieces, piece), max(largest, len(piece))
		}
	}
	for _, piece := range pieces {
		central := slices.ContainsFunc(piece, func(i int) bool { return image.Pt(i%c.w, i/c.w).In(middle) })
		atEdge := slices.ContainsFunc(piece, func(i int) bool { return !image.Pt(i%c.w, i/c.w).In(within) })
		if len(piece) > speck && (central || !atEdge || len(piece) > largest/3) {
			left += len(piece)
			continue
		}
		for _, i := range piece {
			figure[i] = false
		}
	}
	return left
}

// flood spreads from some pixels to each neighbour that enter takes, which it does at most once, and returns all that it reached.
func (c *cutting) flood(reached []int, enter func(from, to int) bool) []int {
	for next := 0; next < len(reached); next++ {
		x, y := reached[next]%c.w, reached[next]/c.w
		for _, p := range [...]image.Point{{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}} {
			if i := p.Y*c.w + p.X; p.In(c.inner) && enter(reached[next], i) {
				reached = append(reached, i)
			}
		}
	}
	return reached
}

//go:norace
func shareNear(shades []shade, s shade) float64 {
	near := 0
	for i := range shades {
		if s.distance(shades[i]) <= sameShade {
			near++
		}
	}
	return float64(near) / float64(max(len(shades), 1))
}

// thin picks at most n items, evenly but at no fixed stride, which could fall in step with the rows.
func thin[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[thinned(i, n, len(items))]
	}
	return picked
}

// thinned is the place among all of the ith of n that thin picks.
func thinned(i, n, all int) int {
	from, to := i*all/n, (i+1)*all/n
	return from + int(uint32(i)*2654435761>>16)%(to-from)
}
