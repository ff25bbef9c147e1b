package games

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"strconv"
	"strings"
	"testing"

	"oriel/engine/lenient"
	"oriel/hands/cue"
	"oriel/hands/pad"
)

// draft reads JSON as the door would.
func draft(t testing.TB, text string) Draft {
	t.Helper()
	var change struct {
		Cues   map[string]*cue.Cue    `json:"cues"`
		Macros map[string]*[]pad.Step `json:"macros"`
	}
	if err := lenient.Read([]byte(text), &change); err != nil {
		t.Fatal(err)
	}
	return Draft(change)
}

// A camera cuts patches from every picture but those that have expired. No two of its cuts have the same pixels.
type camera struct {
	expired bool
	cuts    int
}

func (c *camera) cut(wanted cue.Patch) (cue.Patch, error) {
	if c.expired {
		return cue.Patch{}, errors.New("that picture has expired")
	}
	c.cuts++
	picture := image.NewGray(image.Rect(0, 0, 8, 8))
	copy(picture.Pix, fmt.Sprint(wanted.Picture, c.cuts))
	var pixels bytes.Buffer
	err := png.Encode(&pixels, picture)
	if wanted.Picture == "zoomed" {
		wanted.Crop = cue.Box{0.7, 0.7, 0.05, 0.05}
	}
	wanted.Crop[0] += 0.001 // as it is rounded to pixels
	return cue.Patch{Crop: wanted.Crop, PNG: pixels.Bytes()}, err
}

func (c *camera) apply(t testing.TB, book Book, text string) (Book, error) {
	t.Helper()
	change, _, err := draft(t, text).Ready(book, c.cut)
	if err != nil {
		return Book{}, err
	}
	return applyChange(book, change)
}

func apply(t testing.TB, book Book, text string) (Book, error) {
	t.Helper()
	return new(camera).apply(t, book, text)
}

// each joins n texts, in which # is their number.
func each(n int, text string) string {
	var all []string
	for i := range n {
		all = append(all, strings.ReplaceAll(text, "#", strconv.Itoa(i)))
	}
	return strings.Join(all, ",")
}

const first = `{"cues": {"Low Health": {"color": "red", "below": 0.1}, "적": {"rumble": true}},
	"macros": {"heal": [{"tap": "up", "times": 5, "until": {"not": "low_health"}}], "flee": [{"macro": "heal"}]}}`

func TestChangesGoByFoldedName(t *testing.T) {
	book, err := apply(t, Book{}, first)
	if err != nil {
		t.Fatal(err)
	}
	changed, err := apply(t, book, `{"cues": {" low_health ": {"name": "LOW-HEALTH", "below": 0.3}, "\u110c\u1165\u11a8": null, "never there": null}, "macros": {"FLEE": null}}`)
	got, _ := json.Marshal(changed)
	if want := `{"cues":{"low_health":{"color":"red","below":0.3}},"macros":{"heal":[{"tap":"up","times":5,"until":{"not":"low_health"}}]}}`; string(got) != want {
		t.Errorf("got  %s (%v)\nwant %s", got, err, want)
	}
	if names := NamesOf(book); fmt.Sprint(names) != "{[Low Health 적] [flee heal]}" {
		t.Errorf("the earlier book became %v", names)
	}
}

func TestAChangeThatLeavesTheBookBrokenIsRefused(t *testing.T) {
	book, _ := apply(t, Book{}, first)
	macros := func(n int) string {
		var entries []string
		for i := range n {
			entries = append(entries, fmt.Sprintf(`"m%d": [{"ms": 1}]`, i))
		}
		return `{"macros": {` + strings.Join(entries, ",") + `}}`
	}
	if _, err := apply(t, book, macros(98)); err != nil {
		t.Errorf("a full book: %v", err)
	}
	for text, want := range map[string]string{
		macros(99):                                                  "macros: 101 are too many",
		`{"cues": {"low_health": null}}`:                            `macro "flee", step 1.1 (in macro "heal"), until, not: the playbook has no cue`,
		`{"macros": {"heal": null}}`:                                `macro "flee", step 1, macro: the playbook has no macro "heal"`,
		`{"macros": {"heal": [{"macro": "flee"}]}}`:                 `macro "flee", step 1.1 (in macro "heal"), macro: "flee" calls itself`,
		`{"macros": {"heal": []}}`:                                  `macro "flee", step 1, repeat: there must be`,
		`{"macros": {"pause": [{"ms": 10001}]}}`:                    `macro "pause": it can take 10.001 s`,
		`{"cues": {"a": "b", "b": {"not": "a"}}}`:                   `cue "a", `,
		`{"cues": {"new": "new"}}`:                                  `cue "new": the playbook has no cue`,
		`{"cues": {"a b": "적", "A_B": "적"}}`:                        `cue "a b" is given twice`,
		`{"cues": {" _ ": "적"}}`:                                    `cue "_": a name takes`,
		`{"cues": {"uncut": {"like": {"crop": [0, 0, 0.1, 0.1]}}}}`: `cue "uncut": like: a patch takes a picture`,
	} {
		if _, err := apply(t, book, text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %s", text, err, want)
		}
	}
}

func TestWhatCouldNeverBePlayedIsNotSaved(t *testing.T) {
	nested := func(n int, around, inside string) string {
		for range n {
			inside = strings.Replace(around, "#", inside, 1)
		}
		return inside
	}
	for _, c := range []struct{ text, want string }{
		{`{"macros": {"m": [` + nested(6, `{"times": 1, "repeat": [#]}`, `{"ms": 1}`) + `]}}`, "at most 6 deep"},
		{`{"macros": {"m": [` + each(1000, `{"times": 1, "repeat": [{"ms": 1}]}`) + `]}}`, "over 2000"},
	} {
		if _, err := apply(t, Book{}, c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80s: got %v, want %s", c.text, err, c.want)
		}
		// An earlier release saved it, so it imports, and holds no other change up.
		change, _, _ := draft(t, c.text).Ready(Book{}, new(camera).cut)
		book, unplayable, err := restoreEntries(Book{}, change)
		if unplayable == nil || err != nil {
			t.Errorf("%.80s: restoring it gave %v and %v", c.text, unplayable, err)
		}
		if _, err := apply(t, book, `{"cues": {"other": {"rumble": true}}}`); err != nil {
			t.Errorf("%.80s: another change got %v", c.text, err)
		}
	}
}

func TestOneCropCountsOnce(t *testing.T) {
	const like = `"like": {"picture": "1", "crop": [0, 0, 0.02, 0.02]}`
	var c camera
	book, err := c.apply(t, Book{}, `{"cues": {`+each(60, `"c#": {`+like+`}`)+`}, "macros": {"m": [`+each(30, `{"ms": 1, "until": {"for_ms": 1#, `+like+`}}`)+`]}}`)
	if err != nil || c.cuts != 1 {
		t.Fatalf("%v, after %d cuts", err, c.cuts)
	}
	if program, err := book.Compile(pad.Sequence{Steps: []pad.Step{{Macro: "m"}}}); err != nil || !program.Valid() {
		t.Errorf("it cannot be played (%v)", err)
	}
}

func TestACueThatIsSentAgainKeepsItsPixels(t *testing.T) {
	for _, picture := range []string{"57", "zoomed"} {
		asFirstSent := `"like": {"picture": "` + picture + `", "crop": [0.1, 0.1, 0.3, 0.3]}`
		book, err := apply(t, Book{}, `{"cues": {"enemy": {`+asFirstSent+`}}, "macros": {"m": [{"ms": 9, "until": {`+asFirstSent+`}}]}}`)
		if err != nil {
			t.Fatal(err)
		}
		saved := book.Cues["enemy"].Describe().Patches[0]
		shown, _ := json.Marshal(Playbook{Book: book}.WithoutPixels().Cues["enemy"])
		crop, _ := json.Marshal(saved.Crop)
		for _, fields := range []string{
			asFirstSent, strings.Trim(string(shown), "{}"), `"like": {"crop": ` + string(crop) + `}`, `"like": {"picture": "` + PatchID(saved) + `"}`,
		} {
			for _, expired := range []bool{true, false} { // after a restart, the id may be another picture's
				again := `{"above": 0.9, ` + fields + `}`
				changed, err := (&camera{expired, 7}).apply(t, book, `{"cues": {"Enemy": `+again+`}, "macros": {"m": [{"ms": 9, "until": `+again+`}]}}`)
				want, _ := json.Marshal(cue.Cue{Ask: cue.Like{Patches: []cue.Patch{saved}}, Above: new(0.9)})
				if got, _ := json.Marshal(changed.Cues["Enemy"]); !bytes.Equal(got, want) || !bytes.Contains(changed.Macros["m"], want) {
					t.Errorf("%s: it became %s (%v)", again, got, err)
				}
			}
		}
		const elsewhere = `{"cues": {"enemy": {"like": {"picture": "58", "crop": [0.5, 0.1, 0.3, 0.3]}}}}`
		if _, err := (&camera{expired: true}).apply(t, book, elsewhere); err == nil {
			t.Error("another crop of an expired picture got pixels")
		}
		if recut, err := apply(t, book, strings.Replace(elsewhere, "0.5", "0.1", 1)); err != nil || bytes.Equal(recut.Cues["enemy"].Describe().Patches[0].PNG, saved.PNG) {
			t.Errorf("the same crop of a new picture was not cut (%v)", err)
		}
	}
}
