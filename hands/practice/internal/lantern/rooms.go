package lantern

import "math"

// A spot is a place on the canvas. The hero's is between the feet.
type spot struct{ x, y float64 }

func (s spot) distance(to spot) float64 { return math.Hypot(s.x-to.x, s.y-to.y) }

type area struct{ left, top, right, bottom float64 }

func (a area) nearest(s spot) spot {
	return spot{min(max(s.x, a.left), a.right), min(max(s.y, a.top), a.bottom)}
}

func (a area) holds(s spot) bool { return a.nearest(s) == s }

// An obstacle is round, so that a walker slides past it.
type obstacle struct {
	spot
	radius float64
}

type roomID int

const (
	garden roomID = iota
	hall
	pier
	lampRoom
)

type room struct {
	name      string
	entrance  spot
	floor     []area
	obstacles []obstacle
	door      area // leads to the next room once it is open
}

type brazier struct {
	spot
	travel float64 // how far R2 must be pressed to light it
}

func (b brazier) ring() spot { return spot{b.x, b.y + 44} }

const doorY = 226 // the middle of the doors in the right-hand walls

var (
	fireflies = [...]spot{{190, 150}, {300, 280}, {490, 160}}
	pond      = obstacle{spot{330, 176}, 44}
	braziers  = [...]brazier{{spot{170, 158}, 0.5}, {spot{470, 158}, 0.8}}
	lampRing  = spot{320, 244}
	pierGate  = spot{470, 140}
	sideDoor  = area{584, doorY - doorHalfSpan, 640, doorY + doorHalfSpan}

	rooms = [...]room{
		garden: {
			name: "The Garden", entrance: spot{84, 226}, door: sideDoor,
			floor: []area{{44, 126, 590, 296}}, obstacles: []obstacle{pond},
		},
		hall: {
			name: "The Hall", entrance: spot{70, 246}, door: sideDoor,
			floor: []area{{44, 178, 590, 300}},
		},
		pier: {
			name: "The Pier", entrance: spot{150, 254}, door: area{0, 0, 640, pierGate.y + 8},
			floor: []area{{110, 244, pierGate.x + 6, 264}, {pierGate.x - 20, pierGate.y, pierGate.x + 6, 264}},
		},
		lampRoom: {
			name: "The Lamp Room", entrance: spot{110, 274},
			floor: []area{{60, 226, 580, 300}},
		},
	}
)

// nearestFloor is the closest place to s where the hero can stand.
func (r *room) nearestFloor(s spot) spot {
	for _, o := range r.obstacles {
		if d := s.distance(o.spot); d < o.radius {
			s = spot{o.x + (s.x-o.x)*o.radius/d, o.y + (s.y-o.y)*o.radius/d}
		}
	}
	best := r.floor[0].nearest(s)
	for _, floor := range r.floor[1:] {
		if near := floor.nearest(s); near.distance(s) < best.distance(s) {
			best = near
		}
	}
	return best
}
