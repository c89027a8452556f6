package mcp

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/fault"
)

// subscriptions are those of a connection.
type subscriptions struct {
	changing sync.Mutex // held while any of them changes, and guards holders and streams
	// holders counts the listeners of each address, on the revisions that subscribe to one at a time.
	holders map[string]int
	streams int
	// opening is the stream that waits for its acknowledgement, which does not say whose it is.
	opening atomic.Pointer[stream]
}

// subscription is one listener's.
type subscription struct {
	held           []string // sorted
	stream         *stream
	tried, dropped bool
}

// stream is one subscriptions/listen request. The SDK opens one for each address, which is a socket each over HTTP.
// So it is asked for key, and carry puts all the real addresses in the request.
type stream struct {
	key    string
	wanted sdk.NotificationSubscriptions
	agreed chan sdk.NotificationSubscriptions
	ended  chan struct{}
	// relied is true while its end would lose updates.
	relied atomic.Bool
}

func (c *conn) offers() sdk.ResourceCapabilities {
	if all := c.session.InitializeResult().Capabilities; all != nil && all.Resources != nil {
		return *all.Resources
	}
	return sdk.ResourceCapabilities{}
}

// subscribe makes s a subscription to exactly uris, and to the list if asked. It reports whether the server agreed to each of uris.
func (c *conn) subscribe(ctx context.Context, s *subscription, uris []string, list bool) bool {
	c.changing.Lock()
	defer c.changing.Unlock()
	offers := c.offers()
	if s.tried = true; !offers.Subscribe {
		uris = nil
	}
	if c.isStateless() {
		return c.reopen(ctx, s, sdk.NotificationSubscriptions{ResourceSubscriptions: uris, ResourcesListChanged: list && offers.ListChanged}) && offers.Subscribe
	}
	return c.subscribeEach(ctx, s, uris) && offers.Subscribe
}

func (c *conn) subscribeEach(ctx context.Context, s *subscription, uris []string) bool {
	if c.holders == nil {
		c.holders = map[string]int{}
	}
	silent := false
	send := func(request func(context.Context) error) bool {
		if silent {
			return false
		}
		_, err := ask(ctx, c, answerLimit, func(ctx context.Context) (struct{}, error) { return struct{}{}, request(ctx) })
		silent = IsSilence(err) || ctx.Err() != nil || c.ctx.Err() != nil
		return err == nil
	}
	var held []string
	for _, uri := range uris {
		if c.holders[uri] > 0 || send(func(ctx context.Context) error { return c.session.Subscribe(ctx, &sdk.SubscribeParams{URI: uri}) }) {
			c.holders[uri]++
			held = append(held, uri)
		}
	}
	for _, uri := range s.held {
		if c.holders[uri]--; c.holders[uri] == 0 {
			delete(c.holders, uri)
			send(func(ctx context.Context) error { return c.session.Unsubscribe(ctx, &sdk.UnsubscribeParams{URI: uri}) })
		}
	}
	s.held = held
	return len(held) == len(uris)
}

// reopen opens the new stream before it closes the old one, so that no update falls between them.
func (c *conn) reopen(ctx context.Context, s *subscription, wanted sdk.NotificationSubscriptions) bool {
	defer c.closeStream(ctx, s.stream)
	if s.stream = nil; len(wanted.ResourceSubscriptions) == 0 && !wanted.ResourcesListChanged {
		return true
	}
	c.streams++
	next := &stream{key: strconv.Itoa(c.streams), wanted: wanted, agreed: make(chan sdk.NotificationSubscriptions, 1), ended: make(chan struct{})}
	c.opening.Store(next)
	defer c.opening.Store(nil)
	ctx, done := c.within(ctx, answerLimit)
	defer done()
	var agreed sdk.NotificationSubscriptions
	// Subscribe returns before the server has answered, and so also when it refuses.
	if c.session.Subscribe(ctx, &sdk.SubscribeParams{URI: next.key}) == nil {
		select {
		case agreed = <-next.agreed:
		case <-next.ended:
		case <-ctx.Done():
		}
	}
	next.relied.Store(len(agreed.ResourceSubscriptions) > 0 || agreed.ResourcesListChanged)
	select {
	case <-next.ended:
	default:
		if next.relied.Load() {
			s.stream = next
			return !slices.ContainsFunc(wanted.ResourceSubscriptions, func(uri string) bool { return !slices.Contains(agreed.ResourceSubscriptions, uri) })
		}
	}
	c.closeStream(ctx, next)
	return false
}

func (c *conn) closeStream(ctx context.Context, s *stream) {
	if s != nil {
		s.relied.Store(false)
		_ = c.session.Unsubscribe(ctx, &sdk.UnsubscribeParams{URI: s.key})
	}
}

// carry sends a stream's request and lasts as long as the stream does. Nothing else shows that one has dropped.
func (c *conn) carry(params *sdk.SubscriptionsListenParams, send func() (sdk.Result, error)) (sdk.Result, error) {
	s := c.opening.Load()
	if s == nil || !slices.Equal(params.Notifications.ResourceSubscriptions, []string{s.key}) {
		return nil, context.Canceled
	}
	params.Notifications = &s.wanted
	result, err := send()
	if close(s.ended); s.relied.Load() {
		c.end(fault.New(fault.Unavailable, "%s stopped sending its updates. Switchboard connects again.", c.server.Name))
	}
	return result, err
}

func (c *conn) acknowledged(agreed sdk.NotificationSubscriptions) {
	if s := c.opening.Load(); s != nil {
		select {
		case s.agreed <- agreed:
		default:
		}
	}
}
