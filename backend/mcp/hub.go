package mcp

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"switchboard/backend/fault"
)

const (
	firstPause, longestPause = time.Second, time.Minute
	// steady is how long a connection must have lasted for the pauses to begin afresh.
	steady = 30 * time.Second
)

// Hub holds the connections. It does nothing until it is asked for a server.
type Hub struct {
	// Dial opens the connections to servers on the web. Nil means the network.
	Dial  func(ctx context.Context, network, address string) (net.Conn, error)
	Clock clockwork.Clock
	// Find returns a server's record by its name.
	Find func(name string) (Server, error)
	// Changed is called when a Status may have changed, and Wake when a listener has news. Neither may block.
	Changed func()
	Wake    func(listener string)

	mu      sync.Mutex // guards these, every link, and what a conn and a Listener say that it guards
	links   map[string]*link
	closed  bool
	running sync.WaitGroup
}

// link is what is remembered of a server from one connection to the next.
type link struct {
	// conn is the newest connection, which may have ended.
	conn     *conn
	failure  error
	failures int
	retryAt  time.Time
	signIn   *signIn

	hide   hider
	stderr tail
}

// errLetGo ends a connection that has not failed.
var errLetGo = &fault.Error{Kind: fault.Unavailable, Message: "The connection to the server was closed meanwhile. Try again."}

// link needs mu.
func (h *Hub) link(id string) *link {
	if h.links == nil {
		h.links = map[string]*link{}
	}
	if h.links[id] == nil {
		h.links[id] = &link{stderr: tail{clock: h.Clock, changed: h.Changed}}
	}
	return h.links[id]
}

// live needs mu.
func (l *link) live() *conn {
	if l.conn == nil || l.conn.ctx.Err() != nil {
		return nil
	}
	return l.conn
}

func (h *Hub) approved(name string) (Server, error) {
	s, err := h.Find(name)
	if err == nil && !s.Approved {
		err = fault.New(fault.NeedsUser, "The server %s has not been approved. Check it in Settings, or run `switchboard server approve %s`.", s.Name, s.Name)
	}
	return s, err
}

// open returns a server's connection, which it makes if there is none. A patient caller does not cut short the pause
// after a failure, and gets that failure instead.
func (h *Hub) open(ctx context.Context, name string, patient bool) (*conn, error) {
	s, err := h.approved(name)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	l := h.link(s.ID)
	c := l.live()
	switch {
	case h.closed:
		err = errLetGo
	case c != nil && !c.serves(s):
		c.endLocked(errLetGo)
		c = h.connect(l, s)
	case c != nil:
	case patient && h.now().Before(l.retryAt):
		err = l.failure
	default:
		c = h.connect(l, s)
	}
	h.mu.Unlock()
	if err != nil {
		return nil, err
	}
	select {
	case <-c.ready:
		return c, nil
	case <-c.ctx.Done():
		return nil, context.Cause(c.ctx)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// now is wall time, which goes on while the computer sleeps.
func (h *Hub) now() time.Time { return h.Clock.Now().Round(0) }

// RetryAt says when the pause after a server's last failure ends.
func (h *Hub) RetryAt(name string) time.Time {
	s, err := h.approved(name)
	if err != nil {
		return h.now().Add(longestPause)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if l := h.link(s.ID); l.live() == nil {
		return l.retryAt
	}
	return h.now().Add(longestPause)
}

// Status says how a server's connection stands.
func (h *Hub) Status(s Server) Status {
	h.mu.Lock()
	defer h.mu.Unlock()
	l := h.link(s.ID)
	status, c := Status{State: Idle, Stderr: l.hide.in(l.stderr.String())}, l.live()
	if l.failure != nil {
		status.Problem = l.failure.Error()
	}
	switch {
	case !s.Approved:
		status.State, status.Problem = Unapproved, ""
	case c != nil && c.session != nil:
		status.State, status.Mode, status.Protocol = Connected, c.mode(), c.session.InitializeResult().ProtocolVersion
	case c != nil:
		status.State = Connecting
	case errors.As(l.failure, new(signedOutError)):
		status.State = NeedsSignIn
	case l.failure != nil:
		status.State = Failed
	}
	return status
}

// Connect makes sure that there is a connection.
func (h *Hub) Connect(ctx context.Context, name string) error {
	_, err := h.open(ctx, name, false)
	return err
}

// Drop ends the connections of the servers with these ids, or of all, and forgets their failures.
func (h *Hub) Drop(ids ...string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, l := range h.links {
		if len(ids) > 0 && !slices.Contains(ids, id) {
			continue
		}
		if c := l.live(); c != nil {
			c.endLocked(errLetGo)
		}
		l.failure, l.failures, l.retryAt = nil, 0, time.Time{}
	}
	h.Changed()
}

// Keep ends each connection whose server has changed or gone, and drops each listener that is not in listeners,
// which gives the name of its server.
func (h *Hub) Keep(listeners map[string]string) {
	var live []*conn
	h.mu.Lock()
	for _, l := range h.links {
		c := l.live()
		if c == nil {
			continue
		}
		live = append(live, c)
		for id, listener := range c.listeners {
			if !listener.previews() && listeners[id] != listener.serverName {
				c.dropLocked(listener)
				// Its trigger may be newer than the list, and then comes back.
				listener.wake()
			}
		}
	}
	h.mu.Unlock()
	for _, c := range live {
		if s, err := h.Find(c.server.Name); err != nil || !c.serves(s) {
			c.end(errLetGo)
		}
	}
}

// Close ends every connection, and returns once their programs are gone.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	for _, l := range h.links {
		if l.signIn != nil {
			l.signIn.cancel()
		}
	}
	h.mu.Unlock()
	h.Drop()
	h.running.Wait()
}
