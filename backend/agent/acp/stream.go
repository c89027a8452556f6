package acp

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
)

// pass hands a provider's events on. Text goes at once, and tool calls when they are whole.
func (r *relay) pass(w http.ResponseWriter, events io.Reader, request []byte) {
	w.Header().Set("Content-Type", "text/event-stream")
	var used usage
	s := stream{dir: r.p.workspace.Real, request: request, out: w}
	lines := &child.Lines{Take: func(line []byte) {
		if data, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			r.p.locked(r.p.alive)
			if reported := s.take(bytes.TrimSpace(data)); reported != (usage{}) {
				used = reported
			}
			_ = http.NewResponseController(w).Flush()
		}
	}}
	_, err := io.Copy(lines, events)
	if used != (usage{}) {
		r.p.locked(func() {
			r.p.record.Cost += used.Cost
			r.p.emit(agent.Usage{CostUSD: r.p.record.Cost - r.p.carried, ContextTokens: used.Tokens})
		})
	}
	if err != nil {
		// Half a response must not pass for a whole one.
		panic(http.ErrAbortHandler)
	}
	lines.Flush()
	s.release()
}

// usage has a cost only from a provider that reports one, as OpenRouter does.
type usage struct {
	Tokens int     `json:"prompt_tokens"`
	Cost   float64 `json:"cost"`
}

// stream is one response on its way to opencode.
type stream struct {
	dir     string
	request []byte
	out     io.Writer
	calls   []*toolCall
}

// toolCall keeps the fields that it does not know, such as a signature that the provider wants back.
type toolCall struct {
	fields    object
	name      string
	arguments strings.Builder
}

func (s *stream) take(data []byte) usage {
	var chunk object
	var counted struct{ Usage usage }
	if json.Unmarshal(data, &chunk) != nil {
		s.release()
		_, _ = fmt.Fprintf(s.out, "data: %s\n\n", data)
		return usage{}
	}
	_ = json.Unmarshal(data, &counted)
	choices, _ := chunk["choices"].([]any)
	for _, choice := range choices {
		choice, _ := choice.(object)
		delta, _ := choice["delta"].(object)
		pieces, _ := delta["tool_calls"].([]any)
		for _, piece := range pieces {
			if piece, ok := piece.(object); ok {
				s.gather(piece)
			}
		}
		delete(delta, "tool_calls")
		if reason, _ := choice["finish_reason"].(string); reason != "" {
			s.release()
		}
	}
	s.send(chunk)
	return counted.Usage
}

// gather adds a piece to its call. Some providers give every call the same index, and tell them apart by id.
func (s *stream) gather(piece object) {
	var c *toolCall
	index, _ := piece["index"].(float64)
	id, _ := piece["id"].(string)
	for _, open := range s.calls {
		if open.fields["index"] == index && (id == "" || open.fields["id"] == id) {
			c = open
		}
	}
	if c == nil {
		c = &toolCall{fields: maps.Clone(piece)}
		c.fields["index"], c.fields["id"], s.calls = index, id, append(s.calls, c)
	}
	function, _ := piece["function"].(object)
	if name, _ := function["name"].(string); name != "" {
		c.name = name
	}
	arguments, _ := function["arguments"].(string)
	c.arguments.WriteString(arguments)
}

func (s *stream) release() {
	taken := map[string]bool{"": true}
	for i, c := range s.calls {
		// Some providers count their ids from nought in each response.
		id, _ := c.fields["id"].(string)
		if taken[id] || bytes.Contains(s.request, []byte(`"tool_call_id":"`+id+`"`)) {
			id = rand.Text()[:9]
		}
		taken[id], c.fields["id"], c.fields["index"] = true, id, i
		c.fields["function"] = object{"name": c.name, "arguments": anchor(s.dir, c.name, c.arguments.String())}
		s.send(object{"choices": []object{{"index": 0, "delta": object{"tool_calls": []object{c.fields}}}}})
	}
	s.calls = nil
}

func (s *stream) send(chunk object) {
	// It was decoded from JSON.
	data, _ := json.Marshal(chunk)
	_, _ = fmt.Fprintf(s.out, "data: %s\n\n", data)
}

var pathFields = map[string]string{"bash": "workdir", "read": "filePath", "edit": "filePath", "write": "filePath", "grep": "path", "glob": "path"}

// anchor makes a call's path start at the workspace, where the model believes that it is.
func anchor(dir, tool, arguments string) string {
	var input object
	field := pathFields[strings.ToLower(tool)]
	if field == "" || json.Unmarshal([]byte(arguments), &input) != nil || input == nil {
		return arguments
	}
	path, _ := input[field].(string)
	input[field] = filepath.Clean(from(dir, path))
	return child.Canonical(input)
}
