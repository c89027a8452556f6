package api_test

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/op"
)

func TestToolsHaveNamesThatClientsTake(t *testing.T) {
	valid, seen := regexp.MustCompile(`^[a-z][a-z_]{0,40}$`), map[string]string{}
	for _, spec := range api.Table.Specs() {
		if spec.Tool != "" {
			require.True(t, spec.On(op.MCP), "%s has a tool's name and is no tool", spec.Name)
		}
		if name := spec.ToolName(); spec.On(op.MCP) {
			require.Regexp(t, valid, strings.ToLower(name))
			require.Empty(t, seen[name], "%s has the name of another tool", spec.Name)
			seen[name] = spec.Name
		}
	}
}

func TestOnlyQueriesAreOpenToReaders(t *testing.T) {
	callersOwn := []string{"config.set", "config.instructions", "config.clear"}
	for _, spec := range api.Table.Specs() {
		if spec.Grant == op.Read || spec.Grant == op.Anyone {
			require.True(t, spec.Query || slices.Contains(callersOwn, spec.Name), "%s changes something, and so needs more than read", spec.Name)
		}
	}
}

func TestEveryDescribedFieldExists(t *testing.T) {
	var keys []string
	var seen []reflect.Type
	var walk func(reflect.Type)
	walk = func(t reflect.Type) {
		switch {
		case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice:
			walk(t.Elem())
		case t.Kind() == reflect.Struct && !slices.Contains(seen, t):
			seen = append(seen, t)
			for field := range t.Fields() {
				keys = append(keys, op.FieldKey(t.PkgPath(), t.Name(), field.Name))
				walk(field.Type)
			}
		}
	}
	for _, spec := range api.Table.Specs() {
		walk(spec.In)
	}
	for key := range api.FieldDocs() {
		require.True(t, slices.Contains(keys, key), key)
	}
}
