// Package agent is the contract between the engine and the programs that do the work. A driver turns
// one program's protocol into the events and calls here, so nothing else knows which program runs.
package agent

import (
	"context"
	"encoding/json"

	"switchboard/backend/proc"
)

// Driver starts one kind of agent program.
type Driver interface {
	// Inspect asks the program about itself under a profile, without calling a model. A program that is
	// missing or too old is a fault.NeedsUser; one that is signed out is not an error.
	Inspect(ctx context.Context, profileDir string) (Info, error)
	// Start returns as soon as the process exists. A program that is missing or too old is a fault.NeedsUser.
	// ctx covers only the start: the process lives until it exits or Stop is called.
	Start(ctx context.Context, launch Launch) (Process, error)
}

// Process is one running agent. Its methods are safe for concurrent use and do not wait for the model.
type Process interface {
	Identity() proc.Identity
	// Events must be drained. Its last value is Exited, sent once the whole process tree is gone.
	Events() <-chan Event
	// Send adds a user message, also during a turn. Its text is never expanded. A message whose ID the
	// conversation already holds is not added again, and is reported as Accepted.
	Send(input Input) error
	Answer(requestID string, decision Decision) error
	SetMode(ctx context.Context, mode Mode) error
	SetModel(ctx context.Context, model string) error
	SetEffort(ctx context.Context, effort string) error
	// SetRules replaces the rules for what may run without asking.
	SetRules(ctx context.Context, rules []string) error
	// Stop starts ending the process tree, politely and then by force, and returns at once.
	Stop()
}

// Mode is how much an agent does without asking. There is no mode that never asks.
type Mode string

// The modes.
const (
	ModeDefault     Mode = "default"
	ModeAcceptEdits Mode = "acceptEdits"
	ModePlan        Mode = "plan"
)

// Values lists every mode.
func (Mode) Values() []Mode { return []Mode{ModeDefault, ModeAcceptEdits, ModePlan} }

// Launch is everything that one run of an agent's process is given.
type Launch struct {
	// ConversationID is a UUID chosen by the engine before the first launch.
	ConversationID string
	// Owner is the engine's session, which may have several conversations.
	Owner  string
	Resume bool
	Dir    string
	// ProfileDir, Model and Effort are empty for the program's own default.
	ProfileDir string
	Model      string
	Effort     string
	Mode       Mode
	// Rules say what may run without asking.
	Rules []string
	// ReadOnly refuses the agent's edits in Dir, whatever any rule says.
	ReadOnly bool
	// Verdict asks the agent to end each turn with one.
	Verdict bool
	// Repository is the approved content of the repository's own agent settings. When it is nil, none of
	// them load. The process never reads those files itself, since it could edit them while it runs.
	Repository *RepositorySettings
	// Foreign is true in a fork's checkout, from which not even instructions such as CLAUDE.md load.
	Foreign bool
	// Instructions are advice that is added to the system prompt.
	Instructions string
	// Provider is nil for Anthropic's models, which run on claude. Model is then the provider's own name for one.
	Provider *Provider
	// Withheld names variables of the engine's environment that hold providers' keys. An agent gets none but the one that it needs.
	Withheld []string
	// Env is added to the engine's environment.
	Env []string
}

// Provider is where a model that is not Anthropic's runs. Either BaseURL or Command is set.
type Provider struct {
	Name string `json:"name"`
	// BaseURL is that of an API like OpenAI's chat completions, and KeyVariable the environment variable with its key, if it needs one.
	BaseURL     string `json:"baseUrl,omitzero"`
	KeyVariable string `json:"apiKeyEnv,omitzero"`
	// Command starts an agent that speaks the Agent Client Protocol.
	Command []string `json:"command,omitzero"`
}

// RepositorySettings is what a repository says about agents that work in it.
type RepositorySettings struct {
	// Settings holds the settings files, lowest rank first.
	Settings []json.RawMessage
	// MCP is the content of .mcp.json, or nil.
	MCP json.RawMessage
}

// Info is what a program says about itself.
type Info struct {
	Path     string  `json:"path"`
	Version  string  `json:"version"`
	SignedIn bool    `json:"signedIn"`
	Models   []Model `json:"models"`
}

// Model is one choice in the model menu.
type Model struct {
	Value       string   `json:"value"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Efforts     []string `json:"efforts"`
}

// Input is a user message.
type Input struct {
	ID     string // a UUID
	Text   string
	Images []Image
}

// Image is a picture in a user message.
type Image struct {
	MediaType string `json:"mediaType"`
	Data      []byte `json:"data"`
}
