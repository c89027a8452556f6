package mcp

import (
	"context"
	"encoding/json"

	"switchboard/backend/fault"
)

// Hub is UNBUILT.
type Hub struct{}

// Content is what a resource holds or a tool gave back. It is other people's text.
type Content struct {
	MIME string `json:"mime"`
	Text string `json:"text"`
}

// Read reads one resource of a server, by the server's name.
func (*Hub) Read(context.Context, string, string) (Content, error) {
	return Content{}, fault.New(fault.Internal, "UNBUILT")
}

// Call calls a tool of a server. A result that the tool marks as an error is an error.
func (*Hub) Call(context.Context, string, string, json.RawMessage) (Content, error) {
	return Content{}, fault.New(fault.Internal, "UNBUILT")
}
