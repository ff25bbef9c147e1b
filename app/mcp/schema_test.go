package mcp

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oriel/handlers/door"
)

var owners = []string{"", "아버지", strings.Repeat("가", 40)}

func toolsAsSent(t *testing.T, has door.Available) []byte {
	listed := &sdk.ListToolsResult{}
	for _, entry := range door.Catalogue() {
		if has.Eyes || !entry.Eyes {
			listed.Tools = append(listed.Tools, tool(entry, has))
		}
	}
	sent, err := json.Marshal(newListing(listed).Tools)
	if err != nil {
		t.Fatal(err)
	}
	return sent
}

// With an eye every tool and field is listed, so no other configuration is larger.
func TestTheToolListIsSmall(t *testing.T) {
	const most, frame = 15_500, 100 // the frame is what JSON-RPC puts around the list
	for _, owner := range owners {
		size := len(toolsAsSent(t, door.Available{Eyes: true, Owner: owner})) + frame
		t.Logf("for %q it takes %d bytes", owner, size)
		if size >= most {
			t.Errorf("the limit is %d: shorten descriptions, since a model reads them all at every turn", most)
		}
	}
}

// A name must suit all three: Gemini wants a letter first and takes no dash in a parameter, and 64 characters is the shortest limit.
var portableName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9_]{0,63}$`)

// unportable lists where a schema leaves what the three APIs all document:
//
//   - Anthropic (tool use; structured outputs, schema rules): an object at the top with no anyOf, oneOf or
//     allOf; in strict form no recursion, no limits on numbers or lengths, and additionalProperties false.
//   - OpenAI (structured outputs, supported schemas): a type for every field, properties and additionalProperties
//     false for every object, items for every array, and 10 levels. Its clients make each field required themselves.
//   - Gemini (the Schema of a function declaration): one type, no $ref, no object without properties
//     inside another, and properties and required only on objects.
func unportable(path string, s map[string]any, depth int) (faults []string) {
	fault := func(format string, args ...any) { faults = append(faults, path+": "+fmt.Sprintf(format, args...)) }
	kind, _ := s["type"].(string)
	keywords, known := map[string][]string{
		"object": {"properties", "required", "additionalProperties"}, "array": {"items"}, "string": nil, "integer": nil, "number": nil, "boolean": nil,
	}[kind]
	if !known || depth > 10 || depth == 1 && kind != "object" {
		fault("the type is %v, at level %d", s["type"], depth)
	}
	for _, keyword := range slices.Sorted(maps.Keys(s)) {
		if !slices.Contains(keywords, keyword) && keyword != "type" && keyword != "description" {
			fault("it has %s", keyword)
		}
	}
	if kind == "array" {
		items, _ := s["items"].(map[string]any)
		return append(faults, unportable(path+"[]", items, depth+1)...)
	}
	properties, listed := s["properties"].(map[string]any)
	if kind == "object" && (!listed || len(properties) == 0 && depth > 1 || s["additionalProperties"] != false) {
		fault("the object is open")
	}
	required, _ := s["required"].([]any)
	for _, name := range required {
		if properties[name.(string)] == nil {
			fault("it requires %s and does not have it", name)
		}
	}
	for name, property := range properties {
		if !portableName.MatchString(name) {
			fault("it has a field named %q", name)
		}
		inner, _ := property.(map[string]any)
		faults = append(faults, unportable(path+"."+name, inner, depth+1)...)
	}
	return faults
}

func TestEveryModelAPITakesTheSchemas(t *testing.T) {
	for _, eyes := range []bool{false, true} {
		var tools []struct {
			Name, Description string
			InputSchema       map[string]any
		}
		sent := toolsAsSent(t, door.Available{Eyes: eyes})
		if err := json.Unmarshal(sent, &tools); err != nil {
			t.Fatal(err)
		}
		for _, tool := range tools {
			if !portableName.MatchString(tool.Name) || tool.Description == "" || len(tool.Description) > 1024 {
				t.Errorf("%s has a description of %d bytes", tool.Name, len(tool.Description))
			}
			// Codex strips every description from a larger schema.
			if schema, _ := json.Marshal(tool.InputSchema); len(schema) >= 5000 {
				t.Errorf("%s has a schema of %d bytes", tool.Name, len(schema))
			}
			for _, fault := range unportable(tool.Name, tool.InputSchema, 1) {
				t.Error(fault)
			}
		}
		if strings.Contains(string(sent), `"session":`) || strings.Contains(string(sent), `"eye":`) != eyes {
			t.Errorf("with eyes %t the tools offer a field that cannot be used", eyes)
		}
	}
}

func TestTheSchemaCheckNoticesWhatAnAPIRefuses(t *testing.T) {
	for _, field := range []string{
		`{"$ref": "#"}`, `{"description": "anything"}`, `{"type": ["string", "object"]}`, `{"type": "object"}`, `{"type": "array"}`,
		`{"type": "integer", "minimum": 1}`, `{"type": "object", "properties": {"a": {"type": "string"}}}`, `{"anyOf": [{"type": "string"}]}`,
	} {
		var schema map[string]any
		err := json.Unmarshal([]byte(`{"type": "object", "additionalProperties": false, "properties": {"cue": `+field+`}}`), &schema)
		if err != nil || unportable("", schema, 1) == nil {
			t.Errorf("%s passed (%v)", field, err)
		}
	}
}
