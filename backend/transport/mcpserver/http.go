package mcpserver

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/op"
	"switchboard/backend/principal"
)

const (
	// sessionless is the first revision of the protocol that has no sessions. Revisions are dates, and sort as text.
	sessionless = "2026-07-28"
	// forgetAfter ends the session of a client that has left without a word. The SDK does not count an open
	// stream as a sign of life, so it is long.
	forgetAfter = 7 * 24 * time.Hour
)

// HTTP serves MCP to the principal in each request's context, until ctx ends. Each principal has a server of
// its own, so none can use another's session.
func HTTP(ctx context.Context, caller op.Caller, maxBody int64) http.Handler {
	var mu sync.Mutex // guards handlers
	handlers := map[principal.Principal]http.Handler{}
	handlerOf := func(who principal.Principal) http.Handler {
		mu.Lock()
		defer mu.Unlock()
		if handlers[who] == nil {
			server := New(principal.With(ctx, who), caller)
			context.AfterFunc(ctx, func() { hangUp(server) })
			handlers[who] = bothRevisions(server, maxBody)
		}
		return handlers[who]
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handlerOf(principal.From(r.Context())).ServeHTTP(w, r) })
}

// bothRevisions joins the SDK's two handlers: it speaks the newer revisions only without sessions, and the
// older ones need a session to subscribe.
func bothRevisions(server *mcp.Server, maxBody int64) http.Handler {
	same := func(*http.Request) *mcp.Server { return server }
	older := mcp.NewStreamableHTTPHandler(same, &mcp.StreamableHTTPOptions{SessionTimeout: forgetAfter, MaxRequestBodyBytes: maxBody})
	newer := mcp.NewStreamableHTTPHandler(same, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true, MaxRequestBodyBytes: maxBody})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= sessionless {
			newer.ServeHTTP(w, r)
		} else {
			older.ServeHTTP(w, r)
		}
	})
}
