package door_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"oriel/handlers/door"
)

// filled adds every field of the schema that the object lacks, at every depth.
func filled(s *jsonschema.Schema, value any, filler func(name string, s *jsonschema.Schema) any) any {
	switch value := value.(type) {
	case []any:
		for i := range value {
			if s.Items != nil {
				value[i] = filled(s.Items, value[i], filler)
			}
		}
	case map[string]any:
		for name, property := range s.Properties {
			if given, ok := value[name]; ok {
				value[name] = filled(property, given, filler)
			} else {
				value[name] = filler(name, property)
			}
		}
	}
	return value
}

func zeroOf(name string, s *jsonschema.Schema) any {
	switch {
	case slices.Contains([]string{"wait", "resume", "l2", "r2"}, name): // whose zero means something
		return nil
	case s.Type == "object":
		return filled(s, map[string]any{}, zeroOf)
	case s.Type == "array":
		return []any{}
	case s.Type == "boolean":
		return false
	case s.Type == "integer", s.Type == "number":
		return 0
	}
	return ""
}

func TestEveryOptionalFieldMayBeFilledWithNothing(t *testing.T) {
	for _, entry := range door.Catalogue() {
		want, err := door.Meaning(entry.Name, string(entry.Example))
		if err != nil {
			t.Fatal(err)
		}
		for kind, filler := range map[string]func(string, *jsonschema.Schema) any{
			"zeros":         zeroOf,
			"null":          func(string, *jsonschema.Schema) any { return nil },
			"the text null": func(string, *jsonschema.Schema) any { return "null" },
			"empty text":    func(string, *jsonschema.Schema) any { return "" },
		} {
			var example any
			if err := json.Unmarshal(entry.Example, &example); err != nil {
				t.Fatal(err)
			}
			args, _ := json.Marshal(filled(entry.Schema, example, filler))
			if got, err := door.Meaning(entry.Name, string(args)); err != nil || got != want {
				t.Errorf("%s filled with %s: %s\nwas read as %s (%v)\nwant %s", entry.Name, kind, args, got, err, want)
			}
		}
	}
}

func TestAZeroIsLeftOutUnlessItMeansSomething(t *testing.T) {
	const red = `"color": "#f00"`
	for _, c := range []struct {
		sent, plain string
		same        bool
	}{
		{`"steps": [{"tap": "x", "ms": 0, "gap_ms": "0", "buttons": [""], "touch": [[]]}]`, `"steps": [{"tap": "x"}]`, true},
		{`"steps": [{"ms": 9, "tap": "None"}], "end": "none", "game_is": "undefined"`, `"steps": [{"ms": 9}]`, true},
		{`"crop": [0, 0, 0, 0], "collect": {"x": 0, "y": 0, "width": 0, "height": 0}, "width": "None"`, ``, true},
		{`"reflexes": [{"when": "", "do": [], "times": 0}], "abort_if": {"box": [], "above": 0, "changed": false}`, ``, true},
		{`"steps": [{"ms": 9, "steer": {"toward": "null", "aim": [0, 0], "gain": 0}, "repeat": "[]"}]`, `"steps": [{"ms": 9}]`, true},
		{`"abort_if": {` + red + `, "box": [0, 0, 0, 0], "tolerance": 0, "like": [{"picture": "", "crop": []}], "changed": false,
			"still_ms": 0, "any": [], "not": {}, "above": 0, "below": 0, "for_ms": 0}`, `"abort_if": {` + red + `}`, true},
		{`"abort_if": {` + red + `, "still_ms": 0, "above": 0, "below": 0.2}`, `"abort_if": {` + red + `, "below": 0.2}`, true},
		{`"abort_if": {` + red + `, "tolerance": 0, "above": 0.2, "below": 0}`, `"abort_if": {` + red + `, "above": 0.2}`, true},
		{`"abort_if": {"name": "a", "above": 0, "below": 0, "for_ms": 0}`, `"abort_if": "a"`, true},
		{`"abort_if": {"not": "a", "below": 0, "tolerance": 0}`, `"abort_if": {"not": "a"}`, true},
		{`"reflexes": [{"when": "a", "do": {"ms": 9}, "cooldown_ms": 9, "times": 0}]`, `"reflexes": [{"when": "a", "do": {"ms": 9}, "cooldown_ms": 9}]`, true},
		{`"keep_ms": 0`, ``, true},
		{`"abort_if": "{\"Colour\": \"#f00\"}"`, `"abort_if": {` + red + `}`, true},

		{`"abort_if": {` + red + `, "above": 0}`, `"abort_if": {` + red + `}`, false},
		{`"abort_if": {` + red + `, "below": 0}`, `"abort_if": {` + red + `}`, false},
		{`"abort_if": {` + red + `, "above": null, "changed": false, "for_ms": 0, "Below": "0"}`, `"abort_if": {` + red + `}`, false},
		{`"abort_if": {"any": [{"name": "a", "below": 0}]}`, `"abort_if": {"any": ["a"]}`, false},
		{`"abort_if": {` + red + `, "above": 0, "below": 0.2}`, `"abort_if": {` + red + `, "below": 0.2}`, false},
		{`"abort_if": {` + red + `, "tolerance": 0}`, `"abort_if": {` + red + `}`, false},
		{`"abort_if": {"name": "a", "for_ms": 0}`, `"abort_if": "a"`, false},
		{`"wait": false`, ``, false},
		{`"steps": [{"ms": 9, "touch": [[0, 0]]}]`, `"steps": [{"ms": 9}]`, false},
		{`"steps": [{"ms": 9, "steer": {"toward": "a", "aim": [0, 0]}}]`, `"steps": [{"ms": 9, "steer": {"toward": "a"}}]`, false},
		{`"reflexes": [{"when": "a", "do": {"ms": 9, "left_stick": [0, 0]}}]`, `"reflexes": [{"when": "a", "do": {"ms": 9}}]`, false},
		{`"reflexes": [{"when": "a", "do": {"ms": 9, "r2": 0}}]`, `"reflexes": [{"when": "a", "do": {"ms": 9}}]`, false},
		{`"reflexes": [{"when": "a", "do": {"ms": 9}, "cooldown_ms": 0}]`, `"reflexes": [{"when": "a", "do": {"ms": 9}}]`, false},
	} {
		sent, errSent := door.Meaning("play", "{"+c.sent+"}")
		plain, errPlain := door.Meaning("play", "{"+c.plain+"}")
		if errSent != nil || errPlain != nil || (sent == plain) != c.same {
			t.Errorf("%s\nwas read as %s (%v)\n and beside %s (%v); the same should be %t", c.sent, sent, errSent, plain, errPlain, c.same)
		}
	}
}

func TestAZeroWithTwoMeaningsIsRefusedByName(t *testing.T) {
	for args, want := range map[string]string{
		`"abort_if": {"color": "red", "above": 0, "below": 0}`:                "above and below are both 0",
		`"abort_if": {"rumble": false}`:                                       "rumble: it takes only true",
		`"until": {"box": [0, 0, 1, 1], "changed": false}`:                    "changed: it takes only true",
		`"steps": [{"ms": 9, "until": {"still_ms": 0}}]`:                      "still_ms: 0 is outside",
		`"abort_if": {"any": [{"not": {"rumble": false}}]}`:                   "rumble: it takes only true",
		`"abort_if": {"below": 0}`:                                            "a cue needs one of",
		`"steps": [{"tap": "down", "times": 0, "ms": null}]`:                  "step 1, times: 0 could mean never",
		`"reflexes": [{"when": "a", "do": {"ms": 9}, "times": 0}]`:            "times: 0 could mean never",
		`"steps": [{"ms": 9, "steer": {"toward": "a", "gain": 0}}]`:           "gain: 0 could mean no steering",
		`"steps": [{"ms": 9, "buttons": ["x"]}], "end": "Keep", "keep_ms": 0`: "keep_ms: 0 could mean no keep",
	} {
		if _, err := door.Meaning("play", "{"+args+"}"); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %s", args, err, want)
		}
	}
}

func TestAZeroThatIsMeantReachesThePicture(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.solo()
	type tried struct {
		Cues []struct {
			True   bool
			Colors []struct{ Color string }
		}
	}
	there := dataOf[tried](t, h.do("look", `{"cues": [{"color": "#f0f"}]}`)).Cues[0].Colors[0].Color
	h.do("set_playbook", `{"cues": {"gone": {"color": "`+there+`", "below": 0}}}`)
	got := dataOf[tried](t, h.do("look", `{"cues": [{"color": "`+there+`", "below": 0}, "gone", {"color": "#f0f", "below": 0}]}`)).Cues
	if got[0].True || got[1].True || !got[2].True {
		t.Errorf("below 0 of a colour that is there, saved too, and of one that is not: %+v", got)
	}
	filled := h.do("look", `{"cues": [{"color": "`+there+`", "still_ms": 0, "above": 0, "below": 0}]}`)
	if !dataOf[tried](t, filled).Cues[0].True || !strings.Contains(filled.Summary, "counts as neither") {
		t.Errorf("filled with zeros: %s %s", filled.Summary, filled.Data)
	}
	now, _ := door.Meaning("wait", `{"seconds": 0, "look": true}`)
	if plain, _ := door.Meaning("wait", `{"look": true}`); now == plain {
		t.Error("a wait of 0 seconds was read as the longest")
	}
}

func TestAForeignFieldIsIgnoredAndNamed(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.solo()
	got := h.want("", h.post("play", `{"actor": "pippa", "action": "sendMessage", "request_id": "1", "args": {
		"session": "1", "steps": [{"tap": "x"}], "toolCallId": "call_9", "sessionId": "f3", "chatInput": {"text": "go"}, "tool": "play"}}`))
	ignored := dataOf[struct{ Ignored []string }](t, got).Ignored
	if fmt.Sprint(ignored) != "[action toolCallId sessionId chatInput tool]" || !strings.Contains(got.Summary, `"toolCallId"`) {
		t.Errorf("it ignored %v, and said: %s", ignored, got.Summary)
	}
	h.do("status", `{"session": "1"}`)
	for extra, want := range map[string]string{
		`"lok": true`:                   "the nearest is look",
		`"wiat": false`:                 "the nearest is wait",
		`"abort": "dead"`:               "the nearest is abort_if",
		`"buttons": ["x"]`:              "belongs in an item of steps",
		`"request_id": "7"`:             "belongs beside args",
		`"reflexes": {"toolCallId": 1}`: `reflex 1: there is no field "toolCallId"`,
	} {
		if got := h.want("bad_args", h.call("play", with(`{"session": "1", "steps": [{"tap": "x"}], `+extra+`}`))); !strings.Contains(got.Summary, want) {
			t.Errorf("%s: %s", extra, got.Summary)
		}
	}
}

func TestSizeIsCountedBeforeAnythingIsBuilt(t *testing.T) {
	nested := func(depth int) string {
		return `{"steps": ` + strings.Repeat(`{"repeat": `, depth) + `{"ms": 1}` + strings.Repeat(`}`, depth+1)
	}
	thousand := "[" + strings.Repeat(`{"ms":1},`, 999) + `{"ms":1}]`
	inStrings, _ := json.Marshal(thousand)
	for args, want := range map[string]string{
		`{"say": "` + strings.Repeat("a", 100_000) + `"}`: "over 100 KB",
		nested(38): "",
		nested(39): "nests over 40 deep",
		`{"steps": [` + strings.Repeat(`{"repeat": `+thousand+`},`, 23) + `{}]}`:          "",
		`{"steps": [` + strings.Repeat(`{"repeat": `+thousand+`},`, 25) + `{}]}`:          "over 50000 values",
		`{"steps": [` + strings.Repeat(`{"repeat": `+string(inStrings)+`},`, 25) + `{}]}`: "over 50000 values",
		`{"steps": [{"buttons": "` + strings.Repeat("x,", 1001) + `"}]}`:                  "too many",
		`{` + strings.Repeat(`"other": 1,`, 200) + `"steps": []}`:                         "over 200 fields",
	} {
		if _, err := door.Meaning("play", args); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.50s… of %d bytes: %v, want %q", args, len(args), err, want)
		}
	}
}

func TestWhatModelsFillInIsPlayed(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.want("", h.call("ask_dad", with(`{"console": "practice", "title": "Lantern", "eye": "null", "record": false, "minutes": 0, "why": "", "wait": 0}`)))
	h.solo()
	for args, want := range map[string]string{
		`"steps": [{"ms": 100, "buttons": ["x"], "times": 1, "gap_ms": 0}]`:                                "Ran cross 100 ms",
		`"steps": [{"tap": "x", "ms": 0}], "crop": [], "until": "null", "timeout_ms": 0`:                   "Ran cross;",
		`"steps": [{"tap": "x"}], "end": "release", "keep_ms": 2000`:                                       "Ran cross;",
		`"steps": [{"ms": 30, "buttons": ["r2"], "r2": 0, "l2": 0, "tilt": [0, 0], "left_stick": [0, 0]}]`: "Ran r2 30 ms",
		`"steps": [{"tap": "x", "or_go_on": true, "macro": ""}], "end": "", "keep_ms": 0, "moments": 0`:    "Ran cross;",
	} {
		if got := h.call("play", with(`{"session": "1", `+args+`}`)); !strings.HasPrefix(got.Summary, want) {
			t.Errorf("%s: %s", args, got.Summary)
		}
	}
}
