package session

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"switchboard/backend/agent"
	"switchboard/backend/fault"
	"switchboard/backend/rule"
	"switchboard/backend/workspace"
)

// Choices is what a session runs with. An empty field inherits until the start is made. After that, an empty
// model or effort is the program's own default.
type Choices struct {
	Workspace workspace.Kind `json:"workspace,omitzero"`
	// Agent is a role, such as coding or review.
	Agent   string     `json:"agent,omitzero"`
	Profile string     `json:"profile,omitzero"`
	Model   string     `json:"model,omitzero"`
	Effort  string     `json:"effort,omitzero"`
	Mode    agent.Mode `json:"mode,omitzero"`
}

// Resolve fills in the workspace, profile and mode. The agent, model and effort are package defaults' to decide.
func (c Choices) Resolve(defaults Choices) Choices {
	return Choices{
		Workspace: cmp.Or(c.Workspace, defaults.Workspace, workspace.Worktree),
		Agent:     c.Agent,
		Profile:   cmp.Or(c.Profile, defaults.Profile),
		Model:     c.Model,
		Effort:    c.Effort,
		Mode:      cmp.Or(c.Mode, defaults.Mode, agent.ModeDefault),
	}
}

// maxModelName is checked apart from the pattern, where a count would cost every start of the program 7 MB.
const maxModelName = 200

var (
	efforts   = []string{"low", "medium", "high", "xhigh", "max"}
	modelName = regexp.MustCompile(`^[A-Za-z0-9][^\s\p{C}]*$`)
)

// Efforts lists the efforts, lowest first.
func Efforts() []string { return slices.Clone(efforts) }

// Validate refuses what no agent could run with.
func (c Choices) Validate() error {
	if c.Workspace != "" && !slices.Contains(c.Workspace.Values(), c.Workspace) {
		return fault.Field("choices.workspace", "There is no workspace %q. Use worktree or folder.", c.Workspace)
	}
	if c.Model != "" && (len(c.Model) > maxModelName || !modelName.MatchString(c.Model)) {
		return fault.Field("choices.model", "%q is not a model's name. `switchboard model list` shows the choices.", c.Model)
	}
	if c.Effort != "" && !slices.Contains(efforts, c.Effort) {
		return fault.Field("choices.effort", "There is no effort %q. Use one of %s.", c.Effort, strings.Join(efforts, ", "))
	}
	return ValidateMode(c.Mode)
}

// ValidateMode accepts the agent's modes and the empty one.
func ValidateMode(mode agent.Mode) error {
	switch {
	case mode == "" || slices.Contains(mode.Values(), mode):
		return nil
	case strings.Contains(strings.ToLower(string(mode)), "bypass"):
		return fault.Field("choices.mode", "Switchboard never runs an agent with Bypass permissions. Use default, acceptEdits or plan, and add narrow rules for what may run without asking.")
	}
	return fault.Field("choices.mode", "There is no mode %q. Use default, acceptEdits or plan.", mode)
}

const maxRules = 200

// CleanRules returns rules for what may run without asking, trimmed and without repeats, or the fault of
// the first that is malformed or too wide.
func CleanRules(rules []string) ([]string, error) {
	if len(rules) > maxRules {
		return nil, fault.Field("rules", "There can be at most %d rules. Remove some that are no longer needed.", maxRules)
	}
	clean := []string{}
	for _, text := range rules {
		if text = strings.TrimSpace(text); text == "" || slices.Contains(clean, text) {
			continue
		}
		if err := rule.Validate(text); err != nil {
			return nil, fault.Field("rules", "%s", err)
		}
		clean = append(clean, text)
	}
	return clean, nil
}
