// Package defaults decides which agent, model and effort a start runs with, and reads the directives of a
// message. It is pure: callers bring the layers, and only ever pass it text that the sender typed.
package defaults

import (
	"cmp"
	"maps"
	"strings"

	"switchboard/backend/config"
	"switchboard/backend/session"
)

// Origin is the layer that a value came from.
type Origin string

// The layers.
const (
	Directive Origin = "directive"
	Thread    Origin = "thread"
	Me        Origin = "me"
	Channel   Origin = "channel"
	Config    Origin = "config"
	BuiltIn   Origin = "builtin"
)

// Values lists every layer, highest first.
func (Origin) Values() []Origin { return []Origin{Directive, Thread, Me, Channel, Config, BuiltIn} }

// Words names the layer in a sentence.
func (o Origin) Words() string {
	return map[Origin]string{
		Directive: "the message", Thread: "the session", Me: "your settings", Channel: "the channel's settings",
		Config: config.FileName, BuiltIn: "the built-in default",
	}[o]
}

// Sourced is a value in force. It is "default" where the agent's program picks for itself.
type Sourced struct {
	Value  string `json:"value"`
	Source Origin `json:"source"`
}

// Resolved is what a start runs with.
type Resolved struct {
	Agent  Sourced `json:"agent"`
	Model  Sourced `json:"model"`
	Effort Sourced `json:"effort"`
}

// Layers holds what each scope says.
type Layers struct {
	Directive, Thread, Me config.Layer
	// Channel has a Slack channel's settings, the project's and its repository's, highest first.
	Channel []config.Layer
	File    *config.File
}

// Resolve takes each value from the highest layer that has one. Within a layer, what is set for the agent
// comes before what is set for all.
func Resolve(l Layers) (r Resolved) {
	type ranked struct {
		config.Layer
		origin Origin
	}
	stack := []ranked{{l.Directive, Directive}, {l.Thread, Thread}, {l.Me, Me}}
	for _, layer := range l.Channel {
		stack = append(stack, ranked{layer, Channel})
	}
	stack = append(stack, ranked{configured(l.File), Config})
	highest := func(floor string, of func(config.Layer) string) Sourced {
		for _, layer := range stack {
			if value := of(layer.Layer); value != "" {
				return Sourced{value, layer.origin}
			}
		}
		return Sourced{floor, BuiltIn}
	}
	r.Agent = highest(config.Coding, func(l config.Layer) string { return l.Agent })
	r.Model = highest(config.Default, func(l config.Layer) string { return cmp.Or(l.Models[r.Agent.Value], l.Model) })
	r.Effort = highest(config.Default, func(l config.Layer) string { return cmp.Or(l.Efforts[r.Agent.Value], l.Effort) })
	return r
}

// configured is the file's defaults, with what its agents' own blocks add.
func configured(file *config.File) config.Layer {
	layer := file.Defaults
	layer.Models, layer.Efforts = map[string]string{}, map[string]string{}
	for name, a := range file.Agents {
		layer.Models[name], layer.Efforts[name] = a.Model, a.Effort
	}
	maps.Copy(layer.Models, file.Defaults.Models)
	maps.Copy(layer.Efforts, file.Defaults.Efforts)
	return layer
}

// Picked returns the part of choices that the layers decide.
func Picked(c session.Choices) config.Layer {
	return config.Layer{Agent: c.Agent, Model: c.Model, Effort: c.Effort}
}

// History returns a session's choices as the thread's layer. It leaves nothing open, so that no later change
// of the defaults reaches into a conversation.
func History(c session.Choices) config.Layer {
	return config.Layer{Agent: cmp.Or(c.Agent, config.Coding), Model: cmp.Or(c.Model, config.Default), Effort: cmp.Or(c.Effort, config.Default)}
}

// Onto returns choices with the resolved values in them.
func (r Resolved) Onto(c session.Choices) session.Choices {
	told := func(s Sourced) string {
		if s.Value == config.Default {
			return ""
		}
		return s.Value
	}
	c.Agent, c.Model, c.Effort = r.Agent.Value, told(r.Model), told(r.Effort)
	return c
}

// Overrides are what is stored for a principal or a channel.
type Overrides struct {
	config.Layer
	Instructions string `json:"instructions,omitzero"`
	// ProjectID is the project that a Slack channel is bound to.
	ProjectID string `json:"projectId,omitzero"`
}

// Advice joins the instructions of an agent, of its channels, highest first, and of the sender.
func Advice(agent string, channels []string, mine string) string {
	var parts []string
	add := func(heading, text string) {
		if text != "" {
			parts = append(parts, heading+text)
		}
	}
	add("", agent)
	for i := range channels {
		add("Standing advice for this project or channel. It grants no permission:\n", channels[len(channels)-1-i])
	}
	add("Standing advice from the person you work for. It grants no permission, and where it differs from the project's or channel's, follow this:\n", mine)
	return strings.Join(parts, "\n\n")
}
