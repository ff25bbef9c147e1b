package ember

import (
	"math"
	"math/rand/v2"

	"oriel/hands/pad"
	"oriel/hands/practice/internal/game"
	"oriel/hands/practice/internal/sound"
)

const (
	steerSpeed = 560.0 / second // units a tick at full tilt
	deadZone   = 0.03
	reefTicks  = second * 13 / 6 // how long a reef takes from the horizon to the bow
	calmTicks  = second / 3      // the wait before the first reef
	archReach  = 62.0            // how far from an arch's middle the boat still passes
	// An arch is never straight ahead, so a boat that is not steered hits every reef.
	minSwerve, maxSwerve = 130.0, 230.0
)

// sea is the chapter in which the boat is steered through one arch in each reef.
// The view follows the boat, so the middle of the screen is always straight ahead.
type sea struct {
	ticks      int
	swell      int     // ticks of the waves, which roll on during a pause
	boat, heel float64 // how far right it is, and how it leans
	arch       float64 // how far right the next arch is
	lastArch   float64
	passed     int
	swerves    [7]float64 // how far each arch lies beside the boat when it appears
}

func newSea(random *rand.Rand) (s sea) {
	for i := range s.swerves {
		s.swerves[i] = (minSwerve + (maxSwerve-minSwerve)*random.Float64()) * float64(1-2*random.IntN(2))
	}
	s.arch = s.swerves[0]
	return s
}

// neared is how far the next reef has come, from 0 to 1.
func (s *sea) neared() float64 { return float64(s.ticks-calmTicks)/reefTicks - float64(s.passed) }

func (s *sea) step(state pad.State) outcome {
	tilt, _ := game.Tilt(state)
	tilt = min(max(tilt, -1), 1)
	if math.Abs(tilt) < deadZone {
		tilt = 0
	}
	s.ticks++
	s.boat += tilt * steerSpeed
	s.heel += (tilt - s.heel) / 8
	if s.ticks < calmTicks+(s.passed+1)*reefTicks {
		return outcome{}
	}
	s.passed++
	o := outcome{sound: sound.Chime, hit: math.Abs(s.boat-s.arch) > archReach, done: s.passed == len(s.swerves)}
	if !o.done {
		s.lastArch, s.arch = s.arch, s.boat+s.swerves[s.passed]
	}
	return o
}
