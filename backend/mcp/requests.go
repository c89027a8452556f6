package mcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/fault"
)

const (
	largestContent = 5 << 20
	// mostMatches is how many resources one pattern may match.
	mostMatches = 500
	// mostListed bounds a list that is shown, and mostScanned one that a pattern is matched against.
	mostListed, mostScanned = 2000, 100_000
	callLimit               = 10 * time.Minute
	listLimit               = 2 * answerLimit
)

// Content is what a resource holds or a tool gave back. It is other people's text.
type Content struct {
	MIME string `json:"mime"`
	// Text joins the parts with line breaks. One that is not text is in base64.
	Text string `json:"text"`
}

// Read reads one resource of a server, by the server's name.
func (h *Hub) Read(ctx context.Context, server, uri string) (Content, error) {
	c, err := h.open(ctx, server, false)
	if err != nil {
		return Content{}, err
	}
	return c.read(ctx, uri)
}

func (c *conn) read(ctx context.Context, uri string) (Content, error) {
	result, err := ask(ctx, c, answerLimit, func(ctx context.Context) (*sdk.ReadResourceResult, error) {
		return c.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
	})
	if err != nil {
		return Content{}, err
	}
	var mime string
	var parts []string
	for _, part := range result.Contents {
		if part != nil {
			mime, parts = cmp.Or(mime, part.MIMEType), append(parts, textOf(part))
		}
	}
	return c.content(mime, parts)
}

func textOf(part *sdk.ResourceContents) string {
	if utf8.Valid(part.Blob) && !slices.Contains(part.Blob, 0) {
		return part.Text + string(part.Blob)
	}
	return base64.StdEncoding.EncodeToString(part.Blob)
}

func (c *conn) content(mime string, parts []string) (Content, error) {
	text := strings.Join(parts, "\n")
	if len(text) > largestContent {
		return Content{}, c.tooLarge()
	}
	return Content{MIME: c.saying(mime), Text: c.link.hide.in(text)}, nil
}

// Call calls a tool of a server, with a JSON object of arguments or none. A result that the tool marks as an error is an
// error. The content is the result's structured part if it has one, and otherwise its text.
func (h *Hub) Call(ctx context.Context, server, tool string, arguments json.RawMessage) (Content, error) {
	params := &sdk.CallToolParams{Name: tool}
	if len(arguments) > 0 {
		if json.Unmarshal(arguments, new(map[string]json.RawMessage)) != nil {
			return Content{}, fault.Field("arguments", `The arguments of %s are not a JSON object. Write them as {"name": "value"}.`, tool)
		}
		params.Arguments = arguments
	}
	c, err := h.open(ctx, server, false)
	if err != nil {
		return Content{}, err
	}
	c.calls.Add(1)
	defer c.calls.Add(-1)
	result, err := ask(ctx, c, callLimit, func(ctx context.Context) (*sdk.CallToolResult, error) { return c.session.CallTool(ctx, params) })
	if err != nil {
		return Content{}, err
	}
	var parts []string
	for _, part := range result.Content {
		switch part := part.(type) {
		case *sdk.TextContent:
			parts = append(parts, part.Text)
		case *sdk.ResourceLink:
			parts = append(parts, part.URI)
		case *sdk.EmbeddedResource:
			parts = append(parts, textOf(cmp.Or(part.Resource, &sdk.ResourceContents{})))
		}
	}
	switch {
	case result.IsError:
		return Content{}, fault.New(fault.Unavailable, "The tool %s of %s failed: %s.", tool, c.server.Name, c.saying(cmp.Or(strings.Join(parts, " "), "it gave no reason")))
	case result.StructuredContent != nil:
		text, err := json.Marshal(result.StructuredContent)
		if err != nil {
			return Content{}, err
		}
		return c.content("application/json", []string{string(text)})
	}
	return c.content("text/plain", parts)
}

// Resource is a resource that a server lists, or a template for the addresses of some.
type Resource struct {
	URI         string `json:"uri"`
	Name        string `json:"name"`
	Description string `json:"description"`
	MIME        string `json:"mime"`
	Template    bool   `json:"template"`
}

// Tool is a tool that a server lists.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of its arguments, as text.
	Schema string `json:"schema"`
}

// Resources lists a server's first 2,000 resources, and then its templates.
func (h *Hub) Resources(ctx context.Context, server string) ([]Resource, error) {
	c, err := h.open(ctx, server, false)
	if err != nil {
		return nil, err
	}
	var all []Resource
	err = each(ctx, c, c.session.Resources, func(r *sdk.Resource) bool {
		all = append(all, Resource{r.URI, c.saying(cmp.Or(r.Title, r.Name)), c.saying(r.Description), c.saying(r.MIMEType), false})
		return len(all) < mostListed
	})
	if err != nil {
		return nil, err
	}
	err = each(ctx, c, c.session.ResourceTemplates, func(r *sdk.ResourceTemplate) bool {
		all = append(all, Resource{r.URITemplate, c.saying(cmp.Or(r.Title, r.Name)), c.saying(r.Description), c.saying(r.MIMEType), true})
		return len(all) < 2*mostListed
	})
	return all, err
}

// Tools lists a server's first 2,000 tools.
func (h *Hub) Tools(ctx context.Context, server string) ([]Tool, error) {
	c, err := h.open(ctx, server, false)
	if err != nil {
		return nil, err
	}
	var all []Tool
	err = each(ctx, c, c.session.Tools, func(t *sdk.Tool) bool {
		schema, _ := json.Marshal(t.InputSchema)
		all = append(all, Tool{t.Name, c.saying(t.Description), c.link.hide.in(string(schema))})
		return len(all) < mostListed
	})
	return all, err
}

// each goes through a list page by page. A server that does not know the list has nothing on it.
func each[P, T any](ctx context.Context, c *conn, list func(context.Context, *P) iter.Seq2[*T, error], take func(*T) bool) error {
	_, err := ask(ctx, c, listLimit, func(ctx context.Context) (struct{}, error) {
		for item, err := range list(ctx, nil) {
			if err != nil && code(err) != jsonrpc.CodeMethodNotFound {
				return struct{}{}, err
			}
			if err != nil || item != nil && !take(item) {
				break
			}
		}
		return struct{}{}, nil
	})
	return err
}

// Matches returns, sorted, the listed addresses that a pattern matches. An address matches itself, listed or not.
func (h *Hub) Matches(ctx context.Context, server string, pattern Pattern) ([]string, error) {
	c, err := h.open(ctx, server, false)
	if err != nil {
		return nil, err
	}
	return c.matches(ctx, pattern)
}

func (c *conn) matches(ctx context.Context, pattern Pattern) (uris []string, err error) {
	if !pattern.Wild() {
		return []string{string(pattern)}, nil
	}
	scanned, matches := 0, pattern.matcher()
	err = each(ctx, c, c.session.Resources, func(r *sdk.Resource) bool {
		if scanned++; len(r.URI) <= longestAddress && matches(r.URI) {
			uris = append(uris, r.URI)
		}
		return len(uris) <= mostMatches && scanned <= mostScanned
	})
	switch {
	case err != nil:
		return nil, err
	case len(uris) > mostMatches:
		return nil, fault.New(fault.Invalid, "%s matches more than the limit of %d resources. Make the pattern narrower.", pattern, mostMatches)
	case scanned > mostScanned:
		return nil, fault.New(fault.Invalid, "%s lists more than the limit of 100,000 resources. Give an address instead of a pattern.", c.server.Name)
	}
	slices.Sort(uris)
	return slices.Compact(uris), nil
}
