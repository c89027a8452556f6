// Package github owns the conversation with GitHub's API: gh's token, conditional requests, paging
// and rate limits. The token goes to the host's API and nowhere else. Every error is a fault, or the
// context's own once that has ended.
package github

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/cli/go-gh/v2/pkg/auth"
	"github.com/jonboulle/clockwork"
)

const (
	publicHost = "github.com"
	localHost  = "github.localhost"
)

// Options are what a Hub depends on.
type Options struct {
	// Clock times pauses and the budget. Nil means the real one.
	Clock clockwork.Clock
	// Transport carries requests. Nil means the one that gh would use.
	Transport http.RoundTripper
}

// Hub holds one Client for each host, so that everything which uses an account shares its limits.
type Hub struct {
	options Options

	mu      sync.Mutex
	clients map[string]*Client
}

// NewHub makes a Hub. It reads no token and sends nothing.
func NewHub(options Options) *Hub {
	if options.Clock == nil {
		options.Clock = clockwork.NewRealClock()
	}
	return &Hub{options: options, clients: map[string]*Client{}}
}

// Client returns the client for a host, such as "github.com".
func (h *Hub) Client(host string) *Client {
	host = auth.NormalizeHostname(host)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.clients[host] == nil {
		h.clients[host] = &Client{
			host:       host,
			api:        apiRoot(host),
			clock:      h.options.Clock,
			anonymous:  &http.Client{Transport: h.options.Transport},
			background: make(lane, 1),
			urgent:     make(lane, 1),
			signingIn:  make(lane, 1),
			writing:    make(lane, 1),
		}
	}
	return h.clients[host]
}

func apiRoot(host string) *url.URL {
	switch {
	case auth.IsEnterprise(host):
		return &url.URL{Scheme: "https", Host: host, Path: "/api/v3/"}
	case host == localHost:
		return &url.URL{Scheme: "http", Host: "api." + host, Path: "/"}
	}
	return &url.URL{Scheme: "https", Host: "api." + host, Path: "/"}
}

type (
	urgentKey struct{}
	tallyKey  struct{}
)

// Urgent marks requests that a start or a person waits for. They never queue behind polls.
func Urgent(ctx context.Context) context.Context {
	return context.WithValue(ctx, urgentKey{}, true)
}

// IsUrgent reports whether a start or a person waits for the requests.
func IsUrgent(ctx context.Context) bool { return ctx.Value(urgentKey{}) != nil }

// Tally returns a context whose requests add to counted whenever an answer uses up quota.
func Tally(ctx context.Context) (_ context.Context, counted *atomic.Int64) {
	counted = new(atomic.Int64)
	return context.WithValue(ctx, tallyKey{}, counted), counted
}

// lane is a lock that one can stop waiting for, and that is handed on in order of arrival.
type lane chan struct{}

func (l lane) enter(ctx context.Context) error {
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lane) leave() { <-l }
