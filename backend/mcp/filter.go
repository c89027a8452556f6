package mcp

import (
	"encoding/json"

	"switchboard/backend/expression"
	"switchboard/backend/fault"
)

// scope is what an expression over a resource can name.
type scope struct {
	JSON any    `expr:"json"`
	Text string `expr:"text"`
	URI  string `expr:"uri"`
	MIME string `expr:"mime"`
}

// Filter is an expression over a resource, which may use json, text, uri and mime.
type Filter struct{ program *expression.Program[scope] }

// CompileFilter refuses what does not compile with a fault about field.
func CompileFilter(field, text string) (Filter, error) {
	program, err := expression.Bool(field, text, scope{})
	return Filter{program}, err
}

// Says is the filter's answer for what a resource holds. An error means unknown.
func (f Filter) Says(uri string, content Content) (bool, error) {
	env := scope{Text: content.Text, URI: uri, MIME: content.MIME}
	if f.program.Uses("json") && json.Unmarshal([]byte(content.Text), &env.JSON) != nil {
		return false, fault.New(fault.Invalid, "The resource is not JSON. Use text in the expression instead of json.")
	}
	return f.program.Holds(env)
}
