package mcp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"oriel/handlers/door"
)

// A model reads the whole list of tools at every turn, so this file leaves out what tells it nothing.

// selfEvident are the fields whose name, or the answer that asks for them, says enough.
var selfEvident = []string{
	"cursor", "title", "console", "eye", "key", "button", "shake", "right_stick", "r2", "below",
	"to_ms", "brighten", "rumble", "record", "names", "look",
}

func tool(entry door.Entry, has door.Available) *sdk.Tool {
	schema := entry.Schema
	hide(schema, "session", "follows", "limit")
	if !has.Eyes {
		hide(schema, "eye", "record")
	}
	if entry.Audience == door.Others {
		schema.Properties["instruction"] = &jsonschema.Schema{Type: "string", Description: "One whole message of the owner's, from status."}
	}
	if entry.Draft {
		schema.Properties["publish"] = &jsonschema.Schema{Type: "boolean"}
	}
	adapt(schema, has.Owner)
	return &sdk.Tool{Name: entry.Name, Description: called(entry.Summary, has.Owner), InputSchema: schema}
}

// named puts the owner's name, once it is known, into a text of Oriel's own.
func named(text, owner string) string { return strings.ReplaceAll(text, "Dad", cmp.Or(owner, "Dad")) }

const unnamed = "the owner"

// briefly does as named does, but leaves out a name that is long enough to break a text's limit.
func briefly(text, owner string) string {
	if len(owner) > len(unnamed) {
		owner = unnamed
	}
	return named(text, owner)
}

// called puts a short name into a text of the catalogue, which says only "the owner".
func called(text, owner string) string {
	return strings.ReplaceAll(text, unnamed, briefly("Dad", owner))
}

func hide(schema *jsonschema.Schema, names ...string) {
	for _, name := range names {
		delete(schema.Properties, name)
	}
	hidden := func(name string) bool { return slices.Contains(names, name) }
	schema.Required, schema.PropertyOrder = slices.DeleteFunc(schema.Required, hidden), slices.DeleteFunc(schema.PropertyOrder, hidden)
}

// adapt names the owner, and leaves each field its first type, since several model APIs take no list of types.
func adapt(s *jsonschema.Schema, owner string) {
	s.Description = called(s.Description, owner)
	if len(s.Types) > 0 {
		s.Type, s.Types = s.Types[0], nil
		if s.Type == "string" {
			s.Description = strings.TrimSpace(s.Description + " As JSON.")
		}
	}
	if s.Items != nil {
		adapt(s.Items, owner)
	}
	for name, property := range s.Properties {
		if slices.Contains(selfEvident, name) {
			property.Description = ""
		}
		adapt(property, owner)
	}
}

// A listing is the answer to tools/list. The SDK's own spells out the annotations that are defaults.
type listing struct {
	*sdk.ListToolsResult
	Tools []listedTool `json:"tools"`
}

type listedTool struct {
	*sdk.Tool
	Annotations hints `json:"annotations,omitzero"`
}

// hints spare a prompt in clients that ask before whatever may destroy something or reach outside.
type hints struct {
	ReadOnly    bool  `json:"readOnlyHint,omitempty"`
	Destructive *bool `json:"destructiveHint,omitempty"`
	OpenWorld   *bool `json:"openWorldHint,omitempty"`
}

func newListing(result *sdk.ListToolsResult) *listing {
	l := &listing{ListToolsResult: result}
	for _, t := range result.Tools {
		l.Tools = append(l.Tools, listedTool{t, hintsOf(findAction(t.Name).Effect)})
	}
	return l
}

func hintsOf(effect door.Effect) hints {
	switch effect {
	case door.Read, door.Poll:
		return hints{ReadOnly: true}
	case door.Create, door.Stop:
		return hints{Destructive: new(false), OpenWorld: new(false)}
	}
	return hints{} // A press or an update may destroy something, which is the default.
}
