package engine

import (
	"context"

	"switchboard/backend/mcp"
	"switchboard/backend/source"
	"switchboard/backend/trigger"
)

// openServers is UNBUILT: sets e.servers and returns the source. e.watcher is there.
func (e *Engine) openServers() source.Source {
	e.servers = &mcp.Hub{}
	return source.Hand{}
}

// closeServers is UNBUILT.
func (*Engine) closeServers() error { return nil }

// describeResource is UNBUILT: sets Mode on a trigger on an MCP resource.
func (*Engine) describeResource(*trigger.Trigger) {}

// serveServers is UNBUILT.
func (*Engine) serveServers(ctx context.Context) error {
	<-ctx.Done()
	return nil
}
