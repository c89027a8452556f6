package acp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
)

// relay stands between one opencode and its provider, on loopback. It alone has the key, decides what a
// request holds, and sees the statuses and token counts that opencode does not report.
type relay struct {
	p          *process
	url, token string
	endpoint   string
	key        string
	// system is added to the system prompt.
	system    string
	server    *http.Server
	transport *http.Transport
}

const (
	mostRetries = 3
	longestWait = time.Minute
)

func newRelay(p *process, key string) (*relay, error) {
	base, err := url.Parse(p.launch.Provider.BaseURL)
	if err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(p.ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{
		p: p, url: "http://" + listener.Addr().String(), token: rand.Text(), endpoint: base.JoinPath("chat/completions").String(), key: key,
		system:    "Working directory: " + p.workspace.Real + "\nIt is a git checkout. Every command starts there.\n\n" + p.instructions(),
		transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, TLSHandshakeTimeout: 30 * time.Second},
	}
	if p.launch.Instructions != "" {
		r.system += "\n\n" + child.Advice(p.launch.Instructions)
	}
	r.server = &http.Server{Handler: r, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return p.ctx }}
	go func() { _ = r.server.Serve(listener) }()
	return r, nil
}

func (r *relay) close() {
	_ = r.server.Close()
	r.transport.CloseIdleConnections()
}

func (r *relay) ServeHTTP(w http.ResponseWriter, in *http.Request) {
	if subtle.ConstantTimeCompare([]byte(in.Header.Get("Authorization")), []byte("Bearer "+r.token)) != 1 {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	var chat chatRequest
	if err := json.NewDecoder(in.Body).Decode(&chat); err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	r.p.locked(func() {
		// opencode stores a message before it calls the model.
		r.p.reach(held)
		r.rewrite(&chat)
	})
	// Both were decoded from JSON, and the address has been parsed.
	body, _ := json.Marshal(chat)
	out, _ := http.NewRequestWithContext(in.Context(), http.MethodPost, r.endpoint, bytes.NewReader(body))
	out.Header.Set("Content-Type", "application/json")
	if r.key != "" {
		out.Header.Set("Authorization", "Bearer "+r.key)
	}
	// A transport follows no redirect, so the key goes nowhere else.
	response, err := r.transport.RoundTrip(out)
	if err == nil {
		defer func() { _ = response.Body.Close() }()
	}
	switch {
	case in.Context().Err() != nil:
		panic(http.ErrAbortHandler)
	case err != nil:
		r.fail(w, 0, "", err.Error())
	case response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream"):
		said, _ := io.ReadAll(io.LimitReader(response.Body, 8<<10))
		r.fail(w, response.StatusCode, response.Header.Get("Retry-After"), string(said))
	default:
		r.p.locked(func() { r.p.turn.trouble, r.p.turn.retries = nil, 0 })
		r.pass(w, response.Body, body)
	}
}

// chatRequest is all that reaches a provider: no effort, no cache key, and no max_tokens, which OpenAI's newer models refuse.
type chatRequest struct {
	Model         string          `json:"model"`
	Messages      []object        `json:"messages"`
	Tools         json.RawMessage `json:"tools,omitzero"`
	Stream        bool            `json:"stream"`
	StreamOptions json.RawMessage `json:"stream_options,omitzero"`
}

var (
	// misleading are the lines of opencode's system prompt that are true only of opencode's own set-up.
	misleading = regexp.MustCompile(`(?m)^\s*(You are powered by the model named|Working directory:|Workspace root folder:|Is directory a git repo:).*\n`)
	unreadable = regexp.MustCompile(`^ERROR: Cannot read (.+) \(this model does not support \w+ input\)`)
)

func (r *relay) rewrite(chat *chatRequest) {
	chat.Model = r.p.launch.Model
	for i, message := range chat.Messages {
		text, _ := message["content"].(string)
		id, _ := message["tool_call_id"].(string)
		if i == 0 && message["role"] == "system" {
			message["content"] = misleading.ReplaceAllString(text, "") + "\n\n" + r.system
		} else if reason := r.p.record.Refusals[id]; reason != "" {
			message["content"] = "The call was denied. " + reason
		}
		parts, _ := message["content"].([]any)
		for _, part := range parts {
			part, _ := part.(object)
			if text, _ := part["text"].(string); unreadable.MatchString(text) {
				part["text"] = "The document was not sent: this provider takes only text and images."
			}
		}
	}
}

// fail records why a request failed, and answers so that opencode tries again only while that is worth it.
// No cause here holds other sessions: a provider's key and limits are not Claude's.
func (r *relay) fail(w http.ResponseWriter, status int, retryAfter, said string) {
	var parsed struct{ Error struct{ Message string } }
	_ = json.Unmarshal([]byte(said), &parsed)
	said = r.p.redact(cmp.Or(parsed.Error.Message, strings.TrimSpace(said)))
	seconds, _ := strconv.Atoi(retryAfter)

	r.p.mu.Lock()
	provider, t := r.p.launch.Provider, &r.p.turn
	failure := &agent.Failure{Cause: agent.CauseOther, Message: fmt.Sprintf("%s answered with error %d.", provider.Name, status)}
	advice := ""
	switch {
	case status == 0:
		failure.Cause, failure.Message, advice = agent.CauseUnreachable, provider.Name+" could not be reached.", " Check the connection, and its baseUrl in config.yaml."
	case status == http.StatusUnauthorized && provider.KeyVariable == "":
		advice = " It wants a key. Name the variable that holds it as apiKeyEnv in config.yaml."
	case status == http.StatusUnauthorized:
		advice = " It refused the key in " + provider.KeyVariable + ". Set a valid one, and start Switchboard again."
	case status == http.StatusTooManyRequests:
		advice = " Its rate limit or your quota has been reached. Retry later."
	case status < http.StatusBadRequest:
		failure.Message, advice = fmt.Sprintf("%s answered with status %d and no stream.", provider.Name, status), " Check its baseUrl in config.yaml."
	case status == http.StatusNotFound:
		advice = " Check the model's name, and the baseUrl in config.yaml."
	}
	passing := status == 0 || status == http.StatusTooManyRequests || status >= http.StatusInternalServerError
	again := passing && t.retries < mostRetries && seconds <= int(longestWait.Seconds())
	if again && t.retries == 0 {
		r.p.notice("%s Trying again, up to %d times.", failure.Message, mostRetries)
	}
	failure.Message = strings.TrimSpace(failure.Message + advice + "\n\n" + strings.ToValidUTF8(said, ""))
	t.trouble = failure
	t.retries++
	r.p.mu.Unlock()

	// opencode also retries by the words of an error. It gets them only where they may say that the
	// conversation is too long, which it mends by summarising.
	answer := http.StatusBadRequest
	if status != http.StatusBadRequest && status != http.StatusRequestEntityTooLarge {
		said = "The provider did not answer the request."
	}
	if again {
		answer = http.StatusServiceUnavailable
		if _, err := strconv.Atoi(retryAfter); err == nil {
			w.Header().Set("Retry-After", retryAfter)
		}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(answer)
	_, _ = io.WriteString(w, child.Canonical(object{"error": object{"message": said}}))
}
