package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/engine/dispatch"
	"switchboard/backend/op"
	"switchboard/backend/principal"
	"switchboard/backend/project"
	"switchboard/backend/session"
	"switchboard/backend/store"
)

// ShowConfig asks what would be in force for the caller. Every part is optional.
type ShowConfig struct {
	// Channel is a project, or a Slack channel as slack:ID.
	Channel string `json:"channel,omitzero"`
	// Session adds a thread, and Message the directives at its front.
	Session string `json:"session,omitzero"`
	Message string `json:"message,omitzero"`
}

// ConfigInForce is what a start by the caller would run with, and why.
type ConfigInForce struct {
	defaults.Resolved
	Who string `json:"who"`
	// Channel is a Slack channel, or else the project's name. Project is that name either way.
	Channel string `json:"channel,omitzero"`
	Project string `json:"project,omitzero"`
	// Mine and OfChannel are what is set in those two scopes.
	Mine         defaults.Overrides   `json:"me"`
	OfChannel    defaults.Overrides   `json:"channelSettings"`
	Agents       []AgentInForce       `json:"agents"`
	Providers    []ProviderInForce    `json:"providers"`
	Restrictions []RestrictionInForce `json:"restrictions"`
	Grants       []GrantsInForce      `json:"grants"`
	Efforts      []string             `json:"efforts"`
	Path         string               `json:"path"`
	Exists       bool                 `json:"exists"`
	// Problem says what is wrong with config.yaml, whose last good version is then in force.
	Problem string `json:"problem,omitzero"`
	// Refusal says why such a start would be refused.
	Refusal string `json:"refusal,omitzero"`
}

// AgentInForce is an agent, with what it would run with if it were named.
type AgentInForce struct {
	Name        string           `json:"name"`
	Description string           `json:"description"`
	ReadOnly    bool             `json:"readOnly"`
	PullRequest bool             `json:"pullRequest"`
	Pipeline    string           `json:"pipeline,omitzero"`
	Model       defaults.Sourced `json:"model"`
	Effort      defaults.Sourced `json:"effort"`
}

// ProviderInForce leaves out a provider's address and command, which can hold secrets.
type ProviderInForce struct {
	Name string              `json:"name"`
	Type config.ProviderType `json:"type"`
	// Models are those that config.yaml offers, as provider/model.
	Models  []string `json:"models"`
	Problem string   `json:"problem,omitzero"`
}

// RestrictionInForce is a restriction, and whether the caller is among those allowed.
type RestrictionInForce struct {
	config.Restriction
	You bool `json:"you"`
}

// GrantsInForce is what config.yaml gives one principal.
type GrantsInForce struct {
	Who    string     `json:"who"`
	Grants []op.Grant `json:"grants"`
}

// ShowConfig says what is in force for the caller, and where each value comes from.
func (e *Engine) ShowConfig(ctx context.Context, in ShowConfig) (ConfigInForce, error) {
	state, who := e.config.State(), principal.From(ctx)
	file, err := state.Good()
	if err != nil {
		return ConfigInForce{}, err
	}
	return store.Read(e.store, func(q store.Queries) (out ConfigInForce, err error) {
		at, thread, err := threadOf(q, in)
		if err != nil {
			return out, err
		}
		var m defaults.Message
		if m, at.project, err = readMessage(q, in.Message, at.project); err == nil {
			err = file.CheckLayer(m.Picked)
		}
		if err != nil {
			return out, err
		}
		standing, err := dispatch.ReadStanding(q, file, who, at.project, at.slack)
		if err != nil {
			return out, err
		}
		layers := standing.Layers
		layers.Directive, layers.Thread = m.Picked, thread
		out = describeFile(file, who)
		out.Resolved, out.Agents = defaults.Resolve(layers), agentsInForce(standing.Layers)
		out.Channel, out.Project, out.Mine = cmp.Or(at.slack, at.project.Name), at.project.Name, standing.Mine
		if len(standing.Channels) > 0 {
			out.OfChannel = standing.Channels[0]
		}
		out.Path, out.Exists, out.Problem = e.config.Path, state.Exists, state.Warning()
		out.Refusal = refusal(file, who, out.Onto(session.Choices{}), at.project)
		return out, nil
	})
}

func threadOf(q store.Queries, in ShowConfig) (at whereabouts, thread config.Layer, err error) {
	var s session.Session
	if in.Session != "" {
		if s, err = q.Session(in.Session); err != nil {
			return at, thread, err
		}
		thread = defaults.History(s.Choices)
	}
	at, err = locate(q, s.ProjectID, in.Channel)
	return at, thread, err
}

func refusal(file *config.File, who principal.Principal, choices session.Choices, p project.Project) string {
	if err := cmp.Or(file.CheckChoices(choices), file.Permit(who, choices, p.Repo)); err != nil {
		return err.Error()
	}
	return ""
}

func agentsInForce(layers defaults.Layers) (agents []AgentInForce) {
	for _, name := range layers.File.AgentNames() {
		role, _ := layers.File.Agent(name)
		layers.Directive = config.Layer{Agent: name}
		resolved := defaults.Resolve(layers)
		agents = append(agents, AgentInForce{name, role.Description, role.ReadOnly, role.PullRequest, role.Pipeline, resolved.Model, resolved.Effort})
	}
	return agents
}

func describeFile(file *config.File, who principal.Principal) ConfigInForce {
	out := ConfigInForce{Who: string(who), Efforts: session.Efforts()}
	for _, name := range file.ProviderNames() {
		block := file.Providers[name]
		shown := ProviderInForce{Name: name, Type: cmp.Or(block.Type, config.TypeACP)}
		if name == config.Anthropic {
			shown.Type = config.TypeAnthropic
		}
		if shown.Type == config.TypeACP && len(block.Models) == 0 {
			block.Models = []string{config.Default}
		}
		for _, model := range block.Models {
			shown.Models = append(shown.Models, name+"/"+model)
		}
		if err := file.MissingKey(name); err != nil {
			shown.Problem = err.Error()
		}
		out.Providers = append(out.Providers, shown)
	}
	for _, r := range file.Restrictions.List() {
		out.Restrictions = append(out.Restrictions, RestrictionInForce{r, r.Admits(who)})
	}
	for _, name := range slices.Sorted(maps.Keys(file.Grants)) {
		out.Grants = append(out.Grants, GrantsInForce{name, file.Grants[name]})
	}
	return out
}

// configChecks are the doctor's checks of config.yaml, if there is one.
func (e *Engine) configChecks() []func() Finding {
	state := e.config.State()
	if !state.Exists {
		return nil
	}
	return []func() Finding{func() Finding {
		if state.Problem != "" {
			return Finding{config.FileName, Broken, state.Warning()}
		}
		for _, name := range state.File.ProviderNames() {
			if err := state.File.MissingKey(name); err != nil {
				return Finding{config.FileName, Warning, err.Error()}
			}
		}
		return Finding{config.FileName, Fine, e.config.Path}
	}}
}
