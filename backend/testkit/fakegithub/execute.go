package fakegithub

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

type arguments = map[string]any

// resolver is the value of a field that is worked out only if it is asked for. Any other value is a scalar, an
// object with a __typename, or a list of such objects.
type resolver = func(arguments) any

// objection is a value that stands for an entry in an answer's errors.
type objection struct{ kind, message string }

func decode[T any](value any) (decoded T) {
	encoded, err := json.Marshal(value)
	if err = errors.Join(err, json.Unmarshal(encoded, &decoded)); err != nil {
		panic(err)
	}
	return decoded
}

// execution is one GraphQL request. A field that is not served panics, which makes it one of the Problems.
type execution struct {
	variables map[string]any
	errors    []object
}

func (s *Server) execute(token string, operation *ast.OperationDefinition, variables map[string]any) object {
	root, scope := s.queryNode(), "read:project"
	if operation.Operation == ast.Mutation {
		root, scope = s.mutationNode(), "project"
	}
	// GitHub checks scopes against the request, before it runs any of it.
	if field := boardField(operation.SelectionSet); field != "" && !s.hasScope(token, scope) {
		return object{"errors": []object{{"type": "INSUFFICIENT_SCOPES", "message": fmt.Sprintf(
			"Your token has not been granted the required scopes to execute this query. The '%s' field requires one of the following scopes: ['%s'].", field, scope)}}}
	}
	e, data := &execution{variables: variables}, object{}
	if e.fill(data, root, operation.SelectionSet); e.errors != nil {
		return object{"data": data, "errors": e.errors}
	}
	return object{"data": data}
}

func boardField(set ast.SelectionSet) (name string) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.Field:
			if name = boardField(s.SelectionSet); strings.HasPrefix(s.ObjectDefinition.Name, "ProjectV2") {
				name = s.Name
			}
		case *ast.InlineFragment:
			name = boardField(s.SelectionSet)
		case *ast.FragmentSpread:
			name = boardField(s.Definition.SelectionSet)
		}
		if name != "" {
			break
		}
	}
	return name
}

func (e *execution) fill(into, node object, set ast.SelectionSet) {
	for _, selection := range set {
		switch s := selection.(type) {
		case *ast.InlineFragment:
			if node.is(s.TypeCondition) {
				e.fill(into, node, s.SelectionSet)
			}
		case *ast.FragmentSpread:
			if node.is(s.Definition.TypeCondition) {
				e.fill(into, node, s.Definition.SelectionSet)
			}
		case *ast.Field:
			if include := s.Directives.ForName("include"); include != nil && include.ArgumentMap(e.variables)["if"] == false {
				continue
			}
			value, served := node[s.Name]
			if !served {
				panic(fmt.Sprintf("%s.%s is not served", node["__typename"], s.Name))
			}
			into[s.Alias] = e.complete(value, s)
		}
	}
}

func (e *execution) complete(value any, field *ast.Field) any {
	switch v := value.(type) {
	case resolver:
		return e.complete(v(field.ArgumentMap(e.variables)), field)
	case objection:
		e.errors = append(e.errors, object{"type": v.kind, "message": v.message, "path": []string{field.Alias}})
		return nil
	case object:
		filled := object{}
		e.fill(filled, v, field.SelectionSet)
		return filled
	case []object:
		list := make([]any, len(v))
		for i, node := range v {
			list[i] = e.complete(node, field)
		}
		return list
	}
	return value
}

func (o object) is(condition string) bool {
	schema, _ := graphQLSchema()
	return slices.ContainsFunc(schema.GetPossibleTypes(schema.Types[condition]), func(d *ast.Definition) bool { return d.Name == o["__typename"] })
}

// connection is one page of a list. GitHub refuses a request for more than 100, or one that does not say how many.
func connection[T any](args arguments, all []T, render func(T) object) any {
	in := decode[struct {
		First int
		After string
	}](args)
	if in.First < 1 || in.First > 100 {
		return objection{"EXCESSIVE_PAGINATION", "You must provide a `first` value of 1 to 100 to paginate the connection."}
	}
	start, _ := strconv.Atoi(in.After)
	start = min(start, len(all))
	end := min(start+in.First, len(all))
	return object{"nodes": renderAll(all[start:end], render), "pageInfo": object{"hasNextPage": end < len(all), "endCursor": strconv.Itoa(end)}}
}
