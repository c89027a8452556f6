package op

import (
	"cmp"
	"context"
	"slices"

	"switchboard/backend/fault"
	"switchboard/backend/principal"
)

// Grant is a right that an operation requires.
type Grant string

// Anyone is the grant of an operation that needs none.
const Anyone Grant = ""

// The grants. The user holds all of them, and an agent Read and Propose. Anyone else holds what they were given.
const (
	Read Grant = "read"
	// Propose makes things that do nothing until the user turns them on, and turns things off.
	Propose Grant = "propose"
	// Start starts sessions, and sends to and stops them.
	Start Grant = "session:write"
	// Answer settles permissions, questions and plans.
	Answer      Grant = "session:answer"
	ConfigWrite Grant = "config:write"
	RepoWrite   Grant = "repo:write"
	Manage      Grant = "manage"
)

// Values lists every grant.
func (Grant) Values() []Grant {
	return []Grant{Read, Propose, Start, Answer, ConfigWrite, RepoWrite, Manage}
}

type grantsKey struct{}

// May reports whether the caller of the operation that is being handled holds a grant.
func May(ctx context.Context, grant Grant) bool {
	return grant == Anyone || slices.Contains(Held(ctx), grant)
}

// Held lists the grants of the caller of the operation that is being handled.
func Held(ctx context.Context) []Grant {
	held, _ := ctx.Value(grantsKey{}).([]Grant)
	return held
}

// Need refuses a caller that lacks a grant. what is the thing that was asked for, such as "sessions.start".
func Need(ctx context.Context, grant Grant, what string) error {
	if May(ctx, grant) {
		return nil
	}
	who, surface := principal.From(ctx), SurfaceOf(ctx)
	subject, way := "You", "The user can give it to "+string(who)+" under grants in config.yaml."
	name, isToken := who.TokenName()
	switch {
	case isToken:
		subject, way = "The token “"+name+"”", "The user can give it in Settings, or with `switchboard token edit`."
	case who == principal.Agent:
		subject = "An agent"
	case surface == Chat:
		way = "Switchboard's owner can give it on their computer, in Settings › Slack or with `switchboard slack hear`."
	}
	switch {
	case surface == Chat && !surface.Carries(grant):
		way = "Nobody has that in chat. Use the window or a terminal."
	case !surface.Carries(grant) || who == principal.Agent && !MCP.Carries(grant):
		way = askTheUser
	}
	return fault.New(fault.Forbidden, "%s may not do this (%s): it needs the %s grant. %s", subject, what, grant, way)
}

type askedKey struct{}

// AskedAs returns a context whose refusals name what a person asked for, such as "session list", and not the operation behind it.
func AskedAs(ctx context.Context, what string) context.Context {
	return context.WithValue(ctx, askedKey{}, what)
}

func asked(ctx context.Context, operation string) string {
	what, _ := ctx.Value(askedKey{}).(string)
	return cmp.Or(what, operation)
}

const askTheUser = "Ask the user to do it, in the window or in their own terminal."

// Among returns the grants that are in both lists, once each and in the order of Values.
func Among(some, others []Grant) []Grant {
	return slices.DeleteFunc(Anyone.Values(), func(g Grant) bool { return !slices.Contains(some, g) || !slices.Contains(others, g) })
}
