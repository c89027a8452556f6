package mcp

import (
	"context"
	"os"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
)

const asServer = "RUN_AS_MCP_SERVER"

// TestMain lets the test program be an SDK server on stdio, whose tool push reports a change and whose tool die exits.
func TestMain(m *testing.M) {
	revision := os.Getenv(asServer)
	if revision == "" {
		os.Exit(m.Run())
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, &sdk.ServerOptions{
		SupportedProtocolVersions: []string{revision},
		SubscribeHandler:          func(context.Context, *sdk.SubscribeRequest) error { return nil },
		UnsubscribeHandler:        func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
	})
	for _, uri := range []string{"test://1", "test://2"} {
		server.AddResource(&sdk.Resource{URI: uri, Name: uri}, nil)
	}
	sdk.AddTool(server, &sdk.Tool{Name: "push"}, func(ctx context.Context, _ *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
		return nil, nil, server.ResourceUpdated(ctx, &sdk.ResourceUpdatedNotificationParams{URI: "test://2"})
	})
	sdk.AddTool(server, &sdk.Tool{Name: "die"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
		os.Exit(3)
		return nil, nil, nil
	})
	_ = server.Run(context.Background(), &sdk.StdioTransport{})
}

func TestAnSDKProgramOnEachRevisionDiesInACallAndIsSubscribedToAgain(t *testing.T) {
	t.Parallel()
	self, err := os.Executable()
	require.NoError(t, err)
	for _, revision := range []string{"2025-11-25", stateless} {
		h := try(t, Definition{Command: []string{self}, Env: []Variable{{Name: asServer, Value: revision}}})
		for range 2 {
			require.Equal(t, News{URIs: []string{"test://1", "test://2"}, Dirty: []string{"test://1", "test://2"}, Pushed: true}, h.take("test://*"))
			require.Equal(t, revision, h.Status(h.server).Protocol)
			h.call("push", "")
			h.awaitWake()
			require.Equal(t, []string{"test://2"}, h.take("test://*").Dirty)
			_, err := h.Call(t.Context(), "s", "die", nil)
			require.ErrorContains(t, err, "exit status 3")
			h.awaitWake()
		}
	}
}
