package feedback

import (
	"math"
	"time"

	"oriel/hands/pad"
)

const (
	// A body turns at up to fastestTurn, and eases in over about easing.
	fastestTurn = 720 * pad.Degree * radians // a second
	easing      = 2 * gap
	nearEnough  = pad.Degree / 5 * radians

	// A shake goes round in a circle, so that a game sees it whichever way it looks.
	shakeForce  = 2.5 // g
	shakePeriod = 160 * time.Millisecond
)

// A body is the controller as a thing in a hand. It cannot jump to a tilt:
// some games read the orientation and others add up the gyro, so the two must agree.
type body struct {
	tilt   pad.Tilt // the tilt that was asked for
	origin pad.Tilt // the tilt that the console last called level
	shake  bool

	angle, rate [2]float64 // about z, then about x
	at          time.Time
}

func (b *body) set(tilt pad.Tilt, shake bool) {
	b.tilt, b.shake = tilt, shake
	if tilt == (pad.Tilt{}) { // a controller that was let go must read as lying flat
		b.origin = pad.Tilt{}
	}
}

// level makes the present tilt read as none.
func (b *body) level() { b.origin, b.angle, b.rate = b.tilt, [2]float64{}, [2]float64{} }

// advance turns by the rate last given, and chooses the next.
func (b *body) advance(now time.Time) {
	goals := [2]float64{
		(float64(b.origin.Roll) - float64(b.tilt.Roll)) * radians,
		(float64(b.origin.Pitch) - float64(b.tilt.Pitch)) * radians,
	}
	for i, goal := range goals {
		left, turn := goal-b.angle[i], b.rate[i]*now.Sub(b.at).Seconds()
		if overshot := turn*left > 0 && math.Abs(turn) > math.Abs(left); overshot {
			turn = left
		}
		b.angle[i] = min(max(b.angle[i]+turn, -2*math.Pi), 2*math.Pi)
		b.rate[i] = min(max((goal-b.angle[i])/easing.Seconds(), -fastestTurn), fastestTurn)
		if math.Abs(goal-b.angle[i]) < nearEnough {
			b.angle[i], b.rate[i] = goal, 0
		}
	}
	b.at = now
}

func (b *body) moving() bool { return b.shake || b.rate != [2]float64{} }

func (b *body) motion() Motion {
	sinZ, cosZ := math.Sincos(b.angle[0])
	sinX, cosX := math.Sincos(b.angle[1])
	halfSinZ, halfCosZ := math.Sincos(b.angle[0] / 2)
	halfSinX, halfCosX := math.Sincos(b.angle[1] / 2)
	m := Motion{
		Gyro:         [3]float64{b.rate[1], b.rate[0] * sinX, b.rate[0] * cosX},
		Acceleration: [3]float64{sinZ, cosZ * cosX, -cosZ * sinX},
		Orientation:  [4]float64{halfCosZ * halfSinX, halfSinZ * halfSinX, halfSinZ * halfCosX, halfCosZ * halfCosX},
	}
	if b.shake {
		sin, cos := math.Sincos(2 * math.Pi * float64(b.at.UnixNano()%int64(shakePeriod)) / float64(shakePeriod))
		m.Acceleration[0] += shakeForce * sin
		m.Acceleration[1] += shakeForce * cos
	}
	return m
}
