package host_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"switchboard/backend/api"
	"switchboard/backend/engine"
	"switchboard/backend/fault"
	"switchboard/backend/home"
	"switchboard/backend/op"
	"switchboard/backend/testkit/stage"
	"switchboard/backend/transport/httpapi"
	"switchboard/backend/transport/mcpserver"
)

// bearer is a client of `serve --listen` that holds one token.
type bearer struct {
	op.Caller
	base, secret string
}

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.secret)
	return http.DefaultTransport.RoundTrip(r)
}

func (b bearer) send(ctx context.Context, method, name string, in []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, b.base+"/api/"+name, bytes.NewReader(in))
	if err != nil {
		return nil, err
	}
	response, err := b.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &fault.Error{}
	if err := json.NewDecoder(response.Body).Decode(refusal); err != nil {
		return nil, err
	}
	return nil, refusal
}

func (b bearer) Call(ctx context.Context, name string, in []byte) ([]byte, error) {
	body, err := b.send(ctx, http.MethodPost, name, in)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

func (b bearer) transport() mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: b.base + "/mcp", HTTPClient: &http.Client{Transport: b}, MaxRetries: -1}
}

// connect opens an MCP session, whose updates come on the channel.
func connect(t *testing.T, transport mcp.Transport, revision string) (*mcp.ClientSession, <-chan string) {
	t.Helper()
	updates := make(chan string, 1000)
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ResourceUpdatedHandler: func(_ context.Context, r *mcp.ResourceUpdatedNotificationRequest) { updates <- r.Params.URI },
	})
	client.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			if method == acknowledged {
				updates <- acknowledged
			}
			return next(ctx, method, request)
		}
	})
	session, err := client.Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	require.Equal(t, revision, session.InitializeResult().ProtocolVersion)
	return session, updates
}

const acknowledged = "notifications/subscriptions/acknowledged"

var revisions = []string{"2025-11-25", "2026-07-28"}

// tool returns what a tool answers, or as an error what it or the server refuses with.
func tool(ctx context.Context, session *mcp.ClientSession, name, input string) (string, error) {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(input)})
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "", fmt.Errorf("tool error: %s", text)
	}
	return text, nil
}

func toolsOf(t *testing.T, session *mcp.ClientSession) map[string]*mcp.Tool {
	t.Helper()
	tools := map[string]*mcp.Tool{}
	for each, err := range session.Tools(t.Context(), nil) {
		require.NoError(t, err)
		tools[each.Name] = each
	}
	return tools
}

// front is an engine that is never served, behind the real transports.
type front struct {
	*engine.Engine
	inProcess, socket op.Caller
	web               *httptest.Server
}

func openFront(t *testing.T, config string) front {
	t.Helper()
	dir, err := home.At(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(string(dir), "config.yaml"), []byte(config), 0o600))
	e, err := engine.Open(t.Context(), engine.Options{Home: dir, Run: true})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, e.Close()) })
	f := front{Engine: e, inProcess: api.Table.Bind(e)}

	path, err := dir.Socket()
	require.NoError(t, err)
	listener, err := net.Listen("unix", path)
	require.NoError(t, err)
	socket := &httptest.Server{Listener: listener, Config: &http.Server{Handler: httpapi.Handler(f.inProcess)}}
	socket.Start()
	t.Cleanup(socket.Close)
	f.socket, err = httpapi.Dial(t.Context(), path)
	require.NoError(t, err)

	f.web = httptest.NewServer(httpapi.Web{
		Caller: f.inProcess, Tokens: e, UserToken: "user", Pages: fstest.MapFS{}, MCP: mcpserver.HTTP(t.Context(), f.inProcess, httpapi.MaxBody),
	}.Handler())
	t.Cleanup(f.web.Close)
	return f
}

func (f front) token(t *testing.T, name string, grants ...op.Grant) bearer {
	t.Helper()
	made, err := api.CreateToken.Call(stage.User(t.Context()), f.socket, engine.CreateToken{Name: name, Grants: grants})
	require.NoError(t, err)
	return bearer{base: f.web.URL, secret: made.Secret}
}
