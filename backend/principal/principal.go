// Package principal says who is behind a call.
package principal

import (
	"context"
	"strings"
)

// SessionVariable is set to the session's id in every agent's environment. It makes the CLI the agent
// principal, and marks the processes to end after a crash.
const SessionVariable = "SWITCHBOARD_SESSION"

// Principal is who asks.
type Principal string

// The principals. Trigger never makes a call: it is who automatic starts are made for.
const (
	User    Principal = "user"
	Agent   Principal = "agent"
	Trigger Principal = "trigger"
)

// Token is the holder of the token with that name.
func Token(name string) Principal { return Principal("token:" + name) }

// TokenName returns the name of the token that p holds, if p is a token's holder.
func (p Principal) TokenName() (string, bool) { return strings.CutPrefix(string(p), "token:") }

// Slack is the person with that member id.
func Slack(id string) Principal { return Principal("slack:" + id) }

type key struct{}

// With returns a context for calls made by p.
func With(ctx context.Context, p Principal) context.Context { return context.WithValue(ctx, key{}, p) }

// From returns who makes the call. A context that nobody vouched for gets the fewest rights.
func From(ctx context.Context) Principal {
	if p, ok := ctx.Value(key{}).(Principal); ok {
		return p
	}
	return Agent
}
