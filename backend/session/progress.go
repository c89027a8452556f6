package session

import "slices"

// Progress is how far a pipeline's run has got. Only a session that is a run has one.
type Progress struct {
	Pipeline string `json:"pipeline"`
	// Current is the index of the step that is open, or that the run ended at.
	Current int            `json:"current"`
	Steps   []StepProgress `json:"steps"`
	// Turn rises whenever a step's pass ends, so work that was begun for an earlier one can tell.
	Turn int `json:"turn"`
}

// Turn is Progress.Turn, or zero for a plain session.
func (s Session) Turn() int {
	if s.Progress == nil {
		return 0
	}
	return s.Progress.Turn
}

// StepProgress is one step of a run.
type StepProgress struct {
	Name  string    `json:"name"`
	State StepState `json:"state"`
	// Seq is the message at which the step's newest conversation begins, or zero before it has one.
	Seq int64 `json:"seq,omitzero"`
}

// StepState is how a step stands. The current step is in the state of its session.
type StepState string

// The states of a step.
const (
	StepAhead   StepState = "pending"
	StepCurrent StepState = "current"
	StepPassed  StepState = "passed"
	StepFailed  StepState = "failed"
	StepSkipped StepState = "skipped"
)

// Values lists every state.
func (StepState) Values() []StepState {
	return []StepState{StepAhead, StepCurrent, StepPassed, StepFailed, StepSkipped}
}

// Begun reports whether the session is a run that has come to a step.
func (s Session) Begun() bool {
	return s.Progress != nil && slices.ContainsFunc(s.Progress.Steps, func(step StepProgress) bool { return step.Seq != 0 })
}
