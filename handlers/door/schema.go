package door

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// A Field is one argument of an action, as a reference lists it.
type Field struct {
	Name string // A step's fields are named as steps[].ms.
	Type string

	Required    bool
	Description string
}

// Fields lists the action's arguments, each object followed by its fields.
func (e Entry) Fields() []Field { return schemaFields("", e.Schema) }

func schemaFields(prefix string, object *jsonschema.Schema) (fields []Field) {
	for _, name := range object.PropertyOrder {
		s := object.Properties[name]
		inner, depth := s, 0
		for inner.Items != nil {
			inner, depth = inner.Items, depth+1
		}
		listOf := func(kind string) string { return strings.Repeat("[", depth) + kind + strings.Repeat("]", depth) }
		f := Field{Name: prefix + name, Type: listOf(inner.Type), Required: slices.Contains(object.Required, name), Description: s.Description}
		if inner.Types != nil {
			f.Type = listOf(inner.Types[0]) + " or " + listOf(inner.Types[1])
		}
		fields = append(append(fields, f), schemaFields(f.Name+strings.Repeat("[]", depth)+".", inner)...)
	}
	return fields
}
