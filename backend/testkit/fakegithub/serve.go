package fakegithub

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Kind says which part of GitHub a request was for.
type Kind string

// The kinds of request.
const (
	REST    Kind = "rest"
	Git     Kind = "git"
	Log     Kind = "log" // The download that a job's log redirects to.
	Foreign Kind = "foreign"
)

// Request is one entry of the request log, and what a Match looks at.
type Request struct {
	Time   time.Time // When it arrived, by the server's clock.
	Kind   Kind
	Method string
	Path   string
	Query  url.Values
	// Status is 0 before there is an answer, and when the connection ended without one being made.
	Status int
	// Counted says whether it used up some of the primary rate limit.
	Counted bool
	// GraphQLQuery is true for a GraphQL request that changes nothing.
	GraphQLQuery bool
}

type answer struct {
	status  int
	header  http.Header
	body    []byte
	counted bool
}

func (s *Server) serve(w http.ResponseWriter, req *http.Request) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		panic(http.ErrAbortHandler)
	}
	s.handlers.Add(1)
	entry := Request{Time: s.clock.Now(), Kind: kindOf(req), Method: req.Method, Path: req.URL.Path, Query: req.URL.Query()}
	s.mu.Unlock()
	defer s.handlers.Done()

	// net/http notices a client leaving only once the body is read, and CGI refuses the chunks of a large push.
	body, err := io.ReadAll(req.Body)
	req.Body, req.ContentLength, req.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	entry.GraphQLQuery = entry.Path == "/graphql" && bytes.Contains(body, []byte(`"query":"query`))

	gate := s.takeGate(entry)
	var a answer
	if err == nil && s.admit(req, entry, gate) {
		a = s.answer(req, entry)
	}
	entry.Status, entry.Counted = a.status, a.counted

	// Logging comes first so that a client that has its answer finds it in the log.
	s.mu.Lock()
	s.requests = append(s.requests, entry)
	date := s.now().Format(http.TimeFormat)
	s.mu.Unlock()

	if a.status == 0 || gate != nil && gate.afterEffect && !gate.wait(req.Context(), entry) {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), a.header)
	w.Header().Set("Date", date)
	w.WriteHeader(a.status)
	_, _ = w.Write(a.body) // A client may leave at any time.
}

// Answer serves a client's request at once, with no network between them: nothing holds, delays or logs it.
func (s *Server) Answer(req *http.Request) (status int, header http.Header, body []byte) {
	req = req.Clone(req.Context())
	req.Host, req.RequestURI = req.URL.Host, req.URL.RequestURI()
	a := s.answer(req, Request{Kind: kindOf(req), Method: req.Method, Path: req.URL.Path, Query: req.URL.Query()})
	defer s.lock()()
	a.header.Set("Date", s.now().Format(http.TimeFormat))
	return a.status, a.header, a.body
}

func kindOf(req *http.Request) Kind {
	switch req.Host {
	case apiHost:
		return REST
	case Host:
		return Git
	case logHost:
		return Log
	}
	return Foreign
}

// admit takes a request across the network, and reports whether it got to the other side.
func (s *Server) admit(req *http.Request, entry Request, gate *Gate) bool {
	if gate != nil && !gate.afterEffect && !gate.wait(req.Context(), entry) {
		return false
	}
	s.mu.Lock()
	latency, offline := s.faults.latency, s.faults.offline
	s.mu.Unlock()
	return entry.Kind == Foreign || !offline && pause(req.Context(), latency)
}

func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (s *Server) answer(req *http.Request, entry Request) (a answer) {
	// net/http would only log a panic, and a client that retries would hide it from the test.
	defer func() {
		if cause := recover(); cause != nil {
			defer s.lock()()
			a = s.unexpected(req, http.StatusInternalServerError, fmt.Sprint(cause))
		}
	}()
	if status := s.takeFailure(entry); status != 0 {
		return refusal(status, http.StatusText(status))
	}
	if entry.Kind == Git {
		return s.serveGit(req)
	}
	defer s.lock()()
	switch entry.Kind {
	case REST:
		return s.serveREST(req)
	case Log:
		return s.serveLog(req)
	default:
		return s.unexpected(req, http.StatusBadGateway, "nothing is forwarded to other hosts")
	}
}

// unexpected refuses a request and keeps it as a problem. The caller holds s.mu.
func (s *Server) unexpected(req *http.Request, status int, why string) answer {
	s.problems = append(s.problems, fmt.Sprintf("unexpected %s %s: %s", req.Method, req.RequestURI, why))
	return refusal(status, "The GitHub stand-in refused this request: "+why)
}

func jsonAnswer(status int, value any) answer {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return answer{status: status, header: http.Header{"Content-Type": {"application/json; charset=utf-8"}}, body: body.Bytes()}
}

const docsURL = "https://docs.github.com/rest"

func refusal(status int, message string) answer {
	return jsonAnswer(status, object{"message": message, "documentation_url": docsURL, "status": fmt.Sprint(status)})
}

func notFound() answer { return refusal(http.StatusNotFound, "Not Found") }

func invalid(detail object) answer {
	return jsonAnswer(http.StatusUnprocessableEntity, object{
		"message": "Validation Failed", "errors": []object{detail}, "documentation_url": docsURL, "status": "422",
	})
}

func redirect(status int, location string) answer {
	a := jsonAnswer(status, object{"message": "Moved Permanently", "url": location, "documentation_url": docsURL})
	a.header.Set("Location", location)
	return a
}

// tokenOf returns the token in any of the three forms that GitHub accepts.
func tokenOf(req *http.Request) string {
	if _, password, ok := req.BasicAuth(); ok {
		return password
	}
	scheme, token, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "token") || strings.EqualFold(scheme, "bearer") {
		return token
	}
	return ""
}
