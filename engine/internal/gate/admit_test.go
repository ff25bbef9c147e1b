package gate

import (
	"testing"

	"oriel/engine/code"
	"oriel/engine/internal/consent"
	"oriel/engine/internal/settings"
	"oriel/engine/internal/stoprules"
)

func TestWhatShutsTheGateRefusesWordsAndPressesUntilItIsOver(t *testing.T) {
	standing := func(which Standing) func(*fixture, bool) {
		return func(f *fixture, on bool) { f.locked.Set(which, on) }
	}
	outside := func(reading string) func(*fixture, bool) {
		return func(f *fixture, on bool) { f.wire(OutsideSwitch, map[bool]string{true: reading, false: Off}[on]) }
	}
	for name, c := range map[string]struct {
		turn func(f *fixture, on bool)
		code string
	}{
		"Manual":                 {standing(Manual), code.ManualMode},
		"the page's switch":      {standing(PageSwitch), code.StopSwitchOn},
		"the outside switch":     {outside(On), code.StopSwitchOn},
		"an unread switch":       {outside(Unread), code.StopSwitchUnread},
		"a switch not read yet":  {outside(""), code.StopSwitchUnread},
		"a deploy":               {func(f *fixture, on bool) { f.locked.AddDeploys(map[bool]int{true: 1, false: -1}[on]) }, code.Deploying},
		"hidden captions do not": {standing(CaptionsHidden), ""},
		"unread On Air does not": {func(f *fixture, _ bool) { f.wire(OnAir, Unread) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			withGate(t, func(f *fixture) {
				f.say(goOn)
				c.turn(f, true)
				f.admit(f.quoting(goOn), c.code)
				f.admit(f.pressing(0), c.code)
				c.turn(f, false)
				f.admit(f.quoting(goOn), "")
				f.admit(f.pressing(0), "")
			})
		})
	}
}

func TestAClosedGateAdmitsNothing(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.locked.Close()
		f.admit(f.pressing(0), stoprules.EngineStopped)
	})
}

func TestAStopOvertakesAPressThatCameBeforeIt(t *testing.T) {
	withGate(t, func(f *fixture) {
		before := f.pressing(0)
		f.locked.Void()
		f.admit(before, code.Stopped)
		same(f, "grounds of a later press", f.admit(f.pressing(0), "").Grounds.Kind, consent.OnSolo)
	})
}

func TestEveryPressOfAStandingStopIsCounted(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.locked.Press(Manual)
		f.locked.Press(Manual)
		same(f, "it stands", f.gate.Stands(Manual), true)
		same(f, "presses", [2]int{f.gate.Presses(Manual), f.gate.Presses(PageSwitch)}, [2]int{2, 0})
	})
}

func TestOnlyTheOwnerFreesTheWholeController(t *testing.T) {
	withGate(t, func(f *fixture) {
		f.say(goOn)
		for _, o := range []Opening{f.quoting(goOn), f.pressing(0)} {
			o.WholeController = true
			same(f, "the whole controller", f.admit(o, "").WholeController, o.Pressed)
		}
	})
}

func TestHowLongAnOpeningLasts(t *testing.T) {
	for name, c := range map[string]struct {
		onWord, eye        bool
		most, asked, gives int // gives is 0 for too_long
	}{
		"the default":                 {most: 480, gives: 60},
		"the default within a limit":  {most: 45, gives: 45},
		"the limit":                   {most: 45, asked: 45, gives: 45},
		"past the limit":              {most: 45, asked: 46},
		"the default within the word": {onWord: true, most: 480, gives: 30},
		"all of the word":             {onWord: true, most: 480, asked: 30, gives: 30},
		"past the word":               {onWord: true, most: 480, asked: 31},
		"an eye's usual minutes":      {eye: true, most: 45, gives: 90},
		"an eye's limit":              {eye: true, most: 45, asked: 480, gives: 480},
		"past an eye's limit":         {eye: true, most: 45, asked: 481},
	} {
		t.Run(name, func(t *testing.T) {
			withGate(t, func(f *fixture) {
				f.set(func(v *settings.Values) { v.PlayMaxMinutes = c.most })
				f.say(goOn)
				o, refusal := f.quoting(goOn), ""
				o.Pressed, o.Minutes = !c.onWord, c.asked
				if c.eye {
					o.Allows, o.Usual = consent.Eyes, 90
				}
				if c.gives == 0 {
					refusal = code.TooLong
				}
				same(f, "minutes", f.admit(o, refusal).Minutes, c.gives)
			})
		})
	}
}
