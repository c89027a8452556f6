// Package op declares operations and calls them. An operation is declared once, with its name, input,
// output, grant and handler; every transport and the generated clients work from that declaration.
package op

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
)

// Spec is what transports and generators know of an operation.
type Spec struct {
	// Name is service.verb, such as "sessions.start".
	Name    string
	Summary string
	Grant   Grant
	// Tool is the operation's name over MCP, if it is not Name with an underscore for the dot.
	Tool string
	// Not lists surfaces that would offer the operation by its grant, and do not.
	Not []Surface
	// UserOnly keeps the operation from everyone but the user, whatever they hold.
	UserOnly bool
	// Live is true when the operation needs a running engine.
	Live bool
	// Query is true when it changes nothing. Its answer holds until one of Topics changes.
	Query   bool
	Topics  []feed.Topic
	In, Out reflect.Type
}

// Op is a typed handle on an operation.
type Op[In, Out any] struct{ name string }

// Caller carries calls to an engine, in this process or another.
type Caller interface {
	// Call takes and returns JSON. Its errors are faults.
	Call(ctx context.Context, name string, in []byte) ([]byte, error)
	// Watch passes on the change feed until ctx ends, the engine goes away or each fails.
	Watch(ctx context.Context, each func(feed.Batch) error) error
}

// Call runs the operation.
func (o Op[In, Out]) Call(ctx context.Context, caller Caller, in In) (out Out, err error) {
	body, err := o.JSON(ctx, caller, in)
	if err != nil {
		return out, err
	}
	return out, json.Unmarshal(body, &out)
}

// JSON runs the operation and leaves its answer encoded.
func (o Op[In, Out]) JSON(ctx context.Context, caller Caller, in In) ([]byte, error) {
	body, err := Encode(in)
	if err != nil {
		return nil, err
	}
	return caller.Call(ctx, o.name, body)
}

// Encode writes JSON as every surface does: an empty list is [], and stray bytes in text fail nothing.
func Encode[T any](value T, options ...json.Options) ([]byte, error) {
	return json.Marshal(value, append(options, jsontext.AllowInvalidUTF8(true))...)
}

func decode[In any](name string, body []byte) (in In, err error) {
	if len(body) == 0 {
		return in, nil
	}
	if err := json.Unmarshal(body, &in, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		wrong, ok := errors.AsType[*json.SemanticError](err)
		switch {
		case ok && errors.Is(err, json.ErrUnknownName):
			return in, fault.New(fault.Invalid, "The input of %s is wrong: it has no field %s.", name, wrong.JSONPointer)
		case ok && wrong.Err == nil && wrong.JSONPointer != "":
			return in, fault.New(fault.Invalid, "The input of %s is wrong: %s cannot be a %s. Its schema gives the type.", name, wrong.JSONPointer, kindName(wrong.JSONKind))
		}
		return in, fault.New(fault.Invalid, "The input of %s is wrong: %v.", name, err)
	}
	return in, nil
}

func kindName(kind jsontext.Kind) string {
	return cmp.Or(map[jsontext.Kind]string{'{': "JSON object", '[': "list", 't': "boolean", 'f': "boolean"}[kind], kind.String())
}
