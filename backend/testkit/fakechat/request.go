package fakechat

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"switchboard/backend/testkit/fakemodel"
)

// body has every field that is accepted.
type body struct {
	Model         string    `json:"model"`
	Messages      []message `json:"messages"`
	Effort        string    `json:"reasoning_effort"`
	MaxTokens     int       `json:"max_tokens"`
	ToolChoice    string    `json:"tool_choice"`
	Stream        bool      `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools []struct {
		Type     string `json:"type"`
		Function struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			Parameters  json.RawMessage `json:"parameters"`
		} `json:"function"`
	} `json:"tools"`

	history []fakemodel.Entry
	images  int
	dir     string
}

type message struct {
	Role      string          `json:"role"`
	Content   json.RawMessage `json:"content"`
	Reasoning string          `json:"reasoning_content"`
	CallID    string          `json:"tool_call_id"`
	Calls     []struct {
		ID       string `json:"id"`
		Type     string `json:"type"`
		Function struct {
			Name      string `json:"name"`
			Arguments string `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

type part struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url"`
}

func decode(data []byte, value any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(value)
}

var workingDir = regexp.MustCompile(`(?m)^\s*Working directory: (.+)$`)

func parse(raw []byte) (body, error) {
	var b body
	if err := decode(raw, &b); err != nil {
		return b, err
	}
	if b.Model == "" || len(b.Messages) == 0 || !b.Stream {
		return b, errors.New("model and messages are required, and scripts are only played as streams")
	}
	if b.MaxTokens > 0 && strings.Contains(b.Model, "gpt-5") {
		return b, errors.New("max_tokens is not supported with this model")
	}
	var unanswered []string
	for i, m := range b.Messages {
		at := slices.Index(unanswered, m.CallID)
		switch {
		case !slices.Contains([]string{"system", "user", "assistant", "tool"}, m.Role):
			return b, fmt.Errorf("messages[%d]: unexpected role %q", i, m.Role)
		case m.Role == "tool" && at >= 0:
			unanswered = slices.Delete(unanswered, at, at+1)
		case m.Role == "tool" || len(unanswered) > 0:
			return b, fmt.Errorf("messages[%d]: each tool call must be followed by one message that responds to it", i)
		}
		for _, call := range m.Calls {
			if call.ID == "" || call.Type != "function" || !json.Valid([]byte(call.Function.Arguments)) {
				return b, fmt.Errorf("messages[%d]: a tool call needs an id, a type and arguments in JSON", i)
			}
			unanswered = append(unanswered, call.ID)
		}
		if err := b.add(m); err != nil {
			return b, fmt.Errorf("messages[%d]: %w", i, err)
		}
	}
	if len(unanswered) > 0 {
		return b, errors.New("the last tool calls have no response")
	}
	return b, nil
}

func (b *body) add(m message) error {
	parts := []part{{Type: "text"}}
	if json.Unmarshal(m.Content, &parts[0].Text) != nil {
		if err := decode(m.Content, &parts); err != nil {
			return err
		}
	}
	for _, p := range parts {
		switch {
		case p.Type == "image_url" && m.Role == "user" && strings.HasPrefix(p.Image.URL, "data:image/"):
			b.images++
		case p.Type != "text":
			return fmt.Errorf("unexpected content of type %q", p.Type)
		case m.Role != "system":
			interrupted := m.Role == "tool" && (p.Text == "[Tool execution was interrupted]" || p.Text == "Tool execution aborted")
			b.history = append(b.history, fakemodel.Entry{Role: m.Role, Text: p.Text, CallID: m.CallID, Interrupted: interrupted})
		case workingDir.MatchString(p.Text):
			b.dir = workingDir.FindStringSubmatch(p.Text)[1]
		}
	}
	return nil
}
