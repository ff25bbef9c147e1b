package cue

import "math"

// A shape is how a figure's colours are laid out.
type shape struct {
	upright     float64 // how much it differs from itself upside down
	sideways    float64 // and from its mirror image
	fringe      float64 // and how much it does so near its outline
	thirdColour float64 // the share of it that is neither ink nor ground nor between them
	offCentre   float64 // how far what is not ground lies from its centre, as a share of its size
}

func shapeOf(s *sprite, t tones) shape {
	var area, ink, figureX, figureY, inkX, inkY float64
	within := func(x, y, depth float64) bool { return s.enclosed(x-depth, y-depth, 1+2*depth, 1+2*depth) > wholly }
	s.eachOfFigure(func(x, y float64, pixel shade) {
		area, figureX, figureY = area+1, figureX+x, figureY+y
		if pixel.sharp().distance(t.ground) > max(t.contrast/2, leastInk) && within(x, y, s.rim()) {
			ink, inkX, inkY = ink+1, inkX+x, inkY+y
		}
	})
	if area == 0 {
		return shape{}
	}
	figureX, figureY = figureX/area, figureY/area
	var sh shape
	if ink > 0 {
		sh.offCentre = math.Hypot(inkX/ink-figureX, inkY/ink-figureY) / s.side()
	}
	s.eachOfFigure(func(x, y float64, pixel shade) {
		if t.strays(pixel.sharp()) > 7/t.contrast+0.4*math.Hypot(t.axis[1], t.axis[2]) { // more than blurred hues explain
			sh.thirdColour += 1 / area
		}
		differs := func(x, y float64) float64 {
			other, _ := s.mean(x, y, 1, 1)
			return max(pixel.sharp().distance(other.sharp())-leastInk, 0) / area
		}
		sh.upright += differs(x, 2*figureY-y)
		sh.sideways += differs(2*figureX-x, y)
		if !within(x, y, 0.12*float64(min(s.bounds.Dx(), s.bounds.Dy()))) { // a thin border may lie a pixel off
			sh.fringe += min(differs(2*figureX-x-1, y), differs(2*figureX-x, y), differs(2*figureX-x+1, y))
		}
	})
	return sh
}

// unevenness is the share of the figure that falls outside its own outline when it is turned over, sideways and upside down.
func (s *sprite) unevenness() (lopsided, topHeavy float64) {
	var area float64
	right, bottom := float64(s.bounds.Min.X+s.bounds.Max.X-1), float64(s.bounds.Min.Y+s.bounds.Max.Y-1)
	s.eachPixel(func(x, y float64) {
		if s.enclosed(x, y, 1, 1) > 0.5 {
			area, lopsided, topHeavy = area+1, lopsided+1-s.enclosed(right-x, y, 1, 1), topHeavy+1-s.enclosed(x, bottom-y, 1, 1)
		}
	})
	return lopsided / max(area, 1), topHeavy / max(area, 1)
}

// grain is the share of the figure's pattern that a blur over so many pixels takes away. It is high for a texture, and for lettering with an outline or a shadow.
func (s *sprite) grain(blur float64) float64 {
	var sharp, blurred []shade
	s.eachOfFigure(func(x, y float64, pixel shade) {
		around, _ := s.mean(x+0.5-blur/2, y+0.5-blur/2, blur, blur)
		sharp, blurred = append(sharp, pixel.sharp()), append(blurred, around.sharp())
	})
	_, before := mainAxis(sharp)
	_, after := mainAxis(blurred)
	return (before - after) / max(before, 3*leastSpread)
}

// side is that of a square as large as the figure.
func (s *sprite) side() float64 {
	w, h := float64(s.w), float64(s.h)
	return math.Sqrt(s.covered(0, 0, w, h) * w * h)
}

// eachPixel visits a fair sample of the pixels.
func (s *sprite) eachPixel(visit func(x, y float64)) {
	const most = 2000
	all := s.w * s.h
	for i := range min(all, most) {
		at := thinned(i, min(all, most), all)
		visit(float64(at%s.w), float64(at/s.w))
	}
}

func (s *sprite) eachOfFigure(visit func(x, y float64, pixel shade)) {
	s.eachPixel(func(x, y float64) {
		if pixel, figure := s.mean(x, y, 1, 1); figure > 0.5 {
			visit(x, y, pixel)
		}
	})
}
