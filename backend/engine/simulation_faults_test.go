package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"path"
	"testing/iotest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"switchboard/backend/testkit/fakegithub"
)

// weather is what goes wrong in a week.
type weather struct {
	// stormy lets faults strike single requests, and things happen between two.
	stormy                               bool
	flaky, stale, offline, expired       bool
	everExpired, serverDown, takingStock bool
	// crashAt counts down the turns to a crash.
	crashAt int
	// limitedUntil is the end of GitHub's rate limit, and quietUntil the same once this engine has been told of it.
	limitedUntil, quietUntil time.Time
	// copies has the last full answer for each list, which a replica that lags gives again.
	copies map[string]answerCopy
	wrote  bool

	resources   *sdk.Server
	connections chan net.Conn
}

type answerCopy struct {
	etag, link string
	body       []byte
}

// stir ends some faults and begins others, ahead of a pause.
func (w *week) stir(pause time.Duration) {
	w.stormy = true
	if w.chance(2) {
		w.heal()
	}
	switch w.dice.IntN(16) {
	case 0:
		w.note("crash")
		w.crash()
	case 1, 2, 3:
		w.crashAt = 1 + w.dice.IntN(3*len(w.triggers))
	case 4:
		d := w.upTo(max(pause, time.Hour))
		w.note("sleep for %v", d)
		w.truth.shift.Add(int64(d))
	case 5:
		d := w.upTo(pick(w, time.Minute, 2*time.Hour, 30*time.Hour))
		d = pick(w, d, -d)
		if wrong := time.Duration(w.wall.shift.Load()); wrong != 0 {
			d = -wrong
		}
		w.jump(d)
	case 6, 7:
		w.note("flaky")
		w.flaky = true
	case 8, 9:
		w.note("stale")
		w.stale = true
	case 10:
		w.note("offline")
		w.offline, w.serverDown = true, w.chance(2)
	case 11:
		limit := fakegithub.Limit{Secondary: w.chance(2), For: w.upTo(50 * time.Minute), RetryAfter: w.chance(2), Status: pick(w, 403, 429)}
		w.note("limit %+v", limit)
		w.limitedUntil = w.truth.Now().Add(limit.For)
		w.github.RateLimit(limit)
	case 12:
		w.note("expired token")
		w.expired, w.everExpired = true, true
		w.github.RevokeToken(fakegithub.Token)
	case 13:
		for range 1 + len(w.repos)/10 {
			repo := pick(w, w.repos...)
			w.note("rename of %s", repo.Name())
			repo.Rename(fmt.Sprintf("acme/renamed%d", w.serial()))
		}
	}
}

// jump makes the computer's clock wrong, or puts it right.
func (w *week) jump(d time.Duration) {
	w.note("jump of the clock by %v", d)
	if w.wall.shift.Add(int64(d)); d > 0 {
		w.quietUntil = time.Time{} // which the engine cannot tell from a sleep
	}
	w.pass(5 * time.Second)
}

// heal ends the faults, and does what they have left for the user to do.
func (w *week) heal() {
	w.note("heal")
	w.flaky, w.stale, w.offline, w.serverDown, w.expired = false, false, false, false, false
	w.github.AcceptToken(fakegithub.Token)
	for _, show := range w.unlisted {
		show()
	}
	if w.unlisted = nil; w.engine == nil {
		w.boot()
		w.settle()
	}
	w.resumeTriggers()
}

// RoundTrip is the network between the engine and GitHub.
func (w *week) RoundTrip(req *http.Request) (*http.Response, error) {
	name := req.Method + " " + req.URL.RequestURI()
	if req.Header.Get("Authorization") != "" && w.truth.Now().Before(w.quietUntil) && req.Response == nil {
		w.t.Errorf("limit: %s was sent at %v, although GitHub had said to wait until %v", name, w.truth.Now(), w.quietUntil)
	}
	sent := []byte{}
	if req.Body != nil {
		sent, _ = io.ReadAll(req.Body)
	}
	req.Body = io.NopCloser(bytes.NewReader(sent))
	if err := w.gate(req.Context(), name); err != nil {
		return nil, err
	}
	writes := req.Method != http.MethodGet && !bytes.Contains(sent, []byte(`"query":"query`))
	w.wrote = w.wrote || writes
	resp := &http.Response{StatusCode: http.StatusBadGateway, Header: http.Header{}, Body: http.NoBody, Request: req}
	switch {
	case w.offline:
		return nil, errors.New("no route to host")
	case w.flaky && w.chance(8):
		w.note("5xx for %s", name)
		return resp, nil
	}
	status, header, body := w.github.Answer(req)
	if status == http.StatusForbidden || status == http.StatusTooManyRequests {
		w.quietUntil = w.limitedUntil
	}
	if req.URL.Query().Has("per_page") && req.Method == http.MethodGet {
		status, body = w.replica(req, status, header, body)
	}
	w.note("request %s: %d", name, status)
	var content io.Reader = bytes.NewReader(body)
	switch {
	case writes && w.stormy && w.chance(12):
		w.note("crash-after-write")
		w.crashAt = 1
		return nil, w.gate(req.Context(), name)
	case writes && w.flaky && w.chance(3):
		w.note("5xx-after-write")
		return resp, nil
	case w.flaky && status == http.StatusOK && w.chance(8):
		w.note("partial answer")
		content = io.MultiReader(bytes.NewReader(body[:len(body)/2]), iotest.ErrReader(io.ErrUnexpectedEOF))
	}
	resp.StatusCode, resp.Header, resp.Body = status, header, io.NopCloser(content)
	return resp, nil
}

// replica may give a repository's list as it was. A trigger that takes its baseline gets the truth, since only what is
// listed then can be shown as seen.
func (w *week) replica(req *http.Request, status int, header http.Header, body []byte) (int, []byte) {
	address := req.URL.String()
	if history, _ := path.Match("/*/*/*/issues/*/events", req.URL.Path); status != http.StatusOK || history {
		return status, body
	}
	old, had := w.copies[address]
	if !had || !w.stale || w.takingStock || w.chance(3) {
		w.copies[address] = answerCopy{header.Get("Etag"), header.Get("Link"), body}
		return status, body
	}
	w.note("stale-answer")
	maps.Copy(header, http.Header{"Etag": {old.etag}, "Link": {old.link}})
	if req.Header.Get("If-None-Match") == old.etag {
		return http.StatusNotModified, nil
	}
	return status, old.body
}

// serveResources runs an MCP server that is reached through pipes.
func (w *week) serveResources() (stop func()) {
	w.copies, w.connections = map[string]answerCopy{}, make(chan net.Conn)
	w.resources = sdk.NewServer(&sdk.Implementation{Name: "simulated", Version: "1"}, nil)
	server := &http.Server{Handler: sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return w.resources },
		&sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})}
	go func() { _ = server.Serve(pipes(w.connections)) }()
	return func() { _ = server.Close() }
}

func (w *week) addResource(t *simTrigger) {
	w.resources.AddResource(&sdk.Resource{URI: t.uri(), Name: t.Name}, func(ctx context.Context, _ *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		// The SDK does not end a handler whose client has gone.
		if err := w.gate(w.life, idle+t.uri()); err != nil {
			return nil, err
		}
		if w.serverDown {
			return nil, errors.New("the server is in trouble")
		}
		if t.served != t.content {
			if err := w.gate(w.life, t.uri()); err != nil {
				return nil, err
			}
			t.served = t.content
		}
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: t.uri(), Text: t.content}}}, ctx.Err()
	})
}

func (w *week) dial(context.Context, string, string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	w.connections <- theirs
	return ours, nil
}

// pipes is a listener that takes its connections from a channel.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p pipes) Close() error {
	close(p)
	return nil
}

func (pipes) Addr() net.Addr { return &net.UnixAddr{} }
