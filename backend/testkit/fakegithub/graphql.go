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

// parse holds a GraphQL request and its variables to GitHub's published schema.
func parse(body io.Reader) (*ast.OperationDefinition, map[string]any, error) {
	var request struct {
		Query     string
		Variables map[string]any
	}
	schema, err := graphQLSchema()
	if err = errors.Join(err, json.NewDecoder(body).Decode(&request)); err != nil {
		return nil, nil, err
	}
	document, problems := gqlparser.LoadQueryWithRules(schema, request.Query, nil)
	if len(problems) > 0 {
		return nil, nil, problems
	}
	if len(document.Operations) != 1 {
		return nil, nil, errors.New("only one operation is served")
	}
	variables, err := validator.VariableValues(schema, document.Operations[0], request.Variables)
	return document.Operations[0], variables, err
}

// Mutations returns what a valid GraphQL request asks for, in order. Anything but adding and removing labels is an error.
func Mutations(body io.Reader) (mutations []Mutation, err error) {
	operation, variables, err := parse(body)
	if err != nil {
		return nil, err
	}
	for _, selection := range operation.SelectionSet {
		field, ok := selection.(*ast.Field)
		if !ok || field.Name != "addLabelsToLabelable" && field.Name != "removeLabelsFromLabelable" {
			return nil, errors.New("only adding and removing labels is served")
		}
		if include := field.Directives.ForName("include"); include != nil && include.ArgumentMap(variables)["if"] == false {
			continue
		}
		mutations = append(mutations, labelMutation(field.Alias, field.Name == "addLabelsToLabelable", field.ArgumentMap(variables)))
	}
	return mutations, nil
}

func labelMutation(key string, add bool, args arguments) Mutation {
	in := decode[struct {
		LabelableID string
		LabelIDs    []string
	}](args["input"])
	return Mutation{key, add, in.LabelableID, in.LabelIDs}
}

// serveGraphQL answers 200 to a refusal and to the primary rate limit, as GitHub does.
func (s *Server) serveGraphQL(req *http.Request) answer {
	if !s.tokens[tokenOf(req)] {
		return refusal(http.StatusUnauthorized, "Bad credentials")
	}
	operation, variables, err := parse(req.Body)
	if err != nil {
		return s.unexpected(req, http.StatusBadRequest, err.Error())
	}
	if s.budget.advance(s.now()); s.budget.limit.Secondary {
		return s.budget.spend(s.now(), nil)
	}
	body, remaining := object{"errors": []object{{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}}}, 0
	if s.budget.used < HourlyLimit {
		body, remaining = s.execute(tokenOf(req), operation, variables), HourlyLimit
	}
	a := jsonAnswer(http.StatusOK, body)
	a.header.Set("X-Ratelimit-Limit", strconv.Itoa(HourlyLimit))
	a.header.Set("X-Ratelimit-Remaining", strconv.Itoa(remaining))
	a.header.Set("X-Ratelimit-Reset", strconv.FormatInt(s.budget.reset.Unix(), 10))
	a.header.Set("X-Ratelimit-Resource", "graphql")
	return a
}

func (s *Server) mutate(m Mutation) any {
	for _, r := range s.repos {
		at := slices.IndexFunc(r.issues, func(i *issue) bool { return i.listed() && nodeID("I", i.id) == m.Issue })
		if at < 0 || r.revoked {
			continue
		}
		if !r.canPush(Maintainer) {
			return objection{"FORBIDDEN", Maintainer + " does not have the correct permissions to execute `" + m.Key + "`"}
		}
		clear(r.tags)
		for _, id := range m.Labels {
			switch l := slices.IndexFunc(r.labels, func(l label) bool { return nodeID("LA", l.id) == id }); {
			case l < 0:
				return noNode(id)
			case m.Add:
				r.label(r.issues[at], r.labels[l].name, Maintainer)
			default:
				r.unlabel(r.issues[at], r.labels[l].name)
			}
		}
		return object{"clientMutationId": nil}
	}
	return noNode(m.Issue)
}
