package pad_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"oriel/hands/pad"
)

func TestAMacroKnowsItsLastPress(t *testing.T) {
	for macro, want := range map[string]time.Duration{
		`[{"tap": "options"}]`:                                      0,
		`[{"tap": "options", "times": 2}]`:                          200 * ms,
		`[{"repeat": [{"tap": "down"}, {"tap": "x"}], "times": 2}]`: 600 * ms,
		`[{"tap": "options"}, {"ms": 300}]`:                         500 * ms,
		`[{"ms": 10000, "buttons": ["options"]}]`:                   0,
		`[` + strings.Repeat(`{"ms": 1}, `, 999) + `{"tap": "x"}]`:  999 * ms,
	} {
		program, err := pad.Playbook{Macros: map[string]pad.Macro{" Pause": pad.Macro(macro)}}.CompileMacro(pad.PauseMacro)
		if err != nil || !program.Valid() {
			t.Fatalf("%.60s is not valid: %v", macro, err)
		}
		player, now := program.Play(pad.State{}), time.Duration(0)
		for _, next, _ := player.Advance(now); !player.InLastPress(); _, next, _ = player.Advance(now) {
			now = next
		}
		if now != want {
			t.Errorf("%.60s has nothing more to press from %v, want %v", macro, now, want)
		}
	}
}

func TestASnapInsideRepeatsNamesItsRounds(t *testing.T) {
	player := compile(t, `{"steps":[{"repeat":[{"repeat":[{"ms":5,"snap":true}],"times":2}],"times":2,"snap":true}]}`).Play(pad.State{})
	var rounds []string
	for now := time.Duration(0); now != pad.Never; {
		_, now, _ = player.Advance(now)
		for _, event := range player.TakeEvents() {
			rounds = append(rounds, event.Round)
		}
	}
	if want := []string{"1.1", "1.2", "2.1", "2.2", ""}; !slices.Equal(rounds, want) {
		t.Errorf("got %q, want %q", rounds, want)
	}
}
