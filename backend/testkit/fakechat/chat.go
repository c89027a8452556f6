// Package fakechat is a stand-in for an API like OpenAI's chat completions, on loopback, for the real opencode
// to talk to. It plays the scripts of a fakemodel.Model, which also lists its requests. It refuses what the
// strictest of the real ones refuse, and a refused request fails the test.
package fakechat

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"switchboard/backend/testkit/fakemodel"
)

// Key is the only key that is accepted, and Cost what each response says that it cost.
const (
	Key  = "made-up-key-for-the-chat-stand-in"
	Cost = 0.01
)

// Chat is a running stand-in.
type Chat struct {
	// URL is a provider's baseUrl.
	URL    string
	server *httptest.Server
}

// Start serves model's scripts until the test ends.
func Start(tb testing.TB, model *fakemodel.Model) *Chat {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := serve(model, w, r); err != nil {
			tb.Errorf("fakechat: %v", err)
			(&response{w: w}).Fail(http.StatusBadRequest, nil, err.Error())
		}
	}))
	chat := &Chat{URL: server.URL + "/v1", server: server}
	tb.Cleanup(chat.Close)
	return chat
}

// Close ends the stand-in and any response under way. It can be called again.
func (c *Chat) Close() {
	_ = c.server.Config.Close()
	c.server.Close()
}

// Verdict ends a review in words, as an agent without a tool for it is asked to.
func Verdict(pass bool, findings string) fakemodel.Step {
	return fakemodel.Say(findings + "\n\nVERDICT: " + map[bool]string{true: "PASS", false: "FAIL"}[pass])
}

func serve(model *fakemodel.Model, w http.ResponseWriter, r *http.Request) error {
	raw, err := io.ReadAll(r.Body)
	switch {
	case err != nil:
		return nil //nolint:nilerr // tests kill agents at any moment
	case r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Content-Type") != "application/json":
		return fmt.Errorf("no route for %s %s as %q", r.Method, r.URL.Path, r.Header.Get("Content-Type"))
	case r.Header.Get("Authorization") != "Bearer "+Key:
		(&response{w: w}).Fail(http.StatusUnauthorized, nil, "Incorrect API key provided: "+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		return nil
	}
	b, err := parse(raw)
	if err != nil {
		return err
	}
	out := &response{w: w, request: b, reason: "stop"}
	request := fakemodel.Request{Model: b.Model, Effort: b.Effort, Images: b.images, Body: string(raw)}
	if err := model.Play(r.Context(), request, b.history, b.dir, out); err != nil || out.failed {
		return err
	}
	out.send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": out.reason}}})
	if b.StreamOptions.IncludeUsage {
		out.send(object{"choices": []object{}, "usage": object{"prompt_tokens": fakemodel.InputTokens, "completion_tokens": fakemodel.OutputTokens, "cost": Cost}})
	}
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
	return nil
}

type object = map[string]any

// response is a fakemodel.Output.
type response struct {
	w       http.ResponseWriter
	request body
	reason  string
	failed  bool
}

func (r *response) Fail(status int, header http.Header, message string) {
	r.failed = true
	maps.Copy(r.w.Header(), header)
	r.w.Header().Set("Content-Type", "application/json")
	r.w.WriteHeader(status)
	_, _ = r.w.Write(encode(object{"error": object{"message": message, "type": "invalid_request_error", "param": nil, "code": nil}}))
}

func (r *response) Say(piece string) { r.delta(object{"content": piece}) }

func (r *response) Think(text string) { r.delta(object{"reasoning_content": text}) }

// opencodeNames are opencode's for the fields of Claude Code's tools. Its tools have the same names in lower case.
var opencodeNames = map[string]string{"file_path": "filePath", "old_string": "oldString", "new_string": "newString"}

func (r *response) Call(id, tool string, input fakemodel.Input) {
	renamed := object{}
	for name, value := range input {
		if other, ok := opencodeNames[name]; ok {
			name = other
		}
		renamed[name] = value
	}
	if todos, ok := input["todos"].([]fakemodel.Input); ok {
		list := []object{}
		for _, todo := range todos {
			list = append(list, object{"content": todo["content"], "status": todo["status"], "priority": "medium"})
		}
		renamed["todos"] = list
	}
	r.reason = "tool_calls"
	r.delta(object{"tool_calls": []object{{"index": 0, "id": id, "type": "function", "function": object{"name": strings.ToLower(tool), "arguments": ""}}}})
	for piece := range slices.Chunk([]rune(string(encode(renamed))), 20) {
		r.delta(object{"tool_calls": []object{{"index": 0, "function": object{"arguments": string(piece)}}}})
	}
}

func (r *response) delta(delta object) {
	r.send(object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})
}

func (r *response) send(chunk object) {
	maps.Copy(chunk, object{"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": r.request.Model})
	r.w.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(r.w, "data: %s\n\n", encode(chunk))
	_ = http.NewResponseController(r.w).Flush()
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
