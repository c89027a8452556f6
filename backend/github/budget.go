package github

import (
	"context"
	"net/http"
	"sort"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// Budget is how much of an account's limits is in use.
type Budget struct {
	// Counted is this client's answers in the last hour that used quota, which is all but the 304s.
	Counted int
	// Requests is this client's requests in the last minute, 304s included.
	Requests int
	// Remaining of Limit is the account's quota, which other programs share, for the next ResetIn.
	// Limit is zero when it is unknown or the host has none.
	Remaining, Limit int
	ResetIn          time.Duration
}

type meter struct {
	mu                 sync.Mutex
	counted, requests  []time.Time
	remaining, limit   int
	reset, pausedUntil time.Time
	// askedAt is when PausedUntil last read the clock. A pause is no longer for the clock being set back.
	askedAt time.Time
	// graphQLReset is when the quota of GraphQL, which is apart from the other, starts afresh.
	graphQLReset time.Time
}

// Budget reports the use of the account's limits, without a request.
func (c *Client) Budget() Budget {
	m, now := &c.meter, c.wallTime()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.forget(now)
	budget := Budget{Counted: len(m.counted), Requests: len(m.requests)}
	if m.reset.After(now) {
		budget.Remaining, budget.Limit, budget.ResetIn = m.remaining, m.limit, m.reset.Sub(now)
	}
	return budget
}

// PausedUntil is when a rate limit ends, or zero if there is none. Until then every request fails unsent.
func (c *Client) PausedUntil() time.Time {
	c.meter.mu.Lock()
	defer c.meter.mu.Unlock()
	now := c.wallTime()
	if back := c.meter.askedAt.Sub(now); back > 0 {
		c.meter.pausedUntil = c.meter.pausedUntil.Add(-back)
	}
	if c.meter.askedAt = now; c.meter.pausedUntil.After(now) {
		return c.meter.pausedUntil
	}
	return time.Time{}
}

// wallTime drops the monotonic reading, which stands still while the computer sleeps. GitHub's limits do not.
func (c *Client) wallTime() time.Time { return c.clock.Now().Round(0) }

func (c *Client) record(ctx context.Context, resp *http.Response) {
	m := &c.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	now := c.wallTime()
	m.forget(now)
	m.requests = append(m.requests, now)
	if resp.Header.Get("X-RateLimit-Resource") == "graphql" {
		m.graphQLReset = now.Add(c.untilReset(resp))
		return
	}
	if resp.StatusCode != http.StatusNotModified {
		m.counted = append(m.counted, now)
		if tally, ok := ctx.Value(tallyKey{}).(*atomic.Int64); ok {
			tally.Add(1)
		}
	}
	if limit := number(resp.Header, "X-RateLimit-Limit"); limit > 0 {
		m.limit, m.remaining = int(limit), int(number(resp.Header, "X-RateLimit-Remaining"))
		m.reset = now.Add(c.untilReset(resp))
	}
}

// untilReset measures on GitHub's clock, since this computer's may be wrong.
func (c *Client) untilReset(resp *http.Response) time.Duration {
	return time.Unix(number(resp.Header, "X-RateLimit-Reset"), 0).Sub(c.dateOf(resp))
}

// pause returns the end of the pause, which a later and shorter one does not bring forward.
func (m *meter) pause(until time.Time) time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	if until.After(m.pausedUntil) {
		m.pausedUntil = until.Round(0)
	}
	return m.pausedUntil
}

// pauseForGraphQL is pause for a limit that came in the body of a 200.
func (m *meter) pauseForGraphQL(now time.Time) time.Time {
	m.mu.Lock()
	until := m.graphQLReset
	m.mu.Unlock()
	if !until.After(now) {
		until = now.Add(time.Minute)
	}
	return m.pause(until)
}

func (m *meter) forget(now time.Time) {
	m.counted = after(m.counted, now.Add(-time.Hour))
	m.requests = after(m.requests, now.Add(-time.Minute))
}

func after(times []time.Time, edge time.Time) []time.Time {
	return times[sort.Search(len(times), func(i int) bool { return times[i].After(edge) }):]
}

// number is zero for a header that is missing or is no number.
func number(header http.Header, name string) int64 {
	n, err := strconv.ParseUint(header.Get(name), 10, 32)
	if err != nil {
		return 0
	}
	return int64(n)
}
