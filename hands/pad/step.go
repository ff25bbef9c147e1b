package pad

import (
	"cmp"
	"math"
	"time"
)

// A tap is long enough for a game at 30 frames a second to see both its edges.
const (
	tapPress = 80 * time.Millisecond
	tapGap   = 120 * time.Millisecond
)

const (
	exampleMS  = `{"ms": 80, "buttons": ["cross"]}`
	exampleTap = `{"tap": "down", "times": 3}`
	exampleGap = `{"tap": "down", "times": 3, "gap_ms": 200}`

	exampleUntil = `{"ms": 5000, "left_stick": [1, 0], "until": {"color": "#d02020"}}`
)

// move resolves the timing of a step that holds no others. One that lingers, kept or held, needs no length of its own.
func (s Step) move(state State, lingers bool) (Move, error) {
	const exampleRamp = `{"ms": 600, "left_stick": [0, -1], "ramp_ms": 150}`
	move := Move{State: state}
	err := setLength(&move.For, "ms", exampleMS, s.MS)
	if s.RampMS != 0 {
		err = cmp.Or(err, setLength(&move.Ramp, "ramp_ms", exampleRamp, &s.RampMS))
	}
	switch {
	case err != nil:
	case s.Tap != "":
		err = s.tap(&move)
	case s.Times != 0 && s.Times != 1:
		err = mistake("times", exampleTap, "it goes only with tap, repeat or macro")
	case s.GapMS != nil:
		err = mistake("gap_ms", exampleGap, "it goes only with tap")
	case s.MS == nil && s.Until != nil:
		err = mistake("ms", exampleUntil, "say how long to wait for the cue at most")
	case s.MS == nil && lingers:
		move.For = max(move.Ramp, time.Millisecond)
	case s.MS == nil:
		err = mistake("ms", exampleMS, "say how long the step lasts, or use tap")
	}
	if err == nil && move.Ramp > move.length() {
		err = mistake("ramp_ms", exampleRamp, "%d is longer than the step's %d ms", s.RampMS, move.length().Milliseconds())
	}
	return move, err
}

func (s Step) tap(move *Move) (err error) {
	move.Tap, err = ParseButton(s.Tap)
	if err != nil {
		return mistake("tap", exampleTap, "%v", err)
	}
	if move.Tap&move.State.Held() != 0 {
		return mistake("tap", exampleTap, "the step also holds %s, so it would never come up", move.Tap.Names()[0])
	}
	move.Times, move.For, move.Gap = max(s.Times, 1), cmp.Or(move.For, tapPress), tapGap
	return cmp.Or(s.checkTimes(exampleTap), setLength(&move.Gap, "gap_ms", exampleGap, s.GapMS))
}

func (s Step) checkTimes(example string) error {
	if s.Times < 0 || s.Times > maxTimes {
		return mistake("times", example, "%d is outside 1 to %d", s.Times, maxTimes)
	}
	return nil
}

// setLength changes nothing for a field that was left out.
func setLength(length *time.Duration, field, example string, ms *int) error {
	if ms == nil {
		return nil
	}
	if *ms < 1 || *ms > maxMS {
		return mistake(field, example, "%d is outside 1 to %d", *ms, maxMS)
	}
	*length = millis(*ms)
	return nil
}

// Controls is what a step holds, whatever it says of time.
func (s Step) Controls() (State, error) {
	state := State{Shake: s.Shake}
	for _, name := range s.Buttons {
		button, err := ParseButton(name)
		if err != nil {
			return State{}, mistake("buttons", exampleMS, "%v", err)
		}
		state = state.with(button)
	}
	err := cmp.Or(
		state.Left.set("left_stick", s.LeftStick), state.Right.set("right_stick", s.RightStick),
		setTrigger(&state.L2, "l2", s.L2), setTrigger(&state.R2, "r2", s.R2),
		state.Tilt.set(s.Tilt), state.setTouch(s.Touch),
	)
	return state, err
}

func (s *Stick) set(field string, xy []float64) error {
	if len(xy) == 0 {
		return nil
	}
	if err := point(field, `{"ms": 600, "`+field+`": [0, -1]}`, xy, -1); err != nil {
		return err
	}
	s.X, s.Y = int16(math.Round(xy[0]*stickMax)), int16(math.Round(xy[1]*stickMax))
	return nil
}

// setTrigger prefers a stated travel to the full one that naming the trigger among the buttons gave.
func setTrigger(level *uint8, field string, travel *float64) error {
	if travel == nil || *travel == 0 {
		return nil
	}
	if !within(*travel, 0) {
		return mistake(field, `{"ms": 300, "`+field+`": 0.5}`, "%v is outside 0 to 1", *travel)
	}
	*level = max(uint8(math.Round(*travel*triggerMax)), 1)
	return nil
}

func (s *State) setTouch(points [][]float64) error {
	const example = `{"ms": 100, "touch": [[0.5, 0.5]]}`
	if len(points) > len(s.Touch) {
		return mistake("touch", example, "the touchpad takes two fingers, not %d", len(points))
	}
	for i, xy := range points {
		if err := point("touch", example, xy, 0); err != nil {
			return err
		}
		s.Touch[i] = Touch{Down: true, X: uint16(math.Round(xy[0] * touchMax)), Y: uint16(math.Round(xy[1] * touchMax))}
	}
	return nil
}

func point(field, example string, xy []float64, lowest float64) error {
	if len(xy) != 2 {
		return mistake(field, example, "a point is two numbers, [x, y], not %d", len(xy))
	}
	for _, v := range xy {
		if !within(v, lowest) {
			return mistake(field, example, "%v is outside %v to 1", v, lowest)
		}
	}
	return nil
}

// within reports whether a number is from lowest to 1, which NaN is not.
func within(v, lowest float64) bool { return v >= lowest && v <= 1 }

// Step writes the state as a player would. Neutral marshals to {}.
func (s State) Step() Step {
	step := Step{
		Buttons:    s.Buttons.Names(),
		LeftStick:  s.Left.point(),
		RightStick: s.Right.point(),
		L2:         travelOf(s.L2),
		R2:         travelOf(s.R2),
		Tilt:       s.Tilt.degrees(),
		Shake:      s.Shake,
	}
	for _, finger := range s.Touch {
		if finger.Down {
			step.Touch = append(step.Touch, []float64{fraction(float64(finger.X), touchMax), fraction(float64(finger.Y), touchMax)})
		}
	}
	return step
}

func travelOf(level uint8) *float64 {
	if level == 0 {
		return nil
	}
	return new(fraction(float64(level), triggerMax))
}

func (s Stick) point() []float64 {
	if s == (Stick{}) {
		return nil
	}
	return []float64{fraction(float64(s.X), stickMax), fraction(float64(s.Y), stickMax)}
}

// fraction is the shortest decimal that resolves to the same level, so 0.5 reads back as 0.5.
func fraction(level, full float64) float64 {
	for scale := 10.0; ; scale *= 10 {
		if short := math.Round(level/full*scale) / scale; math.Round(short*full) == level {
			return short
		}
	}
}
