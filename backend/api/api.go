// Package api is the table of operations: everything that any client can ask of the engine. The Wails
// services and the frontend's client are generated from it by `go generate ./backend/api`.
package api

//go:generate go run ./gen ../..

import (
	"context"

	"switchboard/backend/engine"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

// Table holds every operation.
var Table op.Table[*engine.Engine]

type handler[In, Out any] = func(*engine.Engine, context.Context, In) (Out, error)

// query declares an operation that changes nothing, and whose answer holds until one of the topics changes.
func query[In, Out any](name, summary string, h handler[In, Out], topics ...feed.Topic) op.Op[In, Out] {
	return op.Declare(&Table, op.Spec{Name: name, Summary: summary, Grant: op.Read, Query: true, Topics: topics}, h)
}

// save declares an operation that works with or without a running engine.
func save[In, Out any](name, summary string, grant op.Grant, h handler[In, Out]) op.Op[In, Out] {
	return op.Declare(&Table, op.Spec{Name: name, Summary: summary, Grant: grant}, h)
}

// act declares an operation of the user's that needs a running engine.
func act[In, Out any](name, summary string, h handler[In, Out]) op.Op[In, Out] {
	return op.Declare(&Table, op.Spec{Name: name, Summary: summary, Grant: op.Manage, Live: true}, h)
}

// private declares a query whose answer can hold secrets, and so is for the user alone.
func private[In, Out any](name, summary string, h handler[In, Out], topics ...feed.Topic) op.Op[In, Out] {
	return op.Declare(&Table, op.Spec{Name: name, Summary: summary, Grant: op.Manage, Query: true, Topics: topics}, h)
}

// work declares an operation on sessions that needs a running engine, and less than the user's rights.
func work[In, Out any](name, summary string, grant op.Grant, h handler[In, Out]) op.Op[In, Out] {
	return op.Declare(&Table, op.Spec{Name: name, Summary: summary, Grant: grant, Live: true}, h)
}

// view declares a query that is not among the MCP tools: another tool says as much, or it runs programs for
// the sake of a page.
func view[In, Out any](name, summary string, h handler[In, Out], topics ...feed.Topic) op.Op[In, Out] {
	return op.Declare(&Table, op.Spec{Name: name, Summary: summary, Grant: op.Read, Not: []op.Surface{op.MCP}, Query: true, Topics: topics}, h)
}

// declare takes a whole Spec, for an operation that the shorthands above do not fit.
func declare[In, Out any](spec op.Spec, h handler[In, Out]) op.Op[In, Out] {
	return op.Declare(&Table, spec, h)
}
