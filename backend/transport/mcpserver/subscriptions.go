package mcpserver

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/fault"
	"switchboard/backend/feed"
	"switchboard/backend/op"
)

const (
	mostSubscriptions = 500
	// redial is how often a subscriber looks for an engine while there is none.
	redial = 500 * time.Millisecond
)

// subscriptions tells subscribers when what they would read has changed. It follows the feed only while there are any.
type subscriptions struct {
	life   context.Context //nolint:containedctx // it lasts exactly as long as the server
	caller op.Caller
	server *mcp.Server

	mu sync.Mutex // held while resources are read, so that no digest is replaced by an older one
	// holders counts each client's subscriptions by address: a client can listen to one more than once.
	holders map[*mcp.ServerSession]map[string]int
	digests map[string][sha256.Size]byte
	stop    context.CancelFunc
}

func (s *subscriptions) add(ctx context.Context, request *mcp.SubscribeRequest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	uri, client := request.Params.URI, request.Session
	text, err := read(ctx, s.caller, uri)
	if err != nil {
		return err
	}
	if s.stop == nil {
		s.holders, s.digests = map[*mcp.ServerSession]map[string]int{}, map[string][sha256.Size]byte{}
		ctx, stop := context.WithCancel(s.life)
		s.stop = stop
		go s.follow(ctx)
	}
	if _, known := s.digests[uri]; !known {
		if len(s.digests) == mostSubscriptions {
			return fault.New(fault.Invalid, "At most %d resources can be subscribed to. Subscribe to %s instead.", mostSubscriptions, sessionsURI)
		}
		s.digests[uri] = sha256.Sum256(text)
	}
	if s.holders[client] == nil {
		s.holders[client] = map[string]int{}
		// The SDK does not unsubscribe a client that hangs up.
		go func() {
			_ = client.Wait()
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.holders, client)
			s.prune()
		}()
	}
	s.holders[client][uri]++
	return nil
}

func (s *subscriptions) remove(_ context.Context, request *mcp.UnsubscribeRequest) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if held := s.holders[request.Session]; held[request.Params.URI] > 0 {
		held[request.Params.URI]--
	}
	s.prune()
	return nil
}

func (s *subscriptions) prune() {
	for uri := range s.digests {
		wanted := false
		for _, held := range s.holders {
			wanted = wanted || held[uri] > 0
		}
		if !wanted {
			delete(s.digests, uri)
		}
	}
	if len(s.digests) == 0 && s.stop != nil {
		s.stop()
		s.stop = nil
	}
}

// follow outlasts engines. Each one's first batch is a reset, which finds what changed in between.
func (s *subscriptions) follow(ctx context.Context) {
	for {
		err := s.caller.Watch(ctx, func(batch feed.Batch) error {
			if op.Touches(batch, feed.Sessions, feed.Events, feed.Triggers) {
				for _, uri := range s.changed(ctx) {
					_ = s.server.ResourceUpdated(ctx, &mcp.ResourceUpdatedNotificationParams{URI: uri})
				}
			}
			return nil
		})
		if fault.Is(err, fault.Forbidden) {
			hangUp(s.server)
		}
		select {
		case <-time.After(redial):
		case <-ctx.Done():
			return
		}
	}
}

// hangUp ends every client's session, which is the only way to tell it that its subscriptions are over.
func hangUp(server *mcp.Server) {
	for client := range server.Sessions() {
		_ = client.Close()
	}
}

// changed counts a resource that can no longer be read as changed, once.
func (s *subscriptions) changed(ctx context.Context) (uris []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for uri, was := range s.digests {
		text, err := read(ctx, s.caller, uri)
		if ctx.Err() != nil || fault.Is(err, fault.NoEngine) {
			break
		}
		if now := sha256.Sum256(text); now != was {
			s.digests[uri], uris = now, append(uris, uri)
		}
	}
	return uris
}
