// Package pipeline holds pipelines, what they may be saved with, and the pure rules by which a run goes
// from step to step.
package pipeline

import (
	"slices"
	"strings"
	"unicode"

	"switchboard/backend/agent"
	"switchboard/backend/stamp"
)

// Pipeline is a named list of steps that share one new worktree.
type Pipeline struct {
	ID string `json:"id"`
	Definition
	// BuiltIn pipelines cannot be changed, only duplicated.
	BuiltIn bool `json:"builtIn" gorm:"-"`
	// Unapproved is true for an imported pipeline with commands that the user has not yet seen. It does not run.
	Unapproved bool       `json:"unapproved"`
	CreatedAt  stamp.Time `json:"createdAt,omitzero"`
}

// Definition is the part of a pipeline that the user writes.
type Definition struct {
	Name string `json:"name"`
	// ProjectID is empty for a pipeline that every project can use.
	ProjectID string `json:"projectId,omitzero"`
	Steps     []Step `json:"steps" gorm:"serializer:json"`
}

// StepKind is what a step does.
type StepKind string

// The kinds of step.
const (
	Agent   StepKind = "agent"
	Command StepKind = "command"
	Push    StepKind = "push"
)

// Values lists every kind.
func (StepKind) Values() []StepKind { return []StepKind{Agent, Command, Push} }

// Step is one part of a pipeline. Only the fields that its kind needs are kept.
type Step struct {
	Name string   `json:"name"`
	Kind StepKind `json:"kind"`
	// Wait makes the run wait for the user before the step starts.
	Wait bool `json:"wait,omitzero"`

	// Prompt may name {{task}}, and an earlier step's result as {{steps.KEY}}.
	Prompt string `json:"prompt,omitzero"`
	// Model and Effort are the run's own when empty.
	Model  string     `json:"model,omitzero"`
	Effort string     `json:"effort,omitzero"`
	Mode   agent.Mode `json:"mode,omitzero"`
	// ReadOnly refuses edits in the worktree. In plan mode, the approved plan is then the step's result.
	ReadOnly bool `json:"readOnly,omitzero"`

	// Command is a shell line, which fails the step unless it exits with 0 within the timeout.
	Command        string `json:"command,omitzero"`
	TimeoutSeconds int    `json:"timeoutSeconds,omitzero"`

	// Review makes an agent's step give a verdict. For either kind, it says where a failure goes.
	Review *Review `json:"review,omitzero"`
}

// Review is what happens when a step finds fault.
type Review struct {
	// BackTo names the earlier agent's step that gets the findings. Without one, the run stops.
	BackTo string `json:"backTo,omitzero"`
	// Rounds is how often the findings are sent back before the run stops.
	Rounds int `json:"rounds,omitzero"`
}

// Key is how prompts name a step: its name in lower case, with a dash for whatever is not a letter or a digit.
func Key(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

// Index finds a step by name, or gives -1.
func (d Definition) Index(name string) int {
	return slices.IndexFunc(d.Steps, func(s Step) bool { return Key(s.Name) == Key(name) })
}

// Has reports whether one of the steps is of a kind.
func (d Definition) Has(kind StepKind) bool {
	return slices.ContainsFunc(d.Steps, func(s Step) bool { return s.Kind == kind })
}
