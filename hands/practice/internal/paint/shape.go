package paint

import (
	"math"
	"slices"
)

type point struct{ x, y float64 }

// A Shape is a set of closed outlines. One that runs against another cuts a hole in it.
type Shape [][]point

// Polygon joins the corners x0, y0, x1, y1 and so on.
func Polygon(xy ...float64) Shape {
	corners := make([]point, len(xy)/2)
	for i := range corners {
		corners[i] = point{xy[2*i], xy[2*i+1]}
	}
	return Shape{corners}
}

// Blob is a polygon with its corners smoothed away. Give a corner twice to keep it sharp.
func Blob(xy ...float64) Shape {
	corners := Polygon(xy...)[0]
	var outline []point
	for i, corner := range corners {
		before, after := corners[(i+len(corners)-1)%len(corners)], corners[(i+1)%len(corners)]
		outline = curve(outline, between(before, corner, 0.5), corner, between(corner, after, 0.5), 10)
	}
	return Shape{outline}
}

// Box is a rectangle whose corners have the given radius.
func Box(x, y, w, h, radius float64) Shape {
	var outline []point
	for i, c := range []point{{x + w - radius, y + h - radius}, {x + radius, y + h - radius}, {x + radius, y + radius}, {x + w - radius, y + radius}} {
		outline = arc(outline, c, radius, radius, float64(i)*math.Pi/2, math.Pi/2)
	}
	return Shape{outline}
}

// Arch is a doorway or a window that stands on x,y.
func Arch(x, y, width, height float64) Shape {
	left, top := x-width/2, y-height
	return append(Box(left, top, width, height, width/2), Box(left, top+width/2, width, height-width/2, 0)...)
}

// Pine is a tree that stands on x,y.
func Pine(x, y, height float64) Shape {
	return Polygon(0, -10, 1.6, -7, 0.9, -7, 2.5, -4, 1.5, -4, 3.3, -1, 0.4, -1, 0.4, 0,
		-0.4, 0, -0.4, -1, -3.3, -1, -1.5, -4, -2.5, -4, -0.9, -7, -1.6, -7).At(x, y, height/10, height/10)
}

// Tuft is some blades of grass that stand on x,y.
func Tuft(x, y float64) Shape {
	return Polygon(-3, 0, -5, -6, -1, -2, 0, -9, 1.5, -2, 5, -6, 3, 0).At(x, y, 1, 1)
}

// Oval is an ellipse around x,y.
func Oval(x, y, rx, ry float64) Shape { return Shape{arc(nil, point{x, y}, rx, ry, 0, 2*math.Pi)} }

// Disc is a circle around x,y.
func Disc(x, y, radius float64) Shape { return Oval(x, y, radius, radius) }

// Ring is the rim of an oval.
func Ring(x, y, rx, ry, thickness float64) Shape {
	hole := Oval(x, y, rx-thickness, ry-thickness)[0]
	slices.Reverse(hole)
	return append(Oval(x, y, rx, ry), hole)
}

// Line is a stroke with round ends.
func Line(x0, y0, x1, y1, thickness float64) Shape {
	r, across := thickness/2, math.Atan2(y1-y0, x1-x0)+math.Pi/2
	return Shape{arc(arc(nil, point{x0, y0}, r, r, across, math.Pi), point{x1, y1}, r, r, across+math.Pi, math.Pi)}
}

// At scales the shape about 0,0 and moves that point to x,y. It changes the shape in place.
func (s Shape) At(x, y, scaleX, scaleY float64) Shape {
	for _, outline := range s {
		for i, p := range outline {
			outline[i] = point{x + p.x*scaleX, y + p.y*scaleY}
		}
	}
	return s
}

func (s Shape) bounds() (left, top, right, bottom float64) {
	left, top = Width, Height
	for _, outline := range s {
		for _, p := range outline {
			left, top, right, bottom = min(left, p.x), min(top, p.y), max(right, p.x), max(bottom, p.y)
		}
	}
	return left, top, max(left, right), max(top, bottom)
}

func arc(outline []point, centre point, rx, ry, from, sweep float64) []point {
	steps := 2 + int(sweep*math.Sqrt(max(rx, ry))*1.5)
	outline = slices.Grow(outline, steps+1)
	for i := range steps + 1 {
		sin, cos := math.Sincos(from + sweep*float64(i)/float64(steps))
		outline = append(outline, point{centre.x + rx*cos, centre.y + ry*sin})
	}
	return outline
}

func curve(outline []point, from, control, to point, steps int) []point {
	outline = slices.Grow(outline, steps)
	for i := 1; i <= steps; i++ {
		t := float64(i) / float64(steps)
		outline = append(outline, between(between(from, control, t), between(control, to, t), t))
	}
	return outline
}

func between(a, b point, t float64) point { return point{a.x + (b.x-a.x)*t, a.y + (b.y-a.y)*t} }
