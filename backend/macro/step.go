// Package macro holds the steps of a macro, what they may be saved with, and the record of a run. It is pure:
// Fill says exactly what a step would do with given values, and the engine does it.
package macro

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"switchboard/backend/pipeline"
	"switchboard/backend/placeholder"
	"switchboard/backend/session"
)

// Action is what a step does.
type Action string

// The kinds of step.
const (
	Notify   Action = "notify"
	Read     Action = "read"
	Call     Action = "call"
	Command  Action = "command"
	Open     Action = "open"
	Session  Action = "session"
	Pipeline Action = "pipeline"
)

// Values lists every kind.
func (Action) Values() []Action {
	return []Action{Notify, Read, Call, Command, Open, Session, Pipeline}
}

// HasResult reports whether later steps can use what the step gives.
func (a Action) HasResult() bool { return a != Notify && a != Open }

// StartsWork reports whether the step starts an agent.
func (a Action) StartsWork() bool { return a == Session || a == Pipeline }

// Step is one thing that a macro does. Only the fields that its kind needs are kept.
type Step struct {
	Kind Action `json:"kind"`
	// Name lets later steps use the result as {{steps.NAME}}. Without one, its number does.
	Name string `json:"name,omitzero"`

	// Title and Body are a notification's.
	Title string `json:"title,omitzero"`
	Body  string `json:"body,omitzero"`

	Server   string `json:"server,omitzero"`
	Resource string `json:"resource,omitzero"`
	Tool     string `json:"tool,omitzero"`
	// Arguments is the text of a JSON object, whose strings may hold placeholders.
	Arguments string `json:"arguments,omitzero"`

	// Command is a program, which no shell starts. Each of Args is one argument, and each of Env is NAME=value.
	Command string   `json:"command,omitzero"`
	Args    []string `json:"args,omitzero"`
	Env     []string `json:"env,omitzero"`
	Stdin   string   `json:"stdin,omitzero"`
	// Dir is the project's folder when it is empty, or without a project the home folder.
	Dir string `json:"dir,omitzero"`
	// Unapproved is true for a command that the user has not seen. The macro does not run.
	Unapproved bool `json:"unapproved,omitzero"`

	URL string `json:"url,omitzero"`

	// Project is the macro's own when it is empty.
	Project  string          `json:"project,omitzero"`
	Prompt   string          `json:"prompt,omitzero"`
	Choices  session.Choices `json:"choices,omitzero"`
	Pipeline string          `json:"pipeline,omitzero"`
	pipeline.Leave

	// TimeoutSeconds is a minute when it is zero.
	TimeoutSeconds int `json:"timeoutSeconds,omitzero"`
}

// Timeout is how long the step may take.
func (s Step) Timeout() time.Duration {
	return time.Duration(cmp.Or(s.TimeoutSeconds, defaultTimeout)) * time.Second
}

// ResultName is what placeholders call the result of the step at an index.
func (s Step) ResultName(index int) string {
	return "steps." + cmp.Or(s.Name, strconv.Itoa(index+1))
}

// Runs is the pipeline that the step starts, if it starts one.
func (s Step) Runs() *pipeline.Start {
	if s.Kind != Pipeline {
		return nil
	}
	return &pipeline.Start{Pipeline: s.Pipeline, Leave: s.Leave}
}

// Names lists the values that the steps use.
func Names(steps []Step) (names []string) {
	for _, s := range steps {
		for _, text := range slices.Concat([]string{s.Title, s.Body, s.Resource, s.Arguments, s.Stdin, s.URL, s.Prompt}, s.Args, s.Env) {
			for _, ref := range placeholder.Refs(text) {
				names = append(names, ref.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Unapproved reports whether a command of the steps awaits the user's approval.
func Unapproved(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Unapproved })
}

// Distrust returns clean steps that did not come from the user, with each command unapproved unless known has
// the very same one approved.
func Distrust(steps, known []Step) []Step {
	steps = slices.Clone(steps)
	for i := range steps {
		s := &steps[i]
		s.Unapproved = false
		s.Unapproved = s.Kind == Command && !slices.ContainsFunc(known, func(k Step) bool { return reflect.DeepEqual(k, *s) })
	}
	return steps
}

// WithoutValues returns steps whose variables have only their names, since a value may be a secret.
func WithoutValues(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i, s := range steps {
		steps[i].Env = slices.Clone(s.Env)
		for n, variable := range s.Env {
			name, _, _ := strings.Cut(variable, "=")
			steps[i].Env[n] = name + "=[hidden]"
		}
	}
	return steps
}

// Describe says what a step does: a first line, and then its details. Of a command it leaves nothing out.
func (s Step) Describe() string {
	var lines []string
	switch s.Kind {
	case Notify:
		lines = []string{"Notify: " + s.Title, s.Body}
	case Read:
		lines = []string{"Read " + s.Resource + " from " + s.Server}
	case Call:
		lines = []string{"Call " + s.Tool + " on " + s.Server, s.Arguments}
	case Command:
		lines = s.describeCommand()
	case Open:
		lines = []string{"Open " + s.URL}
	case Session:
		lines = []string{"Start a session", s.Prompt}
	case Pipeline:
		lines = []string{"Start the pipeline " + s.Pipeline, s.Prompt}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
