package trace_test

import (
	"slices"
	"testing"

	"oriel/engine/internal/trace"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

func TestFiringsByDifferentPartsStayApartAndFitAnAnswer(t *testing.T) {
	const parts = 12
	run := trace.New(pad.Program{Cues: []cue.Cue{{Name: "danger"}}})
	for _, by := range []int{0, 1, 0, 2} {
		read := slices.Repeat([]cue.Part{{Cue: "quiet"}}, parts)
		read[by] = cue.Part{Cue: "loud", Value: 0.5, True: true, Fired: true}
		run.Fired(pad.Event{Kind: pad.ReflexFired, Cue: 1, Parts: read})
	}
	short, whole := run.Whole().Short().Events, run.Whole().Events
	if len(whole) != 3 || whole[0].Count != 2 || whole[1].By() != "part 2, loud" {
		t.Fatalf("%+v", whole)
	}
	if len(short[2].Parts) != parts || len(short[0].Parts) != 1 || !short[0].Parts[0].Fired {
		t.Errorf("%+v", short)
	}
}
