package engine

import (
	"context"
	"slices"

	"switchboard/backend/op"
	"switchboard/backend/principal"
)

// Grants lists what a principal may do now.
func (e *Engine) Grants(who principal.Principal) ([]op.Grant, error) {
	switch who { //nolint:exhaustive // tokens and chat users follow
	case principal.User:
		return op.Anyone.Values(), nil
	case principal.Agent:
		return op.Among(append([]op.Grant{op.Read, op.Propose}, e.configuredGrants(who)...), op.MCP.Grants()), nil
	}
	name, isToken := who.TokenName()
	if !isToken {
		return e.chatGrants(who)
	}
	t, found, err := e.store.TokenNamed(name)
	if !found {
		return nil, err
	}
	return slices.Concat(t.Grants, e.configuredGrants(who)), nil
}

// Self is who makes a call, and what they may do by the way that they came.
type Self struct {
	Principal principal.Principal `json:"principal"`
	Surface   op.Surface          `json:"surface"`
	Grants    []op.Grant          `json:"grants"`
}

// Self tells callers about themselves.
func (*Engine) Self(ctx context.Context, _ None) (Self, error) {
	return Self{principal.From(ctx), op.SurfaceOf(ctx), op.Held(ctx)}, nil
}
