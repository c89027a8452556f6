package fakegithub

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
)

const descriptionFile = "../../../build/tools/node_modules/@octokit/openapi/generated/api.github.com.json"

var reference = regexp.MustCompile(`"#/components/([^/"]+)/([^/"]+)"`)

// description is GitHub's published description, cut down to the paths served and what they refer to.
var description = sync.OnceValues(func() (*openapi3.T, error) {
	data, err := os.ReadFile(descriptionFile)
	if err != nil {
		return nil, fmt.Errorf("run `npm ci` in build/tools: %w", err)
	}
	type document struct {
		OpenAPI    string                                `json:"openapi"`
		Paths      map[string]json.RawMessage            `json:"paths"`
		Components map[string]map[string]json.RawMessage `json:"components"`
	}
	var whole document
	if err := json.Unmarshal(data, &whole); err != nil {
		return nil, err
	}
	pruned := document{whole.OpenAPI, map[string]json.RawMessage{}, map[string]map[string]json.RawMessage{}}
	for section := range whole.Components {
		pruned.Components[section] = map[string]json.RawMessage{}
	}
	var keep func(json.RawMessage)
	keep = func(part json.RawMessage) {
		for _, ref := range reference.FindAllStringSubmatch(string(part), -1) {
			if section, name := ref[1], ref[2]; pruned.Components[section][name] == nil {
				pruned.Components[section][name] = whole.Components[section][name]
				keep(whole.Components[section][name])
			}
		}
	}
	for _, rt := range routes {
		pruned.Paths[rt.path] = whole.Paths[rt.path]
		keep(whole.Paths[rt.path])
	}
	if data, err = json.Marshal(pruned); err != nil {
		return nil, err
	}
	return openapi3.NewLoader().LoadFromData(data)
})

func operation(rt *route) (*openapi3.Operation, error) {
	doc, err := description()
	if err != nil {
		return nil, err
	}
	if item := doc.Paths.Value(rt.path); item != nil && item.GetOperation(rt.method) != nil {
		return item.GetOperation(rt.method), nil
	}
	return nil, fmt.Errorf("GitHub has no %s %s", rt.method, rt.path)
}

// conform holds an answer to the description. That lists few of the errors and redirects that any route can give,
// so those it leaves out are held to its schema for errors in general.
func conform(rt *route, a answer) error {
	op, err := operation(rt)
	if err != nil {
		return err
	}
	if a.status == http.StatusNotModified || a.status == http.StatusFound {
		if len(a.body) > 0 {
			return errors.New("it has a body")
		}
		return nil
	}
	doc, _ := description()
	schema := doc.Components.Schemas["basic-error"]
	if response := op.Responses.Status(a.status); response != nil {
		schema = response.Value.Content.Get("application/json").Schema
	} else if a.status < http.StatusMultipleChoices {
		return fmt.Errorf("GitHub never answers %d", a.status)
	}
	if !strings.HasPrefix(a.header.Get("Content-Type"), "application/json") {
		return errors.New("it is not JSON")
	}
	var body any
	if err := json.NewDecoder(bytes.NewReader(a.body)).Decode(&body); err != nil {
		return err
	}
	return schema.Value.VisitJSON(body, openapi3.VisitAsResponse(), openapi3.EnableFormatValidation(),
		openapi3.SetSchemaErrorMessageCustomizer(func(err *openapi3.SchemaError) string {
			if err.Origin != nil {
				return ""
			}
			return strings.Join(err.JSONPointer(), ".") + ": " + err.Reason
		}))
}
