// Package resource is the source "An MCP resource changes". It takes a server's update only as a reason to read: what
// fires is a difference from the saved state, so a push, a poll, a reconnect and a restart all take the same path.
package resource

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"switchboard/backend/fault"
	"switchboard/backend/mcp"
	"switchboard/backend/source"
)

const (
	usualPause, shortestPause, longestPause = time.Minute, 15 * time.Second, 24 * time.Hour
	// pushedPause is between reads of what a server pushes, which can still lose an update.
	pushedPause = 5 * time.Minute
	// fresh is the age up to which an event needs no second look.
	fresh = time.Minute
	// prepareLimit keeps a slow server from holding up the saving of a trigger.
	prepareLimit = 5 * time.Second
)

// Clean checks a filter.
func Clean(f source.MCPFilter) (*source.MCPFilter, error) {
	if f.Server = strings.TrimSpace(f.Server); f.Server == "" {
		return nil, fault.Field("filter.mcp.server", "Pick a server. `switchboard server list` shows them.")
	}
	pattern, err := mcp.ParsePattern("filter.mcp.resource", f.Resource)
	if err != nil {
		return nil, err
	}
	if f.Resource, f.Expression = string(pattern), strings.TrimSpace(f.Expression); f.Expression != "" {
		if _, err := mcp.CompileFilter("filter.mcp.expression", f.Expression); err != nil {
			return nil, err
		}
	}
	if seconds := float64(f.EverySeconds); seconds != 0 && (seconds < shortestPause.Seconds() || seconds > longestPause.Seconds()) {
		return nil, fault.Field("filter.mcp.everySeconds", "The pause between reads must be at least 15 seconds and at most a day.")
	}
	return &f, nil
}

// Describe says what the filter watches, such as "memory://graph changes".
func Describe(f source.MCPFilter) string {
	if f.Expression != "" {
		return f.Resource + " says " + f.Expression
	}
	return f.Resource + " changes"
}

// Prepare refuses a server that is not there, and a pattern that matches too much. A server that is down is no reason to refuse.
func (s *Source) Prepare(ctx context.Context, _ source.Repo, filter source.Filter) (source.Filter, error) {
	f := *filter.MCP
	server, err := s.hub.Find(f.Server)
	if err != nil {
		return filter, fault.Field("filter.mcp.server", "%s", err)
	}
	f.Server, filter.MCP = server.Name, &f
	if pattern := mcp.Pattern(f.Resource); pattern.Wild() {
		ctx, cancel := context.WithTimeout(ctx, prepareLimit)
		defer cancel()
		if _, err := s.hub.Matches(ctx, f.Server, pattern); fault.Is(err, fault.Invalid) {
			return filter, fault.Field("filter.mcp.resource", "%s", err)
		}
	}
	return filter, nil
}

// Recheck gives up on an event that has waited, if its filter has turned false meanwhile.
func (s *Source) Recheck(ctx context.Context, about source.About) (string, error) {
	f := about.Filter.MCP
	var d detail
	if f == nil || f.Expression == "" || s.hub.Clock.Since(about.Event.At) < fresh || json.Unmarshal(about.Event.Detail, &d) != nil {
		return "", nil
	}
	filter, err := mcp.CompileFilter("", f.Expression)
	if err != nil {
		return "", err
	}
	if content, err := s.hub.Read(ctx, d.Server, d.URI); err == nil {
		if says, err := filter.Says(d.URI, content); err == nil && !says {
			return "the filter is no longer true", nil
		}
	}
	return "", nil
}

// Context is the bare content that the resource had when it fired.
func (*Source) Context(_ context.Context, about source.About) (source.Context, error) {
	var d detail
	if err := json.Unmarshal(about.Event.Detail, &d); err != nil {
		return source.Context{}, err
	}
	if d.Cut {
		return source.Context{Summary: "the first 64 KB of the MCP resource that changed", Text: d.Text + "\n[The rest was cut.]"}, nil
	}
	return source.Context{Summary: "the content of the MCP resource that changed", Text: d.Text}, nil
}

// Whole is Context's text for a reader that must parse it. A resource that was too large to keep is read as it is now.
func (s *Source) Whole(ctx context.Context, about source.About) (string, error) {
	var d detail
	if err := json.Unmarshal(about.Event.Detail, &d); err != nil || !d.Cut {
		return d.Text, err
	}
	content, err := s.hub.Read(ctx, d.Server, d.URI)
	return content.Text, err
}
