package door

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"oriel/engine"
	"oriel/engine/lenient"
	"oriel/hands/cue"
)

// An Audience is who could see what an action does.
type Audience string

const (
	Private Audience = "private" // Only the caller sees it, and Dad on his page.
	Session Audience = "session" // Anyone sees it who watches the session that Dad has allowed.
	Others  Audience = "others"  // Anyone could see it, so it takes Dad's word (R3).
)

// An Effect is what an action does, which decides the rules that bind it.
type Effect string

const (
	Read   Effect = "read"
	Poll   Effect = "polled_read" // A repeat adds no receipt (R4).
	Create Effect = "create"      // A create needs a request id (R5).
	Send   Effect = "send"        // A send needs one too.
	Update Effect = "update"      // Doing it twice is the same as doing it once.
	Stop   Effect = "stop"        // A stop always goes through.
)

// An Action is one entry of the catalogue.
type Action struct {
	Name     string          `json:"name"`
	Summary  string          `json:"summary"`
	Audience Audience        `json:"audience"`
	Effect   Effect          `json:"effect"`
	Draft    bool            `json:"draft,omitempty"` // Without Dad's word it runs as a draft.
	Eyes     bool            `json:"eyes,omitempty"`  // It is of no use without an eye.
	Example  json.RawMessage `json:"example"`         // This is an example of its arguments.

	args reflect.Type
	// These say where a misplaced field belongs, by its folded name: one found in the body, and one in args.
	fromBody, fromArgs map[string]string
	run                func(call, any) (engine.Result, error)
}

// An Entry is an action with the schema of its arguments.
type Entry struct {
	Action
	Schema *jsonschema.Schema `json:"schema"`
}

// A Listing is the answer to GET /actions.
type Listing struct {
	Actions []Entry `json:"actions"`
	Codes   []Code  `json:"codes"`
}

// Entry gives the action with its schema, which the caller may change.
func (a *Action) Entry() Entry { return Entry{*a, lenient.Schema(a.args)} }

// Catalogue lists every action. It needs no running Oriel.
func Catalogue() (entries []Entry) {
	for _, action := range actions {
		entries = append(entries, action.Entry())
	}
	return entries
}

var byName = func() map[string]*Action {
	index := map[string]*Action{}
	for _, action := range actions {
		index[cue.Fold(action.Name)] = action
	}
	return index
}()

// Find looks an action up by its name in any letter case.
func Find(name string) (*Action, error) {
	if action := byName[cue.Fold(name)]; action != nil {
		return action, nil
	}
	var names []string
	for _, action := range actions {
		names = append(names, action.Name)
	}
	hint := "GET /actions lists them, and POST /actions/{name} calls one"
	if meant := lenient.Nearest(strings.Trim(name, "/"), names); meant != "" {
		hint = "The nearest is POST /actions/" + meant
	}
	return nil, refusal(codeUnknownAction, "There is no action %s. %s.", cue.Quote(name), hint)
}

// Once reports whether the action needs a request id.
func (a *Action) Once() bool { return a.Effect == Create || a.Effect == Send }

// BareExample is the example for a client that fills in the session itself.
func (a *Action) BareExample() string {
	return strings.Replace(string(a.Example), `"session": "1", `, "", 1)
}

// declare binds an action to its argument type and to the function that does it.
func declare[Args any](a Action, example string, run func(call, *Args) (engine.Result, error)) *Action {
	a.Example, a.args = json.RawMessage(example), reflect.TypeFor[Args]()
	a.fromBody, a.fromArgs = lenient.Places(reflect.TypeFor[envelope](), a.args)
	a.run = func(c call, args any) (engine.Result, error) {
		return run(c, args.(*Args))
	}
	return &a
}

type noArgs struct{}

func declareStop(name, summary string, stop func(*engine.Engine, engine.Actor) engine.Result) *Action {
	return declare(Action{Name: name, Summary: summary, Audience: Private, Effect: Stop}, `{}`,
		func(c call, _ *noArgs) (engine.Result, error) { return stop(c.Engine, c.by), nil })
}

// forEyes marks an action that is of no use without an eye.
func forEyes(a *Action) *Action {
	a.Eyes = true
	return a
}
