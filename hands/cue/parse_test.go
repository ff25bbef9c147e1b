package cue

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var clearForms = map[string]string{
	`" low_health "`: `"low_health"`,
	`{"Colour":"#D02020","BOX":"[0, \"0.5\", 1, 0.5]","above":"0.1","For MS":100.0,"below":null}`: `{"box":[0,0.5,1,0.5],"color":"#D02020","above":0.1,"for_ms":100}`,
	`"{\"stillMs\": 300}"`:                         `{"still_ms":300}`,
	`{"like":{"picture":57,"crop":[0,0,0.1,0.1]}}`: `{"like":[{"picture":"57","crop":[0,0,0.1,0.1]}]}`,
	`{"any":["적",{"not":{"rumble":"yes"}}]}`:       `{"any":["적",{"not":{"rumble":true}}]}`,
	`{"name":"enemy","above":0.9}`:                 `{"name":"enemy","above":0.9}`,
}

var mistakes = map[string]string{
	`{}`:                              "a cue needs one of",
	`7`:                               "7 is not a cue",
	`{"colr":"red"}`:                  `a cue has no field "colr"`,
	`{"color":"red","colour":"blue"}`: `"colour" is given twice`,
	`{"color":"#12345"}`:              `color: "#12345" is not a colour`,
	`{"color":"red","changed":true}`:  "a cue asks one thing, and this has color and changed",
	`{"changed":false}`:               "changed: it takes only true",
	`{"still_ms":120001}`:             "still_ms: 120001 is not",
	`{"any":[]}`:                      "any: the list is empty",
	`{"rumble":true,"box":[0,0,1,1]}`: "rumble: it takes no box",
	`{"rumble":true,"above":5}`:       "above: 5 is outside 0 to 1",
	`{"all":["a",{"not":{"changed":true,"box":[10,10,64,64]}}]}`:      "all 2, not, box: [10, 10, 64, 64] is not",
	`{"like":[{"picture":"1"},{"picture":"the one with the enemy"}]}`: "like 2, picture: it takes the image.id",
	`{"like":{"png":"AAAA"}}`:                                         "like 1, png: it is not a whole PNG",
	strings.Repeat(`{"not":`, 6) + `"a"` + strings.Repeat("}", 6):     "not, not, not, not, not, not: cues nest at most 6 deep",
	`{"any":[` + strings.Repeat(`"a",`, 100_000) + `"a"]}`:            "any 32: a cue combines at most 32",
	`{"like":[` + strings.Repeat(`{"picture":"1"},`, MaxLike) + `1]}`: "like: it takes at most 8",
}

func TestAnyClearFormIsTaken(t *testing.T) {
	for text, want := range clearForms {
		if got, err := json.Marshal(parse(t, text)); err != nil || string(got) != want {
			t.Errorf("%s: %s (%v)", text, got, err)
		}
	}
}

func TestAMistakeGivesItsPlaceAndAValidExample(t *testing.T) {
	for text, want := range mistakes {
		_, err := Parse([]byte(text))
		m, ok := errors.AsType[*Mistake](err)
		if !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60s: %v, want %s", text, err, want)
			continue
		}
		parse(t, m.Example)
	}
}

func TestNamesAreResolved(t *testing.T) {
	book := map[string]Cue{
		"low_health": parse(t, `{"color":"red","below":0.2}`), "danger": parse(t, `{"any":["Low Health",{"rumble":true}]}`),
		"a": parse(t, `{"not":"b"}`), "b": parse(t, `"a"`), "wide0": {Rumble: true},
	}
	for i := range 4 {
		book[fmt.Sprint("wide", i+1)] = Cue{Any: slices.Repeat([]Cue{{Name: fmt.Sprint("wide", i)}}, 30)}
	}
	for text, want := range map[string]string{
		`"DANGER"`:                          `{"name":"danger","any":[{"name":"low_health","color":"red","below":0.2},{"rumble":true}]}`,
		`{"name":"low-health","above":0.5}`: `{"name":"low_health","color":"red","above":0.5}`,
		`{"not":"nope"}`:                    `not: the playbook has no cue "nope" (it has a, b, danger,`,
		`"a"`:                               `the cue "a" uses itself`,
		`"wide4"`:                           "a cue combines at most 32",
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
	if book["danger"].Any[0].Color != "" {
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
		broad = append(broad, Cue{Changed: true, Box: &Box{0, 0, 1, 1 - float64(i)/1000}})
	}
	for want, cues := range map[string][]Cue{
		"come to 17 frames":    broad,
		"33 different cues":    slices.Repeat([]Cue{{Rumble: true}}, MaxCues+1),
		"ask 100 things":       slices.Repeat([]Cue{{Any: slices.Repeat([]Cue{{Rumble: true}}, 25)}}, 4),
		"25 different patches": different,
		"a patch 104 times":    slices.Repeat([]Cue{{Like: slices.Repeat(large.Like, MaxLike)}}, 13),
		"give smaller boxes":   {small, elsewhere},
		"has not been cut":     {parse(t, `{"like":{"picture":"1"}}`)},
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

// A cue that parses must cross the pipe unchanged, since the hands end the session on one that they cannot read.
func FuzzParse(f *testing.F) {
	frame := render(36, scenery(0))
	patch, _ := json.Marshal(like(f, frame, Box{0.2, 0.2, 0.1, 0.1}))
	f.Add(patch)
	for _, table := range []map[string]string{clearForms, mistakes} {
		for text := range table {
			f.Add([]byte(text[:min(len(text), 500)]))
		}
	}
	f.Add([]byte(`{"name":"[1]"}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		c, err := Parse(raw)
		if err != nil {
			if _, ok := errors.AsType[*Mistake](err); !ok || len(err.Error()) > 500 {
				t.Fatal(err)
			}
			return
		}
		text, _ := json.Marshal(c)
		if diff := cmp.Diff(c, parse(t, string(text))); diff != "" {
			t.Fatal(diff)
		}
		if CheckSet([]Cue{c}) != nil {
			return
		}
		r := arm(t, c)
		for range 2 {
			if got := r.see(frame)[0]; !(got.Value >= 0 && got.Value <= 1) {
				t.Fatal(got)
			}
		}
	})
}
