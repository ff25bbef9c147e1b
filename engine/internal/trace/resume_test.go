package trace_test

import (
	"testing"

	"oriel/engine/internal/trace"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

func TestTheResumeIsInAnAnswerOnlyIfItTimedOut(t *testing.T) {
	book := pad.Playbook{Macros: map[string]pad.Macro{pad.ResumeMacro: pad.Macro(`[{"ms": 500, "until": {"changed": true}}]`)}}
	program, err := book.Compile(pad.Sequence{Steps: []pad.Step{{MS: new(500), Until: &cue.Cue{Ask: cue.Rumble}}}}, true)
	if err != nil {
		t.Fatal(err)
	}
	for kind, want := range map[pad.EventKind]int{pad.CueMet: 1, pad.CueMissed: 2} {
		run := trace.New(program)
		run.Fired(pad.Event{Kind: kind, Cue: program.Resume[0].Until})
		run.Fired(pad.Event{Kind: pad.CueMet, Cue: program.Moves[0].Until})
		run.Sensed([]pad.Sense{{Cue: 1, Read: true}, {Cue: 2, Read: true}})
		whole := run.Whole()
		if short := whole.Short(); len(short.Events) != want || len(short.Cues) != want || len(whole.Events) != 2 {
			t.Errorf("%s: the answer has %+v, and the log %+v", kind, short, whole)
		}
	}
}
