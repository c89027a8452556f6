package op

import (
	"cmp"
	"encoding"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Schemas describes inputs and outputs as Encode writes them. jsonschema.For would not: it knows neither
// Values nor text marshalling, takes an empty list for null, and refuses a type that holds itself.
type Schemas struct {
	// Docs has the descriptions of fields by FieldKey. A jsonschema tag goes before it.
	Docs map[string]string
	// Named collects the named records, which are then referred to under Prefix. If it is nil they are written in place.
	Named  map[string]*jsonschema.Schema
	Prefix string
}

// FieldKey names a field of a type in Schemas.Docs.
func FieldKey(pkgPath, typeName, field string) string {
	return path.Base(pkgPath) + "." + typeName + "." + field
}

// Input describes an operation's input. Only its own fields can be required: what is left out of a record
// inside it is taken as empty.
func (s Schemas) Input(spec Spec) *jsonschema.Schema {
	return describer{Schemas: s, input: true}.object(spec.In, true)
}

// Output describes what is answered.
func (s Schemas) Output(t reflect.Type) *jsonschema.Schema { return describer{Schemas: s}.of(t) }

type describer struct {
	Schemas
	input bool
	// within lists the records that are being written in place.
	within []reflect.Type
}

func (d describer) of(t reflect.Type) *jsonschema.Schema {
	if t.Kind() == reflect.Pointer {
		return d.of(t.Elem())
	}
	if t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return &jsonschema.Schema{Type: "string"}
	}
	switch t.Kind() {
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Int, reflect.Int64, reflect.Uint64:
		return &jsonschema.Schema{Type: "integer"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	case reflect.String:
		schema := &jsonschema.Schema{Type: "string"}
		if values := reflect.Zero(t).MethodByName("Values"); values.IsValid() {
			for _, value := range values.Call(nil)[0].Seq2() {
				schema.Enum = append(schema.Enum, value.String())
			}
		}
		return schema
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return &jsonschema.Schema{Type: "string", Format: "byte"}
		}
		return &jsonschema.Schema{Type: "array", Items: d.of(t.Elem())}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object", AdditionalProperties: d.of(t.Elem())}
	case reflect.Struct:
		return d.record(t)
	default:
		panic("op: no schema for " + t.String())
	}
}

func (d describer) record(t reflect.Type) *jsonschema.Schema {
	if d.Named == nil || t.Name() == "" || strings.Contains(t.Name(), "[") {
		if slices.Contains(d.within, t) {
			return &jsonschema.Schema{Type: "object", Description: "Has the same fields as the object that holds it."}
		}
		d.within = append(slices.Clip(d.within), t)
		return d.object(t, !d.input)
	}
	name := t.String()
	if d.input {
		name += "Input"
	}
	if _, known := d.Named[name]; !known {
		d.Named[name] = nil // ends the walk of a record that holds itself
		d.Named[name] = d.object(t, !d.input)
	}
	return &jsonschema.Schema{Ref: d.Prefix + name}
}

func (d describer) object(t reflect.Type, require bool) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	if d.input {
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	d.fields(schema, t, require)
	return schema
}

func (d describer) fields(into *jsonschema.Schema, t reflect.Type, require bool) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" || !field.IsExported():
		case name == "" && field.Anonymous:
			d.fields(into, field.Type, require)
		case into.Properties[name] == nil:
			property := d.of(field.Type)
			typeName, _, _ := strings.Cut(t.Name(), "[")
			if property.Ref == "" {
				property.Description = cmp.Or(field.Tag.Get("jsonschema"), d.Docs[FieldKey(t.PkgPath(), typeName, field.Name)], property.Description)
			}
			into.Properties[name], into.PropertyOrder = property, append(into.PropertyOrder, name)
			if require && options == "" {
				into.Required = append(into.Required, name)
			}
		}
	}
}
