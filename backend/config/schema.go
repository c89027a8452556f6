package config

import (
	_ "embed"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"switchboard/backend/op"
	"switchboard/backend/session"
)

// Example is a config.yaml to start from.
//
//go:embed example.yaml
var Example string

// Schema returns the JSON Schema of config.yaml, for editors.
func Schema() (*jsonschema.Schema, error) {
	oneOf := func(words []string) *jsonschema.Schema {
		schema := &jsonschema.Schema{Type: "string"}
		for _, word := range words {
			schema.Enum = append(schema.Enum, word)
		}
		return schema
	}
	known := map[reflect.Type]*jsonschema.Schema{}
	for _, t := range []reflect.Type{reflect.TypeFor[ProviderType](), reflect.TypeFor[op.Grant]()} {
		known[t] = oneOf(enum(t))
	}
	schema, err := jsonschema.For[File](&jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		return nil, err
	}
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "Switchboard's "+FileName
	defaults := schema.Properties["defaults"].Properties
	for _, effort := range []*jsonschema.Schema{defaults["effort"], defaults["efforts"].AdditionalProperties, schema.Properties["agents"].AdditionalProperties.Properties["effort"]} {
		effort.Enum = oneOf(session.Efforts()).Enum
	}
	return schema, nil
}
