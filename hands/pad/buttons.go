package pad

import (
	"fmt"
	"slices"
	"strings"

	"oriel/hands/cue"
)

// buttonNames is in the order of the buttons' bits.
var buttonNames = []string{
	"cross", "circle", "square", "triangle", "up", "down", "left", "right",
	"l1", "r1", "l2", "r2", "l3", "r3", "options", "create", "touchpad", "ps",
}

var aliases = map[string]Buttons{
	"x": Cross, "o": Circle, "share": Create,
	"dpadup": Up, "dpaddown": Down, "dpadleft": Left, "dpadright": Right,
}

// ParseButton reads a button's name or alias, in any letter case and with any spacing.
func ParseButton(name string) (Buttons, error) {
	folded := fold(name)
	if bit := slices.Index(buttonNames, folded); bit >= 0 {
		return 1 << bit, nil
	}
	if button, ok := aliases[folded]; ok {
		return button, nil
	}
	return 0, fmt.Errorf("%s is not a button; the buttons are %s", cue.Quote(name), strings.Join(buttonNames, " "))
}

// Names lists the buttons of the set, in a fixed order.
func (b Buttons) Names() []string {
	var names []string
	for bit, name := range buttonNames {
		if b&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// fold makes "D-pad Up" and "dpad_up" one word, and full-width letters plain ones.
func fold(word string) string { return cue.Fold(word) }
