package door_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/hands/need"
)

func TestTheDoorTheEditorAndAFileReadAlike(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	for i, c := range []struct{ kind, typed, want string }{
		{"cue", `{"color": ["red"], "still_ms": 0, "rumble": false, "for_ms": 0}`, `{"color": "red"}`},
		{"cue", `{"color": " red ", "box": {"x": 0, "y": 0, "width": 1, "height": 0.5}}`, `{"box": [0, 0, 1, 0.5], "color": "red"}`},
		{"cue", `{"ｓｔｉｌｌ–ms": "300"}`, `{"still_ms": 300}`},
		{"cue", `{“color”: “red”, “above”: 0.2, “below”: 0}`, `{"color": "red", "above": 0.2}`},
		{"cue", `{"not": {"color": "000000", "above": 0}}`, `{"not": {"color": "000000", "above": 0}}`},
		{"cue", `{"rumble": false}`, "rumble: it takes only true"},
		{"cue", `{"colr": "red"}`, "the nearest is color"},
		{"macro", `{"tap": "x", "ms": 0, "until": "none"}`, `[{"tap": "x"}]`},
		{"macro", `[{"MS": "80", "buttons": "l1 + r1"}]`, `[{"ms": 80, "buttons": ["l1", "r1"]}]`},
		{"macro", `[{"ms": 9, "ms": 90}]`, "step 1, ms: it is given twice"},
		{"macro", `[{"tap": "x", "times": 0}]`, "step 1, times: 0 could mean never"},
	} {
		entries := fmt.Sprintf(`"%ss": {"e": %s}`, c.kind, c.typed)
		for way, save := range map[string]func(title string) string{
			"door": func(title string) string {
				return h.post("set_playbook", playBody(title, `{"title": "`+title+`", `+entries+`}`)).Summary
			},
			"editor": func(title string) string {
				return fmt.Sprint(h.SaveEntry(engine.Dad(), title, info.Entry{Kind: c.kind, Name: "e", Text: c.typed}, ""))
			},
			"file": func(title string) string {
				return fmt.Sprint(h.ImportPlaybook(engine.Dad(), title, `{"oriel_playbook": 1, `+entries+`}`, ""))
			},
		} {
			title := fmt.Sprint(way, i)
			got := save(title)
			if saved, _ := h.Playbook(title); len(saved.Entries()) > 0 {
				got = saved.Entries()[0].Text
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("%s by the %s: %s, want %s", c.typed, way, got, c.want)
			}
		}
	}
}

func TestASavedNameIsNeverTakenForAFiller(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	const macro = `[{"ms": 9, "until": "none"}]`
	h.must(h.ImportPlaybook(engine.Dad(), "Odd", `{"oriel_playbook": 1, "cues": {"none": {"rumble": true}}, "macros": {"m": `+macro+`}}`, ""))
	if saved, _ := h.Playbook("Odd"); saved.Entries()[1].Text != macro {
		t.Errorf("it became %v", saved.Entries())
	}
	h.must(h.SaveEntry(engine.Dad(), "odd", info.Entry{Kind: "macro", Name: "n", Text: `[{"until": "none", "ms": 9}]`}, ""))
	h.must(h.SaveEntry(engine.Dad(), "odd", info.Entry{Kind: "cue", Name: "other", Text: `{"not": "none"}`}, ""))
	if saved, _ := h.Playbook("Odd"); saved.Entries()[3].Text != macro {
		t.Errorf("from the editor it became %v", saved.Entries())
	}
	if _, err := h.SaveEntry(engine.Dad(), "odd", info.Entry{Kind: "cue", Name: "bad", Text: `{"color": "#ff0000", "above": 7}`}, ""); err == nil {
		t.Error("a cue that was read exactly went unchecked")
	}
}

func TestAStopReadsItsArgumentsLikeAnyCallAndWidensIfItCannot(t *testing.T) {
	t.Parallel()
	need.Program(t, "ffmpeg")
	h := newHouse(t, engine.Eye{Name: "yard", Format: "lavfi", Input: "testsrc=size=160x90:rate=10"})
	for args, stays := range map[string]bool{
		`"{\"EYE\": [\"desk\"]}"`: true, `{"eye": "desk", "toolCallId": 1}`: true,
		`{"eye": "desk", "Eye": "yard"}`: false, `{"eye": "desk"`: false,
	} {
		h.must(h.OpenEyes(engine.Dad(), engine.Open{Eye: "yard"}))
		h.want("", h.post("close_eyes", playBody("", args)))
		if open := slices.ContainsFunc(h.State().Eyes, func(e info.EyeState) bool { return e.Open }); open != stays {
			t.Errorf("after close_eyes with %s, the other eye is open: %t", args, open)
		}
		h.CloseEyes(engine.Dad())
	}
}
