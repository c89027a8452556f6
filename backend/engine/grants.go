package engine

import (
	"switchboard/backend/op"
	"switchboard/backend/principal"
)

// Grants is UNBUILT for tokens.
func (e *Engine) Grants(who principal.Principal) ([]op.Grant, error) {
	switch who {
	case principal.User:
		return op.Grant("").Values(), nil
	case principal.Agent:
		return append([]op.Grant{op.Read, op.Propose}, e.configuredGrants(who)...), nil
	}
	return e.configuredGrants(who), nil
}
