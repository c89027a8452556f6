package engine

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"switchboard/backend/config"
	"switchboard/backend/defaults"
	"switchboard/backend/fault"
	"switchboard/backend/principal"
	"switchboard/backend/store"
)

// SetDefaults changes the values that are given. An empty one inherits again.
type SetDefaults struct {
	Agent  *string `json:"agent,omitzero"`
	Model  *string `json:"model,omitzero"`
	Effort *string `json:"effort,omitzero"`
	// Models and Efforts are by agent.
	Models  map[string]string `json:"models,omitzero"`
	Efforts map[string]string `json:"efforts,omitzero"`
}

// SetInstructions replaces a scope's instructions. Empty text clears them.
type SetInstructions struct {
	Text string `json:"text"`
}

// ChannelName is a project, or a Slack channel as slack:ID.
type ChannelName struct {
	Channel string `json:"channel"`
}

// SetChannelDefaults is SetDefaults for a channel.
type SetChannelDefaults struct {
	ChannelName
	SetDefaults
	// Project binds a Slack channel to the project that its messages work in. An empty one unbinds it.
	Project *string `json:"project,omitzero"`
}

// SetChannelInstructions is SetInstructions for a channel.
type SetChannelInstructions struct {
	ChannelName
	SetInstructions
}

type scopeEdit func(store.Queries, *defaults.Overrides) error

// SetMine changes the caller's own defaults.
func (e *Engine) SetMine(ctx context.Context, in SetDefaults) (defaults.Overrides, error) {
	return e.editScope(store.Mine(principal.From(ctx)), e.setting(in))
}

// InstructMine replaces the caller's own instructions.
func (e *Engine) InstructMine(ctx context.Context, in SetInstructions) (defaults.Overrides, error) {
	return e.editScope(store.Mine(principal.From(ctx)), in.apply)
}

// ClearMine drops the caller's own defaults and instructions.
func (e *Engine) ClearMine(ctx context.Context, _ None) (defaults.Overrides, error) {
	return e.editScope(store.Mine(principal.From(ctx)), clearScope)
}

// SetChannel changes a channel's defaults.
func (e *Engine) SetChannel(_ context.Context, in SetChannelDefaults) (defaults.Overrides, error) {
	return e.editChannel(in.Channel, func(q store.Queries, scope *defaults.Overrides) error {
		if in.Project != nil {
			if !strings.HasPrefix(in.Channel, "slack:") {
				return fault.Field("project", "Only a Slack channel is bound to a project. Name one as slack:ID.")
			}
			at, err := locate(q, *in.Project, "")
			if err != nil {
				return err
			}
			scope.ProjectID = at.project.ID
		}
		return e.setting(in.SetDefaults)(q, scope)
	})
}

// InstructChannel replaces a channel's instructions.
func (e *Engine) InstructChannel(_ context.Context, in SetChannelInstructions) (defaults.Overrides, error) {
	return e.editChannel(in.Channel, in.apply)
}

// ClearChannel drops a channel's defaults and instructions.
func (e *Engine) ClearChannel(_ context.Context, in ChannelName) (defaults.Overrides, error) {
	return e.editChannel(in.Channel, clearScope)
}

func (e *Engine) editChannel(channel string, edit scopeEdit) (defaults.Overrides, error) {
	at, err := locate(e.store.Queries, "", channel)
	switch {
	case err != nil:
		return defaults.Overrides{}, err
	case at.slack != "":
		return e.editScope(store.SlackScope(at.slack), edit)
	case at.project.ID != "":
		return e.editScope(store.ProjectScope(at.project.ID), edit)
	}
	return defaults.Overrides{}, fault.Field("channel", "Say which channel: a project, or a Slack channel as slack:ID.")
}

func (e *Engine) editScope(name store.ScopeName, edit scopeEdit) (defaults.Overrides, error) {
	return write(e, func(tx *store.Tx) (defaults.Overrides, error) {
		scope, err := tx.Scope(name)
		if err == nil {
			err = edit(tx.Queries, &scope)
		}
		if err != nil {
			return scope, err
		}
		return scope, tx.SaveScope(name, scope)
	})
}

// setting checks only what it is given, so that a value which config.yaml has since dropped blocks no other change.
func (e *Engine) setting(in SetDefaults) scopeEdit {
	return func(_ store.Queries, scope *defaults.Overrides) error {
		file, err := e.config.File()
		if err != nil {
			return err
		}
		one := func(there, given *string) string {
			if given == nil {
				return ""
			}
			*there = strings.TrimSpace(*given)
			return *there
		}
		return file.CheckLayer(config.Layer{
			Agent: one(&scope.Agent, in.Agent), Model: one(&scope.Model, in.Model), Effort: one(&scope.Effort, in.Effort),
			Models: merge(&scope.Models, in.Models), Efforts: merge(&scope.Efforts, in.Efforts),
		})
	}
}

// merge applies changes by agent, and returns those to check: all but the removal of a value that was there.
func merge(there *map[string]string, changes map[string]string) map[string]string {
	merged, unchecked := map[string]string{}, map[string]string{}
	maps.Copy(merged, *there)
	for name, value := range changes {
		if value = strings.TrimSpace(value); value != "" || merged[name] == "" {
			unchecked[cmp.Or(name, " ")] = value
		}
		if merged[name] = value; value == "" {
			delete(merged, name)
		}
	}
	if *there = merged; len(merged) == 0 {
		*there = nil
	}
	return unchecked
}

func (in SetInstructions) apply(_ store.Queries, scope *defaults.Overrides) error {
	scope.Instructions = strings.TrimSpace(in.Text)
	return config.CheckInstructions(scope.Instructions)
}

// clearScope keeps a binding, which says where a channel works and overrides nothing.
func clearScope(_ store.Queries, scope *defaults.Overrides) error {
	*scope = defaults.Overrides{ProjectID: scope.ProjectID}
	return nil
}
