// Package condition is a trigger's Only if: expressions over an event, or over what an MCP resource says. It is
// pure. Whoever asks reads the texts, and a condition that cannot be answered does not hold.
package condition

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/types"

	"switchboard/backend/expression"
	"switchboard/backend/fault"
	"switchboard/backend/placeholder"
	"switchboard/backend/prompt"
)

const (
	most = 10
	// number is the one field that is not text.
	number = "number"
)

// Condition is an expression that must be true. In it, event has the event's fields. text and json are the
// content of the resource, or without one the event's own. A resource also has uri and mime, as in a filter.
type Condition struct {
	Server string `json:"server,omitzero"`
	// Resource is an address, which may name the event's fields as {{event.NAME}}.
	Resource   string `json:"resource,omitzero"`
	Expression string `json:"expression"`
}

// String says the condition in words.
func (c Condition) String() string {
	if c.Server == "" {
		return c.Expression
	}
	return fmt.Sprintf("%s on %s says %s", c.Resource, c.Server, c.Expression)
}

// Clean returns conditions as they are stored, or a fault about a field such as onlyIf[0].expression. fields are
// those of the trigger's events.
func Clean(all []Condition, fields []string) (clean []Condition, err error) {
	if len(all) > most {
		return nil, fault.Field("onlyIf", "Only if can have at most %d conditions. Join some with `and`.", most)
	}
	names := placeholder.EventNames(fields)
	for i, c := range all {
		c = Condition{strings.TrimSpace(c.Server), strings.TrimSpace(c.Resource), strings.TrimSpace(c.Expression)}
		at := fmt.Sprintf("onlyIf[%d].", i)
		switch {
		case c.Server == "" && c.Resource != "":
			return nil, fault.Field(at+"server", "Say which server has the resource. `switchboard server list` shows them.")
		case c.Server != "" && c.Resource == "":
			return nil, fault.Field(at+"resource", "Give the address of the resource to ask.")
		}
		_, err := c.compile(at+"expression", fields)
		if err = cmp.Or(placeholder.Check(at+"resource", c.Resource, names[:len(fields)]), err); err != nil {
			return nil, err
		}
		clean = append(clean, c)
	}
	return clean, nil
}

func (c Condition) compile(field string, fields []string) (*expression.Program[any], error) {
	event := types.Map{}
	for _, name := range fields {
		if event[name] = types.String; name == number {
			event[name] = types.Int
		}
	}
	scope := types.Map{"event": event, "text": types.String, "json": types.Any}
	if c.Server != "" {
		scope["uri"], scope["mime"] = types.String, types.String
	}
	return expression.Bool[any](field, c.Expression, scope)
}

// Event is what conditions are asked about.
type Event struct {
	// Names are the fields of its kind, and Fields those that it has.
	Names  []string
	Fields map[string]string
	// Content gives the event's text. It is called only if a condition needs it.
	Content func() (string, error)
	// Read gives a resource's content.
	Read func(server, address string) (text, mime string, err error)
}

// Unmet says why not all of the conditions hold for an event, or nothing if they do.
func Unmet(all []Condition, e Event) string {
	for _, c := range all {
		switch holds, err := c.holds(e); {
		case err != nil:
			return "Only if could not be checked. " + prompt.Line(err.Error(), 400)
		case !holds:
			return "Only if does not hold: " + prompt.Line(c.String(), 200)
		}
	}
	return ""
}

// UnmetByFields is Unmet for the conditions that an event's fields alone can answer. partly is true if there
// are others, which need a resource or the event's text and are passed over.
func UnmetByFields(all []Condition, names []string, fields map[string]string) (unmet string, partly bool) {
	var answerable []Condition
	for _, c := range all {
		if p, err := c.compile("", names); c.Server != "" || err == nil && needsText(p) {
			partly = true
		} else {
			answerable = append(answerable, c)
		}
	}
	return Unmet(answerable, Event{Names: names, Fields: fields}), partly
}

func needsText(p *expression.Program[any]) bool { return p.Uses("text") || p.Uses("json") }

func (c Condition) holds(e Event) (bool, error) {
	p, err := c.compile("", e.Names)
	if err != nil {
		return false, err
	}
	var text, mime string
	what := "The event's content"
	switch {
	case c.Server != "":
		if what, err = placeholder.OfEvent(e.Fields).Resource(c.Resource); err == nil {
			text, mime, err = e.Read(c.Server, what)
		}
	case needsText(p):
		text, err = e.Content()
	}
	if err != nil {
		return false, err
	}
	var parsed any
	if p.Uses("json") && json.Unmarshal([]byte(text), &parsed) != nil {
		return false, fault.New(fault.Invalid, "%s is not JSON. Use text in place of json.", what)
	}
	event := map[string]any{}
	for _, name := range e.Names {
		if event[name] = e.Fields[name]; name == number {
			event[name], _ = strconv.Atoi(e.Fields[name])
		}
	}
	return p.Holds(map[string]any{"event": event, "text": text, "json": parsed, "uri": what, "mime": mime})
}
