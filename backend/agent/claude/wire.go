package claude

import (
	"encoding/json"
	"errors"
	"strings"

	"switchboard/backend/agent"
)

// object is JSON that is written to claude, or whose shape only a tool or a settings file knows.
type object = map[string]any

// message is any line that claude writes. The reference is sdk.d.ts in @anthropic-ai/claude-agent-sdk.
type message struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	Parent  string `json:"parent_tool_use_id"`

	// The control protocol.
	RequestID string  `json:"request_id"`
	Request   request `json:"request"`
	Response  struct {
		Subtype   string          `json:"subtype"`
		RequestID string          `json:"request_id"`
		Response  json.RawMessage `json:"response"`
		Error     string          `json:"error"`
	} `json:"response"`

	// assistant, user and stream_event.
	Message struct {
		Model   string  `json:"model"`
		Content content `json:"content"`
		Usage   struct {
			Input         int `json:"input_tokens"`
			CacheRead     int `json:"cache_read_input_tokens"`
			CacheCreation int `json:"cache_creation_input_tokens"`
		} `json:"usage"`
	} `json:"message"`
	Event struct {
		Type  string `json:"type"`
		Block block  `json:"content_block"`
		Delta block  `json:"delta"`
	} `json:"event"`
	Error    string `json:"error"`
	APIError string `json:"api_error"`

	// system and command_lifecycle.
	State          string `json:"state"`
	CommandID      string `json:"command_uuid"`
	PermissionMode string `json:"permissionMode"`
	Level          string `json:"level"`
	Content        string `json:"content"`
	Tasks          []struct {
		Ambient bool `json:"ambient"`
	} `json:"tasks"`
	Attempt     int `json:"attempt"`
	MaxRetries  int `json:"max_retries"`
	ErrorStatus int `json:"error_status"`
	UsageLimit  struct {
		ResetsAt float64 `json:"resets_at"`
	} `json:"usage_limit"`

	RateLimit struct {
		Status   string  `json:"status"`
		ResetsAt float64 `json:"resetsAt"`
	} `json:"rate_limit_info"`

	// result.
	IsError    bool           `json:"is_error"`
	Result     string         `json:"result"`
	Verdict    *agent.Verdict `json:"structured_output"`
	Errors     []string       `json:"errors"`
	InputIDs   []string       `json:"user_message_uuids"`
	CostUSD    float64        `json:"total_cost_usd"`
	ModelUsage map[string]struct {
		ContextWindow int `json:"contextWindow"`
	} `json:"modelUsage"`
}

// decode keeps what it can: a field has different types in different kinds of message.
func decode(line []byte) (message, bool) {
	var m message
	err := json.Unmarshal(line, &m)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return m, (err == nil || mistyped) && m.Type != ""
}

// request is something that claude wants answered: can_use_tool or hook_callback.
type request struct {
	Subtype     string          `json:"subtype"`
	Tool        string          `json:"tool_name"`
	CallID      string          `json:"tool_use_id"`
	Input       json.RawMessage `json:"input"`
	AgentID     string          `json:"agent_id"`
	Reason      string          `json:"decision_reason"`
	ReasonType  string          `json:"decision_reason_type"`
	BlockedPath string          `json:"blocked_path"`
	NoRule      bool            `json:"suppress_always_allow_rule"`
	Interactive bool            `json:"requires_user_interaction"`
	AskRule     json.RawMessage `json:"matched_ask_rule"`
	Suggestions []struct {
		Type     string `json:"type"`
		Behavior string `json:"behavior"`
		Rules    []struct {
			Tool    string `json:"toolName"`
			Content string `json:"ruleContent"`
		} `json:"rules"`
	} `json:"permission_suggestions"`
}

type block struct {
	Type     string          `json:"type"`
	Text     string          `json:"text"`
	Thinking string          `json:"thinking"`
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Input    json.RawMessage `json:"input"`
	CallID   string          `json:"tool_use_id"`
	Content  content         `json:"content"`
	IsError  bool            `json:"is_error"`
}

// content comes as a string or as blocks.
type content []block

// UnmarshalJSON never fails, since that would lose the rest of the line.
func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*c = content{{Type: "text"}}
		_ = json.Unmarshal(data, &(*c)[0].Text)
	} else {
		_ = json.Unmarshal(data, (*[]block)(c))
	}
	return nil
}

func (c content) text() string {
	parts := make([]string, len(c))
	for i, b := range c {
		if parts[i] = b.Text; b.Type != "text" {
			parts[i] = "[" + b.Type + "]"
		}
	}
	return strings.Join(parts, "\n")
}

// initialized is the answer to initialize.
type initialized struct {
	Account account `json:"account"`
	Models  []struct {
		Value                 string   `json:"value"`
		DisplayName           string   `json:"displayName"`
		Description           string   `json:"description"`
		SupportedEffortLevels []string `json:"supportedEffortLevels"`
	} `json:"models"`
}

type account struct {
	Email        string `json:"email"`
	Subscription string `json:"subscriptionType"`
	TokenSource  string `json:"tokenSource"`
	KeySource    string `json:"apiKeySource"`
	Provider     string `json:"apiProvider"`
}

// signedIn takes a cloud provider's credentials on trust: claude does not look at them before a request.
func (a account) signedIn() bool {
	has := func(source string) bool { return source != "" && source != "none" }
	return has(a.TokenSource) || has(a.KeySource) || a.Email != "" || a.Subscription != "" || a.Provider != "" && a.Provider != "firstParty"
}
