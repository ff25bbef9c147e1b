package pad

// Controls is a set of the controller's parts: the bits of Buttons, and these above them.
type Controls uint32

const (
	leftStick = Controls(PS) << (iota + 1)
	rightStick
	firstFinger
	secondFinger
	tilting
	shaking
)

// active is every control that is away from rest.
func (s State) active() Controls {
	active := Controls(s.Held())
	others := [...]bool{s.Left != Stick{}, s.Right != Stick{}, s.Touch[0].Down, s.Touch[1].Down, s.Tilt != Tilt{}, s.Shake}
	for i, moved := range others {
		if moved {
			active |= leftStick << i
		}
	}
	return active
}

// under gives s with the named controls taken from top, even those that are at rest there.
func (s State) under(top State, named Controls) State {
	s.Buttons = s.Buttons&^Buttons(named) | top.Buttons&Buttons(named)
	if named&Controls(L2) != 0 {
		s.L2 = top.L2
	}
	if named&Controls(R2) != 0 {
		s.R2 = top.R2
	}
	if named&leftStick != 0 {
		s.Left = top.Left
	}
	if named&rightStick != 0 {
		s.Right = top.Right
	}
	if named&firstFinger != 0 {
		s.Touch = top.Touch
	}
	if named&tilting != 0 {
		s.Tilt = top.Tilt
	}
	if named&shaking != 0 {
		s.Shake = top.Shake
	}
	return s
}

// names gives every control that the step has a value for, even if that value is rest.
func (s Step) names(state State) Controls {
	named := state.active()
	for control, given := range map[Controls]bool{
		leftStick: len(s.LeftStick) > 0, rightStick: len(s.RightStick) > 0, Controls(L2): s.L2 != nil, Controls(R2): s.R2 != nil,
		tilting: len(s.Tilt) > 0,
	} {
		if given {
			named |= control
		}
	}
	return named
}
