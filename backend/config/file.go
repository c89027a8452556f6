package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"switchboard/backend/fault"
	"switchboard/backend/op"
	"switchboard/backend/prompt"
)

// FileName is the file in the data folder.
const FileName = "config.yaml"

// File is config.yaml. The zero value is what holds without one. Readers share it, so it is never changed.
type File struct {
	Defaults     Layer                 `json:"defaults,omitzero" jsonschema:"What runs when neither a message, its sender nor its channel says otherwise."`
	Providers    map[string]Provider   `json:"providers,omitzero" jsonschema:"Where models run, by the name that goes before the slash of provider/model."`
	Agents       map[string]Agent      `json:"agents,omitzero" jsonschema:"Agents besides coding, review and ship."`
	Restrictions Restrictions          `json:"restrictions,omitzero" jsonschema:"Who may use what. Whatever no entry matches is open to everyone who may start sessions."`
	Grants       map[string][]op.Grant `json:"grants,omitzero" jsonschema:"Rights, by principal: agent, token:NAME or slack:ID."`
}

// Layer is what one scope says about the agent, the model and the effort. What is empty shows the next layer.
type Layer struct {
	Agent   string            `json:"agent,omitzero" jsonschema:"The agent that runs when a message names none."`
	Model   string            `json:"model,omitzero" jsonschema:"One model for every agent, as provider/model or by Claude's own name."`
	Effort  string            `json:"effort,omitzero" jsonschema:"How hard the model thinks."`
	Models  map[string]string `json:"models,omitzero" jsonschema:"The model, by agent."`
	Efforts map[string]string `json:"efforts,omitzero" jsonschema:"The effort, by agent."`
}

// Agent is a role.
type Agent struct {
	Description  string `json:"description,omitzero" jsonschema:"A line for the menu."`
	Instructions string `json:"instructions,omitzero" jsonschema:"Text for the system prompt."`
	Model        string `json:"model,omitzero" jsonschema:"Its model, unless defaults.models or a higher layer names one."`
	Effort       string `json:"effort,omitzero" jsonschema:"Its effort, unless defaults.efforts or a higher layer names one."`
	ReadOnly     bool   `json:"readOnly,omitzero" jsonschema:"Refuses its edits."`
	PullRequest  bool   `json:"pullRequest,omitzero" jsonschema:"Works on the pull request that the message names, at its head."`
	Pipeline     string `json:"pipeline,omitzero" jsonschema:"Runs this pipeline, with the message as its task."`
}

// The agents that come with the app.
const (
	Coding = "coding"
	Review = "review"
	Ship   = "ship"
)

// AgentNames lists the built-in agents, and then the file's.
func (f *File) AgentNames() []string {
	return append([]string{Coding, Review, Ship}, slices.Sorted(maps.Keys(f.Agents))...)
}

// Agent finds an agent by name.
func (f *File) Agent(name string) (Agent, error) {
	switch name {
	case Coding:
		return Agent{Description: "Reads, edits and runs code"}, nil
	case Ship:
		return Agent{Description: "Plans, executes, validates and opens a pull request", Pipeline: Ship}, nil
	case Review:
		return Agent{
			Description: "Reviews the pull request that you name, and changes nothing", ReadOnly: true, PullRequest: true,
			Instructions: "You are reviewing a pull request, and its head is checked out here. Change nothing, and post nothing to GitHub. " +
				"Answer with what must change, most serious first, each with its file and line. If nothing must, say so.",
		}, nil
	}
	a, ok := f.Agents[name]
	if !ok {
		return a, fault.Field("choices.agent", "There is no agent %q. Use %s.", short(name), oneOf(f.AgentNames()))
	}
	return a, nil
}

// GrantsOf lists what the file gives a principal.
func (f *File) GrantsOf(who string) []op.Grant {
	for name, grants := range f.Grants {
		if strings.EqualFold(name, who) {
			return slices.Clone(grants)
		}
	}
	return nil
}

func asStrings[S ~string](names []S) []string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return words
}

func oneOf(names []string) string { return english.WordSeries(names, "or") }

func short(text string) string { return prompt.Line(text, 80) }
