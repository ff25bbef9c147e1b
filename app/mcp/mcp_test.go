package mcp

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oriel/engine"
	"oriel/engine/code"
	"oriel/handlers/door"
	"oriel/hands/pad"
)

func TestInstructionsTeachTheLoopInUnder2KB(t *testing.T) {
	for _, owner := range owners {
		if size := len(briefly(instructions, owner)); size >= 2000 {
			t.Errorf("for %q they take %d bytes, and clients cut them at 2 KB", owner, size)
		}
	}
	for _, lesson := range []string{"ask_dad", "[0, -1] is UP", "is not a control", `"As JSON" take the object`, `"like": [{`} {
		if !strings.Contains(instructions, lesson) {
			t.Errorf("they do not say %q", lesson)
		}
	}
	for _, name := range regexp.MustCompile(`\b[a-z]+_[a-z]+\b`).FindAllString(instructions, -1) {
		if _, err := door.Find(name); err != nil && !slices.Contains([]string{"left_stick", "still_ms", "abort_if", "at_ms", "from_ms", "to_ms", "unseen_ms"}, name) {
			t.Errorf("they name %s, which is no tool", name)
		}
	}
	var example pad.Sequence
	if err := json.Unmarshal([]byte(regexp.MustCompile(`(?m)^\{.*`).FindString(instructions)), &example); err != nil {
		t.Fatal(err)
	}
	if _, err := example.Compile(); err != nil {
		t.Errorf("their example would be refused: %v", err)
	}
}

func TestEachExampleFitsItsToolsSchema(t *testing.T) {
	for _, entry := range door.Catalogue() {
		var example map[string]any
		if err := json.Unmarshal(entry.Example, &example); err != nil {
			t.Fatal(err)
		}
		delete(example, "session")
		delete(example, "limit")
		if entry.Audience == door.Others {
			example["instruction"] = "Go on"
		}
		tool(entry, door.Available{Eyes: true}) // which changes entry.Schema
		for name, value := range example {
			if object, ok := value.(map[string]any); ok && entry.Schema.Properties[name].Type == "string" { // JSON text
				text, _ := json.Marshal(object)
				example[name] = string(text)
			}
		}
		schema, err := entry.Schema.Resolve(nil)
		if err == nil {
			err = schema.Validate(example)
		}
		if err != nil || entry.Schema.Properties["session"] != nil {
			t.Errorf("%s: %v", entry.Name, err)
		}
	}
}

func TestDadsWordMovesToTheEnvelope(t *testing.T) {
	for _, c := range []struct{ action, args, want string }{
		{"open_play", `{"title": "Lantern", "Instruction": "Go on"}`, `{"publish": true, "instruction": "Go on", "args": {"title": "Lantern"}}`},
		{"open_play", `{"instruction": "Go on", "publish": false}`, `{"publish": false, "instruction": "Go on", "args": {}}`},
		{"open_play", `{"instruction": "Go on", "publish": "null", "session": ""}`, `{"publish": true, "instruction": "Go on", "args": {}}`},
		{"open_play", `"{\"instruction\": \"Go on\"}"`, `{"publish": true, "instruction": "Go on", "args": {}}`},
		{"open_play", `null`, `{"args": {}}`},
		{"save_replay", `{"instruction": "Go on"}`, `{"instruction": "Go on", "args": {}}`},
		{"save_replay", `{"instruction": "Go on", "publish": true}`, `{"publish": true, "instruction": "Go on", "args": {}}`},
		{"ask_dad", `{"instruction": "Go on"}`, `{"args": {"instruction": "Go on"}}`},
	} {
		action, err := door.Find(c.action)
		if err != nil {
			t.Fatal(err)
		}
		sent, err := json.Marshal(newCall(action, json.RawMessage(c.args)))
		var got, want any
		if err != nil || json.Unmarshal(sent, &got) != nil || json.Unmarshal([]byte(c.want), &want) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s %s was sent as %s (%v), want %s", c.action, c.args, sent, err, c.want)
		}
	}
}

func TestARefusalNamesNoFieldThatTheToolLacks(t *testing.T) {
	for code, field := range map[string]string{code.NeedsWord: "publish", code.InputDropped: "request_id", code.WrongSession: "session"} {
		result := readAnswer(engine.Answer{Code: code, Summary: "Send " + field + ".", Data: []byte("{}")}).result(findAction("open_play"), "")
		if text := result.Content[0].(*sdk.TextContent).Text; !result.IsError || strings.Contains(text, field) {
			t.Errorf("%s: %s", code, text)
		}
	}
}
