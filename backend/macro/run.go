package macro

import (
	"slices"

	"switchboard/backend/condition"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// Outcome is where a run, or one of its steps, stands.
type Outcome string

// The outcomes.
const (
	Queued      Outcome = "queued" // it has not begun, and a step of a run that has ended never will
	Working     Outcome = "working"
	Finished    Outcome = "finished"
	Failed      Outcome = "failed"
	Stopped     Outcome = "stopped"
	Skipped     Outcome = "skipped"     // its Only if did not hold
	Interrupted Outcome = "interrupted" // Switchboard stopped in the middle of it
	Planned     Outcome = "planned"     // a test run would have done it
)

// Values lists every outcome.
func (Outcome) Values() []Outcome {
	return []Outcome{Queued, Working, Finished, Failed, Stopped, Skipped, Interrupted, Planned}
}

// Live reports whether more is to come.
func (o Outcome) Live() bool { return o == Queued || o == Working }

// OfStart is how the run's start has ended.
func (o Outcome) OfStart() session.State {
	switch o {
	case Finished:
		return session.Finished
	case Failed, Interrupted:
		return session.Failed
	default:
		return session.Stopped
	}
}

// MacroRun is one going through a macro's steps. Its id is its start's.
type MacroRun struct { //nolint:revive // the window's types share one namespace with a pipeline's run
	ID        string `json:"id"`
	TriggerID string `json:"triggerId"`
	// Name is the macro's, and Title the event's.
	Name  string `json:"name"`
	Title string `json:"title"`
	// EventID is the event whose values it has, if there is one.
	EventID string `json:"eventId,omitzero"`
	// Automatic is false when a person asked for it.
	Automatic bool    `json:"automatic"`
	State     Outcome `json:"state"`
	// Detail says what holds it, or why it did not finish.
	Detail string `json:"detail"`
	// Steps are left out of a list.
	Steps     []StepRecord `json:"steps,omitzero" gorm:"serializer:json"`
	Plan      Plan         `json:"-" gorm:"serializer:json"`
	CreatedAt stamp.Time   `json:"createdAt"`
	EndedAt   stamp.Time   `json:"endedAt,omitzero"`
}

// Plan is what a run works from, as it stood when the run was made.
type Plan struct {
	Steps []Step `json:"steps"`
	// OnlyIf is still to be asked. That of an event was asked before it got a run.
	OnlyIf      []condition.Condition `json:"onlyIf,omitzero"`
	ProjectID   string                `json:"projectId,omitzero"`
	Filter      source.Filter         `json:"filter"`
	Event       source.Event          `json:"event"`
	TrustAuthor bool                  `json:"trustAuthor,omitzero"`
}

// StepRecord is what became of a step.
type StepRecord struct {
	Kind  Action  `json:"kind"`
	Name  string  `json:"name,omitzero"`
	State Outcome `json:"state"`
	// Did says what the step did, with its values, and Result what it gave. Both are cut if they are long.
	Did       string     `json:"did"`
	Result    string     `json:"result,omitzero"`
	Error     string     `json:"error,omitzero"`
	SessionID string     `json:"sessionId,omitzero"`
	StartedAt stamp.Time `json:"startedAt,omitzero"`
	EndedAt   stamp.Time `json:"endedAt,omitzero"`
}

// MostRecorded is how many characters a record keeps of each text.
const MostRecorded = 4000

// NewRun returns a queued run of a plan.
func NewRun(id, triggerID, name string, plan Plan, now stamp.Time) MacroRun {
	run := MacroRun{ID: id, TriggerID: triggerID, Name: name, Title: plan.Event.Title, State: Queued, Plan: plan, CreatedAt: now}
	for _, s := range plan.Steps {
		run.Steps = append(run.Steps, StepRecord{Kind: s.Kind, Name: s.Name, State: Queued, Did: Cut(s.Describe(), MostRecorded)})
	}
	return run
}

// Begun reports whether a step may have done something.
func (r MacroRun) Begun() bool { return r.Steps[0].State != Queued }

// Current is the index of the step at work, or -1.
func (r MacroRun) Current() int {
	return slices.IndexFunc(r.Steps, func(s StepRecord) bool { return s.State == Working })
}
