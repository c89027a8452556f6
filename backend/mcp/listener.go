package mcp

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"switchboard/backend/fault"
)

// Previewer is the name under which the listeners of previews are woken. They last only while their connection is used.
const Previewer = "preview"

// mostPreviews is more than a window shows at once.
const mostPreviews = 20

const (
	// A flood is more updates in a second than floodRate and two for each resource. It is over after a calm without one.
	floodRate = 100
	calm      = 5 * time.Second
)

// Listener is one trigger's interest in a server's resources, for the life of one connection.
type Listener struct {
	conn           *conn
	id, serverName string
	pattern        Pattern
	matches        func(string) bool

	turn sync.Mutex // held for a Take, and guards subscription
	subscription

	// The hub's mu guards these.
	uris  []string // sorted
	dirty map[string]bool
	// all is true when anything may have changed, and relist when the list may have.
	all, relist bool
	pushed      bool
	heard       int
	heardSince  time.Time
	floodUntil  time.Time
}

// Listen returns the listener with an id, which is new if the connection or the pattern is. A patient caller does not
// cut short the pause after a failure.
func (h *Hub) Listen(ctx context.Context, id, server string, pattern Pattern, patient bool) (*Listener, error) {
	c, err := h.open(ctx, server, patient)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if c.ctx.Err() != nil {
		return nil, context.Cause(c.ctx)
	}
	if l := c.listeners[id]; l != nil && l.pattern == pattern {
		return l, nil
	} else if l != nil {
		c.dropLocked(l)
	}
	c.listeners[id] = &Listener{conn: c, id: id, serverName: server, pattern: pattern, matches: pattern.matcher(), dirty: map[string]bool{}, all: true}
	return c.listeners[id], nil
}

// Preview is Read, after which the resource's changes wake Previewer. It reports whether the server sends them.
func (h *Hub) Preview(ctx context.Context, server, uri string) (_ Content, pushed bool, _ error) {
	l, err := h.Listen(ctx, Previewer+" "+uri, server, Pattern(uri), false)
	if err != nil {
		return Content{}, false, err
	}
	h.mu.Lock()
	l.conn.dropPreviews(mostPreviews, l)
	h.mu.Unlock()
	news, _ := l.Take(ctx, false, false) // a flood does not keep it from being read
	content, err := l.Read(ctx, uri)
	return content, news.Pushed, err
}

func (l *Listener) previews() bool { return strings.HasPrefix(l.id, Previewer+" ") }

// dropPreviews leaves a number of previews, and the spared one. It needs the hub's mu.
func (c *conn) dropPreviews(leave int, spared *Listener) {
	for _, l := range c.listeners {
		if l.previews() && l != spared {
			if leave--; leave < 0 {
				c.dropLocked(l)
			}
		}
	}
}

func (l *Listener) wake() {
	name, _, _ := strings.Cut(l.id, " ")
	l.conn.hub.Wake(name)
}

func (c *conn) dropLocked(l *Listener) {
	delete(c.listeners, l.id)
	c.hub.running.Go(func() {
		l.turn.Lock()
		defer l.turn.Unlock()
		l.dropped = true
		c.subscribe(c.ctx, &l.subscription, nil, false)
	})
}

// News is what a listener should look at.
type News struct {
	// URIs are all that the pattern matches, and Dirty those of them that may have changed. Both are sorted.
	URIs, Dirty []string
	// Pushed is true if the server has agreed to report each one's changes.
	Pushed bool
	// CalmAt comes with the error for a flood, and is when that may be over.
	CalmAt time.Time
}

// Take subscribes to what the pattern matches and returns the news since the last Take. relist has it read the server's
// list even if no change to that was reported, and all also takes every resource for dirty.
func (l *Listener) Take(ctx context.Context, relist, all bool) (News, error) {
	l.turn.Lock()
	defer l.turn.Unlock()
	h := l.conn.hub
	h.mu.Lock()
	if until := l.floodUntil; h.now().Before(until) {
		h.mu.Unlock()
		return News{CalmAt: until}, fault.New(fault.Unavailable, "%s floods Switchboard with updates, so nothing fires until it calms down. Check the server.", l.conn.server.Name)
	}
	all, relist = all || l.all, relist || l.relist
	l.all, l.relist = false, false
	h.mu.Unlock()
	if relist || all {
		if err := l.follow(ctx); err != nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			l.all = true
			return News{}, err
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	news := News{URIs: l.uris, Dirty: l.uris, Pushed: l.pushed && !l.conn.deaf}
	if !all {
		news.Dirty = slices.DeleteFunc(slices.Sorted(maps.Keys(l.dirty)), func(uri string) bool { return !l.has(uri) })
	}
	l.dirty = map[string]bool{}
	return news, nil
}

// follow lists and subscribes. It lists again after a first subscription, before which a new resource went unreported.
func (l *Listener) follow(ctx context.Context) error {
	c := l.conn
	for {
		uris, err := c.matches(ctx, l.pattern)
		if err != nil {
			return err
		}
		c.hub.mu.Lock()
		for _, uri := range uris {
			if !l.has(uri) {
				l.dirty[uri] = true
			}
		}
		same := l.pushed && slices.Equal(l.uris, uris)
		l.uris = uris
		c.hub.mu.Unlock()
		if same || l.dropped {
			return nil
		}
		first := !l.tried
		pushed := c.subscribe(ctx, &l.subscription, uris, l.pattern.Wild())
		c.hub.mu.Lock()
		l.pushed = pushed
		c.hub.mu.Unlock()
		if !first || !pushed || !l.pattern.Wild() {
			return ctx.Err()
		}
	}
}

// Read reads a resource over the listener's connection.
func (l *Listener) Read(ctx context.Context, uri string) (Content, error) {
	return l.conn.read(ctx, uri)
}

// Err says why the listener's connection has ended, if it has.
func (l *Listener) Err() error { return context.Cause(l.conn.ctx) }

// tell lets each listener take note of something, and wakes those that it concerns.
func (c *conn) tell(concerns func(*Listener) bool) {
	c.hub.mu.Lock()
	defer c.hub.mu.Unlock()
	now := c.hub.now()
	for _, l := range c.listeners {
		if !concerns(l) {
			continue
		}
		if now.Sub(l.heardSince).Abs() >= time.Second {
			l.heard, l.heardSince = 0, now
		}
		if !now.Before(l.floodUntil) {
			l.wake()
		}
		if l.heard++; l.heard > floodRate+2*len(l.uris) {
			l.floodUntil = now.Add(calm)
		}
	}
}

func (l *Listener) has(uri string) bool {
	_, found := slices.BinarySearch(l.uris, uri)
	return found
}

// updated takes an update, which may name a part of a resource, or a resource that has not been listed yet.
func (l *Listener) updated(uri string) (concerns bool) {
	if len(uri) > longestAddress {
		return false
	}
	if !l.has(uri) && l.matches(uri) {
		l.relist, concerns = true, true
	}
	for end := 1; end <= len(uri); end++ {
		if (end == len(uri) || strings.ContainsAny(uri[end-1:end+1], "/#?")) && l.has(uri[:end]) {
			l.dirty[uri[:end]], concerns = true, true
		}
	}
	return concerns
}

func (l *Listener) listChanged() bool {
	l.relist = l.relist || l.pattern.Wild()
	return l.pattern.Wild()
}

func (l *Listener) missed() bool {
	l.all = true
	return true
}

// mode needs the hub's mu.
func (c *conn) mode() string {
	pushes := c.offers().Subscribe && !c.deaf
	for _, l := range c.listeners {
		pushes = pushes && (l.pushed || l.previews())
	}
	if pushes {
		return "push"
	}
	return "polling"
}
