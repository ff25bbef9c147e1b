package sight_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

func at(t time.Duration) *wire.Past { return &wire.Past{From: t, To: t} }

// levelOf is the brightness of a plain picture, in the range of video.
func levelOf(t *testing.T, seen wire.Seen) int {
	t.Helper()
	picture, err := jpeg.Decode(bytes.NewReader(seen.JPEG))
	if err != nil {
		t.Fatal(err, seen.Failure)
	}
	return 16 + (int(picture.(*image.YCbCr).Y[0])*219+127)/255
}

// counting shows each frame from time 0 on at a level of its own.
func counting(at time.Duration) byte { return 20 + 14*byte(max(at, 0)/frame%15) }

func TestATimeFromAnAnswerLeadsBackToItsFrame(t *testing.T) {
	test(t, counting, func(r *rig) {
		time.Sleep(700 * time.Microsecond)
		r.wait(1, 400*ms, 0)
		r.Held(pad.State{Buttons: pad.Cross})
		time.Sleep(150 * ms)
		r.Held(pad.State{})
		time.Sleep(250 * ms)
		r.history.Pause(r.zero.Add(390 * ms))
		time.Sleep(time.Minute)
		for asked, want := range map[wire.Past][]int64{
			{From: 0, To: 300 * ms}:           {0, 89, 189, 289},
			{From: 100 * ms, To: time.Hour}:   {89, 189, 289, 389},
			{From: -301 * ms, To: -1 * ms}:    {-301, -201, -101, -1},
			{From: -301 * ms, To: 390 * ms}:   {-301, -201, -101, -1},
			{From: -time.Hour, To: -101 * ms}: {-1381, -101},
		} {
			seen := r.ask(wire.Look{Past: &asked, Moments: len(want)})
			var moments []int64
			for _, moment := range seen.Moments {
				moments = append(moments, moment.Milliseconds())
			}
			if diff := cmp.Diff(want, moments); diff != "" {
				t.Fatalf("%v (%v): %s", asked, seen.Failure, diff)
			}
			for i, moment := range want {
				stamp := time.Duration(moment+1) * ms
				if moment < 0 {
					stamp += 390 * ms
				}
				one := r.ask(wire.Look{Past: at(time.Duration(moment) * ms)})
				if got := levelOf(t, one); one.Moments[0].Milliseconds() != moment || (got-int(counting(stamp))+1)/3 != 0 || one.Sight != wire.SightPast {
					t.Errorf("at %d ms: %v, with level %d", moment, one.Moments, got)
				}
				if held := seen.Pads[i].Buttons == pad.Cross; held != (stamp > 10*ms && stamp < 150*ms) || one.Pads[0] != seen.Pads[i] {
					t.Errorf("at %d ms she held %v", moment, seen.Pads[i])
				}
			}
		}
	})
}

func TestATimeThatIsNotKeptIsRefusedWithWhatIs(t *testing.T) {
	test(t, counting, func(r *rig) {
		refused := func(asked *wire.Past, want string) {
			t.Helper()
			if f := r.ask(wire.Look{Past: asked}).Failure; f == nil || f.Code != "bad_args" || !strings.Contains(f.Reason, want) {
				t.Errorf("%v: %v, want %q", *asked, f, want)
			}
		}
		refused(at(0), "there has been none. The history has -981 to -1 ms")
		r.wait(1, 500*ms, 0)
		time.Sleep(500 * ms)
		refused(at(700*ms), "not kept. The history has -1481 to -1 ms, counted back from its newest frame, and 0 to 490 ms of your last input")
		refused(at(-1482*ms), "not kept")
		refused(&wire.Past{From: 300 * ms, To: 200 * ms}, "must come before")
		refused(&wire.Past{From: -100 * ms, To: 200 * ms}, "must come before")
		r.history.Pause(r.zero.Add(490 * ms))
		time.Sleep(5 * time.Second)
		refused(at(2*time.Second), "paused then")
		refused(&wire.Past{From: 2 * time.Second, To: -ms}, "not kept")
	})
}

func TestCuesReadThePastAsTheyDidLive(t *testing.T) {
	flash := func(at time.Duration) byte {
		if at == 330*ms || at > 600*ms {
			return lit
		}
		return dim
	}
	stalls := func(at time.Duration) byte { // It is cut off in motion, which is no stillness, and comes to rest later.
		if at > 100*ms && at < 600*ms {
			return 0
		}
		return flickering(min(at, 700*ms))
	}
	quiet := func(at time.Duration) byte { // The console sends nothing while its picture is still.
		if at > 120*ms && at < 900*ms {
			return 0
		}
		return litFrom(100 * ms)(at)
	}
	held, still := isLit, cue.Cue{Ask: cue.Still{MS: 300}}
	held.ForMS = new(200)
	for name, c := range map[string]struct {
		paint scene
		cue   cue.Cue
		want  time.Duration
	}{
		"one frame": {flash, isLit, 330 * ms}, "for_ms": {flash, held, 810 * ms}, "changed": {flash, cue.Cue{Ask: cue.Changed}, 330 * ms},
		"a stall": {stalls, still, 1010 * ms}, "a quiet console": {quiet, still, 410 * ms}, "for_ms with no frames": {quiet, held, 310 * ms},
	} {
		test(t, c.paint, func(r *rig) {
			r.wait(1, time.Second, 0)
			r.follows(c.cue, c.want, false)
			time.Sleep(1200*ms - r.now())
			cues := []cue.Cue{c.cue}
			seen := r.ask(wire.Look{Past: &wire.Past{To: -ms}, Moments: 2, Cues: cues})
			if got := seen.Cues[0]; got.Times == 0 || got.Truths[0][0] != c.want || len(got.Values) != len(seen.Moments) {
				t.Errorf("%s: %+v, want it true from %v", name, got, c.want)
			}
			before, then := r.ask(wire.Look{Past: at(c.want - frame), Cues: cues}), r.ask(wire.Look{Past: at(c.want), Cues: cues})
			if before.Cues[0].True || !then.Cues[0].True {
				t.Errorf("%s: it reads %+v, and then %+v", name, before.Cues[0], then.Cues[0])
			}
		})
	}
}

func TestTilesAlongCuesAreEvenlySpacedAndHaveTheirOwnValues(t *testing.T) {
	second := func(at time.Duration) byte { return [...]byte{dim, lit}[max(at, 0)/(1500*ms)%2] }
	test(t, second, func(r *rig) {
		r.wait(1, 7*time.Second, 0)
		time.Sleep(7 * time.Second)
		seen := r.ask(wire.Look{Past: &wire.Past{From: 590 * ms, To: 6590 * ms}, Moments: 5, Cues: []cue.Cue{isLit}})
		if diff := cmp.Diff([]time.Duration{590 * ms, 2090 * ms, 3590 * ms, 5090 * ms, 6590 * ms}, seen.Moments); diff != "" {
			t.Fatal(diff)
		}
		if diff := cmp.Diff([]float64{0, 1, 0, 1, 0}, seen.Cues[0].Values); diff != "" {
			t.Error(diff)
		}
	})
}

func TestNothingHasChangedAtTheStartOfAnInput(t *testing.T) {
	test(t, litFrom(100*ms), func(r *rig) {
		r.wait(1, 300*ms, 0)
		time.Sleep(405 * ms)
		r.wait(2, 300*ms, 0)
		time.Sleep(300 * ms)
		if seen := r.ask(wire.Look{Past: at(0), Cues: []cue.Cue{{Ask: cue.Changed}}}); seen.Cues[0].True {
			t.Errorf("it was compared with the input before: %+v", seen.Cues[0])
		}
	})
}

func TestBrighteningIsForHerEyesOnly(t *testing.T) {
	stream(t, crossing(), func(r *rig) {
		for _, past := range []*wire.Past{nil, at(-ms)} {
			cues := []cue.Cue{{Ask: cue.Color{Color: "#333333"}}}
			plain, lifted := r.ask(wire.Look{Past: past, Cues: cues, Keep: "plain"}), r.ask(wire.Look{Past: past, Cues: cues, Keep: "lifted", Brighten: true})
			if before, after := levelOf(t, plain), levelOf(t, lifted); before > dim+1 || after < 110 {
				t.Errorf("the level went from %d to %d", before, after)
			}
			crop := cue.Box{0.45, 0.4, 0.1, 0.2}
			patches := r.ask(wire.Look{Cut: []cue.Patch{{Picture: "plain", Crop: crop}, {Picture: "lifted", Crop: crop}}}).Patches
			if diff := cmp.Diff(plain.Cues, lifted.Cues) + cmp.Diff(patches[0], patches[1]); diff != "" {
				t.Error(diff)
			}
		}
	})
}
