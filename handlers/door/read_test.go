package door_test

import (
	"net/http"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"oriel/engine"
	"oriel/engine/kind"
	"oriel/engine/lenient"
	"oriel/hands/need"
)

func playBody(id, args string) string {
	return `{"actor": {"name": "pippa"}, "request_id": "` + id + `", "args": ` + args + `}`
}

// A replay is given only to a call with the same meaning, which makes it the test of how a form was read.
func TestEveryClearFormMeansTheSame(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.solo()
	const args = `{"session": "1", "steps": [{"ms": 80, "buttons": ["cross"], "left_stick": [0, -1], "r2": 0.5, "touch": [[0.5, 1]]}], "wait": false}`
	clean := playBody("7", args)
	h.want("", h.post("play", clean))
	swap := func(from, to string) string {
		if !strings.Contains(clean, from) {
			t.Fatalf("%s is not in the call", from)
		}
		return strings.Replace(clean, from, to, 1)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for form, body := range map[string]string{
		"a byte-order mark":       "\ufeff" + clean,
		"UTF-16, from PowerShell": utf16,
		"Windows line ends":       "\r\n" + strings.ReplaceAll(clean, ", ", ",\r\n\t") + "\r\n",
		"upper-case fields":       strings.NewReplacer("actor", "ACTOR", "steps", "Steps", "ms", "MS").Replace(clean),
		"camel case":              strings.NewReplacer("left_stick", "leftStick", "request_id", "requestId").Replace(clean),
		"the actor as a string":   swap(`{"name": "pippa"}`, `"Pippa"`),
		"ids as numbers":          strings.NewReplacer(`"7"`, `7`, `"1"`, `1`).Replace(clean),
		"a number as a string":    swap(`80`, `" 80 "`),
		"a whole float":           swap(`80`, `8.0e1`),
		"strings in a point":      swap(`[0, -1]`, `["0", "-1.0"]`),
		"a point in a string":     swap(`[0, -1]`, `"[0, -1]"`),
		"a truth as a string":     swap(`false`, `"False"`),
		"a truth as a number":     swap(`false`, `0`),
		"one button":              swap(`["cross"]`, `"cross"`),
		"one finger":              swap(`[[0.5, 1]]`, `[0.5, 1]`),
		"a point as an object":    swap(`[0, -1]`, `{"Y": -1, "x": "0"}`),
		"a finger as an object":   swap(`[[0.5, 1]]`, `{"x": 0.5, "y": 1}`),
		"fingers as objects":      swap(`[[0.5, 1]]`, `[{"x": 0.5, "y": 1}]`),
		"one step":                strings.NewReplacer(`[{`, `{`, `}]`, `}`).Replace(clean),
		"null for absent":         swap(`"r2"`, `"tap": null, "right_stick": null, "gap_ms": null, "r2"`),
		"blank for absent":        swap(`"wait"`, `"crop": "", "width": "", "wait"`),
		"a field said twice":      swap(`"ms": 80`, `"ms": 80, "ms": 80`),
		"args in a string":        playBody("7", `"`+strings.ReplaceAll(args, `"`, `\"`)+`"`),
	} {
		r := h.request(http.MethodPost, "/actions/PLAY", strings.NewReader(body))
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded") // as curl -d sends
		if got := h.send(r); !got.Replayed {
			t.Errorf("%s: %s (%s): %s", form, got.Outcome, got.Code, got.Summary)
		}
	}

	h.want("", h.post("play", playBody("8", `{"session": "1", "steps": [{"tap": "up", "buttons": ["l1", "r1"]}], "crop": [0.5, 0, 0.25, 1]}`)))
	for _, buttons := range []string{"l1, r1", "l1 + r1"} {
		args := `{"session": "1", "steps": [{"tap": ["up"], "buttons": "` + buttons + `"}], "crop": {"x": 0.5, "y": 0, "width": 0.25, "height": 1}}`
		if got := h.post("play", playBody("8", args)); !got.Replayed {
			t.Errorf("%s: %s", args, got.Summary)
		}
	}

	h.must(h.SetSetting(engine.Dad(), "blocked_buttons", "none"))
	h.do("play", `{"session": "1", "steps": [{"buttons": ["X", "DPad_Up", " Share"]}], "end": "HOLD"}`)
	need.Eventually(h.t, "the aliases are held", func() bool { return strings.Join(h.State().Play.Pad.Buttons, " ") == "cross up create" })
}

func TestWhatIsUnclearIsRefusedByStepAndField(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	h.solo()
	step := func(second string) string { return `{"session": "1", "steps": [{"tap": "x"}, ` + second + `]}` }
	for args, want := range map[string]string{
		step(`{"ms": 80, "left_stick": [2.0, 0]}`):         "step 2, left_stick: 2 is outside",
		step(`{"ms": 80, "left_stick": "up"}`):             `step 2, left_stick: "up" is not a list of numbers`,
		step(`{"ms": 80, "left_stick": [null, 1]}`):        "step 2, left_stick: null cannot",
		step(`{"ms": 80, "left_stick": ["NaN", 1]}`):       `step 2, left_stick: "NaN" is not a number`,
		step(`{"ms": 80, "left_stick": {"x": 1}}`):         "step 2, left_stick: it takes x and y",
		step(`{"ms": 80, "left_stick": {"x": 1, "z": 1}}`): `step 2, left_stick: there is no field "z"`,
		step(`{"tap": ["l1", "r1"]}`):                      `step 2, tap: ["l1", "r1"] is not text`,
		step(`{"duration": 80}`):                           `step 2: there is no field "duration"; it takes ms buttons`,
		step(`{"ms": 80, "button": "x"}`):                  `step 2: there is no field "button"; the nearest is buttons`,
		step(`{"ms": 80, "buttons": ["a"]}`):               "step 2, buttons:",
		step(`{"ms": "1,000"}`):                            `step 2, ms: "1,000" is not a number`,
		step(`{"ms": 0.5}`):                                "step 2, ms: 0.5 is not a whole number",
		step(`{"ms": 1e19}`):                               "step 2, ms: 1e19 is far too large",
		step(`{"ms": true}`):                               "step 2, ms: true is not a number",
		step(`{"ms": 80, "MS": 800}`):                      "step 2, ms: it is given twice",
		step(`"cross"`):                                    `step 2: "cross" is not an object`,
		step(`null`):                                       "step 2: null cannot",
		step(strings.Repeat(`{},`, 999) + `{}`):            "steps: there are too many",
		`{"steps": [{"tap": "x"}], "look": "maybe"}`:       `look: "maybe" is not true or false`,
		`{"steps": [{"tap": "x"}], "crop": [0, 0, 1]}`:     "crop: it takes 4 numbers, not 3",
		step(`{"` + strings.Repeat("그만", 500) + `": 1}`):   `step 2: there is no field "그만`,
		`[{"tap": "x"}]`:                                   "args: [{",
		`{}, "steps": []`:                                  `The body: "steps" belongs in args`,
		`{}, "heard": ["latest"]`:                          `heard: "latest" is not an id`,
		`{"steps": [{"tap": "x"},]}`:                       "The body is not JSON: invalid character ']'",
		"{\"session\": \"\xb1\xd7\"}":                      "The body is not UTF-8",
	} {
		got := h.want("bad_args", h.post("play", playBody("1", args)))
		if !strings.HasPrefix(got.Summary, want) || !strings.Contains(got.Summary, "Example: ") || !strings.HasSuffix(got.Summary, "}") {
			t.Errorf("%.70s\n got: %s\nwant: %s… and a whole example", args, got.Summary, want)
		}
	}
	if inputs := h.rows(kind.Input); len(inputs) != 0 {
		t.Errorf("a refused sequence was played: %+v", inputs)
	}
	h.want("", h.post("play", playBody(strings.Repeat("가", 200), step(`{"ms": 1}`))))
	h.want("bad_args", h.post("play", playBody(strings.Repeat("가", 201), step(`{"ms": 1}`))))
}

func TestWhatOnlyLooksLikeJSONIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"```json\n{}\n```": "code fence", "// play\n{}": "no comments", `{'ms': 80}`: "double quotes",
		`{“ms”: 80,}`: "straight quotes", `{"ms": 80,}`: "a comma", `{"ms": 80`: "unexpected end",
	} {
		if _, err := lenient.JSON([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want a word of %s", text, err, want)
		}
	}
}

func TestSettingsAndNotesTakeWhatTheyGive(t *testing.T) {
	t.Parallel()
	h := newHouse(t)
	for _, c := range []struct{ key, sent, want string }{
		{"Replay_Default_Seconds", `45`, `45`},
		{"spoiler_guard", `true`, `true`},
		{"blocked_buttons", `["PS", "create"]`, `["create","ps"]`},
		{"blocked_buttons", `"share, ps, L3"`, `["l3","create","ps"]`},
	} {
		h.do("set_setting", `{"key": "`+c.key+`", "value": `+c.sent+`}`)
		if got := h.do("get_settings", `{"key": "`+c.key+`"}`); !strings.Contains(string(got.Data), `"value":`+c.want+`,`) {
			t.Errorf("%s set to %s reads %s", c.key, c.sent, got.Data)
		}
	}
	h.want("unknown_setting", h.call("get_settings", with(`{"key": "volume"}`)))
	h.want("dad_only", h.call("set_setting", with(`{"key": "blocked_buttons", "value": []}`)))
	h.want("bad_args", h.call("set_setting", with(`{"key": "blocked_buttons"}`)))

	h.do("set_notes", `{"title": "Lantern", "text": "R&D <left>, not \\u003c"}`)
	h.want("bad_args", h.call("set_notes", with(`{"title": "Lantern", "text": null}`)))
	if got := h.do("get_notes", `{"title": "lantern"}`); !strings.Contains(string(got.Data), `"R&D <left>, not \\u003c"`) {
		t.Errorf("the notes read %s", got.Data)
	}
}

func FuzzAnyBodyGetsAnAnswer(f *testing.F) {
	f.Add(playBody("1", `{"session": 1, "steps": [{"ms": "80", "touch": [[0, 1]], "buttons": "x"}], "crop": "[0,0,1,1]"}`))
	f.Add(`{"actor": "\"\"", "heard": [1, "2"], "args": "{\"steps\": \" \"}"}`)
	f.Add("\xff\xfe{\x00}\x00")
	h := newHouse(f)
	f.Fuzz(func(t *testing.T, body string) {
		h := *h
		h.t = t
		if got := h.post("play", body); got.Outcome != "refused" {
			t.Errorf("with no session open it answered %+v", got)
		}
	})
}
