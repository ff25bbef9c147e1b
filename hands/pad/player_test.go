package pad_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/hands/pad"
)

type change struct {
	At    time.Duration
	State pad.State
}

// play wakes late by the same amount each time, and returns the first state and each change.
func play(program pad.Program, from pad.State, late time.Duration) (changes []change) {
	player := program.Play(from)
	for now := time.Duration(0); ; {
		state, next, _ := player.Advance(now)
		if len(changes) == 0 || changes[len(changes)-1].State != state {
			changes = append(changes, change{now, state})
		}
		if next == pad.Never {
			return changes
		}
		now = next + late
	}
}

func TestSchedules(t *testing.T) {
	cross, right := pad.State{Buttons: pad.Cross}, pad.State{Left: pad.Stick{X: 32767}}
	stickAt := func(x int16) pad.State { return pad.State{Left: pad.Stick{X: x}} }
	for _, c := range []struct {
		name, text string
		from       pad.State
		want       []change
	}{
		{name: "release", text: `{"steps":[{"ms":50,"buttons":["x"]}]}`, want: []change{{0, cross}, {At: 50 * ms}}},
		{name: "keep", text: `{"steps":[{"ms":50,"buttons":["x"]}],"end":"keep","keep_ms":70}`, want: []change{{0, cross}, {At: 120 * ms}}},
		{name: "longest keep", text: `{"steps":[{"ms":50,"buttons":["x"]}],"end":"keep"}`, want: []change{{0, cross}, {At: 5050 * ms}}},
		{name: "hold", text: `{"steps":[{"ms":50},{"buttons":["x"]}],"end":"hold"}`, want: []change{{}, {50 * ms, cross}}},
		{name: "taps in a row", text: `{"steps":[{"tap":"x","times":2},{"tap":"x","ms":10}]}`,
			want: []change{{0, cross}, {At: 80 * ms}, {200 * ms, cross}, {At: 280 * ms}, {400 * ms, cross}, {At: 410 * ms}}},
		{name: "a held tap leaves its button up", text: `{"steps":[{"tap":"r2","left_stick":[1,0]}],"end":"hold"}`,
			want: []change{{0, pad.State{Left: right.Left, R2: 255}}, {80 * ms, right}}},
		{name: "ramp from where the stick is", text: `{"steps":[{"ms":50,"left_stick":[-1,0],"ramp_ms":20}]}`, from: right,
			want: []change{{0, right}, {8 * ms, stickAt(6553)}, {16 * ms, stickAt(-19660)}, {20 * ms, stickAt(-32767)}, {At: 50 * ms}}},
		{name: "the input before stays a moment while a cue is unread", text: `{"steps":[{"ms":50,"buttons":["x"],"until":"changed"}]}`, from: right,
			want: []change{{0, right}, {At: 50 * ms}}},
		{name: "ramp from the step before", text: `{"steps":[{"ms":10,"left_stick":[1,0]},{"ms":16,"ramp_ms":16}]}`,
			want: []change{{0, right}, {18 * ms, stickAt(16384)}, {At: 26 * ms}}},
	} {
		if diff := cmp.Diff(c.want, play(compile(t, c.text), c.from, 0)); diff != "" {
			t.Errorf("%s: %s", c.name, diff)
		}
	}
}

func TestLatenessDoesNotAddUp(t *testing.T) {
	changes := play(compile(t, `{"steps":[{"tap":"x","times":1000,"ms":10,"gap_ms":10}]}`), pad.State{}, 2*ms)
	if last := changes[len(changes)-1]; len(changes) != 2000 || last.At != 19992*ms {
		t.Errorf("%d edges, the last at %v", len(changes), last.At)
	}
}

func TestAStallSwallowsNoPressAndIsCaughtUp(t *testing.T) {
	player := compile(t, `{"steps":[{"ms":10},{"tap":"x","times":10,"ms":50,"gap_ms":50}]}`).Play(pad.State{})
	player.Advance(0)
	presses, now := 0, 300*ms
	for {
		state, next, phase := player.Advance(now)
		if phase == pad.Over {
			break
		}
		if next-now < 20*ms {
			t.Errorf("%v at %v lasts only %v", state, now, next-now)
		}
		if state.Buttons == pad.Cross {
			presses++
		}
		now = next
	}
	if presses != 10 || now != 1010*ms {
		t.Errorf("%d presses, over at %v", presses, now)
	}
}

func TestGuardsMaskButtonsAndTriggers(t *testing.T) {
	state := pad.State{Buttons: pad.PS | pad.Cross, L2: 9, R2: 1}
	for blocked, want := range map[pad.Buttons]pad.State{
		pad.PS | pad.R2: {Buttons: pad.Cross, L2: 9},
		pad.L2:          {Buttons: pad.PS | pad.Cross, R2: 1},
	} {
		if got := (pad.Guards{Blocked: blocked}).Mask(state); got != want {
			t.Errorf("blocking %v leaves %v", blocked.Names(), got)
		}
	}
}

func TestEachControlHasItsOwnHold(t *testing.T) {
	limit := pad.Guards{HoldMax: time.Second}
	for _, control := range []pad.State{{Buttons: pad.PS}, {L2: 1}, {Left: pad.Stick{X: 1}}, {Right: pad.Stick{Y: 1}}, {Touch: [2]pad.Touch{1: {Down: true}}}} {
		var holds pad.Holds
		both := control
		both.Buttons |= pad.Cross
		holds.Note(control, 100*ms)
		holds.Note(both, 200*ms)
		if got := holds.Deadline(limit); got != 1100*ms || holds.Deadline(pad.Guards{}) != pad.Never {
			t.Errorf("%v reaches the limit at %v", control, got)
		}
		holds.Note(pad.State{Buttons: pad.Cross}, 300*ms)
		if got := holds.Deadline(limit); got != 1200*ms {
			t.Errorf("after %v, cross reaches the limit at %v", control, got)
		}
	}
}
