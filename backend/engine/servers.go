package engine

import (
	"context"
	"slices"
	"strings"

	"switchboard/backend/feed"
	"switchboard/backend/mcp"
	"switchboard/backend/source"
	"switchboard/backend/source/resource"
	"switchboard/backend/trigger"
)

// openServers returns the source that listens to MCP servers.
func (e *Engine) openServers() source.Source {
	// A connection's state is announced as a check. Under feed.Servers it would make a preview that fails try for ever.
	announce := func(topic feed.Topic) { e.store.Feed.Publish(feed.Change{Topic: topic}) }
	e.servers = &mcp.Hub{
		Clock: e.clock, Find: e.store.ServerNamed, Changed: func() { announce(feed.Checks) },
		Wake: func(listener string) {
			if listener == mcp.Previewer {
				announce(feed.Servers)
			} else {
				e.watcher.LookNow(source.KindMCP, listener)
			}
		},
	}
	e.watcher.Woke = func() {
		e.servers.Drop()
		announce(feed.Servers)
	}
	return resource.New(e.servers)
}

func (e *Engine) resources() *resource.Source {
	s, _ := e.sources[source.KindMCP].(*resource.Source)
	return s
}

// describeResource says how a trigger on an MCP resource hears of changes.
func (e *Engine) describeResource(t *trigger.Trigger) {
	if !t.Paused {
		t.Mode = e.resources().Mode(t.ID)
	}
}

// serveServers lets go of what no trigger listens to any more, and has the triggers try again when a server has changed.
func (e *Engine) serveServers(ctx context.Context) error {
	changes := e.store.Feed.Subscribe(feed.Servers, feed.Triggers)
	defer changes.Close()
	for {
		batch, err := changes.Next(ctx)
		if err != nil {
			return err
		}
		triggers, err := e.store.ServerListeners()
		if err != nil {
			return err
		}
		listening := map[string]string{}
		for _, t := range triggers {
			if !t.Paused {
				listening[t.ID] = t.Server
			}
		}
		e.servers.Keep(listening)
		e.resources().Keep(listening)
		if slices.ContainsFunc(batch.Changes, func(c feed.Change) bool { return c.Topic == feed.Servers }) {
			for id := range listening {
				e.watcher.LookNow(source.KindMCP, id)
			}
		}
	}
}

// OnServer names a server.
type OnServer struct {
	Server string `json:"server"`
}

// ServerResources lists a server's resources and templates.
func (e *Engine) ServerResources(ctx context.Context, in OnServer) ([]mcp.Resource, error) {
	return e.servers.Resources(ctx, in.Server)
}

// ServerTools lists a server's tools.
func (e *Engine) ServerTools(ctx context.Context, in OnServer) ([]mcp.Tool, error) {
	return e.servers.Tools(ctx, in.Server)
}

// CallTool names a tool, and gives its arguments as the text of a JSON object.
type CallTool struct {
	Server    string `json:"server"`
	Tool      string `json:"tool"`
	Arguments string `json:"arguments,omitzero"`
}

// CallTool calls a server's tool.
func (e *Engine) CallTool(ctx context.Context, in CallTool) (mcp.Content, error) {
	return e.servers.Call(ctx, in.Server, in.Tool, []byte(in.Arguments))
}

// PreviewResource asks what a resource holds now.
type PreviewResource struct {
	Server string `json:"server"`
	// Resource is an address or a pattern, and URI the match to show, if not the first.
	Resource   string `json:"resource"`
	URI        string `json:"uri,omitzero"`
	Expression string `json:"expression,omitzero"`
}

// ResourcePreview is what a resource holds, and what a filter says of it.
type ResourcePreview struct {
	// Matches are the addresses that the pattern matches. URI is the one that is shown, or empty if there is none.
	Matches []string `json:"matches"`
	URI     string   `json:"uri"`
	mcp.Content
	// Pushed is true if the server reports its changes.
	Pushed bool `json:"pushed"`
	// Unreadable says why there is no content.
	Unreadable string `json:"unreadable"`
	// Says is absent without a filter, and when Unknown says why it has no answer.
	Says    *bool  `json:"says,omitzero"`
	Unknown string `json:"unknown"`
}

// PreviewResource reads a resource and tries a filter on it. For a while afterwards its changes are announced.
func (e *Engine) PreviewResource(ctx context.Context, in PreviewResource) (out ResourcePreview, err error) {
	pattern, err := mcp.ParsePattern("resource", in.Resource)
	if err != nil {
		return out, err
	}
	if out.Matches, err = e.servers.Matches(ctx, in.Server, pattern); err != nil {
		return out, err
	}
	if len(out.Matches) > 0 {
		out.URI = out.Matches[max(slices.Index(out.Matches, in.URI), 0)]
		if out.Content, out.Pushed, err = e.servers.Preview(ctx, in.Server, out.URI); err != nil {
			out.Unreadable = err.Error()
		}
	}
	if strings.TrimSpace(in.Expression) == "" {
		return out, nil
	}
	filter, err := mcp.CompileFilter("expression", in.Expression)
	if err == nil && out.URI != "" && out.Unreadable == "" {
		var says bool
		if says, err = filter.Says(out.URI, out.Content); err == nil {
			out.Says = &says
		}
	}
	if err != nil {
		out.Unknown = err.Error()
	}
	return out, nil
}
