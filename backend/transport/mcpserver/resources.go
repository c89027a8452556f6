package mcpserver

import (
	"context"
	"net/url"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/op"
)

const (
	scheme      = "switchboard://"
	sessionsURI = scheme + "sessions"
	eventsURI   = scheme + "events"
	jsonType    = "application/json"
)

func sessionURI(id string) string       { return sessionsURI + "/" + id }
func triggerEventsURI(id string) string { return scheme + "triggers/" + id + "/events" }

func addResources(server *mcp.Server, caller op.Caller) {
	handler := func(ctx context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		text, err := read(ctx, caller, request.Params.URI)
		if err != nil {
			return nil, err
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: string(text)}}}, nil
	}
	server.AddResource(&mcp.Resource{URI: sessionsURI, Name: "sessions", Description: "The newest 100 sessions.", MIMEType: jsonType}, handler)
	server.AddResource(&mcp.Resource{URI: eventsURI, Name: "events", Description: "The newest 100 events of all triggers.", MIMEType: jsonType}, handler)
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: sessionURI("{id}"), Name: "session", Description: "One session, with the requests that wait.", MIMEType: jsonType,
	}, handler)
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		URITemplate: triggerEventsURI("{id}"), Name: "trigger-events", Description: "The newest 100 events of one trigger.", MIMEType: jsonType,
	}, handler)
}

// listRecords adds every trigger and the newest sessions. A template reaches older ones.
func listRecords(ctx context.Context, caller op.Caller, list *mcp.ListResourcesResult) error {
	triggers, err := api.JobTriggers.Call(ctx, caller, engine.ListJobTriggers{})
	if err != nil {
		return err
	}
	for _, t := range triggers.Triggers {
		list.Resources = append(list.Resources, &mcp.Resource{URI: triggerEventsURI(t.ID), Name: "events-" + t.ID, Title: "Events of " + t.Name, MIMEType: jsonType})
	}
	sessions, err := api.ListSessions.Call(ctx, caller, engine.ListSessions{})
	for _, s := range sessions.Items {
		list.Resources = append(list.Resources, &mcp.Resource{URI: sessionURI(s.ID), Name: "session-" + s.ID, Title: s.Title, MIMEType: jsonType})
	}
	return err
}

func read(ctx context.Context, caller op.Caller, uri string) (text []byte, err error) {
	var id string
	if parts := strings.Split(strings.TrimPrefix(uri, scheme), "/"); len(parts) > 1 {
		id = parts[1]
	}
	ref, _ := url.PathUnescape(id)
	switch {
	case uri == sessionsURI:
		text, err = api.ListSessions.JSON(ctx, caller, engine.ListSessions{})
	case uri == eventsURI:
		text, err = api.ListEvents.JSON(ctx, caller, engine.ListEvents{})
	case ref != "" && uri == sessionURI(id):
		text, err = api.GetSession.JSON(ctx, caller, engine.Ref{ID: ref})
	case ref != "" && uri == triggerEventsURI(id):
		text, err = api.ListEvents.JSON(ctx, caller, engine.ListEvents{Trigger: ref})
	default:
		return nil, mcp.ResourceNotFoundError(uri)
	}
	if fault.Is(err, fault.NotFound) {
		return nil, mcp.ResourceNotFoundError(uri)
	}
	return text, err
}
