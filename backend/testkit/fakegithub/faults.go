package fakegithub

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
)

// Match picks requests. It runs while the server is locked, so it must not call the server.
type Match func(Request) bool

// Any matches every request.
func Any(Request) bool { return true }

// PathEnds matches requests whose path ends with suffix, such as "/actions/runs".
func PathEnds(suffix string) Match {
	return func(r Request) bool { return strings.HasSuffix(r.Path, suffix) }
}

// GitFetch matches the request that opens a git fetch, clone or ls-remote.
func GitFetch(r Request) bool { return r.Kind == Git && r.Query.Get("service") == uploadPack }

// GitPush matches the request that carries a git push's commits.
func GitPush(r Request) bool { return r.Kind == Git && strings.HasSuffix(r.Path, "/"+receivePack) }

type faults struct {
	latency      time.Duration
	offline      bool
	pollInterval time.Duration
	failures     []failure
	gates        []*Gate
}

type failure struct {
	match        Match
	left, status int
}

// SetLatency delays every request, git's included, by d of real time.
func (s *Server) SetLatency(d time.Duration) {
	defer s.lock()()
	s.faults.latency = d
}

// SetOffline makes the server drop each request's connection without an answer.
func (s *Server) SetOffline(offline bool) {
	defer s.lock()()
	s.faults.offline = offline
}

// SetPollInterval puts X-Poll-Interval on REST answers. Zero removes it.
func (s *Server) SetPollInterval(d time.Duration) {
	defer s.lock()()
	s.faults.pollInterval = d
}

// RevokeToken makes a token answer 401.
func (s *Server) RevokeToken(token string) {
	defer s.lock()()
	delete(s.tokens, token)
}

// AcceptToken makes a token sign in as Maintainer. All tokens share one rate limit.
func (s *Server) AcceptToken(token string) {
	defer s.lock()()
	s.tokens[token] = true
}

// FailNext answers the next n matching requests with status. They have no effect and are not counted.
func (s *Server) FailNext(n, status int, match Match) {
	defer s.lock()()
	s.faults.failures = append(s.faults.failures, failure{match: match, left: n, status: status})
}

func (s *Server) takeFailure(r Request) (status int) {
	defer s.lock()()
	for i := range s.faults.failures {
		if f := &s.faults.failures[i]; f.left > 0 && f.match(r) {
			f.left--
			return f.status
		}
	}
	return 0
}

// Gate holds one request, so that a test can act while its client is at a known step.
type Gate struct {
	match       Match
	afterEffect bool
	arrived     chan Request
	released    chan struct{}
	once        sync.Once
}

// Hold stops the next matching request before it has any effect. If its client leaves, it never has one.
func (s *Server) Hold(match Match) *Gate { return s.addGate(match, false) }

// HoldAnswer lets the next matching request take effect, and keeps the answer from its client.
func (s *Server) HoldAnswer(match Match) *Gate { return s.addGate(match, true) }

// Arrived delivers the request, once, when it is being held.
func (g *Gate) Arrived() <-chan Request { return g.arrived }

// Release lets the request go on. It may be called early, and more than once.
func (g *Gate) Release() { g.once.Do(func() { close(g.released) }) }

func (s *Server) addGate(match Match, afterEffect bool) *Gate {
	defer s.lock()()
	g := &Gate{match: match, afterEffect: afterEffect, arrived: make(chan Request, 1), released: make(chan struct{})}
	s.faults.gates = append(s.faults.gates, g)
	return g
}

func (s *Server) takeGate(r Request) *Gate {
	defer s.lock()()
	for i, g := range s.faults.gates {
		if g.match(r) {
			s.faults.gates = slices.Delete(s.faults.gates, i, i+1)
			return g
		}
	}
	return nil
}

// wait reports whether the gate was released with the client still there.
func (g *Gate) wait(ctx context.Context, r Request) bool {
	g.arrived <- r
	select {
	case <-g.released:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
