package pad_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"oriel/hands/cue"
	"oriel/hands/pad"
)

// randomSteps may call the macros below a number, and come near each limit.
func randomSteps(r *rand.Rand, below, depth int) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	var steps []string
	for range 1 + r.IntN(7) {
		step := pick(`"ms": 1`, `"ms": 1`, `"ms": 1`, `"ms": 300`, `"tap": "r2", "ms": 1, "gap_ms": 1`)
		if n := r.IntN(10); n < 5 && below > 0 {
			step = fmt.Sprintf(`"macro": "M%d", "times": %d`, r.IntN(below), 1+r.IntN(2))
		} else if n == 5 && depth < 2 {
			step = `"times": 1, "repeat": ` + randomSteps(r, below, depth+1)
		}
		if rare := r.IntN(60); rare < 20 {
			step += fmt.Sprintf(pick(`, "until": {"still_ms": %d}`, `, "steer": {"toward": {"changed": true, "for_ms": %d}}`), 1+r.IntN(40))
		} else if rare < 26 {
			step += pick(`, "r2": 0`, `, "r2": 0`, `, "r2": 0`, `, "r2": 1`, `, "snap": true`)
		}
		steps = append(steps, "{"+step+"}")
	}
	return "[" + strings.Join(steps, ",") + "]"
}

func TestACheckerAgreesWithCompile(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(150) {
		r, b := rand.New(rand.NewPCG(seed, 0)), pad.Playbook{Macros: map[string]pad.Macro{}}
		for i := range 6 {
			b.Macros[fmt.Sprint("m", i)] = pad.Macro(randomSteps(r, i, 0))
		}
		checker := b.Checker()
		for _, i := range r.Perm(6) {
			step := pad.Step{Macro: fmt.Sprint("m", i)}
			program, err := b.Compile(pad.Sequence{Steps: []pad.Step{step}})
			plays := err == nil && cue.CheckSet(program.Cues) == nil
			if checked := checker.Step(step); plays != (checked == nil) {
				t.Errorf("seed %d, %s: Compile says %v, and the Checker %v", seed, step.Macro, err, checked)
			}
			verdicts[plays]++
		}
	}
	if min(verdicts[true], verdicts[false]) < 200 {
		t.Errorf("the verdicts are too alike: %v", verdicts)
	}
}
