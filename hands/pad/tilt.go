package pad

import (
	"fmt"
	"math"
	"strings"
)

// A Tilt is how the controller is turned from lying flat, in hundredths of a
// degree. Roll is positive to the right, and Pitch away from the player.
type Tilt struct{ Roll, Pitch int16 }

const (
	// Degree is one degree of a Tilt.
	Degree = 100

	maxRoll, maxPitch = 180, 90
)

func (t *Tilt) set(degrees []float64) error {
	const example = `{"ms": 500, "tilt": [30, 0]}`
	switch {
	case len(degrees) == 0:
		return nil
	case len(degrees) != 2:
		return mistake("tilt", example, "it is two numbers, [roll, pitch] in degrees, not %d", len(degrees))
	case !within(degrees[0]/maxRoll, -1):
		return mistake("tilt", example, "a roll of %v is outside -180 to 180 degrees", degrees[0])
	case !within(degrees[1]/maxPitch, -1):
		return mistake("tilt", example, "a pitch of %v is outside -90 to 90 degrees", degrees[1])
	}
	t.Roll, t.Pitch = int16(math.Round(degrees[0]*Degree)), int16(math.Round(degrees[1]*Degree))
	return nil
}

func (t Tilt) degrees() []float64 {
	if t == (Tilt{}) {
		return nil
	}
	return []float64{float64(t.Roll) / Degree, float64(t.Pitch) / Degree}
}

func (t Tilt) glide(to Tilt, share float64) Tilt {
	at := glide(Stick{t.Roll, t.Pitch}, Stick{to.Roll, to.Pitch}, share)
	return Tilt{at.X, at.Y}
}

func (t Tilt) describe() string {
	var parts []string
	add := func(angle int16, positive, negative string) {
		direction := positive
		if angle < 0 {
			direction = negative
		}
		if angle != 0 {
			parts = append(parts, fmt.Sprintf("%s %g°", direction, math.Abs(float64(angle))/Degree))
		}
	}
	add(t.Roll, "right", "left")
	add(t.Pitch, "forward", "back")
	return strings.Join(parts, " ")
}
