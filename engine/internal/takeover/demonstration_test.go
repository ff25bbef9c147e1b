package takeover

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"oriel/hands/pad"
)

const ms = time.Millisecond

var cross = pad.State{Buttons: pad.Cross}

func written(t *testing.T, d *Demonstration, now time.Duration) string {
	t.Helper()
	steps, err := d.Steps(now)
	if err != nil {
		return err.Error()
	}
	text, _ := json.Marshal(steps)
	return string(text)
}

func TestIdleEndsGoAndNoiseMerges(t *testing.T) {
	var d Demonstration
	d.Note(0, pad.State{})
	for i := range 50 {
		d.Note(time.Minute+time.Duration(i)*8*ms, pad.State{Left: pad.Stick{X: 16384 + int16(i%2*600-300)}})
	}
	d.Note(time.Minute+400*ms, pad.State{})
	d.Note(time.Minute+650*ms, cross)
	d.Note(time.Minute+650*ms, pad.State{R2: 1}) // a press too short to measure is still one
	d.Note(time.Minute+700*ms, pad.State{})
	const want = `[{"ms":400,"left_stick":[0.5,0]},{"ms":250},{"ms":1,"buttons":["cross"]},{"ms":49,"r2":0.01}]`
	if got := written(t, &d, time.Hour); got != want {
		t.Errorf("got %s", got)
	}
	if d.Close(); written(t, &d, time.Hour) != want {
		t.Error("closing lost it")
	}
	d.Note(time.Hour, cross)
	if got := written(t, &d, time.Hour+30*ms); got != `[{"ms":30,"buttons":["cross"]}]` {
		t.Errorf("the next one is %s", got)
	}
}

func TestALongRunKeepsEveryPressOnTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var d Demonstration
	var edges []time.Duration
	state := pad.State{}
	for at := time.Duration(0); at < 100*time.Second; at += 8*ms + time.Duration(random.IntN(900))*time.Microsecond {
		if at == 0 || random.IntN(60) == 0 {
			state.Buttons ^= pad.Cross
			edges = append(edges, at)
		}
		y, x := math.Sincos(at.Seconds())
		state.Left = pad.Stick{X: int16(x*30000) + int16(random.IntN(600)), Y: int16(y * 30000)}
		d.Note(at, state)
	}
	steps, err := d.Steps(101 * time.Second)
	if _, invalid := (pad.Sequence{Steps: steps}).Compile(); err != nil || invalid != nil {
		t.Fatal(err, invalid)
	}
	var at time.Duration
	down := false
	for _, step := range steps {
		if (step.Buttons != nil) != down {
			if (at - edges[0]).Abs() > ms/2 {
				t.Fatalf("an edge of %v is played at %v", edges[0], at)
			}
			down, edges = !down, edges[1:]
		}
		at += time.Duration(*step.MS) * ms
	}
	if len(edges) > 0 {
		t.Errorf("%d edges were lost", len(edges))
	}
}

func TestWhatMakesNoMacro(t *testing.T) {
	taps := func(n int, each time.Duration) *Demonstration {
		d := &Demonstration{}
		for i := range 2 * n {
			d.Note(time.Duration(i)*each, []pad.State{cross, {}}[i%2])
		}
		return d
	}
	for name, c := range map[string]struct {
		shown *Demonstration
		want  error
	}{
		"nothing":    {taps(0, ms), errEmpty},
		"120 s":      {taps(1, 120*time.Second), nil},
		"longer":     {taps(1, 120*time.Second+ms), errTooLong},
		"an hour":    {taps(1800, time.Second), errTooLong},
		"999 steps":  {taps(500, 20*ms), nil},
		"1001 steps": {taps(501, 20*ms), errTooBusy},
	} {
		if _, err := c.shown.Steps(2 * time.Hour); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
