package lenient

import (
	"encoding"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"oriel/hands/cue"
)

// Schema describes the fields of a struct without references or recursion, which some model APIs refuse.
// It spells out each type once. Where the type comes again, and for a cue or a map, the schema
// says only "an object, or a string", since JSON inside a string is read as well.
func Schema(t reflect.Type) *jsonschema.Schema { return new(schemaWriter).object(t) }

type schemaWriter struct{ written []reflect.Type }

func (w *schemaWriter) schema(t reflect.Type, full bool) *jsonschema.Schema {
	t = pointee(t)
	switch {
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()), t.Kind() == reflect.String:
		return &jsonschema.Schema{Type: "string"}
	case t.Kind() == reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case t.Kind() == reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	case t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		if slices.Contains(w.written, pointee(t.Elem())) {
			return &jsonschema.Schema{Types: []string{"string", "array"}}
		}
		return &jsonschema.Schema{Type: "array", Items: w.schema(t.Elem(), full)}
	case t.Kind() == reflect.Map, t == reflect.TypeFor[cue.Cue]() && !full, slices.Contains(w.written, t):
		return &jsonschema.Schema{Types: []string{"string", "object"}}
	case t.Kind() == reflect.Struct:
		return w.object(t)
	}
	return &jsonschema.Schema{Type: "integer"}
}

func (w *schemaWriter) object(t reflect.Type) *jsonschema.Schema {
	w.written = append(w.written, t)
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	s.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	if t == reflect.TypeFor[cue.Cue]() {
		s.Type, s.Types = "", []string{"object", "string"}
	}
	for _, f := range fieldsOf(t) {
		if f.tag.Get("schema") == "-" {
			continue
		}
		property := w.schema(f.typ, f.tag.Get("schema") == "full")
		property.Description = f.tag.Get("jsonschema")
		s.Properties[f.name], s.PropertyOrder = property, append(s.PropertyOrder, f.name)
		if !f.optional {
			s.Required = append(s.Required, f.name)
		}
	}
	return s
}
