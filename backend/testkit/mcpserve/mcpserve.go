// Package mcpserve is an MCP server on the official SDK, for tests and the bench. It listens on loopback, holds the
// resources that it is given, and has the tools echo, set and fail.
package mcpserve

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Options say what kind of server it is. The zero value speaks 2025-11-25 and pushes.
type Options struct {
	// Stateless makes it speak 2026-07-28.
	Stateless bool
	// NoPush makes it offer no subscriptions, and RefusePush makes it offer them and refuse each.
	NoPush, RefusePush bool
	// JSON makes it answer with plain JSON instead of a stream.
	JSON bool
	// Wrap, if set, stands in front of it.
	Wrap func(http.Handler) http.Handler
}

// Call is a call of a tool, with its arguments as JSON.
type Call struct{ Tool, Arguments string }

// Server is a running server.
type Server struct {
	// URL stays the same over a Restart.
	URL string

	options Options
	address string

	mu       sync.Mutex
	mcp      *mcp.Server
	http     *http.Server
	texts    map[string]string
	hanging  map[string]bool
	requests map[string]int
	calls    []Call
	streams  []context.CancelFunc
}

// New starts a server, which the caller must Kill.
func New(options Options) (*Server, error) {
	s := &Server{options: options, address: "127.0.0.1:0", texts: map[string]string{}, hanging: map[string]bool{}, requests: map[string]int{}}
	err := s.Restart()
	s.URL = "http://" + s.address + "/mcp"
	return s, err
}

// Start starts a server that ends with the test.
func Start(tb testing.TB, options Options) *Server {
	tb.Helper()
	s, err := New(options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Kill)
	return s
}

// Kill cuts every connection and stops listening. The resources stay, and can still be set.
func (s *Server) Kill() {
	s.mu.Lock()
	web, server := s.http, s.mcp
	s.mu.Unlock()
	if web != nil {
		_ = web.Close()
		for session := range server.Sessions() {
			go func() { _ = session.Close() }()
		}
	}
}

// Restart comes back at the same address, knowing no session and no subscription.
func (s *Server) Restart() error {
	s.Kill()
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return err
	}
	server := s.build()
	inner := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: s.options.Stateless, JSONResponse: s.options.JSON})
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			s.mu.Lock()
			s.streams = append(s.streams, cancel)
			s.mu.Unlock()
			r = r.WithContext(ctx)
		}
		inner.ServeHTTP(w, r)
	})
	if s.options.Wrap != nil {
		handler = s.options.Wrap(handler)
	}
	web := &http.Server{Handler: handler}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.address, s.mcp, s.http = listener.Addr().String(), server, web
	for uri := range s.texts {
		s.list(uri)
	}
	go func() { _ = web.Serve(listener) }()
	return nil
}

func (s *Server) build() *mcp.Server {
	options := &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Resources: &mcp.ResourceCapabilities{Subscribe: !s.options.NoPush, ListChanged: !s.options.NoPush}},
		// A client that believes this misses changes.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.TTLMs = 3_600_000 },
	}
	if !s.options.NoPush {
		options.UnsubscribeHandler = func(context.Context, *mcp.UnsubscribeRequest) error { return nil }
		options.SubscribeHandler = func(context.Context, *mcp.SubscribeRequest) error {
			if s.options.RefusePush {
				return errors.New("no subscriptions today")
			}
			return nil
		}
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "mcpserve", Version: "1"}, options)
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			key := method
			s.mu.Lock()
			switch params := req.GetParams().(type) {
			case *mcp.CallToolParamsRaw:
				s.calls = append(s.calls, Call{params.Name, string(params.Arguments)})
			case *mcp.ReadResourceParams:
				key = params.URI
				s.requests[key]++
			}
			s.requests[method]++
			hangs := s.hanging[method] || s.hanging[key]
			s.mu.Unlock()
			if hangs {
				<-ctx.Done()
				return nil, ctx.Err()
			}
			return next(ctx, method, req)
		}
	})
	type input struct {
		URI  string `json:"uri,omitempty"`
		Text string `json:"text,omitempty"`
	}
	for name, do := range map[string]func(input) error{
		"echo": func(input) error { return nil },
		"set":  func(in input) error { s.Set(in.URI, in.Text); return nil },
		"fail": func(in input) error { return errors.New(in.Text) },
	} {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: "The " + name + " tool"}, func(_ context.Context, _ *mcp.CallToolRequest, in input) (*mcp.CallToolResult, any, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: in.Text}}}, nil, do(in)
		})
	}
	return server
}

// list needs mu.
func (s *Server) list(uri string) {
	s.mcp.AddResource(&mcp.Resource{URI: uri, Name: uri, MIMEType: "application/json"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, Text: s.texts[uri]}}}, nil
	})
}

// Set gives a resource its text, adding it if it is new, and pushes the change.
func (s *Server) Set(uri, text string) {
	s.SetQuietly(uri, text)
	s.Push(uri)
}

// SetQuietly is Set without the push.
func (s *Server) SetQuietly(uri, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, known := s.texts[uri]; !known {
		s.list(uri)
	}
	s.texts[uri] = text
}

// Push tells a resource's subscribers that it was updated.
func (s *Server) Push(uri string) {
	_ = s.SDK().ResourceUpdated(context.Background(), &mcp.ResourceUpdatedNotificationParams{URI: uri})
}

// Remove takes a resource away.
func (s *Server) Remove(uri string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.texts, uri)
	s.mcp.RemoveResources(uri)
}

// SDK is the SDK's server since the last Restart.
func (s *Server) SDK() *mcp.Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mcp
}

// Hang says whether requests get no answer: those of a method, or the reads of an address.
func (s *Server) Hang(methodOrURI string, hangs bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hanging[methodOrURI] = hangs
}

// DropStreams ends the streams that updates go out on, as a proxy might, and nothing else.
func (s *Server) DropStreams() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cancel := range s.streams {
		cancel()
	}
	s.streams = nil
}

// Requests counts the requests of a method, or the reads of an address.
func (s *Server) Requests(methodOrURI string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[methodOrURI]
}

// Calls lists the calls of its tools, oldest first.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}
