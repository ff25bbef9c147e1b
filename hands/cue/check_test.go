package cue

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestNamesAreResolved(t *testing.T) {
	book := map[string]Cue{
		"low_health": parse(t, `{"color":"red","below":0.2}`), "danger": parse(t, `{"any":["Low Health",{"rumble":true}]}`),
		"a": parse(t, `{"not":"b"}`), "b": parse(t, `"a"`), "wide0": {Ask: Rumble},
	}
	for i := range 4 {
		book[fmt.Sprint("wide", i+1)] = Cue{Ask: Any{Cues: slices.Repeat([]Cue{{Name: fmt.Sprint("wide", i)}}, 30)}}
	}
	for text, want := range map[string]string{
		`"DANGER"`:                              `{"name":"danger","any":[{"name":"low_health","color":"red","below":0.2},{"rumble":true}]}`,
		`{"name":"low-health","above":0.5}`:     `{"name":"low_health","color":"red","above":0.5}`,
		`{"name":"low_health","tolerance":0.3}`: `{"name":"low_health","color":"red","tolerance":0.3,"below":0.2}`,
		`{"name":"danger","tolerance":0.3}`:     "tolerance: it goes only with color and still_ms",
		`{"not":"nope"}`:                        `not: the playbook has no cue "nope" (it has a, b, danger,`,
		`"a"`:                                   `the cue "a" uses itself`,
		`"wide4"`:                               "a cue combines at most 32",
	} {
		c, err := parse(t, text).Resolve(book)
		got, _ := json.Marshal(c)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("%s: %s", text, got)
		}
	}
	if book["danger"].Leaves()[0].Ask != nil {
		t.Error("the playbook was changed")
	}
}

func TestASetHasLimits(t *testing.T) {
	frame := render(360, scenery(0))
	small, large := like(t, frame, Box{0, 0, 0.01, 0.012}), like(t, frame, Box{0, 0, 0.3, 0.3})
	var broad, different []Cue
	for i := range MaxPatches + 1 {
		different = append(different, like(t, frame, Box{float64(i) / 100, 0, 0.1, 0.1}))
	}
	elsewhere := small
	elsewhere.Box = &Box{0, 0, 1, 0.9}
	if err := CheckSet(slices.Repeat([]Cue{small}, MaxCues)); err != nil {
		t.Errorf("one patch counts more than once: %v", err)
	}
	for i := range MaxArea + 1 {
		broad = append(broad, Cue{Ask: Changed, Box: &Box{0, 0, 1, 1 - float64(i)/1000}})
	}
	for want, cues := range map[string][]Cue{
		"come to 17 frames":    broad,
		"33 different cues":    slices.Repeat([]Cue{{Ask: Rumble}}, MaxCues+1),
		"ask 100 things":       slices.Repeat([]Cue{{Ask: Any{Cues: slices.Repeat([]Cue{{Ask: Rumble}}, 25)}}}, 4),
		"25 different patches": different,
		"a patch 104 times":    slices.Repeat([]Cue{{Ask: Like{Patches: slices.Repeat(large.Describe().Patches, MaxLike)}}}, 13),
		"give smaller boxes":   {small, elsewhere},
		"has not been cut":     {parse(t, `{"like":[{"picture":"1","crop":[0,0,1,1]}]}`)},
		"playbook has no cue":  {{Name: "enemy"}},
	} {
		if err := CheckSet(cues); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
	if _, err := Cut(frame, Whole, Box{0, 0, 0.004, 0.5}); err == nil {
		t.Error("a sliver was cut")
	}
}
