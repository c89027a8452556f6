// Package acp drives agents that speak the Agent Client Protocol: opencode, for a provider with an API like
// OpenAI's, and any other by its command. Rules and modes are applied here, one call at a time, and an agent
// is never told "always". opencode is given neither the checkout nor the key. docs/agents.md gives the reasons.
package acp

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"switchboard/backend/agent"
	"switchboard/backend/agent/child"
	"switchboard/backend/fault"
	"switchboard/backend/rule"
	"switchboard/backend/secret"
)

// Driver starts the agent of a launch that has a Provider.
type Driver struct {
	// Dir gets a folder for each conversation.
	Dir string
	// Env returns the environment that agents start from, whose PATH finds them.
	Env func() []string
}

// claudeKeys are withheld from other agents even if no provider names them.
var claudeKeys = []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"}

// Check returns the path of a provider's program, or a fault.NeedsUser if that or its key is missing.
func (d Driver) Check(provider agent.Provider) (string, error) {
	env := d.Env()
	if provider.KeyVariable != "" && child.Lookup(env, provider.KeyVariable) == "" {
		return "", fault.New(fault.NeedsUser, "The provider %s needs its key in %s, which is not set. Set that variable, and start Switchboard again.",
			provider.Name, provider.KeyVariable)
	}
	program, advice := "opencode", "Install it with `npm install --global opencode-ai`."
	if len(provider.Command) > 0 {
		program, advice = provider.Command[0], "Install it, or give its full path in config.yaml."
	}
	if path := child.Find(env, program); path != "" {
		return path, nil
	}
	return "", fault.New(fault.NeedsUser, "The provider %s runs on `%s`, which is not on your PATH. %s", provider.Name, program, advice)
}

// Start is that of an agent.Driver.
func (d Driver) Start(ctx context.Context, launch agent.Launch) (agent.Process, error) {
	launch.Mode = cmp.Or(launch.Mode, agent.ModeDefault)
	if err := cmp.Or(ctx.Err(), child.CheckMode(launch.Mode), checkRules(launch.Rules)); err != nil {
		return nil, err
	}
	if err := uuid.Validate(launch.ConversationID); err != nil {
		return nil, fmt.Errorf("the conversation's id: %w", err)
	}
	workspace, err := child.Open(launch.Dir)
	if err != nil {
		return nil, err
	}
	provider := *launch.Provider
	path, err := d.Check(provider)
	if err != nil {
		return nil, err
	}
	own := len(provider.Command) > 0
	if own && launch.Foreign {
		return nil, fault.New(fault.Invalid,
			"%s would load the settings and instructions in a fork's checkout, and Switchboard cannot stop it. Choose a model of anthropic or of an openai-compatible provider.", provider.Name)
	}
	record, err := openRecord(filepath.Join(d.Dir, launch.ConversationID))
	if err != nil {
		return nil, fmt.Errorf("read the conversation's record: %w", err)
	}
	record.Owner = launch.Owner
	if err := record.save(); err != nil {
		return nil, fmt.Errorf("write the conversation's record: %w", err)
	}

	base, withheld := d.Env(), slices.Concat(launch.Withheld, claudeKeys, []string{provider.KeyVariable})
	secrets := slices.Clone(base)
	for _, name := range withheld {
		secrets = append(secrets, "API_KEY="+child.Lookup(base, name))
	}
	env, key := slices.Concat(child.Without(base, withheld), launch.Env), child.Lookup(base, provider.KeyVariable)
	p := newProcess(launch, workspace, record, secret.Redactor(secrets))
	if !launch.Resume {
		p.sayLimits()
	}
	if own {
		if key != "" {
			env = append(env, provider.KeyVariable+"="+key)
		}
		p.name, p.home = provider.Name, workspace.Real
		err = p.start(path, provider.Command[1:], env)
	} else {
		err = p.startOpencode(path, env, key)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func checkRules(rules []string) error {
	for _, text := range rules {
		if err := rule.Validate(text); err != nil {
			return err
		}
	}
	return nil
}

// sayLimits tells the user, once in a conversation, what it goes without.
func (p *process) sayLimits() {
	provider := p.launch.Provider
	if len(provider.Command) > 0 {
		p.notice("%s runs with its own settings, and may load the repository's. Switchboard's rules and modes apply only to what it asks about.", provider.Name)
	} else if p.launch.Effort != "" {
		p.notice("%s", p.noEffort())
	}
	if p.launch.Repository != nil {
		p.notice("The repository's hooks, MCP servers and permission rules are Claude Code's, so they do not apply to %s.", provider.Name)
	}
}

func (p *process) noEffort() string {
	return "Effort is not sent to " + p.launch.Provider.Name + ", so the model runs at its own default."
}

// instructions returns the repository's top-level instructions, which opencode cannot see for itself.
func (p *process) instructions() string {
	if p.launch.Foreign {
		return ""
	}
	for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
		path := filepath.Join(p.workspace.Real, name)
		stat, err := os.Stat(path)
		switch {
		case err != nil || !stat.Mode().IsRegular():
		case !p.workspace.Holds(path):
			p.notice("%s", child.Stray(name))
			return ""
		case stat.Size() > longestInstructions:
			p.notice("%s is over 1 MB, so the agent works without it.", name)
			return ""
		default:
			text, _ := os.ReadFile(filepath.Clean(path))
			return "The repository's instructions, from " + name + ":\n\n" + string(text)
		}
	}
	return ""
}

const longestInstructions = 1 << 20
