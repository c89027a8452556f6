package fakegithub

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"switchboard/backend/testkit/sandbox"
)

var graphQLSchema = sync.OnceValues(func() (*ast.Schema, error) {
	text, err := os.ReadFile(sandbox.Package("@octokit", "graphql-schema", "schema.graphql"))
	if err != nil {
		return nil, fmt.Errorf("run `npm ci` in build/tools: %w", err)
	}
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: "schema.graphql", Input: string(text)})
	if err != nil {
		return nil, err
	}
	// GitHub deprecates fields that implement an interface's, which gqlparser refuses. No request's validity rests on that.
	for _, definition := range document.Definitions {
		for _, field := range definition.Fields {
			field.Directives = slices.DeleteFunc(field.Directives, func(d *ast.Directive) bool { return d.Name == "deprecated" })
		}
	}
	return validator.ValidateSchemaDocument(document)
})

// Mutation adds labels to an issue or removes them, by their node ids.
type Mutation struct {
	// Key is the name of its part of the answer.
	Key    string
	Add    bool
	Issue  string
	Labels []string
}

// Mutations holds a GraphQL request and its variables to GitHub's published schema, and returns what it asks
// for in order. Anything but adding and removing labels is an error.
func Mutations(body io.Reader) (mutations []Mutation, err error) {
	var request struct {
		Query     string
		Variables map[string]any
	}
	schema, err := graphQLSchema()
	if err = errors.Join(err, json.NewDecoder(body).Decode(&request)); err != nil {
		return nil, err
	}
	document, problems := gqlparser.LoadQueryWithRules(schema, request.Query, nil)
	if len(problems) > 0 {
		return nil, problems
	}
	if len(document.Operations) != 1 {
		return nil, errors.New("only one operation is served")
	}
	variables, err := validator.VariableValues(schema, document.Operations[0], request.Variables)
	if err != nil {
		return nil, err
	}
	for _, selection := range document.Operations[0].SelectionSet {
		field, ok := selection.(*ast.Field)
		if !ok || field.Name != "addLabelsToLabelable" && field.Name != "removeLabelsFromLabelable" {
			return nil, errors.New("only adding and removing labels is served")
		}
		if include := field.Directives.ForName("include"); include != nil && include.ArgumentMap(variables)["if"] == false {
			continue
		}
		var arguments struct {
			Input struct {
				LabelableID string
				LabelIDs    []string
			}
		}
		encoded, err := json.Marshal(field.ArgumentMap(variables))
		if err = errors.Join(err, json.Unmarshal(encoded, &arguments)); err != nil {
			return nil, err
		}
		mutations = append(mutations, Mutation{field.Alias, field.Name == "addLabelsToLabelable", arguments.Input.LabelableID, arguments.Input.LabelIDs})
	}
	return mutations, nil
}

// serveGraphQL answers 200 to a refusal and to the primary rate limit, as GitHub does.
func (s *Server) serveGraphQL(req *http.Request) answer {
	if !s.tokens[tokenOf(req)] {
		return refusal(http.StatusUnauthorized, "Bad credentials")
	}
	mutations, err := Mutations(req.Body)
	if err != nil {
		return s.unexpected(req, http.StatusBadRequest, err.Error())
	}
	if s.budget.advance(s.now()); s.budget.limit.Secondary {
		return s.budget.spend(s.now(), nil)
	}
	data, failures, remaining := object{}, []object{}, HourlyLimit
	if s.budget.used >= HourlyLimit {
		mutations, data, remaining = nil, nil, 0
		failures = append(failures, object{"type": "RATE_LIMITED", "message": "API rate limit exceeded"})
	}
	for _, m := range mutations {
		data[m.Key] = object{"clientMutationId": nil}
		if kind, message := s.mutate(m); kind != "" {
			data[m.Key], failures = nil, append(failures, object{"type": kind, "message": message, "path": []string{m.Key}})
		}
	}
	body := object{"data": data}
	if len(failures) > 0 {
		body["errors"] = failures
	}
	a := jsonAnswer(http.StatusOK, body)
	a.header.Set("X-Ratelimit-Limit", strconv.Itoa(HourlyLimit))
	a.header.Set("X-Ratelimit-Remaining", strconv.Itoa(remaining))
	a.header.Set("X-Ratelimit-Reset", strconv.FormatInt(s.budget.reset.Unix(), 10))
	a.header.Set("X-Ratelimit-Resource", "graphql")
	return a
}

// mutate returns the type and message of its error, if it has one.
func (s *Server) mutate(m Mutation) (kind, message string) {
	const unknown = "Could not resolve to a node with the global id of '%s'"
	for _, r := range s.repos {
		at := slices.IndexFunc(r.issues, func(i *issue) bool { return i.listed() && nodeID("I", i.id) == m.Issue })
		if at < 0 || r.revoked {
			continue
		}
		if !r.canPush(Maintainer) {
			return "FORBIDDEN", Maintainer + " does not have the correct permissions to execute `" + m.Key + "`"
		}
		clear(r.tags)
		for _, id := range m.Labels {
			switch l := slices.IndexFunc(r.labels, func(l label) bool { return nodeID("LA", l.id) == id }); {
			case l < 0:
				return "NOT_FOUND", fmt.Sprintf(unknown, id)
			case m.Add:
				r.label(r.issues[at], r.labels[l].name, Maintainer)
			default:
				r.unlabel(r.issues[at], r.labels[l].name)
			}
		}
		return "", ""
	}
	return "NOT_FOUND", fmt.Sprintf(unknown, m.Issue)
}
