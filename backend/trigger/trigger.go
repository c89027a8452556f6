// Package trigger holds the records of triggers and their events, and what a trigger may be saved with.
package trigger

import (
	"switchboard/backend/condition"
	"switchboard/backend/job"
	"switchboard/backend/macro"
	"switchboard/backend/pipeline"
	"switchboard/backend/session"
	"switchboard/backend/source"
	"switchboard/backend/stamp"
)

// Draft is the part of a trigger that the user writes.
type Draft struct {
	// Name follows the source when it is left empty.
	Name    string          `json:"name"`
	Filter  source.Filter   `json:"filter" gorm:"serializer:json"`
	Prompt  string          `json:"prompt"`
	Choices session.Choices `json:"choices" gorm:"serializer:json"`
	// Rules say what may run without asking.
	Rules []string `json:"rules" gorm:"serializer:json"`
	// Runs is set for a trigger that starts a pipeline. The prompt is then the run's task.
	Runs *pipeline.Start `json:"runs,omitzero" gorm:"serializer:json"`
	// Job is set for a trigger that hands its prompt to an agent that the user already has open.
	Job *job.Start `json:"job,omitzero" gorm:"serializer:json"`
	// Steps make the trigger a macro, which has no prompt and needs no project.
	Steps []macro.Step `json:"steps,omitzero" gorm:"serializer:json"`
	// OnlyIf must all hold for an event to start anything.
	OnlyIf []condition.Condition `json:"onlyIf,omitzero" gorm:"serializer:json"`
	// OneProblem attaches further failures of CI to the session that is already on them.
	OneProblem bool   `json:"oneProblem,omitzero"`
	Budget     Budget `json:"budget,omitzero" gorm:"serializer:json"`
	// FollowUps is how often work may resume by itself for its pull request's failed checks and reviews. Zero is off.
	FollowUps int `json:"followUps,omitzero"`
	// Writes is what happens on GitHub, for a trigger on issues.
	Writes  Writes `json:"writes,omitzero" gorm:"serializer:json"`
	AtOnce  int    `json:"atOnce"`
	MayWait int    `json:"mayWait"`
}

// Starts says what the trigger's events set going.
func (d Draft) Starts() session.StartKind {
	switch {
	case len(d.Steps) > 0:
		return session.StartsMacro
	case d.Job != nil:
		return session.StartsJob
	case d.Runs != nil:
		return session.StartsPipeline
	}
	return session.StartsSession
}

// Trigger starts work when its source has some.
type Trigger struct {
	ID string `json:"id"`
	// ProjectID is empty for a macro that needs none.
	ProjectID string `json:"projectId"`
	Draft
	Paused       bool   `json:"paused"`
	PausedReason string `json:"pausedReason"`
	// BaselineAt is zero until a check has marked what is there as seen.
	BaselineAt stamp.Time `json:"baselineAt,omitzero"`
	// Epoch rises whenever the baseline must be taken again, so that a check begun before is not believed.
	Epoch     int        `json:"-"`
	CreatedAt stamp.Time `json:"createdAt"`
	DeletedAt stamp.Time `json:"-"`

	// Busy counts its unfinished starts, Waiting its waiting events and Events all of them.
	Busy    int `json:"busy" gorm:"->"`
	Waiting int `json:"waiting" gorm:"->"`
	Events  int `json:"events" gorm:"->"`
	// CheckedAt is the last check that succeeded, and CheckError why those since have failed.
	CheckedAt  stamp.Time `json:"checkedAt,omitzero" gorm:"-"`
	CheckError string     `json:"checkError,omitzero" gorm:"-"`
	// Mode says how a trigger on an MCP resource hears of changes, such as "push" or "polling every minute".
	Mode string `json:"mode,omitzero" gorm:"-"`
	// NextAt is when a schedule is next due, or zero if it never is again.
	NextAt stamp.Time `json:"nextAt,omitzero" gorm:"-"`
}

// Rebaseline makes the trigger listen from now on. For a source that has a list, that takes a check, which marks what is there as seen.
func (t *Trigger) Rebaseline(now stamp.Time) {
	t.BaselineAt = 0
	if t.Filter.Kind == source.KindSchedule || t.Filter.Kind == source.KindHand {
		t.BaselineAt = now
	}
	t.Epoch++
}
