package pad_test

import (
	"testing"
	"time"

	"oriel/hands/cue"
	"oriel/hands/pad"
)

// optionsPresses counts the presses of options on a screen where every cue comes true at a time, and says when cross first went down.
func optionsPresses(program pad.Program, trueFrom time.Duration) (presses int, cross time.Duration, ending pad.Ending) {
	player := program.Play(pad.State{})
	var held pad.Buttons
	for now := time.Duration(0); player.Ending() == ""; now += frame {
		readings := cue.Readings{Turns: player.Arming()}
		for range program.Cues {
			readings.Cues = append(readings.Cues, cue.Reading{True: now >= trueFrom})
		}
		player.See(now, readings)
		state, _, _ := player.Advance(now)
		if state.Buttons&^held&pad.Options != 0 {
			presses++
		}
		if state.Buttons&pad.Cross != 0 && cross == 0 {
			cross = now
		}
		held = state.Buttons
	}
	return presses, cross, player.Ending()
}

func TestTheCuePausedBoundsTheTries(t *testing.T) {
	for _, c := range []struct {
		name, macro string
		shows       time.Duration
		presses     int
		ending      pad.Ending
	}{
		{"at once", `[{"tap": "options"}]`, 50 * ms, 1, pad.Done},
		{"at the second try", `[{"tap": "options"}]`, 2 * time.Second, 2, pad.Done},
		{"never", `[{"tap": "options"}]`, pad.Never, 3, pad.TimedOut},
		{"a macro runs whole", `[{"tap": "options"}, {"tap": "options"}]`, 50 * ms, 2, pad.Done},
		{"the longest macro", `[{"ms": 10000, "buttons": ["options"]}]`, pad.Never, 1, pad.TimedOut},
	} {
		steps := pad.Macro(c.macro)
		b := pad.Playbook{Cues: map[string]cue.Cue{" Paused": {Ask: cue.Color{Color: "red"}}}, Macros: map[string]pad.Macro{"pause": steps, "resume": steps}}
		pause, err := b.CompilePause()
		resume, resumeErr := b.Compile(pad.Sequence{Steps: []pad.Step{{Tap: "cross"}}}, true)
		if err != nil || resumeErr != nil || !pause.Valid() || !resume.Valid() {
			t.Fatalf("%s: %v, %v, or a program is not valid", c.name, err, resumeErr)
		}
		if presses, _, ending := optionsPresses(pause, c.shows); presses != c.presses || ending != c.ending {
			t.Errorf("%s: the pause pressed %d times and ended %s", c.name, presses, ending)
		}
		presses, cross, ending := optionsPresses(resume.Delayed(200*ms), c.shows)
		if presses != c.presses || ending != c.ending || (cross != 0) != (ending == pad.Done) || cross != 0 && cross < c.shows {
			t.Errorf("%s: the resume pressed %d times and ended %s, with the step at %s", c.name, presses, ending, cross)
		}
	}
}

func TestAFirstUntilWaitsOutTheMenusFade(t *testing.T) {
	steps := []pad.Step{{MS: new(900), Buttons: []string{"cross"}, Until: &cue.Cue{Ask: cue.Changed}}}
	program, err := pad.Playbook{}.Compile(pad.Sequence{Steps: steps}, true)
	if _, cross, _ := optionsPresses(program.Delayed(100*ms), pad.Never); err != nil || cross != 350*ms+frame {
		t.Errorf("the step began at %s (%v)", cross, err)
	}
}
