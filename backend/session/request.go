package session

import (
	"switchboard/backend/agent"
	"switchboard/backend/stamp"
)

// RequestState says whether a request still waits.
type RequestState string

// The states of a request.
const (
	RequestWaiting   RequestState = "waiting"
	RequestAnswered  RequestState = "answered"
	RequestWithdrawn RequestState = "withdrawn"
)

// Values lists every state.
func (RequestState) Values() []RequestState {
	return []RequestState{RequestWaiting, RequestAnswered, RequestWithdrawn}
}

// Scope is how far an allow reaches.
type Scope string

// The scopes.
const (
	ScopeOnce    Scope = "once"
	ScopeSession Scope = "session"
	ScopeTrigger Scope = "trigger"
)

// Values lists every scope.
func (Scope) Values() []Scope { return []Scope{ScopeOnce, ScopeSession, ScopeTrigger} }

// Request is something that waits for the user. It outlives the process that asked.
type Request struct {
	ID        string         `json:"id"`
	SessionID string         `json:"sessionId"`
	State     RequestState   `json:"state"`
	Ask       agent.Ask      `json:"ask" gorm:"serializer:json"`
	Decision  agent.Decision `json:"decision" gorm:"serializer:json"`
	// Unspent is true while an allow given to a parked session waits for the agent to repeat the call.
	// It is cleared on disk before the call may run, so a crash cannot make it cover a second one.
	Unspent   bool       `json:"-"`
	CreatedAt stamp.Time `json:"createdAt"`
}
