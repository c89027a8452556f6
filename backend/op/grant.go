package op

import (
	"context"
	"slices"
)

// Grant is a right that an operation requires.
type Grant string

// The grants. The user holds all of them, and an agent Read and Propose. Anyone else holds what they were given.
const (
	Read Grant = "read"
	// Propose makes things that do nothing until the user turns them on, turns things off, and changes the caller's own settings.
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
	held, _ := ctx.Value(grantsKey{}).([]Grant)
	return slices.Contains(held, grant)
}

// Surface is a way to reach the operations.
type Surface string

// The surfaces. Local is the window and the command line.
const (
	Local Surface = "local"
	HTTP  Surface = "http"
	MCP   Surface = "mcp"
	Chat  Surface = "chat"
)
