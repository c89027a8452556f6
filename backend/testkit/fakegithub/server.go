// Package fakegithub is a strict stand-in for GitHub's API and git hosting, for tests, the demo and the bench.
//
// It listens on loopback and is reached as the HTTP proxy for github.localhost, so the product needs no test hook.
// It never forwards a request. A request for a host, route or query parameter that it does not serve is refused and
// kept in [Server.Problems].
//
// Every method is safe for concurrent use. The methods that arrange a scene panic when it cannot be arranged, such as
// for an issue that was never opened, because that is a mistake in the caller.
package fakegithub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
)

const (
	// Host is the GitHub host to give to gh, go-gh and git.
	Host = "github.localhost"
	// APIURL is the root of the REST API.
	APIURL = "http://" + apiHost
	// Token signs in as Maintainer.
	Token = "made-up-token"

	apiHost = "api." + Host
	webURL  = "http://" + Host
	// Clients send the token to subdomains of Host, so logs live outside it.
	logHost = "job-logs.localhost"
)

// The people that every repository knows.
const (
	// Maintainer is the signed-in user, and an admin.
	Maintainer = "maintainer"
	// Teammate is a collaborator who can push.
	Teammate = "teammate"
	// Stranger can only read, open issues and comment.
	Stranger = "stranger"
)

// Server is one GitHub.
type Server struct {
	dir       string
	gitPath   string
	proxy     *url.URL
	http      *http.Server
	transport *http.Transport
	handlers  sync.WaitGroup

	// mu guards the rest, and every Repo's state.
	mu       sync.Mutex
	closed   bool
	clock    clockwork.Clock
	lastID   int64
	repos    map[int64]*Repo
	names    map[string]*Repo // By lower-case name, former names included.
	tokens   map[string]bool
	scopes   map[string][]string // By token, for those that lack some.
	boards   []*Board
	links    map[string]logLink
	faults   faults
	budget   budget
	requests []Request
	problems []string
	// inspect sees each REST answer. Loading GitHub's schema is slow, so only this package's tests set it.
	inspect func(*route, answer) error
}

// New starts a server that keeps its git repositories under dir. The caller closes it and removes dir.
func New(dir string) (*Server, error) {
	gitPath, err := exec.LookPath("git")
	if err != nil {
		return nil, fmt.Errorf("the GitHub stand-in needs git: %w", err)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := InMemory()
	s.dir, s.gitPath, s.proxy = dir, gitPath, &url.URL{Scheme: "http", Host: listener.Addr().String()}
	s.transport = &http.Transport{Proxy: http.ProxyURL(s.proxy)}
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ReadHeaderTimeout: time.Minute}
	s.handlers.Go(func() {
		if err := s.http.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			defer s.lock()()
			s.problems = append(s.problems, "stopped serving: "+err.Error())
		}
	})
	return s, nil
}

// InMemory makes a server that has no listener and no git, and needs no closing. It is reached through Answer.
// Its repositories have no commits, so each run needs a SHA.
func InMemory() *Server {
	return &Server{
		clock:  clockwork.NewRealClock(),
		lastID: 34_000_000_000, // GitHub's ids have outgrown 32 bits.
		repos:  map[int64]*Repo{},
		names:  map[string]*Repo{},
		tokens: map[string]bool{Token: true},
		scopes: map[string][]string{},
		links:  map[string]logLink{},
	}
}

// Start starts a server that closes when the test ends, and fails the test for each of its Problems.
func Start(tb testing.TB) *Server {
	tb.Helper()
	s, err := New(tb.TempDir())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		s.Close()
		for _, problem := range s.Problems() {
			tb.Errorf("GitHub stand-in: %s", problem)
		}
	})
	return s
}

// Close drops every connection, held ones included, and waits for the work they started.
func (s *Server) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	_ = s.http.Close() // It fails only if the listener is closed already.
	s.transport.CloseIdleConnections()
	s.handlers.Wait()
}

// Env returns the variables that point gh, go-gh and git at the server, signed in as Maintainer.
func (s *Server) Env() []string {
	proxy := s.proxy.String()
	return []string{
		"GH_HOST=" + Host, "GH_TOKEN=" + Token,
		"HTTP_PROXY=" + proxy, "http_proxy=" + proxy, "HTTPS_PROXY=" + proxy, "https_proxy=" + proxy,
		// Listing localhost would exempt github.localhost too.
		"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
		"GH_NO_UPDATE_NOTIFIER=1", "GH_PROMPT_DISABLED=1", "GH_TELEMETRY=false", "DO_NOT_TRACK=1",
	}
}

// Transport sends every request to the server. It adds no token.
func (s *Server) Transport() http.RoundTripper { return s.transport }

// SetClock replaces the real clock behind timestamps, the Date header, rate limits and the expiry of log links.
func (s *Server) SetClock(clock clockwork.Clock) {
	defer s.lock()()
	s.clock = clock
}

// Problems describes each request that the server did not expect or could not answer properly.
func (s *Server) Problems() []string {
	defer s.lock()()
	return slices.Clone(s.problems)
}

// Requests returns the requests since the last reset, in the order they were answered.
func (s *Server) Requests() []Request {
	defer s.lock()()
	return slices.Clone(s.requests)
}

// ResetRequests empties the request log. The rate limit keeps its count.
func (s *Server) ResetRequests() {
	defer s.lock()()
	s.requests = nil
}

func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return s.mu.Unlock
}

func (s *Server) now() time.Time { return s.clock.Now().UTC().Truncate(time.Second) }

func (s *Server) nextID() int64 {
	s.lastID++
	return s.lastID
}

func misuse(format string, args ...any) string {
	return "fakegithub: " + fmt.Sprintf(format, args...)
}
