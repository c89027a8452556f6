package session

import (
	"strings"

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

// Delivery is how far an answer has got on its way to the agent. It becomes Spent on disk before the
// agent hears of it, so that no crash can make one allow cover two calls.
type Delivery string

// The stages of delivery.
const (
	Spent Delivery = ""
	Owed  Delivery = "owed"
	// Promised is for an answer whose asker is gone: the next process has been told, and may repeat the call.
	Promised Delivery = "promised"
)

// Request is something that waits for the user. It outlives the process that asked.
type Request struct {
	ID        string         `json:"id"`
	SessionID string         `json:"sessionId"`
	State     RequestState   `json:"state"`
	Ask       agent.Ask      `json:"ask" gorm:"serializer:json"`
	Decision  agent.Decision `json:"decision" gorm:"serializer:json"`
	Delivery  Delivery       `json:"-"`
	CreatedAt stamp.Time     `json:"createdAt"`
}

// Answers puts each question beside its answer, one pair a line.
func (r Request) Answers() string {
	lines := make([]string, len(r.Decision.Answers))
	for i, answer := range r.Decision.Answers {
		lines[i] = r.Ask.Questions[i].Text + " " + answer
	}
	return strings.Join(lines, "\n")
}
