package mcp

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/fault"
	"switchboard/backend/version"
)

const (
	// connectLimit leaves time for a program that npx or uvx has to fetch.
	connectLimit = 45 * time.Second
	answerLimit  = 15 * time.Second
	// pulse is how often a connection is asked for a sign of life, or let go if nothing has used it since the last time.
	pulse = time.Minute
	// stateless is the first revision that has no sessions and no ping, and that subscribes by a stream.
	stateless = "2026-07-28"
	// longestSaying bounds what a server's own words add to an error.
	longestSaying = 300
	// codeNoResource is how the revisions before stateless say that there is no such resource.
	codeNoResource = -32002
)

// conn is one connection, from the first attempt to its end.
type conn struct {
	hub    *Hub
	link   *link
	server Server
	// ctx ends with the connection, and its cause is a fault.
	ctx    context.Context //nolint:containedctx // it is the connection's life
	cancel context.CancelCauseFunc
	// ready is closed once session is set, and gone once nothing of the connection is left.
	ready, gone chan struct{}
	used        atomic.Bool
	calls       atomic.Int32
	subscriptions

	// The hub's mu guards these.
	session   *sdk.ClientSession
	since     time.Time
	listeners map[string]*Listener
	// deaf is true if the server has refused the stream that its updates would come on.
	deaf bool
}

// connect needs mu.
func (h *Hub) connect(l *link, s Server) *conn {
	c := &conn{hub: h, link: l, server: s, ready: make(chan struct{}), gone: make(chan struct{}), listeners: map[string]*Listener{}}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	var previous chan struct{}
	if l.conn != nil && s.URL == "" {
		previous = l.conn.gone
	}
	l.conn = c
	h.running.Go(func() {
		defer close(c.gone)
		if previous != nil {
			// Two of a program at once could fight over its files.
			<-previous
		}
		c.run()
	})
	h.Changed()
	return c
}

func (c *conn) serves(s Server) bool {
	return s.ID == c.server.ID && s.Approved && s.SignedIn == c.server.SignedIn && s.Digest() == c.server.Digest()
}

func (c *conn) run() {
	d, err := c.server.resolve(c.ctx, &c.link.hide)
	if err != nil {
		c.end(err)
		return
	}
	dial := c.dialProgram
	if d.URL != "" {
		dial = c.dialWeb
	}
	transport, release, err := dial(d)
	if err != nil {
		c.end(err)
		return
	}
	defer release()
	slow := c.hub.Clock.AfterFunc(connectLimit, func() { c.end(c.silent(connectLimit)) })
	client := sdk.NewClient(&sdk.Implementation{Name: "switchboard", Version: version.Version}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}})
	client.AddSendingMiddleware(c.sending)
	client.AddReceivingMiddleware(c.receiving)
	session, err := client.Connect(c.ctx, transport, nil)
	if slow.Stop(); err != nil {
		c.lose(err)
		return
	}
	defer session.Close()
	beat := c.hub.Clock.NewTicker(pulse)
	defer beat.Stop()
	c.hub.mu.Lock()
	if c.session, c.since = session, c.hub.now(); c.ctx.Err() == nil {
		c.link.failure = nil
	}
	c.hub.mu.Unlock()
	close(c.ready)
	c.hub.Changed()
	c.hub.running.Go(func() { c.lose(session.Wait()) })
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-beat.Chan():
			c.checkPulse()
		}
	}
}

func (c *conn) checkPulse() {
	// A server that is at work on a tool may have no time to answer. The call has its own limit.
	if c.calls.Load() > 0 {
		return
	}
	c.hub.mu.Lock()
	if !c.used.Swap(false) {
		if c.dropPreviews(0, nil); len(c.listeners) == 0 {
			c.endLocked(errLetGo)
		}
	}
	c.hub.mu.Unlock()
	ctx, done := c.within(c.ctx, answerLimit)
	defer done()
	var err error
	if c.isStateless() {
		_, err = c.session.Discover(ctx, nil)
	} else {
		err = c.session.Ping(ctx, nil)
	}
	if err != nil && code(err) != jsonrpc.CodeMethodNotFound {
		c.end(c.explain(ctx, err))
	}
}

func (c *conn) isStateless() bool { return c.session.InitializeResult().ProtocolVersion >= stateless }

func (c *conn) end(cause error) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	c.endLocked(cause)
}

// endLocked ends the connection, if it has not ended. Its listeners are woken, and come back through the next one.
func (c *conn) endLocked(cause error) {
	if c.ctx.Err() != nil {
		return
	}
	c.cancel(cause)
	if l, now := c.link, c.hub.now(); !errors.Is(cause, errLetGo) {
		if c.session != nil && now.Sub(c.since) >= steady {
			l.failures = 0
		}
		l.failure, l.retryAt = cause, now.Add(min(firstPause<<min(l.failures, 10), longestPause))
		l.failures++
	}
	for _, l := range c.listeners {
		// A preview that had just made the program crash would do so again, without a pause.
		if !l.previews() {
			l.wake()
		}
	}
	clear(c.listeners)
	c.hub.Changed()
}

// lose ends a connection that the SDK has found broken. A program's exit says more, so it gets a moment to come first.
func (c *conn) lose(err error) {
	if c.server.URL == "" && code(err) == 0 {
		select {
		case <-c.ctx.Done():
		case <-time.After(3 * time.Second):
		}
	}
	if err == nil {
		err = errors.New("it closed the connection")
	}
	c.end(fault.New(fault.Unavailable, "The connection to %s failed: %s. Check its command or address.", c.server.Name, c.saying(err.Error())))
}

func (c *conn) silent(limit time.Duration) error {
	return silentError{fault.New(fault.Unavailable, "%s did not answer within %.0f seconds. Check that it works, or reconnect it.", c.server.Name, limit.Seconds())}
}

type silentError struct{ error }

func (e silentError) Unwrap() error { return e.error }

// IsSilence reports whether an error is that of a server which did not answer in time.
func IsSilence(err error) bool { return errors.As(err, new(silentError)) }

type abortKey struct{}

// within returns a request's context, which also ends with the connection and at a limit.
func (c *conn) within(ctx context.Context, limit time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	timer := c.hub.Clock.AfterFunc(limit, func() { cancel(c.silent(limit)) })
	unlink := context.AfterFunc(c.ctx, func() { cancel(context.Cause(c.ctx)) })
	return context.WithValue(ctx, abortKey{}, cancel), func() {
		timer.Stop()
		unlink()
		cancel(nil)
	}
}

// ask makes one request. Its error is a fault, unless ctx has ended.
func ask[T any](ctx context.Context, c *conn, limit time.Duration, request func(context.Context) (T, error)) (T, error) {
	defer c.used.Store(true)
	c.used.Store(true)
	ctx, done := c.within(ctx, limit)
	defer done()
	result, err := request(ctx)
	if err != nil {
		err = c.explain(ctx, err)
	}
	return result, err
}

func (c *conn) explain(ctx context.Context, err error) error {
	if own, ok := errors.AsType[*fault.Error](err); ok && ctx.Err() == nil {
		return own
	}
	wire, answered := errors.AsType[*jsonrpc.Error](err)
	switch {
	case c.ctx.Err() != nil:
		return context.Cause(c.ctx)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !answered && c.server.URL == "" && !strings.Contains(err.Error(), "unmarshal"):
		c.lose(err)
		return context.Cause(c.ctx)
	case code(err) == codeTooLarge:
		return c.tooLarge()
	case code(err) == codeNoResource || code(err) == jsonrpc.CodeInvalidParams:
		return fault.New(fault.NotFound, "%s answered: %s. Check what is asked of it.", c.server.Name, c.saying(wire.Message))
	}
	return fault.New(fault.Unavailable, "%s failed: %s. Check that it works, or reconnect it.", c.server.Name, c.saying(err.Error()))
}

func (c *conn) tooLarge() error {
	return fault.New(fault.Invalid, "What %s sent is larger than the limit of 5 MB. Ask it for something smaller.", c.server.Name)
}

func code(err error) int64 {
	if wire, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return wire.Code
	}
	return 0
}

// saying makes a server's own words fit for a part of a sentence.
func (c *conn) saying(text string) string {
	text = c.link.hide.in(text)
	if len(text) > longestSaying {
		text = strings.ToValidUTF8(text[:longestSaying], "") + "…"
	}
	return strings.TrimRight(strings.Join(strings.Fields(text), " "), ".")
}

func (c *conn) sending(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		switch params := req.GetParams().(type) {
		case *sdk.SubscriptionsListenParams:
			return c.carry(params, func() (sdk.Result, error) { return next(ctx, method, req) })
		case *sdk.DiscoverParams:
			// Some older servers ignore what they do not know. The SDK tries their handshake only after an error.
			var done func()
			ctx, done = c.within(ctx, answerLimit)
			defer done()
		}
		result, err := next(ctx, method, req)
		// The SDK would answer from its cache for as long as the server allows, and so hide a change.
		switch r := result.(type) {
		case *sdk.ReadResourceResult:
			r.TTLMs = 0
		case *sdk.ListResourcesResult:
			r.TTLMs = 0
		case *sdk.ListResourceTemplatesResult:
			r.TTLMs = 0
		}
		return result, err
	}
}

func (c *conn) receiving(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		switch params := req.GetParams().(type) {
		case *sdk.ResourceUpdatedNotificationParams:
			if params != nil {
				c.tell(func(l *Listener) bool { return l.updated(params.URI) })
			}
		case *sdk.SubscriptionsAcknowledgedParams:
			if params != nil {
				c.acknowledged(params.Notifications)
			}
		}
		if method == "notifications/resources/list_changed" {
			c.tell((*Listener).listChanged)
		}
		return next(ctx, method, req)
	}
}
