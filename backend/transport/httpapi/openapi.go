package httpapi

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"switchboard/backend/api"
	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
	"switchboard/backend/version"
)

// The parts of an OpenAPI 3.1 document that are used.
type (
	document struct {
		OpenAPI    string                          `json:"openapi"`
		Info       info                            `json:"info"`
		Security   []map[string][]string           `json:"security"`
		Paths      map[string]map[string]operation `json:"paths"`
		Components components                      `json:"components"`
	}
	info struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	}
	components struct {
		Schemas         map[string]*jsonschema.Schema `json:"schemas"`
		SecuritySchemes map[string]securityScheme     `json:"securitySchemes"`
	}
	securityScheme struct {
		Type   string `json:"type"`
		Scheme string `json:"scheme"`
	}
	operation struct {
		ID          string             `json:"operationId"`
		Tags        []string           `json:"tags"`
		Summary     string             `json:"summary"`
		Description string             `json:"description"`
		Grant       op.Grant           `json:"x-grant,omitzero"`
		ReadOnly    bool               `json:"x-read-only"`
		Topics      []feed.Topic       `json:"x-topics,omitzero"`
		RequestBody *payload           `json:"requestBody,omitzero"`
		Responses   map[string]payload `json:"responses"`
	}
	payload struct {
		Description string               `json:"description"`
		Content     map[string]mediaType `json:"content"`
	}
	mediaType struct {
		Schema *jsonschema.Schema `json:"schema"`
	}
)

const jsonType = "application/json"

func carrying(description, contentType string, schema *jsonschema.Schema) payload {
	return payload{description, map[string]mediaType{contentType: {schema}}}
}

func describe(specs []op.Spec) document {
	schemas := op.Schemas{Docs: api.FieldDocs(), Named: map[string]*jsonschema.Schema{}, Prefix: "#/components/schemas/"}
	refusal := carrying("A refusal, with its cause and the way out.", jsonType, schemas.Output(reflect.TypeFor[fault.Error]()))
	paths := map[string]map[string]operation{"/api/feed": {"get": {
		ID: "feed", Tags: []string{"app"}, Summary: "Follows the change feed.", Description: needs(op.Spec{Grant: op.Read}), Grant: op.Read, ReadOnly: true,
		Responses: map[string]payload{
			"200":     carrying("One batch a line. A batch with reset means: read everything again.", feedType, schemas.Output(reflect.TypeFor[feed.Batch]())),
			"default": refusal,
		},
	}}}
	for _, spec := range specs {
		if !spec.On(op.HTTP) {
			continue
		}
		service, _, _ := strings.Cut(spec.Name, ".")
		paths["/api/"+spec.Name] = map[string]operation{"post": {
			ID: spec.Name, Tags: []string{service}, Summary: spec.Summary, Description: needs(spec), Grant: spec.Grant, ReadOnly: spec.Query, Topics: spec.Topics,
			RequestBody: new(carrying("The input.", jsonType, schemas.Input(spec))),
			Responses:   map[string]payload{"200": carrying("The output.", jsonType, schemas.Output(spec.Out)), "default": refusal},
		}}
	}
	return document{
		OpenAPI: "3.1.0", Info: info{"Switchboard", version.Version}, Security: []map[string][]string{{"token": {}}}, Paths: paths,
		Components: components{schemas.Named, map[string]securityScheme{"token": {"http", "bearer"}}},
	}
}

func needs(spec op.Spec) string {
	switch {
	case spec.UserOnly:
		return "Only the user may call it, with the token that `serve --listen` printed."
	case spec.Grant == op.Anyone:
		return "Any token may call it."
	}
	return "It needs the " + string(spec.Grant) + " grant."
}

func serveOpenAPI(w http.ResponseWriter, _ *http.Request) {
	body, err := json.Marshal(describe(api.Table.Specs()))
	if err != nil {
		refuse(w, statusOf(err), err)
		return
	}
	w.Header().Set("Content-Type", jsonType)
	_, _ = w.Write(body)
}
