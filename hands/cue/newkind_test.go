package cue_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"reflect"
	"strings"
	"testing"
	"time"

	"oriel/engine/lenient"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/wire"
)

func TestANewKindIsOneFile(t *testing.T) {
	schema := lenient.Schema(reflect.TypeFor[cue.Cue]())
	if p := schema.Properties["bright"]; p == nil || p.Type != "integer" || !strings.Contains(p.Description, "luma") {
		t.Errorf("the schema has %+v", p)
	}
	for text, want := range map[string]string{
		`{"bright": 300}`:                  `bright: 300 is outside 1 to 255. Example: {"box": [0, 0, 0.5, 1], "bright": 128}`,
		`{"bright": 0}`:                    "bright: 0 is outside",
		`{"brigth": 9}`:                    "the nearest is bright",
		`{"bright": 9, "color": "red"}`:    "a cue asks one thing",
		`{"rumble": true, "tolerance": 1}`: "it goes only with color and still_ms and bright",
		`{"box": [0, 0, 1, 1]}`:            "still_ms, bright, falls, or is a name",
	} {
		if err := lenient.Read([]byte(text), new(cue.Cue)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}

	// It is typed, stored, played by name and sent to the hands.
	var typed, stored pad.Playbook
	var sequence pad.Sequence
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(lenient.Read([]byte(`{"cues": {"lit": {"Bright": "100", "box": [0.5, 0, 0.5, 1], "tolerance": 0.2, "still_ms": 0}}}`), &typed))
	text, err := json.Marshal(typed)
	must(cmp.Or(err, json.Unmarshal(text, &stored)))
	must(lenient.Read([]byte(`{"steps": [{"ms": 9, "until": "lit"}, {"ms": 9, "until": {"falls": "yes", "bright": 100}},
		{"ms": 9, "until": {"falls": true}}]}`), &sequence))
	var cues []cue.Cue
	for _, step := range sequence.Steps {
		whole, err := stored.Resolve(*step.Until)
		must(err)
		cues = append(cues, whole)
	}
	var pipe bytes.Buffer
	must(new(wire.Sender).Write(&pipe, wire.Request{Look: &wire.Look{Cues: cues}}))
	request, err := new(wire.Receiver).Read(bufio.NewReader(&pipe))
	must(err)
	must(cue.CheckSet(request.Look.Cues))

	reader := cue.NewReader(request.Look.Cues)
	reader.Arm(cue.Arming{1, 1, 1})
	var truths []bool
	for _, luma := range []byte{200, 110, 50} {
		frame := image.NewYCbCr(image.Rect(0, 0, 16, 16), image.YCbCrSubsampleRatio420)
		frame.Y = bytes.Repeat([]byte{luma}, len(frame.Y))
		for _, reading := range reader.Read(cue.Moment{Frame: frame, Time: time.Now()}).Cues {
			truths = append(truths, reading.True)
		}
	}
	if got := fmt.Sprint(truths); got != "[true false false true false true false true false]" {
		t.Errorf("as the screen dims they read %s", got)
	}
	if mark := reader.Marks()[0]; mark.Label != "lit" || *mark.Box != (cue.Box{0.5, 0, 0.5, 1}) {
		t.Errorf("its mark is %+v", mark)
	}
}
