// Package fakemodel is a scripted stand-in for the Messages API, on loopback, for the real claude to talk
// to. It refuses what the real API refuses, and a request that no script expects is an error.
package fakemodel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Key is the only API key, and the only subscription token, that the model accepts.
const Key = "made-up-key-for-the-stand-in"

// Model is a running stand-in. Any number of sessions can share it.
type Model struct {
	URL    string
	server *httptest.Server

	mu       sync.Mutex
	scripts  []*script
	visits   map[visit]int
	requests []Request
	arrived  chan struct{} // closed and replaced at each request
	problems []error
}

// New starts a model with no scripts.
func New() *Model {
	m := &Model{visits: map[visit]int{}, arrived: make(chan struct{})}
	m.server = httptest.NewServer(http.HandlerFunc(m.serve))
	m.URL = m.server.URL
	return m
}

// Start is New for a test, which fails if the model gets a malformed or unexpected request.
func Start(tb testing.TB) *Model {
	m := New()
	tb.Cleanup(func() {
		m.Close()
		if err := m.Err(); err != nil {
			tb.Error(err)
		}
	})
	return m
}

// Close ends the model and any response under way. It can be called again.
func (m *Model) Close() {
	_ = m.server.Config.Close()
	m.server.Close()
}

// Env points claude at the model, with an API key.
func (m *Model) Env() []string {
	return []string{"ANTHROPIC_BASE_URL=" + m.URL, "ANTHROPIC_API_KEY=" + Key}
}

// SubscriptionEnv points claude at the model as a subscriber, for whom usage limits have a reset time.
func (m *Model) SubscriptionEnv() []string {
	return []string{"ANTHROPIC_BASE_URL=" + m.URL, "ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=" + Key}
}

// Err joins the malformed and unexpected requests so far.
func (m *Model) Err() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return errors.Join(m.problems...)
}

// Requests lists the requests so far, oldest first.
func (m *Model) Requests() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Wait returns the first request, past or future, that matches.
func (m *Model) Wait(ctx context.Context, match func(Request) bool) (Request, error) {
	for seen := 0; ; {
		m.mu.Lock()
		fresh, arrived := m.requests[seen:], m.arrived
		m.mu.Unlock()
		if i := slices.IndexFunc(fresh, match); i >= 0 {
			return fresh[i], nil
		}
		seen += len(fresh)
		select {
		case <-arrived:
		case <-ctx.Done():
			return Request{}, fmt.Errorf("none of the model's %d requests matched: %w", seen, ctx.Err())
		}
	}
}

// WaitFor is Wait for a request whose latest user message contains text.
func (m *Model) WaitFor(ctx context.Context, text string) (Request, error) {
	return m.Wait(ctx, func(r Request) bool { return strings.Contains(r.Text, text) })
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	raw, err := io.ReadAll(r.Body)
	if err != nil {
		// Tests kill claude at any moment.
		return
	}
	var b body
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/v1/messages":
		m.reject(w, http.StatusNotFound, fmt.Errorf("no route for %s %s", r.Method, r.URL.Path))
		return
	case r.Header.Get("X-Api-Key") != Key && r.Header.Get("Authorization") != "Bearer "+Key:
		refuse(w, http.StatusUnauthorized, "invalid x-api-key")
		return
	case r.Header.Get("Anthropic-Version") != "2023-06-01" || r.Header.Get("Content-Type") != "application/json":
		err = errors.New("the headers anthropic-version and content-type are required")
	default:
		if err = json.Unmarshal(raw, &b); err == nil {
			err = b.check()
		}
	}
	switch {
	case err != nil:
		m.reject(w, http.StatusBadRequest, err)
	case !strings.HasPrefix(b.Model, "claude-"):
		refuse(w, http.StatusNotFound, "model: "+b.Model)
	case b.MaxTokens == 1:
		// This is how claude finds out whether a model exists.
		reply(w, http.StatusOK, newMessage(b.Model))
	default:
		m.answer(w, r, b, b.record(r.Header.Get("X-Claude-Code-Session-Id"), raw))
	}
}

func (m *Model) answer(w http.ResponseWriter, r *http.Request, b body, request Request) {
	steps, callID := m.admit(b, request)
	switch {
	case steps == nil:
		m.reject(w, http.StatusBadRequest, fmt.Errorf("no script matches %q", request.Texts))
	case steps[0].kind == kindFail:
		maps.Copy(w.Header(), steps[0].header)
		refuse(w, steps[0].status, steps[0].text)
	case !b.Stream:
		m.reject(w, http.StatusBadRequest, errors.New("scripts are only played as streams"))
	default:
		(&stream{w: w, model: b.Model}).play(r.Context(), steps, callID, b.place())
	}
}

func (m *Model) admit(b body, request Request) (steps []Step, callID string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	close(m.arrived)
	m.arrived = make(chan struct{})
	s, next := m.progress(b.Messages)
	if s == nil {
		return nil, ""
	}
	return m.response(request.SessionID, s, next)
}

func (m *Model) reject(w http.ResponseWriter, status int, problem error) {
	m.mu.Lock()
	m.problems = append(m.problems, fmt.Errorf("fakemodel: %w", problem))
	m.mu.Unlock()
	refuse(w, status, problem.Error())
}
