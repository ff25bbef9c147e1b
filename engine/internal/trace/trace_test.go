package trace_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/engine/internal/trace"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

func TestALongRunKeepsItsFirstAndLastEventsAndCountsAll(t *testing.T) {
	run := trace.New(pad.Program{Cues: []cue.Cue{{Name: "enemy"}, {Name: "unread"}}, Places: []string{"reflex 1", "step 9, until"}})
	for ms := range 2000 {
		run.Fired(pad.Event{At: time.Duration(ms) * time.Millisecond, Step: ms / 2, Kind: pad.ReflexFired, Reflex: 1, Cue: 1})
	}
	run.Sensed([]pad.Sense{{Cue: 1, Read: true, Lowest: 0.123456, Highest: 1}, {Cue: 2}})
	for each, report := range map[int]trace.Report{100: run.Whole(), 10: run.Whole().Short()} {
		events := report.Events
		if len(events) != 2*each || report.Count() != 2000 || events[each-1].Step != each-1 || events[each].Step != 1000-each {
			t.Errorf("%d of %d events, around the gap %+v", len(events), report.Count(), events[each-1:each+1])
		}
		if want := []trace.Range{{Cue: "enemy", Where: "reflex 1", Lowest: 0.1235, Highest: 1}}; !cmp.Equal(report.Cues, want) {
			t.Errorf("the cues are %+v", report.Cues)
		}
	}
}

func TestFiringsFoldEvenWhenTheyTakeTurns(t *testing.T) {
	run := trace.New(pad.Program{Cues: []cue.Cue{{Name: "enemy"}, {Name: "ledge"}}, Places: []string{"reflex 1", "step 1.1, until"}})
	for round := range 300 {
		at := time.Duration(round) * time.Second
		run.Fired(pad.Event{At: at, Step: 1, Kind: pad.ReflexFired, Reflex: 1, Cue: 1, Value: 0.5})
		run.Fired(pad.Event{At: at, Step: 1, Kind: pad.CueMet, Cue: 2, Already: round > 0})
	}
	want := []trace.Event{
		{Step: 1, What: "reflex 1: enemy", Value: 0.5, Count: 300, LastMS: 299000},
		{Step: 1, What: "until: ledge"},
		{MS: 1000, Step: 1, What: "until: ledge", Count: 299, LastMS: 299000, Already: true},
	}
	if got := run.Whole().Short(); !cmp.Equal(got.Events, want) || got.Count() != 600 || got.Reflexes != 300 || got.Skipped != 299 {
		t.Errorf("the report is %+v", got)
	}
}

func TestTheRangeThatTimedOutIsThatOfItsOwnStep(t *testing.T) {
	run := trace.New(pad.Program{Cues: []cue.Cue{{Name: "door"}}, Places: []string{"step 1, until"}})
	run.Fired(pad.Event{Step: 2, Kind: pad.CueMissed, Cue: 1, Where: "step 2, until"})
	run.Sensed([]pad.Sense{{Cue: 1, Where: "step 1, until", Read: true, Highest: 0.9}, {Cue: 1, Where: "step 2, until", Read: true, Highest: 0.2}})
	if got := run.Whole(); len(got.Cues) != 2 || got.Decisive.Where != "step 2, until" || got.Decisive.Highest != 0.2 {
		t.Errorf("the report is %+v", got)
	}
}
