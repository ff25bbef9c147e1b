package e2e

import (
	"math"
	"strings"
	"testing"

	"oriel/app/internal/rig"
	"oriel/engine"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/hands/need"
)

func TestALookTriesCuesOnTheStream(t *testing.T) {
	t.Parallel()
	h := newHeldPlay(t, holdWiring{console: corridorConsole()})
	h.session = h.Solo("den", 30)
	h.awaitCorridor()
	left := h.Do("look", `{"crop": [0, 0.25, 0.5, 0.5], "grid": true}`)
	h.play(`"steps": [{"ms": 20000, "left_stick": [1, 0], "until": ` + farSide + `}]`)

	// The walk is over, and its end can be found again by the time that a cue along it gives.
	walk := rig.Data[info.Looked](t, h.Do("look", `{"from_ms": 0, "cues": [%s]}`, farSide))
	if len(walk.MomentsMS) < 2 || walk.Pads[1].LeftStick == nil || walk.Cues[0].Values[0] > 0 || len(walk.Cues[0].TrueMS) == 0 {
		t.Fatalf("the walk is %+v, and its cue %+v", walk, walk.Cues[0].Along)
	}
	for at, want := range map[int64]bool{0: false, walk.Cues[0].TrueMS[0][0]: true} {
		then := h.Do("look", `{"at_ms": %d, "cues": [%s], "brighten": true}`, at, farSide)
		if got := rig.Data[info.Looked](t, then); got.Cues[0].True != want || got.State != "past" || got.Stale || then.Image.ID == "" {
			t.Errorf("at %d ms: %s", at, then.Summary)
		}
	}
	if filled := rig.Data[info.Looked](t, h.Do("look", `{"at_ms": 0, "from_ms": 0, "to_ms": 0}`)); filled.State == "past" {
		t.Error("a look with every time at 0 is not of the present")
	}

	var got info.Looked
	var marked engine.Answer
	need.Eventually(t, "the square rests", func() bool {
		marked = h.Do("look", `{"marks": true, "cues": [{"like": {"picture": %q, "crop": [0, 0.2, 0.26, 0.6]}}, {"color": "white"}, {"still_ms": 200}]}`, left.Image.ID)
		got = rig.Data[info.Looked](t, marked)
		return len(got.Cues) == 3 && got.Cues[2].True
	})
	patch, colour := got.Cues[0], got.Cues[1]
	if !patch.True || !colour.True || colour.At[0] < 0.5 || math.Abs(patch.At[0]-0.015-colour.At[0]) > 0.02 || colour.Colors[1].Color != "#ffffff" {
		t.Errorf("the patch reads %+v at %v, and the colour %+v at %v", patch, patch.At, colour, colour.At)
	}

	h.play(`"steps": [{"ms": 300, "left_stick": [1, 0]}, {"ms": 20000, "buttons": ["triangle"], "until": {"not": ` + farSide + `}}]`)
	tiled := h.Do("look", `{"moments": true}`)
	if moments := rig.Data[info.Looked](t, tiled).MomentsMS; len(moments) < 2 || moments[0] >= 0 {
		t.Errorf("the moments are %v", moments)
	}
	for args, want := range map[string]string{
		`{"cues": [{"like": {"picture": "999", "crop": [0, 0, 0.1, 0.1]}}]}`: `the newest is "` + tiled.Image.ID,
		`{"cues": ["boss"]}`:           `cue 1: the playbook has no cue "boss"`,
		`{"moments": 10}`:              "moments takes 2 to 9",
		`{"at_ms": 100, "to_ms": 200}`: "at_ms is one frame",
		`{"at_ms": 999999999}`:         "The history has -",
		`{"eye": "a", "at_ms": 0}`:     "for the console's picture",
		`{"eye": "a", "grid": true}`:   "for the console's picture",
	} {
		if a := h.Call(rig.Call{Action: "look", Args: args}); a.Code != code.BadArgs || !strings.Contains(a.Summary, want) {
			t.Errorf("%s: %s", args, a.Summary)
		}
	}
}
