package fakemodel

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Request is one request for a model step.
type Request struct {
	Time      time.Time
	SessionID string
	Model     string
	Effort    string
	// Text is the latest of Texts, which are the user's messages without what claude adds to them.
	Text  string
	Texts []string
	// Results are the tool results so far.
	Results []string
	Images  int
	// Body is the whole request, for checking what did or did not reach the model.
	Body string
}

type body struct {
	Model     string    `json:"model"`
	MaxTokens int       `json:"max_tokens"`
	Stream    bool      `json:"stream"`
	System    content   `json:"system"`
	Messages  []message `json:"messages"`
	Output    struct {
		Effort string `json:"effort"`
	} `json:"output_config"`
}

type message struct {
	Role    string  `json:"role"`
	Content content `json:"content"`
}

type block struct {
	Type      string  `json:"type"`
	Text      string  `json:"text"`
	ID        string  `json:"id"`
	ToolUseID string  `json:"tool_use_id"`
	Content   content `json:"content"`
	Source    struct {
		MediaType string `json:"media_type"`
		Data      []byte `json:"data"`
	} `json:"source"`
}

// content is sent as a string or as blocks.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		return json.Unmarshal(data, &(*c)[0].Text)
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() string {
	var parts []string
	for _, b := range c {
		parts = append(parts, b.Text)
	}
	return strings.Join(parts, "\n")
}

func (b body) check() error {
	if b.Model == "" || b.MaxTokens < 1 || len(b.Messages) == 0 {
		return errors.New("model, max_tokens and messages are required")
	}
	var unanswered []string
	for i, msg := range b.Messages {
		if !slices.Contains([]string{"user", "assistant", "system"}, msg.Role) {
			return fmt.Errorf("messages.%d: unexpected role %q", i, msg.Role)
		}
		for _, part := range msg.Content {
			switch {
			case part.Type == "text" && strings.TrimSpace(part.Text) == "":
				return fmt.Errorf("messages.%d: text content blocks must be non-empty", i)
			case part.Type == "image" && http.DetectContentType(part.Source.Data) != part.Source.MediaType:
				return fmt.Errorf("messages.%d: the image does not match the media type %s", i, part.Source.MediaType)
			case part.Type == "tool_use":
				unanswered = append(unanswered, part.ID)
			case part.Type == "tool_result":
				at := slices.Index(unanswered, part.ToolUseID)
				if at < 0 {
					return fmt.Errorf("messages.%d: unexpected tool_use_id %s", i, part.ToolUseID)
				}
				unanswered = slices.Delete(unanswered, at, at+1)
			}
		}
		if len(unanswered) > 0 && (msg.Role != "assistant" || i == len(b.Messages)-1) {
			return fmt.Errorf("messages.%d: tool_use ids were found without tool_result blocks immediately after", i)
		}
	}
	return nil
}

var (
	midTurn     = regexp.MustCompile(`(?s)The user sent a new message while you were working:\n(.*)\n\nThis is how Claude Code`)
	addedByCLI  = regexp.MustCompile(`^\s*(<(system-reminder|task-notification|local-command-|command-name)|\[(Request interrupted|Image|SYSTEM NOTIFICATION))`)
	workingDir  = regexp.MustCompile(`(?m)(?:Primary working|^Working) directory: (.+)$`)
	planFileTip = regexp.MustCompile(`(?:create your plan|plan file already exists) at (.+?\.md)`)
)

func userText(role string, b block) (string, bool) {
	if role == "assistant" || b.Type != "text" {
		return "", false
	}
	if found := midTurn.FindStringSubmatch(b.Text); found != nil {
		return found[1], true
	}
	return b.Text, role == "user" && !addedByCLI.MatchString(b.Text)
}

func (b body) place() place {
	var p place
	for _, msg := range append([]message{{Content: b.System}}, b.Messages...) {
		text := msg.Content.text()
		// Later mentions follow the shell's cd.
		if found := workingDir.FindStringSubmatch(text); found != nil && p.dir == "" {
			p.dir = found[1]
		}
		if found := planFileTip.FindStringSubmatch(text); found != nil {
			p.planFile = found[1]
		}
	}
	return p
}

func (b body) record(session string, raw []byte) Request {
	r := Request{Time: time.Now(), SessionID: session, Model: b.Model, Effort: b.Output.Effort, Body: string(raw)}
	for _, msg := range b.Messages {
		for _, part := range msg.Content {
			if text, ok := userText(msg.Role, part); ok {
				r.Text, r.Texts = text, append(r.Texts, text)
			}
			switch part.Type {
			case "tool_result":
				r.Results = append(r.Results, part.Content.text())
			case "image":
				r.Images++
			}
		}
	}
	return r
}
