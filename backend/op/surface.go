package op

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Surface is a way to reach the operations.
type Surface string

// The surfaces. Local is the window and the command line.
const (
	Local Surface = "local"
	HTTP  Surface = "http"
	MCP   Surface = "mcp"
	Chat  Surface = "chat"
)

// Values lists every surface.
func (Surface) Values() []Surface { return []Surface{Local, HTTP, MCP, Chat} }

// Grants lists the most that a caller can hold on the surface. MCP's are all that an agent can ever hold.
func (s Surface) Grants() []Grant {
	switch s {
	case Local, HTTP:
		return Anyone.Values()
	case MCP:
		return []Grant{Read, Propose, ConfigWrite, RepoWrite}
	case Chat:
		return append(MCP.Grants(), Start, Answer)
	}
	return nil
}

// Carries reports whether a grant can be used on the surface.
func (s Surface) Carries(grant Grant) bool {
	return grant == Anyone || slices.Contains(s.Grants(), grant)
}

// On reports whether the operation is offered on a surface.
func (s Spec) On(surface Surface) bool {
	return surface.Carries(s.Grant) && !slices.Contains(s.Not, surface) && (!s.UserOnly || surface.Carries(Manage))
}

// ToolName is the operation's name over MCP.
func (s Spec) ToolName() string { return cmp.Or(s.Tool, strings.ReplaceAll(s.Name, ".", "_")) }

type surfaceKey struct{}

// Via returns a context for calls that came by a surface.
func Via(ctx context.Context, surface Surface) context.Context {
	return context.WithValue(ctx, surfaceKey{}, surface)
}

// SurfaceOf returns the surface that a call came by.
func SurfaceOf(ctx context.Context) Surface {
	surface, _ := ctx.Value(surfaceKey{}).(Surface)
	return cmp.Or(surface, Local)
}
