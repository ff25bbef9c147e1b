package lenient_test

import (
	"encoding/json"
	"errors"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"oriel/engine/lenient"
	"oriel/hands/cue"
)

func read(text string) (c cue.Cue, err error) {
	raw, err := lenient.JSON([]byte(text))
	if err == nil {
		_, err = lenient.Count(raw, 1000_000)
	}
	if err == nil {
		err = lenient.ReadSaved(raw, &c)
	}
	return c, err
}

func parse(t *testing.T, text string) cue.Cue {
	t.Helper()
	c, err := read(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return c
}

var clearForms = map[string]string{
	`" low_health "`: `"low_health"`,
	`{"Colour":"#D02020","BOX":"[0, \"0.5\", 1, 0.5]","above":"0.1","For MS":100.0,"below":null}`: `{"box":[0,0.5,1,0.5],"color":"#D02020","above":0.1,"for_ms":100}`,
	`"{\"stillMs\": 300}"`:                                                      `{"still_ms":300}`,
	`{"like":{"picture":57,"crop":[0,0,0.1,0.1]}}`:                              `{"like":[{"picture":"57","crop":[0,0,0.1,0.1]}]}`,
	`{"any":["적",{"not":{"rumble":"yes"}}]}`:                                    `{"any":["적",{"not":{"rumble":true}}]}`,
	`{"ｃｏｌｏｒ":" red ","still_ms":0,"box":{"x":0,"y":0,"width":1,"height":0.5}}`: `{"box":[0,0,1,0.5],"color":"red"}`,
	`{“like”:{“picture”:“ 57 ”}}`:                                               `{"like":[{"picture":"57","crop":[0,0,1,1]}]}`,
	`{"not":{"color":"000000","above":0}}`:                                      `{"not":{"color":"000000","above":0}}`,
	`{"color":"red","facing":"same"}`:                                           `{"color":"red"}`,
	`{"name":"a","tolerance":0,"facing":"same"}`:                                `{"name":"a","facing":"same"}`,
	`{"facing":"same"}`:                                                         `{"facing":"same"}`,
	`{"name":"enemy","above":0.9}`:                                              `{"name":"enemy","above":0.9}`,
}

var mistakes = map[string]string{
	`{}`:                              "a cue needs one of",
	`7`:                               "7 is not a cue",
	`{"colr":"red"}`:                  `there is no field "colr"; the nearest is color`,
	`{"color":"red","colour":"blue"}`: "color: it is given twice",
	`{"color":"#12345"}`:              `color: "#12345" is not a colour`,
	`{"color":"red","changed":true}`:  "a cue asks one thing, and this has changed and color",
	`{"changed":false}`:               "changed: it takes only true",
	`{"still_ms":120001}`:             "still_ms: 120001 is outside",
	`{"any":[]}`:                      "a cue needs one of",
	`{"rumble":true,"box":[0,0,1,1]}`: "rumble: it takes no box",
	`{"rumble":true,"above":5}`:       "above: 5 is outside 0 to 1",
	`{"all":["a",{"not":{"changed":true,"box":[10,10,64,64]}}]}`:                        "all, cue 2, not, box: [10, 10, 64, 64] is not",
	`{"like":[{"picture":"1"},{"picture":"the one with the enemy"}]}`:                   "like 2, picture: it takes the image.id",
	`{"like":{"png":"AAAA"}}`:                                                           "like 1, png: it is not a whole PNG",
	strings.Repeat(`{"not":`, 6) + `"a"` + strings.Repeat("}", 6):                       "not, not, not, not, not, not: cues nest at most 6 deep",
	`{"any":[` + strings.Repeat(`"a",`, 100_000) + `"a"]}`:                              "any: there are too many",
	`{"any":[` + strings.Repeat(`"a",`, 32) + `"a"]}`:                                   "any 32: a cue combines at most 32",
	`{"rumble":true,"tolerance":0.2}`:                                                   "tolerance: it goes only with color and still_ms",
	`{"like":[` + strings.Repeat(`{"picture":"1"},`, cue.MaxLike) + `{"picture":"1"}]}`: "like: it takes at most 8",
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
		_, err := read(text)
		m, ok := errors.AsType[*cue.Mistake](err)
		if !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60s: %v, want %s", text, err, want)
			continue
		}
		if m.Example != "" {
			parse(t, m.Example)
		}
	}
}

// A cue that is read must be stored, and cross the pipe, unchanged.
func FuzzRead(f *testing.F) {
	frame := image.NewYCbCr(image.Rect(0, 0, 64, 36), image.YCbCrSubsampleRatio420)
	for i := range frame.Y {
		frame.Y[i] = byte(i * 7)
	}
	patch, _ := cue.Cut(frame, cue.Whole, cue.Box{0.2, 0.2, 0.1, 0.1})
	like, _ := json.Marshal(cue.Cue{Ask: cue.Like{Patches: []cue.Patch{patch}}})
	f.Add(string(like))
	for _, table := range []map[string]string{clearForms, mistakes} {
		for text := range table {
			f.Add(text[:min(len(text), 500)])
		}
	}
	f.Add(`{"name":"[1]"}`)
	f.Fuzz(func(t *testing.T, text string) {
		c, err := read(text)
		if err != nil {
			if len(err.Error()) > 500 {
				t.Fatal(err)
			}
			return
		}
		written, _ := json.Marshal(c)
		var again cue.Cue
		err = json.Unmarshal(written, &again)
		if rewritten, _ := json.Marshal(again); err != nil || string(rewritten) != string(written) || !cmp.Equal(c.Ask, again.Ask) {
			t.Fatalf("%s became %s (%v)", written, rewritten, err)
		}
		if cue.CheckSet([]cue.Cue{c}) != nil {
			return
		}
		r := cue.NewReader([]cue.Cue{c})
		r.Arm(cue.Arming{1})
		for range 2 {
			if got := r.Read(cue.Moment{Frame: frame, Time: time.Now()}).Cues[0]; !(got.Value >= 0 && got.Value <= 1) {
				t.Fatal(got)
			}
		}
	})
}
